"""What should be true of one assignment on the site, worked out from what everyone did.

Nothing here reads the gradebook, or calls the code that grades.
"""

from dataclasses import dataclass, field, replace
from datetime import datetime

from term_course import CODE, FIRST_ENGINE, WHY, Person, Work, score_of

OPEN = "open"
CLOSED = "closed"
PUBLISHED = "published"
WITHDRAWN = "withdrawn"
NOT_GRADED = "Not graded"


@dataclass(eq=False)
class Download:
    name: str
    content: bytes
    number: int = 0
    stands: bool = True


@dataclass(eq=False)
class Attempt:
    owners: frozenset[Person]
    work: Work
    time: datetime
    download: Download | None = None
    is_readable: bool = True  # False for another assignment's work
    is_shown: bool = True  # a download's is hidden from its students until a publication
    is_offered: bool = False
    is_taken_back: bool = False
    receipt: str = ""  # the page's address, for an upload
    on_the_receipt: tuple = ()  # the answer, as that page showed it

    @property
    def stands(self):
        return not self.is_taken_back and (self.download is None or self.download.stands)


@dataclass(frozen=True)
class Mark:
    owners: frozenset[Person]
    attempt: Attempt
    points: float
    alone: bool


@dataclass(frozen=True)
class Extension:
    """Every extension outlasts the term."""

    person: Person
    alone: bool


@dataclass(frozen=True)
class Request:
    person: Person
    item: str
    reason: str


@dataclass(frozen=True)
class Grade:
    attempt: Attempt | None
    tests: float | None
    mark: float | None
    percent_off: float

    @property
    def total(self):
        if self.tests is None and self.mark is None:
            return NOT_GRADED
        return round(((self.tests or 0) + (self.mark or 0)) * (1 - self.percent_off / 100), 2)

    @property
    def answer(self):
        return self.attempt.work.answer if self.attempt else ()


@dataclass(eq=False)
class Change:
    """An entry of the history. Undoing it is to leave it out."""

    number: int
    state: str = ""
    mark: Mark | None = None
    extension: Extension | None = None
    asks: Request | None = None
    answers: Request | None = None
    gives: dict[Person, Grade | None] = field(default_factory=dict)


def latest(attempts):
    """What is not work for this assignment never displaces what is."""
    return max(
        reversed(attempts),
        key=lambda each: (each.is_readable, each.is_readable or bool(each.work.answer)),
        default=None,
    )


@dataclass
class Model:
    known: list[Person]  # everyone who was ever on the roster
    enrolled: list[Person]
    deadline: datetime
    percent_off: int
    is_policy_broken: bool = False
    engine: str = FIRST_ENGINE  # the one that is running
    last_graded_with: str = FIRST_ENGINE
    round: int = 0  # the last publication's number
    pair: frozenset[Person] = frozenset()  # those who may hand in together
    attempts: list[Attempt] = field(default_factory=list)
    downloads: list[Download] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    scores: dict = field(default_factory=dict)

    def entries(self, kind):
        return [entry for change in self.changes if (entry := getattr(change, kind))]

    @property
    def state(self):
        return [OPEN, *self.entries("state")][-1]

    # People

    def team_of(self, person):
        """The pair is a team from its work on, until a download has one of them hand in alone."""
        uploads = [each for each in self.attempts if each.owners == self.pair and not each.download]
        is_a_team = False
        for attempt in self.attempts:
            if attempt.owners <= self.pair and (
                attempt.stands if attempt.download else [attempt] == uploads[:1]
            ):
                is_a_team = attempt.owners == self.pair
        return self.pair if is_a_team and person in self.pair else frozenset([person])

    def is_extended(self, person):
        return any(
            each.person is person or (each.person in self.team_of(person) and not each.alone)
            for each in self.entries("extension")
        )

    def may_hand_in(self, person):
        return person in self.enrolled and (self.state == OPEN or self.is_extended(person))

    def has_row(self, person):
        entered = [each.person for each in self.entries("extension") + self.entries("asks")]
        entered += [owner for mark in self.entries("mark") for owner in mark.owners]
        return bool(person in self.enrolled or self.attempts_of(person) or person in entered)

    # Work

    def attempts_of(self, person):
        own = [a for a in self.attempts if person in a.owners and a.stands and not a.is_offered]
        return sorted(own, key=lambda attempt: attempt.time)

    def offer_of(self, person):
        offers = (a for a in self.attempts if person in a.owners and a.stands and a.is_offered)
        return next(offers, None)

    def counted(self, person):
        return latest(self.attempts_of(person))

    def readable(self, person):
        attempt = self.counted(person)
        return attempt if attempt and attempt.is_readable else None

    def percent_for(self, person, time):
        is_late = time.replace(microsecond=0) > self.deadline and not self.is_extended(person)
        return self.percent_off if is_late else 0

    def upload(self, person, new, time, is_archive):
        """Add an upload, which replaces only the parts that it holds."""
        offer = self.offer_of(person)
        counted = self.counted(person)
        base = offer or counted
        old = base.work if base else Work()
        old = old if base and base.is_readable else replace(old, code=None)
        if is_archive:
            had = {page for attempt in self.attempts_of(person) for page in attempt.work.pages}
            replaced = had - set(old.pages)
            new = replace(new, pages=tuple(page for page in new.pages if page not in replaced))
        brings_code = bool(new.code and new.code.number)
        code = new.code and replace(new.code, round=self.round)
        work = Work(
            code=code if brings_code else old.code or code,
            typed=new.typed or old.typed,
            pages=new.pages or old.pages,
        )
        if brings_code or old.code:
            only_adds = work.script == old.script
        else:
            only_adds = not set(work.answer).isdisjoint(old.answer)
        attempt = Attempt(
            owners=self.team_of(person),
            work=work,
            time=time,
            is_offered=only_adds and self.costs_more(person, time, counted),
        )
        if offer:
            offer.is_taken_back = True
        self.attempts.append(attempt)
        return attempt

    def costs_more(self, person, time, earlier):
        if earlier is None:
            return False
        return self.percent_for(person, time) > self.percent_for(person, earlier.time)

    def remove_part(self, person, rest):
        """Return the attempt that counts then. A late upload goes with the only part it added."""
        last = self.counted(person)
        own = self.attempts_of(person)
        earlier = latest(own[: own.index(last)])
        if self.may_take_back(person, last) and self.costs_more(person, last.time, earlier):
            is_the_same = (earlier.work.script, earlier.work.answer) == (rest.script, rest.answer)
            if is_the_same and earlier.is_shown:
                last.is_taken_back = True
                return earlier
        self.attempts.append(Attempt(self.team_of(person), rest, last.time))
        return self.attempts[-1]

    def may_take_back(self, person, attempt):
        own = self.attempts_of(person)
        shown = [each for each in self.attempts if each in own and each.is_shown]
        is_free = self.may_hand_in(person) and not self.offer_of(person)
        return [attempt] == shown[-1:] and len(own) > 1 and is_free

    # Grades

    def run_the_tests(self, attempts):
        """A result is kept until staff have the class graded by another engine."""
        for attempt in attempts:
            if attempt and attempt.is_readable and (code := attempt.work.code):
                self.scores.setdefault((code, self.last_graded_with), score_of(code, self.engine))

    def grade_the_class(self):
        self.last_graded_with = self.engine
        self.run_the_tests(each for each in self.attempts if each.download and each.stands)

    def tests_of(self, attempt):
        code = attempt.work.code if attempt.is_readable else None
        return self.scores.get((code, self.last_graded_with))

    def mark_of(self, person, attempt):
        """A mark carries forward to later work. One for a member alone beats the team's."""
        own = self.attempts_of(person)
        so_far = own[: own.index(attempt) + 1]
        found = None
        for mark in self.entries("mark"):
            if person not in mark.owners or mark.attempt not in so_far:
                continue
            if found and found.alone and len(mark.owners) > 1:
                continue
            if not found or so_far.index(found.attempt) <= so_far.index(mark.attempt):
                found = mark
        return found

    def new_mark(self, person, attempt, points, alone=False):
        old = self.mark_of(person, attempt)
        alone = bool(old and old.alone) or (alone and len(self.team_of(person)) > 1)
        owners = frozenset([person]) if alone else attempt.owners
        return Mark(owners=owners, attempt=attempt, points=points, alone=alone)

    def waits_for_a_mark(self, person):
        if not (attempt := self.counted(person)):
            return False
        work = attempt.work
        if not (mark := self.mark_of(person, attempt)):
            return bool(work.answer or (work.code and attempt.is_readable))
        marked = mark.attempt.work
        if marked.answer or work.answer:
            return marked.answer != work.answer
        return marked.script != work.script

    def grade_of(self, person, attempt):
        if attempt is None:
            return Grade(attempt=None, tests=None, mark=None, percent_off=0)
        mark = self.mark_of(person, attempt)
        return Grade(
            attempt=attempt,
            tests=self.tests_of(attempt),
            mark=mark and mark.points,
            percent_off=self.percent_for(person, attempt.time),
        )

    # Publishing

    def is_held_back(self, person):
        can_go_on = person in self.enrolled and self.is_extended(person)
        return can_go_on or self.waits_for_a_mark(person)

    def publication(self):
        return {
            person: self.grade_of(person, self.counted(person)) if self.has_row(person) else None
            for person in self.known
            if not self.is_held_back(person)
        }

    def publish(self, number, given):
        self.round = number
        self.changes.append(Change(number, state=PUBLISHED, gives=given))
        for person in given:
            for attempt in self.attempts_of(person):
                attempt.is_shown = True

    def published(self):
        seen = {}
        for change in self.changes:
            seen = {} if change.state == WITHDRAWN else seen | change.gives
        return {person: grade for person, grade in seen.items() if grade}

    def open_requests(self):
        return [each for each in self.entries("asks") if each not in self.entries("answers")]

    def regraded(self, request):
        """An answer publishes its item to the team, for the attempt that each of them sees."""
        given = {}
        for person, seen in self.published().items():
            if person in self.team_of(request.person) and seen.attempt in self.attempts_of(person):
                now = self.grade_of(person, seen.attempt)
                if request.item == WHY and now.mark is not None:
                    given[person] = replace(seen, mark=now.mark)
                elif request.item == CODE and now.tests is not None:
                    given[person] = replace(seen, tests=now.tests)
        return given
