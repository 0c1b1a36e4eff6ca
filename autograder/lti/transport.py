"""The one way in which the site makes a request: limited in time and size, with no redirect."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx2
from pydantic import TypeAdapter, ValidationError

from .. import __version__
from ..errors import UserError
from ..hosts import host_of, is_loopback, is_private_way
from ..text import printable, shorten

REPLY_SECONDS = 20.0
LARGEST_REPLY = 10_000_000

Shape = TypeVar("Shape")


class LmsError(UserError):
    """A request to the LMS came to nothing."""


class NotDelivered(LmsError):
    """The LMS takes no request for now, and has surely not acted on this one."""

    def __init__(self, problem: str, wait_seconds: int = 0) -> None:
        super().__init__(problem)
        self.wait_seconds = wait_seconds  # for how long it has asked to be left alone


class NoAnswer(LmsError):
    """The LMS may or may not have acted on the request."""


class Refused(LmsError):
    """The LMS has read the request, and said no."""

    def __init__(self, problem: str, status: int) -> None:
        super().__init__(problem)
        self.status = status


@dataclass(frozen=True)
class Reply:
    body: bytes
    next_page: str  # "" on the last one

    def read(self, shape: type[Shape], what: str) -> Shape:
        try:
            return TypeAdapter(shape).validate_json(self.body)
        except ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            cause = f"{place}: {first['msg']}" if place else "it is cut short, or is not JSON"
            raise NoAnswer(f"The LMS sent {what} that cannot be read ({cause}).") from None


def request(
    method: str, url: str, headers: dict[str, str], seconds: float = REPLY_SECONDS, **content: Any
) -> Reply:
    """Return a successful reply. `seconds` is for all of it, however slowly it trickles in."""
    if not is_private_way(url):
        raise NotDelivered(f"{shorten(url, 80)!r} is not an https:// address.")
    host = host_of(url)
    try:
        response, body = asyncio.run(_exchange(method, url, headers, seconds, content))
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.InvalidURL) as error:
        raise NotDelivered(f"{host} cannot be reached: {_cause(error)}.") from None
    except TimeoutError:
        raise NoAnswer(f"{host} did not answer within {seconds:g} seconds.") from None
    except httpx2.HTTPError as error:
        raise NoAnswer(f"The reply of {host} broke off: {_cause(error)}.") from None
    if response.is_success:
        following = response.links.get("next", {}).get("url", "")
        with suppress(httpx2.InvalidURL):
            following = following and str(response.url.join(following))
        return Reply(body, following)
    status = response.status_code
    said = f"{host} answered {status}{_reason(response, body, headers)}"
    if status == httpx2.codes.TOO_MANY_REQUESTS:
        wait = response.headers.get("Retry-After", "")[:9]
        raise NotDelivered(f"{host} asks for fewer requests.", int(wait) if wait.isdecimal() else 0)
    if response.is_server_error or status == httpx2.codes.REQUEST_TIMEOUT:
        raise NoAnswer(f"{said}.")
    if response.is_redirect:
        raise Refused(f"{host} sent the request on to another address, which was not used.", status)
    raise Refused(f"{said}.", status)


async def _exchange(
    method: str, url: str, headers: dict[str, str], seconds: float, content: dict[str, Any]
) -> tuple[httpx2.Response, bytes]:
    # A compressed reply could unpack to any size.
    always = {"User-Agent": f"ltgrade/{__version__}", "Accept-Encoding": "identity"}
    waits = httpx2.Timeout(None, connect=seconds / 2)
    async with (
        asyncio.timeout(seconds),
        httpx2.AsyncClient(timeout=waits, trust_env=not is_loopback(host_of(url))) as client,
        client.stream(method, url, headers=always | headers, **content) as response,
    ):
        body = bytearray()
        async for piece in response.aiter_raw():
            body += piece
            if len(body) > LARGEST_REPLY:
                limit = LARGEST_REPLY // 1_000_000
                raise NoAnswer(f"The reply of {host_of(url)} is larger than {limit} MB.")
        return response, bytes(body)


def _cause(error: Exception) -> str:
    return printable(shorten(str(error), 160)).rstrip(".") or "no connection was made in time"


def _reason(response: httpx2.Response, body: bytes, sent: dict[str, str]) -> str:
    """Quote the LMS's own words, less our token. Moodle has them in the status line."""
    is_page = "html" in response.headers.get("Content-Type", "")
    text = "" if is_page else body[:10_000].decode(errors="replace")
    with suppress(ValueError, RecursionError):
        text = ": ".join(_texts_in(json.loads(text)))
    words = " ".join((text or response.reason_phrase).split())
    if token := sent.get("Authorization", "").removeprefix("Bearer "):
        words = words.replace(token, "...")
    return f" ({printable(shorten(words))})" if words else ""


def _texts_in(data: object) -> list[str]:
    if isinstance(data, dict):
        return _texts_in(list(data.values()))
    if isinstance(data, list):
        return [text for each in data for text in _texts_in(each)]
    return [data] if isinstance(data, str) else []
