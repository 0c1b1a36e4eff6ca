"""The rule of the layout that `lint-imports` cannot state: who may write to the gradebook."""

import ast
import re
from pathlib import Path

import pytest

import autograder

PACKAGE = Path(autograder.__file__).parent
WRITING_SQL = re.compile(r"\b(INSERT|UPDATE|DELETE) |\binsert\(")


def names_in(node):
    """The names that code imports or reads, and the attributes that it reads from a bare name."""
    for each in ast.walk(node):
        if isinstance(each, ast.Name):
            yield each.id
        elif isinstance(each, ast.Attribute) and isinstance(each.value, ast.Name):
            yield each.attr


def writers():
    """The gradebook's functions that write or hold a transaction, themselves or through others."""
    functions = {
        node.name: node
        for path in (PACKAGE / "gradebook").glob("*/*.py")
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.FunctionDef)
    }
    found = {name for name, node in functions.items() if WRITING_SQL.search(ast.unparse(node))}
    found |= {"transaction", "snapshot"}
    while more := {n for n, node in functions.items() if found & {*names_in(node)}} - found:
        found |= more
    return found


def taken_from_the_gradebook(source):
    """The names that a module imports from the gradebook, or reads from a module of it."""
    nodes = list(ast.walk(ast.parse(source)))
    imported = {
        alias.asname or alias.name: alias.name
        for node in nodes
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("gradebook")
        for alias in node.names
    }
    attributes = {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in imported
    }
    return {*imported.values(), *attributes}


@pytest.mark.parametrize("package", ["web", "cli"])
def test_views_and_commands_write_only_through_workflows(package):
    forbidden = writers()
    for path in (PACKAGE / package).rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert not taken_from_the_gradebook(source) & forbidden, path.name
        assert ".execute" not in source, path.name


@pytest.mark.parametrize(
    "source",
    [
        "from ..gradebook.store.database import transaction",
        "from ..gradebook.site import jobs\njobs.add_job(book, name, kind)",
        "from ..gradebook.store.states import set_state as change",
        "from ...gradebook.store.database import transaction",
    ],
)
def test_a_write_from_a_view_would_be_noticed(source):
    assert taken_from_the_gradebook(source) & writers()
