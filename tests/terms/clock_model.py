"""Who has how long in a term that crosses a change of the clocks, worked out from the manual.

Nothing here reads the gradebook, or calls the code that grades. Every time is in UTC.
"""

from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

STUDENTS = ["ada", "ben", "cy", "dot", "eve", "fay"]
TEAM_SIZE = 2
QUIZ_LENGTH = timedelta(minutes=100)
LAST_SAVES = timedelta(seconds=5)


@dataclass(eq=False)
class Team:
    name: str = ""  # where staff made it
    code: str = ""  # where a student did


@dataclass(frozen=True)
class Attempt:
    sender: str | Team
    time: datetime
    score: int


@dataclass
class Model:
    """The homework is due on the eve of `sunday`, in whose night the quiz is sat."""

    zone: ZoneInfo
    sunday: datetime  # its midnight, with no zone
    slip_days: int
    teams: dict[str, Team] = field(default_factory=dict)
    placed_by_staff: set[str] = field(default_factory=set)
    attempts: list[Attempt] = field(default_factory=list)
    extensions: dict[str, datetime] = field(default_factory=dict)
    days: dict[str, int] = field(default_factory=dict)
    factors: dict[str, float] = field(default_factory=dict)
    starts: dict[str, datetime] = field(default_factory=dict)
    quiz_scores: dict[str, int] = field(default_factory=dict)

    def __post_init__(self):
        self.opens = self.on_the_wall(days=-3, hours=9)
        self.deadline = self.on_the_wall(hours=-6)
        self.closes = self.on_the_wall(hours=12)
        self.quiz_opens = self.on_the_wall(minutes=-30)
        self.quiz_deadline = self.on_the_wall(hours=4)

    def on_the_wall(self, **after_midnight):
        local = (self.sunday + timedelta(**after_midnight)).replace(tzinfo=self.zone)
        return local.astimezone(timezone.utc)

    def days_later(self, time, days):
        return (time.astimezone(self.zone) + timedelta(days=days)).astimezone(timezone.utc)

    def policy(self):
        def written(time):
            return f"{time.astimezone(self.zone):%Y-%m-%d %H:%M:%S}"

        return f"""version = 1
[term]
slip_days = {self.slip_days}
[defaults]
timezone = "{self.zone.key}"
penalties = [{{ after_hours = 0, percent = 10 }}, {{ after_hours = 24, percent = 50 }}]
[assignments.mini]
opens = {written(self.opens)}
deadline = {written(self.deadline)}
closes = {written(self.closes)}
team_size = {TEAM_SIZE}
[assignments.quiz]
opens = {written(self.quiz_opens)}
deadline = {written(self.quiz_deadline)}
closes = {written(self.quiz_deadline)}
minutes = {QUIZ_LENGTH // timedelta(minutes=1)}
"""

    # Teams

    def members(self, team):
        return [each for each in STUDENTS if self.teams.get(each) is team]

    def with_mates(self, student):
        return self.members(self.teams[student]) if student in self.teams else [student]

    def attempts_of(self, student):
        senders = [self.teams.get(student), *self.with_mates(student)]
        return [each for each in self.attempts if each.sender in senders]

    def may_change_team(self, student, now):
        is_free = not self.attempts_of(student) and student not in self.placed_by_staff
        return is_free and self.opens <= now <= self.deadline

    # The homework

    def deadline_of(self, student):
        return max(
            max(
                self.extensions.get(each, self.deadline),
                self.days_later(self.deadline, self.days.get(each, 0)),
            )
            for each in self.with_mates(student)
        )

    def last_chance(self, student):
        return max(self.closes, self.days_later(self.deadline_of(student), self.slip_days))

    def may_hand_in(self, student, now):
        return self.opens <= now <= self.last_chance(student)

    def homework_grade(self, student):
        if not (attempts := self.attempts_of(student)):
            return None
        last = attempts[-1]
        late = last.time - self.days_later(self.deadline_of(student), self.slip_days)
        share = 1 if late <= timedelta(0) else 0.9 if late <= timedelta(hours=24) else 0.5
        return round(last.score * share, 2)

    # The quiz

    def quiz_limit(self, student):
        return self.quiz_deadline + QUIZ_LENGTH * (self.factors.get(student, 1) - 1)

    def may_start(self, student, now):
        return student not in self.starts and self.quiz_opens <= now < self.quiz_limit(student)

    def quiz_end(self, student):
        length = QUIZ_LENGTH * self.factors.get(student, 1)
        return min(self.starts[student] + length, self.quiz_limit(student))

    def may_write(self, student, now):
        return student in self.starts and now <= self.quiz_end(student) + LAST_SAVES

    def turning_points(self):
        """List the last second before each time at which somebody's rights or costs change."""
        second = timedelta(seconds=1)
        points = {self.opens - second, self.quiz_opens - second, self.deadline, self.closes}
        for student in STUDENTS:
            points |= {self.deadline_of(student), self.last_chance(student)}
            points.add(self.quiz_limit(student) - second)
            if student in self.starts:
                points.add(self.quiz_end(student) + LAST_SAVES)
        return sorted(points)
