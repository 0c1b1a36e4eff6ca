"""Digests that tell when a grade may have changed."""

import hashlib
import importlib.util
import json
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..bundle import Bundle
from ..files import Files, digest, source_files

_DECIDES_GRADES = ("*.py", "engine")


def reference_files() -> Files:
    """The package `lt_reference`, where it is installed."""
    found = importlib.util.find_spec("lt_reference")
    if not (found and found.origin):
        return {}
    return source_files("lt_reference", root=Path(found.origin).parents[1])


@cache
def code_digest() -> str:
    """The digest of the code that a grade depends on: the engine and the reference library."""
    return digest(source_files(*_DECIDES_GRADES) | reference_files())


def installation(packages: Iterable[str]) -> list[str]:
    """Describe Python and these packages, in a way that changes when one is installed anew."""
    found = [importlib.util.find_spec(name) for name in (*packages, "pytest")]
    files = [Path(each.origin) for each in found if each and each.origin and each.has_location]
    return [sys.version, *(f"{file} {file.stat().st_mtime_ns}" for file in files)]


def bundle_digest(bundle: Bundle) -> str:
    """Return the digest of all that decides a Result, but for the submission."""
    parts = [
        bundle.spec.to_dict(),
        digest(bundle.tests),
        bundle.key.hex(),
        [(m.exercise, m.name, m.sentence, digest(m.work.files)) for m in bundle.mistakes],
        code_digest(),
        bundle.model and digest(bundle.model.files),  # It tells a fault from a wrong answer.
        *bundle.variants,
    ]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()
