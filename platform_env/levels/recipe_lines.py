"""Values as a recipe spells them. Every hint goes through here, so that it is valid TOML."""

from collections.abc import Mapping
from typing import Any

import tomlkit
from tomlkit.items import Item

from platform_env.text import printable, well_formed


def toml_line(key: str, value: Any) -> str:
    return f"{key} = {toml_value(value)}"


def toml_value(value: Any) -> str:
    """TOML on one line. What a terminal would act on is escaped, so that it can be pasted."""
    text = well_formed(_inline(value).as_string())
    return "".join(c if printable(c) == c else f"\\u{ord(c):04x}" for c in text)


def _inline(value: Any) -> Item:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _inline(each) for key, each in value.items() if each is not None})
        return table
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    item: Item = tomlkit.item(value)
    return item
