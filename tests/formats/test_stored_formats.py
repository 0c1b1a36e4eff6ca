"""Files written by the first release, which every later one must open. Never regenerate v1/."""

import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from typer.testing import CliRunner

from autograder.bundle import Bundle
from autograder.cli import app
from autograder.course import find_course
from autograder.course.handout import generated
from autograder.engine.confinement.isolation import OWN_CODE
from autograder.gradebook.grades.assignment_grades import open_grades
from autograder.gradebook.opening import open_book
from autograder.intake import open_download
from autograder.result import Outcome, Result, Status
from autograder.student.handout import read_handout
from autograder.workflows.grading.replay import replay

V1 = Path(__file__).parent / "v1"
SECRET = b"a made-up secret"
GRADES = [
    "student,status,score,max_score,area,dice_mean,final,max_final,penalty,why,name,submitted_at",
    "ada,graded,10,10,4,6,11.5,12,0,1.5,Ada Quill,2026-03-01 20:15:00 GMT",
    "ben,graded,6,10,0,6,7.2,12,0.8,,Ben Moss,2026-03-03 09:00:00 GMT",
    "cy,missing,0,10,0,0,,12,,,Cy Reed,",
]
VERSIONS = (
    "course.handout.generated.VERSION",
    "course.config.VERSION",
    "gradebook.grades.policy_file.VERSION",
    "result.RESULT_VERSION",
    "student.handout._VERSION",
    "intake.unpack.MANIFEST_VERSION",
)


@pytest.fixture(params=["this release", "a later release"])
def release(request, monkeypatch):
    """An older number alone is no reason to refuse or to flag a file."""
    if request.param == "a later release":
        for name in VERSIONS:
            monkeypatch.setattr(f"autograder.{name}", 1000)


@pytest.fixture
def course(tmp_path, monkeypatch):
    root = shutil.copytree(V1 / "course", tmp_path / "course")
    (root / ".ltgrade-secret").write_bytes(SECRET)
    monkeypatch.chdir(root)
    return root


def ltgrade(*arguments):
    done = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def assert_grades(course):
    with (course / "grades/mini/grades.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    for row, old in zip(rows, csv.DictReader(GRADES), strict=True):
        assert old.items() <= row.items()
        assert not row["flags"]


def assert_spec(spec):
    assert (spec.name, spec.title) == ("mini", "Rectangles and dice")
    exercises = [(e.name, e.points, e.cpu_seconds, e.memory_mb) for e in spec.exercises]
    assert exercises == [("area", 4, 1, 512), ("dice_mean", 6, 1, 512)]
    assert spec.exercises[0].hints == ("Count the unit squares, row by row.",)
    assert "yaml" in spec.packages


def assert_holds(new, old):
    """`new` may have more keys than `old`, and a higher version."""
    if isinstance(old, dict):
        for key in old.keys() - {"version"}:
            assert_holds(new[key], old[key])
    elif isinstance(old, list):
        for pair in zip(new, old, strict=True):
            assert_holds(*pair)
    else:
        assert new == old


def test_course_folder(release):
    course = find_course(V1 / "course")
    assert (course.title, course.names()) == ("Shapes and dice", ["mini"])
    mini = course.assignment("mini")
    assert_spec(mini.spec)
    assert [(q.name, q.points) for q in mini.questions] == [("why", 2)]
    assert [m.name for m in mini.mistakes] == ["perimeter", "no_six", "exact"]
    assert [a.name for a in mini.alternatives] == ["product", "loop"]
    assert "width * height" not in mini.scripts[0].stub


def test_handout(release):
    folder = V1 / "handout"
    assert_spec(read_handout(folder).spec)
    # Only the record says that these may be removed, and that nobody has edited them.
    stale = generated.differences(folder, {})
    assert [path.name for path in stale] == ["assignment.json", "test_public.py"]
    generated.require_ours(folder, {}, [])


def test_submission(release):
    with open_download(V1 / "submission.zip", "mini") as download:
        (contents,) = (submission.load() for submission in download.submissions)
    assert (contents.main, contents.checksum) == ("mini.py", "27f067f18453")
    assert (contents.flags, contents.notes) == ((), ())
    assert b"return width * height" in contents.files["mini.py"]


def test_result(release):
    result = Result.from_dict(json.loads((V1 / "result.json").read_bytes()))
    assert (result.status, result.score, result.max_score) == (Status.GRADED, 6, 10)
    area = result.exercises[0]
    assert (area.mistake, area.tests[0].outcome) == ("perimeter", Outcome.FAILED)
    assert (area.tests[0].detail.called, area.tests[0].detail.returned) == ("area(3, 4)", "14")


def test_gradebook_under_its_policy(release, course):
    assert "moved" not in ltgrade("export", "mini", "--to", "csv")
    assert_grades(course)
    assert "distance around" in (course / "grades/mini/feedback/ben.html").read_text("utf-8")
    history = ltgrade("history", "mini", "ben")
    for part in ("graded 6/10", "extension 1d 'Was ill'", "area = 2", "Change 6 (undone)", "staff"):
        assert part in history
    assert "ben: final 7.2 -> 4" in ltgrade("undo", "mini", "3")


def test_stored_work_is_graded_again_and_keeps_its_marks(course):
    shutil.copy(V1 / "submission.zip", "ada.zip")
    with (course / "solutions/mini/test_hidden.py").open("a") as file:
        file.write("# changed\n")
    assert "Graded 2" in ltgrade("grade", "mini", "ada.zip", "--jobs", "1")
    assert_grades(course)


def test_json_export_keeps_every_field(course):
    ltgrade("export", "mini", "--to", "json")
    new = json.loads((course / "grades/mini/grades.json").read_bytes())
    assert_holds(new, json.loads((V1 / "export.json").read_bytes()))


def test_bundle_and_the_key_that_a_secret_gives():
    bundle = Bundle.read(V1 / "bundle.json")
    assert_spec(bundle.spec)
    assert bundle == find_course(V1 / "course").assignment("mini").bundle(SECRET)


@pytest.mark.parametrize("student", ["ada", "ben"])
def test_replay_reproduces_the_stored_result(course, student):
    with open_book(course / "grades") as book:
        grades = open_grades(book, course / "grades", "mini", find_course(course))
        again = replay(grades, student, None, OWN_CODE)
    # Version 1 did not group wrong answers by their behaviour.
    exercises = tuple(replace(each, behaviour="") for each in again.run.result.exercises)
    assert exercises == again.recorded.exercises
