"""A notebook's first cell is not its student's work, whichever release wrote it."""

import pytest

from autograder.course.imported.notebooks import notebook_text
from autograder.engine.imported.outline import Notebook
from autograder.reading.inspection import inspect
from autograder.reading.records import Handout
from autograder.reading.set_up_cells import set_up_cells
from autograder.spec import Spec


@pytest.mark.parametrize(
    ("cell", "attempted"),
    [*((each, []) for each in set_up_cells("ps1", "one")), ("x = 1", ["one.ipynb"])],
    ids=["this release", "release 2", "own code"],
)
def test_a_notebook_with_only_that_cell_is_not_attempted(cell, attempted):
    notebook = Notebook(name="one.ipynb", cells=[], tests=[], questions={})
    handout = Handout(
        spec=Spec("ps1", "One", ()), questions=[], former_names=[], notebooks=[notebook], modules=[]
    )
    text = notebook_text([{"cell_type": "code", "source": cell, "metadata": {}}])
    assert inspect({"one.ipynb": text.encode()}, None, handout).attempted == attempted
