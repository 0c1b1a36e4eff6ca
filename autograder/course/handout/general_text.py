"""The Markdown that every handout gets beside the TA's own: points, rules and instructions."""

from collections.abc import Iterable, Iterator

from ...spec import FUNCTION, VARIABLE, Exercise
from ...text import points
from .. import Assignment

_VARIABLES = (
    " Where a name is set to `...`, put your value there. It is graded as it stands at the end of"
    " the file, so use the name for nothing else."
)
_NOTEBOOKS = """\
## How to check and submit

Work in {names}. Keep the cells that you are given, and add your own as you like.
The grader runs a notebook from top to bottom, so restart the kernel and run all before handing in.

You need {packages} and pytest. Run these in this folder:

| Command | In the notebook | Does |
| --- | --- | --- |
| `python lt.py check` | `lt.check()` | Runs the public tests and says what is wrong |
| `python lt.py submit` | `lt.submit()` | Writes the zip that you upload |"""
_WRITTEN = (
    "Answer each written question under its heading, in Markdown with `$...$` for mathematics. Or "
    "put a PDF or a picture in this folder, named after the question, as in `{name}.pdf`."
)


def rules(exercise: Exercise) -> Iterator[str]:
    """Yield a sentence for what an exercise may not use, and one for what it may build on."""
    if exercise.forbid:
        yield ban(exercise)
    if exercise.uses:
        yield (
            f"`{exercise.name}` may use {_listed(exercise.uses)}. The grader does not take points "
            "twice for a mistake there."
        )


def ban(exercise: Exercise) -> str:
    return f"`{exercise.name}` earns nothing if it uses {_listed(exercise.forbid)}."


def _listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def points_section(assignment: Assignment) -> str:
    """Write the table of points and limits, with the exercises' rules below it."""
    spec = assignment.spec
    only_functions = {e.kind for e in spec.exercises} == {FUNCTION} and not assignment.questions
    heading = "Function" if only_functions else "Name"
    rows = [("Exercise", heading, "Points", "Limits for each test"), ("---",) * 4]
    rows += [
        (e.title, f"`{e.name}`", points(e.points), f"{e.cpu_seconds:g} CPU s, {e.memory_mb} MB")
        for e in spec.exercises
    ]
    rows += [
        (q.title, f"`{q.name}`", points(q.points), "marked by hand") for q in assignment.questions
    ]
    rows += [("Total", "", points(spec.points + sum(q.points for q in assignment.questions)), "")]
    escaped = ([" ".join(text.split()).replace("|", r"\|") for text in row] for row in rows)
    table = "\n".join(f"| {' | '.join(row)} |" for row in escaped)
    sentences = [sentence for exercise in spec.exercises for sentence in rules(exercise)]
    if assignment.questions and not assignment.is_imported:
        sentences.append(_WRITTEN.format(name=assignment.questions[0].name))
    return "\n\n".join(["## Points", table, *sentences])


def instructions(assignment: Assignment) -> str:
    """Write how to check and to submit."""
    spec = assignment.spec
    places = ", and ".join(f"in `{s.name}` or in `{s.stem}.ipynb`" for s in assignment.scripts)
    if assignment.is_imported:
        return _NOTEBOOKS.format(
            names=_listed(each.name for each in assignment.notebooks),
            packages=", ".join(spec.packages),
        )
    if not spec.exercises:
        return (
            f"## How to submit\n\nWork {places}, as you like. Then run `python lt.py submit` in "
            "this folder, and upload the zip that it writes. That needs numpy, scipy, matplotlib "
            "and pytest."
        )
    variables = _VARIABLES if any(e.kind == VARIABLE for e in spec.exercises) else ""
    return f"""\
## How to check and submit

Work {places}, as you like. Replace each `raise NotImplementedError`,
and keep the functions' names and arguments.{variables}

You may import Python's standard library and {", ".join(spec.packages)}.
The checks also need pytest. Run these in this folder:

| Command | In the notebook | Does |
| --- | --- | --- |
| `python lt.py check` | `lt.check("name")` | Runs the public tests and says what is wrong |
| `python lt.py submit` | `lt.submit()` | Writes the zip that you upload |

Add `--hints` to `check` when you are stuck. Plain `pytest` runs the public tests too.
The grader also runs hidden tests on other inputs.

In Google Colab, upload the notebook and run its first cell, which asks for this handout's zip."""
