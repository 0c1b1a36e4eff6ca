"""The term page and totals.csv: every student's term grade, and who is falling behind."""

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from ..gradebook.grades.late_policy import Term
from ..gradebook.grades.term import AssignmentShare, TermGrade
from ..gradebook.store.entries import EXCUSED
from .class_page import FIRST_ROWS
from .student_line import link
from .tables import number_cell
from .templating import Render, render_file


@dataclass(frozen=True)
class TermLine:
    """One person's term. `pages` has their feedback page for each assignment that has one."""

    student: str
    name: str
    term_grade: TermGrade
    pages: dict[str, str]
    left: bool = False
    """Whether they were on a roster once, or handed in work, and are not on the last roster."""
    person: int = 0


def total_lines(names: Sequence[str], lines: Sequence[TermLine]) -> Iterator[list[str]]:
    """Yield the header and the lines of totals.csv."""
    yield [
        *("student", "name", *names, "total", "max_total", "percent", "dropped", "slip_days"),
        *(f"{name}_percent" for name in names),
    ]
    for line in lines:
        term_grade = line.term_grade
        yield [
            *(line.student, line.name),
            *(EXCUSED if part.excused else number_cell(part.final) for part in term_grade.parts),
            *map(
                number_cell, (term_grade.total, term_grade.max_total, _rounded(term_grade.percent))
            ),
            *(" ".join(term_grade.dropped), str(term_grade.slip_days)),
            *(number_cell(_rounded(_percent(part))) for part in term_grade.parts),
        ]


def term_page(
    title: str,
    parts: Sequence[AssignmentShare],
    term: Term,
    lines: Sequence[TermLine],
    notices: Sequence[str],
    render: Render = render_file,
) -> str:
    """Render the term page. `parts` describes the assignments, oldest first."""
    present = [line for line in lines if not line.left]
    percents = [line.term_grade.percent for line in present if line.term_grade.percent is not None]
    behind = [line for line in present if line.term_grade.warnings]
    return render(
        "term.html",
        title=title,
        parts=parts,
        term=term,
        lines=lines,
        notices=notices,
        present=len(present),
        median=statistics.median(percents) if percents else None,
        behind=sorted(behind, key=lambda line: line.term_grade.percent or 0),
        first_rows=FIRST_ROWS,
        link=lambda *arguments: Markup(link(*arguments)),
    )


def _percent(part: AssignmentShare) -> float | None:
    return None if part.final is None or not part.most else part.percent


def _rounded(percent: float | None) -> float | None:
    return None if percent is None else round(percent, 2)
