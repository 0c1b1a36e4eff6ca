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
from ..engine.source.read import SavedCell, Unreadable, read, read_saved_cells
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
_PICTURES = re.compile(r"\.(png|jpe?g|jpe|jfif?|gif|webp|hei[cf]|hif|avif|tiff?|bmp)")
_OTHER_DOCUMENTS = re.compile(r"\.(pdf|svg|md|txt|tex|docx?|odt)")
_FIGURE = re.compile(r"image/|application/(pdf|vnd\.(plotly|vega))")
_GAP = re.compile(r"\.\.\.|YOUR CODE HERE|NotImplementedError")


@dataclass(frozen=True)
class Piece:
    """What one cell, or one run of a script's lines, adds to an answer.

    Each picture is as a notebook saves it: its versions in base64, by media type.
    """

    markdown: str
    is_code: bool = False
    cell: int | None = None
    pasted: dict[str, Any] = field(default_factory=dict)  # by name
    figures: list[dict[str, Any]] = field(default_factory=list)  # those that its code drew


@dataclass(frozen=True)
class Text:
    """An answer that is typed in `file`."""

    file: str
    pieces: Sequence[Piece]
    doubt: str = ""  # why this may not be the answer, or not all of it

    @property
    def markdown(self) -> str:
        return "\n\n".join(piece.markdown for piece in self.pieces if piece.markdown)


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
    saved: SavedCell | None = None


def heading(question: Question) -> str:
    return f"### Your answer: {' '.join(question.title.split())}"


def uncommented(line: str) -> str:
    return line[1:].removeprefix(" ") if line.startswith("#") else line


def question_headed(line: str, questions: Sequence[Question]) -> Question | None:
    """The first question that has this line as the heading of its answer."""
    words = _words(line)
    return next((each for each in questions if words == _words(heading(each))), None)


def first_heading(
    lines: Sequence[str], questions: Sequence[Question]
) -> tuple[int, Question | None]:
    """Find the first line that heads an answer, and its question. With none, give the end."""
    for index, line in enumerate(lines):
        if question := question_headed(line, questions):
            return index, question
    return len(lines), None


def _words(line: str) -> str:
    return " ".join(line.casefold().split()).strip("#*_ ")


def is_document(path: str) -> bool:
    """Tell whether a file is of a type that can answer a written question."""
    suffix = PurePosixPath(path.casefold()).suffix
    return is_picture(path) or bool(_OTHER_DOCUMENTS.fullmatch(suffix))


def is_picture(path: str) -> bool:
    return bool(_PICTURES.fullmatch(PurePosixPath(path.casefold()).suffix))


def page_order(path: str) -> tuple[str, str]:
    """Sort page 2 before page 10, and `proof.jpg` before `Proof (2).jpg`."""
    stem = path.removesuffix(PurePosixPath(path).suffix).casefold()
    words = re.sub(r"(?:[^\w/]|_)+", " ", stem)
    return re.sub(r" ?(\d+)", lambda digits: f" {digits[1]:0>20}", words), path


def documents(questions: Sequence[Question], paths: Sequence[str]) -> dict[str, list[str]]:
    """The files that are named after each question, as `proof.pdf` or `Ada proof-2.jpg`."""
    found: dict[str, list[str]] = {question.name: [] for question in questions}
    for path in sorted(filter(is_document, paths), key=page_order) if questions else ():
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
        first = different.setdefault(_as_written(text), text)
        if _has_figures(text) and not _has_figures(first):
            different[_as_written(text)] = text
    # A script that was exported from a notebook has its text, without the pictures.
    for text in list(different.values()):
        if _as_written(text) != text.markdown:
            different.pop(text.markdown, None)
    texts = list(different.values())
    is_settled = texts or paths or any(not text.doubt for text in found)
    doubts = {text.file: text.doubt for text in (texts if is_settled else found) if text.doubt}
    return WrittenAnswer(texts, paths, doubts)


def _as_written(text: Text) -> str:
    """Return what tells two texts apart. Pictures that were pasted may have one name."""
    return text.markdown + "".join(ascii(piece.pasted) for piece in text.pieces if piece.pasted)


def _has_figures(text: Text) -> bool:
    return any(piece.figures for piece in text.pieces)


def _headed_texts(
    path: str, blocks: list[_Block], questions: Sequence[Question]
) -> Iterator[tuple[str, Text]]:
    """The answers under our own headings. In a notebook, a cell may have been copied or deleted."""
    texts = list(_texts(path, blocks, questions))
    if not (path.lower().endswith(".ipynb") and any(not block.is_code for block in blocks)):
        yield from texts
        return
    different = {
        question.name: {_as_written(text) for name, text in texts if name == question.name}
        for question in questions
    }
    for name, text in texts:
        yield name, replace(text, doubt=_REPEATED) if len(different[name] - {""}) > 1 else text
    for name in (name for name, own in different.items() if not own):
        yield name, Text(path, [], doubt=_NO_HEADING)


def as_markdown(text: str, is_code: bool) -> str:
    return f"````python\n{text}\n````" if is_code else text


def piece_of(text: str, is_code: bool, saved: SavedCell | None) -> Piece:
    """Return some of a cell's text, with the pictures that were saved in that cell."""
    markdown = as_markdown(text, is_code) if text else ""
    if saved is None:
        return Piece(markdown, is_code)
    shown = (output.get("data") for output in saved.outputs if isinstance(output, dict))
    return Piece(
        markdown=markdown,
        is_code=is_code,
        cell=saved.number,
        pasted=saved.pasted,
        figures=[
            data for data in shown if isinstance(data, dict) and any(map(_FIGURE.match, data))
        ],
    )


def _placed_pieces(cells: Sequence[SavedCell], given: Sequence[str]) -> list[Piece]:
    """Of the handout's own cells, only what they drew belongs to an answer.

    That is an answer by itself only where the handout leaves nothing to fill in.
    """
    is_new = [bool(cell.text.strip()) and fingerprint(cell.text) not in given for cell in cells]
    if any(is_new):
        pairs = zip(cells, is_new, strict=True)
        pieces = (piece_of(cell.text if new else "", cell.is_code, cell) for cell, new in pairs)
        return [piece for piece in pieces if piece.markdown or piece.figures]
    if all(cell.is_code and not _GAP.search(cell.text) and not _failed(cell) for cell in cells):
        return [piece for cell in cells if (piece := piece_of(cell.text, True, cell)).figures]
    return []


def _failed(cell: SavedCell) -> bool:
    return any(isinstance(output, dict) and "ename" in output for output in cell.outputs)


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
            yield name, Text(path, _placed_pieces(located.cells, place.given), located.doubt)


def _blocks(path: str, content: bytes) -> list[_Block]:
    document = read(path, content)
    if document.notebook:
        cells = sorted([*document.cells, *document.prose], key=lambda cell: cell.number or 0)
        prose = {cell.number for cell in document.prose}
        saved = {cell.number: cell for cell in read_saved_cells(path, content)}
        return [
            _Block(
                lines=cell.text.split("\n"),
                is_code=cell.number not in prose,
                label=cell.label,
                saved=saved[cell.number],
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
        pieces = [
            piece_of(text, block.is_code, block.saved)
            for block in own
            if (text := "\n".join(map(_without_blank, block.lines)).strip("\n")).strip()
        ]
        yield question.name, Text(path, pieces)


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


def _ending_test(ends_at: str) -> Callable[[str], bool]:
    """Make a test for the first line of what follows an answer: `ends_at`, or how to hand in."""
    is_next = _any_variant_of(ends_at)
    return lambda line: bool(words := _words(line)) and (words == _words(HAND_IN) or is_next(words))


def ends_answer(line: str, question: Question) -> bool:
    """Tell whether a line would be taken for the start of what follows a question's answer."""
    return _ending_test(question.ends_at)(line)


def _up_to_the_next_cell(blocks: list[_Block], ends_at: str) -> list[_Block]:
    """Cut an answer at the handout's next cell or, if that was changed, at the next code."""
    ends = _ending_test(ends_at)
    for place, block in enumerate(blocks):
        for index, line in enumerate(block.lines):
            if ends(line):
                rest = [] if block.is_code else [replace(block, lines=block.lines[:index])]
                return [*blocks[:place], *rest]
    return list(takewhile(lambda block: not (ends_at and block.is_code), blocks))


def _without_blank(line: str) -> str:
    return "" if line.strip() in _BLANKS else line.replace(PROMPT, "")
