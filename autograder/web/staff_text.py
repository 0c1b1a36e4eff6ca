"""The staff's own text on the marking page: what a question asks, and its model answer."""

from contextlib import suppress
from itertools import takewhile

from markupsafe import Markup

from ..course.handout.markdown import as_html
from ..course.question_text import question_text
from ..errors import UserError
from ..typesetting.macros import macros_in
from ..typesetting.typesetter import Typesetter
from ..variants import Values, fill
from .site import site


def asked_html(name: str, item: str, values: Values) -> Markup:
    with suppress(UserError):  # Marking goes on while a TA has the assignment half edited.
        assignment = site().assignment(name)
        typesetter = Typesetter(fill(assignment.spec.macros, values))
        files = assignment.public.handed_out
        return Markup().join(
            as_html(fill(cell.text, values), files | cell.pictures, typesetter)
            for cell in question_text(assignment, item)
        )
    return Markup()


def model_html(name: str, item: str, values: Values) -> Markup:
    with suppress(UserError):
        assignment = site().assignment(name)
        earlier = takewhile(lambda question: question.name != item, assignment.questions)
        own = macros_in(assignment.model_answer(question.name) for question in earlier)
        typesetter = Typesetter(fill(f"{assignment.spec.macros}\n{own}", values))
        text = fill(assignment.model_answer(item), values)
        return as_html(text, assignment.public.handed_out, typesetter)
    return Markup()
