"""Where a rule has changed, rows are written that give the same grade under the new one."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, timezone
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

import tomllib

from ..common import Book, add
from .entries import last_result, score_of

_READABLE = ("graded", "grader_fault", None)  # The last is for work that waits to be graded.
_LAST_NUMBER = "SELECT max(coalesce((SELECT max(id) FROM marks), 0), max(id)) FROM old_entries"
# A team's attempts count here for each of its members.
_ATTEMPTS = """SELECT a.*, i.person, i.id AS identity, u.attempt IS NOT NULL AS uploaded,
        coalesce(u.arrival, (SELECT max(arrival) FROM standing_sightings WHERE attempt = a.id))
            AS arrival,
        (SELECT time FROM received_times t JOIN standing_changes c ON c.id = t.change
            JOIN identities o ON o.id = t.identity
            WHERE attempt = a.id AND (o.person = i.person OR o.id = a.sender)
            ORDER BY t.id DESC) AS entered,
        EXISTS (SELECT 1 FROM listings l JOIN standing_rosters r ON r.id = l.roster
            JOIN identities o ON o.id = l.identity
            WHERE o.person = i.person AND r.assignment = a.assignment AND time != '') AS listed
    FROM attempts a LEFT JOIN uploads u ON u.attempt = a.id
    LEFT JOIN team_members m ON m.team = a.sender
    JOIN identities i ON i.id = coalesce(m.identity, a.sender)
    WHERE a.assignment = ? AND i.person IS NOT NULL ORDER BY arrival"""


@dataclass(frozen=True)
class _Policy:
    """As much of an assignment's policy as these rules depend on."""

    rules: dict[str, Any]

    def instant(self, value: Any) -> datetime:
        if isinstance(value, str):
            value = (date if len(value) <= len("2026-03-01") else datetime).fromisoformat(value)
        when = value if isinstance(value, datetime) else datetime.combine(value, time(23, 59, 59))
        return when if when.tzinfo else when.replace(tzinfo=ZoneInfo(self.rules["timezone"]))

    def percent(self, submitted: str, extension: str) -> float:
        if not (submitted and "deadline" in self.rules):
            return 0
        deadline = self.instant(self.rules["deadline"])
        if extension[:1].isdigit() and "-" in extension:
            deadline = max(deadline, self.instant(extension))
        elif extension:
            length = float("".join(each for each in extension if each in "0123456789."))
            deadline += timedelta(hours=length * (1 if "h" in extension.lower() else 24))
        hours = (self.instant(submitted).timestamp() - deadline.timestamp()) / 3600
        steps = self.rules.get("penalties", ()) if hours * 60 > self.rules["grace_minutes"] else ()
        return max((step["percent"] for step in steps if hours > step["after_hours"]), default=0)


def settle_old_rules(book: Book, folder: Path) -> None:
    _keep_listed_times(book)
    for assignment in book.execute("SELECT * FROM assignments").fetchall():
        policy = _read_policy(folder / (assignment["policy"] or "../policy.toml"), assignment)
        by_person = defaultdict(list)
        for attempt in book.execute(_ATTEMPTS, (assignment["id"],)):
            if attempt["arrival"] is not None:
                by_person[attempt["person"]].append(attempt)
        for attempts in (own for own in by_person.values() if own[1:]):
            ordered = _in_order(attempts, policy)
            _spread_marks(book, ordered, policy)
            if policy.rules.get("attempt") != "best":
                _keep_the_attempt(book, ordered)


def _keep_listed_times(book: Book) -> None:
    """Version 1 kept a roster's time beside the attempt. It becomes the attempt's own.

    That is unless a later roster, other than a worksheet, has corrected it.
    """
    book.execute(
        """UPDATE attempts AS a SET submitted_at = old.listed_in_version_1 FROM old_attempts old
        WHERE old.id = a.id AND a.submitted_at = '' AND old.listed_in_version_1 != ''
        AND NOT EXISTS (SELECT 1 FROM listings l JOIN standing_rosters r ON r.id = l.roster
            JOIN identities listed ON listed.id = l.identity
            JOIN identities sent ON sent.person = listed.person
            WHERE sent.id = a.sender AND r.assignment = a.assignment AND l.time != ''
            AND listed.scope IS NULL AND a.id = (SELECT max(id) FROM attempts
                WHERE (assignment, sender) = (a.assignment, a.sender)))"""
    )


def _read_policy(path: Path, assignment: Any) -> _Policy:
    rules = {"timezone": "UTC", "grace_minutes": 0}
    with suppress(OSError, ValueError):  # Such an upgrade is refused before it is committed.
        policy = tomllib.loads(path.read_bytes().decode("utf-8-sig", "replace"))
        tables = policy.get("assignments", {})
        names = [name for name in tables if f'"{name}"' in assignment["former_names"]]
        own = tables.get(assignment["name"], tables[names[-1]] if names else {})
        found = _Policy(rules | policy.get("defaults", {}) | own)
        with suppress(LookupError, TypeError):
            found.percent(datetime.now().isoformat(), "")
            found.instant(datetime.now())
            return found
    return _Policy(rules)


def _time_of(attempt: Any) -> str:
    return str(attempt["entered"] or attempt["submitted_at"])


def _in_order(attempts: list[Any], policy: _Policy) -> list[Any]:
    """An attempt with no time followed all that came before it."""
    floor = datetime.min.replace(tzinfo=timezone.utc)
    keyed = []
    is_placed = any(attempt["entered"] for attempt in attempts)
    for attempt in sorted(attempts, key=lambda each: each["id"]) if is_placed else attempts:
        when = policy.instant(_time_of(attempt)) if _time_of(attempt) else floor
        floor = max(floor, when)
        keyed.append((when, attempt))
    return [attempt for _, attempt in sorted(keyed, key=lambda pair: pair[0])]


def _spread_marks(book: Book, ordered: list[Any], policy: _Policy) -> None:
    """A mark of version 1 also held for each earlier attempt that was as late as its own."""
    extension = book.execute(
        "SELECT until FROM extensions e JOIN standing_changes c ON c.id = e.change "
        "JOIN identities i ON i.id = e.identity WHERE (assignment, person) = (?, ?) "
        "ORDER BY e.id DESC",
        (ordered[0]["assignment"], ordered[0]["person"]),
    ).fetchone()
    percents = [
        policy.percent(_time_of(each), extension[0] if extension else "") for each in ordered
    ]
    for place, attempt in enumerate(ordered):
        marks = book.execute(
            "SELECT m.* FROM marks m JOIN old_entries e USING (id) "
            "JOIN identities i ON i.id = m.identity "
            "WHERE (m.attempt, i.person) = (?, ?) AND from_version_1 AND m.item != 'final'",
            (attempt["id"], attempt["person"]),
        )
        for mark in marks.fetchall():
            alike = [ordered[n]["id"] for n in range(place + 1) if percents[n] == percents[place]]
            if len(alike) == 1:
                continue
            book.execute("DELETE FROM marks WHERE id = ?", (mark["id"],))
            for other in alike:
                number = 1 + book.execute(_LAST_NUMBER).fetchone()[0]
                gave = None if mark["points"] is None else score_of(book, other, mark["item"])
                copy = dict(mark) | {"id": number, "attempt": other, "tests_gave": gave}
                add(book, "marks", **copy)


def _has_marks(book: Book, attempts: list[Any]) -> bool:
    query = "SELECT 1 FROM marks WHERE change IN (SELECT id FROM standing_changes) AND attempt = ?"
    return any(book.execute(query, (attempt["id"],)).fetchone() for attempt in attempts)


def _keep_the_attempt(book: Book, ordered: list[Any]) -> None:
    """Unreadable work, and work with no time, displaced what came before. It goes on counting."""
    statuses = [each["status"] or last_result(book, each["id"], "status") for each in ordered]
    ours = [n for n, status in enumerate(statuses) if status != "wrong_assignment"]
    place = ours[-1] if ours else -1
    counted = ordered[place]
    is_unreadable = statuses[place] not in _READABLE
    matters = any(status in _READABLE for status in statuses) or _has_marks(book, ordered)
    is_untimed = not (_time_of(counted) or counted["listed"])
    if (is_unreadable and matters) or (is_untimed and any(each["uploaded"] for each in ordered)):
        now = datetime.now(timezone.utc).isoformat(sep=" ", timespec="seconds")
        how = {"at": now, "author": "ltgrade", "origin": "upgrade"}
        add(
            book,
            "choices",
            change=add(book, "changes", assignment=counted["assignment"], **how),
            identity=counted["identity"],
            attempt=counted["id"],
            newest=max(each["id"] for each in ordered),
        )
