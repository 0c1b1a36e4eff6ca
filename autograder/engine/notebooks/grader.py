"""Grade the notebook tests of one piece of work.

The points come from a run with every test, as in the original tools. Whatever a student reads of
their own code comes from a run with only the public ones.
"""

import hmac
import math
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache

from ...bundle import HIDDEN_FILES, Bundle, Run, Usage, Work
from ...result import ExerciseResult, Outcome, Output, Result, Status, TestResult
from ...spec import Exercise
from ..answers import reading
from ..imported.arrange import Arranged
from ..imported.outline import Outline, Test, all_tests, outline_of, staff_files
from ..sandbox.sandbox import Sandbox
from ..source.copies import say_used, stand_ins
from ..trials.observe import fault_of
from .remarks import doubts_about, notes_of, outputs_of
from .run import Endings, NotebookJob, run_notebook
from .scoring import blank_result, score_run, shown, visible_part

_MOST_NOTES = 5


@dataclass
class _Found:
    """What the runs of a work's notebooks have given so far."""

    tests: dict[str, TestResult] = field(default_factory=dict)
    usage: dict[str, Usage] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)


class NotebookGrader:
    """Grades work after work. All that it keeps between them is how the model answer does."""

    def __init__(self, bundle: Bundle, sandbox: Sandbox) -> None:
        self._bundle = bundle
        self._sandbox = sandbox
        self._tests = all_tests(bundle)
        self._full = outline_of(bundle)
        self._public = outline_of(bundle, hidden=False)
        self._staff_files = staff_files(bundle)
        self._hidden_files = bundle.files_in(HIDDEN_FILES)
        solved = (notebook for notebook in self._full["notebooks"] if notebook["has_model"])
        self._with_model = {test["id"] for notebook in solved for test in notebook["tests"]}
        self._model_results = cache(self._run_model)

    def grade(self, work: Work, exercises: list[Exercise], key: bytes) -> Run:
        """A Result with only these exercises. Raises CallFailed if the files cannot be read."""
        arranged, found = self._run(work, exercises, key, with_feedback=True)
        if not any(each["file"] for each in arranged):
            first = min(arranged, key=lambda each: each["status"] != Status.CORRUPT)
            spec = replace(self._bundle.spec, exercises=tuple(exercises))
            return Run(Result.ungraded(spec, Status(first["status"]), first["reason"]), {})
        graded = []
        for exercise in exercises:
            own = [found.tests[t["id"]] for t in self._tests if t["exercise"] == exercise.name]
            tests = (t if work == self._bundle.model else self._confirm(t, key) for t in own)
            points = round(sum(test.points for test in own), 6)
            graded.append(
                ExerciseResult(
                    name=exercise.name, title=exercise.title, points=points, tests=tuple(tests)
                )
            )
        result = Result(
            assignment=self._bundle.spec.name,
            status=Status.GRADED,
            exercises=tuple(graded),
            file=", ".join(each["file"] for each in arranged if each["file"]),
            notes=tuple(found.notes[:_MOST_NOTES]),
            flags=tuple(dict.fromkeys(found.flags)),
            isolation=self._sandbox.level,
            outputs=tuple(found.outputs),
        )
        return Run(result, found.usage)

    def _confirm(self, result: TestResult, key: bytes) -> TestResult:
        """Turn a failure into a grader fault if the model answer, here and now, fails too."""
        can_tell = self._bundle.model and result.id in self._with_model
        if result.score == result.points or not (result.detail and can_tell):
            return result
        control = self._model_results(key)[result.id]
        return result if control.outcome is Outcome.PASSED else fault_of(result, control)

    def _run_model(self, key: bytes) -> dict[str, TestResult]:
        assert self._bundle.model
        model = replace(self._bundle.model, exercises=())  # Its written answers need no run.
        watchdog = self._sandbox.watchdog
        with watchdog.limited(math.inf), watchdog.patient_for(math.inf):
            exercises = self._bundle.spec.notebook_exercises
            return self._run(model, exercises, key, with_feedback=False)[1].tests

    def _run(
        self, work: Work, exercises: list[Exercise], key: bytes, with_feedback: bool
    ) -> tuple[list[Arranged], _Found]:
        everything = self._arrange(work, self._full)
        found = _Found()
        names = {exercise.name for exercise in exercises}
        due = []
        for index, (notebook, arranged) in enumerate(
            zip(self._full["notebooks"], everything, strict=True)
        ):
            tests = [t for t in self._tests if t["id"].startswith(f"{notebook['name']}::")]
            is_asked = any(test["exercise"] in names for test in tests)
            if not (is_asked or work.exercises is None):
                continue
            due.append(arranged)
            if not arranged["file"]:
                absent = Outcome.NOT_ATTEMPTED, arranged["reason"]
                found.tests |= {test["id"]: blank_result(test, *absent) for test in tests}
                found.flags += [arranged["reason"]] if tests or notebook["questions"] else []
                continue
            found.flags += arranged["flags"]
            if tests or any(step["question"] for step in arranged["steps"]):
                job = self._job(work, self._full, index, arranged, key)
                found.notes += [say_used(copy, name) for name, copy in job.copies.items()]
                self._grade_notebook(work, index, job, tests, found, with_feedback)
        return due or everything, found

    def _arrange(self, work: Work, outline: Outline) -> list[Arranged]:
        own = {p: f for p, f in work.files.items() if p not in self._staff_files or p == work.main}
        return reading.arrange(self._sandbox, own, outline["notebooks"], work.main)

    def _job(
        self, work: Work, outline: Outline, index: int, arranged: Arranged, key: bytes
    ) -> NotebookJob:
        is_full = outline is self._full
        folder = posixpath.dirname(arranged["file"])
        theirs = work.files | work.data
        files = dict(theirs)
        for path, file in (self._bundle.data | (self._hidden_files if is_full else {})).items():
            place = posixpath.join(folder, path)
            if not (path in outline["student_files"] and place in theirs):
                files.pop(place, None)  # The later of two files wins, where their paths clash.
                files[place] = file
        copies = stand_ins(files, work.files)
        files |= {name: files[copy] for name, copy in copies.items()}
        # Where nothing is hidden, the grader's run is the student's own, down to its seed.
        is_secret = is_full and (self._has_secrets(index) or key != self._bundle.key)
        digest = hmac.digest(key if is_secret else b"", b"notebook", "sha256")
        seed = int.from_bytes(digest[:16], "big")
        notebook = outline["notebooks"][index]
        spec = self._bundle.spec
        seconds = max((e.cpu_seconds for e in spec.notebook_exercises), default=30)
        memory = max((e.memory_mb for e in spec.notebook_exercises), default=2048)
        return NotebookJob(
            outline=outline,
            notebook=notebook,
            arranged=arranged,
            files=files,
            seed=seed,
            seconds=seconds,
            memory_mb=memory,
            copies=copies,
        )

    def _has_secrets(self, index: int) -> bool:
        """Whether the full run of a notebook holds anything that its student does not have."""
        full = self._full["notebooks"][index]
        public = self._public["notebooks"][index]
        return (
            bool(self._hidden_files or self._full["before_each_cell"])
            or full["cells"] != public["cells"]
            or full["tests"] != public["tests"]
        )

    def _grade_notebook(
        self,
        work: Work,
        index: int,
        job: NotebookJob,
        tests: list[Test],
        found: _Found,
        feedback: bool,
    ) -> None:
        full = run_notebook(self._sandbox, job)
        results = score_run(job, full)
        found.usage |= {
            i: Usage(cpu_seconds=each.cpu_seconds, alpha=0, statistical_checks=0, inputs="")
            for i, each in full.tests.items()
        }
        found.usage |= {
            f"{job.notebook['name']}::cell {step['number']}": Usage(
                cpu_seconds=each.cpu_seconds, alpha=0, statistical_checks=0, inputs=""
            )
            for step, each in full.cells
            if step["number"]
        }
        found.outputs += outputs_of(full)
        lost = [each for each in results.values() if each.score < each.points]
        if lost and feedback:
            found.flags += doubts_about(job, full, lost)
            found.flags += self._renaming(job, full, results)
        if not self._has_secrets(index):
            found.tests |= results
            found.notes += notes_of(job, full)
            return
        scored = {
            test["id"]: results.get(test["id"]) or visible_part(test, results, job)
            for test in tests
        }
        failing = [r for r in scored.values() if not (r.hidden or r.outcome is Outcome.PASSED)]
        seen: dict[str, TestResult] = {}
        can_tell = any(each.outcome is not Outcome.TIME_LIMIT for each in failing)
        if feedback and (can_tell or (lost and any(notes_of(job, full)))):
            arranged = self._arrange(work, self._public)[index]
            again = self._job(work, self._public, index, arranged, b"")
            slow = (each.id for each in failing if each.outcome is Outcome.TIME_LIMIT)
            public = run_notebook(self._sandbox, again, list(slow))
            seen = score_run(again, public)
            found.notes += notes_of(again, public)
        for name, result in scored.items():
            found.tests[name] = (
                shown(result, seen.get(name), name in results) if feedback else result
            )

    def _renaming(
        self, job: NotebookJob, full: Endings, results: dict[str, TestResult]
    ) -> Iterator[str]:
        """Flag a notebook that lost points because it was renamed.

        otter's first cell then fails, and every test runs at the end.
        """
        file = job.arranged["file"]
        name = job.notebook["name"]
        errors = (ending.error for _, ending in full.cells if ending.error)
        if any(error.kind == "FileNotFoundError" and name in error.message for error in errors):
            files = {posixpath.join(posixpath.dirname(file), name): job.files[file], **job.files}
            named = score_run(job, run_notebook(self._sandbox, replace(job, files=files)))
            if any(named[test].score > results[test].score for test in results):
                yield (
                    f"{file} was graded as otter grades a renamed notebook, with the tests at its "
                    f"end. Under the name {name}, it would earn points that it lost."
                )
