"""Each kind of entry, which version 3 kept as text in one table, gets columns of its own."""

import json
import zlib
from typing import Any

from ..common import Book, add

_IN_TEAMS = """SELECT assignment, own.id FROM teams t JOIN team_members m ON m.team = t.identity
    JOIN identities member ON member.id = m.identity
    JOIN identities own ON own.id = member.id OR own.person = member.person"""


def move_entries(book: Book, merged: dict[int, int]) -> None:
    book.execute(
        "INSERT INTO changes (id, assignment, at, author, origin, undoes) "
        "SELECT change, assignment, at, author, origin, "
        "iif(kind = 'undo', CAST(value AS INT), NULL) FROM old_entries GROUP BY change"
    )
    undone = {number for (number,) in book.execute("SELECT undoes FROM changes")}
    in_teams = set(map(tuple, book.execute(_IN_TEAMS)))
    rubrics = _seeded_rubrics(book)
    states: dict[int, str] = {}
    for row in book.execute("SELECT * FROM old_entries ORDER BY id").fetchall():
        value = row["value"]
        attempt = merged.get(row["attempt"], row["attempt"])
        key = {"id": row["id"], "change": row["change"]}
        own = {**key, "identity": row["identity"]}
        said = {**own, "comment": row["comment"]}
        match row["kind"]:
            case "mark":
                add(book, "marks", **said, attempt=attempt, **_mark(book, row, attempt))
            case "extension":  # It was one student's, even in a group.
                alone = (row["assignment"], row["identity"]) in in_teams
                add(book, "extensions", **said, until=value, alone=alone)
            case "time":
                add(book, "received_times", **said, attempt=attempt, time=value)
            case "drop":
                add(book, "drops", **said, newest=attempt)
            case "line":
                place = json.loads(value)
                add(book, "line_comments", **said, attempt=attempt, code=place.pop("text"), **place)
            case "regrade":
                message = {"is_answer": value == "answered", "text": row["comment"]}
                add(book, "regrade_messages", **own, item=row["item"], **message)
            case "rubric":
                edit = _rubric_edit(row, {} if row["change"] in undone else rubrics)
                add(book, "rubric_edits", **key, question=row["item"], **edit)
            case "state":
                # Closing was how published grades were withdrawn.
                withdraws = (states.get(row["assignment"]), value) == ("published", "closed")
                add(book, "states", **key, state="withdrawn" if withdraws else value)
                if row["change"] not in undone:
                    states[row["assignment"]] = value
            case "note":
                add(book, "notes", **key, text=value)


def _mark(book: Book, row: Any, attempt: int | None) -> dict[str, object]:
    value = row["value"]
    is_ticked = value.startswith("ticks ")
    points = None if value in ("", "EX") or is_ticked else float(value)
    return {
        "item": row["item"],
        "points": points,
        "ticks": value.removeprefix("ticks ") if is_ticked else None,
        "excused": value == "EX",
        "out_of": row["out_of"],
        "tests_gave": None if points is None else score_of(book, attempt, row["item"]),
        "alone": False,
    }


def last_result(book: Book, attempt: int | None, column: str) -> Any:
    """Return a column of an attempt's result under its assignment's tests, or None."""
    row = book.execute(
        f"SELECT r.{column} FROM attempts a JOIN assignments s ON s.id = a.assignment "
        "JOIN results r ON (r.work, r.bundle) = (a.work, s.bundle) WHERE a.id = ? "
        "ORDER BY r.id DESC",
        (attempt,),
    ).fetchone()
    return row and row[0]


def score_of(book: Book, attempt: int | None, item: str) -> float | None:
    """Return what the tests gave an attempt for an exercise, if they have run."""
    if last_result(book, attempt, "status") != "graded":
        return None
    for exercise in json.loads(zlib.decompress(last_result(book, attempt, "result")))["exercises"]:
        if exercise["name"] == item:
            score = exercise.get("regained", 0.0)
            for test in exercise["tests"]:
                share = {"passed": 1, "failed": test.get("credit", 0)}.get(test["outcome"], 0)
                score += round(test["points"] * share, 6)
            return float(round(score, 6))
    return None


def _seeded_rubrics(book: Book) -> dict[tuple[int, str, str], dict[str, Any]]:
    return {
        (assignment, question["name"], item["id"]): item
        for assignment, questions in book.execute("SELECT id, questions FROM assignments")
        for question in json.loads(questions)
        for item in question.get("rubric", ())
    }


def _rubric_edit(
    row: Any, rubrics: dict[tuple[int, str, str], dict[str, Any]]
) -> dict[str, object]:
    """Keep only what an edit changed, so that undoing an earlier one has its effect."""
    item = json.loads(row["value"])
    key = (row["assignment"], row["item"], item["id"])
    before = rubrics.get(key, {})
    rubrics[key] = item
    changed = {name: item[name] for name in ("points", "text") if item[name] != before.get(name)}
    return {"item": item["id"], **(changed or {"text": item["text"]})}
