"""How often `similar` finds a copy, and how often it reports work that is independent.

    python benchmarks/copies.py

The independent answers are the alternatives of the built-in course, which are right, and those in
wrong_answers/, which have one fault each. Models wrote both.
"""

import ast
import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from answer_sets import read_answers

from autograder.course import Assignment, find_course
from autograder.reading.code_blocks import blocks
from autograder.workflows.grading.similar.groups import find_groups
from autograder.workflows.grading.similar.handout import Handout
from autograder.workflows.grading.similar.models import Models, is_a_finding
from autograder.workflows.grading.similar.passages import CODE, Passages

HERE = Path(__file__).parent
CLASS_SIZE = 300


def disguised(source: str, rng: random.Random, edits: float) -> str:
    """Rename the variables of each function, and edit this share of the functions."""
    tree = ast.parse(source)
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
        parameters = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
        own = sorted({node.id for node in names if isinstance(node.ctx, ast.Store)} - parameters)
        new = {name: f"v{rng.randrange(10**6)}" for name in own}
        for node in names:
            node.id = new.get(node.id, node.id)
        if rng.random() < edits:
            _edit(function, rng)
    return ast.unparse(tree)


def _edit(function: ast.FunctionDef, rng: random.Random) -> None:
    """Add a line, name the result, or swap the two sides of a product or a sum."""
    kind = rng.randrange(3)
    last = function.body[-1]
    products = [
        node
        for node in ast.walk(function)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Add)
    ]
    if kind == 0 and products:
        product = rng.choice(products)
        product.left, product.right = product.right, product.left
    elif kind == 1 and isinstance(last, ast.Return) and last.value:
        function.body[-1:] = ast.parse(f"result = {ast.unparse(last.value)}\nreturn result").body
    else:
        line = ast.parse(f"unused = {rng.randrange(1000)}").body[0]
        function.body.insert(rng.randrange(len(function.body)) + 1, line)


def _independent(assignment: Assignment, handout: Handout) -> dict[str, list[Passages]]:
    """Make works of which no two have the same answer, from each of the two sources."""
    pools: dict[str, dict[str, list]] = {"right": defaultdict(list), "wrong": defaultdict(list)}
    for each in assignment.alternatives:
        name = each.work.entries[each.exercise]
        answer = handout.answer(blocks(each.work.files), each.exercise, name)
        pools["right"][each.exercise].append(answer)
    paths = sorted(HERE.glob(f"wrong_answers/*/{assignment.spec.name}.txt"))
    # In the sets of full_points.py, several answers are often one piece of code with other faults.
    for path in (each for each in paths if not each.parent.name.startswith("course_")):
        for name, _, code in read_answers(path):
            if answer := handout.code(blocks({"a.py": code.encode()})).get(name):
                pools["wrong"][name].append(answer)
    return {
        source: [
            {item: own[n] for item, own in pool.items() if n < len(own)}
            for n in range(max(map(len, pool.values())))
        ]
        for source, pool in pools.items()
    }


def _trials(assignment: Assignment, rng: random.Random) -> Iterator[tuple[str, bool]]:
    handout = Handout(assignment.spec, [assignment.stub.files])
    models = Models(handout, ())
    models.add_code(assignment.model.files, "the model")
    source = "\n".join(script.solved for script in assignment.scripts)

    def copy(edits: float) -> Passages:
        return handout.code(blocks({"a.py": disguised(source, rng, edits).encode()}))

    def is_reported(work: Passages) -> bool:
        return is_a_finding(CODE, models.alike(work))

    for edits, how in ((0, "renamed"), (1, "renamed, with an edit in every function")):
        work = copy(edits)
        yield f"Found: the whole model, {how}", is_reported(work)
        for item in work:
            yield f"Found: one exercise of the model, {how}", is_reported({item: work[item]})
            for other in (each for each in work if each < item):
                two = {item: work[item], other: work[other]}
                yield f"Found: two exercises of the model, {how}", is_reported(two)

    independent = _independent(assignment, handout)
    for kind, works in independent.items():
        for work in works:
            yield f"False alarm: a work of {kind} answers is like the model", is_reported(work)
            for item, own in work.items():
                yield f"False alarm: a {kind} answer is like the model", is_reported({item: own})
        groups = find_groups(CODE, works)
        grouped = {number for group in groups for number in (group.leader, *group.members)}
        for number in range(len(works)):
            yield f"False alarm: a work of {kind} answers is in a group", number in grouped

    pool = defaultdict(list)
    for work in (*independent["right"], *independent["wrong"]):
        for item, own in work.items():
            pool[item].append(own)
    copies = [copy(edits=0.3) for _ in range(200)]
    for size in (3, 30, 200):
        rest = range(CLASS_SIZE - size)
        others = [{item: rng.choice(own) for item, own in pool.items()} for _ in rest]
        groups = find_groups(CODE, copies[:size] + others)
        ring = set(range(size))
        touched = [own for group in groups if (own := {group.leader, *group.members}) & ring]
        best = max(touched, key=lambda own: len(own & ring), default=set())
        yield f"Found: {size} copies among {CLASS_SIZE} are all in one group", best >= ring
        yield f"Found: {size} copies among {CLASS_SIZE} are in no other group", len(touched) == 1
        for number in range(size, CLASS_SIZE):
            yield f"False alarm: another work joins the group of {size}", number in best


if __name__ == "__main__":
    course = find_course(HERE.parent)
    generator = random.Random(0)
    tally: dict[str, Counter[bool]] = defaultdict(Counter)
    # The other assignments have no set of independent answers.
    answered = {path.stem for path in HERE.glob("wrong_answers/tuning_4/*.txt")}
    for assignment_name in filter(answered.__contains__, course.names()):
        for measure, outcome in _trials(course.assignment(assignment_name), generator):
            tally[measure][outcome] += 1
    print("| Measure | Measured |\n|---|---|")
    for measure in sorted(tally, key=lambda each: each.startswith("False")):
        print(f"| {measure} | {tally[measure][True]:,} of {tally[measure].total():,} |")
