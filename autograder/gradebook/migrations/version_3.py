"""From version 2 to 3, which added the tables of the course site and nothing else."""

from pathlib import Path

from .common import Book, run_script

_TABLES = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE links (id INTEGER PRIMARY KEY, digest, role, name, identity, at, author, revoked);
CREATE TABLE uploads (id INTEGER PRIMARY KEY, download, attempt, identity, turn, result);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY, name, kind, details, at, author, state, starts, done, total, said);
"""


def upgrade(book: Book, folder: Path) -> None:
    run_script(book, _TABLES)
