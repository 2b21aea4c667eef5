"""Values as a recipe spells them. Every hint goes through here, so that it is valid TOML."""

import os
from collections.abc import Mapping
from typing import Any


def toml_text(document: Mapping[str, Any]) -> str:
    """A level file. A list of tables has one on each line."""
    lines = []
    for key, value in document.items():
        is_list = isinstance(value, list | tuple)
        if is_list and len(value) > 1 and all(isinstance(each, Mapping) for each in value):
            lines += [f"{key} = [", *(f"  {toml_value(each)}," for each in value), "]"]
        elif value is not None:
            lines.append(toml_line(key, value))
    return "\n".join(lines) + "\n"


def toml_line(key: str, value: Any) -> str:
    return f"{key} = {toml_value(value)}"


def toml_value(value: Any) -> str:
    """TOML on one line, with no character that a terminal would act on."""
    if isinstance(value, Mapping):
        pairs = (f"{key} = {toml_value(each)}" for key, each in value.items() if each is not None)
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    if isinstance(value, str):
        return '"' + "".join(map(_escaped, value)) + '"'
    if isinstance(value, os.PathLike):
        return toml_value(os.fspath(value))
    return str(value).lower()


def _escaped(character: str) -> str:
    if character in '"\\':
        return "\\" + character
    code = ord(character)
    if character.isprintable():
        return character
    if 0xD800 <= code <= 0xDFFF:  # half of a UTF-16 pair, which JSON can hold and TOML can't
        return "\N{REPLACEMENT CHARACTER}"
    return f"\\u{code:04x}" if code <= 0xFFFF else f"\\U{code:08x}"
