"""The course site under load and through accidents, on loopback.

    python benchmarks/course_site.py [--only MEASURE] [--students 300] [--seconds 55]

Every class is in proportion to `--students`. The modules of on_site/ say what each measure does.
"""

import argparse
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from on_site import checks, class_size, endless_loops, full_disk, large_upload, rush
from on_site.classroom import Plan, open_course

MEASURES = {
    "rush": rush.timed_rows,
    "class-size": class_size.rows,
    "loops": endless_loops.rows,
    "checks": checks.rows,
    "large-upload": large_upload.rows,
    "kill": rush.killed_rows,
    "full-disk": full_disk.rows,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--only", choices=MEASURES, action="append")
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--seconds", type=float, default=55, help="how long a class is busy")
    parser.add_argument("--megabytes", type=int, default=89, help="of the large notebook")
    options = parser.parse_args()
    print("| Measure | Measured |\n|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        course = open_course(Path(scratch, "course"))
        for name in options.only or MEASURES:
            plan = Plan(
                course=course,
                folder=Path(scratch, name),
                students=options.students,
                seconds=options.seconds,
                megabytes=options.megabytes,
            )
            for row in MEASURES[name](plan):
                print(f"| {' | '.join(row)} |", flush=True)
