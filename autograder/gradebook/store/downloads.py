"""The rows that record a download, and which attempts it holds."""

from dataclasses import dataclass

from .database import Book, author_name, insert, now


@dataclass(frozen=True)
class StoredDownload:
    """One reading of a file or folder, with any roster that came beside it."""

    id: int
    place: str
    at: str
    author: str
    taken_back: str  # when and by whom, if it was
    attempts: int
    listed: int


def add_download(book: Book, assignment: int, place: str, arrivals: dict[int, int]) -> int:
    """Record a download, and return its number. `arrivals` numbers each attempt's arrival."""
    number = insert(
        book, "downloads", assignment=assignment, place=place, at=now(), author=author_name()
    )
    book.executemany(
        "INSERT INTO sightings (download, attempt, arrival) VALUES (?, ?, ?)",
        ((number, *each) for each in arrivals.items()),
    )
    return number


def last_seen_at(book: Book, assignment: int, place: str) -> dict[int, int]:
    """Return the arrivals of the last download from a place."""
    query = """SELECT attempt, arrival FROM sightings WHERE download =
        (SELECT max(id) FROM downloads WHERE assignment = ? AND place = ? AND taken_back = '')"""
    return dict(map(tuple, book.execute(query, (assignment, place))))


def list_downloads(book: Book, assignment: int) -> list[StoredDownload]:
    rows = book.execute(
        "SELECT id, place, at, author, taken_back, "
        "(SELECT count(*) FROM sightings WHERE download = d.id) AS attempts, "
        "(SELECT count(*) FROM rosters r JOIN listings ON roster = r.id WHERE download = d.id) "
        "AS listed FROM downloads d WHERE assignment = ? ORDER BY id",
        (assignment,),
    )
    return [StoredDownload(**row) for row in rows]
