"""What the page is told of a check or a run: its verdicts, its output and the lines to mark."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ...formulas import plain
from ...gradebook.site.checks import DONE, SLOW, Editor, Ending, Verdict
from ...rendering.as_text import verdict as verdict_words
from ...reports.feedback_page import section_of
from ...result import ExerciseResult, Location, Outcome, Shown, Status, TestResult
from ...text import printable, shorten
from ...workflows.site.workspace.checks import Progress
from ..pages import render

_SLOW = (
    "Your code takes much longer than is usual, so it waits in a slower queue. "
    "If a loop in it never ends, mend that and try again."
)
_CHANGED = "The assignment has changed since you asked. Try again."
_BUSY = "The site could not get to this in time. That is not your doing. Try again."
_FAULT = (
    "The site could not run your code. That is not your doing. "
    "Try again in a minute, and tell the course's staff if it happens again."
)
_FAULTY_LINE = "A change here makes your answer pass this check."
_RELATED_LINE = "The slip may be here instead."
# A Location as a sentence has it, with the end of the last sentence if it begins one.
_PLACE = re.compile(r"(^|[.?] )?\b\w+\.ipynb, cell (\d{1,6}), line (\d+)")
_IDLE = (Outcome.NOT_ATTEMPTED, Outcome.GRADER_FAULT)


@dataclass(frozen=True)
class _Line(Location):
    """A location whose `file` has the words for it."""

    def __str__(self) -> str:
        return self.file


@dataclass(frozen=True)
class _Places:
    """Words the places of a notebook as the page has them, for a reader at the cell `here`."""

    editors: list[Editor]
    here: Editor | None = None

    def editor(self, cell: int | None) -> Editor | None:
        return self.editors[cell - 1] if cell and cell <= len(self.editors) else None

    def _words(self, cell: int | None, line: int | str) -> str:
        editor = self.editor(cell)
        if editor is None or editor == self.here:
            return f"line {line}"
        return f"line {line} of {editor.label}"

    def line(self, location: Location) -> Location:
        words = self._words(location.cell, location.line)
        return _Line(file=words, cell=location.cell, line=location.line, text=location.text)

    def reworded(self, text: str) -> str:
        """The engine's sentences name a file and a numbered cell, and the page shows neither."""

        def words(found: re.Match[str]) -> str:
            start, cell, line = found.groups()
            place = self._words(int(cell), line)
            return place if start is None else start + place[0].upper() + place[1:]

        return _PLACE.sub(words, text)

    def mark(self, location: Location, message: str, exercise: str) -> Iterator[dict[str, Any]]:
        if editor := self.editor(location.cell):
            words = shorten(printable(replace(self, here=editor).reworded(message)))
            yield {"key": editor.key, "line": location.line, "message": words, "exercise": exercise}


def check_reply(progress: Progress, is_staff: bool) -> dict[str, Any]:
    ending = progress.ending
    result = ending and ending.result
    notes = result.notes if result else ()
    # Notes that several verdicts would each repeat are said once, in the message.
    is_about_one = len(progress.verdicts) == 1 or bool(progress.cell)
    marks = [mark for verdict in progress.verdicts for mark in _marks(verdict)]
    output = None
    if ending and result and result.shown:
        here = next(each for each in ending.editors if each.key == progress.cell)
        places = _Places(ending.editors, here)
        output = _output(places, result.shown, notes)
        if result.shown.location:
            marks += places.mark(result.shown.location, result.shown.error, exercise="")
    return {
        "id": progress.id,
        "state": progress.state,
        "message": _message(progress, () if is_about_one else notes, is_staff),
        "exercises": {
            verdict.result.name: _verdict(verdict, notes if is_about_one else ())
            for verdict in progress.verdicts
        },
        "output": output,
        "marks": marks,
    }


def verdicts_reply(verdicts: list[Verdict]) -> dict[str, dict[str, str]]:
    return {
        verdict.result.name: _verdict(verdict, notes=()) | {"source": verdict.source}
        for verdict in verdicts
    }


def _message(progress: Progress, notes: tuple[str, ...], is_staff: bool) -> str:
    if not (ending := progress.ending):
        return {SLOW: _SLOW, DONE: _CHANGED}.get(progress.state, "")
    if not (result := ending.result):
        return _trouble(ending, is_staff)
    if result.status is Status.GRADER_FAULT and not progress.verdicts:
        return _FAULT
    reason = "" if result.shown or result.status is Status.GRADER_FAULT else result.reason
    places = _Places(ending.editors)
    return printable(" ".join(plain(places.reworded(each)) for each in (reason, *notes) if each))


def _trouble(ending: Ending, is_staff: bool) -> str:
    if not ending.problem:
        return _BUSY
    return f"The site could not run your code: {ending.problem}" if is_staff else _FAULT


def _places_of(verdict: Verdict) -> _Places:
    here = next((each for each in verdict.editors if verdict.result.name in each.exercises), None)
    return _Places(verdict.editors, here)


def _verdict(verdict: Verdict, notes: tuple[str, ...]) -> dict[str, str]:
    places = _places_of(verdict)
    result = _reworded(verdict.result, places)
    words = "not checked" if result.outcome is Outcome.GRADER_FAULT else verdict_words(result)
    tone = "good" if words == "passed" else "bad"
    if result.outcome in _IDLE or words == "answered":
        tone = "idle"
    # The first picture and the first rate are shown by themselves, a failed test's if it has one.
    in_order = sorted(result.tests, key=lambda test: test.outcome is Outcome.PASSED)
    pictured = next((test for test in in_order if test.picture), None)
    rated = next((test for test in in_order if test.rate), None)
    tests = tuple(
        replace(test, picture="", rate=None if test is rated else test.rate)
        for test in result.tests
    )
    html = render(
        "workspace/check.html",
        result=result,
        section=section_of(replace(result, tests=tests)),
        is_answered=words == "answered",
        pictured=pictured,
        rated=rated,
        notes=[places.reworded(note) for note in notes],
    )
    return {"tone": tone, "verdict": words.capitalize(), "html": html}


def _reworded(result: ExerciseResult, places: _Places) -> ExerciseResult:
    def test_of(test: TestResult) -> TestResult:
        location = test.location and places.line(test.location)
        return replace(test, reason=places.reworded(test.reason), location=location)

    suspect = result.suspect and replace(
        result.suspect,
        location=places.line(result.suspect.location),
        others=tuple(map(places.line, result.suspect.others)),
    )
    return replace(
        result,
        tests=tuple(map(test_of, result.tests)),
        diagnosis=places.reworded(result.diagnosis),
        noticed=tuple(map(places.reworded, result.noticed)),
        suspect=suspect,
    )


def _marks(verdict: Verdict) -> Iterator[dict[str, Any]]:
    """Mark the first error on each line, and the faulty lines. A stub is no error."""
    result = verdict.result
    messages: dict[Location, str] = {}
    for test in result.tests:
        if test.location and test.outcome not in (Outcome.PASSED, *_IDLE):
            raised = test.detail.message if test.detail and test.outcome is Outcome.ERROR else ""
            messages.setdefault(test.location, raised or plain(test.reason))
    if suspect := result.suspect:
        messages.setdefault(suspect.location, _FAULTY_LINE)
        for location in suspect.others:
            messages.setdefault(location, _RELATED_LINE)
    places = _places_of(verdict)
    for location, message in messages.items():
        yield from places.mark(location, message, result.name)


def _output(places: _Places, shown: Shown, notes: tuple[str, ...]) -> str:
    return render(
        "workspace/check_output.html",
        shown=shown,
        error=places.reworded(shown.error),
        location=shown.location and places.line(shown.location),
        notes=[places.reworded(note) for note in notes],
    )
