"""Write the autograder zip for Gradescope."""

from dataclasses import replace
from importlib.metadata import packages_distributions
from pathlib import Path

from ...bundle import BUNDLE_FILE
from ...course import Assignment
from ...course.handout.contents import handout_zip
from ...course.handout.generated import make_zip, require_our_zip
from ...files import write_file
from ...spec import BASE_PACKAGES, Spec
from .. import export_common

# What an answer may allocate, so that it and the grader fit in the default container of 768 MB.
MEMORY_MB = 256

# Not pinned to this machine's versions, which may be too new for the image's Python.
_REQUIREMENTS = (
    "numpy>=1.26",
    "scipy>=1.11",
    "matplotlib>=3.8",
    "pytest>=8,<10",
    "pyseccomp",
    "python-dateutil>=2.8",
)
_MODULES = ("bridges/gradescope/__init__.py", "bridges/gradescope/runtime.py", "intake")


def export(assignment: Assignment, secret: bytes, path: Path) -> None:
    require_our_zip(path)
    spec = assignment.spec
    capped = (replace(e, memory_mb=min(e.memory_mb, MEMORY_MB)) for e in spec.exercises)
    bundle = export_common.standalone_bundle(assignment, secret)
    bundle = replace(bundle, spec=replace(spec, exercises=tuple(capped)))
    export_common.require_model_passes(bundle)
    files = {
        "setup.sh": export_common.template("setup.sh"),
        "run_autograder": export_common.template("run_autograder"),
        "requirements.txt": _requirements(spec).encode(),
        "grade.py": b"from _lt.bridges.gradescope.runtime import main\n\nmain()\n",
        BUNDLE_FILE: bundle.to_json(),
    }
    write_file(path, make_zip(files | export_common.engine_files(*_MODULES)), private=True)


def write_handout(assignment: Assignment, autograder: Path) -> Path:
    """Write the handout of the variant that an autograder has, beside that."""
    path = autograder.with_stem(f"{autograder.stem}-handout")
    require_our_zip(path)
    write_file(path, handout_zip(assignment))
    return path


def _requirements(spec: Spec) -> str:
    """Write requirements.txt.

    A course names imports, and pip wants distributions: sklearn is scikit-learn.
    """
    extras = [name for name in spec.packages if name not in BASE_PACKAGES]
    providers = packages_distributions() if extras else {}
    names = [each for name in extras for each in providers.get(name, [name])]
    return "".join(f"{line}\n" for line in dict.fromkeys([*_REQUIREMENTS, *names]))
