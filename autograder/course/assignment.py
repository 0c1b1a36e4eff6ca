"""An assignment as read from its folder under solutions/, without running any of it."""

import ast
import hmac
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..bundle import (
    ANSWERED,
    DATA,
    HIDDEN_DATA,
    HIDDEN_FILES,
    HIDDEN_TESTS,
    PUBLIC_TESTS,
    SOURCE,
    Bundle,
    StaffAnswer,
    Work,
)
from ..engine.source.statements import guard_digests
from ..errors import UserError
from ..files import Files
from ..handed_in.written import as_markdown, uncommented
from ..spec import BASE_PACKAGES, VARIABLE, Exercise, Question, Spec
from ..text import suggest
from .config import MANIFEST, Manifest, assignment_problem, read_manifest
from .imported.cell_markers import ANSWER
from .imported.notebooks import StaffNotebook
from .imported.outline import answer_span, outlines
from .imported.reading import homes_of, read_imported, with_places
from .scripts.script import Script, read_scripts, with_ends
from .source import fault, parse, read_text
from .toml_file import key_fault

MISTAKES = "mistakes.py"
ALTERNATIVES = "alternatives.py"
_DATA_BYTES = 100_000_000
_LITTER = re.compile(r"(^|/)(\.|~\$|__pycache__/|Thumbs\.db$|desktop\.ini$)|(~|#|\.bak|\.orig)$")
# A public test of a variable's value would give it away. This one tells only that it is set.
_ANSWERED_TEST = '''

@pytest.mark.exercise("{name}", points=0)
def test_{name}{end}(student):
    """`{name}` is answered. Only the hidden tests know whether it is right."""
    assert student.{name} is not None
'''


@dataclass(frozen=True)
class Assignment:
    """All that a TA wrote. `tests` is as in a Bundle.

    An imported assignment has `notebooks` where any other has `scripts`.
    """

    spec: Spec
    folder: Path
    order: int
    questions: tuple[Question, ...]
    scripts: tuple[Script, ...]
    tests: Files
    mistakes: tuple[StaffAnswer, ...]
    alternatives: tuple[StaffAnswer, ...]
    notebooks: tuple[StaffNotebook, ...] = ()

    @property
    def is_imported(self) -> bool:
        return bool(self.notebooks)

    @property
    def sources(self) -> tuple[Script | StaffNotebook, ...]:
        return (*self.scripts, *self.notebooks)

    @property
    def model(self) -> Work:
        return self.work({})

    @property
    def stub(self) -> Work:
        return self.work({each.name: each.stub for each in self.sources})

    def work(self, sources: dict[str, str]) -> Work:
        """Return the model answer, with `sources` in place of the scripts of those names."""
        files = {s.name: sources.get(s.name, s.source).encode() for s in self.sources}
        return Work(files, main=self.sources[0].name)

    @property
    def public(self) -> Bundle:
        """Return what a student's own check has."""
        questions = tuple(replace(question, rubric=()) for question in self.questions)
        return replace(Bundle(self.spec, self.tests).public, questions=questions)

    def model_answer(self, question: str) -> str:
        """Return the Markdown between a written question's solution markers, if it has any."""
        for script in self.scripts:
            for region in script.regions:
                if region.written and region.written.question == question:
                    lines = script.source.split("\n")[region.begin : region.end - 1]
                    return "\n".join(map(uncommented, lines))
        cells = (cell for each in self.notebooks for cell in answer_span(each, question))
        answers = (cell for cell in cells if cell.has(ANSWER))
        return "\n\n".join(as_markdown(cell.solved, cell.kind == "code") for cell in answers)

    def bundle(self, secret: bytes) -> Bundle:
        """Return what a worker needs. The key is derived, so that no bundle holds the secret."""
        key = hmac.digest(secret, self.spec.name.encode(), "sha256")
        return Bundle(
            spec=self.spec, tests=self.tests, key=key, model=self.model, mistakes=self.mistakes
        )


def read_assignment(folder: Path, packages: Sequence[str] = ()) -> Assignment:
    """Read and validate a folder. `packages` are the extra ones that the whole course allows."""
    if problem := assignment_problem(folder.name):
        raise UserError(f"{folder}: {problem}")
    manifest = read_manifest(folder / MANIFEST)
    questions = [Question.from_dict(question.model_dump()) for question in manifest.questions]
    allowed = tuple(dict.fromkeys([*BASE_PACKAGES, *packages, *manifest.packages]))
    scripts: tuple[Script, ...] = ()
    notebooks: tuple[StaffNotebook, ...] = ()
    outline_files: Files = {}
    if manifest.imported:
        notebooks = read_imported(folder, manifest)
        homes = homes_of(folder, manifest, notebooks)
        placed = with_places(questions, notebooks)
        outline_files = outlines(manifest, notebooks, placed, allowed)
    else:
        paths = [folder / f"{name}.py" for name in manifest.notebooks or [folder.name]]
        scripts = read_scripts(paths, {e.name: e.kind for e in manifest.exercises}, questions)
        homes = {name: script.stem for script in scripts for name in script.exercises}
        placed = with_ends(questions, scripts)
    exercises = tuple(_exercises(manifest, scripts, homes, folder))
    main_guard = tuple(digest for script in scripts for digest in guard_digests(script.stub))
    spec = Spec(
        name=folder.name,
        title=manifest.title,
        exercises=exercises,
        packages=allowed,
        main_guard=main_guard,
    )
    names = [exercise.name for exercise in spec.protected_exercises]
    model = {script.name: script.source.encode() for script in scripts}
    beside = {path.name for path in folder.glob("[!.]*.py")} - {*model, MISTAKES, ALTERNATIVES}
    needed = (PUBLIC_TESTS, HIDDEN_TESTS) if names else ()
    tests = {PUBLIC_TESTS: ""} | {n: read_text(folder / n) for n in sorted({*needed, *beside})}
    if variables := [e.name for e in exercises if e.kind == VARIABLE]:
        answered = "".join(_ANSWERED_TEST.format(name=name, end=ANSWERED) for name in variables)
        tests[PUBLIC_TESTS] += f"\n\nimport pytest\n{answered}"
    data = _read_data(folder, notebooks)
    return Assignment(
        spec=spec,
        folder=folder,
        order=manifest.order,
        questions=placed,
        scripts=scripts,
        tests={name: text.encode() for name, text in tests.items()} | outline_files | data,
        mistakes=read_staff_answers(folder / MISTAKES, names, model),
        alternatives=read_staff_answers(folder / ALTERNATIVES, names, model),
        notebooks=notebooks,
    )


def _exercises(
    manifest: Manifest, scripts: Sequence[Script], homes: dict[str, str], folder: Path
) -> Iterator[Exercise]:
    """Make the manifest's exercises. `homes` has the stem of the notebook that holds each."""
    for index, e in enumerate(manifest.exercises):
        if name := next((used for used in e.uses if homes[used] != homes[e.name]), None):
            message = f"{name} is in another notebook, where {e.name} cannot reach it. Move one."
            raise key_fault(folder / MANIFEST, ("exercises", index, "uses"), message)
        yield Exercise(
            name=e.name,
            title=e.title,
            points=e.points,
            hints=tuple(e.hints),
            cpu_seconds=e.cpu_seconds or manifest.cpu_seconds,
            memory_mb=e.memory_mb or manifest.memory_mb,
            kind=e.kind,
            choices=tuple(e.choices),
            methods=tuple(method for script in scripts for method in script.methods(e.name)),
            forbid=tuple(e.forbid),
            uses=tuple(e.uses),
            notebook="" if homes[e.name] == folder.name else homes[e.name],
        )


def data_folders(is_imported: bool) -> tuple[str, ...]:
    """The folders whose files reach students or the tests."""
    return (DATA, HIDDEN_DATA, SOURCE, HIDDEN_FILES) if is_imported else (DATA, HIDDEN_DATA)


def _read_data(folder: Path, notebooks: Sequence[StaffNotebook]) -> Files:
    folders = data_folders(is_imported=bool(notebooks))
    found = {path for name in folders for path in (folder / name).rglob("*") if path.is_file()}
    names = {
        p.relative_to(folder).as_posix(): p for p in sorted(found - {n.path for n in notebooks})
    }
    return read_files(folder, {name: path for name, path in names.items() if not is_litter(name)})


def read_files(folder: Path, paths: dict[str, Path]) -> Files:
    """Read the data files of the assignment in `folder`, if they are within the limit."""
    if (size := sum(path.stat().st_size for path in paths.values())) > _DATA_BYTES:
        raise UserError(
            f"{folder} has {size / 1e6:,.0f} MB of data files, and the limit is "
            f"{_DATA_BYTES / 1e6:.0f} MB. Keep a sample of the data, or compress it."
        )
    return {name: path.read_bytes() for name, path in paths.items()}


def is_litter(path: str) -> bool:
    """Tell whether an editor or a system has left this file behind."""
    return bool(_LITTER.search(path))


def read_staff_answers(
    path: Path, exercises: Sequence[str], model: Files
) -> tuple[StaffAnswer, ...]:
    """Make a StaffAnswer for each function or class `<exercise>__<label>`, named by its label."""
    if not path.exists():
        return ()
    text = read_text(path)
    tree = parse(text, path)
    files = {path.name: text.encode(), **model}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
    variants: dict[str, StaffAnswer] = {}
    for node in tree.body:
        if isinstance(node, ast.Assign) and any(
            ast.unparse(node.targets[0]).startswith(f"{name}__") for name in exercises
        ):
            raise fault(path, node.lineno, "an assignment is never graded. Write this with `def`.")
        if not isinstance(node, ast.FunctionDef | ast.ClassDef) or node.name.startswith("_"):
            continue
        exercise, separator, label = node.name.partition("__")
        if not separator and (node.name in used or isinstance(node, ast.ClassDef)):
            continue
        sentence = " ".join((ast.get_docstring(node) or "").split())
        if not label:
            problem = f"{node.name} would never run. Name it <exercise>__<label>, or remove it."
        elif exercise not in exercises:
            problem = f"there is no exercise {exercise}. {suggest(exercise, exercises)}"
        elif node.name in variants:
            problem = f"{node.name} is defined twice. Give each its own label."
        elif path.name == MISTAKES and not sentence:
            problem = f"{node.name} has no docstring. Add the sentence that a student should read."
        else:
            work = Work(
                files=files, exercises=(exercise,), entries={exercise: node.name}, main=path.name
            )
            variants[node.name] = StaffAnswer(
                exercise=exercise, name=label, sentence=sentence, work=work
            )
            continue
        raise fault(path, node.lineno, problem)
    return tuple(variants.values())
