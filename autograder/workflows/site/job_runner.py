"""Doing the site's slow jobs in turn, in a process of their own so that pages stay quick."""

import multiprocessing
import os
import shutil
import signal
import threading
import time
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta, timezone
from functools import partial
from pathlib import Path

from ...course import Course, find_course
from ...course.release import release
from ...engine.workers.worker import BACKGROUND
from ...errors import UserError
from ...gradebook.grades.assignment_grades import open_grades
from ...gradebook.opening import open_book
from ...gradebook.people.class_list import enrol
from ...gradebook.site import jobs
from ...gradebook.site.jobs import Job
from ...gradebook.site.states import OPEN, set_state, state_of
from ...gradebook.site.uploads import last_upload
from ...gradebook.store.assignments import get_setup, numbers_by_name
from ...gradebook.store.database import Book, Busy, acting_as, lock, transaction
from ...text import count, printable, warn
from ..grading import wording
from ..grading.grade import Options, Progress, grade_class, grade_new_work
from ..grading.write_reports import write_reports
from .queueing import INCOMING, NO_FILES, state_changes

_POLL_SECONDS = 0.2
_MOST_STARTS = 3
# An update waits for a pause in the uploads, so that a rush has the processor and the gradebook.
_PAUSE = timedelta(seconds=2)
_LONGEST_WAIT = timedelta(minutes=10)


def release_root(course: Course, out: Path) -> Path:
    """Return the folder that holds dist/. Nothing is written into the built-in course."""
    return out.resolve().parent if course.builtin else course.root


@dataclass(frozen=True)
class JobRunner:
    """Empties the queue of jobs. `options` has the sandbox, the workers and any cluster."""

    root: Path
    out: Path
    options: Options

    def keep_running(self, stopped: threading.Event) -> None:
        """Run the jobs in a child process, and in a new one whenever that dies."""
        while not stopped.is_set():
            process = multiprocessing.get_context("spawn").Process(target=self._serve, daemon=True)
            process.start()
            while not stopped.wait(1) and process.is_alive():
                pass
            process.kill()
            process.join()

    def _serve(self) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server to handle.
        threading.Thread(target=_end_with_parent, daemon=True).start()
        if hasattr(os, "nice"):
            os.nice(BACKGROUND)
        with lock(self.out, "jobs"):
            while True:
                try:
                    self.run_waiting()
                except (UserError, OSError) as error:
                    warn(f"The site's jobs cannot run: {error}")
                    time.sleep(30)
                time.sleep(_POLL_SECONDS)

    def run_waiting(self) -> None:
        """Give each unfinished job one try. An assignment's jobs keep their order."""
        with open_book(self.out) as book:
            blocked = set()
            for job in jobs.unfinished(book):
                if job.name in blocked or (job.kind == jobs.UPDATE and _can_wait(book, job)):
                    continue
                try:
                    self._run(book, job)
                except Busy:
                    jobs.put_back(book, job)
                    blocked.add(job.name)

    def _run(self, book: Book, job: Job) -> None:
        said = []
        state = jobs.FAILED
        try:
            if job.starts >= _MOST_STARTS:
                raise UserError("This job was cut short three times. See whether memory is short.")
            jobs.start(book, job)
            with acting_as(job.author):
                for line in self._do(book, job, partial(jobs.put_progress, book, job)):
                    said.append(line)
            state = jobs.DONE
        except Busy:
            raise
        except (UserError, OSError) as error:
            said.append(str(error))
        except Exception:  # One job's bug must not hold up the others.
            traceback.print_exc()
            said.append("ltgrade failed on this job. The server's terminal has the whole error.")
        folder = self._incoming(job)
        text = "\n".join(said).replace(f"{folder}{os.sep}", "")
        jobs.finish(book, job, state, printable(text))
        shutil.rmtree(folder, ignore_errors=True)

    def _do(self, book: Book, job: Job, progress: Progress) -> Iterator[str]:
        course = find_course(self.root)
        name = job.name
        if job.kind == jobs.OPEN:
            yield from self._open(book, course, job, progress)
        elif job.kind == jobs.GRADE:
            yield from self._grade(book, course, job, progress)
        elif job.kind == jobs.SIMILAR:
            from ..grading.similar import write_similar  # Its libraries are slow to import.

            _, pairs = write_similar(open_grades(book, self.out, name, course), progress)
            yield f"Listed {count(len(pairs), 'pair')}."
        elif name in numbers_by_name(book):  # It may have been renamed or removed meanwhile.
            grade_new_work(open_grades(book, self.out, name, course), self.options, progress)
            write_reports(open_grades(book, self.out, name, course), check_all=False)

    def _open(self, book: Book, course: Course, job: Job, progress: Progress) -> Iterator[str]:
        """Release the handout, take the tests that go with it, and let students hand in."""
        name = job.name
        root = release_root(course, self.out)
        released = release(course.assignment(name), course.secret(self.out), root)
        wording.refuse_defects(name, released.verification.defects)
        summary = grade_class(course, name, None, self.out, self._options(book, name), progress)
        with transaction(book):
            number = numbers_by_name(book)[name]
            enrol(book, number)
            overruled = state_changes(book, name) != job.details["after"]
            if not overruled:
                set_state(book, number, OPEN)
            jobs.add_job(book, name, jobs.UPDATE)
        yield "The handout has passed the release gate."
        if overruled and state_of(book, number) != OPEN:
            yield "The assignment was closed or published meanwhile, and stays so."
        yield from summary.notices
        yield from wording.moved(summary.reports)
        wording.refuse_faults(summary.reports)

    def _grade(self, book: Book, course: Course, job: Job, progress: Progress) -> Iterator[str]:
        folder = self._incoming(job)
        download, roster = (
            next((folder / part).glob("*"), None) for part in ("download", "roster")
        )
        options = replace(
            self._options(book, job.name),
            roster=roster,
            explain=job.details["explain"],
            place=f"{download.name}, uploaded on the site" if download else "",
        )
        if job.name not in numbers_by_name(book) and not roster:
            grade_class(course, job.name, None, self.out, options)
            enrol(book, numbers_by_name(book)[job.name])
        summary = grade_class(course, job.name, download, self.out, options, progress)
        yield from wording.graded(summary)
        yield from wording.explained(summary)
        wording.refuse_faults(summary.reports)

    def _incoming(self, job: Job) -> Path:
        """Return the folder of a job's files, which does not exist if it has none."""
        name: str = job.details.get("folder", NO_FILES)
        return self.out / INCOMING / name

    def _options(self, book: Book, name: str) -> Options:
        """Keep what the last `grade` was told of the pages."""
        if name not in numbers_by_name(book):
            return self.options
        setup = get_setup(book, name)
        return replace(self.options, pages=setup.pages, show_hidden=setup.show_hidden)


def _can_wait(book: Book, job: Job) -> bool:
    now = datetime.now(timezone.utc)
    queued = datetime.fromisoformat(job.at)
    last = max(queued, last_upload(book) or queued)
    return last <= now < min(last + _PAUSE, queued + _LONGEST_WAIT)


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
