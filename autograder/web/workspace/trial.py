"""The page on which staff try an assignment as a student would, before or after it is opened."""

from flask import Blueprint

from ..pages import Page, render
from .common import desk_of, page_values

routes = Blueprint("trial", __name__, url_prefix="/try")


@routes.get("/<name>/")
def page(name: str) -> Page:
    return render("workspace/trial.html", **page_values(desk_of(name)))
