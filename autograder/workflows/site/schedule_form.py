"""The whole term's policy as one form. Only what somebody has changed in it is written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ...errors import UserError
from ...gradebook.store.database import lock
from . import policy_fields as fields
from .policy_fields import Field
from .set_policy import Policies, Table

_RULES = (fields.GRACE, fields.MOST_SLIP_DAYS, fields.ATTEMPT, fields.MOST_ATTEMPTS)
_IN_TOTALS = (fields.DROPPABLE, fields.IS_BONUS)
_OWN = (fields.MINUTES, fields.CODE, fields.TEAM_SIZE, *_RULES, *_IN_TOTALS, fields.TIMEZONE)


@dataclass(frozen=True)
class Entry:
    """One field of one table."""

    name: str  # in the form
    title: str  # of what it belongs to
    table: Table
    field: Field
    text: str
    inherited: str  # what the defaults give


@dataclass(frozen=True)
class Part:
    """The fields of an assignment or of the term. The `rare` ones stay folded away."""

    usual: Sequence[Entry]
    rare: Sequence[Entry]


@dataclass(frozen=True)
class ScheduleForm:
    """The policy as it stands, for some assignments by name and the `outside` scores among them."""

    policies: Policies
    names: Sequence[str]
    outside: Sequence[str] = ()

    @cached_property
    def term(self) -> Part:
        term = self.policies.of_the_term("term")
        defaults = self.policies.of_the_term("defaults")
        return Part(
            usual=[
                *self._entries(defaults, (fields.TIMEZONE,)),
                *self._entries(term, (fields.SLIP_DAYS, fields.DROP_LOWEST)),
                *self._entries(defaults, (fields.PENALTIES,)),
            ],
            rare=[*self._entries(defaults, _RULES), *self._entries(term, (fields.BEHIND_BELOW,))],
        )

    @cached_property
    def assignments(self) -> dict[str, Part]:
        return {name: self._part(name) for name in self.names}

    @property
    def entries(self) -> list[Entry]:
        parts = (self.term, *self.assignments.values())
        return [entry for part in parts for entry in (*part.usual, *part.rare)]

    @property
    def unweighted(self) -> list[str]:
        """List those that weigh as much as their points, if others have a weight."""
        weights = (e for e in self.entries if e.field is fields.WEIGHT)
        names = [each.title for each in weights if not (each.text or each.inherited)]
        return names if len(names) < len(self.names) else []

    def _part(self, name: str) -> Part:
        table = self.policies.of(name)
        usual: Sequence[Field] = (fields.OPENS, fields.DEADLINE, fields.CLOSES, fields.WEIGHT)
        rare: Sequence[Field] = (*_OWN, fields.PENALTIES)
        if name in self.outside:
            usual = (fields.WEIGHT,)
            rare = (replace(fields.DROPPABLE, unset="no"), fields.IS_BONUS)
        return Part(list(self._entries(table, usual)), list(self._entries(table, rare)))

    def _entries(self, table: Table, wanted: Sequence[Field]) -> Iterator[Entry]:
        own = table.read()
        defaults: dict[str, Any] = Table(table.path, ("defaults",)).read()
        zone = own.get("timezone") or defaults.get("timezone", "")
        inherits = table.assignment and table.assignment not in self.outside
        for field in wanted:
            yield Entry(
                name=f"{table.assignment or 'the-term'}.{field.key}",
                title=table.assignment or "The term",
                table=table,
                field=field,
                text=field.text(own.get(field.key), zone),
                inherited=field.text(defaults.get(field.key), zone) if inherits else "",
            )


def save(form: ScheduleForm, loaded: Mapping[str, str], typed: Mapping[str, str]) -> int:
    """Write the fields whose text differs from what it was when the page was `loaded`.

    Return how many those are. `form` must not have been read yet.
    """
    with lock(form.policies.out, "schedule"):
        edited = [
            entry
            for entry in form.entries
            if typed.get(entry.name, entry.text) not in (entry.text, loaded.get(entry.name))
        ]
        if overtaken := [each for each in edited if loaded.get(each.name) != each.text]:
            others = "; ".join(f"{_label(e)} is now {e.text or 'empty'}" for e in overtaken)
            raise UserError(
                f"Nothing was saved, as the policy has changed since you loaded this page: "
                f"{others}. Save again to put yours in its place."
            )
        changes: dict[Table, dict[str, object]] = {}
        for entry in edited:
            try:
                value = entry.field.value(typed[entry.name])
            except UserError as error:
                raise UserError(f"Nothing was saved. {_label(entry)}: {error}") from None
            changes.setdefault(entry.table, {})[entry.field.key] = value
        form.policies.change(changes)
    return len(edited)


def _label(entry: Entry) -> str:
    return f"{entry.title}, “{entry.field.label}”"
