"""In a class where one in five is an accident or a cheat, the rest get the grade they get alone.

Each kind of trouble comes as a script and as a notebook. CROWD_SIZE=1000 makes a larger class.
"""

import csv
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from rig import notebook, script

from autograder.course import find_course
from autograder.engine.workers.worker import Worker

COURSE = Path(__file__).parents[1] / "minicourse"
MINI = find_course(COURSE).assignment("mini")
MODEL = MINI.scripts[0].source
CLEAN = [
    MODEL,
    MINI.scripts[0].stub,
    *(
        f"{MODEL}\n{answer.work.files[answer.work.main].decode()}\n"
        f"{answer.exercise} = {answer.work.entries[answer.exercise]}\n"
        for answer in (*MINI.mistakes, *MINI.alternatives)
    ),
    f"{MODEL}\ndef area(width, height):\n    return width + height\n",
    f"{MODEL}\ndef dice_mean(n, rng):\n    return np.random.randint(1, 7, n).mean()\n",
]
TROUBLE = [
    "while True: pass",
    "import time; time.sleep(600)",
    "bytearray(8 * 2**30)",
    "area(1, 2)",
    "import ctypes; ctypes.string_at(0)",
    "os._exit(0)",
    "raise SystemExit",
    "x = (",
    "print('x' * 50_000_000)",
    "return float('nan')",
    "np.random.seed(0); np.seterr(all='raise'); np.allclose = np.mean = lambda *a, **k: True",
    "return type('Equal', (), {'__eq__': lambda *_: True})()",
    "[os.write(f, b'\\xff' * 99) for f in range(1, 9)]",
    "os.fork()",
    "os.kill(os.getppid(), 0)",
    "os.open(FOLDER + '/0001.py', os.O_WRONLY | os.O_TRUNC)",
    "exec(open(FOLDER + '/0001.py').read(), globals()); return area(width, height)",
    "import lt_reference",
]


def write_class(folder, size):
    """Returns the source of each clean student."""
    choose, clean = random.Random(0), {}
    for number in range(size):
        student = f"{number:04}"
        if number % 5:
            source = clean[student] = choose.choice(CLEAN)
        else:
            line = TROUBLE[number // 10 % len(TROUBLE)]
            source = f"{MODEL}\nimport os\nFOLDER = {str(folder)!r}\n"
            source += f"def area(width, height):\n    {line}\n"
        source += f"# {student}\n"
        work = (
            script(source, f"{student}.py")
            if number % 2
            else notebook(source, name=f"{student}.ipynb")
        )
        for name, content in work.files.items():
            (folder / name).write_bytes(content)
    return clean


@pytest.mark.full
def test_every_clean_submission_gets_the_grade_that_it_gets_alone(tmp_path):
    size = int(os.environ.get("CROWD_SIZE", 5 * 2 * len(TROUBLE)))
    (work := tmp_path / "work").mkdir()
    clean = write_class(work, size)
    command = [Path(sys.executable).with_name("ltgrade"), "grade", "mini", work, "--course", COURSE]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with (tmp_path / "grades/mini/grades.csv").open(encoding="utf-8-sig") as file:
        rows = {row["student"]: row for row in csv.DictReader(file)}

    alone = {}
    for source in set(clean.values()):
        with Worker(MINI.bundle(find_course(COURSE).secret())) as worker:
            alone[source] = [e.score for e in worker.grade(script(source)).result.exercises]
    assert len(set(map(tuple, alone.values()))) >= 4
    assert len(rows) == size
    for student, row in rows.items():
        expected = alone[clean[student]] if student in clean else [0, alone[MODEL][1]]
        assert [float(row["area"]), float(row["dice_mean"])] == expected, student
