"""The files that the package's build takes from KaTeX."""

from pathlib import Path

from ..errors import UserError

_FOLDER = Path(__file__).parents[1] / "built"


def read_built(name: str) -> bytes:
    try:
        return (_FOLDER / name).read_bytes()
    except FileNotFoundError:
        raise UserError(
            f"Formulas cannot be typeset, since {_FOLDER} has no {name}. In a clone of ltgrade, "
            "run `make browser`. Otherwise, install ltgrade again."
        ) from None
