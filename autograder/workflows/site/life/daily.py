"""The site's own backups: one a day if anything has changed, and any that staff ask for."""

import hashlib
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from pathlib import Path

from ....course import Course
from ....errors import UserError, site_wording
from ....gradebook.opening import open_book
from ....gradebook.store.assignments import good_policy, numbers_by_name
from ....gradebook.store.contents import digest_of_contents
from ....gradebook.store.database import Book
from ....text import warn
from .backup import BACKUPS, backup_lock, backups_folder, room_needed, work_folder_in, write_backup
from .course_files import files_of

DAYS_KEPT = 7
NEWEST_KEPT = 3

_NAME = "backup-%Y-%m-%d-%H%M%S.zip"
# These files are in the backups' folder. The first two say something even when they are empty,
# as they are on a full disk.
_ASKED = ".asked"
_FAILED = ".failed"
_STATE = ".state"

_POLL_SECONDS = 1
_FIRST_LOOK_SECONDS = 120  # A site that has just started has work to catch up on.
_LOOK_SECONDS = 3600


@dataclass(frozen=True)
class KeptBackup:
    path: Path
    made_at: datetime
    size: int


def kept_backups(out: Path) -> list[KeptBackup]:
    """List the site's backups, the newest first."""
    found = []
    for path in sorted((out / BACKUPS).glob("backup-*.zip"), reverse=True):
        with suppress(ValueError, FileNotFoundError):
            made_at = datetime.strptime(path.name, _NAME).replace(tzinfo=timezone.utc)
            found.append(KeptBackup(path, made_at, path.stat().st_size))
    return found


def ask_for_backup(out: Path) -> None:
    (backups_folder(out) / _ASKED).touch()


def is_asked_for(out: Path) -> bool:
    return (out / BACKUPS / _ASKED).exists()


def delete_backup(out: Path, name: str) -> None:
    for backup in kept_backups(out):
        if backup.path.name == name:
            backup.path.unlink(missing_ok=True)


def backup_problem(out: Path) -> str:
    """Say why the site's last try at a backup failed, if it did."""
    try:
        cause = (out / BACKUPS / _FAILED).read_text(encoding="utf-8", errors="replace")
    except (FileNotFoundError, NotADirectoryError):
        return ""
    return f"The last backup failed. {cause or 'The disk may be full.'}"


def serve_backups(course: Course, out: Path) -> None:
    next_look = time.monotonic() + _FIRST_LOOK_SECONDS
    while True:
        if is_asked_for(out) or time.monotonic() >= next_look:
            next_look = time.monotonic() + _LOOK_SECONDS
            back_up_if_due(course.as_now(), out)
        time.sleep(_POLL_SECONDS)


def back_up_if_due(course: Course, out: Path) -> None:
    """Make a backup if one was asked for, or if the last is a day old and out of date."""
    was_asked = is_asked_for(out)
    if not (was_asked or backup_problem(out) or _is_a_day_old(out)):
        return
    folder = backups_folder(out)
    try:
        with open_book(out) as book, backup_lock(out):
            _back_up(book, course, out, was_asked)
        (folder / _FAILED).unlink(missing_ok=True)
    except (UserError, OSError) as error:
        _note_failure(folder, site_wording(error))
    except Exception:
        _note_failure(folder, "The server's terminal has the error.")
        raise
    finally:
        if was_asked:
            (folder / _ASKED).unlink(missing_ok=True)


def _note_failure(folder: Path, cause: str) -> None:
    warn(f"Warning: the backup failed. {cause}")
    with suppress(OSError):
        (folder / _FAILED).write_text(cause, encoding="utf-8", errors="replace")


def _is_a_day_old(out: Path) -> bool:
    now = datetime.now(timezone.utc)
    # One from the future, made while the clock was wrong, must not put off all the others.
    return not any(timedelta(0) <= now - b.made_at < timedelta(days=1) for b in kept_backups(out))


def _back_up(book: Book, course: Course, out: Path, was_asked: bool) -> None:
    folder = out / BACKUPS
    state = _state(book, course, out)
    with suppress(FileNotFoundError):
        name, _, last_state = (folder / _STATE).read_text().partition(" ")
        if last_state == state and (folder / name).is_file() and not was_asked:
            return
    shutil.rmtree(work_folder_in(folder, out), ignore_errors=True)
    _make_room(out, room_needed(course, out))
    path = folder / datetime.now(timezone.utc).strftime(_NAME)
    write_backup(book, course, out, path)
    (folder / _STATE).write_text(f"{path.name} {state}")
    _thin_out(out, path)


def _state(book: Book, course: Course, out: Path) -> str:
    """Return a digest that changes with anything that a restored course would have."""
    places = (good_policy(book, name)[0] for name in numbers_by_name(book))
    paths = [*files_of(course, out).values(), *(out.resolve() / p for p in places if p)]
    stamps = [(str(p), p.stat().st_size, p.stat().st_mtime_ns) for p in paths if p.is_file()]
    return hashlib.sha256(ascii((digest_of_contents(book), stamps)).encode()).hexdigest()


def _make_room(out: Path, needed: int) -> None:
    """Delete the oldest backups, if that makes room for a new one. The newest always stays."""
    older = kept_backups(out)[1:]
    short = needed - shutil.disk_usage(out / BACKUPS).free
    if short <= sum(backup.size for backup in older):
        while short > 0:
            oldest = older.pop()
            oldest.path.unlink(missing_ok=True)
            short -= oldest.size


def _thin_out(out: Path, new: Path) -> None:
    """Keep the newest few and the last of each day, in no more room than the disk has left."""
    backups = kept_backups(out)
    last_of_day = {backup.made_at.date(): backup for backup in reversed(backups)}
    wanted = {*backups[:NEWEST_KEPT], *list(last_of_day.values())[-DAYS_KEPT:]}
    taken = sum(backup.size for backup in backups)
    for backup in sorted(backups, key=lambda each: (each in wanted, each.made_at)):
        is_too_much = taken > shutil.disk_usage(out / BACKUPS).free
        if backup.path != new and (backup not in wanted or is_too_much):
            backup.path.unlink(missing_ok=True)
            taken -= backup.size
