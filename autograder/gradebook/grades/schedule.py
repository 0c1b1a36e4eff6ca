"""An assignment's state: what the policy and the clock give, unless staff have overridden it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timezone

from ..store.entries import StateChange
from ..store.states import CLOSED, OPEN, READY
from .late_policy import Policy, due, instant, most_slip_days

FOREVER = datetime.max.replace(tzinfo=timezone.utc, microsecond=0)


@dataclass(frozen=True)
class Schedule:
    """When one assignment opens and closes.

    Nothing is stored when the clock passes a time, so it is no matter whether the site ran.
    """

    policy: Policy
    changes: Sequence[StateChange]  # those that stand, oldest first

    @property
    def given(self) -> str:
        """Return the state that staff gave last."""
        return self.changes[-1].state if self.changes else ""

    @property
    def opens(self) -> datetime | None:
        """Return when it opens by the clock, unless staff have overridden that."""
        return instant(self.policy, self.policy.opens) if self.given in ("", READY) else None

    @property
    def closes(self) -> datetime | None:
        """Return when it closes by the clock, unless staff have overridden that.

        It never closes before the deadline's grace is over.
        """
        closes = instant(self.policy, self.policy.closes)
        last = next((c for c in reversed(self.changes) if c.state in (READY, OPEN, CLOSED)), None)
        if not closes or (last and (last.state == CLOSED or last.despite == closes.isoformat())):
            return None
        deadline = due(self.policy, "")
        return max(closes, deadline + self.policy.grace) if deadline else closes

    @property
    def open_until(self) -> datetime | None:
        """Return until when the whole class can hand in, once it has opened."""
        return (self.closes or FOREVER) if self.given in (READY, OPEN) else None

    @property
    def takes_slip_days(self) -> bool:
        """Tell whether slip days reach past the closing, as they do unless staff close it."""
        has_any = most_slip_days(self.policy, self.policy.term.slip_days)
        return bool(has_any and self.policy.deadline and self.closes)

    def state(self, time: datetime) -> str:
        if self.given == READY and not (self.opens and self.opens <= time):
            return ""
        if self.open_until is None:
            return self.given
        return OPEN if time.replace(microsecond=0) <= self.open_until else CLOSED

    def opening(self, time: datetime) -> StateChange:
        """Make the entry that opens it now. It overrides a closing time only if that has passed."""
        closes = instant(self.policy, self.policy.closes)
        has_passed = Schedule(self.policy, [StateChange(state=OPEN)]).state(time) == CLOSED
        return StateChange(state=OPEN, despite=closes.isoformat() if closes and has_passed else "")
