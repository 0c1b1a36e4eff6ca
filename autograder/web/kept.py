"""What a form leaves for the page that it redirects to, where that is too much for a cookie."""

import secrets
import threading
from collections.abc import Hashable

_MOST_EACH = 20


class Kept:
    """Each person's last few values, under tokens that stand in the pages' addresses."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._values: dict[Hashable, dict[str, object]] = {}

    def put(self, owner: Hashable, value: object) -> str:
        token = secrets.token_hex(6)
        with self._lock:
            own = self._values.setdefault(owner, {})
            own[token] = value
            if len(own) > _MOST_EACH:
                del own[next(iter(own))]
        return token

    def get(self, owner: Hashable, token: str) -> object:
        return self._values.get(owner, {}).get(token)

    def forget(self, owner: Hashable, token: str) -> None:
        with self._lock:
            self._values.get(owner, {}).pop(token, None)
