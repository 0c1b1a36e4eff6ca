"""References to exercises by their numbers, as in "exercise 3" and "exercises 1, 4 and 8"."""

import re
from collections.abc import Iterator, Mapping

# A space, or a line break inside a text cell, a comment or a docstring.
_GAP = r"(?:[ \t]*\n[ \t]*(?:#[ \t]*)?|[^\S\n]+)"
_NUMBER = r"\d+\b(?![.,]\d)"
_RANGE = rf"{_GAP}to{_GAP}|[-\u2013]"
_ITEM = rf"{_NUMBER}(?:(?:{_RANGE}){_NUMBER})?"
_REFERENCE = re.compile(
    rf"\b([Ee]xercises){_GAP}{_ITEM}(?:(?:,{_GAP}{_ITEM})*,?{_GAP}(and|or){_GAP}{_ITEM})?"
    rf"|\b([Ee]xercise){_GAP}{_NUMBER}"
)
_CODE_SPAN = re.compile(r"`([^`]+)`")
_NAME = re.compile(r"(?<![\w.\"'/])[A-Za-z_]\w*")
_LONGEST_RANGE = 100


def _numbers(reference: str) -> list[int]:
    numbers: list[int] = []
    for first, last in re.findall(rf"(\d+)(?:(?:{_RANGE})(\d+))?", reference):
        numbers += range(int(first), int(last or first) + 1)[:_LONGEST_RANGE]
    return numbers


def numbers_in(text: str) -> Iterator[tuple[int, int]]:
    """Yield each number that `text` refers to, with how many line breaks come before it."""
    for found in _REFERENCE.finditer(text):
        yield from ((number, text.count("\n", 0, found.start())) for number in _numbers(found[0]))


def renumbered(text: str, new: Mapping[int, int]) -> str:
    """Give each reference the `new` numbers. The text keeps its number of lines."""

    def change(found: re.Match[str]) -> str:
        old = _numbers(found[0])
        if not old or not new.keys() >= set(old):
            return found[0]
        numbers = sorted(new[number] for number in old)
        is_run = numbers == list(range(numbers[0], numbers[-1] + 1))
        if is_run and not found[2] and numbers[1:]:
            words = f"{numbers[0]} to {numbers[-1]}"
        else:
            words = listing(numbers, found[2] or "and")
        breaks = [gap for gap in re.findall(_GAP, found[0]) if "\n" in gap]
        parts = f"{found[1] or found[3]} {words}".split(" ")
        gaps = [*breaks, *[" "] * (len(parts) - 1 - len(breaks)), ""]
        gaps[len(parts) - 1 :] = ["".join(gaps[len(parts) - 1 :])]
        return "".join(part + gap for part, gap in zip(parts, gaps, strict=True))

    return _REFERENCE.sub(change, text)


def listing(items: list[int] | list[str], word: str = "and") -> str:
    """Write 1, 4 and 8."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {word} {last}" if others else last


def names_in(text: str) -> Iterator[tuple[str, int]]:
    """Yield each name that `text` sets as code, with how many line breaks come before it."""
    for span in _CODE_SPAN.finditer(text):
        yield from ((name, text.count("\n", 0, span.start())) for name in _NAME.findall(span[1]))


def with_names(text: str, new: Mapping[str, str]) -> str:
    """Give the names that `text` sets as code the `new` ones."""

    def change(span: re.Match[str]) -> str:
        return _NAME.sub(lambda name: new.get(name[0], name[0]), span[0])

    return _CODE_SPAN.sub(change, text) if new else text
