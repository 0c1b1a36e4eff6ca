"""What a run of a notebook tells besides its points: to its student, to staff and to markers."""

from collections.abc import Iterator

from ...result import Output, TestResult
from ..confinement import quota
from ..imported.outline import fingerprint
from .run import Endings, NotebookJob
from .scoring import TOO_MUCH

_MOST_PICTURES = 8
_REFUSED = ("NoProcesses", "PermissionError", quota.FULL)
_UNFINISHED = ("OutOfTime", "Deadline", "Exited", "Crashed", "Garbled", "MemoryError", quota.FULL)


def notes_of(job: NotebookJob, endings: Endings) -> Iterator[str]:
    """A sentence for each cell that stopped, in the words of its own error."""
    for step, ending in endings.cells:
        if (error := ending.error) and error.kind != "NotImplementedError":
            cell = f"cell {step['number']}" if step["number"] else "a cell"
            where = ending.location or f"{job.arranged['file']}, {cell}"
            why = "It did not finish." if error.kind in _UNFINISHED else error.message
            yield f"A cell stopped at {where}. {why}"


def doubts_about(job: NotebookJob, endings: Endings, lost: list[TestResult]) -> Iterator[str]:
    """What may have cost points here that it would not cost in the original tool."""
    file = job.arranged["file"]
    for step, ending in endings.cells:
        where = f"{file}, cell {step['number']}," if step["number"] else f"A cell of {file}"
        if ending.error and ending.error.kind in _UNFINISHED:
            yield f"{where} did not finish, and points were lost. See whether they depend on it."
        elif ending.commands and not step["id"] and not _is_given(job, step["source"]):
            yield f"{where} has a shell command, which was not run, and points were lost."
    everything = (*endings.tests.values(), *(ending for _, ending in endings.cells))
    if any(ending.error and ending.error.kind in _REFUSED for ending in everything):
        yield f"{file} tried something that the sandbox refuses, and points were lost."
    yield from (f"{each.id} earned nothing. {TOO_MUCH}" for each in lost if each.reason == TOO_MUCH)


def _is_given(job: NotebookJob, source: str) -> bool:
    return any(cell["fingerprint"] == fingerprint(source) for cell in job.notebook["cells"])


def outputs_of(endings: Endings) -> Iterator[Output]:
    """What the code of each written answer printed and drew."""
    for question in dict.fromkeys(step["question"] for step, _ in endings.cells):
        own = [ending for step, ending in endings.cells if step["question"] == question]
        texts = (
            text.strip("\n")
            for each in own
            for text in (each.output, each.value, each.error.message if each.error else "")
        )
        pictures = tuple(picture for each in own for picture in each.pictures)[:_MOST_PICTURES]
        text = "\n".join(filter(None, texts))
        if question and (text or pictures):
            yield Output(question, text[:4000], pictures)
