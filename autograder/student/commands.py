"""`check` and `submit`, behind both `python lt.py` and `ltgrade`."""

import argparse
import contextlib
import time
from dataclasses import replace
from pathlib import Path

from ..bundle import Bundle, Work
from ..engine.confinement.isolation import PLAIN, Isolation
from ..engine.workers.worker import Worker
from ..errors import UserError
from ..files import write_file
from ..formulas import plain
from ..handed_in.packing import checksum, pack
from ..handed_in.written import find_answers
from ..rendering.as_text import verdict
from ..spec import Spec
from ..text import say, warn
from .display import Report, summary
from .handout import read_handout
from .work_files import gather, to_hand_in

_POLL_SECONDS = 0.3
_INTERRUPTED = 130
# Students get the level that every system has, so that a check reads alike on all.
_EVERY_SYSTEM = Isolation(level=PLAIN)


def start_worker(bundle: Bundle, isolation: Isolation = _EVERY_SYSTEM) -> Worker:
    return Worker(bundle, isolation)


def check(
    bundle: Bundle,
    folder: Path,
    file: Path | None,
    hints: bool,
    watch: bool,
    isolation: Isolation = _EVERY_SYSTEM,
) -> bool:
    """Print the results of the public tests, and return whether all of them pass."""
    work = gather(folder, file)
    with start_worker(bundle, isolation) as worker:
        passed = _show(worker, bundle.spec, work, hints).passed
        with contextlib.suppress(KeyboardInterrupt):
            while watch:
                say("\nWatching for changes. Press Ctrl-C to stop.")
                work = _next_version(work, folder, file)
                say(f"\n{time.strftime('%H:%M:%S'):-^60}")
                passed = _show(worker, bundle.spec, work, hints).passed
    return passed


def submit(worker: Worker, folder: Path, file: Path | None) -> Path:
    """Check the work, pack it, and return the zip's path.

    It is packed whatever the result, since part of the points is worth having.
    """
    public = worker.bundle
    home = file.parent if file else folder
    spec = public.spec
    found = gather(folder, file)
    work = to_hand_in(found, public, home)
    files = work.files | work.data
    if not files:
        raise UserError("There is no answer to pack. Write one, save it, and submit again.")
    checked = replace(work, files=found.files | work.files, main=found.main)
    report = _show(worker, spec, checked, hints=False, closing=False)
    target = folder / f"{spec.name}-submission.zip"
    write_file(target, pack(spec.name, work.main or min(files), files))
    say("")
    if report.unfinished:
        listed = ", ".join(f"{e.name} ({verdict(e)})" for e in report.unfinished)
        say(f"Warning: these exercises would lose points: {listed}.")
    for name, answer in find_answers(public.questions, work.files, list(work.data)).items():
        if not answer:
            say(
                f"Warning: the written question {name} has no answer. Write it under its heading "
                f"and save, or put {name}.pdf or {name}.png beside your work."
            )
    say(f"Packed {', '.join(files)}, as last saved. Upload this file:\n  {target}")
    say(f"Checksum: {checksum(files)}. Your feedback will show the same one.")
    return target


def _show(worker: Worker, spec: Spec, work: Work, hints: bool, closing: bool = True) -> Report:
    report = Report(spec, worker.grade(work).result.for_student(), hints)
    if report.result.file:
        say(f"{plain(spec.title)}: public tests of {report.result.file}\n")
    say(repr(report))
    if closing and not report.result.reason:
        say(f"\n{summary(report)}")
    return report


def _next_version(work: Work, folder: Path, file: Path | None) -> Work:
    """Wait for the files to change and then to stay the same, so as not to catch half a save."""
    previous = work
    while True:
        time.sleep(_POLL_SECONDS)
        with contextlib.suppress(UserError, OSError):
            current = gather(folder, file)
            if current != work and current == previous:
                return current
            previous = current


def main(folder: Path) -> int:
    """Run `python lt.py` for the handout in `folder`, and return the exit status."""
    parser = argparse.ArgumentParser(prog="python lt.py", description="Check and pack your work.")
    commands = parser.add_subparsers(dest="command", required=True)
    checking = commands.add_parser("check", help="run the public tests")
    checking.add_argument("--hints", action="store_true", help="show hints for what fails")
    checking.add_argument("--watch", action="store_true", help="check again at each save")
    for command in (checking, commands.add_parser("submit", help="write the zip to upload")):
        meaning = "your script or notebook; by default, the one with the most answers"
        command.add_argument("file", metavar="FILE", nargs="?", type=Path, help=meaning)
    options = parser.parse_args()
    try:
        bundle = read_handout(folder)
        if options.command == "check":
            return 0 if check(bundle, folder, options.file, options.hints, options.watch) else 1
        with start_worker(bundle) as worker:
            submit(worker, folder, options.file)
        return 0
    except (UserError, OSError) as error:
        warn(f"Error: {error}")
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
