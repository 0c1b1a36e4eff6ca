"""Reading a TOML file into a pydantic model, with errors that name the line and the fix."""

import re
from pathlib import Path
from typing import Any, TypeVar, get_args

import tomllib
from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from ..errors import UserError
from ..text import shorten, suggest
from .source import fault, read_text
from .toml_lines import Key, line_of

_FIXES = {
    "float_type": "Write a number, without quotes.",
    "int_type": "Write a whole number, without quotes.",
    "string_type": "Put it in quotes.",
    "list_type": "Write a list in brackets, or a table's heading in [[double brackets]].",
    "dict_type": "Write a table's heading in [brackets].",
}


class TomlTable(BaseModel):
    """A table that refuses unknown keys and converts no value from one type to another."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


_Model = TypeVar("_Model", bound=TomlTable)


def read_toml(
    path: Path,
    model: type[_Model],
    newest: int,
    *,
    only_utf_8: bool = True,
    misplaced: dict[str, str] | None = None,
    syntax_advice: str = "text with a backslash in 'single quotes'",
    text: str | None = None,
) -> _Model:
    """Read a file whose `version` is at most `newest`, or raise a UserError with all its faults.

    `misplaced` has the message for each key that is right in another table of the file.
    A `text` is read in place of the file.
    """
    text = read_text(path, only_utf_8) if text is None else text
    try:
        data = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = int(place[1]) if place else text.rstrip().count("\n") + 1
        quoted = shorten(repr(text.split("\n")[line - 1]), 80)  # shows invisible characters
        message = (
            f"{str(error).partition(' (at ')[0]} in {quoted}. Correct the TOML: each key stands "
            f"once, text goes in straight quotes, and {syntax_advice}."
        )
        raise fault(path, line, message) from None
    version = data.get("version")
    if isinstance(version, int) and version > newest:
        message = f"version {version} is newer than this ltgrade reads. Upgrade ltgrade."
        raise fault(path, line_of(text, ("version",)), message)
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = sorted(
            (line_of(text, each["loc"]), _explain(each, model, newest, misplaced or {}))
            for each in error.errors()
        )
        raise UserError("\n".join(str(fault(path, *each)) for each in faults)) from None


def key_fault(path: Path, key: Key, message: str) -> UserError:
    """Make an error that points at the line of `key`."""
    return fault(path, line_of(read_text(path, only_utf_8=False), key), message)


def _explain(
    error: ErrorDetails, model: type[TomlTable], version: int, misplaced: dict[str, str]
) -> str:
    kind = error["type"]
    place = error["loc"]
    key = [part for part in place if isinstance(part, str)][-1]
    if kind == "extra_forbidden":
        unknown = f"unknown key {key!r}. {suggest(key, _keys_at(model, place[:-1]))}"
        return misplaced.get(key, unknown)
    if kind == "missing":
        return f"{key} is missing. Add a line `{key} = {version if key == 'version' else '...'}`."
    if kind == "value_error":
        return f"{key}: {error['ctx']['error']}"
    given = shorten(repr(error["input"]), 60)
    if kind == "model_type":
        keys = ", ".join(_keys_at(model, place))
        return f"{key} has {given} where a table should be. Write one, with the keys {keys}."
    wanted = error["msg"].partition(" ")[2].replace("'", '"')
    return f"{key} is {given}, but {wanted}. {_FIXES.get(kind, 'Change the value.')}"


def _keys_at(model: Any, place: Key) -> list[str]:
    """List the keys of the table at `place`, looking through lists and dicts of tables."""
    for part in place:
        items = get_args(model)
        model = items[-1] if items else model.model_fields[part].annotation
        model = get_args(model)[0] if type(None) in get_args(model) else model
    return [field.alias or name for name, field in model.model_fields.items()]
