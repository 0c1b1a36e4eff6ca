"""What `ltgrade similar` reports: model answers, earlier terms, groups and written answers."""

import base64
import csv
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from copying import AREA, PROSE, RENAMED, REWORDED
from office import DICE, MINICOURSE, Office
from picturing import code_cell, notebook, text_cell
from serving import pdf, photograph, with_answer

from autograder.course import find_course
from autograder.files import digests
from autograder.workflows.grading.grade import grade_class

FORMATS = Path(__file__).parents[1] / "formats"
QUESTION_TEXT = (
    "Explain in your own words why multiplying the two sides of any rectangle gives its area, and "
    "say what changes when one of the sides is not a whole number of units long."
)
MODEL_PROSE = (
    "Doubling either side doubles the figure, so its measure is linear in each of them. The only "
    "function of two lengths like that which gives one for the unit square is their product."
)
WRITTEN = f"""
# %% [markdown] question="why"
# ## Why it works
# {QUESTION_TEXT}
# ### BEGIN SOLUTION
# {MODEL_PROSE}
# ### END SOLUTION
"""
MODEL = "    return width * height\n"
BODY = AREA.split("\n", 2)[2]


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path / "course")


def new_course(root):
    office = Office(shutil.copytree(MINICOURSE, root))
    office.append("assignment.toml", '\n[[questions]]\nname = "why"\ntitle = "Why it works"\n')
    office.append("assignment.toml", "points = 2\n")
    office.append("mini.py", WRITTEN)
    return office


def take_in(office, files, name="mini"):
    """`similar` needs no results, so stop `grade` as soon as it has stored the files."""

    def stop(done, total):
        raise InterruptedError

    for path, content in files.items():
        office.write(f"inbox/{path}", content)
    with suppress(InterruptedError):
        grade_class(find_course(office.root), name, office.inbox, office.out, progress=stop)


def found(office, *options, name="mini"):
    office.run("similar", name, *options)
    with (office.out / name / "copies.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def brief(rows, *columns):
    return sorted(tuple(row[column] for column in ("student", *columns)) for row in rows)


def contents(folder):
    return digests({str(path): path.read_bytes() for path in folder.rglob("*") if path.is_file()})


def test_one_renamed_exercise_of_the_model_is_found(course):
    course.edit("mini.py", MODEL, BODY)
    take_in(course, {"ada.py": RENAMED, "ben.py": DICE})
    assert brief(found(course), "items", "like") == [("ada", "area", "the course's model answer")]


@pytest.mark.full
def test_a_short_answer_is_not_reported_for_being_the_models(course):
    take_in(course, {"ada.py": (course.solution / "mini.py").read_text().partition(WRITTEN)[0]})
    assert found(course) == []


def test_the_one_natural_formula_is_not_reported_for_being_the_models(course):
    """Its evidence is enough beside another answer's, and too little alone."""
    formula = (
        "    diagonal = (width**2 + height**2) ** 0.5\n"
        "    s = (width + height + diagonal) / 2\n"
        "    return 2 * (s - width) * (s - height)\n"
    )
    course.edit("mini.py", MODEL, formula)
    take_in(course, {"ada.py": f"def area(width, height):\n{formula}"})
    assert found(course) == []


@pytest.mark.full
def test_an_alternative_answer_is_found(course):
    course.append("alternatives.py", AREA.replace("def area", "\ndef area__strips"))
    take_in(course, {"ada.py": RENAMED})
    assert brief(found(course), "like") == [("ada", "the course's alternative answer (strips)")]


@pytest.mark.full
def test_a_model_that_has_since_been_rewritten_is_still_found(course):
    course.edit("mini.py", MODEL, BODY)
    take_in(course, {"ada.py": RENAMED})
    course.edit("mini.py", BODY, MODEL)
    assert brief(found(course), "like") == [("ada", "a model answer with which mini was graded")]


@pytest.mark.full
def test_the_public_model_is_found_in_a_course_that_has_its_own(course):
    for path in course.solution.glob("*.*"):
        path.write_text(path.read_text().replace("dice_mean", "sample_sizes"))
    take_in(course, {"ada.py": find_course(None).assignment("concentration").scripts[0].solved})
    assert brief(found(course), "like") == [("ada", "ltgrade's public model answer")]


@pytest.mark.full
def test_copies_of_the_model_are_not_also_a_group(course):
    course.edit("mini.py", MODEL, BODY)
    take_in(course, {"ada.py": RENAMED, "ben.py": AREA})
    assert brief(found(course), "source") == [("ada", "model"), ("ben", "model")]


@pytest.mark.full
def test_a_group_has_one_pair_for_each_further_member(course):
    take_in(course, {f"s{n}.py": AREA.replace("total", f"t{n}") for n in range(20)})
    assert [row["finding"] for row in found(course)] == ["1"] * 20
    assert len((course.folder / "similar.csv").read_text().splitlines()) == 1 + 19


def test_a_written_answer_is_found_by_its_words_and_not_by_the_questions(course):
    texts = {"ada": PROSE, "ben": REWORDED, "cy": QUESTION_TEXT, "dot": QUESTION_TEXT}
    take_in(course, {f"{who}.py": with_answer(DICE, text) for who, text in texts.items()})
    assert brief(found(course), "kind") == [("ada", "written"), ("ben", "written")]


@pytest.mark.full
def test_the_model_answer_to_a_question_is_found_in_a_text_file(course):
    take_in(course, {"ada/mini.py": DICE, "ada/why.txt": MODEL_PROSE.encode("utf-16")})
    assert brief(found(course), "kind", "source") == [("ada", "written", "model")]


@pytest.mark.full
def test_only_identical_documents_are_reported(course):
    files = {"ada/why.pdf": pdf("a"), "ben/my why.pdf": pdf("a"), "cy/why.pdf": pdf("c")}
    files |= {"dot/why.pdf": b"", "eve/why.pdf": b"", "fay/why.md": "No.", "gus/why.md": "No."}
    take_in(course, files | {f"{path.partition('/')[0]}/mini.py": DICE for path in files})
    assert brief(found(course), "kind") == [("ada", "file"), ("ben", "file")]


@pytest.mark.full
def test_a_pasted_photograph_is_the_same_as_its_file(course):
    pasted = f"![mine](data:image/jpeg;base64,{base64.b64encode(photograph()).decode()})"
    files = {"ada/mini.py": with_answer(DICE, pasted), "ben/mini.py": DICE}
    take_in(course, files | {"ben/why.jpg": photograph()})
    assert brief(found(course), "kind") == [("ada", "file"), ("ben", "file")]


@pytest.mark.full
def test_a_plot_that_two_students_code_drew_is_no_finding(course):
    def work(code):
        heading = text_cell("### Your answer: Why it works")
        return notebook(code_cell(DICE.decode()), heading, code_cell(code, 100))

    take_in(course, {"ada/mini.ipynb": work("plot(a)"), "ben/mini.ipynb": work("draw(b)")})
    assert brief(found(course), "kind") == []


def team_download(*teams):
    """Gradescope's download, in which every team has the same code, words and PDF."""
    files = {"submission_metadata.yml": ""}
    for number, team in enumerate(teams, 1):
        people = (f"  - :name: {who.title()}\n    :sid: {who}\n" for who in team)
        files["submission_metadata.yml"] += (
            f"submission_{number}:\n  :submitters:\n{''.join(people)}"
            "  :created_at: 2026-03-01 15:30:10 Z\n"
        )
        files[f"submission_{number}/mini.py"] = with_answer(AREA.encode(), PROSE)
        files[f"submission_{number}/why.pdf"] = pdf("ours")
    return files


@pytest.mark.full
def test_team_mates_are_not_reported_for_their_shared_work(course):
    take_in(course, team_download(("ada", "ben")))
    assert found(course) == []
    assert len((course.folder / "similar.csv").read_text().splitlines()) == 1


@pytest.mark.full
def test_a_team_that_shares_with_an_outsider_is_named_in_full(course):
    take_in(course, team_download(("ada", "ben"), ("cy",)))
    assert brief((row for row in found(course) if row["kind"] == "code"), "name", "like") == [
        ("ada", "Ada", "Cy (cy)"),
        ("ben", "Ben", "Cy (cy)"),
        ("cy", "Cy", "Ada (ada), Ben (ben)"),
    ]


@pytest.mark.full
def test_last_years_work_is_found_under_another_assignments_name(course, tmp_path):
    old = new_course(tmp_path / "old")
    folder = old.solution.rename(old.solution.with_name("week1"))
    (folder / "mini.py").rename(folder / "week1.py")
    take_in(old, {"zed.py": with_answer(AREA.encode(), PROSE)}, "week1")
    take_in(course, {"ada.py": RENAMED, "ben.py": with_answer(DICE, REWORDED)})
    assert brief(found(course, "--earlier", "../old"), "kind", "source", "like") == [
        ("ada", "code", "earlier", "zed in week1 of ../old"),
        ("ben", "written", "earlier", "zed in week1 of ../old"),
    ]


@pytest.mark.full
def test_copies_within_an_earlier_term_are_not_reported(course, tmp_path):
    take_in(new_course(tmp_path / "old"), {"yan.py": RENAMED, "zed.py": AREA})
    take_in(course, {"ada.py": DICE})
    assert found(course, "--earlier", "../old") == []


@pytest.mark.full
@pytest.mark.parametrize("sample", ["v1-term", "v2", "v3-term"])
def test_an_older_gradebook_is_read_and_left_as_it_was(office, tmp_path, sample):
    old = shutil.copytree(FORMATS / sample / "grades", tmp_path / "old")
    before = contents(old)
    assert "Compared with " in office.run("similar", "mini", "--earlier", old)
    assert contents(old) == before


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("nowhere", "There is no gradebook at nowhere"),
        ("grades", "this term's own gradebook"),
        ("inbox/ada.py", "is not a gradebook"),
        ("newer.sqlite", "a newer ltgrade"),
        ("cut.sqlite", "cannot be read"),
    ],
)
@pytest.mark.full
def test_what_is_no_earlier_gradebook_is_refused(office, path, message):
    with closing(sqlite3.connect(office.root / "newer.sqlite")) as book:
        book.execute("PRAGMA user_version = 99")
    office.write("cut.sqlite", (office.out / "gradebook.sqlite").read_bytes()[:9000])
    assert message in office.run("similar", "mini", "--earlier", path, status=1)


@pytest.mark.full
def test_the_cells_of_an_older_imported_handout_are_nobodys_answer(tmp_path):
    """Both students have release 2's long first cell, and otherwise only short answers."""
    office = Office(tmp_path)
    shutil.unpack_archive(FORMATS / "v3-imported" / "course.zip", tmp_path)
    office.write("grades/gradebook.sqlite", (FORMATS / "v3-imported/gradebook.sqlite").read_bytes())
    assert found(office, name="hw") == []


@pytest.mark.full
def test_without_the_courses_copy_it_says_what_was_left_out(office):
    shutil.rmtree(office.solution)
    assert "were left out" in office.run("similar", "mini")
