"""Adding what a manifest takes from other assignments to its own files."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ...bundle import StaffAnswer
from ...errors import UserError
from ...files import Files
from ...text import suggest
from ...variants import Values
from ..config import MANIFEST
from ..raw_assignment import RawAssignment, Taken, refuse_too_much_data
from ..source import read_text
from ..staff_answers import answer_key
from ..toml_file import key_fault
from .bank import Bank
from .merged_tests import merged_tests
from .references import listing
from .selection import Selection
from .text import Composition


def compose(raw: RawAssignment, banks: Mapping[str, Bank]) -> RawAssignment:
    """Return the files that a TA could have written by hand. `banks` has each source by label."""
    manifest = raw.manifest
    _refuse_unknown(raw, banks)
    _refuse_lacking(raw, banks)
    selections = [
        Selection(bank, {t.name: t for t in manifest.items.values() if t.source == label})
        for label, bank in banks.items()
    ]
    variants = _variants(raw, selections)
    text = Composition(raw, selections)
    exercises = {each.name: text.own_exercise(each) for each in raw.exercises}
    questions = {each.name: text.own_question(each) for each in raw.questions}
    needs = dict(raw.needs)
    for selection in selections:
        wording = text.wording(selection)
        exercises |= {each.name: each for each in selection.exercises(wording, text.own_words)}
        questions |= {each.name: each for each in selection.questions(wording, text.own_words)}
        declared = selection.bank.assignment.needs
        for name in selection.tables:
            needs[name] = tuple(text.renamed(selection, each) for each in declared[name])
    return replace(
        raw,
        exercises=tuple(exercises[table.name] for table in manifest.exercises),
        questions=tuple(questions[table.name] for table in manifest.questions),
        needs=needs,
        scripts=text.scripts(),
        modules=merged_tests(raw, selections, text),
        data=_data(raw, selections),
        variants=variants,
        taken=_taken(selections, text),
    )


def _refuse_unknown(raw: RawAssignment, banks: Mapping[str, Bank]) -> None:
    for key, table in raw.manifest.items.items():
        if not table.source:
            continue
        bank = banks[table.source]
        kinds = {"exercises": list(bank.exercises), "questions": list(bank.questions)}
        if table.name in kinds[str(key[0])]:
            continue
        if other := next((kind for kind, own in kinds.items() if table.name in own), None):
            problem = f"{table.name} is among the {other} of {bank.label}. List it as [[{other}]]."
        else:
            advice = suggest(table.name, bank.homes, "`ltgrade catalogue` lists what it has.")
            problem = f"{bank.label} has no {table.name}. {advice}"
        raise key_fault(raw.folder / MANIFEST, (*key, "name"), problem)


def _refuse_lacking(raw: RawAssignment, banks: Mapping[str, Bank]) -> None:
    """Refuse once for all that is lacking, so that one edit cures it."""
    sources = {table.name: table.source for table in raw.manifest.items.values()}
    problems = []
    cures = {}
    for key, table in raw.manifest.items.items():
        bank = banks.get(table.source)
        for name, why in bank.needs(table.name).items() if bank else ():
            if not bank or sources.get(name) == table.source or (name, table.source) in cures:
                continue
            problem = f"{table.name} needs {name} of {table.source}: {why}."
            kind = "exercises" if name in bank.exercises else "questions"
            cure = _entry(raw, kind, name, table.source)
            if name in sources:
                problem += f" You list another {name}, so take this one in its place."
            problems.append(str(key_fault(raw.folder / MANIFEST, key, problem)))
            cures[name, table.source] = cure
    if problems:
        advice = "Leave out what has these needs, or add this above it:"
        raise UserError("\n".join([*problems, advice, *cures.values()]))


def _entry(raw: RawAssignment, kind: str, name: str, source: str) -> str:
    """Write what takes an item, in the form in which the manifest lists others of its kind."""
    if re.search(rf"(?m)^\s*{kind}\s*=", read_text(raw.folder / MANIFEST)):
        return f'{{ name = "{name}", from = "{source}" }},'
    return f'[[{kind}]]\nname = "{name}"\nfrom = "{source}"'


def _variants(raw: RawAssignment, selections: list[Selection]) -> tuple[Values, ...]:
    """Join the variants of one number. A source that has too few starts again from its first."""
    parts = [raw.variants] if raw.variants else []
    owners = dict.fromkeys(raw.variants[0] if raw.variants else (), raw.folder.name)
    for selection in (each for each in selections if each.parameters):
        for name in selection.parameters:
            if name in owners:
                raise UserError(
                    f"{raw.folder / MANIFEST}: {owners[name]} and {selection.bank.label} each "
                    f"have a parameter {name}. Rename one of the two, in its script, its "
                    "variants.py and its tests."
                )
            owners[name] = selection.bank.label
        theirs = selection.bank.assignment.variants
        parts.append(tuple({n: values[n] for n in selection.parameters} for values in theirs))
    if raw.manifest.variants and not parts:
        problem = (
            "nothing that you take has parameters, so every variant would be the same. Remove "
            "this line, or write variants.py and a parameters cell of your own."
        )
        raise key_fault(raw.folder / MANIFEST, ("variants",), problem)
    count = raw.manifest.variants or max(map(len, parts), default=0)
    return tuple(
        {name: value for part in parts for name, value in part[number % len(part)].items()}
        for number in range(count)
    )


def _data(raw: RawAssignment, selections: list[Selection]) -> Files:
    data = dict(raw.data)
    owners = dict.fromkeys(data, raw.folder.name)
    for selection in selections:
        for path, content in selection.data().items():
            if data.setdefault(path, content) != content:
                both = listing([owners[path], selection.bank.label])
                raise UserError(
                    f"{raw.folder / MANIFEST}: {both} have different files called {path}. "
                    "Rename one, and its mentions."
                )
            owners.setdefault(path, selection.bank.label)
    refuse_too_much_data(raw.folder, sum(map(len, data.values())))
    return dict(sorted(data.items()))


def _taken(selections: list[Selection], text: Composition) -> Taken:
    """A mistake or an alternative keeps its own file, and the model answer that this imports."""
    sources = {each: each.bank.assignment for each in selections}

    def answers(kind: str) -> Iterator[tuple[Selection, StaffAnswer]]:
        for selection, source in sources.items():
            own = (each for each in getattr(source, kind) if each.exercise in selection.tables)
            yield from ((selection, each) for each in own)

    return Taken(
        folders=tuple(folder for source in sources.values() for folder in source.folders),
        packages=tuple(name for source in sources.values() for name in source.spec.packages),
        manifests={
            name: source.taken.manifests.get(name, source.folder / MANIFEST)
            for selection, source in sources.items()
            for name in selection.tables
        },
        mistakes=tuple(
            replace(each, sentence=text.wording(selection)(each.exercise, each.sentence))
            for selection, each in answers("mistakes")
        ),
        alternatives=tuple(each for _, each in answers("alternatives")),
        answer_paths={
            answer_key(each): sources[selection].answer_path(each)
            for selection, each in (*answers("mistakes"), *answers("alternatives"))
        },
    )
