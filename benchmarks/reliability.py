"""False failures of right answers, and detection of the mistakes that only statistics catch.

Runs the built-in course under fresh seeds, through the real sandbox. Prints Markdown.
Usage: reliability.py [SEEDS [NAME...]]
"""

import sys
from dataclasses import replace

from autograder.authoring.seeds import try_seeds
from autograder.course import Assignment, find_course
from autograder.runner.worker import Worker

SECRET = b"benchmark"


def random_part(assignment: Assignment) -> Assignment:
    """Keep the variants whose verdict can turn on a statistical check."""
    with Worker(assignment.bundle(SECRET)) as worker:
        usage = worker.grade(assignment.model).usage
        random = {test.exercise for test in worker.tests if usage[test.id].statistical_checks}
    first = try_seeds(assignment, SECRET, 1, jobs=1).detections
    mistakes = (m for m, found in zip(assignment.mistakes, first, strict=True) if found.statistical)
    alternatives = (a for a in assignment.alternatives if a.exercise in random)
    return replace(assignment, mistakes=tuple(mistakes), alternatives=tuple(alternatives))


if __name__ == "__main__":
    course, seeds = find_course(None), int(sys.argv[1]) if sys.argv[1:] else 100
    print(f"| Assignment | Check runs | False failures | Mistakes | Caught, of {seeds} seeds |")
    print("|---|---|---|---|---|")
    for name in sys.argv[2:] or course.names():
        found = try_seeds(random_part(course.assignment(name)), SECRET, seeds)
        missed = [
            f"`{d.exercise}__{d.name}` {d.caught}" for d in found.detections if d.caught < seeds
        ]
        caught = ", ".join([*missed, f"{'the rest' if missed else 'each'} {seeds}"])
        counts = f"{found.check_runs:,} | {len(found.false_failures)} | {len(found.detections)}"
        print(f"| `{name}` | {counts} | {caught if found.detections else ''} |", flush=True)
        for failure in found.false_failures:
            print(failure, file=sys.stderr)
