"""What one row of a roster, or one sender in a download, says about who somebody is."""

import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from ...intake import Submission
from ...intake.roster import Roster
from ...intake.submission import BRIGHTSPACE, CANVAS, CANVAS_ANONYMOUS, EMAIL, MOODLE
from ..store.database import Book, insert, single

FILE = "file"
DOWNLOAD = "download"
"""The systems of a file's name, and of an id that a download gives beside a name."""
TEAM = "team"
STAFF = "staff"
"""The systems of the identity that a team has together, and of the name of a member of staff."""

ACCOUNT = "LMS"
"""The system of the id that stands for somebody's account in an LMS that they launch from."""
_CLAIM = "claimed"

LMS_SYSTEMS = (CANVAS, BRIGHTSPACE, MOODLE, CANVAS_ANONYMOUS, ACCOUNT)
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
    claims: tuple[str, ...] = ()  # what they can type into an LMS themselves, which is no id

    @property
    def account(self) -> str:
        """Return the id of their account, if this is what an LMS calls them by LTI."""
        return next((value for system, value in self.ids if system == ACCOUNT), "")

    @property
    def id(self) -> str:
        """Return what its source calls this person."""
        return self.ids[0][1] if self.ids else self.name

    @property
    def system(self) -> str:
        return self.ids[0][0] if self.ids else ""

    @property
    def email(self) -> str:
        """Return their address. Canvas's gradebook has no column for it, but may as the login."""
        addresses = (value for _, value in self.ids if "@" in value)
        return dict(self.ids).get(EMAIL) or next(addresses, "")

    @property
    def contact(self) -> str:
        """Return where their mail goes, which may be only their own word."""
        return self.email or next((each for each in self.claims if "@" in each), "")

    @property
    def label(self) -> str:
        """Return the id as staff type it, with its system where that is an LMS: Canvas:4101."""
        return f"{self.system.split()[0]}:{self.id}" if self.system in LMS_SYSTEMS else self.id

    @property
    def fingerprint(self) -> str:
        """Return a digest that is the same in every copy of the gradebook."""
        return hashlib.sha256(ascii((self.ids, self.name)).encode()).hexdigest()[:16]

    def __str__(self) -> str:
        return f"{self.label} ({self.name})" if self.name not in ("", self.id) else self.label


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


def add_identity(book: Book, identity: Identity) -> int:
    number = insert(
        book,
        "identities",
        name=identity.name,
        listed=identity.listed,
        scope=identity.assignment or None,
        moodle_group=identity.group,
    )
    claims = ((_CLAIM, value) for value in identity.claims)
    for position, (system, value) in enumerate((*identity.ids, *claims)):
        insert(book, "ids", identity=number, position=position, system=system, value=value)
    aliases = {identity.id, identity.label, *(value for _, value in identity.ids)}
    if identity.listed and identity.system == MOODLE:
        aliases.add(f"Participant {identity.id}")
    for alias in set(map(loose, aliases)):
        insert(book, "aliases", alias=alias, identity=number)
    return number


def find_identity(book: Book, identity: Identity) -> int | None:
    """Return the number under which just this was last stored."""
    alike = read_identities(
        book, "SELECT identity FROM aliases WHERE alias = ?", loose(identity.id)
    )
    return max((number for number, other in alike.items() if other == identity), default=None)


def put_identity(book: Book, identity: Identity) -> int:
    """Store an identity once, and return its number."""
    return find_identity(book, identity) or add_identity(book, identity)


def get_identity(book: Book, number: int) -> Identity:
    return read_identities(book, "SELECT ?", number)[number]


def read_identities(book: Book, numbers: str, *values: object) -> dict[int, Identity]:
    """Read the identities whose numbers the query `numbers` gives."""
    rows = book.execute(
        "SELECT id, name, listed, scope, moodle_group, system, value FROM identities "
        f"LEFT JOIN ids ON identity = id WHERE id IN ({numbers}) ORDER BY id, position",
        values,
    )
    found = {}
    for (number, name, listed, scope, group), own in groupby(rows, lambda row: row[:5]):
        pairs = [row[5:] for row in own if row["system"] is not None]
        found[number] = Identity(
            ids=tuple(pair for pair in pairs if pair[0] != _CLAIM),
            claims=tuple(value for system, value in pairs if system == _CLAIM),
            name=name,
            listed=bool(listed),
            assignment=scope or 0,
            group=group,
        )
    return found


def first_of_account(book: Book, number: int) -> int:
    """Return the first identity of the account that this one is of, or else this one."""
    if not (account := get_identity(book, number).account):
        return number
    query = "SELECT min(identity) FROM aliases JOIN lms_accounts USING (identity) WHERE alias = ?"
    return int(single(book, query, account) or number)


def person_with(book: Book, identity: int) -> int | None:
    """Return whoever has an identity now. A team's is nobody's own."""
    person: int | None = single(book, "SELECT person FROM identities WHERE id = ?", identity)
    return person


def loose(alias: str) -> str:
    """Undo what typing or a spreadsheet does to an id: its case, and 00417 as 417 or 417.0."""
    number = re.fullmatch(r"0*(\d+)(\.0+)?", alias)
    return number[1] if number else alias.casefold().encode(errors="replace").decode()
