"""The courses of an LMS that are linked to this one, and the columns of their gradebooks."""

from dataclasses import dataclass

from ..store.assignments import present_name
from ..store.database import Book, signature, single


@dataclass(frozen=True)
class LmsCourse:
    id: int
    platform: int
    deployment: str
    context: str
    title: str
    roster_url: str  # this and the next are "" until a launch has given them
    columns_url: str
    linked: str  # when and by whom
    columns_due: str
    columns_problem: str
    tries: int  # how often in a row it has taken no grade
    not_before: str
    problem: str

    def __str__(self) -> str:
        return self.title or self.context


@dataclass(frozen=True)
class Column:
    id: int
    course: int
    url: str
    known_as: str  # its assignment's name in the LMS
    name: str  # and here, or "" if several have had that name


def linked_courses(book: Book) -> list[LmsCourse]:
    rows = book.execute("SELECT * FROM lms_courses WHERE linked != '' ORDER BY id")
    return [LmsCourse(**row) for row in rows]


def get_course(book: Book, number: int) -> LmsCourse | None:
    return next((each for each in linked_courses(book) if each.id == number), None)


def find_linked(book: Book, platform: int, deployment: str, context: str) -> LmsCourse | None:
    wanted = (platform, deployment, context)
    every = linked_courses(book)
    return next((c for c in every if (c.platform, c.deployment, c.context) == wanted), None)


def put_linked(book: Book, platform: int, deployment: str, context: str) -> LmsCourse:
    book.execute(
        "INSERT INTO lms_courses (platform, deployment, context, linked) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO UPDATE SET linked = ?4 WHERE linked = ''",
        (platform, deployment, context, signature()),
    )
    found = find_linked(book, platform, deployment, context)
    assert found
    return found


def update_course(book: Book, number: int, **columns: object) -> None:
    settings = ", ".join(f"{name} = :{name}" for name in columns)
    book.execute(f"UPDATE lms_courses SET {settings} WHERE id = :id", columns | {"id": number})


def live_columns(book: Book) -> list[Column]:
    rows = book.execute(
        "SELECT k.id, course, url, known_as, name FROM lms_columns k "
        "JOIN lms_courses c ON c.id = course WHERE linked != '' AND NOT is_gone ORDER BY k.id"
    )
    return [Column(**row) for row in rows]


def sent_columns(book: Book, course: int) -> list[Column]:
    """List a course's columns, but for those whose grades staff keep out."""
    decided = choices(book)
    return [c for c in live_columns(book) if c.course == course and decided.get(c.name, True)]


def put_column(book: Book, course: int, url: str, known_as: str, may_move: bool) -> None:
    """Note a column. Only if it `may_move` can it pass from one assignment to another.

    One that is first seen under a name which two assignments have had is neither's, and so gets
    no grade.
    """
    book.execute(
        "INSERT INTO lms_columns (course, url, known_as, name) VALUES (?1, ?2, ?3, ?4) "
        "ON CONFLICT DO UPDATE SET is_gone = 0, known_as = ?3, name = iif(known_as = ?3, name, ?4) "
        "WHERE (is_gone AND known_as = ?3) OR (?5 AND known_as != ?3)",
        (course, url, known_as, present_name(book, known_as), may_move),
    )
    _forget_met_wishes(book)


def put_made_column(book: Book, course: int, url: str, name: str) -> None:
    """Note a column that the site has just made, so that there is no doubt whose it is."""
    book.execute(
        "INSERT INTO lms_columns (course, url, known_as, name) VALUES (?1, ?2, ?3, ?3) "
        "ON CONFLICT DO UPDATE SET is_gone = 0, known_as = ?3, name = ?3",
        (course, url, name),
    )
    _forget_met_wishes(book)


def assignment_of_link(book: Book, course: int, known_as: str, column_url: str) -> str:
    """Return the present name of the assignment that a link was made for."""
    query = """SELECT name FROM lms_columns WHERE (course, known_as) = (?, ?)
        ORDER BY url = ? DESC, id DESC"""
    return str(single(book, query, course, known_as, column_url) or present_name(book, known_as))


def put_gone(book: Book, column: Column) -> None:
    book.execute("UPDATE lms_columns SET is_gone = 1 WHERE id = ?", (column.id,))
    update_course(book, column.course, columns_due="")


def choices(book: Book) -> dict[str, bool]:
    """Tell of each assignment on which staff have decided whether its grades go to the LMS."""
    rows = book.execute("SELECT name, is_sent FROM lms_assignments")
    return {name: bool(is_sent) for name, is_sent in rows}


def put_choice(book: Book, name: str, is_sent: bool) -> None:
    add = "INSERT OR REPLACE INTO lms_assignments (name, is_sent) VALUES (?, ?)"
    book.execute(add, (name, is_sent))
    book.execute("UPDATE lms_courses SET columns_due = ''")
    _forget_met_wishes(book)


def _forget_met_wishes(book: Book) -> None:
    """Forget each request for a column that has one, so that a deleted one is not made again."""
    book.execute(
        "DELETE FROM lms_assignments AS a WHERE is_sent AND NOT EXISTS ("
        "SELECT 1 FROM lms_courses WHERE linked != '' AND id NOT IN ("
        "SELECT course FROM lms_columns WHERE name = a.name AND NOT is_gone))"
    )
