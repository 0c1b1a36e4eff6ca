"""Where each section stands in a composed script."""

from ...errors import UserError
from ...text import suggest
from ..config import Manifest
from .sections import PLACINGS, Section
from .selection import Selection


def in_order(manifest: Manifest, own: list[Section], selections: list[Selection]) -> list[Section]:
    """Put what is taken among a TA's `own` sections, of which the first is the opening.

    Exercises follow the manifest. A figure or a question comes right after the last thing that it
    needs, and a source's background before the first thing that needs it.
    """
    placed = [each for each in own[1:] if any(map(each.cells[0].option, PLACINGS))]
    order = [each for each in own if each not in placed]
    homes = {name: each.bank.homes[name][1] for each in selections for name in each.tables}
    names = [table.name for table in manifest.exercises]
    for index, name in enumerate(names):
        if name in homes and homes[name] not in order:
            order.insert(_place_of_exercise(order, names[:index]), homes[name])
    for selection in selections:
        for page in selection.bank.pages:
            for section in page.sections:
                is_figure = section in selection.pages and selection.bank.is_figure(page, section)
                is_question = section in selection.pages and section.questions
                if (is_figure or is_question) and section not in order:
                    order.insert(_place_after_needs(order, section, selection), section)
    for selection in selections:
        _add_backgrounds(order, selection)
    for section in placed:
        order.insert(_place_asked_for(order, section, placed), section)
    return order


def _place_of_exercise(order: list[Section], earlier: list[str]) -> int:
    if above := [i for i, each in enumerate(order) if set(each.exercises) & set(earlier)]:
        return above[-1] + 1
    return next((i for i, each in enumerate(order) if each.items), len(order))


def _place_after_needs(order: list[Section], section: Section, selection: Selection) -> int:
    wants = selection.wants[section]
    needed = [i for i, s in enumerate(order) if s in wants.sections or wants.items.keys() & s.items]
    kindred = [i for i, each in enumerate(order) if each in selection.pages]
    exercises = [i for i, each in enumerate(order) if each.exercises]
    place = (needed or kindred or exercises or [len(order) - 1])[-1] + 1
    while place < len(order) and order[place] in selection.pages and not order[place].exercises:
        place += 1
    return place


def _add_backgrounds(order: list[Section], selection: Selection) -> None:
    for section in [each for each in order if each in selection.pages]:
        for shared in selection.bank.background(selection.pages[section], section):
            if shared not in order:
                order.insert(order.index(section), shared)


def _place_asked_for(order: list[Section], section: Section, placed: list[Section]) -> int:
    cell = section.cells[0]
    name = cell.option("before") or cell.option("after")
    homes = {item: index for index, each in enumerate(order) for item in each.items}
    if name not in homes:
        raise UserError(f"{cell.lines[0].place}: there is no {name} here. {suggest(name, homes)}")
    if cell.option("before"):
        return homes[name]
    place = homes[name] + 1
    while place < len(order) and order[place] in placed and order[place].cells[0].option("after"):
        place += 1
    return place
