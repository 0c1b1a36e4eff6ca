"""The model answers with which a gradebook has ever graded."""

import json

from ...files import Files
from ...spec import Spec
from .database import Book
from .stored_files import get_code, get_files

_MODELS = """SELECT DISTINCT json_extract(manifest, '$.spec'), json_extract(manifest, '$.model')
    FROM bundles WHERE json_extract(manifest, '$.model') NOT NULL"""


def past_models(book: Book, exercises: set[str]) -> list[tuple[Spec, Files]]:
    """Return each model that answers any of `exercises`, with its assignment as that then was."""
    rows = [(Spec.from_dict(json.loads(spec)), work) for spec, work in book.execute(_MODELS)]
    return [
        (spec, get_files(book, get_code(book, work).files))
        for spec, work in rows
        if any(exercise.name in exercises for exercise in spec.exercises)
    ]
