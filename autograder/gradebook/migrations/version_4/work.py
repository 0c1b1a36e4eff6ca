"""Files, results, attempts and queues move to their new tables."""

import json
import re
from collections import defaultdict

from ..common import Book, add, run_script
from .people import add_identity

_CONTENT = """
INSERT INTO blobs (digest, whole) SELECT digest, 1 FROM old_blobs;
INSERT INTO chunks (blob, position, content) SELECT digest, 0, content FROM old_blobs;
INSERT INTO works (digest, manifest) SELECT digest, work FROM old_works;
INSERT INTO bundles (digest, manifest) SELECT digest, bundle FROM old_bundles ORDER BY rowid;
INSERT INTO results (id, work, bundle, round, graded_at, grader, isolation, libraries, status,
        score, max_score, explained, result)
    SELECT id, work, bundle, 0, graded_at, grader, isolation, libraries, status,
        score, max_score, grader = 'explained', result FROM old_results;
INSERT INTO settings (name, value) SELECT name, value FROM old_settings;
INSERT INTO assignments (id, name, bundle, spec, questions, course_names, former_names, notices,
        policy, pages, show_hidden)
    SELECT id, name, json_extract(setup, '$.bundle'), json_extract(setup, '$.spec'),
        json_extract(setup, '$.questions'), json_extract(setup, '$.course_names'),
        coalesce(json_extract(setup, '$.former_names'), '[]'), json_extract(setup, '$.notices'),
        json_extract(setup, '$.policy'), json_extract(setup, '$.pages'),
        json_extract(setup, '$.show_hidden') FROM old_assignments;
"""

# An upload and a roster of the course were each stored as a download.
_WORK = """
INSERT INTO downloads (id, assignment, place, at, author, taken_back)
    SELECT id, assignment, place, at, author, taken_back FROM old_downloads
    WHERE assignment != 0 AND id NOT IN (SELECT download FROM old_uploads);
INSERT INTO attempts (id, assignment, sender, source, origin, sent_work, work, round, submitted_at,
        late, downloaded_at, status, reason, checksum, notes, flags, shown)
    SELECT id, assignment, sender, source, json_extract(details, '$.origin'), work, work, 0,
        submitted_at, late, downloaded_at, status, json_extract(details, '$.reason'),
        json_extract(details, '$.checksum'), json_extract(details, '$.notes'),
        json_extract(details, '$.flags'), 1 FROM old_attempts;
INSERT INTO sightings (download, attempt, arrival)
    SELECT download, attempt, arrival FROM old_sightings
    WHERE download IN (SELECT id FROM downloads);
INSERT INTO uploads (attempt, arrival, next_download, state, public_result)
    SELECT u.attempt, arrival,
        1 + coalesce((SELECT max(id) FROM downloads WHERE id < u.download), 0), 'counts', result
    FROM old_uploads u JOIN old_sightings USING (download);
INSERT INTO team_members (team, identity) -- Moodle's groups
    SELECT o.identity, s.identity FROM old_owners o JOIN old_students s USING (assignment, person)
    JOIN identities i ON i.id = o.identity JOIN old_assignments a ON a.id = o.assignment
    WHERE i.person != o.person AND a.name NOT LIKE '%~%';
INSERT INTO teams (identity, assignment)
    SELECT id, scope FROM identities WHERE id IN (SELECT team FROM team_members);
INSERT OR IGNORE INTO standings (assignment, person, label, page, file, score, final,
        told_score, told_final, told, digest, csv, line)
    SELECT p.assignment, person, student, p.page, p.page, score, final, score, final, 1, '-', '', ''
    FROM old_published p JOIN old_students s ON (s.assignment, s.id) = (p.assignment, student)
    WHERE person IN (SELECT id FROM people);
"""


def move_content(book: Book) -> None:
    run_script(book, _CONTENT)


def move_work(book: Book) -> dict[int, int]:
    """Return the attempt of a team that has taken the place of each member's copy."""
    run_script(book, _WORK)
    merged = _make_teams(book)
    for attempt, files in book.execute("SELECT id, attachments FROM old_attempts").fetchall():
        for path, blob in json.loads(files).items() if attempt not in merged else ():
            kept = path.removeprefix(f"replaced-{blob[:8]}/")
            book.execute(
                "INSERT OR IGNORE INTO attempt_files (attempt, path, blob, replaced) "
                "VALUES (?, ?, ?, ?)",
                (attempt, kept, blob, kept != path),
            )
    return merged


def _make_teams(book: Book) -> dict[int, int]:
    """Gradescope's groups were stored as one attempt for each member, from the same folder."""
    copies = defaultdict(list)
    for row in book.execute(
        "SELECT a.*, i.name, a.id IN (SELECT attempt FROM standing_sightings) AS stands "
        "FROM attempts a JOIN identities i ON i.id = sender "
        "WHERE a.id IN (SELECT attempt FROM sightings) AND submitted_at != '' ORDER BY a.id"
    ):
        if re.fullmatch(r"submission_\d+", row["origin"]):
            same = ("assignment", "origin", "work", "submitted_at", "stands")
            copies[tuple(row[column] for column in same)].append(row)
    teams: dict[tuple[int, str], int] = {}
    merged = {}
    for (assignment, *_), rows in copies.items():
        members = {row["sender"]: row["name"] or row["source"] for row in rows}
        if len(members) == 1:
            continue
        key = (assignment, "+".join(map(str, sorted(members))))
        if key not in teams:
            name = ", ".join(members[member] for member in sorted(members))
            teams[key] = add_identity(book, [("team", key[1])], name, scope=assignment)
            add(book, "teams", identity=teams[key], assignment=assignment)
            for member in members:
                add(book, "team_members", team=teams[key], identity=member)
        kept, *others = (row["id"] for row in rows)
        source = ", ".join(sorted(row["source"] for row in rows))
        update = "UPDATE attempts SET sender = ?, source = ? WHERE id = ?"
        book.execute(update, (teams[key], source, kept))
        for other in others:
            merged[other] = kept
            book.execute(
                "UPDATE OR IGNORE sightings SET attempt = ? WHERE attempt = ?", (kept, other)
            )
            book.execute("DELETE FROM sightings WHERE attempt = ?", (other,))
            book.execute("DELETE FROM attempts WHERE id = ?", (other,))
    return merged


def move_queues(book: Book) -> None:
    """An update is no job any more: the site finds for itself what waits to be graded."""
    book.execute(
        "INSERT INTO runs (attempt, person, hidden) SELECT attempt, person, 0 FROM old_uploads u "
        "JOIN identities i ON i.id = u.identity WHERE turn IS NULL AND person IS NOT NULL"
    )
    for row in book.execute("SELECT * FROM old_jobs WHERE kind != 'update'").fetchall():
        details = json.loads(row["details"])
        states = book.execute(
            "SELECT change FROM states JOIN standing_changes c ON c.id = change "
            "JOIN assignments a ON a.id = assignment WHERE name = ? ORDER BY change",
            (row["name"],),
        )
        seen = [change for (change,) in states][: details.get("after", 0)]
        same = dict(row)
        del same["details"]
        folder = details.get("folder", "")
        add(
            book,
            "jobs",
            **same,
            folder="" if folder == "none" else folder,
            explains=details.get("explain", False),
            after_change=max(seen, default=0),
        )
