"""A policy for the next term: its dates moved by whole weeks, and its comments kept."""

import re
import secrets
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import tomlkit

from ....course.source import read_text
from ....errors import UserError
from ....gradebook.grades.late_policy import readings, to_the_end_of_the_day
from ....gradebook.grades.policy_file import TIMES, read_policy

_CODE_LETTERS = "ACDEFHJKMNPRTWXY34679"  # None looks like another on a board.
_CODE_LENGTH = 6


@dataclass(frozen=True)
class OldPolicy:
    """One of this term's policies."""

    path: Path
    names: Collection[str]  # of the course's assignments
    renamed: Mapping[str, str]  # the present name for each former one

    def dates(self) -> list[date]:
        """List the days of its times, in their own zones."""
        document, _ = self._for_the_course()
        return [_local(table[key], zone).date() for table, key, zone in _times(document)]

    def moved(self, weeks: int) -> tuple[str, list[str]]:
        """Return its text for the next term, and a sentence for each change other than a date."""
        document, said = self._for_the_course()
        for table, key, zone in _times(document):
            table[key] = _later(table[key], zone, timedelta(weeks=weeks))
        with_code = {name: table for name, table in _tables(document) if table.get("code")}
        for table in with_code.values():  # With no code at all, a quiz could be begun at home.
            table["code"] = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        if with_code:
            said.append(f"The policy has a new code for {', '.join(with_code)}.")
        text = tomlkit.dumps(document)
        read_policy(self.path, [""], None, None, text=text)
        return text, said

    def _for_the_course(self) -> tuple[tomlkit.TOMLDocument, list[str]]:
        """Read it. Only this term's gradebook knows of assignments that are renamed or gone."""
        if not self.path.is_file():
            raise UserError(f"The policy {self.path} is missing. Put it back.")
        text = read_text(self.path, only_utf_8=False)
        read_policy(self.path, [""], None, None, text=text)
        document = tomlkit.parse(text)
        tables = document.get("assignments", {})
        said = []
        for old in [name for name in tables if name not in self.names]:
            table = tables.pop(old)
            if (new := self.renamed.get(old)) in self.names and new not in tables:
                tables[new] = table
            else:
                weight = f", with the weight {table['weight']}" if "weight" in table else ""
                said.append(f"The policy leaves out {old}{weight}, as it is not in solutions/.")
        return document, said


def _tables(document: tomlkit.TOMLDocument) -> Iterator[tuple[str, Any]]:
    yield "the defaults", document.get("defaults", {})
    yield from document.get("assignments", {}).items()


def _times(document: tomlkit.TOMLDocument) -> Iterator[tuple[Any, str, ZoneInfo]]:
    """Yield the table, the key and the zone of each time."""
    usual = document.get("defaults", {}).get("timezone", "UTC")
    for _, table in _tables(document):
        zone = ZoneInfo(str(table.get("timezone", usual)))
        yield from ((table, key, zone) for key in TIMES if key in table)


def _local(written: Any, zone: ZoneInfo) -> datetime:
    """Return what the clock on the wall shows at a time of the policy."""
    time = datetime.fromisoformat(_text(written))
    return time.astimezone(zone).replace(tzinfo=None) if time.tzinfo else time


def _text(written: Any) -> str:
    return str(written if isinstance(written, str) else written.isoformat())


def _later(written: Any, zone: ZoneInfo, shift: timedelta) -> Any:
    """Move a time by the local clock, and write it as it was written where that can be done."""
    time = _local(written, zone) + shift
    if re.fullmatch(r"[\dW-]{7,10}", _text(written)):
        return time.date().isoformat() if isinstance(written, str) else time.date()
    if isinstance(written, str):
        time = to_the_end_of_the_day(time, written)
    # Where the clocks change at that very time, the policy must say which instant it means.
    *others, last = readings(time, zone)
    text = (last.astimezone(zone) if others else time).isoformat(sep=" ")
    return text if isinstance(written, str) else tomlkit.value(text)
