"""All the cells of a notebook as HTML, for when it is not certain where in it an answer is."""

from collections.abc import Sequence

from markupsafe import Markup

from ..engine.source.read import SavedCell
from ..files import Files
from ..handed_in.written import piece_of
from ..text import printable
from ..typesetting.markdown import markdown
from ..typesetting.typesetter import Typesetter
from .inline_pictures import InlinePictures

_MOST_CHARACTERS = 1_000_000


def whole_notebook(path: str, cells: Sequence[SavedCell], beside: Files, macros: str) -> Markup:
    """Render the text, the code and its plots. The text may link to pictures `beside` it."""
    cells = [cell for cell in cells if cell.text.strip()]
    pieces = [piece_of("" if cell.is_code else cell.text, cell.is_code, cell) for cell in cells]
    pictures = InlinePictures(path, pieces, beside)
    typesetter = Typesetter(macros)
    shown = []
    room = _MOST_CHARACTERS
    for cell, piece in zip(cells, pieces, strict=True):
        code = cell.text if cell.is_code else ""
        text = pictures.with_links(piece)
        room -= len(code) + len(text)
        if room < 0:
            shown.append(Markup("<p>The rest is too long to show here. It is in the file.</p>"))
            break
        html = Markup("<pre>%s</pre>") % printable(code) if code else Markup()
        shown.append(html + markdown(text, pictures.data, typesetter) if text else html)
    return Markup("<hr>").join(shown)
