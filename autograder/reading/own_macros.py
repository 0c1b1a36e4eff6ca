"""The macros that a student's file defines above an answer."""

from ..engine.source.read import SavedCell
from ..handed_in.written import Text
from ..typesetting.macros import comments_of, macros_in


def macros_above(answer: Text, cells: list[SavedCell]) -> str:
    """Gather the definitions in the text of `cells` up to where the answer begins."""
    lines = [line for piece in answer.pieces for line in piece.markdown.split("\n") if line.strip()]
    first_cell = next((piece.cell for piece in answer.pieces), None)
    if first_cell is None:
        whole = "\n\n".join(comments_of(cell.text) for cell in cells)
        return macros_in([_above(lines, whole)])
    prose = {cell.number or 0: cell.text for cell in cells if not cell.is_code}
    earlier = [text for number, text in prose.items() if number < first_cell]
    return macros_in([*earlier, _above(lines, prose.get(first_cell, ""))])


def _above(lines: list[str], text: str) -> str:
    """Cut `text` where `lines` begin. Their first, such as "Proof.", may begin other answers."""
    longest = max(lines, key=len, default="")
    if not lines or longest not in text:
        return text
    end = text.index(longest) + len(longest)
    return text[: max(0, text.rfind(lines[0], 0, end))]
