"""ltgrade against nbgrader and otter, on the small assignment written natively for each.

Neither peer runs any of ltgrade: each gets the bodies of the same six tests. They are too slow to
grade the whole class, so each grades one student and then a sample. The two costs give its
start-up, which is shared out over the whole class as ours is.
"""

import json
import zipfile
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

import nbformat
import small_class as small
from meter import Cost, Rows, measure
from small_class import UPLOADS, Scores

SIZE = 300
SAMPLE = 12
TERM_SAMPLE = 6

_OTTER = """
import json, pathlib
from otter.api import grade_submission
paths = sorted(pathlib.Path().glob("submitted/*/small/small.ipynb"))
scores = {path.parts[1]: grade_submission(str(path), quiet=True).total for path in paths}
pathlib.Path("scores.json").write_text(json.dumps(scores))
"""


@dataclass(frozen=True)
class StartUp:
    """The CPU seconds that a peer spends on a run, however many students it grades."""

    seconds: float

    @classmethod
    def of(cls, one: float, sample: float) -> "StartUp":
        return cls(max(one - (sample - one) / (SAMPLE - 1), 0))

    def each(self, run: float, students: int) -> float:
        """What a run of some students shows one submission in the whole class to cost."""
        return (run - self.seconds) / students + self.seconds / SIZE


def grade_small(work: Path, out: Path, jobs: int = 1, memory: bool = False) -> Cost:
    options = ["--course", small.COURSE, "--out", out, "--jobs", jobs, "--no-pages"]
    return measure("ltgrade", "grade", "small", work, *options, memory=memory)


def _ours(root: Path, upload: int) -> tuple[float, Scores]:
    cpu = grade_small(small.write_class(root, SIZE, upload), root / "out").cpu
    return cpu / SIZE, small.read_scores(root / "out" / "small" / "grades.csv")


def _nbgrader(folder: Path, size: int, upload: int = 0) -> tuple[float, Scores]:
    source = folder / "source" / "small"
    if not source.exists():
        source.mkdir(parents=True)
        nbformat.write(small.notebook(small.SMALL.scripts[0].source), source / "small.ipynb")
        measure("nbgrader", "generate_assignment", "small", cwd=folder)
    small.write_class(folder, size, upload)
    cpu = measure("nbgrader", "autograde", "small", "--force", cwd=folder).cpu
    measure("nbgrader", "export", cwd=folder)
    return cpu, small.read_scores(folder / "grades.csv", "student_id")


def _otter(folder: Path, size: int) -> tuple[float, Scores]:
    """One process grades them all through otter's own API, which needs no Docker."""
    small.write_class(folder, size, with_tests=False)
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        archive.writestr("otter_config.json", "{}")
        for exercise, name, body in small.tests():
            archive.writestr(
                f"tests/{name}.py",
                "from otter.test_files import test_case\n"
                f"OK_FORMAT = False\nname = {name!r}\n"
                f"@test_case(points=1)\ndef {name}(np, {exercise}):\n{indent(body, '    ')}\n",
            )
    cpu = measure("python", "-c", _OTTER, cwd=folder).cpu
    return cpu, json.loads((folder / "scores.json").read_text())


def _check_agree(theirs: Scores, ours: Scores) -> None:
    if not theirs or theirs != {name: ours[name] for name in theirs}:
        raise SystemExit(f"The scores disagree: {theirs}")


def _less(ours: float, theirs: float) -> str:
    return f"{theirs / ours:.0f}x less: {ours * 1000:.1f} ms against {theirs:.2f} s"


def rows(root: Path) -> Rows:
    ours, scores = _ours(root, upload=0)
    start_ups = {}
    costs = {}
    for name, run in (("nbgrader", _nbgrader), ("otter", _otter)):
        one, _ = run(root / f"{name} one", 1)
        sample, its_scores = run(root / name, SAMPLE)
        _check_agree(its_scores, scores)
        start_ups[name] = StartUp.of(one, sample)
        costs[name] = start_ups[name].each(sample, SAMPLE)
        yield f"One upload a student, against {name}", _less(ours, costs[name])
    imported = _imported(root, scores)
    yield "The same, imported from nbgrader, against nbgrader", _less(imported, costs["nbgrader"])
    yield from _term(root, (ours, costs["nbgrader"]), start_ups["nbgrader"], scores)


def _imported(root: Path, scores: Scores) -> float:
    course = root / "imported"
    measure("ltgrade", "init", course, "--empty")
    measure("ltgrade", "import", root / "nbgrader/source/small", cwd=course)
    options = ["--jobs", 1, "--no-pages"]
    graded = measure("ltgrade", "grade", "small", root / "submitted", *options, cwd=course)
    _check_agree(small.read_scores(course / "grades/small/grades.csv"), scores)
    return graded.cpu / SIZE


def _term(root: Path, first: tuple[float, float], start_up: StartUp, scores: Scores) -> Rows:
    """Both tools grade each later upload in a run of its own, after the `first` costs."""
    costs = [first]
    totals = list(scores.values())
    for upload in range(1, UPLOADS):
        ours, scores = _ours(root, upload)
        theirs, its_scores = _nbgrader(root / "nbgrader term", TERM_SAMPLE, upload)
        _check_agree(its_scores, scores)
        costs.append((ours, start_up.each(theirs, TERM_SAMPLE)))
        totals += scores.values()
    ours, theirs = (sum(each) / UPLOADS for each in zip(*costs, strict=True))
    yield "Five uploads a student, against nbgrader", _less(ours, theirs)
    wrong = sum(total < small.SMALL.spec.points for total in totals)
    yield "Those uploads that lose points", f"{wrong} of {len(totals):,}"
