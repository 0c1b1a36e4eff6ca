"""Digests that tell when a grade may have changed."""

import hashlib
import importlib.util
import json
from dataclasses import asdict
from functools import cache
from pathlib import Path

from ..runner.job import Bundle, Files

_DECIDES_GRADES = ("checks", "loading", "runner", "sandbox")


def digest(files: Files) -> str:
    """SHA-256 of the names and contents."""
    listing = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return hashlib.sha256(json.dumps(listing, sort_keys=True).encode()).hexdigest()


@cache
def code_digest() -> str:
    """Of the installed code that a grade depends on: the engine and the reference library."""
    folders = [Path(__file__).parents[1] / name for name in _DECIDES_GRADES]
    if (reference := importlib.util.find_spec("lt_reference")) and reference.origin:
        folders.append(Path(reference.origin).parent)
    paths = ((folder.parent, path) for folder in folders for path in folder.rglob("*.py"))
    return digest({path.relative_to(top).as_posix(): path.read_bytes() for top, path in paths})


def bundle_digest(bundle: Bundle) -> str:
    """Of all that decides a Result, but for the submission."""
    parts = [
        asdict(bundle.spec),
        digest(bundle.tests),
        bundle.key.hex(),
        [(m.exercise, m.name, m.sentence, digest(m.work.files)) for m in bundle.mistakes],
        code_digest(),
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
