"""The Dockerfile builds an image that grades and serves with the sandbox on.

No engine or registry is needed: buildah runs the image in a chroot, and debootstrap makes its base.
"""

import json
import os
import shutil
import signal
import subprocess
from pathlib import Path

import psutil
import pytest
from office import AREA, DICE, MINICOURSE, Office
from serving import Visitor, links_in, wait_for

pytestmark = pytest.mark.full

ROOT = Path(__file__).parents[2]
INSTALLED = "/opt/ltgrade/lib/python3.11/site-packages"
CERTIFICATES = Path("/usr/local/share/ca-certificates")
# Docker gives each container these two of its own, where buildah's chroot would pass on the host's.
OWN_SHARED_MEMORY = """mount -t tmpfs shm /dev/shm
if [ -d /dev/mqueue ]; then mount -t mqueue mqueue /dev/mqueue; fi
exec "$@"
"""
READER = """def area(width, height):
    __import__("io").FileIO({!r}).read()
    return width * height
"""


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout.strip()


def make_base(folder):
    """Make a minimal Debian that reaches packages in the way that this machine does."""
    run("debootstrap", "--variant=minbase", "bookworm", folder)
    (folder / "etc/apt/apt.conf.d/host").write_text(run("apt-config", "dump", "Acquire") + "\n")
    if CERTIFICATES.exists():
        shutil.copytree(CERTIFICATES, folder / CERTIFICATES.relative_to("/"), dirs_exist_ok=True)


@pytest.fixture(scope="module")
def docker_run(tmp_path_factory):
    """Build the image. Return what makes the command line of `docker run` for a course."""
    missing = [name for name in ("buildah", "debootstrap") if not shutil.which(name)]
    assert not missing, f"The test of the container needs {missing}; see docs/platforms.md."
    top = tmp_path_factory.mktemp("container")
    buildah = ["buildah", "--root", top / "storage", "--runroot", top / "run"]
    buildah += ["--storage-driver", "vfs"]
    make_base(top / "debian")
    base = run(*buildah, "from", "scratch")
    run(*buildah, "add", base, top / "debian", "/")
    run(*buildah, "commit", "--rm", base, "base")
    run(*buildah, "build", "--isolation", "chroot", "--from", "base", "--tag", "ltgrade", ROOT)
    container = run(*buildah, "from", "--pull-never", "ltgrade")
    settings = json.loads(run(*buildah, "inspect", container))["OCIv1"]["config"]

    def command(course, *arguments, program=settings["Entrypoint"]):
        options = ["--isolation", "chroot", "--volume", f"{course}:{settings['WorkingDir']}"]
        start = [*buildah, "run", *options, container, "--", *program, *arguments]
        return ["unshare", "--mount", "--ipc", "sh", "-ec", OWN_SHARED_MEMORY, "sh", *start]

    yield command
    shutil.rmtree(top)


@pytest.fixture
def office(tmp_path):
    """A course that everyone may read, as a folder that is shared from a Mac may appear."""
    office = Office(shutil.copytree(MINICOURSE, tmp_path / "cours d'été"))
    office.write(".ltgrade-secret", "0123456789abcdef")
    run("chmod", "-R", "a+rX", office.root)
    return office


@pytest.mark.parametrize("level", ["landlock", "uid"])
def test_grade_hides_the_course_and_the_built_in_answers(docker_run, office, level):
    targets = {
        "control": f"{INSTALLED}/numpy/version.py",
        "tests": "/root/course/solutions/mini/test_hidden.py",
        "secret": "/root/course/.ltgrade-secret",
        "classmate": "/root/course/inbox/control.py",
        "reference": f"{INSTALLED}/lt_reference/__init__.py",
        "builtin": f"{INSTALLED}/autograder/builtin/solutions/bayes/bayes.py",
    }
    for student, target in targets.items():
        office.write(f"inbox/{student}.py", READER.format(target))
    run(*docker_run(office.root, "grade", "mini", "inbox", "--isolation", level))
    assert office.column("score") == {**dict.fromkeys(targets, "0"), "control": "4"}
    # A misspelt path would raise another error.
    assert [s for s in targets if "PermissionError" not in office.page(s)] == ["control"]


def test_the_image_has_the_bundle_and_nothing_that_built_it(docker_run, office):
    names = "( -name workspace.js -o -name node_modules -o -name node -type f -o -name .npm )"
    found = run(*docker_run(office.root, "/", "-xdev", *names.split(), program=["find"]))
    assert found.split() == [f"{INSTALLED}/autograder/built/workspace.js"]


def test_the_site_checks_an_upload_at_the_uid_level(docker_run, office):
    office.write("roster.csv", "student\nada\n")
    links = links_in(run(*docker_run(office.root, "invite", "--roster", "roster.csv")))
    command = docker_run(office.root, "serve", "--port", "0", "--jobs", "1", "--isolation", "uid")
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as engine:
        link = next(line.strip() for line in engine.stdout if "/enter/" in line)
        family = psutil.Process(engine.pid).children(recursive=True)
        site = next(each for each in family if each.name() == "ltgrade")
        try:
            address, _, token = link.partition("/enter/")
            instructor, ada = Visitor(address), Visitor(address)
            instructor.page(f"/enter/{token}")
            instructor.do("/course/mini/", "open")
            ada.page("/enter/" + links["ada"].rpartition("/")[2])
            wait_for(lambda: ada.get("/work/mini/").status_code == 200)
            ada.checked(ada.upload({"mini.py": AREA + DICE}))
            graded = "SELECT isolation, score FROM results"
            assert wait_for(lambda: office.sql(graded)) == [("uid", 10)]
        finally:
            os.kill(site.pid, signal.SIGTERM)
    assert engine.returncode == 0
