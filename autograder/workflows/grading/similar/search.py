"""Turning works that are alike into findings, each with its comparisons side by side."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ....reading.documents import TEXT, TYPED
from . import findings, passages
from .findings import Comparison, Excerpt, Finding, Member, Person, Row, Side, StoredFile
from .groups import Group, Overlaps, evidence, find_groups
from .models import ModelOverlap, Models, is_a_finding
from .passages import Medium, Overlap, Passage, Passages, shared_spans
from .works import HandedIn


@dataclass(frozen=True)
class _Kind:
    name: str
    medium: Medium
    answers: Callable[[HandedIn], Passages]


_CODE = _Kind(findings.CODE, passages.CODE, lambda work: work.code)
_WRITTEN = _Kind(findings.WRITTEN, passages.PROSE, lambda work: work.prose)


class Search:
    """Finds what `works` share. Those of earlier terms come first in that list."""

    def __init__(self, works: Sequence[HandedIn], models: Models) -> None:
        self._works = works
        self._models = models
        self._pending: dict[str, Callable[[], Comparison]] = {}

    def findings(self, given_files: Collection[str]) -> list[Finding]:
        """List the findings. `given_files` are the digests of the files in the handout."""
        found = list(self._same_files(given_files))
        for kind in (_CODE, _WRITTEN):
            like_models = self._like_models(kind)
            found += self._model_finding(kind, like_models)
            found += self._group_findings(kind, like_models)
        sources = (findings.MODEL, findings.EARLIER, findings.CLASS)
        return sorted(found, key=lambda finding: sources.index(finding.source))

    def comparisons(self) -> Iterator[tuple[str, Comparison]]:
        """Make the comparisons that the findings name, one at a time."""
        return ((key, make()) for key, make in self._pending.items())

    def _like_models(self, kind: _Kind) -> dict[HandedIn, dict[str, ModelOverlap]]:
        return {work: self._models.alike(kind.answers(work)) for work in self._works}

    def _model_finding(
        self, kind: _Kind, like_models: dict[HandedIn, dict[str, ModelOverlap]]
    ) -> Iterator[Finding]:
        ours = {work: alike for work, alike in like_models.items() if not work.term}
        counts = Counter(each.overlap.source for alike in ours.values() for each in alike.values())

        def rows(work: HandedIn) -> Iterator[Row]:
            for item, each in ours[work].items():
                row = _row(item, each.overlap, _label(work), each.label)
                yield replace(row, others=counts[each.overlap.source] - 1)

        members = []
        for work, alike in ours.items():
            if is_a_finding(kind.medium, alike):
                labels = {each.label for each in alike.values() if each.overlap.evidence}
                like = labels.pop() if len(labels) == 1 else "several model answers"
                shared = {item: each.overlap.shared for item, each in alike.items()}
                members.append(self._member(kind.name, work, like, shared, partial(rows, work)))
        members.sort(key=lambda member: -member.shared)
        if members:
            yield Finding(kind.name, findings.MODEL, tuple(members))

    def _group_findings(
        self, kind: _Kind, like_models: dict[HandedIn, dict[str, ModelOverlap]]
    ) -> Iterator[Finding]:
        earlier = sum(bool(work.term) for work in self._works)
        groups = find_groups(kind.medium, list(map(kind.answers, self._works)), earlier)
        for group in sorted(groups, key=lambda each: -sum(map(evidence, each.members.values()))):
            leader = self._works[group.leader]
            others = {
                work: overlaps
                for work, overlaps in self._most_shared_first(group)
                if not work.is_team_of(leader)
                and not _is_one_model(kind.medium, like_models[work], overlaps)
            }
            members = [
                self._alike_member(kind.name, work, leader, overlaps)
                for work, overlaps in others.items()
                if not work.term
            ]
            if members and not leader.term:
                nearest, overlaps = next(iter(others.items()))
                turned = {
                    item: replace(each, own=each.source, source=each.own)
                    for item, each in overlaps.items()
                }
                members.insert(0, self._alike_member(kind.name, leader, nearest, turned))
            if members:
                yield _finding(kind.name, members, [leader, *others])

    def _most_shared_first(self, group: Group) -> list[tuple[HandedIn, Overlaps]]:
        shared = {n: sum(each.shared for each in own.values()) for n, own in group.members.items()}
        order = sorted(shared, key=lambda number: (-shared[number], number))
        return [(self._works[number], group.members[number]) for number in order]

    def _alike_member(
        self, kind: str, work: HandedIn, other: HandedIn, overlaps: Overlaps
    ) -> Member:
        def rows() -> Iterator[Row]:
            for item, each in overlaps.items():
                yield _row(item, each, _label(work), _label(other))

        shared = {item: each.shared for item, each in overlaps.items()}
        return self._member(kind, work, _label(other), shared, rows)

    def _same_files(self, given_files: Collection[str]) -> Iterator[Finding]:
        holders: dict[str, list[HandedIn]] = defaultdict(list)
        for work in self._works:
            for digest in work.documents:
                if digest not in given_files:
                    holders[digest].append(work)
        digests: dict[tuple[HandedIn, ...], list[str]] = defaultdict(list)
        for digest, works in holders.items():
            digests[tuple(works)].append(digest)
        for sharing, own in digests.items():
            members = []
            for work in (each for each in sharing if not each.term):
                strangers = (w for w in sharing if w is not work and not w.is_team_of(work))
                if other := next(strangers, None):
                    shared = Counter(work.documents[digest].question for digest in own)
                    rows = partial(_file_rows, work, other, own)
                    members.append(self._member(findings.FILE, work, _label(other), shared, rows))
            if members:
                yield _finding(findings.FILE, members, sharing)

    def _member(
        self,
        kind: str,
        work: HandedIn,
        like: str,
        shared: dict[str, int],
        rows: Callable[[], Iterator[Row]],
    ) -> Member:
        # The key follows from what is compared, so an old link never shows somebody else.
        key = ascii((kind, work.attempt, like, list(shared)))
        while (key := hashlib.sha256(key.encode()).hexdigest()[:16]) in self._pending:
            pass
        self._pending[key] = lambda: Comparison(
            kind=kind, label=_label(work), like=like, rows=tuple(rows())
        )
        return Member(
            people=_people(work),
            items=tuple(shared),
            shared=sum(shared.values()),
            like=like,
            key=key,
        )


def _is_one_model(medium: Medium, alike: dict[str, ModelOverlap], overlaps: Overlaps) -> bool:
    """Tell whether all that two works share is one model's answers, which is reported already."""
    telling = [item for item, each in overlaps.items() if each.evidence]
    labels = {alike[item].label if item in alike else "" for item in telling}
    return len(labels) == 1 and "" not in labels and is_a_finding(medium, alike)


def _finding(kind: str, members: list[Member], works: Sequence[HandedIn]) -> Finding:
    earlier = tuple(_label(work) for work in works if work.term)
    source = findings.EARLIER if earlier else findings.CLASS
    return Finding(kind=kind, source=source, members=tuple(members), earlier=earlier)


def _people(work: HandedIn) -> tuple[Person, ...]:
    return tuple(Person(student.id, student.name) for student in work.students)


def _label(work: HandedIn) -> str:
    people = ", ".join(map(str, _people(work)))
    return f"{people} in {work.term}" if work.term else people


def _row(item: str, found: Overlap, label: str, like: str) -> Row:
    sides = (_side(label, found.own, found.source), _side(like, found.source, found.own))
    return Row(item=item, sides=sides, shared=found.shared, size=found.own.size)


def _side(label: str, own: Passage, other: Passage) -> Side:
    spans = map(tuple, shared_spans(own, other))
    return Side(label, tuple(map(Excerpt, own.blocks, spans)))


def _file_rows(work: HandedIn, other: HandedIn, digests: list[str]) -> Iterator[Row]:
    for digest in digests:
        sides = (_file_side(work, digest), _file_side(other, digest))
        yield Row(work.documents[digest].question, sides)


def _file_side(work: HandedIn, digest: str) -> Side:
    document = work.documents[digest]
    is_pasted = document.kind in (TYPED, TEXT)
    stored = StoredFile(
        key=work.students[0].key,
        attempt=work.attempt,
        question=document.question,
        position=document.position,
        is_picture=document.kind.startswith("image/"),
        is_pasted=is_pasted,
    )
    return Side(
        label=_label(work),
        file=f"A picture in {document.file}" if is_pasted else document.file,
        stored=None if work.term else stored,
    )
