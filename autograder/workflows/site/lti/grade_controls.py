"""What staff can do about the sending of grades."""

from ....errors import UserError
from ....gradebook.lti import cells, courses
from ....gradebook.store.assignments import get_setup
from ....gradebook.store.database import Book, transaction


def set_sending(book: Book, name: str, is_sent: bool) -> str:
    with transaction(book):
        require_a_link(book)
        get_setup(book, name)
        courses.put_choice(book, name, is_sent)
    if is_sent:
        return f"The published grades of {name} go to the LMS. Any missing column is made for them."
    return f"No more grades of {name} go to the LMS. Any that it has stay there."


def send_now(book: Book) -> str:
    """End every wait, and the pause of a restored copy."""
    with transaction(book):
        require_a_link(book)
        cells.resume(book)
        cells.end_waits(book)
    return "Whatever the LMS lacks is tried again now."


def require_a_link(book: Book) -> None:
    if not courses.linked_courses(book):
        raise UserError("No course of an LMS is linked to this one, so nothing is sent.")
