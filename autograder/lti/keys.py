"""The site's own keys, with which it signs what it sends to an LMS."""

import json
import secrets
import time
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from ..errors import UserError
from ..files import write_file

ALGORITHM = "RS256"
ROTATION_SECONDS = 90 * 24 * 3600

_VALID_SECONDS = 300
_PUBLIC_PARTS = ("kty", "n", "e", "kid", "alg", "use")

Jwk = dict[str, Any]


@dataclass(frozen=True)
class Keys:
    """The key that signs, between the last one and the next, which an LMS may have cached."""

    past: list[Jwk]
    present: Jwk
    future: Jwk
    since: float

    @property
    def public(self) -> dict[str, list[Jwk]]:
        every = (self.present, self.future, *self.past)
        return {"keys": [{part: key[part] for part in _PUBLIC_PARTS} for key in every]}

    def sign(self, claims: dict[str, Any]) -> str:
        now = int(time.time())
        # An LMS whose clock is a little behind refuses a token that was issued in its future.
        stamped = claims | {"iat": now - 10, "exp": now + _VALID_SECONDS}
        key = _private_key(json.dumps(self.present))
        return jwt.encode(stamped, key, ALGORITHM, headers={"kid": self.present["kid"]})


@lru_cache(maxsize=1)
def _private_key(text: str) -> Any:
    return RSAAlgorithm.from_jwk(text)


def current_keys(path: Path) -> Keys:
    """Read the keys, making or rotating them if that is due. The caller holds a lock."""
    if not path.exists():
        return _store(path, Keys(past=[], present=_new(), future=_new(), since=time.time()))
    try:
        keys = Keys(**json.loads(path.read_bytes()))
    except (ValueError, TypeError):
        raise UserError(f"{path} is damaged. Delete it, and the site makes new keys.") from None
    if time.time() - keys.since < ROTATION_SECONDS:
        return keys
    rotated = Keys(past=[keys.present], present=keys.future, future=_new(), since=time.time())
    return _store(path, rotated)


def _new() -> Jwk:
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    parts: Jwk = json.loads(RSAAlgorithm.to_jwk(key))
    return parts | {"kid": secrets.token_hex(8), "alg": ALGORITHM, "use": "sig"}


def _store(path: Path, keys: Keys) -> Keys:
    write_file(path, json.dumps(vars(keys)).encode(), private=True)
    return keys
