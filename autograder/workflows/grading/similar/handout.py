"""What the handout gave everyone, and so what in a file is somebody's own answer."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from ....engine.source.read import read
from ....files import Files
from ....handed_in.written import uncommented
from ....reading.code_blocks import Block, blocks, definition
from ....reading.set_up_cells import set_up_cells
from ....spec import Spec
from .passages import CODE, PROSE, Passage, Passages, make_passage, runs_in
from .tokens import NAME, code_tokens

OTHER_CODE = "other code"
"""The item that holds what an imported notebook has outside its functions and classes."""

_CLOSING_COMMENTS = re.compile(r"(#.*)?")
_DEFINITIONS = ("def ", "class ", "@")
_IMPORTS = ("import ", "from ", "%")
_LONGEST_ANSWER = 50_000


class Handout:
    """Cuts work into passages. `stubs` are the versions of the handout that students may have."""

    def __init__(self, spec: Spec, stubs: Sequence[Files]) -> None:
        self.is_known = bool(stubs)
        first_cells = ({"set_up.py": cell.encode()} for cell in set_up_cells(spec.name, spec.name))
        self.blocks = [block for files in (*stubs, *first_cells) for block in blocks(files)]
        self._statements = {_spelling(block) for block in self.blocks}
        self.is_imported = bool(spec.notebook_exercises)
        self.items = [exercise.name for exercise in spec.protected_exercises]
        if self.is_imported:  # Its exercises are named after cells, and not after functions.
            given = (block for stub in stubs for block in blocks(stub))
            defined = (block.name for block in given if block.text.startswith(_DEFINITIONS))
            self.items = list(dict.fromkeys([*self.items, *filter(None, defined)]))
        self._names = {block.name for block in self.blocks} - {""}
        self._given = {
            item: runs_in(CODE, (block.text for block in self.blocks if block.name == item))
            for item in self.items
        }
        self._given[OTHER_CODE] = runs_in(CODE, (block.text for block in self.blocks))
        self._prose = runs_in(PROSE, (text for stub in stubs for text in _texts(stub)))
        self._passage = lru_cache(maxsize=1024)(self._make_passage)

    def without_parameters(self, code: Iterable[Block]) -> list[Block]:
        """Leave out the handout's own constants, whose values differ from variant to variant."""
        constants = self._names.difference(self.items)
        return [block for block in code if not (block.name in constants and _is_literal(block))]

    def code(self, code: list[Block]) -> Passages:
        """Find the answer to each item in some code."""
        found = {item: own for item in self.items if (own := self.answer(code, item, item))}
        if self.is_imported:
            rest = (b for b in self.without_parameters(code) if b.name not in self.items)
            new = (b for b in rest if not b.text.startswith(_IMPORTS))
            own_blocks = [b for b in new if _spelling(b) not in self._statements]
            found[OTHER_CODE] = self._passage(OTHER_CODE, tuple(own_blocks))
        return found

    def answer(self, code: list[Block], item: str, name: str) -> Passage | None:
        """Find the definition of `name` as an answer to `item`, with the helpers that it uses."""
        if not (first := definition(code, name)):
            return None
        functions = {block.name: block for block in code if block.text.startswith(_DEFINITIONS)}
        helpers = {key: each for key, each in functions.items() if key not in self._names}
        helpers.pop(name, None)
        helpers.pop("", None)
        used = [first]
        for block in used:  # The loop comes to those that it adds, too.
            names = dict.fromkeys(token.name for token in code_tokens(block.text))
            used += [helpers.pop(each) for each in names if each in helpers]
        return self._passage(item, tuple(used))

    def prose(self, texts: Iterable[tuple[str, str]]) -> Passage:
        """Make one written answer from the name and the text of each file that has some of it."""
        parts = [Block(file, None, 1, text[:_LONGEST_ANSWER]) for file, text in texts]
        return make_passage(PROSE, parts, self._prose)

    def _make_passage(self, item: str, used: tuple[Block, ...]) -> Passage:
        passage = make_passage(CODE, used, self._given[item])
        return replace(passage, blocks=tuple(map(_without_closing_comments, used)))


def _spelling(block: Block) -> tuple[str, ...]:
    return tuple(token.name or token.word for token in code_tokens(block.text))


def _is_literal(block: Block) -> bool:
    return [token.word for token in code_tokens(block.text)].count(NAME) == 1


def _without_closing_comments(block: Block) -> Block:
    lines = block.text.split("\n")
    while lines[1:] and _CLOSING_COMMENTS.fullmatch(lines[-1]):
        lines.pop()
    return replace(block, text="\n".join(lines))


def _texts(stub: Files) -> Iterable[str]:
    for path, content in stub.items():
        document = read(path, content)
        for cell in (*document.cells, *document.prose):
            text = "\n".join(map(uncommented, cell.text.split("\n")))
            yield text
            yield from text.split("\n\n")  # A stray dollar sign spoils only its own paragraph.
