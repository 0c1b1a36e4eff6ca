"""The instructor's page for composing a new assignment from the catalogue."""

from itertools import groupby

from flask import Blueprint, request
from werkzeug import Response

from ..course.catalogue import Entry, catalogue_of
from ..workflows.site.adding import add_assignment, name_for, with_needs
from .pages import Page, act, go_to, render, tell, typed
from .site import book, site

routes = Blueprint("adding", __name__, url_prefix="/add")


@routes.route("", methods=["GET", "POST"])
def page() -> Page:
    problems = list[str]()
    catalogue = list(catalogue_of(site().course, problems.append))
    if response := act(add=lambda: _add(catalogue)):
        return response
    sources = [list(own) for _, own in groupby(catalogue, lambda each: each.source)]
    return render("course/adding.html", sources=sources, problems=problems)


def _add(catalogue: list[Entry]) -> Response:
    ticked = request.form.getlist("items")
    chosen = [e for e in catalogue if e.source in ticked or f"{e.source} {e.name}" in ticked]
    items = with_needs(chosen, catalogue)
    title = " ".join(typed("title").split())
    name = typed("name") or name_for(title)
    add_assignment(book(), site().course, name, title, items)
    tell(f"{name} is added. Try it as a student, and give it its times under Schedule.")
    if needed := [each.title for each in items if each not in chosen]:
        tell(f"It also has what your choice needs: {'; '.join(needed)}.")
    return go_to("course.assignment", name=name)
