"""Setting the course's title and anonymous marking, and leaving the rest of course.toml alone."""

from pathlib import Path

import tomlkit

from ...course import Course
from ...course.config import COURSE_MANIFEST, VERSION, read_course_manifest
from ...course.source import read_text
from ...errors import UserError
from ...files import write_file
from ...gradebook.store.database import lock
from ...text import printable

LONGEST_TITLE = 200


def checked_title(typed: str) -> str:
    title = " ".join(printable(typed).split())
    if not 0 < len(title) <= LONGEST_TITLE:
        raise UserError(f"Give a title of 1 to {LONGEST_TITLE} characters.")
    return title


def refuse_built_in(course: Course) -> None:
    if course.builtin:
        raise UserError("This is the built-in course, which cannot be changed.")


def set_course(course: Course, out: Path, **keys: str | bool) -> None:
    """Write some keys. A file with a fault raises that, and stays as it is."""
    refuse_built_in(course)
    path = course.root / COURSE_MANIFEST
    with lock(out, "course"):
        if path.exists():
            read_course_manifest(path)
            document = tomlkit.parse(read_text(path))
        else:
            document = tomlkit.document()
            document.update(version=VERSION, title=course.title)
        document.update(keys)
        write_file(path, tomlkit.dumps(document).encode())
