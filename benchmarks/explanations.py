"""How often a wrong answer is told its cause or its line, and how often it is told a false one.

    python benchmarks/explanations.py [SET] [--only ASSIGNMENT] [--list FILE]

wrong_answers/SET/ holds answers that a model wrote from the handouts alone, each with its cause and
with `# BUG` on its faulty lines. verdicts.json has another model's word on each diagnosis: true,
false, or "vague" if it holds but does not lead to the cause. One with no verdict is reported.
The default SET is fresh. The explainer was tuned to the others.
"""

import argparse
import ast
import json
import re
import statistics
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

import psutil
from answer_sets import read_answers

from autograder.bundle import Work
from autograder.course import find_course
from autograder.engine.workers.worker import Worker
from autograder.workflows.grading.explain import SECONDS

HERE = Path(__file__).parent
# With so little time, a grading does all that it does for `--explain` but the search.
NO_TIME = 1e-9


def cpu_seconds():
    """Of all the processes below this one, those that have ended included."""
    below = psutil.Process().children(recursive=True)
    return sum(sum(process.cpu_times()[:4]) for process in below if process.is_running())


def faulty_lines(code):
    """The marked lines, with the other lines of a simple statement that runs over several."""
    marked = {n for n, line in enumerate(code.split("\n"), 1) if "# BUG" in line}
    simple = (
        n for n in ast.walk(ast.parse(code)) if isinstance(n, ast.stmt) and not hasattr(n, "body")
    )
    spans = [set(range(node.lineno, node.end_lineno + 1)) for node in simple]
    return marked.union(*(span for span in spans if span & marked))


def is_simulation(code, name):
    """Whether the answer, or any method of it, is given a source of random draws."""
    answers = (node for node in ast.parse(code).body if getattr(node, "name", "") == name)
    inside = (node for answer in answers for node in ast.walk(answer))
    return any(isinstance(node, ast.arg) and node.arg in ("rng", "draw") for node in inside)


def timed(worker, work):
    """Return the result of the work's one exercise, and the CPU time that it took."""
    before = cpu_seconds()
    (result,) = worker.grade(work).result.exercises
    return result, cpu_seconds() - before


def measure(path):
    assignment = find_course(HERE.parent).assignment(path.stem)
    with Worker(assignment.bundle(b"the benchmark's secret")) as worker:
        for number, (name, cause, code) in enumerate(read_answers(path), 1):
            source = re.sub(r" *# BUG.*", "", code)
            work = Work({f"{path.stem}.py": source.encode()}, (name,))
            (result,) = worker.grade(work).result.for_student().exercises
            # The worker is warm now. It reuses no result for work that is to be explained.
            _, without_search = timed(worker, replace(work, explain=NO_TIME))
            explained, with_search = timed(worker, replace(work, explain=SECONDS))
            suspect = explained.suspect
            failed = [test for test in result.tests if test.outcome != "passed"]
            yield {
                "id": f"{path.stem} {number} {name}",
                "simulation": is_simulation(code, name),
                "full": result.score == result.points,
                "cause": cause,
                "code": code,
                "diagnosis": result.diagnosis,
                "named": result.mistake,
                "lines": [at.line for at in (suspect.location, *suspect.others)] if suspect else [],
                "edit": suspect and suspect.edit,
                "faulty": sorted(faulty_lines(code)),
                "example": result.example and asdict(result.example),
                "shown": any(test.detail or test.location or test.rate for test in failed),
                "reasons": [test.reason for test in failed],
                "seconds": max(0, with_search - without_search),
            }


def judge(row, verdicts):
    """A line is right if the first that is named is a faulty one, and wrong if none of them is."""
    verdict = verdicts.get(row["id"], {}).get(row["named"] or row["diagnosis"])
    faulty = [line in row["faulty"] for line in row["lines"]]
    return {
        "full": row["full"],
        "line": faulty[:1] == [True],
        "cause": verdict is True,
        "helped": verdict is True or faulty[:1] == [True],
        "misled": verdict is False or (bool(faulty) and not any(faulty)),
        "later": any(faulty) and not faulty[0],
        "several": len(faulty) > 1,
        "nothing": not any(row[key] for key in ("full", "diagnosis", "lines", "example", "shown")),
        "unjudged": bool(row["diagnosis"]) and verdict is None,
    }


def report(rows, verdicts):
    labels = {
        "full": "Wrong answers with full points",
        "helped": "A true cause or the right line",
        "cause": "A true cause",
        "line": "The right line",
        "misled": "A false cause or a wrong line",
        "later": "The right line, but not as the first",
        "several": "Two or three lines",
        "nothing": "Nothing to act on",
        "unjudged": "A diagnosis with no verdict",
    }
    groups = [rows, [row for row in rows if row["simulation"]]]
    tallies = [
        Counter(k for row in own for k, v in judge(row, verdicts).items() if v) for own in groups
    ]
    print(f"| Measure | All {len(rows)} | The {len(groups[1])} simulations |\n|---|---|---|")
    for key, label in labels.items():
        cells = (
            f"{t[key]} ({t[key] / max(len(own), 1):.1%})"
            for t, own in zip(tallies, groups, strict=True)
        )
        print(f"| {label} | {' | '.join(cells)} |")
    for label, is_found in (("to find a line", True), ("of a search that finds none", False)):
        times = ([r["seconds"] for r in own if bool(r["lines"]) == is_found] for own in groups)
        medians = (f"{statistics.median(own):.2f} s" if own else "-" for own in times)
        print(f"| Median CPU {label} | {' | '.join(medians)} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("set", nargs="?", default="fresh")
    parser.add_argument("--only", default="*", help="one assignment")
    parser.add_argument("--list", type=Path, help="write each answer's results here, as JSON")
    options = parser.parse_args()
    folder = HERE / "wrong_answers" / options.set
    measured = [row for path in sorted(folder.glob(f"{options.only}.txt")) for row in measure(path)]
    if not measured:
        parser.error(f"{folder} has no answers for {options.only}")
    if options.list:
        options.list.write_text(json.dumps(measured, indent=1))
    verdicts = folder / "verdicts.json"
    report(measured, json.loads(verdicts.read_text()) if verdicts.exists() else {})
