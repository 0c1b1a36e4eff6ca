"""The lock that lets one command at a time grade an assignment."""

from contextlib import AbstractContextManager
from pathlib import Path

from ...gradebook.store.database import Busy, lock


def grading_lock(out: Path, name: str, seconds: float = 1) -> AbstractContextManager[None]:
    """Keep a second run off an assignment. Reading and marking go on meanwhile."""
    refusal = (
        f"Another ltgrade command is using {out} to grade {name}. Try again when that has finished."
    )
    return lock(out, f"grade-{name}", refusal, seconds)


def is_being_graded(out: Path, name: str) -> bool:
    try:
        with grading_lock(out, name, seconds=0):
            return False
    except Busy:
        return True
