"""A student's final grade: the attempt that counts, and all that staff and the student are told."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ...result import Result, Status
from ...text import points
from ..people.students import Mate, Student
from ..store.assignments import Setup
from ..store.attempts import Attempt
from ..store.entries import FINAL, Extension, GivenMark
from .late_policy import Policy
from .line_comments import LineComment, line_comments
from .scoring import ScoredAttempt, counted, latest, max_final, order_in_doubt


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
    before_regrade: float | None = None  # the points that a regrade has replaced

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
    late_percent: float = 0.0
    line_comments: tuple[LineComment, ...] = ()
    variant: int = 0  # counted from 1, if they have one
    attempt: Attempt | None = field(default=None, repr=False)

    @property
    def status(self) -> str:
        return "excused" if self.excused else str(self.result.status)


def final_grade(
    setup: Setup,
    policy: Policy,
    student: Student,
    scored: list[ScoredAttempt],
    chosen: ScoredAttempt | None = None,
) -> FinalGrade:
    """Work out the grade from the attempt that counts, or as if the one `chosen` did."""
    chosen = chosen or counted(policy, scored)
    most = max_final(setup.items.values(), policy)
    attempt = chosen.attempt
    result = chosen.result
    marks = tuple(marks_of(setup, chosen, most))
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
        *chosen.variant_flags,
        *_mark_flags(setup, student, scored, chosen, most),
    )
    notes = (
        *result.notes,
        *(attempt.notes if attempt else ()),
        *_why_this_attempt(policy, scored, chosen),
        *team_notes(student),
        *filter(None, [chosen.variant.note]),
    )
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
        late_percent=chosen.lateness.percent if by_rule else 0.0,
        line_comments=tuple(line_comments(student, attempt)),
        variant=chosen.variant.number,
        attempt=attempt,
    )


def _why_this_attempt(
    policy: Policy, scored: list[ScoredAttempt], chosen: ScoredAttempt
) -> Iterator[str]:
    if len(scored) == 1:
        return
    if chosen.is_chosen and (policy.attempt == "best" or chosen is not scored[-1]):
        yield f"Of {len(scored)} attempts, staff chose this one to count."
    elif policy.attempt == "best" or chosen is scored[-1]:
        yield f"Of {len(scored)} attempts, the {policy.attempt} counts."
    elif scored[-1].result.status is Status.WRONG_ASSIGNMENT:
        yield "Later work was for another assignment, so this attempt counts."
    elif scored[-1].result.status is Status.EMPTY:
        yield "Later work had no code to grade, so this attempt counts."
    else:
        yield "Later work could not be read, so this attempt counts."


def team_notes(student: Student) -> Iterator[str]:
    if not student.mates:
        return
    members: list[Student | Mate] = [student, *student.mates]
    yield f"This is the work of a team: {', '.join(sorted(m.name or m.id for m in members))}."
    own = student.last(Extension)
    if (own and not own.alone) or any(mate.extension for mate in student.mates):
        yield "The team has the latest of its members' extensions."


def _excused_from_all(setup: Setup, policy: Policy, marks: tuple[Mark, ...]) -> bool:
    """Tell whether the student is excused from every item that makes up the maximum."""
    required = {name for name, item in setup.items.items() if item.points} - set(policy.bonus_items)
    return bool(required) and required <= {mark.item for mark in marks if mark.excused}


def marks_of(setup: Setup, chosen: ScoredAttempt, most: float) -> Iterator[Mark]:
    titles = {name: (item.title, item.points) for name, item in setup.items.items()}
    for name, (title, out_of) in (titles | {FINAL: ("Final grade", most)}).items():
        given = chosen.marks.get(name) or GivenMark(identity=0, item=name)
        comment = given.comment if name != FINAL else ""
        is_question = setup.question(name) is not None
        if is_question or comment or given.has_value:
            yield Mark(
                item=name,
                title=title,
                points=setup.points_of(given),
                max_points=out_of,
                comment=comment,
                override=not is_question,
                excused=given.excused,
                author=given.author,
                ticked=None if given.ticks is None else given.ticks.split(),
                before_regrade=given.before_regrade,
            )


def _flags(student: Student, scored: list[ScoredAttempt], chosen: ScoredAttempt) -> Iterator[str]:
    if student.enrolled is False:
        yield "Not on the roster."
    yield from student.questions
    if chosen.lateness.flag:
        yield chosen.lateness.flag
    if doubt := order_in_doubt(student, scored, chosen):
        yield doubt
    if student.offered:
        yield "A late addition does not count, since the student has not confirmed it."
    if chosen.is_chosen and chosen is not latest(scored):
        yield "The attempt that counts was chosen by hand, and is not the latest."
    elif latest(scored) is not scored[-1]:
        is_other = scored[-1].result.status is Status.WRONG_ASSIGNMENT
        why = "is for another assignment" if is_other else "cannot be read"
        yield f"Later work {why}, and does not count."
    is_final = chosen.result.status not in (Status.GRADED, Status.PENDING)
    if is_final and any(each.result.score for each in scored):
        yield "Another attempt was graded, but this one counts."


def _mark_flags(
    setup: Setup, student: Student, scored: list[ScoredAttempt], chosen: ScoredAttempt, most: float
) -> Iterator[str]:
    worth = {name: item.points for name, item in setup.items.items()} | {FINAL: most}
    numbers = {each.attempt.id: n for n, each in enumerate(scored, 1) if each.attempt}
    last_given = {each.item: each for each in student.all_of(GivenMark) if each.has_value}
    for item, given in last_given.items():
        mark = chosen.marks.get(item)
        if item not in worth:
            yield f"The mark for {item} does not count: the assignment no longer has it."
        elif mark is None or not mark.has_value:
            if given.attempt not in numbers:
                yield f"The mark for {item} does not count: it was given for other work."
            elif mark is None or mark.change < given.change:
                where = f"attempt {numbers[given.attempt]}"
                yield f"The mark for {item} does not count: it was given for {where}."
        elif mark.excused:
            continue
        elif (setup.points_of(mark) or 0) > worth[item] and worth[item] != mark.out_of:
            yield f"The mark for {item} is above its maximum, now {points(worth[item])}."
        elif item == FINAL and mark.out_of not in (None, most):
            yield (
                f"The final grade was set by hand out of {points(mark.out_of or 0)}, "
                f"and the maximum is now {points(most)}."
            )
        elif not (latest(scored) if mark.is_the_students else chosen).was_marked_by(mark):
            yield f"The mark for {item} still counts, but was given before the latest work."
        if mark and item in worth and (score := chosen.tests_now_give(mark)) is not None:
            yield _moved_score(mark, score)


def _moved_score(mark: GivenMark, score: float) -> str:
    then = "had not run" if mark.tests_gave is None else f"gave {points(mark.tests_gave)}"
    return (
        f"{mark.item} has {points(mark.points or 0)} by hand, where the tests {then}. "
        f"They now give {points(score)}."
    )
