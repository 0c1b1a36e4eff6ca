"""Google Colab, where a student uploads the notebook alone, and no file holds what they type."""

import json
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..files import write_file
from ..text import say

_PATIENCE_SECONDS = 60

# Until the zip is there, only the cell itself can hold this. It runs in a namespace of its own, to
# keep its names apart from the student's. The grader never runs it, since it has an `lt`.
_FETCH = """\
import os, pathlib, sys, zipfile
from IPython.core.error import UsageError
colab = sys.modules.get("google.colab")
notebooks = lambda: pathlib.Path("handout").resolve().rglob("{stem}.ipynb")
folder = lambda: next((n.parent for n in notebooks() if n.with_name("lt.py").exists()), None)
if not (folder() or colab):
    raise UsageError("Unzip the whole handout, and open its notebook there.")
if not folder():
    print("Choose {name}.zip, the handout, under whatever name you downloaded it.")
    import google.colab.files
    for upload in filter(zipfile.is_zipfile, colab.files.upload()):
        zipfile.ZipFile(upload).extractall("handout")
if not folder():
    raise UsageError("That was not the handout. Run this cell again, and choose its zip.")
os.chdir(folder())
sys.path.append(os.getcwd())
print("Ready. Files of your own, such as a PDF to hand in, go into", os.getcwd())"""


def set_up_cell(name: str, stem: str) -> str:
    """Write the two lines that import `lt`, for an assignment that has the notebook `stem`."""
    fetch = _FETCH.format(name=name, stem=stem)
    return (
        "try: import lt  # Run this cell first. In Colab, it asks you for the handout's zip.\n"
        f"except ModuleNotFoundError: exec({fetch!r}, {{}}); import lt"
    )


def is_running() -> bool:
    return "google.colab" in sys.modules


def cell_id(shell: Any) -> str | None:
    """Return the id of the running cell, which Colab sends in a place of its own."""
    request = getattr(shell, "parent_header", {})
    found: str | None = request.get("metadata", {}).get("colab", {}).get("cell_id")
    return found


def save_notebook(path: Path) -> Path:
    """Ask the browser for the open notebook, and write it to `path`."""
    try:
        ask = import_module("google.colab._message").blocking_request
        notebook = ask("get_ipynb", timeout_sec=_PATIENCE_SECONDS)["ipynb"]
    except Exception:  # Colab does not document this request, so it may fail in any way.
        raise UserError(
            "Colab did not hand over this notebook. Choose File > Download > Download .ipynb, "
            f"drag that file into {path.parent} in the Files panel, and run "
            'lt.submit("ITS NAME.ipynb").'
        ) from None
    write_file(path, json.dumps(notebook, indent=1).encode())
    return path


def download(path: Path) -> None:
    """Have the browser save a file on the student's own computer."""
    say("Your browser now downloads that file. If it does not, download it from the Files panel.")
    import_module("google.colab.files").download(str(path))
