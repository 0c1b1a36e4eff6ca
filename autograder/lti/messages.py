"""What an LMS says: a launch, a page of its roster, and a column of its gradebook."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import parse_qs, urlsplit

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, ConfigDict, Field

from ..hosts import origin_of
from ..text import printable, shorten
from .roles import Role, role_among

CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
DEEP_LINKING = "https://purl.imsglobal.org/spec/lti-dl/claim/"
_GRADES = "https://purl.imsglobal.org/spec/lti-ags/claim/endpoint"
_ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice"
_CHOOSING = f"{DEEP_LINKING}deep_linking_settings"
_OWN_PAGE = re.compile(r"/work/([^/]+)/?$")

ASSIGNMENT = "assignment"
"""The custom parameter of a link that holds its assignment's name, and so survives a copy."""
CUSTOM_PARAMETERS = {"canvas_user_id": "$Canvas.user.id", "username": "$User.username"}
"""What the LMS is asked to fill in for each launch."""
TAG = "ltgrade"
"""Marks the columns that are ours."""


def _as_detail(value: object) -> str:
    """A variable that the LMS has not filled in, such as $User.Id, is as good as missing."""
    text = " ".join(str(value).split()) if type(value) in (str, int) else ""
    return "" if text.startswith("$") else shorten(printable(text), 255)


Detail = Annotated[str, BeforeValidator(_as_detail)]
Id = Annotated[str, Field(min_length=1, max_length=255)]
Address = Annotated[str, BeforeValidator(lambda url: url if origin_of(str(url)) else "")]


def _at(*path: str, default: Any = "") -> Any:
    return Field(default, validation_alias=AliasPath(*path))


def _at_any(*places: str | AliasPath, default: Any = "") -> Any:
    return Field(default, validation_alias=AliasChoices(*places))


class Message(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)


class LmsUser(Message):
    """Somebody in a course. Only `subject` and the roles are always there."""

    subject: Id
    roles: tuple[str, ...]
    full_name: Detail = _at("name")
    given_name: Detail = ""
    family_name: Detail = ""
    email: Detail = ""
    student_number: Detail = ""
    username: Detail = ""
    canvas_id: Detail = ""

    @property
    def name(self) -> str:
        return self.full_name or f"{self.given_name} {self.family_name}".strip()

    @property
    def role(self) -> Role | None:
        return role_among(self.roles)


class RosterMember(LmsUser):
    subject: Id = _at("user_id", default=...)
    student_number: Detail = _at("lis_person_sourcedid")
    username: Detail = _at("ext_user_username")
    status: Detail = ""

    @property
    def is_active(self) -> bool:
        return self.status.lower() in ("", "active")


class RosterPage(Message):
    context_id: Detail = _at("context", "id")
    members: list[RosterMember]


class Launch(LmsUser):
    """The claims of a launch. Each field is read from its own claim alone, never by its name."""

    subject: Id = _at("sub", default=...)
    roles: tuple[str, ...] = _at(f"{CLAIM}roles", default=...)
    student_number: Detail = _at(f"{CLAIM}lis", "person_sourcedid")
    username: Detail = _at_any(
        AliasPath(f"{CLAIM}ext", "user_username"), AliasPath(f"{CLAIM}custom", "username")
    )
    canvas_id: Detail = _at(f"{CLAIM}custom", "canvas_user_id")

    version: Literal["1.3.0"] = _at(f"{CLAIM}version", default=...)
    kind: Literal["LtiResourceLinkRequest", "LtiDeepLinkingRequest"] = _at(
        f"{CLAIM}message_type", default=...
    )
    deployment: Id = _at(f"{CLAIM}deployment_id", default=...)
    context: Id = _at(f"{CLAIM}context", "id", default=...)
    title: Detail = _at_any(
        AliasPath(f"{CLAIM}context", "title"), AliasPath(f"{CLAIM}context", "label")
    )
    target: str = _at(f"{CLAIM}target_link_uri")
    named_assignment: Detail = _at(f"{CLAIM}custom", ASSIGNMENT)

    roster_url: Address = _at(_ROSTER, "context_memberships_url")
    columns_url: Address = _at(_GRADES, "lineitems")
    column_url: Address = _at(_GRADES, "lineitem")

    return_url: Address = _at(_CHOOSING, "deep_link_return_url")
    accepted_types: tuple[str, ...] = _at(_CHOOSING, "accept_types", default=())
    accepts_several: bool | None = _at(_CHOOSING, "accept_multiple", default=None)
    return_data: Any = _at(_CHOOSING, "data", default=None)

    @property
    def is_choosing(self) -> bool:
        """Tell whether an instructor is choosing assignments, which LTI calls Deep Linking."""
        return self.kind == "LtiDeepLinkingRequest"

    @property
    def assignment(self) -> str:
        """Return the name that the link has for its assignment, if it has one."""
        target = urlsplit(self.target)
        in_address = parse_qs(target.query).get(ASSIGNMENT) or _OWN_PAGE.findall(target.path)
        return self.named_assignment or _as_detail(next(iter(in_address), ""))

    @property
    def urls(self) -> list[str]:
        """List the addresses to which it would have a token sent."""
        every = (self.roster_url, self.columns_url, self.column_url, self.return_url)
        return list(filter(None, every))


class LineItem(Message):
    """A column of the LMS's gradebook."""

    url: Address = _at("id", default=...)
    tag: Detail = ""
    assignment: Detail = _at("resourceId")
