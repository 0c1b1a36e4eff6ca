"""The queue of the slow jobs that staff ask for. It outlives a crash."""

from dataclasses import dataclass

from ..store.database import Book, author_name, insert, now, single, transaction

RELEASE = "release"
OPEN = "open"
GRADE = "grade"
SIMILAR = "similar"
PACK = "pack"

WAITING = "waiting"
RUNNING = "running"
DONE = "done"
FAILED = "failed"


@dataclass(frozen=True)
class Job:
    """A slow piece of work that the site does in the background."""

    id: int
    name: str  # the assignment's
    kind: str
    folder: str  # where a grading's files wait
    explains: bool  # whether a grading then searches for faulty lines
    after_change: int  # the last change of state before an opening was asked for
    at: str
    author: str
    state: str
    starts: int  # how often it has been begun
    not_before: str
    done: int  # how many of its `total` steps are finished
    total: int
    said: str  # how it went, in words for staff
    redraws: bool = False  # whether a release gives up the variants that were given out

    @property
    def finished(self) -> bool:
        return self.state in (DONE, FAILED)


def add_job(book: Book, name: str, kind: str, **details: object) -> None:
    """Queue a job, unless the same one is waiting already. `details` are fields of a Job."""
    what = {"name": name, "kind": kind, "state": WAITING, **details}
    same = " AND ".join(f"{column} = ?" for column in what)
    with transaction(book):
        if not single(book, f"SELECT 1 FROM jobs WHERE {same}", *what.values()):
            insert(book, "jobs", **what, at=now(), author=author_name())


def _read(book: Book, condition: str, *values: object) -> list[Job]:
    return [Job(**row) for row in book.execute(f"SELECT * FROM jobs WHERE {condition}", values)]


def unfinished(book: Book) -> list[Job]:
    return _read(book, "state IN (?, ?) ORDER BY id", WAITING, RUNNING)


def recent(book: Book, name: str) -> list[Job]:
    """List an assignment's last few jobs, the newest first."""
    return _read(book, "name = ? ORDER BY id DESC LIMIT 5", name)


def start(book: Book, job: Job) -> None:
    book.execute("UPDATE jobs SET state = ?, starts = starts + 1 WHERE id = ?", (RUNNING, job.id))


def put_progress(book: Book, job: Job, done: int, total: int) -> None:
    """Note how far a job is. One that gets on is not the cause of a crash, so it starts afresh."""
    with transaction(book, durable=False):
        update = "UPDATE jobs SET done = ?1, total = ?2, starts = iif(?1, 1, starts) WHERE id = ?3"
        book.execute(update, (done, total, job.id))


def put_back(book: Book, job: Job, seconds: float, starts: int, said: str) -> None:
    """Have a job tried again after a while, as one that has been begun `starts` times."""
    book.execute(
        "UPDATE jobs SET state = ?, not_before = ?, starts = ?, said = ? WHERE id = ?",
        (WAITING, now(later_by=seconds), starts, said, job.id),
    )


def forget_finished(book: Book, name: str, kind: str) -> None:
    """Forget the jobs whose file has been deleted, so that no page offers it."""
    book.execute("DELETE FROM jobs WHERE (name, kind, state) = (?, ?, ?)", (name, kind, DONE))


def try_all_now(book: Book) -> None:
    book.execute("UPDATE jobs SET not_before = '' WHERE state = ?", (WAITING,))


def finish(book: Book, job: Job, state: str, said: str) -> None:
    book.execute("UPDATE jobs SET state = ?, said = ? WHERE id = ?", (state, said, job.id))
