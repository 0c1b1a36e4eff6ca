"""Random terms with a schedule, teams, accommodations and a quiz, as the clocks change.

A seed fixes a term. CLOCK_SEEDS="7 8 9" plays others, and `pytest -s` shows their steps.
"""

import os
import re
import sys
from collections import Counter
from contextlib import ExitStack
from datetime import datetime, timedelta
from random import Random
from zoneinfo import ZoneInfo

import exams
import pytest
import teaming
import time_machine
from clock_model import STUDENTS, TEAM_SIZE, Attempt, Model, Team
from office import AREA, DICE, PERIMETER, copy_assignment
from published import seen
from still_site import still_site
from term_actions import action, actions_in, choose

SEEDS = [int(seed) for seed in os.environ.get("CLOCK_SEEDS", "1 2").split()]
# An hour is lost in the first night, and one comes twice in the second.
NIGHTS = [("Europe/London", "2041-03-31"), ("America/New_York", "2041-11-03")]
CODE = {10: AREA + DICE, 6: PERIMETER + DICE, 4: AREA}
SECOND = timedelta(seconds=1)
TEAM = "/work/mini/team"
QUIZ = "/work/quiz/"


class Term:
    def __init__(self, office, model, random, traveller):
        self.office = office
        self.model = model
        self.random = random
        self._traveller = traveller
        self._running = ExitStack()
        self.go_to(model.opens - SECOND)

    def go_to(self, time):
        """The site is down in between, so nothing can rest on its having seen a time pass."""
        self.stop()
        self.now = time
        self._traveller.move_to(time)
        site = self._running.enter_context(still_site(self.office))
        self.browsers = {student: site.as_(student) for student in STUDENTS}
        self.uploads = Counter()

    def stop(self):
        self._running.close()

    def post(self, student, path, action, **fields):
        """Return whether the site took a form, which is sent even if no page offers it."""
        self.browsers[student].page("/work/")
        response = self.browsers[student].post(path, action, **fields)
        assert response.status_code in (200, 403, 404, 422), response.text
        return response.status_code == 200

    def check_what_students_read(self):
        model = self.model
        for student, browser in self.browsers.items():
            homework = browser.get("/work/mini/")
            is_open = '<span class="tag good">Open</span>' in homework.text
            assert is_open == model.may_hand_in(student, self.now), f"{student} at {self.now}"
            if is_open:
                due = model.deadline_of(student).astimezone(model.zone)
                assert f"{due:%d %b %Y, %H:%M %Z}" in teaming.words(homework), student


def anyone(term):
    return STUDENTS


@action(10)
def time_passes(term, _):
    """Stop at the last second before each turning point, and at the first one after it."""
    points = term.model.turning_points()
    ahead = [time for point in points for time in (point, point + SECOND) if time > term.now]
    time = min(ahead, default=term.now + timedelta(hours=1))
    if time - term.now > timedelta(minutes=30) and term.random.random() < 0.5:
        time = term.now + term.random.randrange(1, (time - term.now) // SECOND) * SECOND
    term.go_to(time)
    for student in STUDENTS:
        is_at_the_end = term.now - term.model.last_chance(student) in (timedelta(0), SECOND)
        if is_at_the_end and term.random.random() < 0.5:
            upload.play(term, student)
        if student in term.model.starts:
            write_in_the_quiz.play(term, student)
    return f"{time.astimezone(term.model.zone):%a %H:%M:%S %Z}"


def with_uploads_left(term):
    """Students form teams on the first day, and the site takes ten uploads a minute."""
    if term.model.opens <= term.now < term.model.opens + timedelta(days=1):
        return []
    return [each for each in STUDENTS if term.uploads[each] < 8]


@action(4, with_uploads_left)
def upload(term, student):
    model = term.model
    score = term.random.choice(list(CODE))
    term.uploads[student] += 1
    files = [("files", ("mini.py", CODE[score] + b"# Version %d\n" % len(model.attempts)))]
    is_taken = term.post(student, "/work/mini/", "upload", files=files)
    assert is_taken == model.may_hand_in(student, term.now), f"{student} at {term.now}"
    if is_taken:
        model.attempts.append(Attempt(model.teams.get(student, student), term.now, score))
    return "" if is_taken else "refused"


def with_no_team(term):
    return [each for each in STUDENTS if each not in term.model.teams]


def until_the_closing(choices):
    return lambda term: choices(term) if term.now <= term.model.closes else []


@action(3, until_the_closing(with_no_team))
def start_a_team(term, student):
    is_taken = term.post(student, TEAM, "start")
    assert is_taken == term.model.may_change_team(student, term.now)
    if is_taken:
        term.model.teams[student] = Team(code=teaming.code_of(term.browsers[student]))
    return "" if is_taken else "refused"


def invitations(term):
    hosts = [host for host, team in term.model.teams.items() if team.code]
    return [(guest, host) for guest in with_no_team(term) for host in hosts]


@action(5, until_the_closing(invitations))
def join_a_team(term, pair):
    guest, host = pair
    model = term.model
    team = model.teams[host]
    has_room = len(model.members(team)) < TEAM_SIZE and not model.attempts_of(host)
    is_taken = term.post(guest, TEAM, "join", code=team.code)
    assert is_taken == (has_room and model.may_change_team(guest, term.now))
    if is_taken:
        model.teams[guest] = team
    return "" if is_taken else "refused"


def free_to_leave(term):
    return [each for each in term.model.teams if term.model.may_change_team(each, term.now)]


@action(1, free_to_leave)
def leave_a_team(term, student):
    teaming.leave(term.browsers[student])
    term.model.teams.pop(student).code = ""  # It changes, and nobody passes the new one on.


@action(0.8, anyone)
def staff_put_somebody_into_a_team(term, student):
    model = term.model
    name = term.random.choice(["Owls", "Wrens"])
    team = next((each for each in model.teams.values() if each.name == name), None)
    if team is None and any(getattr(each.sender, "name", "") == name for each in model.attempts):
        return "skipped, as an empty team has that name and work"
    term.office.run("teams", "mini", "--move", student, name)
    if old := model.teams.get(student):
        old.code = ""
    model.teams[student] = team or Team(name=name)
    model.placed_by_staff.add(student)


@action(0.8, anyone)
def accommodate(term, student):
    model = term.model
    model.days[student] = term.random.choice([0, 1, 2])
    options = ["--days", model.days[student]]
    if student not in model.starts:
        model.factors[student] = term.random.choice([1.25, 1.5, 2])
        options += ["--factor", model.factors[student]]
    term.office.run("accommodate", student, *options)


@action(0.5, until_the_closing(lambda term: sorted(set(STUDENTS) - set(term.model.extensions))))
def extend(term, student):
    """Two days and 48 hours differ by the hour that the clocks move."""
    model = term.model
    ends = {
        "2d": model.days_later(model.deadline, 2),
        "48h": model.deadline + timedelta(hours=48),
        "12h": model.deadline + timedelta(hours=12),
    }
    length = term.random.choice(list(ends))
    term.office.run("extend", "mini", student, length)
    model.extensions[student] = ends[length]
    return length


def yet_to_start(term):
    is_near = abs(term.now - term.model.quiz_opens) < timedelta(hours=8)
    return [each for each in STUDENTS if each not in term.model.starts and is_near]


@action(6, yet_to_start)
def start_the_quiz(term, student):
    is_taken = term.post(student, QUIZ, "start")
    assert is_taken == term.model.may_start(student, term.now), f"{student} at {term.now}"
    if is_taken:
        term.model.starts[student] = term.now
    return "" if is_taken else "refused"


@action(0.5, lambda term: list(term.model.starts))
def write_in_the_quiz(term, student):
    browser = term.browsers[student]
    browser.page("/work/")
    draft = browser.address + QUIZ + "draft/"
    headers = {"Accept": "application/json", "X-CSRFToken": browser.token}
    looked = browser.session.get(draft, headers=headers)
    cells = looked.json()["cells"] if looked.ok else {}
    score = 6 if term.model.quiz_scores.get(student) == 10 else 10
    texts = {"code:area": AREA if score == 10 else PERIMETER, "code:dice_mean": DICE}
    edits = [{"key": k, "base": cells.get(k), "text": text.decode()} for k, text in texts.items()]
    is_taken = browser.session.post(draft, json={"edits": edits}, headers=headers).ok
    assert is_taken == term.model.may_write(student, term.now), f"{student} at {term.now}"
    if is_taken:
        term.model.quiz_scores[student] = score
    return "" if is_taken else "refused"


ACTIONS = actions_in(sys.modules[__name__])


def model_of(seed):
    zone, day = NIGHTS[seed % 2]
    return Model(ZoneInfo(zone), datetime.fromisoformat(day), slip_days=seed // 2 % 3)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    roster = re.sub(r"gus,.*\n", "", teaming.ROSTER)
    office = exams.new_course(tmp_path_factory.mktemp("released"), roster)
    copy_assignment(office, "quiz")
    office.write("policy.toml", model_of(0).policy())
    office.run("release")
    return office


@pytest.fixture
def term(seed, released, tmp_path):
    office = exams.copy_of(released, tmp_path)
    model = model_of(seed)
    office.write("policy.toml", model.policy())
    with time_machine.travel(model.opens, tick=False) as traveller:
        term = Term(office, model, Random(seed), traveller)
        yield term
        term.stop()


def published(office, name):
    office.run("grade", name, "--jobs", 1, status=None)
    office.run("publish", name)
    return {student: final for student, final in seen(office, name).items() if final is not None}


@pytest.mark.full
@pytest.mark.parametrize("seed", SEEDS)
def test_everyone_has_the_time_and_the_grade_that_the_manual_gives_them(term):
    model = term.model
    offsets = set()
    played = Counter()
    while term.now <= max(model.turning_points()):
        chosen, subject = choose(term, ACTIONS, played)
        print(f"\n{chosen.name} {subject or ''}", end=" ")
        print(chosen.play(term, subject) or "", end="")
        played[chosen.name] += 1
        offsets.add(term.now.astimezone(model.zone).utcoffset())
        term.check_what_students_read()
    assert len(offsets) == 2, "The clocks never changed."
    assert model.attempts and model.quiz_scores and model.teams and model.days
    grades = {each: model.homework_grade(each) for each in STUDENTS if model.attempts_of(each)}
    assert published(term.office, "mini") == grades
    assert published(term.office, "quiz") == model.quiz_scores
