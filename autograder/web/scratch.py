"""Folders that keep a form's files for the next page. Only the last few of each kind stay."""

import os
import re
import shutil
from pathlib import Path
from tempfile import mkdtemp

from flask import abort

from .site import site

_MOST_KEPT = 10


def new_folder(kind: str) -> Path:
    (parent := site().scratch / kind).mkdir(mode=0o700, exist_ok=True)
    for old in sorted(parent.iterdir(), key=os.path.getmtime)[:-_MOST_KEPT]:
        shutil.rmtree(old, ignore_errors=True)
    return Path(mkdtemp(dir=parent))


def kept_folder(kind: str, token: str, holding: str, refusal: str) -> Path:
    """Find the folder that an address names, provided that it is still `holding` a file."""
    if not re.fullmatch(r"\w{1,40}", token, re.ASCII):
        abort(404)
    folder = site().scratch / kind / token
    return folder if (folder / holding).is_file() else abort(410, refusal)
