"""Tying a launch to the login that asked for it, and to the browser in which that began.

Anybody can begin a login, so nothing is stored until a launch has proved itself.
"""

import hmac
import secrets
from dataclasses import dataclass

from itsdangerous import BadData, SignatureExpired, URLSafeTimedSerializer

from ....errors import UserError
from ....gradebook.lti import platforms
from ....gradebook.store.database import Book, transaction
from ....lti.launching import BadLaunch, PlatformKeys, verified
from ....lti.messages import Launch
from ....lti.platform import Platform
from ....text import shorten

LOGIN_SECONDS = 600


@dataclass(frozen=True)
class Login:
    platform: int
    nonce: str

    def state(self, key: str) -> str:
        return _signer(key).dumps([self.platform, self.nonce])

    def proof(self, key: str) -> str:
        """Return what only the browser that began it is given."""
        return hmac.digest(key.encode(), f"login {self.nonce}".encode(), "sha256").hex()[:32]


@dataclass(frozen=True)
class Arrival:
    """A launch that is truly the LMS's. Its course may not be linked."""

    login: Login
    platform: Platform
    launch: Launch


def _signer(key: str) -> URLSafeTimedSerializer:
    return URLSafeTimedSerializer(key, salt="lti login")


def platform_asking(book: Book, issuer: str, client_id: str, deployment: str) -> Platform:
    """Find the registration of a login. An LMS need give no more than its issuer."""
    fits = [
        each
        for each in platforms.platforms(book)
        if each.issuer == issuer and client_id in ("", each.client_id)
    ]
    if len(fits) > 1:
        fits = [each for each in fits if deployment in each.deployments]
    if len(fits) != 1:
        which = f"issuer {shorten(issuer, 100)!r} and client id {shorten(client_id, 100)!r}"
        raise UserError(
            f"No one LMS is registered here with the {which}. The course's instructor can "
            "register it under Settings, on the tab LMS."
        )
    return fits[0]


def new_login(platform: Platform) -> Login:
    return Login(platform.id, secrets.token_hex(16))


def arrive(book: Book, key: str, keys: PlatformKeys, state: str, token: str) -> Arrival:
    """Check what the browser has brought from the LMS. Each launch is taken once."""
    try:
        login = Login(*_signer(key).loads(state, max_age=LOGIN_SECONDS))
    except SignatureExpired:
        raise BadLaunch("it took too long to come") from None
    except BadData:
        raise BadLaunch("it answers no request of this site's") from None
    if (platform := platforms.get_platform(book, login.platform)) is None:
        raise BadLaunch("that LMS is no longer registered")
    launch = verified(token, platform, login.nonce, keys)
    with transaction(book, durable=False):
        if not platforms.use_nonce(book, login.nonce, 2 * LOGIN_SECONDS):
            raise BadLaunch("it has been used before")
    return Arrival(login, platform, launch)
