"""What loading costs: against the size of the file, and with leftover experiments in it."""

import ast

from meter import Rows, cpu_of_family

from autograder.bundle import Work
from autograder.course import find_course
from autograder.engine.confinement.isolation import Isolation
from autograder.engine.workers.worker import Worker

RUNS = 15
DEMO = "\nimport time\nstart = time.time()\nwhile time.time() - start < 30:\n    pass\n"
CHAIN = "def helper_{0}(x):\n    return helper_{1}(x)\nprint({0})\n"
USES_THE_FILE = "\nimport math\nmath = math if int(1) else None\n"


def costs(
    worker: Worker, sources: list[str], exercises: tuple[str, ...] | None = None, runs: int = RUNS
) -> list[float]:
    """The mean CPU seconds of grading each source. They take turns, to share the noise."""
    spent = [0.0] * len(sources)
    for run in range(1 + runs):
        for index, source in enumerate(sources):
            before = cpu_of_family()
            result = worker.grade(Work({"work.py": source.encode()}, exercises)).result
            assert result.status == "graded"
            spent[index] += (cpu_of_family() - before) / runs if run else 0
    return spent


def without_figure(source: str) -> str:
    body = ast.parse(source).body
    figure = next(node for node in body if getattr(node, "name", "") == "figure")
    return "\n".join(source.split("\n")[: figure.lineno - 1])


def rows() -> Rows:
    assignment = find_course(None).assignment("concentration")
    right = assignment.scripts[0].source
    wrong = right.replace("return ", "return 2 * ")
    with Worker(assignment.bundle(b"benchmark"), Isolation()) as worker:
        # The usual file has 360 lines, as have 120 links of the chain.
        chains = ["".join(CHAIN.format(n, n - 1) for n in range(size)) for size in (1080, 11880)]
        for name, end in (("quick", ""), ("faithful", USES_THE_FILE)):
            sources = [text + right + end for text in ("", *chains)]
            one, ten, hundred = costs(worker, sources, ("hoeffding_tail",))
            found = f"{ten / one:.1f}x and {hundred / one:.0f}x of {one * 1000:.0f} ms"
            yield f"Files of 10 and 100 times the usual size, {name} pass", found
        # Wrong answers wait for the demo to reach its time limit, which varies little.
        for name, source, runs in (("Right", right, RUNS), ("Wrong", wrong, 3)):
            bare, cluttered = costs(worker, [without_figure(source), source + DEMO], runs=runs)
            found = (
                f"{cluttered / bare:.2f}x: {cluttered * 1000:.0f} ms against {bare * 1000:.0f} ms"
            )
            yield f"{name} answers with the closing figure and a 30 s demo", found
