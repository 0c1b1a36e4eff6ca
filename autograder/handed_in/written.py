"""Find a student's answers to the written questions, in their notebooks, scripts and files."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby, takewhile
from pathlib import PurePosixPath
from typing import Any

from ..engine.imported.outline import fingerprint
from ..engine.imported.places import HAND_IN, locate
from ..engine.source.read import Unreadable, read, read_saved_cells
from ..files import Files
from ..spec import Question
from ..variants import PLACEHOLDER

PROMPT = "*Replace this line with your answer.*"
_BLANKS = (PROMPT, "YOUR ANSWER HERE", "Write it here.")  # ours, nbgrader's, and version 1's
_OPENING = re.compile(r"your\s+answer:", re.IGNORECASE)
_CELL_BREAK = re.compile(r"\s*# ?(%%|In ?\[)")
_TELLING = 12  # Fewer characters than this may begin and end a line of the answer too.
_REPEATED = "The heading or the cell of this answer stands more than once."
_NO_HEADING = "The heading of this answer is missing."
_DOCUMENTS = re.compile(r"\.(pdf|png|jpe?g|gif|webp|heic|svg|md|txt|tex|docx?|odt)")


@dataclass(frozen=True)
class Text:
    """An answer in Markdown, from `file`. `pasted` has its pictures in base64, by name and type."""

    file: str
    markdown: str
    pasted: dict[str, Any] = field(default_factory=dict)
    doubt: str = ""  # why this may not be the answer, or not all of it


@dataclass(frozen=True)
class WrittenAnswer:
    """All that was found for one question: each different text, and the files named after it."""

    texts: list[Text]
    documents: list[str]
    # Why the answer may be elsewhere in a notebook, by the notebook's path.
    doubts: dict[str, str] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.texts or self.documents)


@dataclass(frozen=True)
class _Block:
    """A cell, or a run of a script's lines. `label` is the question that its metadata names."""

    lines: list[str]
    is_code: bool
    label: str = ""
    pasted: dict[str, Any] = field(default_factory=dict)


def heading(question: Question) -> str:
    return f"### Your answer: {' '.join(question.title.split())}"


def uncommented(line: str) -> str:
    return line[1:].removeprefix(" ") if line.startswith("#") else line


def question_headed(line: str, questions: Sequence[Question]) -> Question | None:
    """The first question that has this line as the heading of its answer."""
    words = _words(line)
    return next((each for each in questions if words == _words(heading(each))), None)


def _words(line: str) -> str:
    return " ".join(line.casefold().split()).strip("#*_ ")


def is_document(path: str) -> bool:
    """Tell whether a file is of a type that can answer a written question."""
    return bool(_DOCUMENTS.fullmatch(PurePosixPath(path.casefold()).suffix))


def documents(questions: Sequence[Question], paths: Sequence[str]) -> dict[str, list[str]]:
    """The files that are named after each question, as `proof.pdf` or `Ada proof-2.jpg`."""
    found: dict[str, list[str]] = {question.name: [] for question in questions}
    for path in sorted(filter(is_document, paths)) if questions else ():
        stem = re.sub(r"[\W_]+", "_", f" {PurePosixPath(path.casefold()).stem} ")
        named = {name: words for name in found if (words := f"_{name.casefold()}_") in stem}
        for name, words in named.items():
            # proof_2.pdf answers proof_2, and so not proof.
            if not any(words != other and words in other for other in named.values()):
                found[name].append(path)
    return found


def find_answers(
    questions: Sequence[Question], code: Files, others: Sequence[str]
) -> dict[str, WrittenAnswer]:
    """Look through the scripts and notebooks `code`, and the names of the `others`."""
    found: dict[str, list[Text]] = {question.name: [] for question in questions}
    for path, content in code.items() if questions else ():
        with suppress(Unreadable):
            headed = [question for question in questions if not question.place]
            texts = _headed_texts(path, _blocks(path, content), headed)
            for name, text in (*texts, *_placed_texts(path, code, questions)):
                found[name].append(text)
    named = documents(questions, others)
    return {name: _answer(texts, named[name]) for name, texts in found.items()}


def _answer(found: list[Text], paths: list[str]) -> WrittenAnswer:
    """A place where nothing was found is worth a doubt only if no other file settles the matter."""
    different: dict[str, Text] = {}
    for text in (each for each in found if each.markdown):
        different.setdefault(text.markdown, text)
    texts = list(different.values())
    is_settled = texts or paths or any(not text.doubt for text in found)
    doubts = {text.file: text.doubt for text in (texts if is_settled else found) if text.doubt}
    return WrittenAnswer(texts, paths, doubts)


def _headed_texts(
    path: str, blocks: list[_Block], questions: Sequence[Question]
) -> Iterator[tuple[str, Text]]:
    """The answers under our own headings. In a notebook, a cell may have been copied or deleted."""
    texts = list(_texts(path, blocks, questions))
    if not (path.lower().endswith(".ipynb") and any(not block.is_code for block in blocks)):
        yield from texts
        return
    different = {
        question.name: {text.markdown for name, text in texts if name == question.name}
        for question in questions
    }
    for name, text in texts:
        yield name, replace(text, doubt=_REPEATED) if len(different[name] - {""}) > 1 else text
    for name in (name for name, own in different.items() if not own):
        yield name, Text(path, "", doubt=_NO_HEADING)


def as_markdown(text: str, is_code: bool) -> str:
    return f"````python\n{text}\n````" if is_code else text


def _placed_texts(
    path: str, code: Files, questions: Sequence[Question]
) -> Iterator[tuple[str, Text]]:
    """The answers of an imported assignment, which has no headings of ours to go by."""
    places = {question.name: question.place for question in questions if question.place}
    entries = (
        read_saved_cells(path, code[path]) if places and path.lower().endswith(".ipynb") else []
    )
    names = {PurePosixPath(each).name for each in code}
    own_name = PurePosixPath(path).name
    is_another = own_name in {place.notebook for place in places.values()}
    for name, place in places.items():
        # Two notebooks may have cells of one id, so a copy with the right name comes first.
        is_its_copy = own_name == place.notebook or not (is_another or place.notebook in names)
        if entries and is_its_copy:
            located = locate(place, entries)
            new = [each for each in located.cells if fingerprint(each.text) not in place.given]
            parts = (as_markdown(each.text, each.is_code) for each in new if each.text.strip())
            pasted = {key: picture for each in new for key, picture in each.pasted.items()}
            yield (
                name,
                Text(file=path, markdown="\n\n".join(parts), pasted=pasted, doubt=located.doubt),
            )


def _blocks(path: str, content: bytes) -> list[_Block]:
    document = read(path, content)
    if document.notebook:
        cells = sorted([*document.cells, *document.prose], key=lambda cell: cell.number or 0)
        prose = {cell.number for cell in document.prose}
        return [
            _Block(
                lines=cell.text.split("\n"),
                is_code=cell.number not in prose,
                label=cell.label,
                pasted=cell.pasted,
            )
            for cell in cells
        ]
    blocks = []
    in_text = False
    script = document.cells[0].text.split("\n")
    for is_break, run in groupby(script, lambda line: bool(_CELL_BREAK.match(line))):
        lines = list(run)
        if is_break:
            in_text = "[markdown]" in lines[-1] or "[md]" in lines[-1]
            continue
        # Outside a text cell, as in a script that Jupyter exported, the comments are the text.
        runs = groupby(lines, lambda line: line[:1] not in ("#", ""))
        for is_code, part in [(False, iter(lines))] if in_text else runs:
            blocks.append(
                _Block([line if is_code else uncommented(line) for line in part], is_code)
            )
    return blocks


def _texts(
    path: str, blocks: list[_Block], questions: Sequence[Question]
) -> Iterator[tuple[str, Text]]:
    for question, following in _sections(blocks, questions):
        own = _up_to_the_next_cell(following, question.ends_at)
        parts = (
            as_markdown(text, block.is_code)
            for block in own
            if (text := "\n".join(map(_without_blank, block.lines)).strip("\n")).strip()
        )
        pasted = {name: picture for block in own for name, picture in block.pasted.items()}
        yield question.name, Text(path, "\n\n".join(parts), pasted)


def _sections(
    blocks: list[_Block], questions: Sequence[Question]
) -> list[tuple[Question, list[_Block]]]:
    """Cut a file at each answer's heading, and at each cell that is labelled as an answer."""
    by_name = {question.name: question for question in questions}
    sections: list[tuple[Question, list[_Block]]] = []
    unseen = dict(by_name)  # Of two questions with one title, the first heading is the first's.
    for block in blocks:
        labelled = by_name.get(block.label)
        start = 0
        goes_on = sections and sections[-1][0] is labelled
        cuts = [(-1, labelled)] if labelled and not goes_on else []
        for index, line in enumerate(block.lines):
            if not _OPENING.search(line):
                continue
            likely = [*filter(None, [labelled]), *unseen.values(), *questions]
            if headed := question_headed(line, likely):
                cuts.append((index, headed))
                unseen.pop(headed.name, None)
        for index, question in [*cuts, (len(block.lines), None)]:
            if sections:
                sections[-1][1].append(replace(block, lines=block.lines[start : max(index, 0)]))
            sections += [(question, [])] if question else []
            start = index + 1
    return sections


def _any_variant_of(line: str) -> Callable[[str], bool]:
    """Make a test for a line of the handout, in which each variant has values of its own."""
    first, *others = PLACEHOLDER.split(_words(line))[::2]
    if not others or len(first + others[-1]) < _TELLING:
        return lambda words: words == _words(line)
    return lambda words: (
        words.startswith(first) and words.endswith(others[-1]) and all(p in words for p in others)
    )


def _up_to_the_next_cell(blocks: list[_Block], ends_at: str) -> list[_Block]:
    """Cut an answer at the handout's next cell or, if that was changed, at the next code."""
    ends = _any_variant_of(ends_at)
    for place, block in enumerate(blocks):
        for index, line in enumerate(block.lines):
            if (words := _words(line)) and (words == _words(HAND_IN) or ends(words)):
                rest = [] if block.is_code else [replace(block, lines=block.lines[:index])]
                return [*blocks[:place], *rest]
    return list(takewhile(lambda block: not (ends_at and block.is_code), blocks))


def _without_blank(line: str) -> str:
    return "" if line.strip() in _BLANKS else line.replace(PROMPT, "")
