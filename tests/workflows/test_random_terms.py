"""Random terms from downloads, against a model that knows whose each piece of work is.

Work earns as many points as the number that it returns, and each student's numbers are their own.
So a grade says by itself whom it belongs to. tests/terms has the terms that are played on a site.
"""

import json
import shutil
import tempfile
from dataclasses import dataclass, field, replace
from datetime import timedelta
from pathlib import Path

import pytest
from downloads import write
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from lms_class import (
    ASSIGNMENTS,
    CANVAS,
    DEADLINE,
    GRADESCOPE,
    GROUPS,
    MOODLE,
    NAMES,
    PEOPLE,
    START,
    TEAMS,
    VERSIONS,
    Person,
    Upload,
    answer,
    download_files,
    sheet,
)
from office import Office, table


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Every answer has been graded once, and then forgotten, so that no term starts a worker."""
    office = Office(tmp_path_factory.mktemp("terms") / "course")
    for name in ASSIGNMENTS:
        function = f"{name}_answer"
        office.write(
            f"solutions/{name}/assignment.toml",
            f'version = 1\ntitle = "{name}"\n[[exercises]]\nname = "{function}"\ntitle = "F"\n'
            'points = 63\n[[questions]]\nname = "why"\ntitle = "Why"\npoints = 1\n',
        )
        model = "    ### BEGIN SOLUTION\n    return 63\n    ### END SOLUTION\n"
        office.write(f"solutions/{name}/{name}.py", f"def {function}():\n{model}")
        test = '@pytest.mark.exercise("{0}", points={1})\ndef test_{1}(student):\n'
        test += "    assert student.{0}() & {1}\n"
        for file, bits in (("public", [1]), ("hidden", [2, 4, 8, 16, 32])):
            tests = "".join(test.format(function, bit) for bit in bits)
            office.write(f"solutions/{name}/test_{file}.py", f"import pytest\n{tests}")
        works = {f"s{n}/hw.py": answer(name, n) for n in range(1, 8 * VERSIONS + 1)}
        works["other/hw.py"] = answer("other", 0)
        office.run("grade", name, write(works, office.root, "zip", name), "--no-pages")
    office.forget_class()
    office.write(
        "policy.toml",
        f'version = 1\n[defaults]\ntimezone = "UTC"\ndeadline = {DEADLINE}\n'
        "penalties = [{ after_hours = 0, percent = 50 }]\n",
    )
    return office.root


@dataclass
class Download:
    assignment: str
    number: int
    path: Path
    uploads: list
    listed: list = field(default_factory=list)


@dataclass
class Change:
    assignment: str
    number: int
    person: Person
    upload: Upload | None = None  # None for an extension
    points: float = 0
    alone: bool = False  # whether the rest of the team is left out


def passing_for(person, assignment):
    """List them, and a namesake whose number in the LMS is their student id.

    With both the name and the number alike, a download that has no other id is taken for theirs.
    """
    numbers = {p: p.canvas if assignment == CANVAS else p.participant(assignment) for p in PEOPLE}
    doubles = [p for p in PEOPLE if (p.name, numbers[p]) == (person.name, person.sid)]
    return [person, *doubles] if assignment in (CANVAS, MOODLE) else [person]


people = st.sampled_from(PEOPLE)


class Term(RuleBasedStateMachine):
    template = assignments = None

    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.office = Office(shutil.copytree(self.template, Path(self.folder.name, "course")))
        self.enrolled = list(PEOPLE)
        self.clock = START
        self.files = 0
        self.uploads = {name: {} for name in ASSIGNMENTS}
        self.downloads = []
        self.wrong = []
        self.changes = []
        self.graded = set()

    def teardown(self):
        self.folder.cleanup()

    def grade(self, assignment, files, roster=None):
        self.files += 1
        path = write(files, self.office.root, "zip", f"download{self.files}")
        options = ["--roster", self.office.write("roster.csv", roster)] if roster else []
        self.office.run("grade", assignment, path, "--no-pages", *options)
        self.graded.add(assignment)
        return self.office.sql("SELECT max(id) FROM downloads")[0][0], path

    @initialize(senders=st.sets(people, min_size=1))
    def the_term_starts_with_everyone_on_a_roster(self, senders):
        """Without that, a namesake who is on no list could not be told from one who is."""
        self.new_download(GRADESCOPE, {PEOPLE[4]}, "plain")
        self.new_download(self.assignments[1], senders, None)

    @rule(
        which=st.integers(0, 2),
        senders=st.sets(people, min_size=1),
        kind=st.sampled_from([None, "plain", "canvas"]),
    )
    def students_hand_in_and_staff_grade(self, which, senders, kind):
        self.new_download(self.assignments[min(which, 1)], senders, kind)

    def new_download(self, assignment, senders, kind):
        self.clock += timedelta(hours=7)
        latest = self.uploads[assignment]
        for owner in {person.owner(assignment) for person in senders}:
            number = latest[owner].number + 1 if owner in latest else 0
            if number < VERSIONS:
                latest[owner] = Upload(owner, number, self.clock)
        uploads = sorted(latest.values(), key=lambda upload: upload.owner)
        kind = "moodle" if assignment in (MOODLE, TEAMS) else kind
        files = download_files(assignment, uploads, lambda u: answer(assignment, u.score))
        listed = list(self.enrolled) if kind else []
        roster = kind and sheet(kind, assignment, listed, uploads)
        self.downloads.append(
            Download(assignment, *self.grade(assignment, files, roster), uploads, listed)
        )

    @rule(person=people)
    def somebody_leaves_or_returns(self, person):
        self.enrolled = sorted({*self.enrolled} ^ {person} or PEOPLE, key=lambda p: p.index)

    @rule(data=st.data(), copied=st.booleans())
    def an_old_download_is_graded_again(self, data, copied):
        old = data.draw(st.sampled_from(self.downloads))
        if copied and old.assignment in (CANVAS, GRADESCOPE):
            self.files += 1
            path = shutil.copy(old.path, old.path.with_name(f"copy{self.files}.zip"))
            self.office.run("grade", old.assignment, path, "--no-pages")
            number = self.office.sql("SELECT max(id) FROM downloads")[0][0]
            self.downloads.append(Download(old.assignment, number, path, old.uploads))
        else:
            self.office.run("grade", old.assignment, old.path, "--no-pages")

    @rule(data=st.data())
    def another_weeks_work_is_graded(self, data):
        old = data.draw(st.sampled_from(self.downloads))
        files = download_files(old.assignment, old.uploads, lambda _: answer("other", 0))
        self.wrong.append(Download(old.assignment, *self.grade(old.assignment, files), []))

    @precondition(lambda self: self.wrong or len(self.downloads) > 2)
    @rule()
    def a_download_is_taken_back(self):
        download = (self.wrong or self.downloads).pop()
        self.office.run("undo", download.assignment, f"d{download.number}")

    @rule(person=people)
    def a_roster_gives_an_id_another_name(self, person):
        """The course's roster waits for an answer. An assignment's gives the stranger no work."""
        listed = [replace(p, name="Hal Hart") if p == person else p for p in PEOPLE]
        text = sheet("plain", GRADESCOPE, listed).replace(person.email, "hal@example.edu")
        path = self.office.write("stranger.csv", text)
        assert "question" in self.office.run("roster", path, status=1)
        self.office.run("grade", GRADESCOPE, self.downloads[0].path, "--roster", path, "--no-pages")
        (row,) = (row for row in self.rows(GRADESCOPE) if row["name"] == "Hal Hart")
        assert row["status"] == "missing"
        assert "an id in common" in row["flags"]
        self.each_grade_is_its_own_students_and_nobodys_is_lost()
        number = self.office.sql("SELECT max(id) FROM downloads")[0][0]
        self.office.run("undo", GRADESCOPE, f"d{number}")

    @rule(data=st.data(), points=st.sampled_from([0.25, 0.5, None]), alone=st.booleans())
    def staff_mark_or_extend(self, data, points, alone):
        rows = [
            (name, row)
            for name in sorted(self.graded)
            for row in self.rows(name)
            if row["score"] != "0"
        ]
        assignment, row = data.draw(st.sampled_from(rows))
        owners = self.people_of(assignment, row)
        if len(owners) == 1 and (upload := self.counted(assignment, *owners)):
            command = ["mark", "why", points] if points else ["extend", "30d"]
            command += ["--alone"] * alone
            said = self.office.run(command[0], assignment, row["student"], *command[1:])
            if points:
                old = self.mark(assignment, *owners)
                has_mates = bool(self.mates(assignment, *owners))
                alone = bool(old and old.alone) or (alone and has_mates)
            if "as change" in said:
                number = int(said.partition("as change ")[2].partition(".")[0])
                change = Change(
                    assignment=assignment,
                    number=number,
                    person=owners[0],
                    upload=points and upload,
                    points=points,
                    alone=alone,
                )
                self.changes.append(change)

    @precondition(lambda self: self.changes)
    @rule(data=st.data())
    def a_change_is_undone(self, data):
        change = self.changes.pop(data.draw(st.integers(0, len(self.changes) - 1)))
        self.office.run("undo", change.assignment, change.number)

    # The model

    def standing(self, assignment):
        return [download for download in self.downloads if download.assignment == assignment]

    def attempts(self, assignment, person):
        downloads = self.standing(assignment)
        if assignment == TEAMS and not any(person in download.listed for download in downloads):
            return []
        return [u for d in downloads for u in d.uploads if u.owner == person.owner(assignment)]

    def counted(self, assignment, person):
        return max(self.attempts(assignment, person), key=lambda u: u.time, default=None)

    def mates(self, assignment, person):
        team = (p for p in PEOPLE if p.owner(assignment) == person.owner(assignment))
        return [p for p in team if p != person and self.attempts(assignment, p)]

    def mark(self, assignment, person):
        """A mark is the whole team's, but one that was given to a member alone comes first."""
        attempts = self.attempts(assignment, person)
        marks = [c for c in self.changes if c.assignment == assignment and c.upload in attempts]
        own = [c for c in marks if c.alone and c.person == person]
        return next(reversed(own or [c for c in marks if not c.alone]), None)

    def is_extended(self, assignment, person):
        last = {c.person: c for c in self.changes if c.assignment == assignment and not c.upload}
        shared = (last[p] for p in self.mates(assignment, person) if p in last)
        return person in last or any(not change.alone for change in shared)

    def is_settled(self, assignment, person):
        """No work has a written answer, so a grade waits for a mark on the work that counts."""
        mark = self.mark(assignment, person)
        return bool(mark) and mark.upload == self.counted(assignment, person)

    def final(self, assignment, person):
        upload = self.counted(assignment, person)
        mark = self.mark(assignment, person)
        # Canvas gives no time, and Moodle gives one only for those on its worksheet.
        listed = (p for d in self.standing(assignment) if upload in d.uploads for p in d.listed)
        timed = assignment == GRADESCOPE or (
            assignment != CANVAS and any(p.owner(assignment) == upload.owner for p in listed)
        )
        late = timed and upload.time > DEADLINE and not self.is_extended(assignment, person)
        return (upload.score + (mark.points if mark else 0)) * (0.5 if late else 1)

    def rows(self, assignment):
        return list(self.office.rows(assignment).values())

    def people_of(self, assignment, row):
        """Those whom the row's id could mean, and whose work has the row's score."""
        text = row["student"].rpartition("-")[2].partition("~")[0]
        return [
            p
            for p in PEOPLE
            if text in (p.sid, p.canvas, p.participant(assignment))
            and set(row["name"].lower().replace(" ", "")) == set(p.name.lower().replace(" ", ""))
            and (int(row["score"]) - 1) // VERSIONS == p.owner(assignment)
        ]

    @invariant()
    def each_grade_is_its_own_students_and_nobodys_is_lost(self):
        for assignment in self.graded:
            found = []
            for row in self.rows(assignment):
                if row["status"] == "graded" and row["student"] not in self.groups_alone(
                    assignment
                ):
                    owners = self.people_of(assignment, row)
                    assert owners, f"{row} has somebody else's work"
                    finals = [self.final(assignment, person) for person in owners]
                    assert float(row["final"]) in finals, row
                    found.append(owners[finals.index(float(row["final"]))])
            assert len(found) == sum(bool(self.attempts(assignment, p)) for p in PEOPLE)

    def groups_alone(self, assignment):
        """The rows of groups that no worksheet has listed a member of."""
        names = {name for name, _ in GROUPS.values()}
        return [row["student"] for row in self.rows(assignment) if row["name"] in names]

    @invariant()
    def each_export_gives_each_student_their_own_grade_once_it_is_settled(self):
        assignment = self.assignments[1]
        to = ("sheet", "file", "moodle", "json")[(self.files + len(self.changes)) % 4]
        everything = self.exported(assignment, to, "--partial")
        for person, grade in everything:
            assert grade == self.final(assignment, person), (person, to)
        if everything:
            settled = [pair for pair in everything if self.is_settled(assignment, pair[0])]
            sent = self.exported(assignment, to)
            assert set(sent) <= set(settled), to
            # Only a namesake's grade may wait for more: for staff to say whose it is.
            for person, _ in set(settled) - set(sent):
                assert NAMES.count(person.name) > 1, (person, to)
                assert "Questions" in self.office.run("people"), (person, to)

    def exported(self, assignment, to, *more):
        office = self.office
        folder = self.office.out / assignment
        if to == "json":
            office.run("export", assignment, "--to", "json")
            records = json.loads((folder / "grades.json").read_text())["students"]
            finals = [record["final"] for record in records]
            assert finals == [
                (row["final"] and float(row["final"])) or None for row in self.rows(assignment)
            ]
            return []
        lms = "moodle" if to == "moodle" and assignment in (MOODLE, TEAMS) else "canvas"
        given = office.write("export.csv", sheet(lms, assignment, self.enrolled))
        options = ["--sheet", given] if to != "file" else []
        said = office.run("export", assignment, "--to", lms, *options, *more, status=None)
        if "Wrote" not in said:
            assert "No student" in said or "would not know" in said
            return []
        header, *rows = table(folder / f"{lms}.csv")
        if lms == "moodle":
            by_id = {f"Participant {p.participant(assignment)}": p for p in PEOPLE}
            pairs = [(by_id[row[0]], row[header.index("Grade")]) for row in rows]
        else:
            by_id = {("ID", p.canvas): p for p in PEOPLE} | {("SIS", p.sid): p for p in PEOPLE}
            by_id |= {("SIS", p.email): p for p in PEOPLE}
            pairs = [
                (by_id[("ID", r[1]) if r[1] else ("SIS", r[2] or r[3])], r[-1]) for r in rows[1:]
            ]
        sent = []
        for person, grade in pairs:
            if not grade:
                continue
            if assignment == TEAMS and not self.attempts(TEAMS, person):
                self.check_is_their_groups(person, grade)
            else:
                sent.append((person, float(grade)))
        return sent

    def check_is_their_groups(self, person, grade):
        """A sheet may name a member of a group whom no stored worksheet did."""
        uploads = [
            u for d in self.standing(TEAMS) for u in d.uploads if u.owner == person.owner(TEAMS)
        ]
        assert float(grade) in [upload.score for upload in uploads]

    @invariant()
    def no_total_mixes_two_students(self):
        for row in self.office.totals().values():
            finals = {name: float(row[name]) for name in self.graded if row[name]}
            owners = [
                p
                for p in PEOPLE
                if all(
                    any(self.attempts(n, q) and self.final(n, q) == f for q in passing_for(p, n))
                    for n, f in finals.items()
                )
            ]
            assert owners or row["name"].startswith("Team"), f"{row} mixes two students' grades"


@pytest.mark.full
@pytest.mark.parametrize("second", [CANVAS, MOODLE, TEAMS])
def test_no_grade_ever_lands_on_another_student(course, second):
    Term.template = course
    Term.assignments = [GRADESCOPE, second]
    quick = settings(
        max_examples=settings().max_examples // 5, stateful_step_count=15, phases=[Phase.generate]
    )
    run_state_machine_as_test(Term, settings=quick)


@pytest.mark.full
def test_a_member_whom_the_last_worksheet_lacks_has_the_penalty_of_their_team(course):
    Term.template = course
    Term.assignments = [GRADESCOPE, TEAMS]
    term = Term()
    for _ in range(3):
        term.new_download(TEAMS, {PEOPLE[0]}, None)
    term.somebody_leaves_or_returns(person=PEOPLE[4])
    term.new_download(TEAMS, {PEOPLE[0]}, None)
    # The team's fourth upload earns 28, and is the first that is late.
    assert [row["final"] for row in term.rows(TEAMS) if row["score"] == "28"] == ["14"] * 3
    term.teardown()
