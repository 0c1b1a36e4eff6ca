"""What one `mark` costs in a gradebook of 16 assignments, with 30 students and with 3,000."""

import shutil
from pathlib import Path

from meter import Rows, measure

MINI = Path(__file__).parents[1] / "tests" / "minicourse"
ANSWERS = [
    b"def area(w, h):\n    return w * h\n"
    b"def dice_mean(n, rng):\n    return rng.integers(1, 7, n).mean()\n",
    b"def area(w, h):\n    return w * h\n",
    b"def area(w, h):\n    return 2 * (w + h)\n",
]
QUESTION = '\n[[questions]]\nname = "why"\ntitle = "Why it works"\npoints = 2\n'
ASSIGNMENTS = 16
MARKS = 12


def graded_term(root: Path, size: int) -> Path:
    """Each student has one of three answers, so that few are graded, and all get their pages."""
    shutil.copytree(MINI, root)
    (root / "inbox").mkdir()
    for number in range(size):
        (root / f"inbox/s{number}").mkdir()
        (root / f"inbox/s{number}/work.py").write_bytes(ANSWERS[number % 3])
    roster = "".join(f"s{n},Student{n} Quill,s{n}@example.edu\n" for n in range(size))
    (root / "roster.csv").write_text(f"student,name,email\n{roster}")
    for week in range(ASSIGNMENTS):
        folder = shutil.copytree(root / "solutions/mini", root / f"solutions/week{week}")
        (folder / "mini.py").rename(folder / f"week{week}.py")
        with (folder / "assignment.toml").open("a") as manifest:
            manifest.write(QUESTION)
        measure("ltgrade", "grade", f"week{week}", "inbox", "--roster", "roster.csv", cwd=root)
    return root


def rows(root: Path) -> Rows:
    terms = [graded_term(root / str(size), size) for size in (30, 3000)]
    times = [
        [measure("ltgrade", "mark", "week7", f"s{n}", "why", 1, cwd=term).wall for term in terms]
        for n in range(MARKS)
    ]
    few, many = (sorted(each)[MARKS // 2] for each in zip(*times, strict=True))
    found = f"{many / few:.2f}x: {many * 1000:.0f} ms against {few * 1000:.0f} ms"
    yield "One `mark` with 3,000 students against 30, in 16 assignments", found
