"""Making a message whose headers hold other people's text as text."""

import re
from datetime import datetime, timezone
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP

from ....text import printable, shorten
from ..mail_addresses import plain_address, require_address

_NAMED = re.compile(r'"?([^<>]*?)"?\s*<([^<>]*)>')


def one_line(text: str, limit: int = 150) -> str:
    """Put text on one line. Readers of mail would decode what begins with =? into anything."""
    return shorten(printable(" ".join(text.split())).replace("=?", "= ?"), limit)


def name_and_address(sender: str) -> tuple[str, str]:
    """Read `Name <address>`, or an address alone."""
    named = _NAMED.fullmatch(sender)
    name, address = named.groups() if named else ("", sender)
    return name, plain_address(require_address(address))


def new_message(
    *, sender: str, course: str, to: str, subject: str, body: str, key: str
) -> EmailMessage:
    """Make a message `to` a plain address. `key` is unique to it, and the same at each try."""
    name, address = name_and_address(sender)
    user, _, domain = address.partition("@")
    message = EmailMessage(policy=SMTP)
    message["From"] = Address(_display_name(name or course), user, domain)
    message["To"] = Address("", *to.split("@"))
    message["Subject"] = one_line(f"{one_line(course, 80)}: {subject}", 300)
    message["Date"] = datetime.now(timezone.utc)
    message["Message-ID"] = f"<{key}@{domain}>"
    message["Auto-Submitted"] = "auto-generated"  # So that nobody's absence notice answers it.
    # Plain lines keep a link in one piece for whatever reads the message undecoded.
    is_plain = body.isascii() and max(map(len, body.splitlines())) < 900
    message.set_content(body, cte="7bit" if is_plain else "quoted-printable")
    return message


def _display_name(text: str) -> str:
    """Leave out what needs quotes, which Python drops or doubles when it folds a long name."""
    return one_line(re.sub(r'[()<>\[\]:;@\\,."]', " ", one_line(text)), 60)
