"""A handout's Markdown as HTML that loads nothing."""

import base64
import posixpath
import re
from functools import partial
from urllib.parse import unquote

from markupsafe import Markup

from ...files import Files
from ...typesetting.markdown import markdown
from ...typesetting.typesetter import Typesetter

_PICTURES = {
    ".png": "png",
    ".jpg": "jpeg",
    ".jpeg": "jpeg",
    ".gif": "gif",
    ".svg": "svg+xml",
    ".webp": "webp",
}


def as_html(text: str, files: Files, typesetter: Typesetter) -> Markup:
    """Render the staff's Markdown, with the pictures that it takes from `files` inside it."""
    return markdown(text, partial(_picture, files), typesetter, by_staff=True)


def _picture(files: Files, link: str) -> str:
    path = posixpath.normpath(re.split("[#?]", unquote(link))[0])
    kind = _PICTURES.get(posixpath.splitext(path)[1].lower())
    if not (kind and path in files):
        return ""
    return f"data:image/{kind};base64,{base64.b64encode(files[path]).decode()}"
