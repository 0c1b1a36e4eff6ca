"""Printing what the release gate found."""

from typing import TYPE_CHECKING

from ..text import count, points, say, shorten
from .batches import relative

if TYPE_CHECKING:
    from ..course import Assignment
    from ..course.gate.mutation import Mutation
    from ..course.gate.seeds import Reliability
    from ..course.gate.unnamed import Unnamed
    from ..course.gate.verify import Verification


def print_verification(assignment: "Assignment", verification: "Verification") -> None:
    from ..engine.checks import Budget

    _print_verdict(assignment, verification)
    if assignment.variants and verification.tests:
        varied = ", ".join(verification.varied) or "no exercise"
        say(f"  checked in each of {count(len(assignment.variants), 'variant')}: {varied}")
    if remembered := verification.remembered:
        is_all = not verification.only and len(remembered) == len(assignment.spec.exercises)
        names = "every exercise" if is_all else ", ".join(remembered)
        say(f"  unchanged, so not run again: {names}")
    if verification.usage:
        say(
            f"  model answer: {verification.cpu_seconds:.2f} CPU seconds; "
            f"{verification.statistical_checks} statistical check(s) spend "
            f"{verification.alpha:.2g} of the budget of {Budget.limit:g}"
        )
    for kind, messages in (("defect", verification.defects), ("warning", verification.warnings)):
        for message in messages:
            say(f"  {kind}: {relative(message)}")
    if verification.only:
        others = count(len(assignment.spec.exercises) - len(verification.only), "other exercise")
        say(
            f"  not checked: {others}, and the assignment as a whole, with its budget. "
            f"For those, run: ltgrade verify {assignment.spec.name}"
        )


def _print_verdict(assignment: "Assignment", verification: "Verification") -> None:
    spec = assignment.spec
    only = verification.only
    name = f"{spec.name}, {', '.join(only)} alone" if only else spec.name
    if verification.defects:
        say(f"{name}: refused, with {len(verification.defects)} defect(s)")
        return
    checked = only or [each.name for each in spec.exercises]
    worth = sum(each.points for each in spec.exercises if each.name in checked)
    mistakes = [each for each in assignment.mistakes if each.exercise in checked]
    alternatives = [each for each in assignment.alternatives if each.exercise in checked]
    exercises = "" if only else f"{count(len(spec.exercises), 'exercise')}, "
    verb = "passes" if len(alternatives) == 1 else "pass"
    say(
        f"{name}: ok. {exercises}{points(worth)} point{'' if worth == 1 else 's'}, "
        f"{count(len(verification.tests), 'test')}, {count(len(mistakes), 'mistake')} caught, "
        f"{count(len(alternatives), 'alternative')} {verb}"
    )
    if (questions := assignment.questions) and not only:
        by_hand = points(sum(question.points for question in questions))
        say(f"  by hand: {count(len(questions), 'written question')}, for {by_hand} more points")


def print_reliability(found: "Reliability") -> None:
    say(
        f"  {found.seeds} seeds: {len(found.false_failures)} false failures of right answers "
        f"in {found.check_runs} statistical check runs"
    )
    for failure in found.false_failures[:10]:
        say(f"    {failure}")
    for each in found.detections:
        how = " (by statistics alone)" if each.statistical else ""
        say(f"    caught {each.caught}/{found.seeds}: {each.exercise}__{each.name}{how}")


def print_mutation(found: "Mutation") -> None:
    slow = f" ({found.timed_out} by the time limit)" if found.timed_out else ""
    say(f"  mutants: {found.killed}/{found.total} killed{slow}")
    for mutant in found.survivors:
        change = f"{shorten(mutant.before, 80)} -> {shorten(mutant.after, 80)}"
        say(f"    survived: {relative(mutant.place)}: {change}")
        say(f"      in: {mutant.old_line}")


def print_unnamed(found: list["Unnamed"]) -> None:
    if not found:
        say("  likely mistakes with no name: none found")
        return
    say("  likely mistakes with no name; add to mistakes.py those that a student might make:")
    for each in found:
        first, *others = each.mutants
        alike = f" (like {count(len(others), 'other change')})" if others else ""
        say(f"    {each.exercise}: {relative(first.place)}{alike}")
        say(f"      right: {first.old_line}")
        say(f"      wrong: {first.new_line}")
