"""From version 3 to 4, in which people, work and published grades are stored.

What follows from the new rows is worked out by today's code, before the upgrade is committed.
"""

from pathlib import Path

from ..common import Book, run_script, set_aside
from .entries import move_entries
from .old_rules import settle_old_rules
from .people import move_links, move_people, move_rosters
from .work import move_content, move_queues, move_work


def create_tables(book: Book) -> None:
    run_script(book, Path(__file__).with_name("schema.sql").read_text(encoding="utf-8"))


def upgrade(book: Book, folder: Path) -> None:
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    old = [name for (name,) in book.execute(query)]
    set_aside(book, old)
    create_tables(book)
    move_content(book)
    move_people(book)
    move_links(book)
    merged = move_work(book)
    move_rosters(book)
    move_entries(book, merged)
    settle_old_rules(book, folder)
    move_queues(book)
    for table in old:
        book.execute(f"DROP TABLE old_{table}")
