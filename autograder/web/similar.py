"""The Similar code tab: what the last comparison found, and each finding side by side.

Each view imports the comparison itself, since its libraries are slow to import.
"""

from flask import Blueprint, abort, request

from ..gradebook.site import jobs
from ..workflows.site.queueing import queue_comparison
from .form_files import chosen_file
from .pages import Page, act, render, typed
from .site import book, grades_of, site

routes = Blueprint("similar", __name__, url_prefix="/grades/<name>/similar")

_MOST_PAIRS = 50
_MOST_FINDINGS = 50


@routes.route("/", methods=["GET", "POST"])
def overview(name: str) -> Page:
    from ..workflows.grading.similar import earlier, findings, pairs

    grades = grades_of(name)

    def add_term() -> str:
        with chosen_file("gradebook", "Choose that term's gradebook.sqlite first.") as upload:
            earlier.keep_term(site().out, typed("term"), upload)
        queue_comparison(book(), name)
        return f"{typed('term')} is added, for every assignment."

    def remove_term() -> str:
        earlier.forget_term(site().out, typed("term"))
        queue_comparison(book(), name)
        return (
            f"{typed('term')} is removed. Other assignments show it until they are compared again."
        )

    response = act(
        compare=lambda: queue_comparison(book(), name), add_term=add_term, remove_term=remove_term
    )
    return response or render(
        "course/similar.html",
        name=name,
        setup=grades.setup,
        summary=findings.read_summary(grades.folder),
        most_findings=None if "all" in request.args else _MOST_FINDINGS,
        pairs=pairs.read_pairs(grades, _MOST_PAIRS),
        terms=earlier.kept_terms(site().out),
        jobs=[job for job in jobs.recent(book(), name) if job.kind == jobs.SIMILAR][:1],
    )


@routes.get("/found/<key>")
def comparison(name: str, key: str) -> Page:
    from ..workflows.grading.similar.findings import read_comparison

    grades = grades_of(name)
    found = read_comparison(grades.folder, key)
    return render("course/comparison.html", name=name, setup=grades.setup, comparison=found)


@routes.get("/<int:first>/<int:second>")
def pair(name: str, first: int, second: int) -> Page:
    from ..workflows.grading.similar.compare import read_handout
    from ..workflows.grading.similar.findings import Person
    from ..workflows.grading.similar.pairs import side_by_side

    grades = grades_of(name)
    by_person = {student.person: student for student in grades.students()}
    students = [by_person.get(person) or abort(404) for person in (first, second)]
    return render(
        "course/pair.html",
        name=name,
        setup=grades.setup,
        people=[Person(student.id, student.name) for student in students],
        rows=side_by_side(grades, read_handout(grades), *students),
    )
