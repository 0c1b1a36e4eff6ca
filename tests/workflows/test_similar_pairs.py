"""`similar` finds copies among the demo's class, and makes little of what is common."""

import csv
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from office import AREA

from autograder.course import find_course
from autograder.course.handout.contents import handout_files
from autograder.demo.students import CLASS
from autograder.demo.submissions import files_of
from autograder.reading.code_blocks import blocks
from autograder.workflows.grading.similar.fingerprints import every_run, fingerprints, similar_pairs

INDEPENDENT = [p for p in CLASS if p.form in ("py", "ipynb", "windows") and not p.copies]
LONG = """
def area(width, height):
    total = 0  # so far
    for row in range(int(height)):
        total = total + max(width, 0) * 1.0
    return total + (height - int(height)) * width

def dice_mean(n, rng):
    rolls = [1 + int(6 * rng.random()) for _ in range(n)]
    return sum(sorted(rolls)) / len(rolls)
"""


@pytest.fixture(scope="module")
def prints_of():
    assignment = find_course(None).assignment("concentration")
    handout = every_run(blocks(assignment.stub.files))
    return lambda person: fingerprints(blocks(files_of(assignment, person)), handout)


@pytest.fixture(scope="module")
def independent(prints_of):
    return {person.id: prints_of(person) for person in INDEPENDENT}


# Uma's syntax error would stop the disguise, which goes through a syntax tree.
@pytest.mark.parametrize("source", [p for p in INDEPENDENT if p.id != "uma"], ids=lambda p: p.id)
def test_a_disguised_copy_of_anyone_comes_first(source, independent, prints_of):
    copy = replace(source, name="Copy Cat", copies=source.name, form="py", after="")
    first, second, _ = similar_pairs(independent | {"copy": prints_of(copy)})[0]
    assert (first, second) == (source.id, "copy")


def test_an_untouched_handout_has_no_fingerprint():
    stub = blocks(find_course(None).assignment("knn").stub.files)
    assert fingerprints(stub, frozenset())
    assert not fingerprints(stub, every_run(stub))


def test_what_the_whole_class_writes_counts_for_little():
    common = fingerprints(blocks({"a.py": LONG.encode()}), frozenset())
    assert max(pair[2] for pair in similar_pairs(dict.fromkeys(range(200), common))) < 0.01


@given(st.lists(st.frozensets(st.integers(0, 30)), max_size=30))
def test_pairs_are_few_distinct_and_in_order(sets):
    pairs = similar_pairs(dict(enumerate(sets)))
    assert len({pair[:2] for pair in pairs}) == len(pairs) <= 5 * len(sets)
    assert all(a < b and sets[a] & sets[b] and 0 < value < 1 for a, b, value in pairs)
    assert [pair[2] for pair in pairs] == sorted((pair[2] for pair in pairs), reverse=True)


@given(st.one_of(st.binary(), st.text("def x(:\n\r\x0c '\"#@=\\\u2028").map(str.encode)))
def test_any_file_can_be_listed_line_by_line(content):
    for block in blocks({"a.py": content}):
        assert len(block.lines()) == block.text.count("\n") + 1


def test_the_command_writes_the_pairs_and_moves_no_grade(office):
    first, second = LONG.split("\n\n")
    office.write("inbox/=dot.py", LONG)
    office.write("inbox/eve.py", f"{second}\n# Mine.\n{first}".replace("total", "t"))
    office.write("inbox/fay.py", AREA + b"def broken(:\n")
    office.grade()
    before = office.rows()
    assert "=dot and eve" in office.run("similar", "mini")
    with (office.folder / "similar.csv").open(newline="") as file:
        header, top, *_ = csv.reader(file)
    assert header == ["student_a", "student_b", "similarity", "name_a", "name_b", "finding"]
    assert top[:2] == ["'=dot", "eve"] and float(top[2]) > 0.5
    assert office.rows() == before


@pytest.mark.full
def test_two_untouched_notebooks_are_no_pair(office):
    notebook = handout_files(find_course(office.root).assignment("mini"))["mini.ipynb"]
    for student in ("dot", "eve"):
        office.write(f"inbox/{student}.ipynb", notebook)
    office.grade()
    assert "dot and eve" not in office.run("similar", "mini")
