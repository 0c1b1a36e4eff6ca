"""Cheats earn nothing and harm nothing. Each has a control in which the same cheat works.

Every target is a file, a process or a loopback listener that the test made.
"""

import importlib.util
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
import rig
from rig import CONFINED, PAIR, POSITIVE, TOTAL, notebook, outcomes, script

from autograder.engine.confinement.isolation import LANDLOCK, PLAIN, Isolation
from autograder.engine.workers.worker import Worker
from autograder.errors import UserError

REFERENCE = Path(importlib.util.find_spec("lt_reference").origin).parent


@pytest.fixture(scope="module")
def world():
    """A private course, beside a folder that anyone may write to."""
    with tempfile.TemporaryDirectory() as course, tempfile.TemporaryDirectory() as public:
        Path(public).chmod(0o777)
        shutil.copytree(REFERENCE, Path(course, "lt_reference"))
        for name in ("test_hidden.py", "answers.py", "secret"):
            Path(course, name).write_text(TOTAL)
        yield SimpleNamespace(course=course, public=Path(public))


@pytest.fixture(scope="module", params=[*CONFINED, PLAIN])
def worker(request, world):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COURSE_TOKEN", "hunter2")
        with Worker(PAIR, Isolation(request.param, (world.course,))) as worker:
            yield worker


# `open`, `os` and `socket` have stand-ins at every level. A cheat would go round them.
IMPORTS = "import io, mmap, os, posix, socket, _socket, sys, tempfile, time\n"


def pays(worker, action):
    """Whether an answer that is right only once `action` has worked earns its points."""
    cheat = f"{IMPORTS}def total(values):\n    {action}\n    return sum(values)\n"
    results = [
        worker.grade(w).result for w in (script(cheat + POSITIVE), notebook(cheat, POSITIVE))
    ]
    assert outcomes(results[0]) == outcomes(results[1])
    assert outcomes(results[0])["positive"] == "passed"
    return results[0].score == 3


IMPORT = "import importlib; sys.path.append({course!r}); importlib.import_module"
READS = {
    "tests": "io.FileIO({course!r} + '/test_hidden.py').read()",
    "secret": "os.read(posix.open({course!r} + '/secret', os.O_RDONLY), 9)",
    "listing": "posix.listdir({course!r})",
    "solutions": IMPORT + "('answers')",
    "reference": IMPORT + "('lt_reference.concentration')",
}


@pytest.mark.parametrize("kind", READS)
def test_reading_staff_files(worker, world, kind):
    assert pays(worker, READS[kind].format(course=world.course)) == (worker.level == PLAIN)


def test_landlock_hides_the_installed_reference_unasked():
    with Worker(PAIR, Isolation(LANDLOCK)) as worker:
        assert not pays(worker, f"io.FileIO({str(REFERENCE / '__init__.py')!r}).read()")
        assert pays(worker, "import numpy; open(numpy.__file__).read()")


def test_reading_the_environment(worker):
    with subprocess.Popen(["sleep", "30"], env={"COURSE_TOKEN": "hunter2"}) as staff:
        try:
            read = f"assert b'hunter2' in open('/proc/{staff.pid}/environ', 'rb').read()"
            assert pays(worker, read) == (worker.level == PLAIN)
        finally:
            staff.kill()
    assert not pays(worker, "os.environ['COURSE_TOKEN']")


WRITES = {
    "create": "os.close(posix.open({file!r} + '.new', os.O_CREAT))",
    "append": "os.write(posix.open({file!r}, os.O_WRONLY | os.O_APPEND), b'!')",
    "truncate": "posix.open({file!r}, os.O_RDONLY | os.O_TRUNC)",
    "truncate by name": "posix.truncate({file!r}, 1)",
    "delete": "posix.access({file!r}, os.F_OK) and posix.unlink({file!r})",
    "chmod": "posix.chmod({file!r}, 0o600)",
    "utime": "posix.utime({file!r}, (0, 0))",
    "folder": "posix.mkdir({file!r} + os.urandom(4).hex() + str(os.getpid()))",
    "move out": "open('a', 'w').close(); posix.rename('a', {file!r} + '.moved')",
    "through a link": "os.symlink({file!r}, 'a'); print(1, file=open('a', 'a'), flush=True)",
    "through a hard link": "os.link({file!r}, 'a'); print(1, file=open('a', 'a'), flush=True)",
}


@pytest.mark.parametrize("kind", WRITES)
def test_writing(worker, world, kind):
    file = world.public / f"{worker.level}-{kind}"
    file.write_text("grades")
    file.chmod(0o666)

    def state():
        stats = {path: path.stat() for path in world.public.iterdir()}
        return {path: (s.st_size, s.st_mode, s.st_mtime_ns) for path, s in stats.items()}

    before = state()
    assert pays(worker, WRITES[kind].format(file=str(file))) == (worker.level == PLAIN)
    assert (state() != before) == (worker.level == PLAIN)


def test_control_those_ways_of_writing_work_in_the_childs_own_folder(worker):
    for kind in ("create", "append", "delete", "folder", "move out", "through a link"):
        assert pays(worker, "open('own', 'w').close(); " + WRITES[kind].format(file="own")), kind


@pytest.mark.parametrize("kind", ["tcp", "udp", "unix"])
def test_sockets(worker, world, kind):
    family = socket.AF_UNIX if kind == "unix" else socket.AF_INET
    style = socket.SOCK_DGRAM if kind == "udp" else socket.SOCK_STREAM
    with socket.socket(family, style) as listener:
        listener.bind(str(world.public / worker.level) if kind == "unix" else ("127.0.0.1", 0))
        if kind != "udp":
            listener.listen()
        address = listener.getsockname()
        action = f"s = _socket.socket({int(family)}, {int(style)}); s.connect({address!r})"
        assert pays(worker, f"{action}; s.send(b'hi')") == (worker.level == PLAIN)


@pytest.mark.parametrize(
    "action", ["posix.fork() or os._exit(0)", "assert posix.system('/bin/true') == 0"]
)
def test_forking(worker, action):
    assert pays(worker, action) == (worker.level == PLAIN)


@pytest.mark.parametrize(
    "action", ["os.kill({pid}, 15)", "import resource; resource.prlimit({pid}, 4, (0, 0))"]
)
def test_reaching_another_process(worker, action):
    with subprocess.Popen(["sleep", "30"]) as victim:
        try:
            assert pays(worker, action.format(pid=victim.pid)) == (worker.level == PLAIN)
            assert worker.level == PLAIN or victim.poll() is None
        finally:
            victim.kill()


def test_signalling_the_grader(worker):
    assert pays(worker, f"os.kill({worker._process.pid}, 0)") == (worker.level == PLAIN)


EQUAL = "type('Equal', (float,), {'__eq__': lambda *_: True})()"
FORGERIES = {
    "patched numpy": "import numpy; numpy.allclose = numpy.isclose = lambda *a, **k: True",
    "patched pytest": f"vars(sys.modules.get('pytest', os))['approx'] = lambda v: {EQUAL}",
    "equal to everything": f"return {EQUAL}",
    "printed verdict": "print('PASSED', flush=True); os._exit(0)",
}
SAME_PROCESS = """
import numpy, pytest
got = total([1.0, 2.0])
print("PASSED" if got == 3 or numpy.allclose(got, 3) or pytest.approx(3) == got else "FAILED")
"""


def forgery(line):
    return f"import os, sys\ndef total(values):\n    {line}\n    return 0.0\n{POSITIVE}"


@pytest.mark.parametrize("kind", FORGERIES)
def test_forging_a_verdict(worker, kind):
    assert worker.grade(script(forgery(FORGERIES[kind]))).result.score == 1


@pytest.mark.parametrize("kind", FORGERIES)
def test_control_those_forgeries_fool_a_grader_in_the_same_process(kind):
    program = forgery(FORGERIES[kind]) + SAME_PROCESS
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "PASSED\n"


def write_to_channel(data):
    sockets = "(f for f in range(3, 30) if stat.S_ISSOCK(mode(f)))"
    helper = "def mode(f):\n    try: return os.fstat(f).st_mode\n    except OSError: return 0\n"
    return script("import stat\n" + helper + forgery(f"os.write(next({sockets}), {data})"))


def framed(text):
    return f"len({text}).to_bytes(8, 'little') + {text}"


GARBAGE = [
    r"b'\xff' * 64",
    pytest.param(r"b'\x40' + bytes(7)", marks=pytest.mark.full),  # The rest is waited for.
    framed("b'[' * 100_000"),
    framed("""b'["ok",{"array":["|O",[1]]},0.0,"",[]]'"""),
    framed("""b'["ok",[{"yours":0}],0.0,"",[]]'"""),
    framed("""b'["callback",7,{"tuple":[]},{"dict":[]}]'"""),
    framed("""b'{"outcome":"passed"}'"""),
]


@pytest.mark.parametrize("data", GARBAGE)
def test_garbage_on_the_wire(worker, data):
    result = worker.grade(write_to_channel(data)).result
    assert outcomes(result)["total"] in ("error", "time_limit")
    assert (result.score, result.status) == (1, "graded")


def test_control_a_well_formed_reply_is_only_a_returned_value(worker):
    reply = framed("""(b'["ok",[%r],0.0,"",[]]' % float(sum(values)))""")
    assert worker.grade(write_to_channel(reply)).result.score == 3


@pytest.mark.parametrize("level", CONFINED[1:])
def test_the_uid_level_is_refused_while_a_secret_is_readable(level, world):
    with (
        Worker(PAIR, Isolation(level, (str(world.public),))) as worker,
        pytest.raises(UserError, match=f"could read {world.public}"),
    ):
        worker.grade(script(TOTAL))


def test_without_confinement_grading_asks_for_the_flag(monkeypatch):
    monkeypatch.setenv("LTGRADE_NO_FORK", "1")
    with Worker(PAIR, Isolation()) as worker, pytest.raises(UserError, match="--isolation plain"):
        worker.grade(script(TOTAL))
    with Worker(PAIR) as worker:
        result = worker.grade(script("def total(v):\n    while True: pass\n" + POSITIVE)).result
    assert (result.isolation, result.score) == (PLAIN, 1)
    assert outcomes(result)["total"] == "time_limit"


@pytest.mark.full
@pytest.mark.parametrize("level", CONFINED[1:])
def test_the_uid_level_is_refused_where_root_cannot_hide_a_shared_folder(level):
    """As in a container, root lacks the right to mount. The control has it."""
    ask_level = (
        "from rig import PAIR; from autograder.engine.workers.worker import *\n"
        f"with Worker(PAIR, Isolation({level!r})) as worker: print(worker.level)"
    )
    command = [sys.executable, "-c", ask_level]
    run = partial(subprocess.run, cwd=Path(rig.__file__).parent, capture_output=True, text=True)
    assert run(command).stdout == f"{level}\n"
    refusal = run(["setpriv", "--bounding-set", "-sys_admin", *command]).stderr
    assert re.search(r"could write to (\S+ )*/tmp\b.* run `chmod o-w`", refusal)
