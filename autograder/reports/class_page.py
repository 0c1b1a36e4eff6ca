"""The class page: who needs attention, how the class did, and everyone's row."""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from markupsafe import Markup

from ..result import Status
from ..spec import UNPROTECTED, Exercise, Question, Spec
from ..text import points
from .student_line import STATUSES, StudentLine
from .templating import Render, render_file

_BINS = 10
# Laying out thousands of rows takes a browser seconds, so the rest wait until they are asked for.
FIRST_ROWS = 400
_URGENCY = (
    *("grader_fault", "corrupt", "refused", "wrong_assignment", "empty"),
    *("flagged", "low", "to mark", "pending", "missing"),
)


@dataclass(frozen=True)
class _Tally:
    exercise: Exercise
    scores: list[float]
    kinds: Counter[str]
    failed_tests: Counter[str]


@dataclass
class _Alike:
    """The wrong answers to one exercise that behave alike, and match no named mistake."""

    title: str
    description: str
    links: list[str]
    edit: str = ""


def class_page(
    spec: Spec,
    lines: Sequence[StudentLine],
    *,
    questions: Sequence[Question] = (),
    max_final: float | None = None,
    low: float = 50,
    notices: Sequence[str] = (),
    render: Render = render_file,
) -> str:
    """Render the class page. A grade below `low` percent needs attention.

    Statistics count graded work only: a fault or a missing file is not a zero.
    """
    graded = [line for line in lines if line.score is not None]
    scores = [line.score or 0 for line in graded]
    tallies = []
    mistakes = defaultdict(list)
    for index, exercise in enumerate(spec.exercises):
        own_scores = []
        kinds = []
        failed = []
        for line in graded:
            score, kind, failed_tests, mistake, _ = line.answers[index]
            own_scores.append(score)
            kinds.append(kind)
            failed += failed_tests
            if mistake:
                mistakes[exercise.title, mistake].append(line.link)
        tallies.append(
            _Tally(
                exercise=exercise,
                scores=own_scores,
                kinds=Counter(kinds),
                failed_tests=Counter(failed),
            )
        )
    attention, needing = _attention(lines, low)
    return render(
        "overview.html",
        spec=spec,
        questions=questions,
        notices=notices,
        unprotected=UNPROTECTED,
        count=len(lines),
        first_rows=FIRST_ROWS,
        rows=_table_rows([line.row for line in lines]),
        named=any(line.name for line in lines),
        late=any(line.penalty for line in lines),
        max_final=spec.points if max_final is None else max_final,
        scores=scores,
        median=statistics.median(scores) if scores else None,
        bins=_histogram(scores, spec.points),
        tallies=tallies,
        mistakes=sorted(mistakes.items(), key=lambda item: (-len(item[1]), item[0])),
        unnamed=_unnamed(spec, graded),
        attention=sorted(attention.items(), key=lambda a: (_URGENCY.index(a[0][0]), len(a[1]))),
        needing=needing,
        to_mark=sum(bool(line.waiting) for line in lines),
    )


def _unnamed(spec: Spec, graded: list[StudentLine]) -> list[_Alike]:
    """Group the wrong answers with no named mistake: two or more each, the largest first."""
    groups: dict[tuple[str, str], _Alike] = {}
    for line in graded:
        for exercise, (_, _, _, _, unnamed) in zip(spec.exercises, line.answers, strict=True):
            if unnamed:
                behaviour, description, edit = unnamed
                new = _Alike(exercise.title, description, [])
                group = groups.setdefault((exercise.name, behaviour), new)
                group.links.append(line.link)
                group.edit = group.edit or edit
    return sorted((g for g in groups.values() if g.links[1:]), key=lambda g: -len(g.links))


def _table_rows(rows: list[str]) -> Markup:
    first = (f"<tr>{row}</tr>\n" for row in rows[:FIRST_ROWS])
    return Markup("".join([*first, *(f'<tr class="later">{r}</tr>\n' for r in rows[FIRST_ROWS:])]))


def _attention(
    lines: Sequence[StudentLine], low: float
) -> tuple[dict[tuple[str, str], list[str]], int]:
    """Group the students' links by kind and reason, and count those who need more than marks."""
    cases: dict[tuple[str, str], list[str]] = defaultdict(list)
    needing = 0
    for line in sorted(lines, key=lambda line: line.percent or 0):
        ungraded = line.status not in (Status.GRADED, "excused")
        is_low = not ungraded and line.percent is not None and line.percent < low
        needing += ungraded or is_low or bool(line.flags)
        if ungraded:
            cases[line.status, line.reason or STATUSES[line.status]].append(line.link)
        for flag in line.flags:
            if not (ungraded and flag in line.reason):
                cases["flagged", flag].append(line.link)
        if is_low:
            reason = f"Below {points(low)}% of the points marked so far, the lowest first."
            cases["low", reason].append(f"{line.link}&nbsp;{int(line.percent or 0)}%")
        for title in line.waiting:
            cases["to mark", title].append(line.link)
    return cases, needing


def _histogram(scores: list[float], most: float) -> list[int]:
    """Count the scores by tenth of the points. Full marks fall in the last."""
    tenths = (int(_BINS * score / most + 1e-9) if most else 0 for score in scores)
    counts = Counter(min(tenth, _BINS - 1) for tenth in tenths)
    return [counts[tenth] for tenth in range(_BINS)]
