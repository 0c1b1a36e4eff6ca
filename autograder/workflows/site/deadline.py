"""Setting an assignment's deadline in policy.toml, and leaving the rest of that file as it is."""

from datetime import datetime

import tomlkit

from ...course.source import read_text
from ...errors import UserError
from ...files import replacing
from ...gradebook.grades.assignment_grades import AssignmentGrades, find_policy, policy_path
from ...gradebook.grades.policy_file import VERSION
from ...gradebook.store.database import lock
from ...gradebook.store.entries import Note
from ..marking.on_site import add_on_site


def set_deadline(grades: AssignmentGrades, deadline: datetime, zone: str) -> None:
    """Write the deadline into the policy, provided that the policy is valid afterwards."""
    if grades.policy_problem:
        raise UserError("The deadline is not saved, as the policy cannot be read. Mend that first.")
    path = policy_path(grades.out, grades.course, grades.setup)
    setup = grades.setup
    with lock(grades.out, "policy"), replacing(path) as draft:
        policy = tomlkit.parse(
            read_text(path, only_utf_8=False) if path.exists() else f"version = {VERSION}\n"
        )
        tables = policy.setdefault("assignments", tomlkit.table(is_super_table=True))
        # The table of a renamed assignment may still have its old name.
        names = [name for name in (setup.name, *reversed(setup.former_names)) if name in tables]
        name = next(iter(names), setup.name)
        tables.setdefault(name, {})
        tables[name].update(deadline=deadline, timezone=zone)
        draft.write_text(tomlkit.dumps(policy), encoding="utf-8")
        try:
            find_policy(grades.book, grades.out, grades.course, setup, draft)
        except UserError as error:
            raise UserError(str(error).replace(str(draft), path.name)) from None
    add_on_site(grades, Note(text=f"deadline {deadline:%Y-%m-%d %H:%M:%S} {zone}"))
