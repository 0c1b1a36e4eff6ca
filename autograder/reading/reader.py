"""Asking the reader. Its processes start when they are first needed, and end with this one."""

import atexit
import errno
import json
import os
import shutil
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..engine.sandbox import launch
from ..errors import UserError
from ..intake.limits import MB
from ..spec import Question
from ..text import shorten
from . import spool
from .records import (
    FoundAnswers,
    FoundPage,
    FoundPart,
    FoundUpload,
    Handout,
    Inspection,
    Previewed,
)
from .spool import Outgoing

FILES = ("request", "given", "reply", "found")
NICENESS = 3

_SECONDS = 60
_SECONDS_PER_MB = 1  # more, since a photograph in HEIC takes about half of that to decode
# Large files take turns among themselves, so that they hold up no small one.
_LARGE = 10 * MB
_small_turns = threading.Semaphore(4)
_large_turns = threading.Semaphore(1)
_idle: list["subprocess.Popen[bytes]"] = []


class Unread(UserError):
    """The reader ran into one of its limits, or failed on these files."""


@contextmanager
def found_upload(
    uploaded: Sequence[tuple[str, Outgoing]],
    answering: Sequence[str],
    handout: Handout,
    previewed: Previewed | None = None,
) -> Iterator[FoundUpload]:
    """Unpack and read an upload. Its contents can be read for as long as this is open."""
    arguments = {"uploaded": uploaded, "answering": answering, "handout": handout.to_dict()}
    with _asked("upload", arguments | {"previewed": previewed or {}}) as found:
        records = {"code": Inspection(**found["code"]), "answers": _as_parts(found["answers"])}
        yield FoundUpload(**found | records)


@contextmanager
def found_answers(
    questions: Sequence[Question],
    code: Mapping[str, Outgoing],
    others: Mapping[str, Outgoing],
    previewed: Previewed | None = None,
) -> Iterator[FoundAnswers]:
    """Find the written answers in work that is unpacked already."""
    asked = [question.to_dict() for question in questions]
    arguments = {"questions": asked, "code": code, "others": others, "previewed": previewed or {}}
    with _asked("answers", arguments) as found:
        yield _as_parts(found)


@contextmanager
def found_page(name: str, content: Outgoing, turns: int = 0) -> Iterator[FoundPage]:
    """Check a photograph or a PDF for a draft, and turn it by some quarters, clockwise."""
    with _asked("page", {"name": name, "content": content, "turns": turns}) as found:
        yield FoundPage(**found)


def found_inspections(
    works: Sequence[tuple[Mapping[str, Outgoing], str | None]], handout: Handout
) -> list[Inspection]:
    """Tell whether each unpacked code, with its main file, is work for an assignment."""
    listed = [list(each) for each in works]
    with _asked("inspections", {"works": listed, "handout": handout.to_dict()}) as found:
        return [Inspection(**each) for each in found]


def found_listing(code: Mapping[str, Outgoing]) -> list[list[Any]]:
    """Cut code up as people read it. Each item has the fields of a Block."""
    with _asked("listing", {"code": code}) as found:
        return list(found)


def found_cells(
    code: Mapping[str, Outgoing], main: str, slots: Sequence[Mapping[str, Any]]
) -> dict[str, Any]:
    """Fit the code of the file `main` into a handout's cells, as `draft_cells` does."""
    with _asked("cells", {"code": code, "main": main, "slots": slots}) as found:
        return dict(found)


def warm_up() -> None:
    """Start a reader now, so that the first upload need not wait for one."""
    if not _idle:
        _idle.append(_start())


def _as_parts(found: dict[str, list[dict[str, Any]]]) -> FoundAnswers:
    return {name: [FoundPart(**part) for part in parts] for name, parts in found.items()}


@contextmanager
def _asked(action: str, arguments: dict[str, Any]) -> Iterator[Any]:
    with TemporaryDirectory(prefix="ltgrade-read-") as folder:
        request, given, reply, found = (Path(folder, name) for name in FILES)
        with given.open("wb") as file:
            request.write_text(spool.dump([action, arguments], file), encoding="ascii")
        reply.touch()
        found.touch()
        size = given.stat().st_size
        with _large_turns if size > _LARGE else _small_turns:
            _run(folder, _SECONDS + _SECONDS_PER_MB * (size // MB))
        given.unlink()
        try:
            message = spool.load(reply.read_text(encoding="ascii"), found)
        except ValueError:  # The child was ended before it had written all of its reply.
            if shutil.disk_usage(folder).free < MB:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), folder) from None
            raise Unread("The files are too large or too tangled to read.") from None
        match message:
            case {"errno": number}:
                raise OSError(number, os.strerror(number or 0), folder)
            case {"bug": what}:
                raise Unread(f"ltgrade failed to read the files ({shorten(what)}).")
            case {"found": value}:
                yield value


def _run(folder: str, seconds: float) -> None:
    """Have a reader serve the request in `folder`. One that takes too long is ended."""
    try:
        reader = _idle.pop()
    except IndexError:
        reader = _start()
    if reader.poll() is not None:
        _end(reader)
        reader = _start()
    assert reader.stdin and reader.stdout
    timer = threading.Timer(seconds, reader.kill)
    timer.daemon = True
    timer.start()
    is_well = False
    try:
        with suppress(OSError):
            reader.stdin.write(f"{json.dumps(folder)}\n".encode())
            reader.stdin.flush()
        is_well = bool(reader.stdout.readline())
        if not (is_well or timer.finished.wait(0.1)):
            raise UserError("The process that reads students' files has failed. Try again.")
    finally:
        timer.cancel()
        if is_well:
            _idle.append(reader)
        else:
            _end(reader)


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        launch.command("reading.process"),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=os.path.abspath(os.sep),  # noqa: PTH100 (Windows cannot remove a process's folder)
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _end(reader: "subprocess.Popen[bytes]") -> None:
    reader.kill()
    with suppress(OSError):
        reader.communicate()


@atexit.register
def _end_all() -> None:
    while _idle:
        _end(_idle.pop())
