"""Telling staff why the site cannot run students' code."""

import traceback
from dataclasses import dataclass

from ...errors import UserError
from ...text import warn

EXPECTED = (UserError, OSError)
"""The errors that are no bug of ltgrade's, such as a missing package or a full disk."""


@dataclass
class Trouble:
    """Writes one queue's errors to the terminal. One that goes on is written once."""

    effect: str  # what an expected error means for students
    after_a_bug: str  # what a page says of any other
    _last: str = ""

    def report(self, error: Exception) -> str:
        """Report the error that is being handled, and return what a page is to say of it."""
        if not isinstance(error, EXPECTED):
            warn(traceback.format_exc())
            return self.after_a_bug
        problem = str(error)
        if problem != self._last:
            warn(f"{self.effect}: {problem}")
        self._last = problem
        return problem
