"""Which role somebody has in one course of an LMS."""

import re
from collections.abc import Iterable
from enum import Enum

# A role in the course, with any sub-role. A bare name is one too, as in Moodle's roster.
_IN_THE_COURSE = re.compile(
    r"(?:https?://purl\.imsglobal\.org/vocab/lis/v2/membership[#/])?([a-z]+)(?:#([a-z]+))?"
)
_TEST_USER = "http://purl.imsglobal.org/vocab/lti/system/person#testuser"
_ASSISTANTS = ("teachingassistant", "grader")


class Role(Enum):
    """From the narrowest to the widest."""

    TEST_STUDENT = "test student"
    LEARNER = "learner"
    ASSISTANT = "teaching assistant"
    INSTRUCTOR = "instructor"


def role_among(claimed: Iterable[str]) -> Role | None:
    """Choose the narrowest. Canvas calls each teaching assistant an instructor as well."""
    found = {_role(each.strip().lower()) for each in claimed}
    return next((role for role in Role if role in found), None)


def _role(claimed: str) -> Role | None:
    if claimed == _TEST_USER:
        return Role.TEST_STUDENT
    if not (match := _IN_THE_COURSE.fullmatch(claimed)):
        return None
    role, sub_role = match.groups("")
    if role == "learner":
        return Role.LEARNER
    if role == "instructor":
        return Role.ASSISTANT if sub_role.startswith(_ASSISTANTS) else Role.INSTRUCTOR
    return Role.ASSISTANT if role == "teachingassistant" else None
