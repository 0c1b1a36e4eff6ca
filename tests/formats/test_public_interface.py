"""interface.txt lists what is promised. Add lines to it; never change or remove one."""

import inspect
from pathlib import Path

from typer.main import get_command

import lt_reference
from autograder.cli import app
from autograder.cli.export import TARGETS
from autograder.course.config import COLUMNS
from autograder.engine.checks import Check
from autograder.engine.confinement.isolation import LEVELS
from autograder.result import Status
from autograder.student.notebook import Checker

PROMISED = Path(__file__).with_name("interface.txt")


def command_lines(name, command):
    yield name
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    for place, argument in enumerate(arguments, 1):
        line = f"{name} argument {place}: {argument.metavar.strip('[]')}"
        if argument.required or f"{line}, required\n" in PROMISED.read_text():
            yield f"{line}, required"  # Whoever gives it loses nothing if it becomes optional.
        if not argument.required:
            yield f"{line}, optional"
    for option in command.params:
        if option not in arguments:
            yield from (f"{name} {flag}{', required' * option.required}" for flag in option.opts)
    for word, below in getattr(command, "commands", {}).items():
        yield from command_lines(f"{name} {word}", below)


def signature_lines(name, method):
    """A line for each parameter, so that a new one is an addition."""
    yield name
    _, *parameters = inspect.signature(method).parameters.values()
    for place, each in enumerate(parameters, 1):
        where = "keyword" if each.kind is each.KEYWORD_ONLY else f"argument {place}"
        bare = each.replace(annotation=each.empty)
        text = f"{each.name}, optional" if type(each.default) is object else bare
        yield f"{name} {where}: {text}"


def interface():
    yield from command_lines("ltgrade", get_command(app))
    yield from (f"ltgrade export --to {target}" for target in TARGETS)
    yield from (f"isolation {level}" for level in LEVELS)
    yield from (f"column {column}" for column in COLUMNS)
    yield from (f"status {status.value}" for status in Status)
    for name, method in inspect.getmembers(Check, inspect.isfunction):
        if not name.startswith("_"):
            yield from signature_lines(f"check.{name}", method)
    for method in (Checker.check, Checker.submit):
        yield from signature_lines(f"lt.{method.__name__}", method)
    for module in lt_reference.__all__:
        names = getattr(lt_reference, module).__all__
        yield from (f"lt_reference.{module}.{name}" for name in names)


def test_the_interface_only_grows():
    promised, present = set(PROMISED.read_text(encoding="utf-8").splitlines()), set(interface())
    assert not promised - present, "These were promised. Put them back."
    assert not present - promised, f"Add these to {PROMISED.name}, or make them private."
