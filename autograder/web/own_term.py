"""The student's page of their own standing in the term."""

from flask import Blueprint

from ..workflows.site.own_term import own_term
from .pages import Page, render
from .site import book, site, user

routes = Blueprint("own_term", __name__)


@routes.get("/standing")
def standing() -> Page:
    term = own_term(book(), site().out, site().course, user().person)
    return render("student/term.html", term=term)
