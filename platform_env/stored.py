"""Levels and tunings inside a run or a replay, which stand alone: they name no other file."""

from collections.abc import Mapping
from typing import Any

from platform_env.errors import InputError, located
from platform_env.levels import Level, load_level
from platform_env.tuning import Tuning


def stored_level(document: Any) -> Level:
    with located("level"):
        _check_stands_alone(document, "source")
        if "tuning" in document:
            stored_tuning(document["tuning"])
        return load_level(document)


def stored_tuning(document: Any) -> Tuning:
    with located("tuning"):
        _check_stands_alone(document, "base")
        return Tuning(document)


def _check_stands_alone(document: Any, link: str) -> None:
    if not isinstance(document, Mapping) or not document:
        raise InputError("this part is damaged: it is not a table of keys.")
    if link in document:
        raise InputError("this part is damaged: it refers to another file.")
