"""A student's files on disk: which to check, and which to pack."""

import os
import posixpath
import re
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ..bundle import Bundle, Work
from ..engine.imported.arrange import arrange
from ..engine.imported.outline import outline_of, staff_files
from ..engine.source import make_plan, wanted
from ..engine.source.choose_file import is_ignored
from ..engine.source.mentions import Mentions
from ..engine.source.plan import MAIN, Plan, plan_part
from ..errors import UserError
from ..files import Files
from ..handed_in.written import documents, find_answers
from ..spec import Spec

_SUFFIXES = (".py", ".ipynb")
_NOT_WORK = re.compile(r"(^|/)(\.|_lt$|__pycache__|venv$)|-submission\.zip$|^assignment\.json$")
# A grader keeps no more than this of the files beside the code.
_MOST_BYTES = 100_000_000
_MOST_FILES = 2000


def gather(folder: Path, file: Path | None = None) -> Work:
    """The code in `folder`, for the loader to choose from; or `file`, with the code beside it.

    The files that the code mentions come with it.
    """
    if file is None:
        return with_data(Work(_read(folder)), folder)
    if not file.is_file():
        raise UserError(f"{file} is not a file. Name your script or notebook, or name nothing.")
    if file.suffix.lower() not in _SUFFIXES:
        raise UserError(f"{file} would not be graded. Save your work as a .py or .ipynb file.")
    return with_data(Work(_read(file.parent, file), main=file.name), file.parent)


def to_hand_in(work: Work, public: Bundle, folder: Path) -> Work:
    """The files that would be graded and their modules, the written answers, and their data.

    `work` is what `gather` found in `folder`.
    """
    everything = _read(folder) | work.files
    whole = replace(work, files=everything)
    if public.is_imported:
        return _imported(whole, public, folder)
    plans = plans_of(whole if len(public.spec.parts) > 1 else work, public.spec)
    if plans and not any(plan["file"] for plan in plans):
        raise UserError(plans[0]["reason"])
    paths = [
        path for plan in plans if plan["file"] for path in _files_of(plan) if path in everything
    ]
    paths += [work.main] if work.main and not plans else []
    ours = find_answers(public.questions, {path: everything[path] for path in paths}, [])
    for name, answer in find_answers(public.questions, everything, []).items():
        paths += [] if ours[name] else [text.file for text in answer.texts]
    chosen = Work({path: everything[path] for path in sorted(paths)}, main=next(iter(paths), None))
    return with_data(chosen, folder, _documents(public, folder), public.handed_out)


def _imported(work: Work, public: Bundle, folder: Path) -> Work:
    """The copy of each notebook, with every module that is the student's own."""
    outline = outline_of(public)
    staff = staff_files(public)
    own = {
        path: file for path, file in work.files.items() if not (path in staff or is_ignored(path))
    }
    arranged = arrange(own, outline["notebooks"], work.main)
    if not (paths := [each["file"] for each in arranged if each["file"]]):
        raise UserError(arranged[0]["reason"])
    chosen = {path: file for path, file in own.items() if path in paths or path.endswith(".py")}
    more = [*_documents(public, folder), *set(outline["student_files"]) - chosen.keys()]
    return with_data(Work(chosen, main=paths[0]), folder, more, staff)


def _documents(public: Bundle, folder: Path) -> list[str]:
    named = documents(public.questions, [path.name for path in folder.iterdir() if path.is_file()])
    return [path for own in named.values() for path in own]


def _files_of(plan: Plan) -> Iterator[str]:
    yield plan["file"]
    yield from dict.fromkeys(step["file"] for step in plan["steps"])
    for module in plan["modules"].keys() - {MAIN}:
        stem = posixpath.join(posixpath.dirname(plan["file"]), module.replace(".", "/"))
        yield from (f"{stem}.py", f"{stem}/__init__.py")


def with_data(work: Work, folder: Path, more: Sequence[str] = (), but: Container[str] = ()) -> Work:
    """Add the mentioned files and `more`, smallest first. `notes` names those that do not fit."""
    mentions = Mentions(work.files)
    paths = {*mentions.among(islice(_others(folder, mentions), _MOST_FILES)), *more}
    sizes = {}
    for path in (path for path in paths if path not in but):
        with suppress(OSError):
            sizes[path] = (folder / path).stat().st_size
    data = {}
    room = _MOST_BYTES
    left_out = []
    for path in sorted(sizes, key=lambda path: (sizes[path], path)):
        if sizes[path] > room:
            left_out.append(f"{path} was left out: the limit is {_MOST_BYTES // 10**6} MB in all.")
            continue
        with suppress(OSError):
            data[path] = (folder / path).read_bytes()
            room = room - sizes[path]
    return replace(work, data=dict(sorted(data.items())), notes=tuple(left_out))


def _others(folder: Path, mentions: Mentions) -> Iterator[str]:
    """The files that are not code. Only a folder that is mentioned is searched."""
    for root, folders, names in os.walk(folder):
        here = Path(root).relative_to(folder)
        named = (name for name in folders if here.parts or mentions.names_folder(name))
        folders[:] = sorted(name for name in named if not _NOT_WORK.search(name))
        paths = ((here / name).as_posix() for name in sorted(names))
        yield from (p for p in paths if not (_NOT_WORK.search(p) or p.lower().endswith(_SUFFIXES)))


def plans_of(work: Work, spec: Spec) -> list[Plan]:
    """Plan the loading of each notebook that has protected exercises."""
    return [plan_part(make_plan, work, spec, part, wanted(part)) for part in spec.parts.values()]


def _read(folder: Path, main: Path | None = None) -> Files:
    """Read the code in `folder`: with `main`, no other notebook.

    A folder below is read only if it is imported, so a backup or a venv is never searched.
    """
    entries = sorted(folder.iterdir())
    chosen = [p for p in entries if not main or p.name == main.name or p.suffix == ".py"]
    files = dict(_contents(folder, chosen))
    for package in entries:
        if package.name.isidentifier() and package.name != "_lt" and package.is_dir():
            imported = re.compile(rb"(?:from|import)\s+%s\b" % package.name.encode())
            if any(map(imported.search, files.values())):
                files.update(_contents(folder, sorted(package.rglob("*.py"))))
    return files


def _contents(folder: Path, paths: list[Path]) -> Iterator[tuple[str, bytes]]:
    for path in paths:
        name = path.relative_to(folder).as_posix()
        if path.suffix.lower() in _SUFFIXES and "/." not in f"/{name}" and path.is_file():
            try:
                yield name, path.read_bytes()
            except FileNotFoundError:
                continue  # An editor is replacing it.
