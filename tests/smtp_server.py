"""A real SMTP server on loopback, which keeps what it is sent.

with SmtpServer() as smtp:
    office.run("mail", *smtp.options)
    ...
    link = link_in(smtp.wait_for("ada@example.edu", "sign-in link"))

A running site sends its queue by itself. For any other, call `send_due(office)`.
"""

import asyncio
import email
import email.policy
import logging
import re
import threading
import warnings

from aiosmtpd.smtp import SMTP, AuthResult
from serving import wait_for

from autograder.course import find_course
from autograder.gradebook.opening import open_book
from autograder.workflows.site.mail.mailer import Mailer

SENDER = "theory@example.edu"
HANG = "hang"


class SmtpServer:
    """`replies` has the reply to RCPT for any address that is not to be taken, or HANG.

    With an `account` of (user, password) it wants signing in, and `logins` has each try.
    With a `tls` context it offers STARTTLS, or else speaks TLS from the start if `at_once`.
    """

    def __init__(self, account=None, tls=None, at_once=False):
        self.messages = []
        self.replies = {}
        self.reply_to_data = None  # a function of the message, to refuse it with
        self.logins = []
        self.port = 0
        self._account = account
        self._tls = tls
        self._at_once = at_once

    @property
    def options(self):
        return ["--host", "127.0.0.1", "--port", self.port, "--sender", SENDER]

    def to(self, address, subject=""):
        """List what an address was sent whose subject holds `subject`."""
        return [m for m in self.messages if m.sent_to == [address] and subject in m["Subject"]]

    def wait_for(self, address, subject=""):
        return wait_for(lambda: self.to(address, subject))[-1]

    def take(self):
        """Return the (recipient, subject) of each message since the last call, in order."""
        taken = [(message.sent_to[0], str(message["Subject"])) for message in self.messages]
        self.messages.clear()
        return taken

    def start(self):
        """Listen, on the same port as before if there was one."""
        logging.getLogger("mail.log").setLevel(logging.CRITICAL)
        ready = threading.Event()
        self._thread = threading.Thread(target=lambda: asyncio.run(self._serve(ready)), daemon=True)
        self._thread.start()
        assert ready.wait(60)

    def stop(self):
        if self._thread.is_alive():
            self._loop.call_soon_threadsafe(self._stopped.set)
            self._thread.join()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()

    async def _serve(self, ready):
        self._loop = asyncio.get_running_loop()
        self._stopped = asyncio.Event()
        tls = self._tls if self._at_once else None
        server = await self._loop.create_server(self._session, "127.0.0.1", self.port, ssl=tls)
        self.port = server.sockets[0].getsockname()[1]
        ready.set()
        await self._stopped.wait()
        server.close()

    def _session(self):
        with warnings.catch_warnings(action="ignore"):  # It warns of signing in without TLS.
            return SMTP(
                self,
                hostname="localhost",
                tls_context=None if self._at_once else self._tls,
                authenticator=self._authenticate,
                auth_required=bool(self._account),
                auth_require_tls=False,
            )

    def _authenticate(self, server, session, envelope, mechanism, given):
        self.logins.append((given.login.decode(), given.password.decode()))
        return AuthResult(success=self.logins[-1] == self._account, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if self.replies.get(address) == HANG:
            await self._stopped.wait()
        if address not in self.replies:
            envelope.rcpt_tos.append(address)
        return self.replies.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        message = email.message_from_bytes(envelope.content, policy=email.policy.default)
        if self.reply_to_data:
            return self.reply_to_data(message)
        message.sent_to = envelope.rcpt_tos
        message.was_encrypted = bool(server.transport.get_extra_info("ssl_object"))
        self.messages.append(message)
        return "250 OK"


def link_in(message):
    return re.search(r"https?://\S+", message.get_content())[0]


def send_due(office, reply_seconds=60):
    """Do in this process what a running site does with the queue of mail."""
    with open_book(office.out) as book:
        Mailer(find_course(office.root), office.out, reply_seconds).send_due(book)
