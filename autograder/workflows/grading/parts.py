"""An attempt is code and an answer to each question. New work replaces only the parts it holds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store.answers import Answers, Part, answers_of
from ...gradebook.store.attempts import Attempt, StoredCode, code_of


@dataclass(frozen=True)
class Parts:
    code: StoredCode
    answers: Answers

    @property
    def has_answers(self) -> bool:
        return any(self.answers.values())

    def noting(self, *notes: str) -> "Parts":
        return replace(self, code=replace(self.code, notes=(*self.code.notes, *notes)))

    def without(self, paths: set[str]) -> "Parts":
        """Leave some documents out of the answers. They stay among the files."""
        answers = {
            name: [part for part in parts if part.is_typed or part.file not in paths]
            for name, parts in self.answers.items()
        }
        return replace(self, answers=answers)


def parts_of(grades: AssignmentGrades, attempt: Attempt) -> Parts:
    answers = answers_of(grades.book, attempt.id, grades.setup.questions)
    return Parts(code_of(grades.book, attempt), answers)


def documents_in(answers: Answers) -> dict[str, str]:
    """Return the digest of each file that is part of an answer, by its path."""
    return {p.file: p.content for parts in answers.values() for p in parts if not p.is_typed}


def built_on(old: Parts, new: Parts, keeps_code: bool) -> Parts:
    """Join new work to the last attempt. A question's typed text and its files are two parts."""
    answers = {
        name: [
            *(_typed(parts) or _typed(old.answers[name])),
            *(_documents(parts) or _documents(old.answers[name])),
        ]
        for name, parts in new.answers.items()
    }
    documents = documents_in(answers)
    gone = documents_in(old.answers).keys() - documents.keys()
    kept = {p: blob for p, blob in old.code.files.items() if keeps_code and p not in gone}
    code = replace(
        old.code if keeps_code else new.code,
        files=kept | new.code.files | documents,
        checksum=new.code.checksum,
        notes=(*new.code.notes, *_notes(old, new, answers, keeps_code and not old.code.status)),
    )
    return Parts(code, answers)


def _typed(parts: list[Part]) -> list[Part]:
    return [part for part in parts if part.is_typed]


def _documents(parts: list[Part]) -> list[Part]:
    return [part for part in parts if not part.is_typed]


def _notes(old: Parts, new: Parts, answers: Answers, keeps_code: bool) -> Iterator[str]:
    kept = [
        f"the typed answer to {name}" if part.is_typed else part.file
        for name, parts in answers.items()
        for part in parts
        if part not in new.answers[name]
    ]
    if kept:
        yield f"Kept from your last attempt: {', '.join(dict.fromkeys(kept))}."
    if gone := sorted(dict(documents_in(old.answers).items() - documents_in(answers).items())):
        yield f"Replaced by this upload, and no longer part of your answer: {', '.join(gone)}."
    if keeps_code:
        yield "This upload had no new code, so that of your last attempt stays."
