"""The gradebook's tables."""

SCHEMA_VERSION = 3

# What is stored once by its hash, and the results. These are the same in every version so far.
CONTENT = """
CREATE TABLE blobs (digest TEXT PRIMARY KEY, content BLOB NOT NULL);
CREATE TABLE works (digest TEXT PRIMARY KEY, work TEXT NOT NULL);
CREATE TABLE bundles (digest TEXT PRIMARY KEY, bundle TEXT NOT NULL);
CREATE TABLE results (
    id INTEGER PRIMARY KEY, work TEXT NOT NULL, bundle TEXT NOT NULL, graded_at TEXT NOT NULL,
    grader TEXT NOT NULL, isolation TEXT NOT NULL, libraries TEXT NOT NULL,
    status TEXT NOT NULL, score REAL, max_score REAL NOT NULL, result BLOB NOT NULL);
CREATE INDEX results_by_work ON results (work, bundle)
"""

# What downloads, rosters and staff have said. No row is ever deleted.
FACTS = """
CREATE TABLE assignments (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, setup TEXT NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0, students TEXT NOT NULL DEFAULT '',
    published TEXT NOT NULL DEFAULT '{}');
CREATE TABLE identities (id INTEGER PRIMARY KEY, identity TEXT NOT NULL UNIQUE, person INTEGER);
CREATE TABLE aliases (
    alias TEXT NOT NULL, identity INTEGER NOT NULL, PRIMARY KEY (alias, identity));
CREATE TABLE joins (
    id INTEGER PRIMARY KEY, kind TEXT NOT NULL, first INTEGER NOT NULL, second INTEGER NOT NULL,
    at TEXT NOT NULL, author TEXT NOT NULL);
CREATE TABLE downloads (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL, place TEXT NOT NULL, at TEXT NOT NULL,
    author TEXT NOT NULL, taken_back TEXT NOT NULL DEFAULT '');
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL, sender INTEGER NOT NULL,
    source TEXT NOT NULL, work TEXT NOT NULL, attachments TEXT NOT NULL, submitted_at TEXT NOT NULL,
    late INTEGER, status TEXT NOT NULL, details TEXT NOT NULL, downloaded_at TEXT NOT NULL,
    listed_in_version_1 TEXT NOT NULL DEFAULT '');
CREATE INDEX attempts_by_source ON attempts (assignment, source);
CREATE INDEX attempts_by_sender ON attempts (assignment, sender);
CREATE TABLE sightings (
    download INTEGER NOT NULL, attempt INTEGER NOT NULL, arrival INTEGER NOT NULL,
    PRIMARY KEY (download, attempt));
CREATE INDEX sightings_by_attempt ON sightings (attempt);
CREATE TABLE listings (
    download INTEGER NOT NULL, identity INTEGER NOT NULL, time TEXT NOT NULL,
    PRIMARY KEY (download, identity));
CREATE INDEX times_by_identity ON listings (identity) WHERE time != '';
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, assignment INTEGER NOT NULL, change INTEGER NOT NULL, at TEXT NOT NULL,
    origin TEXT NOT NULL, identity INTEGER NOT NULL, kind TEXT NOT NULL, item TEXT NOT NULL,
    value TEXT NOT NULL, comment TEXT NOT NULL, attempt INTEGER, out_of REAL, author TEXT NOT NULL,
    from_version_1 INTEGER NOT NULL);
CREATE INDEX entries_by_identity ON entries (assignment, identity);
CREATE INDEX entries_by_change ON entries (change);
CREATE INDEX undos ON entries (kind, value);
CREATE VIEW standing_downloads AS SELECT * FROM downloads WHERE taken_back = '';
CREATE VIEW standing_sightings AS
    SELECT s.*, d.assignment FROM sightings s JOIN standing_downloads d ON d.id = s.download;
CREATE VIEW standing_listings AS
    SELECT l.*, d.assignment FROM listings l JOIN standing_downloads d ON d.id = l.download
"""

# What follows from the facts, kept so that one student can be read or published without the rest.
DERIVED = """
CREATE TABLE students (
    assignment INTEGER NOT NULL, person INTEGER NOT NULL, id TEXT NOT NULL,
    identity INTEGER NOT NULL, name TEXT NOT NULL, enrolled INTEGER, page TEXT NOT NULL,
    aliases TEXT NOT NULL, questions TEXT NOT NULL, PRIMARY KEY (assignment, person));
CREATE INDEX students_by_id ON students (assignment, id);
CREATE TABLE owners (
    assignment INTEGER NOT NULL, person INTEGER NOT NULL, identity INTEGER NOT NULL,
    PRIMARY KEY (assignment, person, identity));
CREATE INDEX owners_by_identity ON owners (identity, assignment);
CREATE TABLE published (
    assignment INTEGER NOT NULL, student TEXT NOT NULL, score REAL, final REAL, page TEXT NOT NULL,
    stamp TEXT NOT NULL, digest TEXT NOT NULL, line TEXT NOT NULL, summary TEXT NOT NULL,
    PRIMARY KEY (assignment, student))
"""

# The course site's sign-in links, receipts and queues. Version 3 added these, and nothing else.
SITE = """
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE links (
    id INTEGER PRIMARY KEY, digest TEXT NOT NULL UNIQUE, role TEXT NOT NULL, name TEXT NOT NULL,
    identity INTEGER, at TEXT NOT NULL, author TEXT NOT NULL, revoked TEXT NOT NULL DEFAULT '');
CREATE TABLE uploads (
    id INTEGER PRIMARY KEY, download INTEGER NOT NULL UNIQUE, attempt INTEGER NOT NULL UNIQUE,
    identity INTEGER NOT NULL, turn INTEGER, result BLOB);
CREATE INDEX uploads_by_identity ON uploads (identity, turn);
CREATE INDEX uploads_by_turn ON uploads (turn);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, details TEXT NOT NULL,
    at TEXT NOT NULL, author TEXT NOT NULL, state TEXT NOT NULL, starts INTEGER NOT NULL DEFAULT 0,
    done INTEGER NOT NULL DEFAULT 0, total INTEGER NOT NULL DEFAULT 0,
    said TEXT NOT NULL DEFAULT '')
"""


def statements(*parts: str) -> list[str]:
    """Split the SQL up, since `executescript` would commit the transaction that it runs in."""
    return [*";".join(parts).split(";"), f"PRAGMA user_version = {SCHEMA_VERSION}"]
