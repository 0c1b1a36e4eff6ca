"""Photographs and PDFs that were uploaded alone, which join the draft at the deadline."""

from ....gradebook.people.students import Student
from ....gradebook.site.drafts import Draft
from ....gradebook.store.attempts import Attempt
from .desk import PAGES, Desk
from .loading import as_draft
from .pages import as_text, pages_of


def last_documents(student: Student) -> Attempt | None:
    """Return the student's last upload that holds only documents."""
    return next((each for each in reversed(student.attempts) if each.only_documents), None)


def with_uploaded_pages(desk: Desk, draft: Draft) -> Draft:
    """Add that upload's files to the draft's answers, after those that they have."""
    upload = last_documents(desk.enrolment.student) if desk.enrolment else None
    if upload is None:
        return draft
    uploaded = as_draft(desk, upload).draft
    joined = dict(draft)
    for question in desk.questions:
        own = pages_of(draft, question.name)
        known = {page.original for page in own}
        added = [page for page in pages_of(uploaded, question.name) if page.original not in known]
        if text := as_text([*own, *added]):
            joined[f"{PAGES}:{question.name}"] = text
    return joined
