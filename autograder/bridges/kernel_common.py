"""Grading from inside a Jupyter kernel that another tool has started."""

import contextlib
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

from ..bundle import Bundle
from ..engine.workers.worker import Worker
from ..result import ExerciseResult, Result, Status
from ..student.work_files import gather
from ..text import printable


def shell() -> Any:
    return sys.modules["IPython"].get_ipython()


def grade_saved(folder: Path, find_bundle: Callable[[], Path], draws: bool = False) -> Result:
    """Grade the work saved in `folder` as `ltgrade grade` would, and return the student's view.

    The kernel's own variables play no part, so neither does the order of the cells. `draws` is as
    in a Work.
    """
    try:
        with Worker(Bundle.read(find_bundle())) as worker:
            result = worker.grade(replace(gather(folder), draws=draws)).result
    except BaseException as error:  # the host's timeout arrives as KeyboardInterrupt
        _abandon(f"{type(error).__name__}: {error}")
    if result.status is Status.GRADER_FAULT:
        _abandon(" ".join(result.flags))
    return result.for_student()


def exercise_of(result: Result, name: str) -> ExerciseResult:
    for exercise in result.exercises:
        if exercise.name == name:
            return exercise
    _abandon(f"The exported tests have no exercise {name}. Export and release them again.")


def _abandon(cause: str) -> NoReturn:
    """End the kernel after a grader fault.

    Both tools score an exception as 0, but stop with an error when their kernel dies.
    """
    terminal = 2
    with contextlib.suppress(OSError, AttributeError):
        terminal = sys.stderr.fileno()  # ipykernel's copy of what it has redirected
    message = f"\nltgrade: grader fault, so this submission has no grade. {cause}\n"
    try:
        os.write(terminal, printable(message).encode())
    finally:
        os._exit(1)
