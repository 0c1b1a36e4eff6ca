"""Choose the files that come over with an otter master notebook."""

import os
from pathlib import Path
from typing import Any

from ...course.gate.files import links
from ..draft import Draft, files_below, take_files
from ..used_files import used_files

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def take_side_files(draft: Draft, master: Path, config: dict[str, Any]) -> None:
    """Give students the master's pictures and its `files`, and the grader all that it uses."""
    folder = master.parent
    cells = draft.notebooks[master.name]
    given, hidden, theirs = (
        _listed(draft, master, key, config.get(key))
        for key in ("files", "autograder_files", "student_files")
    )
    beside = {p: path for p, path in files_below(folder).items() if path.suffix != ".ipynb"}
    shown = {link for cell in cells if cell.kind == "markdown" for link in links(cell.stub)}
    given |= {
        name: beside[name]
        for name in sorted(link.removeprefix("./") for link in shown)
        if name in beside and name.lower().endswith(_PICTURES) and name not in hidden
    }
    code = (cell for cell in cells if cell.kind == "code" or cell.is_case)
    texts = [text for cell in code for text in (cell.solved, cell.with_hidden_tests)]
    for name, path in used_files(texts, beside).items():
        if not (name in given or name in hidden or name in theirs or name.startswith("dist/")):
            hidden[name] = path
            draft.remarks.append(
                f"{name}: the code mentions it, but `files` does not list it, so only the grader "
                "has it. If students need it, move it from hidden_files/ to source/."
            )
    take_files(draft, folder, given, hidden | theirs)
    draft.student_files = list(theirs)


def _listed(draft: Draft, master: Path, key: str, names: Any) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for name in map(str, names if isinstance(names, list) else filter(None, [names])):
        path = Path(os.path.normpath(master.parent / name))  # A link keeps its own name.
        if path.is_dir():
            found |= {f"{path.name}/{p}": each for p, each in files_below(path).items()}
        elif path.is_file() and path.is_relative_to(master.parent):
            found[path.relative_to(master.parent).as_posix()] = path
        else:
            draft.remarks.append(
                f"{name}: `{key}` lists it, but it is not in the notebook's folder."
            )
    return {name: path for name, path in found.items() if path != master}
