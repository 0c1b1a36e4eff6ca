"""The pictures inside a typed answer: those pasted or linked to, and the plots of its code."""

import base64
import hashlib
import html
import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import quote, unquote

from ..files import Files
from ..handed_in.written import Piece, is_picture
from .documents import PLOT
from .pictures import DamagedPicture, UnfitPicture, preview

# The pictures that one text shows may take this much together.
_PICTURE_BYTES = 20_000_000
_MOST_PLOTS = 30
_DATA = re.compile(r"data:image/[\w+.-]{1,20};base64,([A-Za-z0-9+/=]+)")
_LINK_TO_ATTACHMENT = re.compile(r"(\][(:]\s{0,9}<?attachment:)")
_IMG_TAG = re.compile(r"""<img\s[^<>]{0,300}?\bsrc=["']([^"'<>]{1,300})["'][^<>]{0,300}>""")
_OTHER_FIGURE = "*This code drew a figure that cannot be shown here. It is in the notebook.*"
_MORE_PLOTS = "*This code drew more than can be shown here. The rest is in the notebook.*"


class InlinePictures:
    """Gives the pictures of some cells of `file` while there is room.

    `hashed` covers those that were pasted or linked to. A plot may differ on every run.
    """

    def __init__(self, file: str, pieces: Sequence[Piece], beside: Files) -> None:
        self._file = file
        self._beside = beside
        self._room = _PICTURE_BYTES
        self._plots: dict[str, str] = {}
        self._embedded: dict[str, str] = {}
        # Jupyter calls every picture that is pasted image.png, so a name is its cell's own.
        counts = Counter(name for piece in pieces for name in piece.pasted)
        self._shared = {name for name, count in counts.items() if count > 1}
        self._pasted: dict[str, Any] = {}
        for number, piece in enumerate(pieces):
            for name, versions in piece.pasted.items():
                self._pasted[f"{number}/{name}"] = versions
                if name not in self._shared:
                    self._pasted[name] = versions
        self._numbers = {id(piece): number for number, piece in enumerate(pieces)}
        self.hashed = hashlib.sha256()

    def with_links(self, piece: Piece) -> str:
        """Return a cell's Markdown with a short link of its own for each picture and plot."""
        if piece.is_code:
            return "\n\n".join(filter(None, [piece.markdown, *self._plots_of(piece)]))
        own = f"{self._numbers[id(piece)]}/" if self._shared.intersection(piece.pasted) else ""

        def as_markdown(tag: re.Match[str]) -> str:
            link = quote(unquote(html.unescape(tag[1])), safe="/:")
            is_known = self._find(link) or unquote(link).removeprefix("attachment:") in piece.pasted
            return f"![]({link})" if is_known else tag[0]

        text = _IMG_TAG.sub(as_markdown, _DATA.sub(self._put_aside, piece.markdown))
        return _LINK_TO_ATTACHMENT.sub(rf"\g<1>{own}", text)

    def _plots_of(self, piece: Piece) -> Iterator[str]:
        """Yield Markdown for each figure among a cell's saved outputs."""
        for versions in piece.figures:
            if len(self._plots) >= _MOST_PLOTS:
                yield _MORE_PLOTS
                return
            if encoded := _encoded(versions):
                link = f"plot:{len(self._plots) + 1}"
                self._plots[link] = encoded
                yield f"![{PLOT}]({link})"
            else:
                yield _OTHER_FIGURE

    def data(self, link: str) -> str:
        """Return the picture that a link names as an address that holds it, or nothing."""
        if self._room <= 0:
            return ""
        encoded = self._plots.get(link) or self._find(link)
        if link not in self._plots:
            self.hashed.update(encoded.encode(errors="replace"))
        try:
            shown = preview(base64.b64decode(encoded))
        except (ValueError, DamagedPicture, UnfitPicture):
            return ""
        data = f"data:{shown.kind};base64,{base64.b64encode(shown.content).decode()}"
        self._room -= len(data)
        return data if self._room >= 0 and shown.kind.startswith("image/") else ""

    def _put_aside(self, data: re.Match[str]) -> str:
        """Colab pastes a picture into the text, which would be too long to be typeset."""
        link = f"pasted:{len(self._embedded) + 1}"
        self._embedded[link] = data[1]
        return link

    def _find(self, link: str) -> str:
        """Return, in base64, a picture that was pasted into a cell or handed in beside it."""
        name = unquote(link).removeprefix("attachment:")
        if encoded := self._embedded.get(link) or _encoded(self._pasted.get(name)):
            return encoded
        path = posixpath.normpath(posixpath.join(posixpath.dirname(self._file), unquote(link)))
        if path in self._beside and is_picture(path):
            return base64.b64encode(self._beside[path]).decode()
        return ""


def _encoded(versions: Any) -> str:
    """Choose among the versions of a notebook's picture, by media type, one that is of pixels."""
    for kind, encoded in versions.items() if isinstance(versions, dict) else ():
        if kind.startswith("image/") and "svg" not in kind and isinstance(encoded, str | list):
            return encoded if isinstance(encoded, str) else "".join(map(str, encoded))
    return ""
