"""What a handout's conftest.py calls."""

from pathlib import Path

import pytest

from ..errors import UserError
from ..runner.standalone import serve
from .handout import read_handout
from .workspace import gather


def configure(config: pytest.Config, folder: Path) -> None:
    try:
        serve(config, read_handout(folder).spec, gather(folder).files)
    except UserError as error:
        raise pytest.UsageError(str(error)) from None
