"""The two halves of a launch: sending the browser to the LMS, and checking what it brings back."""

import math
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import jwt
from limits import parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter
from pydantic import ValidationError

from ..errors import UserError
from .keys import ALGORITHM
from .messages import Launch, Message
from .platform import Platform
from .transport import LmsError, NotDelivered, request

_CLOCK_SKEW = 60
_KEYS_SECONDS = 5
_FRESH_SECONDS = 3600
_STALE_SECONDS = 24 * 3600
_FETCHES = parse("10/minute")  # Anybody can send a token that names an unknown key.
_PROBLEMS: dict[type[Exception], str] = {
    jwt.InvalidSignatureError: "its signature is not the LMS's",
    jwt.InvalidAlgorithmError: f"it is not signed with {ALGORITHM}",
    jwt.InvalidIssuerError: "it is from another issuer",
    jwt.InvalidAudienceError: "it is meant for another tool",
    jwt.ExpiredSignatureError: "it has expired, or a server's clock is wrong",
    jwt.ImmatureSignatureError: "it is dated in the future, so a server's clock is wrong",
}


class BadLaunch(UserError):
    """A launch that proves nothing."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"What came from the LMS was not accepted, since {cause}. Load the LMS's page again, "
            "and open the link once more. If this comes again, tell the instructor."
        )


def sign_in_address(
    platform: Platform, hints: dict[str, str], redirect_uri: str, state: str, nonce: str
) -> str:
    query = hints | {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": platform.client_id,
        "redirect_uri": redirect_uri,
        "state": state,
        "nonce": nonce,
    }
    return f"{platform.auth_url}{'&' if '?' in platform.auth_url else '?'}{urlencode(query)}"


class _KeySet(Message):
    keys: list[dict[str, Any]]


@dataclass
class _Fetched:
    keys: list[jwt.PyJWK] = field(default_factory=list)
    at: float = -math.inf
    lock: threading.Lock = field(default_factory=threading.Lock)

    def named(self, name: str | None, within: float) -> list[jwt.PyJWK]:
        is_recent = time.time() - self.at < within
        return [key for key in self.keys if is_recent and name in (None, key.key_id)]


class PlatformKeys:
    """Each LMS's public keys. They are fetched again when they are old, or one is unknown."""

    def __init__(self) -> None:
        self._fetched: dict[str, _Fetched] = {}
        self._limiter = MovingWindowRateLimiter(MemoryStorage())

    def named(self, url: str, name: str | None) -> list[jwt.PyJWK]:
        known = self._fetched.setdefault(url, _Fetched())
        if fresh := known.named(name, _FRESH_SECONDS):
            return fresh
        try:
            self._fetch(url, name, known)
        except LmsError as error:
            if not known.named(name, _STALE_SECONDS):
                raise BadLaunch(f"the LMS's keys cannot be had: {error}".rstrip(".")) from None
        return known.named(name, _STALE_SECONDS)

    def _fetch(self, url: str, name: str | None, known: _Fetched) -> None:
        if not known.lock.acquire(timeout=_KEYS_SECONDS / 2):
            raise NotDelivered("It is slow to answer.")
        try:
            if known.named(name, _FRESH_SECONDS):
                return  # They came while this request waited.
            if not self._limiter.hit(_FETCHES, url):
                raise NotDelivered("They were asked for too often in the last minute.")
            reply = request("GET", url, {"Accept": "application/json"}, _KEYS_SECONDS)
            known.keys = _usable(reply.read(_KeySet, "keys").keys)
            known.at = time.time()
        finally:
            known.lock.release()


def _usable(keys: list[dict[str, Any]]) -> list[jwt.PyJWK]:
    """Some platforms name no algorithm, and others list keys of other kinds too."""
    found = []
    for key in keys:
        with suppress(jwt.PyJWTError, ValueError, TypeError):
            found.append(jwt.PyJWK(key, ALGORITHM))
    return found


def verified(token: str, platform: Platform, nonce: str, keys: PlatformKeys) -> Launch:
    """Check that a token is this platform's answer to the login that had this nonce."""
    try:
        claims = _claims(token, platform, keys)
    except jwt.MissingRequiredClaimError as error:
        raise BadLaunch(f"it lacks the claim {error.claim}") from None
    except (jwt.PyJWTError, UnicodeError) as error:
        raise BadLaunch(_PROBLEMS.get(type(error), "it is not a well-formed token")) from None
    is_for_several = not isinstance(claims["aud"], str) and len(claims["aud"]) > 1
    if claims.get("azp", None if is_for_several else platform.client_id) != platform.client_id:
        raise BadLaunch(_PROBLEMS[jwt.InvalidAudienceError])
    if claims["nonce"] != nonce:
        raise BadLaunch("it answers another request than this one")
    try:
        launch = Launch.model_validate(claims)
    except ValidationError as error:
        claim = str(error.errors()[0]["loc"][0]).rpartition("/")[2]
        if claim == "context":
            raise BadLaunch("it was not opened from inside a course") from None
        raise BadLaunch(f"its claim {claim} is missing, or is not as LTI 1.3 has it") from None
    if platform.deployments and launch.deployment not in platform.deployments:
        raise BadLaunch(f"its deployment, {launch.deployment!r}, is not registered here")
    return launch


def _claims(token: str, platform: Platform, keys: PlatformKeys) -> dict[str, Any]:
    header = jwt.get_unverified_header(token)
    if header.get("alg") != ALGORITHM:
        raise jwt.InvalidAlgorithmError
    for key in keys.named(platform.keys_url, header.get("kid")):
        with suppress(jwt.InvalidSignatureError):
            claims: dict[str, Any] = jwt.decode(
                token,
                key.key,
                algorithms=[ALGORITHM],
                issuer=platform.issuer,
                audience=platform.client_id,
                leeway=_CLOCK_SKEW,
                options={"require": ["exp", "iat", "nonce"]},
            )
            return claims
    raise jwt.InvalidSignatureError
