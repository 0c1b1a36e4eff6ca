"""How long a check in the workspace takes: warm and alone, and while a whole class is checking.

The time runs from the request to the verdict, which is asked for as the page asks for it. A faulty
line may follow. The answers come from one deck, of which half are wrong, and no two requests have
the same text. The quiet site gets that deck one check at a time. Then each of the class checks
every 30 s, at a moment of their own, and five of them send an endless loop each time.
"""

import json
import random
import statistics
import subprocess
import sys
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count, cycle

from checking_on_site import Checker

from autograder.demo import students as demo
from autograder.demo.submissions import files_of

from .classroom import NAME, Classroom, against, percentile_95
from .processes import cpu_of_site

TYPICAL = "hoeffding_tail"
LOOPERS = 5
PERIOD = 30
WRONG = (
    *(demo.ONE_SIDED, demo.NO_SQUARE, demo.EXACT_VALUE, demo.HALF_TRIALS, demo.STRICT),
    *(demo.SQUARED, demo.GLOBAL_RNG, demo.ABSOLUTE, demo.LOG_DELTA, demo.NO_N),
)
_numbers = count()


@dataclass(frozen=True)
class Card:
    """A whole draft, and the exercise of it to check."""

    exercise: str
    notebook: bytes
    cells: dict[str, str]


def card(room, author, exercise, bodies):
    """An `author` has a mixture of right answers of their own, which `bodies` replace."""
    (notebook,) = files_of(room.assignment, demo.MadeUpStudent(author, bodies, "ipynb")).values()
    names = [each.name for each in room.assignment.spec.exercises]
    cells = {}
    for cell in json.loads(notebook)["cells"]:
        text = "".join(cell["source"])
        if cell["cell_type"] == "code" and (own := [n for n in names if f"def {n}(" in text]):
            cells[own[0]] = text
    return Card(exercise, notebook, cells)


def deck_of(room):
    cards = []
    for author in ("Ada", "Ben", "Cy"):
        cards += [card(room, author, each.name, {}) for each in room.assignment.spec.exercises]
        cards += [card(room, author, next(iter(bodies)), bodies) for bodies in WRONG]
    random.Random(0).shuffle(cards)
    return cards


def ask(checker, card):
    changed = f"{card.cells[card.exercise]}\n    attempt = {next(_numbers)}"
    return checker.ask(card.cells | {card.exercise: changed}, card.exercise)


def time_to_verdict(checker, card):
    started = time.monotonic()
    check = checker.follow(ask(checker, card), ("waiting", "slow"))
    assert check["exercises"], check
    return time.monotonic() - started, check


def wait_until_warm(room, seconds):
    for _ in range(seconds):
        before = cpu_of_site(room.server)
        time.sleep(1)
        if cpu_of_site(room.server) - before < 0.15:
            return


def own_check(room, card):
    home = room.office.root / "home"
    zipfile.ZipFile(room.office.root / f"dist/{NAME}.zip").extractall(home)
    (home / NAME / f"{NAME}.ipynb").write_bytes(card.notebook)
    command = [sys.executable, "lt.py", "check", f"{NAME}.ipynb"]
    started = time.monotonic()
    done = subprocess.run(command, cwd=home / NAME, capture_output=True, text=True)
    assert card.exercise in done.stdout, done.stdout + done.stderr
    return time.monotonic() - started


def alone(room, checkers, pairs):
    """Compare the typical exercise, right and wrong by turns, with the student's own command.

    That checks a whole file, so all the other exercises are left unsolved.
    """
    others = (each.name for each in room.assignment.spec.exercises if each.name != TYPICAL)
    stubs = dict.fromkeys(others, "raise NotImplementedError")
    cards = [card(room, "Ada", TYPICAL, stubs | bodies) for bodies in ({}, demo.ONE_SIDED)]
    own_check(room, cards[0])  # The first compiles the handout's modules.
    ours = []
    theirs = []
    for each, checker in zip(cards * pairs, cycle(checkers)):
        theirs.append(own_check(room, each))
        seconds, check = time_to_verdict(checker, each)
        ours.append(seconds)
        checker.follow(check)
    return against(statistics.median(ours), statistics.median(theirs))


def keep_checking(checker, cards, first, period, end, is_looping):
    """Check every `period` from the time `first`, and return each wait for a verdict."""
    found = []
    for number, each in enumerate(cards):
        time.sleep(max(first + number * period - time.monotonic(), 0))
        leave = min(first + (number + 1) * period - 2, end)
        if is_looping:
            check = ask(checker, each)
        else:
            seconds, check = time_to_verdict(checker, each)
            found.append(seconds)
        # The page goes on asking, for a faulty line or for a slow check's end.
        for _ in checker.polls(check):
            if time.monotonic() > leave:
                break
    return found


def whole_class(room, checkers, deck, seconds):
    period = min(PERIOD, seconds)
    rounds = round(seconds / period)
    loop = card(room, "Ada", TYPICAL, {TYPICAL: "while True:\n    pass"})
    cards = cycle(deck)
    moments = random.Random(1)
    start = time.monotonic() + 1
    with ThreadPoolExecutor(len(checkers)) as threads:
        futures = [
            threads.submit(
                keep_checking,
                checker,
                [loop if number < LOOPERS else next(cards) for _ in range(rounds)],
                start + moments.uniform(0, period),
                period=period,
                end=start + rounds * period,
                is_looping=number < LOOPERS,
            )
            for number, checker in enumerate(checkers)
        ]
        return [wait for future in futures for wait in future.result()]


def rows(plan):
    for feedback in ("public", "full"):
        yield from rows_with(plan, feedback)


def rows_with(plan, feedback):
    room = Classroom(plan.course, plan.folder / feedback, max(2 * plan.students // 3, 2 * LOOPERS))
    room.office.write("policy.toml", f'version = 1\n[defaults]\nfeedback = "{feedback}"\n')
    deck = deck_of(room)[: max(plan.students // 5, 4)]
    with room.serve():
        checkers = [Checker(room.visitor(student), NAME) for student in room.students]
        checkers[0].last()
        time.sleep(1)
        wait_until_warm(room, seconds=plan.students // 10)
        yield (
            f'Warm check of one exercise against `lt.py check`, "{feedback}"',
            alone(room, checkers, pairs=max(plan.students // 60, 1)),
        )
        pairs = zip(cycle(checkers), deck)
        quiet = [time_to_verdict(checker, each)[0] for checker, each in pairs]
        busy = whole_class(room, checkers, deck, plan.seconds)
    yield (
        f"Time to a verdict as {len(checkers)} students check and {LOOPERS} of them loop, against "
        f'a quiet site, 95th percentile, "{feedback}"',
        f"{against(percentile_95(busy), percentile_95(quiet))}; median "
        f"{against(statistics.median(busy), statistics.median(quiet))}; longest {max(busy):.1f} s",
    )
