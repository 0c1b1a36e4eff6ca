"""Where the formulas stand in a Markdown text.

The rules are Jupyter's. Formulas are found before the Markdown is read, so `|`, `+` and `_` are
safe in them. Code holds none, none crosses a blank line, and a closing mark counts only outside
the formula's own braces. LaTeX's brackets need no second backslash here, and an environment may
hold blank lines.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

# Another environment, such as `proof`, is text that may hold formulas.
_ENVIRONMENT = (
    r"(?:equation|displaymath|math|(?:fl)?align(?:ed)?(?:at)?|gather(?:ed)?|multline|eqnarray"
    r"|split|d?r?cases|d?array|[pbBvV]?(?:small)?matrix|CD)\*?"
)
_OPENING = re.compile(
    r"\\\\?\$|\$\$?|\\\\?[(\[]|\\\\"
    rf"|\\begin\{{{_ENVIRONMENT}\}}"
    r"|(?P<definition>^[ \t]*\\(?:(?:re)?newcommand|DeclareMathOperator|def)\*?\{?\\.*\}[ \t]*$)",
    re.MULTILINE,
)
_MARK = re.compile(
    rf"(?P<blank>\n[ \t]*(?=\n))|\\(?:begin|end)\{{(?P<name>{_ENVIRONMENT})\}}"
    r"|\\\\[)\]]|\\.|\$\$?|[{}]"
)
_CLOSERS = {"\\(": "\\)", "\\[": "\\]", "\\\\(": "\\\\)", "\\\\[": "\\\\]", "$": "$", "$$": "$$"}
_FENCE = re.compile(r"[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]+)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
_QUOTED = re.compile(r" {0,3}>")
_QUOTE_MARKS = re.compile(r"\n[ \t]*>[ >]*")
_HIDDEN = "\0"


@dataclass(frozen=True)
class Formula:
    """A formula, which with its marks is `text[start:end]`."""

    start: int
    end: int
    latex: str
    is_displayed: bool
    is_bare: bool = False  # It is a definition on a line of its own, as in a LaTeX preamble.


def find_formulas(text: str) -> Iterator[Formula]:
    """Yield the formulas in order, in a time that grows only with the length of the text."""
    outside_code = "\n".join(_without_code(text.split("\n")))
    closers = _Closers(outside_code)
    line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
    position = 0
    while found := _OPENING.search(outside_code, position):
        start, position = found.span()
        mark = found[0]
        if found["definition"]:
            latex = text[start:position]
            yield Formula(start=start, end=position, latex=latex, is_displayed=False, is_bare=True)
            continue
        if end := closers.environment_ends.get(start):
            latex = text[start:end]
        elif mark in _CLOSERS and (stop := closers.after(position, _CLOSERS[mark])):
            end = stop + len(_CLOSERS[mark])
            latex = text[position:stop]
        else:
            continue
        if _QUOTED.match(text, line_starts[bisect_left(line_starts, start + 1) - 1]):
            latex = _QUOTE_MARKS.sub("\n", latex)
        is_displayed = mark != "$" and not mark.endswith("(")
        yield Formula(start=start, end=end, latex=latex, is_displayed=is_displayed)
        position = end


def with_gaps(text: str, formulas: Iterable[Formula], gap: Callable[[int], str]) -> str:
    """Put a word in place of each formula, which `gap` gives from its number."""
    pieces = []
    position = 0
    for number, formula in enumerate(formulas):
        pieces += [text[position : formula.start], gap(number)]
        position = formula.end
    return "".join([*pieces, text[position:]])


class _Closers:
    """An index of the marks that can close a formula, so that no opening searches the text."""

    def __init__(self, text: str) -> None:
        self.environment_ends: dict[int, int] = {}  # by where each begins
        begun: dict[str, list[int]] = defaultdict(list)
        self._blanks: list[int] = []
        self._braces = [-1]
        self._depths = [0]  # after each of the braces
        self._places: dict[tuple[str, int | None], list[int]] = defaultdict(list)
        for found in _MARK.finditer(text):
            mark = found[0]
            if found["blank"]:
                self._blanks.append(found.start())
            elif found["name"] and mark.startswith("\\begin"):
                begun[found["name"]].append(found.start())
            elif found["name"] and begun[found["name"]]:
                self.environment_ends[begun[found["name"]].pop()] = found.end()
            elif mark in ("{", "}"):
                self._braces.append(found.start())
                self._depths.append(self._depths[-1] + (1 if mark == "{" else -1))
            elif mark == "$$":
                self._add(mark, found.start())
                self._add("$", found.start())
            else:
                self._add(mark, found.start())
        self._blanks.append(len(text))

    def _add(self, mark: str, place: int) -> None:
        self._places[mark, self._depths[-1]].append(place)
        self._places[mark, None].append(place)

    def after(self, start: int, mark: str) -> int | None:
        """Find the `mark` that closes a formula whose content begins at `start`.

        If a slip has left its braces unbalanced, that is the first one.
        """
        blank = self._blanks[bisect_left(self._blanks, start)]
        depth = self._depths[bisect_left(self._braces, start) - 1]
        for places in (self._places[mark, depth], self._places[mark, None]):
            index = bisect_left(places, start)
            if index < len(places) and places[index] < blank:
                return places[index]
        return None


def _without_code(lines: list[str]) -> Iterator[str]:
    """Blot out fenced code and spans of code, and keep each character's place."""
    fence = ""
    fenced: list[str] = []
    for line in lines:
        found = _FENCE.match(line)
        if not (fence or found):
            yield _without_spans(line)
            continue
        fenced.append(line)
        if found and not fence:
            fence = found[1]
        elif found and found[1].startswith(fence) and not found[2].strip():
            yield from (" " * len(each) for each in fenced)
            fence = ""
            fenced = []
    yield from map(_without_spans, fenced)  # What opened it may be a formula's spaces, `~~~`.


def _without_spans(line: str) -> str:
    runs = list(re.finditer("`+", line))
    later: dict[str, int] = {}
    ends = {}
    for run in reversed(runs):
        ends[run.start()] = later.get(run[0])
        later[run[0]] = run.end()
    pieces = []
    position = 0
    for run in runs:
        end = ends[run.start()]
        if end and run.start() >= position and line[run.start() - 1 : run.start()] != "\\":
            pieces += [line[position : run.start()], _HIDDEN * (end - run.start())]
            position = end
    return "".join([*pieces, line[position:]])
