"""An LMS, as it is registered here."""

from dataclasses import dataclass

from ..errors import UserError
from ..hosts import host_of, is_private_way, origin_of
from ..text import shorten

SETTINGS = ("issuer", "client_id", "auth_url", "token_url", "keys_url", "audience")
"""What is typed or sent to register a platform."""

_LONGEST = 2000
_BRIGHTSPACE_TOKENS = "auth.brightspace.com"
_BRIGHTSPACE_AUDIENCE = "https://api.brightspace.com/auth/token"


@dataclass(frozen=True)
class Platform:
    """One registration. Every school on hosted Canvas or Blackboard has the same issuer."""

    issuer: str
    client_id: str
    auth_url: str
    token_url: str
    keys_url: str
    audience: str  # of a request for a token
    deployments: tuple[str, ...] = ()  # with none, a course of any deployment can be linked
    more_hosts: tuple[str, ...] = ()  # the origins that staff have allowed beside its own
    id: int = 0

    @property
    def hosts(self) -> frozenset[str]:
        """Return the origins to which a token may go."""
        own = (self.issuer, self.auth_url, self.token_url, self.keys_url, *self.more_hosts)
        return frozenset(origin_of(url) for url in own if is_private_way(url))

    def owns(self, url: str) -> bool:
        return origin_of(url) in self.hosts

    @property
    def is_moodle(self) -> bool:
        return self.token_url.endswith("/mod/lti/token.php")

    def __str__(self) -> str:
        return f"{self.issuer}, client {self.client_id}"


def checked_platform(
    *,
    issuer: str,
    client_id: str,
    auth_url: str,
    token_url: str,
    keys_url: str,
    audience: str = "",
) -> Platform:
    """Read a registration as it was typed or sent."""
    token_url = checked_url(token_url, "The address for tokens")
    return Platform(
        issuer=checked_id(issuer, "The issuer"),
        client_id=checked_id(client_id, "The client id"),
        auth_url=checked_url(auth_url, "The address for signing in"),
        token_url=token_url,
        keys_url=checked_url(keys_url, "The address of the keys"),
        audience=checked_id(audience.strip() or _usual_audience(token_url), "The audience"),
    )


def _usual_audience(token_url: str) -> str:
    if host_of(token_url) == _BRIGHTSPACE_TOKENS:
        return _BRIGHTSPACE_AUDIENCE
    is_canvas = token_url.endswith("/login/oauth2/token/")  # It refuses that last slash.
    return token_url.rstrip("/") if is_canvas else token_url


def checked_id(text: str, what: str) -> str:
    if not (text := text.strip()):
        raise UserError(f"{what} is missing. Copy it from the LMS.")
    if len(text) > _LONGEST or not text.isprintable():
        raise UserError(f"{what} is not one short line of text. Copy it from the LMS again.")
    return text


def checked_url(text: str, what: str) -> str:
    url = checked_id(text, what)
    if not is_private_way(url):
        raise UserError(
            f"{what}, {shorten(url, 80)!r}, is not an https:// address. Copy it from the LMS "
            "again. Plain http:// will do only for an LMS on this machine."
        )
    return url
