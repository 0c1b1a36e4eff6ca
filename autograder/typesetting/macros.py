"""The commands that authors define, and their expansion.

KaTeX would expand them too, but it has no limit on how large they grow, and it lacks
`\\DeclareMathOperator` and optional arguments. So it is given no definition at all.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from ..handed_in.written import uncommented
from .finding import find_formulas

_MOST_TOKENS = 10_000
_MOST_EXPANSIONS = 500
_TOKEN = re.compile(r"\\[A-Za-z@]+|\\.|%[^\n]*\n?|\s+|.", re.DOTALL)
_WORD = re.compile(r"\\[A-Za-z@]+")
_LETTER = re.compile(r"[A-Za-z@]")
_DEFINER = re.compile(
    r"\\(?:(?:new|renew|provide)command|[egx]?def|let|DeclareMathOperator|DeclarePairedDelimiter)"
    r"(?![A-Za-z@])"
)
_FORBIDDEN = re.compile(r"\\futurelet|\\.*@.*")
_PARAMETERS = tuple("123456789")


class BadFormula(Exception):
    """A formula cannot be typeset. The message tells its author why."""


@dataclass(frozen=True)
class Macro:
    """What a command stands for."""

    body: tuple[str, ...]
    arguments: int = 0
    default: tuple[str, ...] | None = None  # of the first argument, if that is optional
    may_have_star: bool = False


def macros_in(texts: Iterable[str]) -> str:
    """Gather, as LaTeX, the definitions in the formulas of some Markdown texts."""
    definitions = []
    for text in filter(_DEFINER.search, texts):
        for formula in find_formulas(text):
            definitions += define(formula.latex, {})
    return "\n".join(definitions)


def comments_of(script: str) -> str:
    """Return the Markdown of a script's text cells, with blank lines in place of its code."""
    lines = script.split("\n")
    return "\n".join(uncommented(line) if line.startswith("#") else "" for line in lines)


def define(latex: str, macros: dict[str, Macro]) -> list[str]:
    """Add the definitions in `latex` to `macros`, and return the text of each that is sound."""
    tokens = _Tokens(latex if _DEFINER.search(latex) else "")
    definitions = []
    while tokens:
        tokens.taken.clear()
        if _DEFINER.fullmatch(token := tokens.take()):
            try:
                _define(token, tokens, macros)
            except BadFormula:
                continue
            definitions.append(_joined(tokens.taken))
    return definitions


class Expansion:
    """The expansion of one formula, whose own definitions are added to `macros`."""

    def __init__(self, latex: str, macros: dict[str, Macro]) -> None:
        self.cost = 0  # the tokens that macros have added so far
        self._tokens = _Tokens(latex)
        self._macros = macros

    def result(self) -> str:
        """Return LaTeX that has no macro and no definition."""
        done = []
        expansions = 0
        while self._tokens:
            token = self._tokens.take()
            if macro := self._macros.get(token):
                expansions += 1
                if expansions > _MOST_EXPANSIONS:
                    raise BadFormula(f"{token} is used too often, or is defined by itself")
                self._expand(token, macro)
            elif _DEFINER.fullmatch(token):
                _define(token, self._tokens, self._macros)
            elif token == "\\":
                raise BadFormula("It ends with a backslash")
            elif _FORBIDDEN.fullmatch(token):
                raise BadFormula(f"{token} is not a known command")
            else:
                done.append(token)
        return _joined(done)

    def _expand(self, name: str, macro: Macro) -> None:
        if macro.may_have_star:
            self._tokens.skip("*")
        arguments = []
        if macro.default is not None:
            given = self._tokens.optional()
            arguments.append(macro.default if given is None else given)
        while len(arguments) < macro.arguments:
            arguments.append(self._tokens.argument(name))
        expanded: list[str] = []
        body = iter(macro.body)
        for token in body:
            piece: tuple[str, ...] = (token,)
            if token == "#" and (following := next(body, "#")) != "#":
                is_known = following in _PARAMETERS[: len(arguments)]
                piece = arguments[int(following) - 1] if is_known else (token, following)
            self.cost += max(1, len(piece))
            if self.cost > _MOST_TOKENS:
                raise BadFormula(f"{name} grows too long, or is defined by itself")
            expanded += piece
        self._tokens.put_back(expanded)


class _Tokens:
    """What is still to be read of a formula."""

    def __init__(self, latex: str) -> None:
        self._rest = [each for each in reversed(_TOKEN.findall(latex)) if each[0] != "%"]
        self.taken: list[str] = []

    def __bool__(self) -> bool:
        return bool(self._rest)

    def take(self) -> str:
        self.taken.append(self._rest.pop())
        return self.taken[-1]

    def put_back(self, tokens: list[str]) -> None:
        self._rest += reversed(tokens)

    def skip(self, wanted: str) -> bool:
        """Pass any spaces and then `wanted`, and tell whether that was there."""
        while self._rest and self._rest[-1].isspace():
            self.take()
        return self._rest[-1:] == [wanted] and bool(self.take())

    def argument(self, command: str) -> tuple[str, ...]:
        if self.skip("{"):
            return self._up_to("}")
        if not self._rest or self._rest[-1] == "}":
            raise BadFormula(f"{command} lacks an argument")
        return (self.take(),)

    def optional(self) -> tuple[str, ...] | None:
        return self._up_to("]") if self.skip("[") else None

    def _up_to(self, closer: str) -> tuple[str, ...]:
        inside: list[str] = []
        depth = 0
        while self._rest:
            token = self.take()
            if token == closer and not depth:
                return tuple(inside)
            depth += {"{": 1, "}": -1}.get(token, 0)
            inside.append(token)
        raise BadFormula(f"A {closer} is missing")


def _define(definer: str, tokens: _Tokens, macros: dict[str, Macro]) -> None:
    has_star = tokens.skip("*")
    name = "".join(tokens.argument(definer)).strip()
    if not (name.startswith("\\") and _TOKEN.fullmatch(name)):
        raise BadFormula(f"{definer} must be followed by the name of a command")
    if definer == "\\let":
        tokens.skip("=")
        macro = _alias("".join(tokens.argument(definer)), macros)
    elif definer == "\\DeclareMathOperator":
        star = ("*",) if has_star else ()
        macro = Macro(("\\operatorname", *star, "{", *tokens.argument(definer), "}"))
    elif definer == "\\DeclarePairedDelimiter":
        left = ("\\left", *tokens.argument(definer))
        right = ("\\right", *tokens.argument(definer))
        macro = Macro((*left, "#", "1", *right), 1, may_have_star=True)
    elif definer.endswith("def"):
        macro = _plain_definition(definer, tokens)
    else:
        count = "".join(tokens.optional() or "0").strip()
        if count not in ("0", *_PARAMETERS):
            raise BadFormula(f"{name} must have from 0 to 9 arguments")
        default = tokens.optional()
        macro = Macro(tokens.argument(definer), int(count), default)
    if definer != "\\providecommand" or name not in macros:
        macros[name] = macro


def _alias(target: str, macros: dict[str, Macro]) -> Macro:
    if _DEFINER.fullmatch(target) or _FORBIDDEN.fullmatch(target) or not _TOKEN.fullmatch(target):
        raise BadFormula(f"\\let cannot take {target}")
    # With a space, it is the name of no macro, so it keeps its meaning if one is defined later.
    return macros.get(target) or Macro((f"{target} ",))


def _plain_definition(definer: str, tokens: _Tokens) -> Macro:
    count = 0
    while count < len(_PARAMETERS) and tokens.skip("#") and tokens.skip(_PARAMETERS[count]):
        count += 1
    if not tokens.skip("{"):
        raise BadFormula(f"{definer} takes only #1, #2 and so on before its braces")
    tokens.put_back([tokens.taken.pop()])
    return Macro(tokens.argument(definer), count)


def _joined(tokens: list[str]) -> str:
    """Write tokens so that they are read as the same tokens again."""
    pieces = []
    previous = ""
    for token in tokens:
        pieces.append(f" {token}" if _LETTER.match(token) and _WORD.fullmatch(previous) else token)
        previous = token
    return "".join(pieces)
