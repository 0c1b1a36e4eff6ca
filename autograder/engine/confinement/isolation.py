"""The three isolation levels."""

from dataclasses import dataclass

LANDLOCK = "landlock"
UID = "uid"
PLAIN = "plain"
LEVELS = (LANDLOCK, UID, PLAIN)


@dataclass(frozen=True)
class Isolation:
    """How to confine student code."""

    level: str | None = None  # if None, a self-test picks the strongest that works
    secrets: tuple[str, ...] = ()  # the paths that student code must not be able to read
    allow_plain: bool = False  # whether the self-test may settle for PLAIN


OWN_CODE = Isolation(allow_plain=True)
"""For running one's own code: as confined as this machine allows."""
