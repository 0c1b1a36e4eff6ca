"""Setting keys in policy.toml, and leaving the rest of that file as it is."""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tomlkit
import tomllib
from tomlkit.items import InlineTable

from ...course import Course
from ...course.source import read_text
from ...errors import UserError
from ...files import replacing
from ...gradebook.grades.assignment_grades import course_policy_path, find_policy, policy_path
from ...gradebook.grades.policy_file import VERSION, read_policy
from ...gradebook.store.assignments import Setup, get_setup, numbers_by_name
from ...gradebook.store.changes import SITE, record
from ...gradebook.store.database import Book, lock
from ...gradebook.store.entries import Note

Keys = Mapping[str, object]
"""The values to write. None takes a key out."""


@dataclass(frozen=True)
class Table:
    """One table of a policy's file."""

    path: Path
    keys: tuple[str, ...]  # such as ("assignments", "bayes")
    assignment: str = ""

    def read(self) -> dict[str, Any]:
        found = tomllib.loads(_text(self.path))
        for key in self.keys:
            found = found.get(key, {})
        return found


@dataclass(frozen=True)
class Policies:
    """A course's policy. An assignment that was graded with another file keeps to that one."""

    book: Book
    out: Path
    course: Course

    def of_the_term(self, key: str) -> Table:
        """Return `term` or `defaults`, in the file that the totals go by."""
        last = next(reversed(numbers_by_name(self.book)), None)
        return Table(self._path(last), (key,))

    def of(self, name: str) -> Table:
        """Return an assignment's table, which may still have a former name."""
        path = self._path(name)
        tables = Table(path, ("assignments",)).read()
        former = setup.former_names if (setup := self._setup(name)) else ()
        key = next((each for each in (name, *reversed(former)) if each in tables), name)
        return Table(path, ("assignments", key), name)

    def check(self, path: Path, draft: Path | None = None) -> None:
        """Raise the faults of the file at `path`, or those of a `draft` of it."""
        if not (draft or path.exists()):
            return
        read_policy(draft or path, [""], None, items=None)
        for name in numbers_by_name(self.book):
            if self._path(name) == path:
                find_policy(self.book, self.out, self.course, get_setup(self.book, name), draft)

    def change(self, changes: Mapping[Table, Keys], dropped: Sequence[Table] = ()) -> None:
        """Write all of the changes or, if the policy would have a fault, none.

        The assignments' tables that are `dropped` go first.
        """
        with lock(self.out, "policy"), ExitStack() as drafts:
            dropped = [t for t in dropped if t.keys[-1] in Table(t.path, t.keys[:-1]).read()]
            for path in {table.path for table in (*changes, *dropped)}:
                self.check(path)
                document = tomlkit.parse(_text(path))
                for table in (each for each in dropped if each.path == path):
                    _update(document, table.keys[:-1], {table.keys[-1]: None})
                for table in (each for each in changes if each.path == path):
                    _update(document, table.keys, changes[table])
                draft = drafts.enter_context(replacing(path))
                draft.write_text(tomlkit.dumps(document), encoding="utf-8")
                try:
                    self.check(path, draft)
                except UserError as error:
                    raise UserError(_without_places(str(error), draft)) from None
        self._note(changes)

    def _note(self, changes: Mapping[Table, Keys]) -> None:
        for name, number in numbers_by_name(self.book).items():
            own = (keys for table, keys in changes.items() if table.assignment in ("", name))
            if notes := [Note(text=_said(*pair)) for keys in own for pair in keys.items()]:
                record(self.book, number, notes, SITE)

    def _setup(self, name: str | None) -> Setup | None:
        if name and name in numbers_by_name(self.book, removed=True):
            return get_setup(self.book, name, removed=True)
        return None

    def _path(self, name: str | None) -> Path:
        setup = self._setup(name)
        return (
            policy_path(self.out, self.course, setup) if setup else course_policy_path(self.course)
        )


def set_rules(book: Book, out: Path, course: Course, name: str, **keys: object) -> None:
    """Write some keys into an assignment's table."""
    policies = Policies(book, out, course)
    policies.change({policies.of(name): keys})


def _text(path: Path) -> str:
    """Read a policy's text. A file with a fault raises that, with its line."""
    if not path.exists():
        return f"version = {VERSION}\n"
    text = read_text(path, only_utf_8=False)
    read_policy(path, [""], None, items=None, text=text)
    return text


def _update(document: tomlkit.TOMLDocument, place: tuple[str, ...], keys: Keys) -> None:
    table: Any = document
    for key in place:
        if isinstance(table, InlineTable):
            table.setdefault(key, tomlkit.inline_table())
        else:
            table.setdefault(key, tomlkit.table(is_super_table=place[-1] != key))
        table = table[key]
    for key, value in keys.items():
        if value is None:
            table.pop(key, None)
        else:
            table[key] = tomlkit.array(_inline(value)) if isinstance(value, list) else value


def _inline(values: list[Any]) -> str:
    """Write a list on one line, which may stand anywhere in its table."""
    items = (
        "{ " + ", ".join(f"{key} = {number}" for key, number in each.items()) + " }"
        if isinstance(each, dict)
        else tomlkit.string(each).as_string()
        for each in values
    )
    return f"[{', '.join(items)}]"


def _without_places(message: str, draft: Path) -> str:
    """The lines of a draft that was not saved mean nothing to its author."""
    return "Nothing was saved: " + re.sub(rf"{re.escape(str(draft))}, line \d+: ", "", message)


def _said(key: str, value: object) -> str:
    if value is None:
        return f"{key} is no longer set"
    if key == "code":
        return "code is set"
    return f"{key} {_inline(value) if isinstance(value, list) else value}"
