"""The code and the mathematics in an author's titles, labels, hints and diagnoses."""

import re

# As in pandoc, "$5 or $6" is no formula. What stands in backticks is code, dollars and all.
MARKUP = re.compile(
    r"""`(?P<code>[^`\n]+)`
    | (?: (?P<double>\$\$) | \$ | \\[(\[] )
      (?P<math>
          (?<=\$\$) (?(double) [^$]+ | (?!) )
        | (?<=\$) [^\s$] (?:[^$\n]*[^\s$])? (?=\$(?!\d))
        | (?<=\\\() (?:[^\\]|\\[^()])+ (?=\\\))
        | (?<=\\\[) (?:[^\\]|\\[^\[\]])+ (?=\\\])
      )
      (?(double) \$\$ | (?: \$ | \\[)\]] ) )""",
    re.VERBOSE,
)

_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|.")
_GAP = "\0"  # Stands around a name, and becomes a space if a letter or a digit is on each side.
_SILENT = """left right big Big bigl bigr ! mathrm mathbb mathbf mathcal boldsymbol text
    operatorname displaystyle limits"""
_WORDS = {
    **dict.fromkeys(_SILENT.split(), ""),
    **dict.fromkeys((",", ";", "quad", "qquad"), " "),
    **dict.fromkeys(("dots", "ldots", "cdots"), "..."),
    **{"le": "<=", "leq": "<=", "ge": ">=", "geq": ">=", "ne": "!=", "neq": "!=", "to": "->"},
    **{"cdot": "*", "times": "x", "|": "||", "mid": "|", "pm": "+-", "top": "T", "ell": "l"},
    **{"approx": "~", "sim": "~", "langle": "<", "rangle": ">", "ast": "*", "star": "*"},
    **{"varepsilon": "epsilon", "varphi": "phi", "infty": "inf"},
}
_ATOM = re.compile(rf".|[\d.]+|({_GAP}\w+{_GAP}|\w)(\([^()]*\))?")


def plain(text: str) -> str:
    """Write each formula for a terminal: `$\\sqrt{n}$` becomes `sqrt(n)`."""
    return MARKUP.sub(lambda found: _plain(found["math"]) if found["math"] else found[0], text)


def _plain(latex: str) -> str:
    # Read from the right, a command finds its arguments already written.
    groups: list[list[str]] = [[]]
    for token in reversed(_TOKEN.findall(latex)):
        if token == "}":
            groups.append([])
        elif token == "{" and len(groups) > 1:
            inside = "".join(reversed(groups.pop()))
            groups[-1].append(inside)
        else:
            groups[-1].append(_written(token, groups[-1]))
    text = "}".join("".join(reversed(group)) for group in reversed(groups))
    text = re.sub(rf"(?<=[^\W_]|\)){_GAP}+(?=[^\W_])", " ", text)
    return " ".join(text.replace(_GAP, "").split())


def _written(token: str, following: list[str]) -> str:
    def argument() -> str:
        while following and following[-1] == " ":
            following.pop()
        return following.pop() if following else ""

    if token in ("^", "_"):
        script = argument()
        return token + (script if token == "_" and script.isalnum() else _tight(script)) + _GAP
    if len(token) == 1:
        return token
    name = token[1:]
    if name in ("frac", "tfrac", "dfrac"):
        return f"{_GAP}{_tight(argument())}/{_tight(argument())}{_GAP}"
    if name in ("hat", "bar", "tilde"):
        return f"{_GAP}{_tight(argument()).strip(_GAP)}_{name}{_GAP}"
    if name == "binom":
        return f"{_GAP}binom{_GAP}({argument()}, {argument()})"
    if name == "sqrt" and following[-1:] != ["["]:
        return f"{_GAP}sqrt{_GAP}({argument()})"
    word = _WORDS.get(name, name)
    return f"{_GAP}{word}{_GAP}" if word.isalpha() else word


def _tight(text: str) -> str:
    return text if _ATOM.fullmatch(text) else f"({text})"
