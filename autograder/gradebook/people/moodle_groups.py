"""Telling Moodle's groups from its participants, and who is in each."""

import html

from ...intake.spreadsheets import squash
from ...intake.submission import MOODLE
from .identity import Evidence


def group_keys(group: str) -> set[str]:
    """Spell a worksheet's group as a download may, which escapes it and drops its punctuation."""
    return {squash(group), squash(html.escape(group, quote=False))}


def find_groups(evidence: Evidence) -> dict[int, list[int]]:
    """Find the senders that are groups, and their members by each participant's latest listing.

    A download names a group as it does a person, so only a worksheet can tell. Two groups whose
    names differ only in punctuation cannot be told apart in it, and get no members.
    """
    moodle = {n: each for n, each in evidence.identities.items() if each.system == MOODLE}
    listed = sorted((max(evidence.lists[n], default=0), n) for n in moodle if moodle[n].listed)
    latest = {(moodle[n].assignment, moodle[n].id): n for _, n in listed}
    members: dict[tuple[int, str], list[int]] = {}
    for _, number in listed:
        row = moodle[number]
        for key in group_keys(row.group) if row.group else ():
            group = members.setdefault((row.assignment, key), [])  # It may have emptied since.
            if latest[row.assignment, row.id] == number:
                group.append(number)
    groups = {}
    for number, sender in moodle.items():
        found = members.get((sender.assignment, squash(sender.name)))
        if found is not None and not sender.listed:
            groups[number] = found if len({moodle[n].group for n in found}) == 1 else []
    return groups
