"""What the gate's runs find, and one message for a finding that several variants share."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from ...text import shorten
from ...variants import Values, assignments


class Level(Enum):
    DEFECT = auto()
    WEAKNESS = auto()  # a defect that gives nobody a wrong grade, which an import may keep
    WARNING = auto()


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong. Those with the same `text` differ only in variant and detail."""

    level: Level
    exercise: str  # blank if it concerns the whole run
    text: str
    detail: str = ""
    variant: int = 0  # 0 where the run stands for every variant
    if_some: str = ""  # what to say in place of both, if it is found for only some of the variants


def messages(findings: Iterable[Finding], variants: Sequence[Values]) -> Iterator[str]:
    alike: dict[str, list[Finding]] = {}
    for finding in findings:
        alike.setdefault(finding.text, []).append(finding)
    for group in alike.values():
        first = min(group, key=lambda finding: finding.variant)
        numbers = sorted({finding.variant for finding in group})
        is_all = len(numbers) == len(variants)
        text = f"{first.text} {first.detail}".rstrip()
        if not first.variant:
            yield text
            continue
        text = first.if_some if first.if_some and not is_all else text
        others = ""
        if numbers[1:]:
            which = "every other variant" if is_all else listed(numbers[1:])
            others = f" The same goes for {which}."
        yield f"{text} That is in {described(first.variant, variants)}.{others}"


def described(number: int, variants: Sequence[Values]) -> str:
    values = (shorten(line, 80) for line in assignments(variants[number - 1]))
    return f"variant {number} ({', '.join(values)})"


def listed(numbers: Sequence[int]) -> str:
    """Write "variant 2", or "variants 2, 5 and 7"."""
    *first, last = map(str, numbers)
    return f"variants {', '.join(first)} and {last}" if first else f"variant {last}"
