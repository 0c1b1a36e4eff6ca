"""An assignment's files as they were written, before anything is made of them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ..bundle import (
    DATA,
    HIDDEN_DATA,
    HIDDEN_FILES,
    HIDDEN_TESTS,
    PUBLIC_TESTS,
    SOURCE,
    StaffAnswer,
)
from ..errors import UserError
from ..files import Files
from ..spec import NOTEBOOK, STEPS, VARIABLE, Exercise, Question
from ..variants import Values
from .config import MANIFEST, Manifest, assignment_problem, read_manifest
from .lines import Lines, joined, read_lines
from .parameters import VARIANTS, draw_variants, parameter_cells
from .source import parse
from .staff_answers import ALTERNATIVES, MISTAKES
from .steps import proofs_in, with_cells, with_tests

_DATA_BYTES = 100_000_000
_LITTER = re.compile(r"(^|/)(\.|~\$|__pycache__/|Thumbs\.db$|desktop\.ini$)|(~|#|\.bak|\.orig)$")


@dataclass(frozen=True)
class Taken:
    """What has come from other folders, besides the text and the tests."""

    folders: tuple[Path, ...] = ()
    packages: tuple[str, ...] = ()
    manifests: dict[str, Path] = field(default_factory=dict)  # where each item is written
    mistakes: tuple[StaffAnswer, ...] = ()
    alternatives: tuple[StaffAnswer, ...] = ()
    answer_paths: dict[str, Path] = field(default_factory=dict)  # by `answer_key`


@dataclass(frozen=True)
class RawAssignment:
    """An assignment's files, read but not yet checked. Composing adds what its manifest takes."""

    folder: Path
    manifest: Manifest
    exercises: tuple[Exercise, ...]
    questions: tuple[Question, ...]
    needs: dict[str, tuple[str, ...]]  # what each exercise and question is declared to need
    scripts: dict[Path, Lines]
    modules: dict[str, Lines]  # the tests, and the modules beside them
    data: Files
    variants: tuple[Values, ...] = ()
    taken: Taken = field(default_factory=Taken)


def read_raw(folder: Path) -> RawAssignment:
    """Read a folder. Its exercises and questions lack those that it takes from elsewhere."""
    if problem := assignment_problem(folder.name):
        raise UserError(f"{folder}: {problem}")
    manifest = read_manifest(folder / MANIFEST)
    own_exercises = [each for each in manifest.exercises if not each.source]
    own_questions = [each for each in manifest.questions if not each.source]
    proofs = proofs_in(folder / MANIFEST, manifest)
    exercises = tuple(
        Exercise(
            name=each.name,
            title=each.title,
            points=each.points,
            hints=tuple(each.hints),
            cpu_seconds=each.cpu_seconds or manifest.cpu_seconds,
            memory_mb=each.memory_mb or manifest.memory_mb,
            kind=VARIABLE if each.name in proofs else each.kind,
            choices=tuple(each.choices),
            forbid=tuple(each.forbid),
            uses=tuple(each.uses),
            steps=proofs[each.name].steps if each.name in proofs else (),
        )
        for each in own_exercises
    )
    paths = [folder / f"{name}.py" for name in manifest.notebooks or [folder.name]]
    kinds = {exercise.kind for exercise in own_exercises} - {NOTEBOOK, STEPS}
    may_lack_text = not kinds and (manifest.sources or proofs)
    scripts = {
        path: () if may_lack_text and not path.exists() else read_lines(path)
        for path in ([] if manifest.imported else paths)
    }
    beside = {path.name for path in folder.glob("[!.]*.py") if path not in scripts}
    beside -= {MISTAKES, ALTERNATIVES}
    beside |= {HIDDEN_TESTS} if kinds else set()
    beside |= {PUBLIC_TESTS} if kinds - {VARIABLE} else set()
    modules = {name: read_lines(folder / name) for name in sorted(beside)}
    variants = _own_variants(folder, manifest, list(scripts.values()))
    if proofs:
        parameters = list(variants[0]) if variants else []
        scripts = with_cells(scripts, proofs.values())
        modules[HIDDEN_TESTS] = with_tests(
            modules.get(HIDDEN_TESTS, ()), proofs.values(), parameters
        )
    return RawAssignment(
        folder=folder,
        manifest=manifest,
        exercises=exercises,
        questions=tuple(Question.from_dict(each.model_dump()) for each in own_questions),
        needs={each.name: tuple(each.needs) for each in (*own_exercises, *own_questions)},
        scripts=scripts,
        modules=modules,
        data=_read_data(folder, manifest),
        variants=variants,
    )


def _own_variants(folder: Path, manifest: Manifest, scripts: Sequence[Lines]) -> tuple[Values, ...]:
    if not manifest.variants:
        return ()
    names = {
        name
        for lines in filter(None, scripts)
        for cell in parameter_cells(lines, parse(joined(lines), lines[0].path)).values()
        for name in cell
    }
    if manifest.sources and not (names or (folder / VARIANTS).exists()):
        return ()
    return draw_variants(folder / VARIANTS, manifest.variants, names)


def data_folders(is_imported: bool) -> tuple[str, ...]:
    """The folders whose files reach students or the tests."""
    return (DATA, HIDDEN_DATA, SOURCE, HIDDEN_FILES) if is_imported else (DATA, HIDDEN_DATA)


def _read_data(folder: Path, manifest: Manifest) -> Files:
    folders = data_folders(is_imported=bool(manifest.imported))
    found = {path for name in folders for path in (folder / name).rglob("*") if path.is_file()}
    notebooks = manifest.imported.notebooks if manifest.imported else []
    found -= {folder / SOURCE / name for name in notebooks}
    names = {path.relative_to(folder).as_posix(): path for path in sorted(found)}
    return read_files(folder, {name: path for name, path in names.items() if not is_litter(name)})


def read_files(folder: Path, paths: dict[str, Path]) -> Files:
    """Read the data files of the assignment in `folder`, if they are within the limit."""
    refuse_too_much_data(folder, sum(path.stat().st_size for path in paths.values()))
    return {name: path.read_bytes() for name, path in paths.items()}


def refuse_too_much_data(folder: Path, size: int) -> None:
    if size > _DATA_BYTES:
        raise UserError(
            f"{folder} has {size / 1e6:,.0f} MB of data files, and the limit is "
            f"{_DATA_BYTES / 1e6:.0f} MB. Keep a sample of the data, or compress it."
        )


def is_litter(path: str) -> bool:
    """Tell whether an editor or a system has left this file behind."""
    return bool(_LITTER.search(path))
