"""An assignment as read from its folder under solutions/."""

import hmac
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..bundle import ANSWERED, PUBLIC_TESTS, Bundle, StaffAnswer, Work
from ..engine.source.statements import guard_digests
from ..files import Files
from ..handed_in.written import as_markdown, uncommented
from ..spec import BASE_PACKAGES, VARIABLE, Exercise, Question, Spec
from ..typesetting.macros import comments_of, macros_in
from ..variants import Values, fill
from .config import MANIFEST, read_manifest
from .imported.cell_markers import ANSWER
from .imported.notebooks import StaffNotebook
from .imported.outline import answer_span, outlines
from .imported.reading import homes_of, read_imported, with_places
from .lines import Lines, joined
from .parameters import with_variant
from .raw_assignment import RawAssignment, Taken, read_raw
from .scripts.script import Script, make_scripts, with_ends
from .source import read_text
from .staff_answers import ALTERNATIVES, MISTAKES, answer_key, with_taken
from .toml_file import key_fault
from .toml_lines import line_of

# A public test of a variable's value would give it away. This one tells only that it is set.
_ANSWERED_TEST = '''

@pytest.mark.exercise("{name}", points=0)
def test_{name}{end}(student):
    """`{name}` is answered. Only the hidden tests know whether it is right."""
    assert student.{name} is not None
'''
_LABELS_TEST = '''

@pytest.mark.exercise("{name}", points=0)
def test_{name}{end}(student, check):
    """`{name}` lists steps. Only the hidden tests know whether they make a proof."""
    order = student.{name}
    check.that(len(order) > 0, "The list is empty.")
    for label in order:
        check.that(label in {labels}, f"No step has the label {{label[:20]!r}}.")
        check.that(order.count(label) == 1, f"Step {{label}} stands in your proof twice.")
'''


@dataclass(frozen=True)
class Assignment:
    """All that a TA wrote, or took from other assignments. `tests` is as in a Bundle.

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
    notebooks: tuple[StaffNotebook, ...]
    modules: dict[str, Lines]  # the Python files among `tests`, as they were written
    needs: dict[str, tuple[str, ...]]  # what each exercise and question is declared to need
    variants: tuple[Values, ...]
    taken: Taken

    @property
    def folders(self) -> list[Path]:
        """List the folders that it is made from."""
        return list(dict.fromkeys([self.folder, *self.taken.folders]))

    def place(self, file: str, line: int) -> str:
        """Say where a TA wrote a line of a script or a test file."""
        lines = next((s.lines for s in self.scripts if s.name == file), self.modules.get(file, ()))
        is_known = 0 < line <= len(lines)
        return lines[line - 1].place if is_known else f"{self.folder / file}, line {line}"

    def manifest_place(self, name: str) -> str:
        """Say where an exercise is listed, in the folder that has its tests."""
        path = self.taken.manifests.get(name, self.folder / MANIFEST)
        names = [each.name for each in read_manifest(path).exercises]
        return f"{path}, line {line_of(read_text(path), ('exercises', names.index(name)))}"

    def answer_path(self, answer: StaffAnswer) -> Path:
        """Return the file that has a named mistake or an alternative."""
        return self.taken.answer_paths.get(answer_key(answer), self.folder / str(answer.work.main))

    def for_variant(self, number: int) -> "Assignment":
        """Return the assignment as those who have one variant get it, counted from 1."""
        if not self.variants:
            return self
        values = self.variants[number - 1]
        scripts = make_scripts(
            {script.path: with_variant(script.lines, number, values) for script in self.scripts},
            {exercise.name: exercise.kind for exercise in self.spec.exercises},
            self.questions,
        )
        return replace(
            self,
            spec=self.spec.filled(values),
            questions=with_ends([each.filled(values) for each in self.questions], scripts),
            scripts=scripts,
            mistakes=tuple(replace(m, sentence=fill(m.sentence, values)) for m in self.mistakes),
            variants=(values,),
        )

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
        bundle = Bundle(self.spec, self.tests, variants=self.variants)
        return replace(bundle.public, questions=questions)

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
            spec=self.spec,
            tests=self.tests,
            key=key,
            model=self.model,
            mistakes=self.mistakes,
            variants=self.variants,
        )


def read_assignment(folder: Path, packages: Sequence[str] = ()) -> Assignment:
    """Read and validate a folder that takes nothing from another."""
    return make_assignment(read_raw(folder), packages)


def make_assignment(raw: RawAssignment, packages: Sequence[str]) -> Assignment:
    """Check what was read. `packages` are the extra ones that the whole course allows."""
    folder = raw.folder
    manifest = raw.manifest
    allowed = (*BASE_PACKAGES, *packages, *manifest.packages, *raw.taken.packages)
    allowed = tuple(dict.fromkeys(allowed))
    scripts: tuple[Script, ...] = ()
    notebooks: tuple[StaffNotebook, ...] = ()
    outline_files: Files = {}
    if manifest.imported:
        notebooks = read_imported(folder, manifest)
        homes = homes_of(folder, manifest, notebooks)
        placed = with_places(raw.questions, notebooks)
        outline_files = outlines(manifest, notebooks, placed, allowed)
    else:
        kinds = {exercise.name: exercise.kind for exercise in raw.exercises}
        scripts = make_scripts(raw.scripts, kinds, raw.questions)
        homes = {name: script.stem for script in scripts for name in script.exercises}
        placed = with_ends(raw.questions, scripts)
    texts = [comments_of(script.stub) for script in scripts]
    texts += [cell.stub for each in notebooks for cell in each.cells if cell.kind == "markdown"]
    spec = Spec(
        name=folder.name,
        title=manifest.title,
        exercises=tuple(_exercises(raw, scripts, homes)),
        packages=allowed,
        main_guard=tuple(digest for script in scripts for digest in guard_digests(script.stub)),
        macros=macros_in(texts),
    )
    names = [exercise.name for exercise in spec.protected_exercises]
    model = {script.name: script.source.encode() for script in scripts}
    tests = {PUBLIC_TESTS: ""} | {name: joined(lines) for name, lines in raw.modules.items()}
    if answered := "".join(_answered_test(e) for e in spec.exercises if e.kind == VARIABLE):
        tests[PUBLIC_TESTS] += f"\n\nimport pytest\n{answered}"
    return Assignment(
        spec=spec,
        folder=folder,
        order=manifest.order,
        questions=tuple(replace(question, macros=spec.macros) for question in placed),
        scripts=scripts,
        tests={name: text.encode() for name, text in tests.items()} | outline_files | raw.data,
        mistakes=with_taken(folder / MISTAKES, names, model, raw.taken.mistakes),
        alternatives=with_taken(folder / ALTERNATIVES, names, model, raw.taken.alternatives),
        notebooks=notebooks,
        modules=raw.modules,
        needs=raw.needs,
        variants=raw.variants,
        taken=raw.taken,
    )


def _answered_test(variable: Exercise) -> str:
    test = _LABELS_TEST if variable.steps else _ANSWERED_TEST
    return test.format(name=variable.name, end=ANSWERED, labels=[s.label for s in variable.steps])


def _exercises(
    raw: RawAssignment, scripts: Sequence[Script], homes: dict[str, str]
) -> Iterator[Exercise]:
    """Complete the exercises. `homes` has the stem of the notebook that holds each."""
    for index, exercise in enumerate(raw.exercises):
        name = exercise.name
        if used := next((each for each in exercise.uses if homes[each] != homes[name]), None):
            message = f"{used} is in another notebook, where {name} cannot reach it. Move one."
            raise key_fault(raw.folder / MANIFEST, ("exercises", index, "uses"), message)
        yield replace(
            exercise,
            methods=tuple(method for script in scripts for method in script.methods(name)),
            notebook="" if homes[name] == raw.folder.name else homes[name],
        )
