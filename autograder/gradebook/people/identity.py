"""What one row of a roster, or one sender in a download, says about who somebody is."""

import json
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from ...intake import Submission
from ...intake.roster import Roster
from ...intake.submission import BRIGHTSPACE, CANVAS, CANVAS_ANONYMOUS, EMAIL, MOODLE
from ..store.database import Book

FILE = "file"
DOWNLOAD = "download"
"""The systems of a file's name, and of an id that a download gives beside a name."""
LMS_SYSTEMS = (CANVAS, BRIGHTSPACE, MOODLE, CANVAS_ANONYMOUS)
"""Their numbers mean nothing outside them, and nobody has two in one of them."""
OF_ONE_ASSIGNMENT = (MOODLE, CANVAS_ANONYMOUS)


@dataclass(frozen=True, slots=True)
class Identity:
    """The ids and the name that one source gives to one person."""

    ids: tuple[tuple[str, str], ...]  # each as (system, value)
    name: str = ""
    listed: bool = False  # true for a roster's row
    assignment: int = 0  # set where the first id holds in that assignment alone
    group: str = ""  # a Moodle participant's group

    @property
    def id(self) -> str:
        """Return what its source calls this person."""
        return self.ids[0][1] if self.ids else self.name

    @property
    def system(self) -> str:
        return self.ids[0][0] if self.ids else ""

    @property
    def label(self) -> str:
        """Return the id as staff type it, with its system where that is an LMS: Canvas:4101."""
        return f"{self.system.split()[0]}:{self.id}" if self.system in LMS_SYSTEMS else self.id

    def __str__(self) -> str:
        return f"{self.label} ({self.name})" if self.name not in ("", self.id) else self.label


Pair = tuple[str, int, int]
"""A kind, and the numbers of two identities."""


@dataclass
class Evidence:
    """All that is known of who is who. Each dictionary is by the number of an identity."""

    identities: dict[int, Identity] = field(default_factory=dict)
    # The numbers of the rosters or downloads that hold it, oldest first.
    lists: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    # What those were for.
    assignments: dict[int, set[int]] = field(default_factory=lambda: defaultdict(set))
    # What staff decided and the earlier joins by name, in order.
    joins: list[Pair] = field(default_factory=list)
    # The identities of a sheet that is being filled, which is no assignment's roster.
    sheet: set[int] = field(default_factory=set)


def of_sender(submission: Submission, assignment: int) -> Identity:
    student = submission.student
    name = submission.name
    email = submission.email
    system = submission.lms or (DOWNLOAD if name or email else FILE)
    # Gradescope's id is optional, and the address or the name then stands in for it.
    ids = [] if system == DOWNLOAD and student in (name, email) else [(system, student)]
    ids += [(EMAIL, email)] if email else []
    return Identity(
        ids=tuple(ids),
        name=name,
        listed=False,
        assignment=assignment if system in (*OF_ONE_ASSIGNMENT, FILE) else 0,
    )


def of_roster(roster: Roster, assignment: int) -> list[Identity]:
    """Give each row's identity, less any further id that another row has as well."""

    def key(system: str, value: str) -> tuple[str, str]:
        return system if system in LMS_SYSTEMS else "", value.casefold()

    rows = Counter(each for person in roster.people for each in {key(*i) for i in person.ids})
    return [
        Identity(
            ids=(*person.ids[:1], *(each for each in person.ids[1:] if rows[key(*each)] == 1)),
            name=person.name,
            listed=True,
            assignment=assignment if roster.lms == MOODLE else 0,
            group=person.group,
        )
        for person in roster.people
    ]


def put_identity(book: Book, identity: Identity) -> int:
    """Store an identity once, and return its number."""
    fields = (identity.ids, identity.name, identity.listed, identity.assignment, identity.group)
    text = json.dumps(fields)
    if known := book.execute("SELECT id FROM identities WHERE identity = ?", (text,)).fetchone():
        return int(known[0])
    number = int(
        book.execute("INSERT INTO identities VALUES (NULL, ?, NULL)", (text,)).lastrowid or 0
    )
    aliases = {identity.id, identity.label, *(value for _, value in identity.ids)}
    if identity.listed and identity.system == MOODLE:
        aliases.add(f"Participant {identity.id}")
    rows = ((alias, number) for alias in set(map(loose, aliases)))
    book.executemany("INSERT INTO aliases VALUES (?, ?)", rows)
    return number


def get_identity(book: Book, number: int) -> Identity:
    query = "SELECT identity FROM identities WHERE id = ?"
    return from_json(book.execute(query, (number,)).fetchone()[0])


def belongs_to(book: Book, number: int, person: int) -> bool:
    """Tell whether an identity is a person's own. A group's is nobody's own."""
    query = "SELECT 1 FROM identities WHERE id = ? AND person = ?"
    return bool(book.execute(query, (number, person)).fetchone())


def from_json(text: str) -> Identity:
    ids, *rest = json.loads(text)
    return Identity(tuple((system, value) for system, value in ids), *rest)


def loose(alias: str) -> str:
    """Undo what typing or a spreadsheet does to an id: its case, and 00417 as 417 or 417.0."""
    number = re.fullmatch(r"0*(\d+)(\.0+)?", alias)
    return number[1] if number else alias.casefold().encode(errors="replace").decode()
