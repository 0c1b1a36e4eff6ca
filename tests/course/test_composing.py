"""Taking exercises and questions from other assignments, with two small made-up sources."""

import ast
import re
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from office import MINICOURSE, Office

from autograder.bundle import Work
from autograder.course import find_course
from autograder.course.composing.references import numbers_in, renumbered
from autograder.course.course import Shelf
from autograder.course.gate.verify import verify
from autograder.engine.workers.worker import Worker
from autograder.errors import UserError

# `show`, `SIDES`, `sizes` and `test_example` stand in both sources, and mean other things there.
SHAPES = {
    "assignment.toml": """version = 1
title = "Shapes"
cpu_seconds = 3

[[exercises]]
name = "square"
title = "Squares"
points = 3
hints = ["Multiply."]

[[exercises]]
name = "fence"
title = "Fences"
points = 2
hints = ["Count the `SIDES`."]

[[exercises]]
name = "cube"
title = "Cubes"
points = 2
hints = ["Start from exercise 1."]

[[exercises]]
name = "longest"
kind = "variable"
title = "The longest side"
points = 1
hints = ["Read the file."]

[[questions]]
name = "growth"
title = "Growth"
points = 3
rubric = [
    { id = "why", points = 2, text = "Cites exercise 3." },
    { id = "how", points = 1, text = "Ends." },
]
""",
    "shapes.py": '''# %% [markdown] tags=["introduction"]
# # Shapes
#
# There are four exercises.

# %% [markdown]
# All sides are positive.

# %%
import numpy as np

# %% [markdown]
# ## 1. Squares
#
# A square has `SIDES` sides.

# %%
SIDES = 4

### BEGIN SOLUTION
def _times(a, b):
    return float(np.prod([a, b]))
### END SOLUTION


def square(side):
    """The area."""
    ### BEGIN SOLUTION
    return _times(side, side)
    ### END SOLUTION


# %% [markdown]
# ## 2. Fences
#
# Multiply by `SIDES`.

# %%
def fence(side):
    """The way around."""
    ### BEGIN SOLUTION
    return _times(SIDES, side)
    ### END SOLUTION


# %% [markdown]
# ## 3. Cubes
#
# Stack the squares of exercise
# 1.

# %%
def cube(side):
    """The volume."""
    ### BEGIN SOLUTION
    return side * side * side
    ### END SOLUTION


# %% [markdown]
# ## 4. The longest side
#
# Which is the longest in `data/sides.txt`?

# %%
### BEGIN SOLUTION
longest = np.loadtxt("data/sides.txt").max()
### END SOLUTION

# %% [markdown]
# ## The figure
#
# It uses exercises 2 and 3.

# %%
def show(SIDES=SIDES):
    print(f"{fence(SIDES)} and {cube(2)}")


if __name__ == "__main__":
    try:
        show()
    except NotImplementedError:
        print("Finish exercises 2 and 3.")

# %% [markdown]
# ## Growth
#
# Which grows faster in the figure?
#
# ### BEGIN SOLUTION
# The volume, by the third power in its formula.
# ### END SOLUTION
''',
    "test_public.py": '''import pytest

EXAMPLE = 5


@pytest.mark.exercise("square", points=1)
def test_example(student, check):
    check.equal(student.square(EXAMPLE), 25)


@pytest.mark.exercise("fence", points=1)
def test_fence(student, check):
    check.equal(student.fence(EXAMPLE), 20)


@pytest.mark.exercise("cube", points=1)
def test_cube(student, check):
    """Five times the example of exercise 1."""
    check.equal(student.cube(EXAMPLE), 125)
''',
    "test_hidden.py": """import pytest
from formulas_of_shapes import power

CASES = [2]
CASES.append(7)


@pytest.fixture
def sizes():
    return [(side,) for side in CASES]


@pytest.mark.exercise("square", points=6 / 3)
def test_squares(student, check, sizes):
    check.that(len(sizes) == 2, "There are two cases.")
    check.agrees(student.square, power(2), sizes)


@pytest.mark.exercise("fence", points=1)
def test_fences(student, check):
    check.equal(student.fence(9), 36)


@pytest.mark.exercise("cube", points=1)
def test_cubes(student, check, sizes):
    check.agrees(student.cube, power(3), sizes)


@pytest.mark.exercise("longest", points=1)
def test_longest(student, check):
    check.equal(student.longest, 8)
""",
    "formulas_of_shapes.py": "def power(k):\n    return lambda side: side**k\n",
    "mistakes.py": '''import shapes as model


def cube__flat(side):
    """That is the answer to exercise 1."""
    return model.square(side)
''',
    "data/sides.txt": "3\n8\n5\n",
}
PENTAGONS = {
    "assignment.toml": """version = 1
title = "Pentagons"

[[exercises]]
name = "around"
title = "Around a pentagon"
points = 2
hints = ["Count."]
""",
    "pentagons.py": '''SIDES = 5


# %%
def around(side):
    """The way around."""
    ### BEGIN SOLUTION
    return sum(side for _ in range(SIDES))
    ### END SOLUTION


# %%
def show():
    print(SIDES)


if __name__ == "__main__":
    show(), callable(around)
''',
    "test_public.py": """import pytest

EXAMPLE = 2


@pytest.mark.exercise("around", points=1)
def test_example(student, check):
    check.equal(student.around(EXAMPLE), 10)
""",
    "test_hidden.py": """import pytest
from math import prod as power


@pytest.fixture
def sizes():
    return [3]


@pytest.mark.exercise("around", points=1)
def test_around(student, check, sizes):
    check.equal(student.around(sizes[0]), power([3, 5]))
""",
}


class Composer(Office):
    def source(self, name, files):
        for path, text in files.items():
            self.write(f"solutions/{name}/{path}", text)

    def take(self, *items, top="", name="hw"):
        """Each item is `source.name`, with any further keys after a space."""
        text = f'version = 1\ntitle = "Homework"\n{top}\n'
        for item in items:
            path, _, more = item.partition(" ")
            source, _, own = path.rpartition(".")
            kind = "questions" if own in ("growth", "why") else "exercises"
            text += f'[[{kind}]]\nname = "{own}"\n' + f'from = "{source}"\n' * bool(source)
            text += more.replace("; ", "\n") + "\n"
        self.write(f"solutions/{name}/assignment.toml", text)
        return find_course(self.root).assignment(name)

    def refusal(self, *items, **keys):
        with pytest.raises(UserError) as refused:
            self.take(*items, **keys)
        return str(refused.value)


@pytest.fixture
def course(tmp_path):
    course = Composer(shutil.copytree(MINICOURSE, tmp_path / "course"))
    course.source("shapes", SHAPES)
    course.source("pentagons", PENTAGONS)
    return course


def headings(assignment):
    return re.findall(r"(?m)^# (##? .*)", assignment.scripts[0].source)


SECRET = bytes(range(32))
EVERYTHING = ("pentagons.around", "shapes.fence", "mini.area", "shapes.square", "shapes.cube")


def test_sources_whose_names_clash_pass_the_gate_together(course):
    homework = course.take(*EVERYTHING, "shapes.longest", "shapes.growth")
    found = verify(homework, SECRET)
    assert (found.defects, found.warnings) == ((), ())
    assert len(found.tests) == 12


def test_exercises_follow_the_manifest_and_each_source_has_its_background_first(course):
    assert headings(course.take(*EVERYTHING, "shapes.growth")) == [
        "# Homework",
        "## 1. Around a pentagon",
        "## Background to exercises 2, 4 and 5: Shapes",
        "## 2. Fences",
        "## Background to exercise 3: Rectangles and dice",
        "## 3. The area of a rectangle",
        "## 4. Squares",
        "## 5. Cubes",
        "## The figure",
        "## Growth",
    ]


def test_references_get_the_new_numbers_wherever_they_stand(course):
    homework = course.take(*EVERYTHING, "shapes.growth")
    script = homework.scripts[0].source
    assert "squares of exercise\n# 4." in script
    assert "It uses exercises 2 and 5." in script and "Finish exercises 2 and 5." in script
    assert homework.spec.exercises[-1].hints == ("Start from exercise 4.",)
    assert homework.questions[0].rubric[0].text == "Cites exercise 5."
    assert homework.mistakes[0].sentence == "That is the answer to exercise 4."
    assert b"the example of exercise 4." in homework.tests["test_public.py"]


def test_a_name_that_clashes_is_changed_in_the_text_as_in_the_code(course):
    homework = course.take("pentagons.around", "shapes.fence")
    assert "Multiply by `SIDES_SHAPES`." in homework.scripts[0].source
    assert homework.spec.exercises[1].hints == ("Count the `SIDES_SHAPES`.",)


def test_the_introduction_and_what_is_not_taken_stay_behind(course):
    homework = course.take("shapes.fence")
    everything = homework.scripts[0].source + b"".join(homework.tests.values()).decode()
    assert not re.search("four exercises|square|cube|longest|show", everything)
    assert "All sides are positive." in everything
    assert sorted(homework.tests) == ["test_hidden.py", "test_public.py"]


def test_a_helper_comes_without_its_exercise_and_a_hidden_one_stays_hidden(course):
    script = course.take("shapes.fence").scripts[0]
    assert "SIDES = 4" in script.stub
    assert ("def _times" in script.source, "_times" in script.stub) == (True, False)


def test_data_comes_with_the_exercise_that_names_it(course):
    assert course.take("shapes.longest").public.data == {"data/sides.txt": b"3\n8\n5\n"}


def test_a_figure_is_kept_only_with_all_that_it_needs(course):
    assert "def show" not in course.take("shapes.square", "shapes.cube").scripts[0].source
    assert (
        "def show" in course.take("shapes.square", "shapes.cube", "shapes.fence").scripts[0].source
    )


def test_points_rescale_the_tests_and_the_rubric(course):
    items = ("shapes.square points = 1", "shapes.fence", "shapes.cube", "shapes.growth points = 1")
    homework = course.take(*items)
    assert [item.points for item in homework.questions[0].rubric] == pytest.approx([2 / 3, 1 / 3])
    work = Work({"hw.py": b"def square(side):\n    return 25\n"}, exercises=("square",))
    with Worker(homework.bundle(SECRET)) as worker:
        assert worker.grade(work).result.score == 0.333333
        assert worker.grade(replace(homework.model, exercises=("square",))).result.score == 1


def test_an_exercise_keeps_its_limits_unless_the_manifest_sets_others(course):
    homework = course.take("shapes.square", "shapes.fence cpu_seconds = 9", top="cpu_seconds = 1")
    assert [exercise.cpu_seconds for exercise in homework.spec.exercises] == [3, 9]


def test_hints_and_a_rubric_in_place_of_the_sources_may_name_an_exercise(course):
    fence = 'shapes.fence hints = ["As in exercise {{ square }}."]'
    growth = 'shapes.growth rubric = [{ id = "all", points = 3, text = "Cites {{ cube }}." }]'
    homework = course.take(fence, "shapes.square", "shapes.cube", growth)
    assert homework.spec.exercises[0].hints == ("As in exercise 2.",)
    assert homework.questions[0].rubric[0].text == "Cites 3."


def with_shared_example(course, line, example):
    """Have the hidden test of `fence` take its side from the public file, where that is 5."""
    hidden = SHAPES["test_hidden.py"].replace("fence(9), 36", f"fence({example}), 20")
    public = SHAPES["test_public.py"] + "\n\nSPARE = 1\n"
    hidden = f"{line}\n{hidden}"
    course.source("shapes", {"test_hidden.py": hidden, "test_public.py": public})


def test_a_hidden_test_imports_its_own_sources_helper_where_two_have_one_name(course):
    with_shared_example(course, "from test_public import EXAMPLE", "EXAMPLE")
    homework = course.take("pentagons.around", "shapes.fence")
    with Worker(homework.bundle(SECRET)) as worker:
        assert worker.grade(homework.model).result.score == 4


def test_an_import_of_all_the_public_file_is_refused_where_its_names_change(course):
    with_shared_example(course, "import test_public", "test_public.EXAMPLE")
    said = course.refusal("pentagons.around", "shapes.fence")
    assert re.search(r"test_hidden.py, line 1: .*`from test_public import NAME`", said)


def test_of_one_import_from_the_public_file_only_what_is_used_comes_along(course):
    with_shared_example(course, "from test_public import (\n  SPARE,\n  EXAMPLE as E,\n)", "E")
    tests = course.take("shapes.fence").tests
    assert b"from test_public import EXAMPLE as E\n" in tests["test_hidden.py"]
    assert b"SPARE" not in b"".join(tests.values())


OWN_SCRIPT = """# %% [markdown] tags=["introduction"]
# # My homework
#
# Start with exercise {{ fence }}.

# %% [markdown] after="fence"
# Take a break.

# %% [markdown]
# ## 1. Two fields
#
# Use exercise {{ square }}, and then read exercise 1 again.

# %%
def fields(side):
    ### BEGIN SOLUTION
    return square(side) + square(side)
    ### END SOLUTION

# %% [markdown] before="square"
# ## Part two
"""
OWN_TEST = """import pytest

EXAMPLE = 1


@pytest.mark.exercise("fields", points=1)
def test_example(student, check):
    check.equal(student.fields(EXAMPLE), 2)
"""
FIELDS = 'fields title = "Two fields"; points = 2; hints = ["Add."]; uses = ["square"]'


@pytest.fixture
def mixed(course):
    tests = {"test_public.py": OWN_TEST, "test_hidden.py": OWN_TEST.replace("example", "hidden")}
    course.source("hw", {"hw.py": OWN_SCRIPT, **tests})
    return course.take("shapes.fence", "shapes.square", FIELDS, "mini.area")


def test_a_ta_mixes_their_own_text_and_exercises_in(mixed):
    assert [each for each in headings(mixed) if "Background" not in each] == [
        "# My homework",
        "## 1. Fences",
        "## Part two",
        "## 2. Squares",
        "## 3. Two fields",
        "## 4. The area of a rectangle",
    ]
    source = mixed.scripts[0].source
    assert source.index("def fence") < source.index("Take a break") < source.index("Part two")
    assert "Start with exercise 1." in source
    assert "Use exercise 2, and then read exercise 3 again." in source
    assert verify(mixed, SECRET).defects == ()


def test_a_place_is_where_the_line_was_written(course, mixed):
    lines = mixed.tests["test_hidden.py"].decode().split("\n")
    places = [mixed.place("test_hidden.py", n) for n, x in enumerate(lines, 1) if "def test" in x]
    solutions = course.root / "solutions"
    assert places[0] == f"{solutions / 'hw/test_hidden.py'}, line 7"
    assert places[1] == f"{solutions / 'shapes/test_hidden.py'}, line 14"
    assert mixed.manifest_place("fence") == f"{solutions / 'shapes/assignment.toml'}, line 11"


def test_a_composed_assignment_can_be_taken_from(course, mixed):
    second = course.take("hw.square points = 6", "hw.fields", name="exam")
    assert "Use exercise 1, and then read exercise 2 again." in second.scripts[0].source
    assert "Rectangles" not in second.scripts[0].source
    assert verify(second, SECRET).defects == ()


def test_a_shelf_reads_a_source_once_and_the_course_reads_it_anew(course):
    course.take("shapes.square", name="exam")
    course.take("shapes.fence")
    found = find_course(course.root)
    shelf = Shelf()
    shelf.assignment(found, "hw")
    course.source("shapes", {"shapes.py": SHAPES["shapes.py"].replace("The area.", "Edited.")})
    assert "Edited." not in shelf.assignment(found, "exam").scripts[0].source
    assert "Edited." in found.assignment("exam").scripts[0].source


def test_what_is_lacking_is_refused_once_with_a_cure_that_works(course):
    said = course.refusal("shapes.growth")
    assert "growth needs cube of shapes" in said and "growth needs square of shapes" in said
    with (course.root / "solutions/hw/assignment.toml").open("a") as manifest:
        manifest.write(said[said.index("[[exercises]]") :])
    names = [each.name for each in find_course(course.root).assignment("hw").spec.exercises]
    assert names == ["square", "fence", "cube"]


@pytest.mark.parametrize(
    ("items", "words"),
    [
        (["shapes.cube"], "shapes.py, line 49 refers to it"),
        (["shapes.square", "shapes.square"], "square is listed twice, from shapes and from shapes"),
        (["shapes.squares"], "shapes has no squares. Did you mean square?"),
        (["shape.square"], "there is no assignment shape. Did you mean shapes?"),
        (["bayes.bayes_risk"], "Did you mean ltgrade:bayes?"),
        (["../shapes.square"], "names no assignment"),
        (["hw.square"], "hw takes from hw"),
        (['shapes.square kind = "plot"'], "square brings its own kind from shapes"),
        (["shapes.square points = -1"], "points is -1"),
        (["square points = 1"], "title is missing"),
    ],
)
def test_a_slip_in_the_manifest_is_refused_at_its_line(course, items, words):
    assert re.search(
        rf"(?s)hw/assignment.toml, line \d+: .*{re.escape(words)}", course.refusal(*items)
    )


def test_a_slip_in_a_list_of_inline_tables_is_refused_at_its_own_line(course):
    tables = (f'  {{ name = "{name}", from = "shapes" }},\n' for name in ("square", "fense"))
    manifest = f'version = 1\ntitle = "T"\nexercises = [\n{"".join(tables)}]\n'
    course.write("solutions/hw/assignment.toml", manifest)
    with pytest.raises(UserError, match="line 5: shapes has no fense"):
        find_course(course.root).assignment("hw")


def test_a_question_that_is_listed_as_an_exercise_is_told_its_table(course):
    manifest = 'version = 1\ntitle = "T"\nexercises = [{ name = "growth", from = "shapes" }]\n'
    course.write("solutions/hw/assignment.toml", manifest)
    assert "List it as [[questions]]" in course.run("verify", "hw", status=1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# %% [markdown]\n# See exercise {{ fense }}.\n", "line 2: fense is no exercise"),
        ('# %% [markdown] before="cube"\n# Hello.\n', "line 1: there is no cube here"),
        ("# %%\nfence = 3\n", "line 2: fence comes from another assignment too"),
    ],
)
def test_a_slip_in_the_tas_own_text_is_refused_at_its_line(course, text, words):
    course.write("solutions/hw/hw.py", text)
    assert f"hw.py, {words}" in course.refusal("shapes.fence")


def test_two_different_data_files_of_one_name_are_refused(course):
    course.write("solutions/hw/data/sides.txt", "1\n")
    assert "different files called data/sides.txt" in course.refusal("shapes.longest")


def test_a_declared_need_counts(course):
    manifest = SHAPES["assignment.toml"].replace('"Fences"', '"Fences"\nneeds = ["longest"]')
    course.source("shapes", {"assignment.toml": manifest})
    assert "fence needs longest of shapes: fence lists it" in course.refusal("shapes.fence")


def test_the_catalogue_lists_what_can_be_taken(course):
    said = " ".join(course.run("catalogue", "shapes").split())
    assert said.startswith('from = "shapes" # Shapes square function 3 points Squares fence')
    assert "growth written 3 points Growth needs square, fence, cube" in said


def test_one_variable_needs_no_file_of_public_tests(course):
    files = {
        "assignment.toml": 'version = 1\ntitle = "One"\n[[exercises]]\nname = "vc"\ntitle = "VC"\n'
        'kind = "variable"\npoints = 1\nhints = ["Try three points."]\n',
        "one.py": "# %%\n### BEGIN SOLUTION\nvc = 2\n### END SOLUTION\n",
        "test_hidden.py": 'import pytest\n\n\n@pytest.mark.exercise("vc", points=1)\n'
        "def test_vc(student, check):\n    check.equal(student.vc, 2)\n",
    }
    course.source("one", files)
    assert "one: ok." in course.run("verify", "one")


@pytest.mark.full
def test_a_later_fix_of_a_source_is_an_unpublished_change(course):
    course.take("shapes.fence")
    course.write("inbox/ada.py", "def fence(side):\n    return 4 * side if side < 10 else 0\n")
    course.run("open", "hw")
    course.run("grade", "hw", "inbox")
    course.run("publish", "hw")
    mended = SHAPES["test_hidden.py"].replace("fence(9), 36", "fence(10), 40")
    course.source("shapes", {"test_hidden.py": mended})
    course.run("grade", "hw", "inbox")
    assert "ada: 2 -> 1 (graded again" in course.run("publish", "hw", "--dry-run")


@st.composite
def references(draw):
    numbers = sorted(draw(st.sets(st.integers(1, 9), min_size=1, max_size=4)))
    words = ["exercise" + "s" * (len(numbers) > 1), *(f"{n}," for n in numbers[:-2])]
    words += [str(numbers[-2]), "and"] if numbers[1:] else []
    if numbers[1:] and draw(st.booleans()):
        words = ["exercises", str(numbers[0]), "to"]
        numbers = list(range(numbers[0], numbers[-1] + 1))
    gaps = (draw(st.sampled_from([" ", "\xa0", "\n# "])) for _ in words)
    return "# See " + "".join(map(str.__add__, words, gaps)) + f"{numbers[-1]}, 2.5 times.", numbers


@given(references(), st.permutations(range(1, 10)))
def test_renumbering_keeps_the_lines_and_refers_to_the_same_exercises(reference, order):
    text, numbers = reference
    new = dict(enumerate(order, 1))
    after = renumbered(text, new)
    assert [number for number, _ in numbers_in(after)] == sorted(new[n] for n in numbers)
    assert after.count("\n") == text.count("\n") and after.endswith(", 2.5 times.")
    assert ast.parse(after).body == []


def test_spaces_that_an_editor_leaves_change_nothing(course):
    course.write("solutions/hw/hw.py", "# %% [markdown]\n# Do exercise {{\xa0cube\xa0}} last.\n")
    course.source("shapes", {"shapes.py": SHAPES["shapes.py"].replace("\n", "  \n")})
    homework = course.take(*EVERYTHING, "shapes.growth")
    assert "Do exercise 5 last." in homework.scripts[0].source
    assert "## 5. Cubes" in headings(homework)
    assert "third power" in homework.model_answer("growth")
