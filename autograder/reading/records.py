"""What the reader finds in a student's files."""

from dataclasses import dataclass

from .spool import Content


@dataclass(frozen=True)
class FoundPart:
    """The part of a written answer that one file holds."""

    file: str
    kind: str  # one of those in `documents`
    content: Content  # the Markdown of a typed answer, and otherwise the file
    html: Content | None  # set for what is shown as text
    fingerprint: str  # equal for two parts that a marker could not tell apart
    damage: str  # why the file cannot be read, if it cannot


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
    status: str
    reason: str
    notes: list[str]
    flags: list[str]
    attempted: bool  # whether the code goes beyond the handout's stubs
    loose: list[str]  # the attachments that were chosen by themselves, and not in an archive
    answers: FoundAnswers
