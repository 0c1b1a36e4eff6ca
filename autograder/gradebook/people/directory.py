"""All that is stored of who is who, as matching needs it."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from ..store.assignments import numbers_by_name
from ..store.changes import identities_with_entries
from ..store.database import Book
from .identity import STAFF, TEAM, Identity, read_identities
from .teams import moodle_groups

BY_ID = "id"
BY_LIKELY_ID = "likely id"
BY_NAME = "name"
BY_STAFF = "staff"

SAME_ID = "same id"
SAME_NAME = "same name"
NAMESAKE = "namesake"

LINK = "link"
SEPARATE = "separate"


class Join(NamedTuple):
    """Two identities that are one person, and what showed it."""

    first: int
    second: int
    how: str
    id: int = 0

    @property
    def is_guess(self) -> bool:
        return self.how in (BY_NAME, BY_LIKELY_ID)


class IdentityQuestion(NamedTuple):
    """Two identities that are kept apart, though they may be one person."""

    kind: str
    first: int
    second: int


@dataclass(frozen=True)
class Matching:
    """Who is who. Each person is known here by the lowest number among their identities."""

    person: dict[int, int]  # for each identity
    certain: dict[int, int]  # the same, were it not for the guesses
    joins: list[Join]  # the new ones
    overruled: list[Join]  # the earlier guesses that ids now contradict
    questions: list[IdentityQuestion]  # all that are open, new or not


@dataclass
class Class:
    """The identities that one assignment knows of."""

    roster: list[int] | None = None  # the one in force
    listed: list[int] = field(default_factory=list)  # those on its own rosters, the newest first
    senders: list[int] = field(default_factory=list)  # in the order in which their work came
    entered: list[int] = field(default_factory=list)  # those whom staff have entered anything for
    formed: list[int] = field(default_factory=list)  # its formed teams, once they are seated


def _sets() -> dict[int, set[int]]:
    return defaultdict(set)


@dataclass
class Directory:
    """The identities that count. Those of a download that was taken back, say, do not."""

    identities: dict[int, Identity] = field(default_factory=dict)
    # For each identity: the rosters or else the downloads that hold it, the assignments that know
    # of it, and those on whose roster it is now.
    lists: dict[int, set[int]] = field(default_factory=_sets)
    assignments: dict[int, set[int]] = field(default_factory=_sets)
    rostered: dict[int, set[int]] = field(default_factory=_sets)
    teams: dict[int, list[int]] = field(default_factory=dict)  # the members of each
    joins: list[Join] = field(default_factory=list)
    apart: list[tuple[int, int]] = field(default_factory=list)  # by the word of staff
    questions: list[IdentityQuestion] = field(default_factory=list)
    classes: dict[int, Class] = field(default_factory=dict)  # by assignment
    course_roster: dict[int, str] | None = None  # the section of each identity on it
    removed: set[int] = field(default_factory=set)  # the identities of removed assignments
    sheet: Collection[int] = ()  # the rows of an LMS's sheet, which may give a nickname

    def add_roster(self, rows: dict[int, Identity], assignments: Iterable[int]) -> None:
        """Add a roster that is not stored, to see how it would match."""
        newest = 1 + max((n for lists in self.lists.values() for n in lists), default=0)
        self.identities |= rows
        for number in rows:
            self.lists[number].add(newest)
            self.assignments[number].update(assignments)
        self.find_moodle_groups()

    def find_moodle_groups(self) -> None:
        """Take each group that has members for a team. Any other has a row of its own."""
        groups = moodle_groups(self.identities, self.lists)
        self.teams |= {group: members for group, members in groups.items() if members}


_SENT = """SELECT s.assignment, download, sender, min(a.id) FROM standing_sightings s
    JOIN attempts a ON a.id = s.attempt GROUP BY download, sender
    UNION ALL SELECT assignment, 0, sender, min(id) FROM attempts JOIN uploads ON attempt = id
    GROUP BY assignment, sender ORDER BY 4"""
# A link does not keep a row alive whose roster was taken back.
_LINKED = "SELECT identity FROM links EXCEPT SELECT identity FROM listings"
_ACCOUNTS = """SELECT identity FROM lms_accounts WHERE counts
    UNION SELECT latest FROM lms_accounts WHERE counts"""
_DECISIONS = "SELECT first, second, kind FROM decisions WHERE undone = '' ORDER BY id"


def read_directory(book: Book) -> Directory:
    everything = read_identities(book, "SELECT id FROM identities")
    directory = Directory(classes={number: Class() for number in numbers_by_name(book).values()})
    members = defaultdict(list)
    for team, member in book.execute("SELECT team, identity FROM team_members"):
        members[team].append(member)
    _read_rosters(book, directory)
    entered = ((number, 0, identity, None) for number, identity in identities_with_entries(book))
    for assignment, download, identity, attempt in (*book.execute(_SENT), *entered):
        is_team = everything[identity].system == TEAM
        if (known := directory.classes.get(assignment)) is None:
            directory.removed.update(members[identity] if is_team else [identity])
            continue
        (known.senders if attempt else known.entered).append(identity)
        if is_team:
            directory.teams[identity] = members[identity]
        for number in directory.teams.get(identity, [identity]):
            directory.assignments[number].add(assignment)
            directory.lists[number].update([download] if download else [])
    decisions = book.execute(_DECISIONS).fetchall()
    active = {*directory.assignments, *directory.teams}
    active.update(number for decision in decisions for number in decision[:2])
    active.update(number for (number,) in book.execute(_LINKED))
    active.update(number for (number,) in book.execute(_ACCOUNTS))
    linked = book.execute("SELECT identity FROM links")
    active.update(number for (number,) in linked if number in directory.removed)
    directory.identities = {
        number: identity
        for number, identity in everything.items()
        if number in active and identity.system != STAFF
    }
    directory.find_moodle_groups()
    joins = book.execute("SELECT first, second, how, id FROM standing_joins ORDER BY id")
    directory.joins = [Join(*row) for row in joins]
    directory.apart = [(first, second) for first, second, kind in decisions if kind == SEPARATE]
    questions = book.execute("SELECT kind, first, second FROM questions ORDER BY id")
    directory.questions = [IdentityQuestion(*row) for row in questions]
    return directory


def _read_rosters(book: Book, directory: Directory) -> None:
    """An assignment's roster is the newest of its own and the course's.

    A course that was given none has the students of the newest of any assignment.
    """
    rosters: dict[tuple[int, int | None], dict[int, str]] = defaultdict(dict)
    for roster, assignment, identity, section in book.execute(
        "SELECT r.id, assignment, identity, section FROM standing_rosters r "
        "JOIN listings l ON roster = r.id ORDER BY r.id, l.rowid"
    ):
        if assignment is None or assignment in directory.classes:
            rosters[roster, assignment][identity] = section
            directory.lists[identity].add(roster)
            directory.assignments[identity].update([assignment] if assignment else [])
        else:
            directory.removed.add(identity)
    of_course = [key for key in rosters if key[1] is None]
    if rosters:
        directory.course_roster = rosters[max(of_course or rosters)]
    for number, known in directory.classes.items():
        own = [key for key in rosters if key[1] == number]
        known.listed = [identity for key in reversed(own) for identity in rosters[key]]
        if own or of_course:
            known.roster = list(rosters[max(own + of_course)])
        for identity in (*(known.roster or ()), *(rosters[own[-1]] if own else ())):
            directory.assignments[identity].add(number)
        for identity in known.roster or ():
            directory.rostered[identity].add(number)
