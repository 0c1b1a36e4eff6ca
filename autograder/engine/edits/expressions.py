"""The ways in which one expression is often wrong, as the texts that could take its place."""

import ast
import re
from collections.abc import Iterator
from itertools import pairwise, permutations

from .context import ATOMS, Context
from .variables import variable_of

SWAP = 0
ADD = 1
REPEATED = 2
GRAFT = 3
UNUSUAL = 4
RARE = 5
"""Ranks: something is exchanged or taken out; something is added; one of those is done in several
places; something is taken from the model answer; something less usual is added; the rest."""

Change = tuple[int, str]

# Each operator's sign, and the signs for which it may be a slip.
_OPERATORS = {
    ast.Add: ("+", "- * /"),
    ast.Sub: ("-", "+ * /"),
    ast.Mult: ("*", "/ + - ** @"),
    ast.Div: ("/", "* // - +"),
    ast.FloorDiv: ("//", "/ * %"),
    ast.Mod: ("%", "//"),
    ast.Pow: ("**", "*"),
    ast.MatMult: ("@", "*"),
    ast.BitAnd: ("&", "|"),
    ast.BitOr: ("|", "& ^"),
    ast.BitXor: ("^", "** |"),
    ast.LShift: ("<<", ">>"),
    ast.RShift: (">>", "<<"),
}
_COMPARISONS = {
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.Eq: "==",
    ast.NotEq: "!=",
}
_KINDRED = [
    set(group.split())
    for group in (
        "min max sum mean median prod",
        "std var mean",
        "sum cumsum",
        "argmin argmax",
        "argmin min",
        "argmax max",
        "minimum maximum",
        "max maximum",
        "min minimum",
        "floor ceil round rint",
        "log log2 log10 log1p exp sqrt",
        "abs square sqrt sign",
        "zeros ones empty",
        "zeros_like ones_like",
        "any all sum",
        "sum count_nonzero",
        "sum norm trace",
        "diag trace",
        "eye ones",
        "sin cos",
        "triu tril",
        "eig eigh",
        "cdf sf pmf pdf",
        "ppf isf cdf",
        "erf erfc",
        "product permutations combinations combinations_with_replacement",
        "plot loglog semilogx semilogy",
        "plot scatter step",
        "xlabel ylabel",
        "set_xlabel set_ylabel",
        "xscale yscale",
        "set_xscale set_yscale",
        "axhline axvline",
        "sort argsort unique",
        "normal uniform laplace",
        "standard_normal random",
        "rand randn",
        "dot outer",
        "inv pinv",
        "comb perm",
        "hstack vstack column_stack",
        "append extend",
        "tile repeat",
        "tanh sign",
    )
]
_DRAWS = "normal standard_normal random uniform integers binomial multinomial exponential"
_REDUCTIONS = "min max sum mean median prod cumsum argmin argmax any all norm sort argsort"
_KEYWORDS = {
    **dict.fromkeys(_REDUCTIONS.split(), ("axis=0", "axis=1", "axis=-1", "keepdims=True")),
    **dict.fromkeys(("std", "var"), ("axis=0", "axis=1", "ddof=1")),
    "searchsorted": ("side='right'",),
    "choice": ("replace=False",),
    "integers": ("endpoint=True",),
    "linspace": ("endpoint=False",),
    "vander": ("increasing=True",),
    "sorted": ("reverse=True",),
    **dict.fromkeys(("array", "asarray", "zeros_like", "full", "full_like"), ("dtype=float",)),
    "argsort": ("axis=0", "axis=1", "kind='stable'"),
    "norm": ("axis=0", "axis=1", "ord=1", "ord=2", "ord=np.inf"),
    "enumerate": ("start=1",),
    "svd": ("full_matrices=False",),
}
# The keywords that may be missing with a variable's value, which stands at the braces.
_GIVEN = {
    **dict.fromkeys(_DRAWS.split(), ("size={}", "size=len({})")),
    "choice": ("size={}", "p={}", "p=[1 - {0}, {0}]"),
    "average": ("weights={}",),
    "bincount": ("minlength={}", "minlength={} + 1", "weights={}"),
}
_AXIS = re.compile(r"(, )?axis=-?\d")
_GENERATOR = {"randint": "integers", "rand": "random", "randn": "standard_normal"}
_AROUND = """{} + 1; {} - 1; 2 * {}; {} / 2; {} ** 2; np.sqrt({}); np.abs({}); -{}; 1 - {}; {}.T"""
_UNUSUALLY_AROUND = """1 / {}; np.log({}); np.exp({}); np.ceil({}); np.floor({}); int({});
    np.sort({}); np.copy({}); np.array({}, float);
    {}[::-1]; {}[1:]; {}[:-1]; {}[0]; {}[-1]; {}[:, None];
    np.maximum({}, 0); np.minimum({}, 1); np.mean({}); np.sum({}); np.max({}); np.unique({});
    np.cumsum({}); 2 * {} - 1; (1 + {}) / 2; 4 * {}; {} / 4; 0; 1; 2;
    np.sqrt(2) * {}; {} / np.sqrt(2); np.sign({}); np.diag({});
    np.clip({}, 0, 1); {} - np.mean({}, axis=0); {} != 0"""


def expression_edits(node: ast.expr, context: Context) -> Iterator[Change]:
    """Yield each text that could take the place of `node`, after its rank."""
    match node:
        case ast.BinOp():
            yield from _arithmetic(node, context)
        case ast.Compare() | ast.BoolOp() | ast.IfExp() | ast.UnaryOp():
            yield from _logic(node, context)
        case ast.Constant():
            yield from _constant(node, context)
        case _ if variable := variable_of(node):
            yield from ((SWAP, name) for name in context.names(node))
            yield from ((RARE, text) for text in ("0", "1", f"len({variable})"))
            yield from ((RARE, f"len({name})") for name in context.parameters)
        case ast.Call():
            yield from _call(node, context)
        case ast.Attribute() | ast.Subscript() | ast.Slice() | ast.Tuple() | ast.List():
            yield from _structure(node, context)
    if getattr(context.parents[node], "test", None) is node:
        yield ADD, "True"
    if isinstance(node, ATOMS | ast.BinOp | ast.UnaryOp | ast.Compare | ast.IfExp):
        yield from _additions(node, context)


def _additions(node: ast.expr, context: Context) -> Iterator[Change]:
    text = context.operand(node)
    parent = context.parents[node]
    if isinstance(parent, ast.Expr | ast.If | ast.While) or text == "rng":
        return
    for rank, forms in ((ADD, _AROUND), (UNUSUAL, _UNUSUALLY_AROUND)):
        yield from ((rank, form.strip().replace("{}", text)) for form in forms.split(";"))
    for name in context.names(node):
        # A variable that nothing reads is likely to be what is missing.
        rank = ADD if name in context.unread else RARE
        if name in context.variables.counts and not isinstance(node, ast.Name):
            yield from ((min(rank, UNUSUAL), f"{text} {sign} {name}") for sign in "*/")
        yield from ((rank, f"{text} {sign} {name}") for sign in "*/+-")
        yield from ((rank, f"{name}[{text}]"), (rank, f"{name} @ {text}"))
        if rank == ADD or (name in context.parameters and isinstance(parent, ast.Assign)):
            yield from ((rank, f"{text} + {name}[-1]"), (rank, f"{text} - np.mean({name})"))
        if isinstance(node, ast.Name):
            yield RARE, f"{text}[{name}]"
        if isinstance(parent, ast.Assign):
            yield from ((rank, f"{name}[{index}]") for index in context.names(node))
        if isinstance(parent, ast.Assign) and name in context.unread:
            pairs = permutations(context.names(node)[-4:], 2)
            yield from ((RARE, f"{name}[{row}, {column}]") for row, column in pairs)
        is_computed = not isinstance(node, ast.Name | ast.Attribute)
        if (name in context.parameters and is_computed) or isinstance(parent, ast.Return):
            yield from ((RARE, f"{text} {sign} len({name})") for sign in "*/")


def _arithmetic(node: ast.BinOp, context: Context) -> Iterator[Change]:
    left = context.operand(node.left)
    right = context.operand(node.right)
    sign, others = _OPERATORS[type(node.op)]
    yield from ((SWAP, context.text(side)) for side in (node.left, node.right))
    yield from ((SWAP, f"{left} {other} {right}") for other in others.split())
    if sign not in ("+", "*", "&", "|"):
        yield SWAP, f"{right} {sign} {left}"
    if isinstance(inner := node.left, ast.BinOp):
        first = context.operand(inner.left)
        second = context.operand(inner.right)
        yield SWAP, f"{first} {_OPERATORS[type(inner.op)][0]} ({second} {sign} {right})"
    if isinstance(inner := node.right, ast.BinOp):
        first = context.operand(inner.left)
        second = context.operand(inner.right)
        yield SWAP, f"({left} {sign} {first}) {_OPERATORS[type(inner.op)][0]} {second}"
    # A bracket closes too early, so that a function misses a part of its argument.
    if isinstance(call := node.left, ast.Call) and call.args:
        yield SWAP, _called(call, context, [f"{context.operand(call.args[0])} {sign} {right}"])
    if isinstance(call := node.right, ast.Call) and call.args:
        yield ADD, _called(call, context, [f"{left} {sign} {context.operand(call.args[0])}"])
    if sign in "+-" and isinstance(inner := node.left, ast.BinOp):  # Two terms share a factor.
        between = _OPERATORS[type(inner.op)][0]
        terms = f"{between}{context.operand(inner.right)} {sign} {right}"
        for form in ("2 * ({})", "({}) / 2") if between in "+-" else ():
            yield UNUSUAL, f"{context.operand(inner.left)} + {form.format(terms)}"
    if sign == "*":
        yield ADD, f"np.outer({left}, {right})"
    if sign == "**":
        yield from ((SWAP, f"np.abs({left})"), (ADD, f"{left} @ {left}"))
        yield ADD, f"np.linalg.matrix_power({left}, {right})"
    if isinstance(inner := node.left, ast.BinOp):  # It was meant for one side, or for each.
        first = context.operand(inner.left)
        second = context.operand(inner.right)
        between = _OPERATORS[type(inner.op)][0]
        yield ADD, f"({first} {sign} {right}) {between} {second}"
        yield ADD, f"({first} {sign} {right}) {between} ({second} {sign} {right})"


def _logic(node: ast.expr, context: Context) -> Iterator[Change]:
    operand = context.operand
    match node:
        case ast.Compare(left, ops, rights) if all(type(op) in _COMPARISONS for op in ops):
            parts = [operand(left)]
            for op, right in zip(ops, rights, strict=True):
                parts += [_COMPARISONS[type(op)], operand(right)]
            for name in context.unread:  # A table was to be read at the two.
                yield from ((ADD, f"{name}[{a}, {b}]") for a, b in permutations(parts[::2], 2))
            for place in range(1, len(parts), 2):
                for other in _COMPARISONS.values():
                    yield SWAP, " ".join([*parts[:place], other, *parts[place + 1 :]])
        case ast.Compare():
            yield SWAP, f"not {operand(node)}"
        case ast.BoolOp(op, values):
            yield SWAP, (" or " if isinstance(op, ast.And) else " and ").join(map(operand, values))
            yield from ((SWAP, context.text(value)) for value in values)
        case ast.IfExp(test, body, orelse):
            yield SWAP, f"{operand(orelse)} if {operand(test)} else {operand(body)}"
            yield from ((SWAP, context.text(value)) for value in (body, orelse))
        case ast.UnaryOp(operand=inner):
            yield SWAP, context.text(inner)


def _constant(node: ast.Constant, context: Context) -> Iterator[Change]:
    value = node.value
    if isinstance(value, bool):
        yield SWAP, repr(not value)
    elif isinstance(value, int | float) and abs(value) < 1e15:
        near = (value + 1, value - 1, -value, 2 * value, value / 2, 0, 1, 2)
        yield from ((SWAP, repr(int(n) if n == int(n) else n)) for n in near)
        yield from ((RARE, text) for text in ("3", "4", "8", "-1", "0.5"))
        # A search for the best so far is often started from too modest a value.
        rank = ADD if isinstance(context.parents[node], ast.Assign | ast.Tuple) else RARE
        yield from ((rank, "np.inf"), (rank, "-np.inf"))
        yield from ((RARE, f"np.sqrt({value})"), (RARE, f"{value} * np.pi"))
        if value and not 0.01 < abs(value) < 20:  # It may be a limit or a tolerance.
            yield SWAP, repr(value * 10**4 if abs(value) > 1 else value / 10**4)
        yield from ((ADD, name) for name in context.names(node))
        yield from (
            (RARE, f"{value} {sign} {name}") for name in context.names(node) for sign in "*/"
        )
    elif isinstance(value, str):
        pairs = ({"left", "right"}, {"log", "linear"})
        others = next((pair for pair in pairs if value in pair), context.texts)
        yield from ((SWAP, repr(other)) for other in sorted(others))


def _called(
    node: ast.Call,
    context: Context,
    first: list[str],
    function: str = "",
    keywords: list[str] | None = None,
) -> str:
    """The call with other `first` arguments, and perhaps another function or other keywords."""
    args = [*first, *map(context.text, node.args[len(first) :])]
    keywords = list(map(context.text, node.keywords)) if keywords is None else keywords
    return f"{function or context.text(node.func)}({', '.join(filter(None, [*args, *keywords]))})"


def _call(node: ast.Call, context: Context) -> Iterator[Change]:
    function = context.text(node.func)
    args = list(map(context.text, node.args))
    name = function.rpartition(".")[2]
    owner = function.removesuffix(name)
    for other in sorted({other for group in _KINDRED if name in group for other in group}):
        yield SWAP, _called(node, context, [], owner + other)
        if not owner:
            yield SWAP, _called(node, context, [], f"np.{other}")
    if name in ("int", "round") and args:
        yield from ((SWAP, f"int(np.{way}({args[0]}))") for way in ("ceil", "floor", "round"))
    if name in ("abs", "absolute") and args:
        yield SWAP, f"({args[0]}) ** 2"
    yield from ((SWAP, arg) for arg in args[:2] if not arg.startswith("*"))
    if isinstance(node.func, ast.Attribute) and context.is_value(node.func.value):
        yield SWAP, context.text(node.func.value)
    if ("rng" in context.parameters and "random" in function) or name == "RandomState":
        drawn = _called(node, context, [], f"rng.{_GENERATOR.get(name, name)}")
        yield SWAP, "rng" if name in ("default_rng", "RandomState") else drawn
    yield from _other_arguments(node, name, context)
    if name == "solve" and len(args) == 2:
        yield SWAP, f"np.linalg.pinv({args[0]}) @ ({args[1]})"
    yield from _turned_inside_out(node, context)
    if owner == "rng.":
        yield from _other_draws(node, context)
    if args and isinstance(inner := node.args[0], ast.BinOp):  # A bracket closes too late.
        sign = _OPERATORS[type(inner.op)][0]
        left = context.operand(inner.left)
        right = context.operand(inner.right)
        yield SWAP, f"{_called(node, context, [left])} {sign} {right}"
        yield ADD, f"{left} {sign} {_called(node, context, [right])}"
        yield ADD, f"{_called(node, context, [left])} {sign} {_called(node, context, [right])}"
    if name == "mean":
        total = _called(node, context, [], f"{owner}sum")
        for count in context.parameters:
            yield from ((ADD, f"{total} / {count}"), (UNUSUAL, f"{total} / len({count})"))
        if args:
            squares = _called(node, context, [f"({args[0]}) ** 2"])
            yield ADD, f"np.sqrt({squares})"
    if name in ("mean", "sum"):
        values = args[0] if args else owner.removesuffix(".")
        yield from ((RARE, f"np.sum({weights} * ({values}))") for weights in context.names(node))
    if name == "len":
        yield from ((SWAP, other) for other in context.parameters)
    if name == "range" and len(args) == 1:
        yield from ((ADD, f"range(1, {args[0]}{end})") for end in ("", " + 1"))
    yield from ((RARE, other) for other in (*context.names(node), "0.5"))


def _other_arguments(node: ast.Call, name: str, context: Context) -> Iterator[Change]:
    """Leave out, exchange or add an argument in a call of the function `name`."""
    args = list(map(context.text, node.args))
    keywords = list(map(context.text, node.keywords))
    for place in range(len(args)):
        yield SWAP, _called(node, context, [*args[:place], ""])
        for earlier in range(place):
            swapped = list(args)
            swapped[place] = args[earlier]
            swapped[earlier] = args[place]
            yield SWAP, _called(node, context, swapped)
    for first, second in pairwise(context.names(node)) if args[1:] else ():
        for place in range(1, len(args)):  # Data and its labels are confused together.
            yield RARE, _called(node, context, [*args[: place - 1], first, second])
    for left_out in keywords:
        yield SWAP, _called(node, context, [], keywords=[k for k in keywords if k != left_out])
    taken = {keyword.arg for keyword in node.keywords}
    given = [form.format(each) for form in _GIVEN.get(name, ()) for each in context.names(node)]
    for added in (*_KEYWORDS.get(name, ()), *given):
        if added.partition("=")[0] not in taken:
            yield ADD, _called(node, context, [], keywords=[*keywords, added])
    if name in _GIVEN and args and "size" not in taken:
        sized = [*keywords, f"size={args[-1]}"]
        yield SWAP, _called(node, context, [*args[:-1], ""], keywords=sized)


def _other_draws(node: ast.Call, context: Context) -> Iterator[Change]:
    """Draw as many values from another law, or take each value once in place of a draw."""
    sizes = [each.value for each in node.keywords if each.arg == "size"] or node.args[-1:]
    for size in map(context.text, sizes):
        yield ADD, f"np.arange({size})"
        for law in ("choice([-1, 1], ", "integers(0, 2, ", "normal(", "uniform("):
            yield ADD, f"rng.{law}size={size})"
        for name in context.names(node):
            for law in (f"binomial(1, {name}, ", f"normal(0, {name}, ", f"integers({name}, "):
                yield UNUSUAL, f"rng.{law}size={size})"
            yield UNUSUAL, f"rng.choice(len({name}), p={name}, size={size})"


def _turned_inside_out(node: ast.Call, context: Context) -> Iterator[Change]:
    """Apply two functions in the other order: the mean of the norms for the norm of the mean."""
    outer, call = _without_subject(node, context)
    if isinstance(call, ast.Call):
        inner, subject = _without_subject(call, context)
        if subject:
            yield ADD, inner.replace("?", outer.replace("?", context.operand(subject)))
            bare = _AXIS.sub("", inner)  # The axis stays with whichever is applied first.
            for axis in (0, 1) if bare != inner and outer.endswith(")") else ():
                along = f"{outer[:-1]}{'' if outer.endswith('()') else ', '}axis={axis})"
                if not _AXIS.search(outer):
                    yield ADD, bare.replace("?", along.replace("?", context.operand(subject)))


def _without_subject(node: ast.Call, context: Context) -> tuple[str, ast.expr | None]:
    """A call's text with `?` in place of what it works on, and that."""
    subject = next(iter(node.args), None)
    if isinstance(node.func, ast.Attribute) and context.is_value(node.func.value):
        subject = node.func.value
    text = context.text(node)
    return (text.replace(context.text(subject), "?", 1) if subject else text), subject


def _structure(node: ast.expr, context: Context) -> Iterator[Change]:
    match node:
        case ast.Attribute(value) | ast.Subscript(value):
            yield SWAP, context.text(value)
            yield from ((RARE, name) for name in context.names(node))
            if isinstance(node, ast.Subscript) and not isinstance(node.slice, ast.Tuple):
                yield ADD, f"{context.operand(value)}[:, {context.text(node.slice)}]"
        case ast.Slice(lower, upper, step):
            low, high, by = (context.text(end) if end else "" for end in (lower, upper, step))
            ends = [(high, low), ("", high), (low, ""), (low or "1", high), (low, high or "-1")]
            if high or low:
                ends.append((f"-({high})", "") if high else ("", f"-({low})"))
            yield from ((SWAP, f"{a}:{b}:{by}" if by else f"{a}:{b}") for a, b in ends)
            yield SWAP, f"{low}:{high}"
            if lower and isinstance(upper, ast.BinOp) and context.text(upper.left) == low:
                width = context.operand(upper.right)  # The blocks were not meant to overlap.
                yield ADD, f"({low}) * {width}:({low} + 1) * {width}"
            if not (low or high):  # One entry of each row was meant.
                yield from ((RARE, f"np.arange({name})") for name in context.names(node))
        case ast.Tuple(items) | ast.List(items) if 1 < len(items) < 5:
            texts = list(map(context.text, items))
            for place in range(1, len(texts)):
                swapped = [*texts[: place - 1], texts[place], texts[place - 1], *texts[place + 1 :]]
                is_index = isinstance(context.parents[node], ast.Subscript)
                form = "[{}]" if isinstance(node, ast.List) else "{}" if is_index else "({})"
                yield SWAP, form.format(", ".join(swapped))
