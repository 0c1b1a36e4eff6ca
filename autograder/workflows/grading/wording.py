"""What staff are told of a run, in the same words in the terminal and on the site."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from ...errors import TwoWayError
from ...text import count, name_and_id, points

if TYPE_CHECKING:
    from ...reports.student_line import StudentLine
    from .grade import Summary
    from .write_reports import Reports

_MOST_NAMES = 20
_LISTED = re.compile(r"(?m)^(.*? \(\d+\): )(.*)$")
_MOVED = re.compile(r"(?m)^(  )(.*?)(?=: (?:score|final) )")


def shown(value: float | None) -> str:
    return "blank" if value is None else points(value)


def names(label: str, students: Sequence[str]) -> Iterator[str]:
    """Yield a line that lists some students, if there are any."""
    if students:
        more = f", and {len(students) - _MOST_NAMES} more" if len(students) > _MOST_NAMES else ""
        yield f"{label} ({len(students)}): {', '.join(students[:_MOST_NAMES])}{more}"


def with_names(said: str, known: Mapping[str, str]) -> str:
    """Put each student's name beside their id, in the lines that `names` and `moved` have written.

    What a job said is stored with ids alone, so that a name can still be corrected or erased.
    """

    def named(found: re.Match[str]) -> str:
        students = [found[2]] if found[2] in known else found[2].split(", ")
        return found[1] + ", ".join(name_and_id(known.get(each, ""), each) for each in students)

    return _MOVED.sub(named, _LISTED.sub(named, said))


def moved(reports: Reports, named: bool = False) -> Iterator[str]:
    if reports.moved:
        where = f" in {reports.folder.name}" if named else ""
        yield f"{count(len(reports.moved), 'grade')} moved{where}:"
    for move in reports.moved:
        pairs = zip(("score", "final"), move.before, move.after, strict=True)
        changes = (f"{what} {shown(old)} -> {shown(new)}" for what, old, new in pairs if old != new)
        yield f"  {move.student}: {', '.join(changes)}"
    if reports.moved and reports.published:
        yield "What students see stays as it is until you publish again."
    for later in reports.later:
        yield from moved(later, named=True)


def unsettled(held: Mapping[str, Sequence[StudentLine]]) -> Iterator[str]:
    """Yield a line for each reason why grades are unsettled, with their students."""
    from ...gradebook.grades.unsettled import REASONS

    for kind, lines in held.items():
        yield from names(f"  {REASONS[kind]}", [line.student for line in lines])


def refuse_faults(reports: Reports) -> None:
    """End with a non-zero status while any student lacks a score through no fault of theirs."""
    if reports.faults:
        raise fault_error(reports)


def fault_error(reports: Reports) -> TwoWayError:
    reasons = Counter(reports.faults.values()).most_common(5)
    name = reports.folder.name
    first = next(iter(reports.faults))
    return TwoWayError(
        f"a grader fault left {count(len(reports.faults), 'student')} without a score.\n"
        + "".join(f"  {count(n, 'student')}: {reason}\n" for reason, n in reasons)
        + "Put that right and grade again.",
        by_command=f"`ltgrade replay {name} {first}` shows more.",
        on_site=f"'Replay the tests', on the page of {first}, shows more.",
    )


def graded(summary: Summary) -> Iterator[str]:
    from ...gradebook.grades.unsettled import VARIANT, WHO
    from ...intake.submission import SINGLE

    reports = summary.reports
    if summary.kind == SINGLE:
        yield f"Found: one submission, filed under the student id {summary.submissions[0]!r}."
        yield "The id is the file's or folder's name, so name each piece of work after its student."
    elif summary.kind:
        yield f"Found: {summary.kind}, with {count(len(summary.submissions), 'submission')}."
    for line in summary.ignored:
        yield f"Ignored: {line}"
    yield f"Policy: {summary.policy or 'none, so nothing is late'}"
    if summary.graded:
        yield f"Graded {count(summary.graded, 'new or changed submission')}; copies count once."
    else:
        yield "Nothing new to grade."
    statuses = ", ".join(f"{n} {status}" for status, n in reports.statuses.most_common())
    yield f"{count(reports.statuses.total(), 'row')}: {statuses}."
    yield from names("Kept from earlier runs", summary.earlier)
    yield from names(
        "On the roster, with no submission", reports.students(lambda x: x.status == "missing")
    )
    yield from names("Not on the roster", reports.students(lambda x: x.enrolled is False))
    yield from names(
        "Not known who is who; see the course's people", reports.students(lambda x: WHO in x.doubts)
    )
    yield from names(
        "Unsettled, as their variant is not known", reports.students(lambda x: VARIANT in x.doubts)
    )
    yield from names("Flagged for a look", reports.students(lambda x: x.flags))
    yield from names("Written questions still to mark", reports.students(lambda x: x.waiting))
    yield from summary.notices
    yield from moved(reports)
    yield f"Grades: {reports.folder / 'grades.csv'}"
    if reports.pages:
        yield f"Class page: {reports.folder / 'report.html'}"


def explained(summary: Summary) -> Iterator[str]:
    if summary.explained:
        searched, found = summary.explained
        line = f"Found the faulty line of {found} of {count(searched, 'wrong answer')}."
        yield line if searched else "No new wrong answer to explain."
