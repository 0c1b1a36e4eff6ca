"""What the gate reads off the tests and the manifest about wrong answers that could pass."""

import pytest

from autograder.course import find_course
from autograder.course.gate.loopholes import other_spellings, unmeasured_samples
from autograder.course.gate.verify import verify
from autograder.course.scaffold import init_course, new_assignment

SAMPLE = "check.sample(student.count_heads, 16, 0.25, rng, times=500)"
ONE_CALL = "student.count_heads(np.full(500, 16), 0.25, rng)"


def make(root, sample=SAMPLE, forbid="[]"):
    folder = new_assignment(init_course(root, ()), "hw")
    for name, old, new in (
        ("test_hidden.py", SAMPLE, sample),
        ("assignment.toml", "points = 6", f"points = 6\nforbid = {forbid}"),
    ):
        (folder / name).write_text((folder / name).read_text().replace(old, new))
    return find_course(root).assignment("hw")


@pytest.mark.parametrize(
    ("sample", "defects"),
    [
        (SAMPLE, 0),
        (ONE_CALL, 1),
        (f"{SAMPLE}\n    check.mean({ONE_CALL}, 4, (0, 16))", 1),
        (f"check.array({ONE_CALL}, (500,))", 0),
        (f"{ONE_CALL}\n    assert len(counts) == 500", 0),
    ],
)
def test_a_sample_from_one_call_needs_its_length_checked(tmp_path, sample, defects):
    assert len(list(unmeasured_samples(make(tmp_path, sample)))) == defects


@pytest.mark.parametrize(
    ("forbid", "lacking"),
    [
        ('[".sort"]', ['"numpy.sort"']),
        ('["numpy.sort"]', ['".sort"']),
        ('[".sort", "numpy.sort"]', []),
        ('[".sort", "numpy"]', []),
        ('["sorted", ".fit", "numpy.median"]', []),
    ],
)
def test_a_forbidden_name_with_another_spelling_gets_a_warning(tmp_path, forbid, lacking):
    assignment = make(tmp_path, forbid=forbid)
    warnings = other_spellings(assignment, assignment.spec.exercises)
    assert [each.partition("Add ")[2].split()[0] for each in warnings] == lacking


@pytest.mark.full
def test_the_gate_tells_of_both(tmp_path):
    found = verify(make(tmp_path, ONE_CALL, '[".sort"]'), b"secret")
    assert any("nothing checks the length" in each for each in found.defects)
    assert any("may still use numpy.sort" in each for each in found.warnings)
