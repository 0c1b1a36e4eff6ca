"""What the reader is told of an assignment, and what it finds in a student's files."""

from dataclasses import dataclass, field
from typing import Any

from ..engine.imported.outline import Notebook
from ..spec import Question, Spec
from .spool import Content


@dataclass(frozen=True)
class Handout:
    """What the reader must know of an assignment."""

    spec: Spec
    questions: list[Question]
    former_names: list[str]
    notebooks: list[Notebook]  # those of an imported assignment
    modules: list[str]  # the SHA-256 of each module that came with them

    def to_dict(self) -> dict[str, Any]:
        questions = [question.to_dict() for question in self.questions]
        return {**vars(self), "spec": self.spec.to_dict(), "questions": questions}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Handout":
        questions = list(map(Question.from_dict, data["questions"]))
        return cls(**{**data, "spec": Spec.from_dict(data["spec"]), "questions": questions})


@dataclass(frozen=True)
class Inspection:
    """What can be told of code without running it."""

    status: str = ""  # the one that the grader would give, or "" for code that it can grade
    reason: str = ""
    copies: dict[str, str] = field(default_factory=dict)  # the student's file for each notebook
    attempted: list[str] = field(default_factory=list)  # those that go beyond the handout's stubs
    started: list[str] = field(default_factory=list)  # the exercises that do
    damage: str = ""  # why one notebook cannot be read, where another can


@dataclass(frozen=True)
class FoundPart:
    """The part of a written answer that one file holds."""

    file: str
    kind: str  # one of those in `documents`
    content: Content  # the Markdown of a typed answer, the reason for a doubt, or else the file
    html: Content | None  # set for what is shown as text
    fingerprint: str  # equal for two parts that a marker could not tell apart
    damage: str  # why the file cannot be read, if it cannot
    preview: Content | None = None  # a picture as pages show it, unless it was `Previewed`


Previewed = dict[str, str]
"""The kind of each picture that has been checked and has a stored preview, by its SHA-256."""


@dataclass(frozen=True)
class FoundPage:
    """A photograph or a PDF for a draft, as it is to be handed in."""

    name: str
    refusal: str = ""  # why it cannot be had, and what to do; there is then nothing else
    kind: str = ""
    content: Content = b""
    preview: Content | None = None


FoundAnswers = dict[str, list[FoundPart]]
"""The parts of each question's answer, by the question's name."""


@dataclass(frozen=True)
class FoundUpload:
    """All that one upload holds. The fields up to `flags` are as in a Work."""

    files: dict[str, Content]
    attachments: dict[str, Content]
    data: list[str]  # the paths of the attachments that the code may read
    main: str | None
    checksum: str
    notes: list[str]
    flags: list[str]
    code: Inspection
    loose: list[str]  # the attachments that were chosen by themselves, and not in an archive
    chosen_as: dict[str, str]  # the student's own name for each file that was given another
    answers: FoundAnswers
