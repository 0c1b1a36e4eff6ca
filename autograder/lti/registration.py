"""Dynamic Registration: reading what an LMS says of itself, and registering the site with it."""

from dataclasses import dataclass, replace
from typing import Any

from ..errors import UserError
from ..hosts import host_of, origin_of
from .messages import CUSTOM_PARAMETERS, Id, Message
from .platform import Platform, checked_id, checked_platform, checked_url
from .services import COLUMNS, ROSTER, SCORES
from .tool import Tool
from .transport import request

_SECONDS = 10
_TOOL = "https://purl.imsglobal.org/spec/lti-tool-configuration"
_CANVAS = "https://canvas.instructure.com/lti/"
# Blackboard's configuration has named the first, though its launches come from the second.
_TRUE_ISSUERS = {"https://developer.blackboard.com": "https://blackboard.com"}


class _Configuration(Message):
    issuer: str
    authorization_endpoint: str
    token_endpoint: str
    jwks_uri: str
    registration_endpoint: str
    authorization_server: str | None = None


class _Registered(Message):
    client_id: Id


@dataclass(frozen=True)
class Applicant:
    """An LMS that asks to be registered. Its `platform` has no true client id yet."""

    platform: Platform
    registration_url: str
    token: str


def read_applicant(url: str, token: str) -> Applicant:
    """Fetch an LMS's configuration. Canvas wants the registration's token even for that."""
    url = checked_url(url, "The address of the LMS's configuration")
    if not (token.isascii() and token.isprintable()):
        raise UserError("The LMS's token for registering is damaged. Start again in the LMS.")
    found = request("GET", url, _headers(token), _SECONDS).read(_Configuration, "a configuration")
    issuer = _TRUE_ISSUERS.get(found.issuer, found.issuer)
    if not (host_of(issuer) and f".{host_of(url)}".endswith(f".{host_of(issuer)}")):
        raise UserError(
            f"{host_of(url)} describes an LMS that is not on that host, so it was not believed. "
            "Ask the instructor for the values to copy by hand."
        )
    audience = found.authorization_server or ""  # Canvas gives a bare host, and takes the default.
    platform = checked_platform(
        issuer=issuer,
        client_id="unknown",
        auth_url=found.authorization_endpoint,
        token_url=found.token_endpoint,
        keys_url=found.jwks_uri,
        audience=audience if origin_of(audience) else "",
    )
    registration_url = checked_url(found.registration_endpoint, "The address for registering")
    more = () if platform.owns(registration_url) else (origin_of(registration_url),)
    return Applicant(replace(platform, more_hosts=more), registration_url, token)


def register(applicant: Applicant, tool: Tool) -> Platform:
    headers = _headers(applicant.token)
    reply = request("POST", applicant.registration_url, headers, _SECONDS, json=_description(tool))
    client_id = reply.read(_Registered, "a registration").client_id
    return replace(applicant.platform, client_id=checked_id(client_id, "The client id"))


def _headers(token: str) -> dict[str, str]:
    return {"Accept": "application/json"} | ({"Authorization": f"Bearer {token}"} if token else {})


def _description(tool: Tool) -> dict[str, Any]:
    """It asks for no place in every course's menu, since the site is one course's alone."""
    choosing = {
        "type": "LtiDeepLinkingRequest",
        "target_link_uri": tool.choosing_url,
        "label": tool.title,
        "placements": ["ContentArea", f"{_CANVAS}assignment_selection"],
    }
    return {
        "application_type": "web",
        "response_types": ["id_token"],
        "grant_types": ["implicit", "client_credentials"],
        "token_endpoint_auth_method": "private_key_jwt",
        "client_name": tool.title,
        "initiate_login_uri": tool.login_url,
        "redirect_uris": [tool.launch_url],
        "jwks_uri": tool.keys_url,
        "scope": " ".join([SCORES, COLUMNS, ROSTER]),
        _TOOL: {
            "domain": tool.domain,
            "target_link_uri": tool.launch_url,
            "description": f"The assignments of {tool.title}",
            "claims": ["iss", "sub", "name", "given_name", "family_name", "email"],
            "custom_parameters": CUSTOM_PARAMETERS,
            "messages": [choosing],
            f"{_CANVAS}privacy_level": "public",  # Otherwise it sends no name or student number.
        },
    }
