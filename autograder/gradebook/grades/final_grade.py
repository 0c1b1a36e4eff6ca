"""A student's final grade: the attempt that counts, and all that staff and the student are told."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...result import Result, Status
from ...text import points
from ..people.students import Student
from ..store.assignments import FINAL, Setup
from ..store.attempts import Attempt
from ..store.entries import EXCUSED, MARK, TIME, Entry
from ..store.rubrics import ticked
from .late_policy import Policy
from .line_comments import LineComment, line_comments
from .scoring import ScoredAttempt, counted, is_the_students, latest, max_final


@dataclass(frozen=True)
class Mark:
    """Points given by hand, for a written question or in place of a score."""

    item: str  # a question, an exercise, or "final" for the whole grade
    title: str
    points: float | None  # None if it is not marked yet, is excused, or has only a comment
    max_points: float
    comment: str = ""
    override: bool = False  # whether it replaces a score
    excused: bool = False
    author: str = ""
    # The ids of the rubric's items, where the mark was given by those.
    ticked: list[str] | None = None

    @property
    def waiting(self) -> bool:
        return self.points is None and not (self.override or self.excused)


@dataclass(frozen=True)
class FinalGrade:
    """The attempt that counts, with the current policy and the staff's marks applied."""

    student: str
    name: str
    result: Result
    # None after a grader fault, with no graded work, or for a student who is excused.
    final: float | None
    max_final: float
    penalty: float = 0.0  # in points
    lateness: str = ""  # the sentence that explains the penalty
    submitted_at: str = ""
    checksum: str = ""
    marks: tuple[Mark, ...] = ()
    comment: str = ""
    flags: tuple[str, ...] = ()  # for staff, including the result's own
    notes: tuple[str, ...] = ()  # for the student, including the result's own
    page: str = ""  # the feedback page's file name
    excused: bool = False
    slip_days: int = 0
    line_comments: tuple[LineComment, ...] = ()
    attempt: Attempt | None = field(default=None, repr=False)

    @property
    def status(self) -> str:
        return "excused" if self.excused else str(self.result.status)


def final_grade(
    setup: Setup, policy: Policy, student: Student, scored: list[ScoredAttempt]
) -> FinalGrade:
    chosen = counted(policy, scored)
    most = max_final(setup, policy)
    attempt = chosen.attempt
    result = chosen.result
    marks = tuple(_marks(setup, chosen, most))
    whole = next(
        (mark for mark in marks if mark.item == FINAL),
        Mark(item=FINAL, title="", points=None, max_points=most),
    )
    excused = whole.excused or (whole.points is None and _excused_from_all(setup, policy, marks))
    by_rule = whole.points is None and not excused
    flags = (
        *result.flags,
        *(attempt.flags if attempt else ()),
        *_flags(student, scored, chosen),
        *_mark_flags(setup, student, scored, chosen, most),
    )
    notes = (*result.notes, *(attempt.notes if attempt else ()))
    if len(scored) > 1 and policy.attempt != "best" and chosen is not scored[-1]:
        notes += ("Later work was for another assignment, so this attempt counts.",)
    elif len(scored) > 1:
        notes += (f"Of {len(scored)} attempts, the {policy.attempt} counts.",)
    if by_rule and any(mark.excused for mark in marks):
        notes += ("What you are excused from is left out, and the rest is scaled up in its place.",)
    if bonus := [setup.items[name].title for name in policy.bonus_items]:
        notes += (f"Bonus, on top of the {points(most)} points: {'; '.join(bonus)}.",)
    return FinalGrade(
        student=student.id,
        name=student.name,
        result=result,
        final=chosen.final if by_rule else whole.points,
        max_final=most,
        penalty=chosen.penalty if by_rule else 0.0,
        lateness=chosen.lateness.sentence if by_rule else "",
        submitted_at=policy.show(chosen.time) if chosen.time else "",
        checksum=attempt.checksum if attempt else "",
        marks=marks,
        comment=chosen.marks[FINAL].comment if FINAL in chosen.marks else "",
        flags=tuple(dict.fromkeys(flags)),
        notes=tuple(dict.fromkeys(notes)),
        page=student.page,
        excused=excused,
        slip_days=chosen.lateness.slip_days if by_rule else 0,
        line_comments=tuple(line_comments(student, chosen.id)),
        attempt=attempt,
    )


def _excused_from_all(setup: Setup, policy: Policy, marks: tuple[Mark, ...]) -> bool:
    """Tell whether the student is excused from every item that makes up the maximum."""
    required = {name for name, item in setup.items.items() if item.points} - set(policy.bonus_items)
    return bool(required) and required <= {mark.item for mark in marks if mark.excused}


def _marks(setup: Setup, chosen: ScoredAttempt, most: float) -> Iterator[Mark]:
    titles = {name: (item.title, item.points) for name, item in setup.items.items()}
    for name, (title, out_of) in (titles | {FINAL: ("Final grade", most)}).items():
        entry = chosen.marks.get(name) or Entry(identity=0, kind=MARK, item=name, value="")
        excused = entry.value == EXCUSED
        comment = entry.comment if name != FINAL else ""
        given = setup.points_of(entry) if entry.value and not excused else None
        question = any(name == question.name for question in setup.questions)
        if question or comment or entry.value:
            yield Mark(
                item=name,
                title=title,
                points=given,
                max_points=out_of,
                comment=comment,
                override=not question,
                excused=excused,
                author=entry.author,
                ticked=ticked(entry.value),
            )


def _flags(student: Student, scored: list[ScoredAttempt], chosen: ScoredAttempt) -> Iterator[str]:
    attempt = chosen.attempt
    timed = {e.attempt for e in student.entries if e.kind == TIME}
    if student.enrolled is False:
        yield "Not on the roster."
    yield from student.questions
    if chosen.lateness.flag:
        yield chosen.lateness.flag
    last = scored[-1].attempt
    came_again = last and any(a.id > last.id and a.arrival < last.arrival for a in student.attempts)
    if came_again and attempt and not (timed or attempt.submitted_at):
        yield "Earlier work arrived again, and is now the latest attempt."
    if attempt and not chosen.time and any(each.uploaded for each in student.attempts):
        yield "Work with no time counts in place of an upload on the site. It may be the older."
    if latest(scored) is not scored[-1]:
        yield "Later work is for another assignment, and does not count."
    if chosen.result.status is not Status.GRADED and any(each.result.score for each in scored):
        yield "Another attempt was graded, but this one counts."


def _mark_flags(
    setup: Setup, student: Student, scored: list[ScoredAttempt], chosen: ScoredAttempt, most: float
) -> Iterator[str]:
    worth = {name: item.points for name, item in setup.items.items()} | {FINAL: most}
    numbers = {each.attempt.id: n for n, each in enumerate(scored, 1) if each.attempt}
    last_given = {e.item: e for e in student.entries if e.kind == MARK and e.value}
    for item, entry in last_given.items():
        mark = chosen.marks.get(item)
        if item not in worth:
            yield f"The mark for {item} does not count: the assignment no longer has it."
        elif mark is None or not mark.value:
            where = (
                f"attempt {numbers[entry.attempt]}" if entry.attempt in numbers else "other work"
            )
            yield f"The mark for {item} does not count: it was given for {where}."
        elif mark.value == EXCUSED:
            continue
        elif setup.points_of(mark) > worth[item] and worth[item] != mark.out_of:
            yield f"The mark for {item} is above its maximum, now {points(worth[item])}."
        elif item == FINAL and mark.out_of not in (None, most):
            yield (
                f"The final grade was set by hand out of {points(mark.out_of or 0)}, "
                f"and the maximum is now {points(most)}."
            )
        else:
            current = latest(scored) if is_the_students(mark) or mark.from_version_1 else chosen
            if mark.attempt != current.id:
                yield f"The mark for {item} still counts, but was given before the latest work."
