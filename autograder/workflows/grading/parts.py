"""An attempt is code and an answer to each question. New work replaces only the parts it holds."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from ...gradebook.grades.assignment_grades import AssignmentGrades
from ...gradebook.store.answers import Answers, Part, answers_of, documents_ever
from ...gradebook.store.attempts import Attempt, StoredCode, code_of
from ...gradebook.store.stored_files import Digests
from ...handed_in.written import page_order

Places = Collection[tuple[str, str]]
"""Some documents of an attempt, each as its question and its path."""


@dataclass(frozen=True)
class Parts:
    code: StoredCode
    answers: Answers

    @property
    def has_answers(self) -> bool:
        return any(not part.is_doubt for parts in self.answers.values() for part in parts)

    def noting(self, *notes: str) -> "Parts":
        return replace(self, code=replace(self.code, notes=(*self.code.notes, *notes)))

    def flagging(self, *flags: str) -> "Parts":
        together = tuple(dict.fromkeys([*self.code.flags, *flags]))
        return replace(self, code=replace(self.code, flags=together))

    def with_files(self, files: Digests) -> "Parts":
        return replace(self, code=replace(self.code, files=files))

    def carrying(self, code_files: Digests) -> "Parts":
        """Keep scripts and notebooks that are not graded. Answers may have been typed in them."""
        carriers = {f"answers/{path}": blob for path, blob in code_files.items()}
        return self.with_files(self.code.files | carriers)

    def documents(self) -> list[tuple[str, Part]]:
        return [(name, part) for name, own in self.answers.items() for part in _documents(own)]

    def without(self, left_out: Places) -> "Parts":
        """Leave some documents out of the answers. They stay among the files."""
        answers = {
            name: [part for part in parts if part.is_typed or (name, part.file) not in left_out]
            for name, parts in self.answers.items()
        }
        return replace(self, answers=answers)


def parts_of(grades: AssignmentGrades, attempt: Attempt) -> Parts:
    answers = answers_of(grades.book, attempt.id, grades.setup.questions)
    return Parts(code_of(grades.book, attempt), answers)


def documents_in(answers: Answers) -> Digests:
    """Return the digest of each file that is part of an answer, by its path."""
    return {part.file: part.content for parts in answers.values() for part in _documents(parts)}


def stale_documents(
    grades: AssignmentGrades,
    attempts: Iterable[int],
    old: Parts,
    new: Parts,
    loose: Collection[str],
) -> set[tuple[str, str]]:
    """Find what an archive would bring back, which the student's `attempts` had and gave up.

    A `loose` file is one that they chose by itself, and so mean to have.
    """
    gone = documents_ever(grades.book, attempts)
    gone -= {(name, part.content) for name, part in old.documents()}
    return {
        (name, part.file)
        for name, part in new.documents()
        if (name, part.content) in gone and part.file not in loose
    }


def paths_of(places: Places) -> str:
    return ", ".join(sorted({path for _, path in places}, key=page_order))


def built_on(old: Parts, new: Parts, keeps_code: bool, left_out: Places = ()) -> Parts:
    """Join new work to the last attempt. A question's typed text and its files are two parts.

    Where one of a question's new documents is `left_out`, the others displace only their namesakes.
    """
    new = new.without(left_out)
    incomplete = {name for name, _ in left_out}
    answers = {}
    for name, parts in new.answers.items():
        documents = _documents(parts)
        if name in incomplete or not documents:
            documents = _together(_documents(old.answers[name]), documents)
        typed = _joined_texts(old.answers[name], parts, keeps_code)
        only_doubts = all(part.is_doubt for part in typed)
        answers[name] = documents if documents and only_doubts else [*typed, *documents]
    files = documents_in(answers)
    gone = documents_in(old.answers).keys() - files.keys()
    kept = {p: blob for p, blob in old.code.files.items() if keeps_code and p not in gone}
    code = replace(
        old.code if keeps_code else new.code,
        files=kept | new.code.files | files,
        checksum=new.code.checksum,
        notes=(*new.code.notes, *_notes(old, new, answers)),
    )
    return Parts(code, answers)


def _documents(parts: list[Part]) -> list[Part]:
    return [part for part in parts if not part.is_typed]


def _together(old: list[Part], new: list[Part]) -> list[Part]:
    known = {part.content for part in old}
    if not (added := [part for part in new if part.content not in known]):
        return old
    by_path = {part.file: part for part in (*old, *added)}
    return [by_path[path] for path in sorted(by_path, key=page_order)]


def _joined_texts(old: list[Part], new: list[Part], keeps_code: bool) -> list[Part]:
    """A notebook in which no answer could be found displaces no text, but the marker sees it."""
    old_texts = [part for part in old if part.is_typed and not part.is_doubt]
    old_doubts = [part for part in old if part.is_doubt and (old_texts or keeps_code)]
    typed = [part for part in new if part.is_typed]
    if any(not part.is_doubt for part in typed):
        return typed
    return [*old_texts, *(typed or old_doubts)]


def _notes(old: Parts, new: Parts, answers: Answers) -> Iterator[str]:
    kept = [
        f"the typed answer to {name}" if part.is_typed else part.file
        for name, parts in answers.items()
        for part in parts
        if part not in new.answers[name] and not part.is_doubt
    ]
    if kept:
        yield f"Kept from your last attempt: {', '.join(dict.fromkeys(kept))}."
    now = {(name, part.content) for name, parts in answers.items() for part in parts}
    if gone := [(name, p.file) for name, p in old.documents() if (name, p.content) not in now]:
        yield f"Replaced by this upload: the earlier {paths_of(gone)}."
