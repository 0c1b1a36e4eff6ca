"""Give a planned file the values of its variant, whatever its own parameters cell says."""

from itertools import takewhile

from ...variants import Values, assignments
from .plan import MAIN, AnswerPlan, Plan, Step


def with_values(plan: Plan, values: Values, of_helpers: bool) -> Plan:
    """Return the plan with `values` in the main file's cell or, if `of_helpers`, in the others'.

    A later statement that takes a parameter's name for something else does what it does in Python.
    """
    steps = list(plan["steps"])
    changed = set()
    for module in plan["modules"]:
        if (module != MAIN) == of_helpers:
            own = [(i, step) for i, step in enumerate(steps) if step["module"] == module]
            changed |= _cell(own, values)
    for index in changed:
        steps[index] = _setting(steps[index], values)
    answers: dict[str, AnswerPlan] = {
        name: {**answer, "reached": [i for i in answer["reached"] if i not in changed]}
        for name, answer in plan["answers"].items()
    }
    return {**plan, "steps": steps, "answers": answers}


def _cell(steps: list[tuple[int, Step]], values: Values) -> set[int]:
    """Find the statement that sets each parameter, and any below it that only go on setting them.

    It is the handout's own line or, if that has been changed, the first that sets the name.
    """
    cell = set()
    for name, line in zip(values, assignments(values), strict=True):
        setting = [(i, step) for i, step in steps if name in step["binds"] and not step["guarded"]]
        intact = [i for i, step in setting if step["source"].partition("  #")[0].strip() == line]
        for first in (intact or [i for i, _ in setting])[:1]:
            below = (pair for pair in steps if pair[0] > first)
            cell.add(first)
            cell.update(i for i, _ in takewhile(lambda pair: _only_sets(pair[1], values), below))
    return cell


def _only_sets(step: Step, values: Values) -> bool:
    return bool(step["binds"]) and step["plain"] and values.keys() >= set(step["binds"])


def _setting(step: Step, values: Values) -> Step:
    lines = assignments({name: values[name] for name in step["binds"] if name in values})
    if values.keys() >= set(step["binds"]):
        return {**step, "source": "\n".join(lines), "error": None}
    return {**step, "source": "\n".join([step["source"], *lines])}
