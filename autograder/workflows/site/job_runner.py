"""Doing the slow jobs that staff ask for. Each assignment has its own line, and no student's."""

import os
import shutil
import sqlite3
import threading
import time
import traceback
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ...course import Course, find_course
from ...engine.workers.worker import WorkerDied
from ...errors import UserError, site_wording
from ...gradebook.opening import open_book
from ...gradebook.site import jobs
from ...gradebook.site.jobs import Job
from ...gradebook.store.changes import SITE
from ...gradebook.store.database import Book, Busy, Unwritable, acting_as, lock, now
from ...reports.tables import write_submissions
from ...text import count, printable, warn
from ..grading import wording
from ..grading.grade import Options, grade_class
from ..grading.opened import opened_on_site
from ..grading.pending import Progress
from .background import RETRY_SECONDS, forever
from .life.daily import serve_backups
from .lti.roster import serve_roster
from .lti.sender import Sender
from .mail.mailer import Mailer
from .opening import Releasing, as_last_graded
from .publish import describe, preview
from .queueing import INCOMING
from .upkeep import Upkeep

SUBMISSIONS = "submissions.zip"

_POLL_SECONDS = 0.2
_MOST_STARTS = 3
# After one of these, the same job may well succeed later.
_PASSING = (OSError, WorkerDied, Unwritable, sqlite3.OperationalError)


@dataclass(frozen=True)
class JobRunner:
    """Empties the queue of jobs. `options` has the sandbox, the workers and any cluster."""

    root: Path
    out: Path
    options: Options

    def serve(self) -> None:
        with lock(self.out, "jobs"):
            course = find_course(self.root)
            chores = {
                "Writing the reports": Upkeep(course, self.out).serve,
                "Sending mail": Mailer(course, self.out).serve,
                "Sending grades to the LMS": Sender(course, self.out).serve,
                "Reading the LMS's roster": partial(serve_roster, self.out),
                "Backing up": partial(serve_backups, course, self.out),
            }
            for chore in chores.items():
                threading.Thread(target=forever, args=chore, daemon=True).start()
            forever("The site's jobs", partial(self._start_jobs, {}))

    def _start_jobs(self, running: dict[str, threading.Thread]) -> None:
        with open_book(self.out) as book:
            while True:
                busy = {name for name, thread in running.items() if thread.is_alive()}
                first = {job.name: job for job in reversed(jobs.unfinished(book))}
                for name, job in first.items():
                    if name not in busy and job.not_before <= now():
                        running[name] = threading.Thread(target=self._try, args=(job,), daemon=True)
                        running[name].start()
                time.sleep(_POLL_SECONDS)

    def _try(self, job: Job) -> None:
        try:
            with open_book(self.out) as book:
                self._run(book, job)
        except (UserError, OSError) as error:
            warn(f"A job of {job.name} cannot go on for now: {error}")
            time.sleep(RETRY_SECONDS)

    def _run(self, book: Book, job: Job) -> None:
        said = []
        state = jobs.FAILED
        try:
            if job.starts >= _MOST_STARTS:
                raise UserError(job.said or "This job was cut short three times. Is memory short?")
            jobs.start(book, job)
            with acting_as(job.author):
                for line in self._do(book, job, partial(jobs.put_progress, book, job)):
                    said.append(line)
            state = jobs.DONE
        except Busy:
            return jobs.put_back(book, job, seconds=1, starts=job.starts, said="")
        except _PASSING as error:
            starts = job.starts + 1
            return jobs.put_back(book, job, RETRY_SECONDS, starts, said=printable(str(error)))
        except UserError as error:
            said.append(site_wording(error))
        except Exception:  # One job's bug must not hold up the others.
            warn(traceback.format_exc())
            said.append("ltgrade failed on this job. The server's terminal has the whole error.")
        text = "\n".join(said).replace(f"{self._incoming(job)}{os.sep}", "")
        jobs.finish(book, job, state, printable(text))
        shutil.rmtree(self._incoming(job), ignore_errors=True)

    def _do(self, book: Book, job: Job, progress: Progress) -> Iterator[str]:
        course = find_course(self.root)
        if job.kind in (jobs.RELEASE, jobs.OPEN):
            releasing = Releasing(
                book=book,
                out=self.out,
                course=course,
                name=job.name,
                options=self.options,
                origin=SITE,
                progress=progress,
                redraw=bool(job.redraws),
            )
            is_opening = job.kind == jobs.OPEN
            yield from releasing.open(job.after_change) if is_opening else releasing.release()
        elif job.kind == jobs.GRADE:
            yield from self._grade(book, course, job, progress)
        elif job.kind == jobs.SIMILAR:
            from ..grading.similar import write_similar  # Its libraries are slow to import.

            yield str(write_similar(opened_on_site(book, self.out, job.name, course), progress))
        else:
            grades = opened_on_site(book, self.out, job.name, course)
            yield f"Packed {count(write_submissions(grades.folder / SUBMISSIONS, grades), 'file')}."

    def _grade(self, book: Book, course: Course, job: Job, progress: Progress) -> Iterator[str]:
        folder = self._incoming(job)
        download, roster = (
            next((folder / part).glob("*"), None) for part in ("download", "roster")
        )
        given = download or roster
        options = replace(
            as_last_graded(book, job.name, self.options),
            roster=roster,
            explain=bool(job.explains),
            place=f"{given.name}, uploaded on the site" if given else "",
        )
        summary = grade_class(course, job.name, download, self.out, options, progress)
        if summary.reports.published:  # What counts then is the difference from what students see.
            grades = opened_on_site(book, self.out, job.name, course)
            yield from wording.graded(replace(summary, reports=replace(summary.reports, moved=[])))
            yield from describe(grades, preview(grades))
        else:
            yield from wording.graded(summary)
        yield from wording.explained(summary)
        wording.refuse_faults(summary.reports)

    def _incoming(self, job: Job) -> Path:
        """Return the folder of a job's files, which does not exist if it has none."""
        return self.out / INCOMING / (job.folder or "none")
