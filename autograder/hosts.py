"""Telling which machine an address leads to."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

USUAL_PORTS = {"http": 80, "https": 443}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def origin_of(url: str) -> str:
    """Return an address's scheme, host and port, or "" unless all programs would read it alike."""
    with suppress(ValueError):
        parts = urlsplit(url)
        host = parts.hostname or ""
        is_plain = url.isascii() and url.isprintable() and not {" ", "\\"} & set(url)
        is_a_name = host.replace(".", "").replace("-", "").replace(":", "").isalnum()
        if is_plain and is_a_name and parts.scheme in USUAL_PORTS and "@" not in parts.netloc:
            port = "" if parts.port in (None, USUAL_PORTS[parts.scheme]) else f":{parts.port}"
            return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"
    return ""


def host_of(url: str) -> str:
    return urlsplit(origin_of(url)).hostname or ""


def is_private_way(url: str) -> bool:
    """Tell whether nobody can listen in on a request to an address."""
    return origin_of(url).startswith("https:") or is_loopback(host_of(url))
