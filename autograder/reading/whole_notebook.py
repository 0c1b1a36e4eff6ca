"""All the cells of a notebook as HTML, for when it is not certain where in it an answer is."""

from collections.abc import Callable, Sequence
from functools import partial

from markupsafe import Markup

from ..engine.source.read import SavedCell
from ..text import printable
from .markup import markdown

_MOST_CHARACTERS = 1_000_000


def whole_notebook(cells: Sequence[SavedCell], picture: Callable[[SavedCell, str], str]) -> Markup:
    """Render the text and the code. `picture` gives the data of a link in a cell, or nothing."""
    shown = []
    room = _MOST_CHARACTERS
    for cell in (each for each in cells if each.text.strip()):
        room -= len(cell.text)
        if room < 0:
            shown.append(Markup("<p>The rest is too long to show here. It is in the file.</p>"))
            break
        if cell.is_code:
            shown.append(Markup("<pre>%s</pre>") % printable(cell.text))
        else:
            shown.append(markdown(cell.text, partial(picture, cell)))
    return Markup("<hr>").join(shown)
