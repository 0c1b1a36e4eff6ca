"""The three isolation levels."""

from dataclasses import dataclass

LANDLOCK = "landlock"
UID = "uid"
PLAIN = "plain"
LEVELS = (LANDLOCK, UID, PLAIN)


@dataclass(frozen=True)
class Isolation:
    """How to confine student code, and the paths that it must not be able to read.

    With no `level`, a self-test picks the strongest that works, PLAIN only if `allow_plain`.
    """

    level: str | None = None
    secrets: tuple[str, ...] = ()
    allow_plain: bool = False


OWN_CODE = Isolation(allow_plain=True)
"""For running one's own code: as confined as this machine allows."""
