"""The LMS's roster and gradebook, for which each request carries a token."""

import secrets
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

from pydantic import Field

from ..hosts import origin_of
from ..text import shorten
from .columns import Offer
from .keys import Keys
from .messages import TAG, LineItem, Message, RosterMember, RosterPage
from .platform import Platform
from .transport import REPLY_SECONDS, LmsError, NoAnswer, NotDelivered, Refused, Reply, request

SCORES = "https://purl.imsglobal.org/spec/lti-ags/scope/score"
COLUMNS = "https://purl.imsglobal.org/spec/lti-ags/scope/lineitem"
ROSTER = "https://purl.imsglobal.org/spec/lti-nrps/scope/contextmembership.readonly"

MOST_MEMBERS = 20_000
_PAGE_SIZE = 100
_MOST_PAGES = 500
_LISTING_SECONDS = 300

_SCORE_TYPE = "application/vnd.ims.lis.v1.score+json"
_COLUMN_TYPE = "application/vnd.ims.lis.v2.lineitem+json"
_COLUMNS_TYPE = "application/vnd.ims.lis.v2.lineitemcontainer+json"
_ROSTER_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class ColumnGone(LmsError):
    """Somebody has deleted the column in the LMS."""


class _Token(Message):
    access_token: Annotated[str, Field(pattern="^[!-~]+$")]
    expires_in: float = 3600


@dataclass
class Services:
    """One registration's way to its LMS. Its tokens are its own, whoever shares its issuer."""

    platform: Platform
    keys: Callable[[], Keys]
    reply_seconds: float = REPLY_SECONDS
    _tokens: dict[str, tuple[str, float]] = field(default_factory=dict)  # by scope, with its end

    def members(self, url: str, context: str) -> list[RosterMember]:
        """List everyone in a course, or else fail."""
        found: list[RosterMember] = []
        if "limit" not in parse_qs(urlsplit(url).query):
            url += f"{'&' if '?' in url else '?'}limit={_PAGE_SIZE}"
        for reply in self._pages(url, ROSTER, _ROSTER_TYPE):
            page = reply.read(RosterPage, "a roster")
            if page.context_id not in ("", context):
                raise NoAnswer("The LMS sent the roster of another course.")
            found += page.members
            if len(found) > MOST_MEMBERS:
                raise NoAnswer(f"The LMS's roster has more than {MOST_MEMBERS:,} people.")
        return found

    def our_columns(self, url: str) -> list[LineItem]:
        pages = self._pages(url, COLUMNS, _COLUMNS_TYPE)
        every = (item for page in pages for item in page.read(list[LineItem], "a list of columns"))
        return [item for item in every if item.tag == TAG and item.assignment and item.url]

    def make_column(self, url: str, offer: Offer) -> str:
        """Return the address of the new column."""
        reply = self._call("POST", url, COLUMNS, _COLUMN_TYPE, offer.line_item | offer.dates)
        if made := reply.read(LineItem, "a column").url:
            return made
        raise NoAnswer("The LMS gave no address for the new column.")

    def send_score(self, column_url: str, message: dict[str, Any]) -> None:
        parts = urlsplit(column_url)  # Moodle's address has a query, which stays at the end.
        url = parts._replace(path=f"{parts.path.rstrip('/')}/scores").geturl()
        try:
            self._call("POST", url, SCORES, _SCORE_TYPE, message)
        except Refused as error:
            if error.status in _GONE and self._is_gone(column_url):
                raise ColumnGone("The LMS no longer has this column.") from None
            raise

    def _is_gone(self, column_url: str) -> bool:
        try:
            self._call("GET", column_url, COLUMNS, _COLUMN_TYPE)
        except LmsError as error:
            return isinstance(error, Refused) and error.status in _GONE
        return False

    def _pages(self, url: str, scope: str, media_type: str) -> Iterator[Reply]:
        seen: set[str] = set()
        give_up = time.monotonic() + _LISTING_SECONDS
        while url:
            if url in seen or len(seen) >= _MOST_PAGES or time.monotonic() > give_up:
                raise NoAnswer("The pages of the LMS's list did not come to an end.")
            seen.add(url)
            reply = self._call("GET", url, scope, media_type)
            yield reply
            url = reply.next_page

    def _call(self, method: str, url: str, scope: str, media_type: str, body: Any = None) -> Reply:
        if not self.platform.owns(url):
            raise NotDelivered(
                f"The LMS named {origin_of(url) or shorten(repr(url), 80)}, which staff have not "
                "allowed as one of its hosts, so nothing was sent there."
            )
        headers = {"Accept": media_type} | ({"Content-Type": media_type} if body else {})
        if media_type == _SCORE_TYPE:
            del headers["Accept"]  # Some platforms have no reply of that type.
        for _ in range(2):  # A token may end before its time.
            headers["Authorization"] = f"Bearer {self._token(scope)}"
            try:
                return request(method, url, headers, self.reply_seconds, json=body)
            except Refused as error:
                if error.status != HTTPStatus.UNAUTHORIZED:
                    raise
                del self._tokens[scope]
                problem = str(error)
        raise Refused(problem, HTTPStatus.UNAUTHORIZED)

    def _token(self, scope: str) -> str:
        """Each scope has its own, so that one which an administrator withholds stops no other."""
        token, until = self._tokens.get(scope, ("", 0.0))
        if time.time() < until:
            return token
        platform = self.platform
        who = {"iss": platform.client_id, "sub": platform.client_id, "aud": platform.audience}
        form = {
            "grant_type": "client_credentials",
            "client_assertion_type": "urn:ietf:params:oauth:client-assertion-type:jwt-bearer",
            "client_assertion": self.keys().sign(who | {"jti": secrets.token_urlsafe(16)}),
            "scope": scope,
        }
        try:
            headers = {"Accept": "application/json"}
            reply = request("POST", platform.token_url, headers, self.reply_seconds, data=form)
            new = reply.read(_Token, "a token")
        except Refused as error:
            raise NotDelivered(
                f"The LMS gave no token: {error} Check in the LMS that the tool is turned on and "
                "has its permissions, and that the LMS can reach the site's keys."
            ) from None
        except NoAnswer as error:
            raise NotDelivered(str(error)) from None
        self._tokens[scope] = new.access_token, time.time() + 0.9 * min(new.expires_in, 3600)
        return new.access_token
