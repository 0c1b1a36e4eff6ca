"""Read the settings of an nbgrader course from its nbgrader_config.py, without running that."""

import ast
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...course.source import parse
from ...text import decode_code

CONFIG = "nbgrader_config.py"
_DEFAULTS: dict[str, Any] = {
    "begin_solution_delimeter": "BEGIN SOLUTION",
    "end_solution_delimeter": "END SOLUTION",
    "begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "end_test_delimeter": "END HIDDEN TESTS",
    "begin_mark_scheme_delimeter": "BEGIN MARK SCHEME",
    "end_mark_scheme_delimeter": "END MARK SCHEME",
    "code_stub": {"python": "# YOUR CODE HERE\nraise NotImplementedError()"},
    "text_stub": "YOUR ANSWER HERE",
    "header": "",
    "footer": "",
    "timeout": 30,
    "ignore": ["*.pyc", "feedback"],
    "include": ["*"],
    "exclude_overwriting": {},
    "source_directory": "source",
}
# Any other setting has the type of its default.
_TYPES: dict[str, Any] = {"timeout": int | float | None, "code_stub": str | dict}
_CHANGES_GRADES = re.compile(r"IgnorePattern|Late|preprocessors$")


@dataclass(frozen=True)
class Settings:
    """The settings of the course in the folder `root`. `remarks` name those that stay behind."""

    root: Path
    values: dict[str, Any]
    remarks: list[str] = field(default_factory=list)

    def __getitem__(self, key: str) -> Any:
        return self.values[key]

    @property
    def code_stub(self) -> str:
        stub = self["code_stub"]
        return str(stub if isinstance(stub, str) else (_DEFAULTS["code_stub"] | stub)["python"])


def read_settings(folder: Path) -> Settings:
    """Read the settings of the course that `folder` is in, or is."""
    root = next((each for each in (folder, *folder.parents)[:4] if (each / CONFIG).exists()), None)
    settings = Settings(root or folder, dict(_DEFAULTS))
    if root is None:
        return settings
    tree = parse(decode_code((root / CONFIG).read_bytes()), root / CONFIG)
    statements = (node for node in ast.walk(tree) if isinstance(node, ast.stmt))
    for statement in sorted(statements, key=lambda node: node.lineno):
        match _change(statement):
            case ast.Attribute(ast.Attribute(_, owner), key), action, value:
                where = f"{CONFIG}, line {statement.lineno}: {owner}.{key}"
                if _CHANGES_GRADES.search(f"{owner}.{key}"):
                    settings.remarks.append(f"{where} is not carried over, and may change points.")
                elif key in _DEFAULTS and not _take(settings.values, key, action, value):
                    settings.remarks.append(f"{where} is not a plain value, so it was not used.")
    return settings


def _change(statement: ast.stmt) -> tuple[ast.expr, str, ast.expr] | None:
    """Return what a statement changes, how ("=" or the name of a method), and with which value."""
    match statement:
        case ast.Assign([target], value):
            return target, "=", value
        case ast.AugAssign(target, ast.Add(), value):
            return target, "extend", value
        case ast.Expr(ast.Call(ast.Attribute(target, method), [*_, value])):
            return target, method, value
    return None


def _take(values: dict[str, Any], key: str, action: str, node: ast.expr) -> bool:
    """Make one change to a setting, and tell whether that could be done."""
    try:
        value = _literal(node)
    except (ValueError, TypeError):
        return False
    if action == "append":
        action = "extend"
        value = [value]
    if not isinstance(value, _TYPES.get(key, type(_DEFAULTS[key]))):
        return False
    if action == "=":
        values[key] = value
    elif action == "extend" and isinstance(value, list):
        values[key] = values[key] + value
    else:
        return False
    return True


def _literal(node: ast.expr) -> Any:
    match node:
        case ast.Call(ast.Name("dict"), [], keywords):
            return {each.arg: ast.literal_eval(each.value) for each in keywords}
        case ast.Tuple():
            return list(ast.literal_eval(node))
    return ast.literal_eval(node)
