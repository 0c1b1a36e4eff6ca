"""Who is who across the course: its roster, what staff should know of it, and what they decide."""

from collections.abc import Iterator
from pathlib import Path

from ...errors import UserError
from ...gradebook.people import decisions, rosters
from ...gradebook.people.decisions import Pair
from ...gradebook.people.directory import BY_LIKELY_ID, BY_NAME, LINK, SEPARATE
from ...gradebook.people.rosters import Proposal, StoredRoster
from ...gradebook.store.database import Book, snapshot, transaction
from ...intake.roster import read_roster
from ...text import count, printable

QUESTIONS = "Questions"


def doubts(book: Book) -> dict[str, list[Pair]]:
    """List the open questions, the guesses and the staff's decisions, each under its heading."""
    with snapshot(book):
        sections = {
            QUESTIONS: decisions.open_questions(book),
            "Joined by name": decisions.guesses(book, BY_NAME),
            "Joined by a likely id": decisions.guesses(book, BY_LIKELY_ID),
            "Decided by staff": decisions.decisions(book),
        }
    return {heading: pairs for heading, pairs in sections.items() if pairs}


def link(book: Book, first: str, second: str) -> str:
    """Make two ids one person, and return a sentence that says so."""
    one, other = decisions.decide(book, LINK, first, second)
    return f"{one} and {other} are one person."


def separate(book: Book, first: str, second: str) -> str:
    """Make two ids two people, and return a sentence that says so."""
    one, other = decisions.decide(book, SEPARATE, first, second)
    return f"{one} and {other} are two people."


def undo_decision(book: Book, number: int) -> str:
    decisions.undo_decision(book, number)
    return f"Decision {number} is undone."


def propose_roster(book: Book, path: Path) -> tuple[Proposal, tuple[str, ...]]:
    """Read a roster of the course. Return what it would change, and any notices about its file."""
    roster = read_roster(path)
    return rosters.propose(book, roster, printable(path.name)), roster.notices


def proposed_roster(book: Book) -> Proposal | None:
    with snapshot(book):
        return rosters.proposal(book)


def apply_roster(book: Book, proposal: int) -> str:
    return f"The roster has {count(rosters.apply_proposal(book, proposal).size, 'student')}."


def link_likely(book: Book, proposal: int, how_many: int) -> str:
    """Answer the questions of a roster where a name and an address agree, and fit nobody else."""
    with transaction(book):
        found = rosters.proposal(book)
        if found is None or (found.id, len(found.likely)) != (proposal, how_many):
            raise UserError("Those questions have changed meanwhile. Look again.")
        decisions.link_all(book, found.likely)
    return f"Linked {count(how_many, 'user')} of the LMS to the student whom each fits."


def current_roster(book: Book) -> StoredRoster | None:
    return rosters.course_roster(book)


def take_back_roster(book: Book, number: int | None = None) -> tuple[Proposal, str]:
    """Take back the course's roster. Return what that changed, and a sentence that says so."""
    undone = rosters.take_back_roster(book, number)
    students = count(undone.size, "student")
    return undone, f"The roster {undone.place} is taken back. The course has {students}."


def discard_roster(book: Book) -> None:
    rosters.discard_proposal(book)


def roster_changes(proposal: Proposal) -> Iterator[tuple[str, list[str]]]:
    for heading, lines in (
        ("Joining", proposal.joiners),
        ("Leaving", proposal.leavers),
        ("Changing", proposal.changes),
    ):
        if lines:
            yield heading, lines
