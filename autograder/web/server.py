"""`ltgrade serve`: the site on a production server, with its queues running beside it."""

import logging
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask
from waitress.server import create_server

from ..course import Course
from ..gradebook.opening import open_book
from ..gradebook.store.database import Book, lock
from ..gradebook.store.journal import require_local
from ..text import say
from ..workflows.grading.grade import Options
from ..workflows.site.background import keep_running
from ..workflows.site.job_runner import JobRunner
from ..workflows.site.run_queue import serve_runs
from ..workflows.site.scratch import scratch_folder
from ..workflows.site.starting import start_site
from .app import LARGEST_REQUEST, create_app, largest_body
from .assets import require_built
from .listening import Hosting, browsers_address, listening
from .open_files import make_room
from .request_parser import channel_class
from .site import Site


def serve(
    course: Course,
    out: Path,
    hosting: Hosting,
    options: Options,
    greet: Callable[[Book], None] = lambda book: None,
) -> None:
    """Serve until Ctrl-C. `greet` is called once the address is known."""
    require_built()
    require_local(out)
    connections = make_room(options.jobs)
    refusal = f"The site of {out} is running already. Stop that one first."
    with (
        open_book(out, create=True) as book,
        lock(out, "serve", refusal),
        listening(hosting) as listener,
        scratch_folder(out) as scratch,
    ):
        address = browsers_address(hosting, listener)
        hosts = ["localhost", "127.0.0.1", "::1", urlsplit(address).hostname or ""]
        isolation = course.isolation(options.isolation, out)
        started = start_site(book, address)
        served = Site(
            course=course,
            out=out,
            address=address,
            hosts=hosts,
            key=started.key,
            isolation=isolation,
            scheduler=options.scheduler,
            scratch=scratch,
            user_header=hosting.user_header,
        )
        app = create_app(served)
        with _queues(course, out, options):
            greet(book)
            say(f"Serving {course.title} until Ctrl-C. This link signs you in as its instructor:")
            say(f"  {started.link}")
            _run(app, listener, address, connections)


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


def _run(app: Flask, listener: socket.socket, address: str, connections: int) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # A short queue is no fault.
    logging.getLogger("waitress").addFilter(lambda line: "connection limit" not in str(line.msg))
    server = create_server(
        app,
        sockets=[listener],
        url_scheme=urlsplit(address).scheme,
        url_prefix=urlsplit(address).path,
        ident="ltgrade",
        threads=12,
        max_request_body_size=LARGEST_REQUEST,
        recv_bytes=2**18,  # With small reads, a large upload keeps the interpreter from the pages.
        connection_limit=connections,
        backlog=4096,
        channel_timeout=30,
        cleanup_interval=5,
        asyncore_use_poll=True,
    )
    server.channel_class = channel_class(partial(largest_body, app))
    server.run()
