"""Proofs in steps: what a TA writes, what students get, and what their orders earn."""

import json
import re
from functools import cache
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from autograder.bundle import Bundle, Work
from autograder.course import find_course
from autograder.course.gate.verify import verify
from autograder.course.handout.contents import handout_files
from autograder.course.scaffold import init_course, new_assignment
from autograder.engine.checks.steps import StepRule, faults, share_earned
from autograder.engine.workers.worker import Worker
from autograder.errors import UserError
from autograder.files import write_file
from autograder.result import Outcome

NAME = "markov_proof"
STARTS = {
    "indicator": "Let",
    "below": "In both cases, $t I",
    "mean": "The mean",
    "conclude": "Taking",
    "above": "In both cases, $X",
}
RIGHT = ["indicator", "below", "mean", "conclude"]


def make(folder, *edits):
    """The example that `ltgrade new` writes, with each (file, old, new) applied."""
    if not (folder / "solutions").exists():
        new_assignment(init_course(folder, ()), "hw", ["steps"])
    for file, old, new in edits:
        path = folder / "solutions/hw" / file
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
    return find_course(folder).assignment("hw")


def labels(assignment):
    (exercise,) = assignment.spec.exercises
    pairs = ((name, step) for name in STARTS for step in exercise.steps)
    return {name: step.label for name, step in pairs if step.text.startswith(STARTS[name])}


def graded(worker, answer, variant=0):
    work = Work({"hw.py": f"{NAME} = {answer}".encode()}, variant=variant)
    return worker.grade(work).result.exercises[0]


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return make(tmp_path_factory.mktemp("steps"))


@pytest.fixture(scope="module")
def worker(assignment, tmp_path_factory):
    path = tmp_path_factory.mktemp("stored") / "bundle.json"
    path.write_bytes(assignment.bundle(b"secret").to_json())
    with Worker(Bundle.read(path)) as started:
        yield started


@pytest.mark.parametrize(
    ("order", "score", "said"),
    [
        ("indicator below mean conclude", 3, "^$"),
        ("indicator mean below conclude", 3, "^$"),
        # Each change costs a quarter of the 3 points, and a move takes two.
        ("below indicator mean conclude", 1.5, r"Step {below} .* step {indicator} .* comes later"),
        ("indicator below conclude", 2.25, r"Step {conclude} .* step {mean} .* you left out"),
        ("indicator below mean", 2.25, r"lacks 1 step\. It could go on with step {conclude}"),
        ("indicator above below mean conclude", 2.25, r"Step {above} .* It fails at \$X = 2t\$"),
        ("indicator below mean mean conclude", 2.25, r"Step {mean} stands in your proof twice"),
        ("above", 0, r"lacks 4 steps.* It fails"),
    ],
)
def test_an_order_earns_its_share_and_is_told_why(assignment, worker, order, score, said):
    known = labels(assignment)
    result = graded(worker, [known[name] for name in order.split()])
    assert result.score == score
    assert re.search(said.format(**known), result.tests[-1].reason)


def test_the_case_of_a_label_and_the_kind_of_list_do_not_matter(assignment, worker):
    order = tuple(f" {labels(assignment)[name].lower()}" for name in RIGHT)
    assert graded(worker, order).score == 3


@pytest.mark.parametrize("answer", ['"A2B, C3D"', '{"A2B", "C3D"}', "[1, 2]", '[["A2B"]]'])
def test_what_is_no_list_of_labels_is_told_so_in_a_public_test(worker, answer):
    result = graded(worker, answer)
    assert result.score == 0
    assert "must be a list of labels" in result.tests[0].reason


def test_a_mistyped_label_is_named_in_a_public_test_and_costs_two_changes(assignment, worker):
    result = graded(worker, [labels(assignment)[name] for name in RIGHT[:3]] + ["OOPS"])
    assert (result.tests[0].reason, result.score) == ("No step has the label 'OOPS'.", 1.5)


def test_the_stub_is_not_attempted(assignment, worker):
    assert worker.grade(assignment.stub).result.exercises[0].outcome is Outcome.NOT_ATTEMPTED


def test_a_check_with_full_feedback_tells_a_right_order_from_no_other(assignment):
    order = [labels(assignment)[name] for name in RIGHT]
    with Worker(assignment.bundle(b"secret").practice(full=True)) as practice:
        assert graded(practice, order) == graded(practice, order[::-1])


def test_the_handout_has_no_id_no_reason_and_no_right_order(assignment):
    everything = b"".join(handout_files(assignment).values()).decode()
    assert not re.search(r"indicator|conclude|It fails", everything)
    ids = {label: name for name, label in labels(assignment).items()}
    listed = [ids[label] for label in re.findall(r"\*\*(\w+)\.\*\*", assignment.scripts[0].stub)]
    assert sorted(listed) == sorted(STARTS)
    listed.remove("above")
    assert (listed[0], listed[-1]) != ("indicator", "conclude")


def test_labels_outlast_a_new_text_and_a_new_step(assignment, tmp_path):
    more = ("assignment.toml", "steps = [", 'steps = [{ id = "x", text = "So.", wrong = "No." },')
    changed = make(tmp_path, ("assignment.toml", "otherwise", "if not"), more)
    assert labels(changed) == labels(assignment)


def chain(root, ids):
    """An assignment with no file but its manifest, whose proof has each step after the last."""
    steps = [
        f'{{ id = "{name}", text = "Text {n}.", after = {json.dumps(ids[:n][-1:])} }}'
        for n, name in enumerate(ids)
    ]
    table = (
        f'name = "long"\ntitle = "Long"\npoints = 1\nkind = "steps"\nsteps = [{",".join(steps)}]'
    )
    manifest = f'version = 1\ntitle = "T"\n[[exercises]]\n{table}'
    write_file(root / "solutions/hw/assignment.toml", manifest.encode())
    return find_course(root).assignment("hw")


def test_a_manifest_alone_is_a_whole_assignment(tmp_path):
    ids = ["".join(letters) for letters in permutations("abcde")][:100]
    assignment = chain(tmp_path, ids)
    verified = verify(assignment, b"0123456789abcdef")
    assert (verified.defects, verified.warnings) == ((), ())
    assert len({step.label for step in assignment.spec.exercises[0].steps}) == len(ids)


def test_the_gate_refuses_ids_that_count_the_steps(tmp_path):
    (defect,) = verify(chain(tmp_path, ["s1", "s2", "s3"]), b"0123456789abcdef").defects
    assert "the ids of long count its steps" in defect


def test_a_proof_that_is_taken_keeps_its_labels_and_has_its_points_scaled(assignment, tmp_path):
    make(tmp_path)
    table = f'{{ name = "{NAME}", from = "hw", points = 8 }}'
    manifest = f'version = 1\ntitle = "T"\nexercises = [{table}]'
    write_file(tmp_path / "solutions/taker/assignment.toml", manifest.encode())
    taker = find_course(tmp_path).assignment("taker")
    with Worker(taker.bundle(b"secret")) as taking:
        assert graded(taking, [labels(assignment)[name] for name in RIGHT[:3]]).score == 6


def test_a_variant_fills_in_the_steps_and_the_feedback(tmp_path):
    make(tmp_path)
    (tmp_path / "solutions/hw/variants.py").write_text(
        "def parameters(rng):\n    return {'t': int(rng.integers(10, 99))}\n"
    )
    varied = make(
        tmp_path,
        ("assignment.toml", "order =", "variants = 2\norder ="),
        ("assignment.toml", "X = 2t", "X > {{ t }}"),
        ("assignment.toml", "otherwise", "below {{ t }}"),
        ("hw.py", "import numpy as np", '# %% tags=["parameters"]\nt = 1'),
    )
    t = varied.variants[1]["t"]
    files = handout_files(varied.for_variant(2))
    assert all(f"0 below {t}.".encode() in files[each] for each in ("hw.py", "assignment.json"))
    with Worker(varied.bundle(b"secret")) as own:
        assert f"$X > {t}$" in graded(own, [labels(varied)["above"]], 2).tests[-1].reason


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("assignment.toml", '"below", "mean"]', '"below", "maen"]', "no step. Did you mean mean"),
        ("assignment.toml", '"below", "mean"]', '"below", "above"]', "above, which is wrong"),
        ("assignment.toml", 'id = "above"', 'id = "below"', "below is used twice"),
        (
            "assignment.toml",
            '"indicator", t',
            '"indicator", after = ["mean"], t',
            "is after mean is",
        ),
        ("assignment.toml", r"$X \le t I$", r"$t I  \le X$", "below and above read the same"),
        ("assignment.toml", 'kind = "steps"', "", "only a proof has steps"),
        ("assignment.toml", "wrong = 'It fails at $X = 2t$.'", "wrong = ''", "it is empty"),
        ("hw.py", "= ...", '= ["A"]', r"hw.py, line \d+: .* Write only `markov_proof = ...`"),
    ],
)
def test_a_slip_of_the_author_is_refused_with_its_cause(tmp_path, file, old, new, said):
    with pytest.raises(UserError, match=said):
        make(tmp_path, (file, old, new))


@st.composite
def proofs(draw):
    true = "ABCDE"[: draw(st.integers(2, 5))]
    after = {x: draw(st.sets(st.sampled_from(true[:i]))) if i else () for i, x in enumerate(true)}
    rules = {x: StepRule(x, sorted(after[x])) for x in true} | {"W": StepRule("W", wrong="No.")}
    any_labels = st.lists(st.sampled_from([*rules, "?"]), max_size=8)
    return rules, draw(st.permutations(true) | any_labels)


@cache
def changes(ours, theirs):
    """The fewest deletions and insertions, by their definition."""
    if not (ours and theirs):
        return len(ours) + len(theirs)
    if ours[0] == theirs[0]:
        return changes(ours[1:], theirs[1:])
    return 1 + min(changes(ours[1:], theirs), changes(ours, theirs[1:]))


@settings(max_examples=300)
@given(proofs())
def test_the_share_is_that_of_the_nearest_of_all_right_orders(proof):
    rules, order = proof
    true = [label for label in rules if label != "W"]
    right = [
        each
        for each in permutations(true)
        if all(set(rules[x].after) <= set(each[:i]) for i, x in enumerate(each))
    ]
    nearest = min(changes(tuple(order), each) for each in right)
    assert share_earned(order, rules) == pytest.approx(max(0, 1 - nearest / len(true)))
    assert bool(list(faults(order, rules))) == (nearest > 0)
