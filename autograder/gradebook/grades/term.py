"""A student's grade over the term: weights, the lowest grades dropped, and signs of trouble."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...text import points
from .late_policy import Policy, Term

# A fall of this many percentage points below a student's own earlier average is worth a look.
_SLUMP = 25


@dataclass(frozen=True)
class AssignmentShare:
    """One assignment's part in one student's term.

    With no `final` it counts as 0, unless it is `excused`, `pending` because its deadline is still
    to come, or `unknown` while the work waits for the grader, after its fault, or while an
    outside score is missing.
    """

    name: str
    policy: Policy
    most: float
    final: float | None = None
    excused: bool = False
    pending: bool = False
    unknown: bool = False
    slip_days: int = 0
    is_outside: bool = False

    @property
    def weight(self) -> float:
        return self.most if self.policy.weight is None else self.policy.weight

    @property
    def percent(self) -> float:
        return 100 * (self.final or 0) / self.most if self.most else 0.0

    @property
    def required(self) -> bool:
        return bool(self.most) and not (self.excused or self.pending or self.policy.bonus)


@dataclass(frozen=True)
class TermGrade:
    """A student's term so far."""

    parts: Sequence[AssignmentShare]
    total: float | None  # the plain sum of points; None while a grade is unknown
    max_total: float
    percent: float | None  # follows the policy; None while a grade or a weight is unknown
    dropped: list[str]
    slip_days: int
    warnings: list[str]  # why the student may be falling behind


def lacking_a_weight(parts: Sequence[AssignmentShare]) -> list[str]:
    """Name the parts with no weight, if others have one. Points cannot be set against weights."""
    if not any(part.policy.weight for part in parts):
        return []
    return [part.name for part in parts if part.policy.weight is None and part.most]


def term_grade(parts: Sequence[AssignmentShare], term: Term) -> TermGrade:
    """Work out the term grade from a student's assignments, oldest first."""
    required = [part for part in parts if part.required and part.weight]
    kept = _without_the_lowest(required, term.drop_lowest)
    earned = sum(p.weight * p.percent for p in parts if p in kept or p.policy.bonus)
    known = not any(part.unknown for part in parts)
    is_weighed = known and not lacking_a_weight(parts)
    percent = earned / sum(part.weight for part in kept) if is_weighed and kept else None
    return TermGrade(
        parts=parts,
        total=sum(part.final or 0 for part in parts) if known else None,
        max_total=sum(part.most for part in parts if not (part.excused or part.policy.bonus)),
        percent=percent,
        dropped=[part.name for part in required if part not in kept and is_weighed],
        slip_days=sum(part.slip_days for part in parts),
        warnings=list(_warnings([part for part in required if not part.unknown], percent, term)),
    )


def _without_the_lowest(parts: list[AssignmentShare], most: int) -> list[AssignmentShare]:
    """Drop the lowest percentages, the heavier of two equal ones first, while that helps."""
    kept = list(parts)
    droppable = (part for part in parts if part.policy.droppable)
    for lowest in sorted(droppable, key=lambda part: (part.percent, -part.weight))[:most]:
        # The lowest that may be dropped can be better than one that may not.
        gain = sum(part.weight * (part.percent - lowest.percent) for part in kept)
        if len(kept) > 1 and gain >= 0:
            kept.remove(lowest)
    return kept


def _warnings(parts: list[AssignmentShare], percent: float | None, term: Term) -> Iterator[str]:
    if percent is not None and percent < term.behind_below:
        yield f"Below {points(term.behind_below)}% for the term."
    missed = [part.name for part in parts if part.final is None]
    if len(missed) > 1 or (missed and parts[-1].final is None):
        yield f"No grade for {', '.join(missed)}."
    elif len(parts) > 1:
        *earlier, last = parts
        usual = sum(part.percent for part in earlier) / len(earlier)
        if last.percent <= usual - _SLUMP:
            yield f"Fell to {last.percent:.0f}% in {last.name}, from {usual:.0f}% on average."
