"""`ltgrade serve`: the site on a production server, with its queues running beside it."""

import ipaddress
import logging
import re
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlsplit

from flask import Flask
from waitress.server import create_server

from ..course import Course
from ..errors import UserError
from ..gradebook.opening import open_book
from ..gradebook.store.database import Book, lock
from ..text import say, warn
from ..workflows.grading.grade import Options
from ..workflows.site.background import keep_running
from ..workflows.site.job_runner import JobRunner
from ..workflows.site.run_queue import serve_runs
from ..workflows.site.starting import start_site
from .app import LARGEST_REQUEST, create_app, largest_body
from .assets import require_built
from .request_parser import channel_class
from .site import Site


def serve(
    course: Course,
    out: Path,
    host: str,
    port: int,
    options: Options,
    url: str | None = None,
    user_header: str | None = None,
    greet: Callable[[Book], None] = lambda book: None,
) -> None:
    """Serve until Ctrl-C. `greet` is called once the address is known."""
    require_built()
    refusal = f"The site of {out} is running already. Stop that one first."
    with (
        open_book(out, create=True) as book,
        lock(out, "serve", refusal),
        _listen(host, port) as listener,
        TemporaryDirectory(prefix="ltgrade-site-") as scratch,
    ):
        bound, port, *_ = listener.getsockname()
        address = browsers_address(host, bound, port, url, user_header)
        hosts = ["localhost", "127.0.0.1", "[::1]", urlsplit(address).netloc]
        isolation = course.isolation(options.isolation, out, Path(scratch))
        started = start_site(book, address)
        served = Site(
            course=course,
            out=out,
            address=address,
            hosts=hosts,
            key=started.key,
            isolation=isolation,
            scheduler=options.scheduler,
            scratch=Path(scratch),
            user_header=user_header,
        )
        app = create_app(served)
        with _queues(course, out, options):
            greet(book)
            say(f"Serving {course.title} until Ctrl-C. This link signs you in as its instructor:")
            say(f"  {started.link}")
            _run(app, listener, address)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family)
    except OSError as error:
        raise UserError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Give another --port or --host."
        ) from None


def browsers_address(
    host: str, bound: str, port: int, url: str | None, user_header: str | None
) -> str:
    """Work out the site's address as browsers see it, and refuse a set-up that is unsafe."""
    reach = ipaddress.ip_address(bound)
    if user_header and not reach.is_loopback:
        raise UserError(
            "With --user-header, whoever reaches the port can claim any name. "
            "Leave --host out, and run the proxy on this machine."
        )
    name = socket.gethostname() if reach.is_unspecified else f"[{host}]" if ":" in host else host
    address = (url or f"http://{name.lower()}:{port}").rstrip("/")
    if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./~-]*)?", address):
        raise UserError(f"{url!r} is not an address. Write it like https://learning.example.edu.")
    if address.startswith("http:") and not reach.is_loopback:
        warn("Warning: without HTTPS, others on the network can read the links and the grades.")
    return address


@contextmanager
def _queues(course: Course, out: Path, options: Options) -> Iterator[None]:
    stopped = threading.Event()
    queues = (
        partial(serve_runs, course.root, out, options),
        JobRunner(course.root, out, replace(options, leaves_slow=True)).serve,
    )
    keepers = [threading.Thread(target=keep_running, args=(each, stopped)) for each in queues]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for keeper in keepers:
            keeper.start()
        yield
    finally:
        stopped.set()
        for keeper in keepers:
            keeper.join()


def _run(app: Flask, listener: socket.socket, address: str) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is no fault.
    server = create_server(
        app,
        sockets=[listener],
        url_scheme=urlsplit(address).scheme,
        url_prefix=urlsplit(address).path,
        ident="ltgrade",
        threads=12,
        max_request_body_size=LARGEST_REQUEST,
        recv_bytes=2**18,  # With small reads, a large upload keeps the interpreter from the pages.
        connection_limit=800,
        channel_timeout=30,
        cleanup_interval=5,
        asyncore_use_poll=True,
    )
    server.channel_class = channel_class(partial(largest_body, app))
    server.run()
