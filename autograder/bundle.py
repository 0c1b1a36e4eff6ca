"""What a worker is given, and what it gives back."""

import base64
import hmac
import json
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .errors import UserError
from .files import Files
from .result import Result, Status, TestResult
from .spec import VARIABLE, Question, Spec
from .variants import Values

PUBLIC_TESTS = "test_public.py"
HIDDEN_TESTS = "test_hidden.py"
DATA = "data"
HIDDEN_DATA = "hidden_data"
# An imported assignment has two more folders, of files that lie beside the notebook as it runs.
SOURCE = "source"
HIDDEN_FILES = "hidden_files"
OUTLINE = "notebook_tests.json"
HIDDEN_OUTLINE = "hidden_notebook_tests.json"
# How the name ends of the public test that tells only whether a variable is set.
ANSWERED = "_is_answered"
BUNDLE_FILE = "bundle.json"
BUNDLE_VERSION = 1


@dataclass(frozen=True)
class Footprint:
    """What one exercise's grading depended on. Work that leaves the same has the same result."""

    exercise: str
    digest: str
    # The student's functions that ran. It is None if the quick pass was all that was needed.
    entered: tuple[str, ...] | None
    skipped: tuple[str, ...]  # the Result's notes on the statements that its runs skipped

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> "Footprint":
        entered = None if data["entered"] is None else tuple(data["entered"])
        return cls(**{**data, "entered": entered, "skipped": tuple(data["skipped"])})


@dataclass(frozen=True)
class Earlier:
    """The last grading of a student's work, of which the next may keep some exercises."""

    result: Result | None = None
    footprints: tuple[Footprint, ...] = ()


@dataclass(frozen=True)
class Work:
    """The files to grade, with what was learnt while unpacking them."""

    files: Files  # scripts and notebooks
    exercises: tuple[str, ...] | None = None  # if given, only these are graded
    # For an exercise, another function to grade in place of its own.
    entries: dict[str, str] = field(default_factory=dict)
    main: str | None = None  # the file to grade, where that is known
    checksum: str = ""  # the one that `submit` printed, where that is known
    status: Status | None = None  # set if there is no code to run
    reason: str = ""  # explains the status
    notes: tuple[str, ...] = ()  # for the student
    flags: tuple[str, ...] = ()  # for staff
    attachments: Files = field(default_factory=dict)  # the other files that were handed in
    data: Files = field(default_factory=dict)  # those of the attachments that the code may read
    loose: tuple[str, ...] = ()  # those of the attachments that came in no archive
    # The CPU seconds that the search for each wrong answer's faulty line may take.
    explain: float = 0.0
    variant: int = 0  # its student's, counted from 1; with none, it is graded on the first
    # A notebook's cell, counted from 1. If it is given, that cell is run in place of any test.
    shows_cell: int = 0
    draws: bool = False  # Somebody is going to see the pictures of its plots.
    drawn: tuple[TestResult, ...] = ()  # from other runs of this very work, with their pictures
    # With this, only the exercises that could differ from it are run, and the Run has footprints.
    earlier: Earlier | None = None

    def to_dict(self, store: Callable[[Files], Any]) -> dict[str, Any]:
        """The stored form: all that decides a grade, with the files as `store` keeps them."""
        choice = {"exercises": self.exercises, "entries": self.entries, "main": self.main}
        data = {"data": store(self.data)} if self.data else {}
        return {"files": store(self.files), **choice, **data}

    @classmethod
    def from_dict(cls, data: dict[str, Any], fetch: Callable[[Any], Files]) -> "Work":
        exercises = data["exercises"] and tuple(data["exercises"])
        readable = fetch(data.get("data", {}))
        return cls(
            files=fetch(data["files"]),
            exercises=exercises,
            entries=data["entries"],
            main=data["main"],
            data=readable,
        )


@dataclass(frozen=True)
class StaffAnswer:
    """A named mistake, with the sentence that a student reads, or an alternative right answer."""

    exercise: str
    name: str
    sentence: str
    work: Work


@dataclass(frozen=True)
class Bundle:
    """All that grading one assignment takes, so that a worker needs no course folder."""

    spec: Spec
    # The test files, the modules beside them that they import, and the two folders of data.
    tests: Files
    # Seeds the hidden tests; public ones have fixed seeds, as in the student's own check.
    key: bytes = b""
    model: Work | None = None
    mistakes: tuple[StaffAnswer, ...] = ()
    questions: tuple[Question, ...] = ()  # for the student's own check alone, and not stored
    variants: tuple[Values, ...] = ()
    is_practice: bool = False  # It came from `practice`, and is not stored.

    @property
    def is_imported(self) -> bool:
        """Whether the assignment came from nbgrader or otter, and so has an outline."""
        return OUTLINE in self.tests

    @property
    def data(self) -> Files:
        """The staff's files that answers may read, by their paths in the handout."""
        data = {f"{DATA}/{path}": file for path, file in self.files_in(DATA).items()}
        return data | self.files_in(SOURCE)

    def files_in(self, folder: str) -> Files:
        start = f"{folder}/"
        return {p.removeprefix(start): f for p, f in self.tests.items() if p.startswith(start)}

    @property
    def public(self) -> "Bundle":
        """What a student's own check has: no hidden test, key, model answer or mistake."""
        tops = (PUBLIC_TESTS, OUTLINE, DATA, SOURCE)
        tests = {path: file for path, file in self.tests.items() if path.split("/")[0] in tops}
        return Bundle(self.spec, tests, variants=self.variants)

    def practice(self, full: bool) -> "Bundle":
        """What a worker holds for the checks that students ask for while they work.

        Its Results have only what a student may see. If it is `full`, it has the hidden tests too,
        with a key of its own from which the grading key cannot be worked out. It never has hidden
        data, or the hidden tests of an imported notebook.
        """
        secret = (HIDDEN_DATA, HIDDEN_OUTLINE, HIDDEN_FILES)
        tests = {p: file for p, file in self.tests.items() if p.split("/")[0] not in secret}
        variables = {each.name for each in self.spec.exercises if each.kind == VARIABLE}
        return Bundle(
            spec=self.spec,
            tests={PUBLIC_TESTS: b""} | (tests if full else self.public.tests),
            key=hmac.digest(self.key, b"practice", "sha256") if full else b"",
            model=self.model if self.spec.protected_exercises else None,
            mistakes=tuple(each for each in self.mistakes if each.exercise not in variables),
            variants=self.variants,
            is_practice=True,
        )

    def values(self, variant: int) -> Values:
        """The parameters of a Work's `variant`. An assignment with no variants has none."""
        return self.variants[max(variant, 1) - 1] if self.variants else {}

    def for_round(self, number: int) -> "Bundle":
        """The same tests with other seeds, for work that came after results were published."""
        if not number:
            return self
        return replace(self, key=hmac.digest(self.key, b"round %d" % number, "sha256"))

    @property
    def handed_out(self) -> Files:
        """The public tests and the data, by their paths in the handout."""
        return {p: self.tests[p] for p in (PUBLIC_TESTS, OUTLINE) if p in self.tests} | self.data

    def to_dict(
        self, store: Callable[[Files], Any], store_work: Callable[[Work], Any]
    ) -> dict[str, Any]:
        """The stored form, with files and works as the two functions keep them."""
        return {
            "spec": replace(self.spec, macros="").to_dict(),  # They decide no grade.
            "tests": store(self.tests),
            "key": self.key.hex(),
            "model": self.model and store_work(self.model),
            "mistakes": [{**vars(m), "work": store_work(m.work)} for m in self.mistakes],
            **({"variants": self.variants} if self.variants else {}),
        }

    @classmethod
    def from_dict(
        cls, data: dict[str, Any], fetch: Callable[[Any], Files], fetch_work: Callable[[Any], Work]
    ) -> "Bundle":
        return cls(
            spec=Spec.from_dict(data["spec"]),
            tests=fetch(data["tests"]),
            key=bytes.fromhex(data["key"]),
            model=data["model"] and fetch_work(data["model"]),
            mistakes=tuple(
                StaffAnswer(**{**m, "work": fetch_work(m["work"])}) for m in data["mistakes"]
            ),
            variants=tuple(data.get("variants", ())),
        )

    def to_json(self) -> bytes:
        """One self-contained file, for a machine that has no course folder."""
        data = self.to_dict(dict, lambda work: work.to_dict(dict))
        return json.dumps({"version": BUNDLE_VERSION, **data}, default=_as_json).encode()

    @classmethod
    def read(cls, path: Path) -> "Bundle":
        """The bundle in a file that `to_json` made."""
        data = json.loads(path.read_bytes())
        if data["version"] > BUNDLE_VERSION:
            raise UserError(f"{path} was written by a newer ltgrade. Export it again.")
        return cls.from_dict(data, _from_json, lambda work: Work.from_dict(work, _from_json))


def _as_json(content: bytes) -> str | dict[str, str]:
    try:
        return content.decode()
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode()}


def _from_json(files: dict[str, Any]) -> Files:
    return {
        path: each.encode() if isinstance(each, str) else base64.b64decode(each["base64"])
        for path, each in files.items()
    }


@dataclass(frozen=True)
class TestInfo:
    """A test as pytest collected it."""

    __test__ = False

    id: str  # written as file::name
    exercise: str
    label: str
    points: float
    hidden: bool
    line: int  # where it stands in its file
    reads_hidden_data: bool = False
    uses_variant: bool = False


@dataclass(frozen=True)
class Usage:
    """What one run of a test took."""

    cpu_seconds: float  # the answer's own
    alpha: float  # what its checks drew from the false-failure budget
    statistical_checks: int
    inputs: str  # a digest of all that the test sent to the answer


@dataclass(frozen=True)
class Run:
    """A Result and, by test id, the measurements that are no part of a grade."""

    result: Result
    usage: dict[str, Usage]
    # The seconds that counted against the grading's patience. They differ from run to run.
    spent: float = field(default=0.0, compare=False)
    footprints: tuple[Footprint, ...] = ()
    reused: tuple[str, ...] = ()  # the exercises that were not run again
