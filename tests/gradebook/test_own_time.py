"""The arithmetic of accommodations, and of a quiz's end."""

import random
from dataclasses import replace
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

from autograder.gradebook.grades.late_policy import Policy, due, judge
from autograder.gradebook.grades.own_time import QuizClock, extension_of
from autograder.gradebook.people.students import Mate, Student
from autograder.gradebook.store.accommodations import Accommodation
from autograder.gradebook.store.entries import Extension, ExtraMinutes, QuizStart

LONDON = ZoneInfo("Europe/London")
# The clocks go forward in the night after it.
SATURDAY = Policy(deadline=datetime(2026, 3, 28, 17), zone=LONDON, steps=((0, 10),))
ADA = Student(person=1, id="ada", identity=1)


def test_days_keep_the_time_of_day_when_the_clocks_change():
    ada = replace(ADA, accommodation=Accommodation(days=2))
    deadline = due(SATURDAY, extension_of(SATURDAY, ada))
    assert deadline == datetime(2026, 3, 30, 16, tzinfo=timezone.utc)


def test_days_move_neither_a_quiz_nor_an_assignment_with_no_deadline():
    ada = replace(ADA, accommodation=Accommodation(days=2))
    assert extension_of(replace(SATURDAY, minutes=30), ada) == extension_of(Policy(), ada) == ""


def test_a_team_has_the_latest_of_all_extensions_and_accommodations():
    mate = Mate(person=2, id="ben", name="", extension="2d", accommodation=Accommodation(days=3))
    ada = replace(ADA, mates=(mate,), entries=(Extension(identity=1, until="1d"),))
    assert extension_of(SATURDAY, ada) == "3d"


def test_a_quiz_never_ends_late_nor_sooner_for_having_more_time():
    rng = random.Random(27)
    for _ in range(400):
        policy = replace(SATURDAY, minutes=rng.choice([1, 7.5, 30, 600]))
        clock = QuizClock(policy, due(policy, ""))
        start = clock.limit - timedelta(minutes=rng.randint(1, 900))
        student = replace(ADA, entries=(QuizStart(identity=1, time=start.isoformat()),))
        end = clock.end_of(student)
        assert end == min(start + timedelta(minutes=policy.minutes), clock.limit)
        given_at = (start + timedelta(minutes=rng.randint(-60, 2000))).isoformat()
        gifts = [
            Accommodation(factor=rng.choice([1.25, 1.5, 3])),
            Extension(identity=1, until=rng.choice(["1h", "1d"])),
            ExtraMinutes(identity=1, minutes=rng.randint(1, 60), given_at=given_at),
        ]
        for gift in rng.sample(gifts, 3):
            if isinstance(gift, Accommodation):
                student = replace(student, accommodation=gift)
            else:
                student = replace(student, entries=(*student.entries, gift))
            assert clock.end_of(student) >= end
            end = clock.end_of(student)
            assert judge(policy, end, None, extension_of(policy, student)).percent == 0
