"""Results as plain data for JSON, and back."""

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from platform_env.errors import InputError

T = TypeVar("T")
adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter[Any])


@dataclass(frozen=True)
class Record:
    """Its JSON has the fields that its repr has, and `record["x"]` reads one as it does there."""

    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    def keys(self) -> list[str]:
        return [each.name for each in fields(self) if each.repr]

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def to_dict(self) -> dict[str, Any]:
        return {name: plain(self[name]) for name in self}


@dataclass(frozen=True, kw_only=True)
class Result(Record):
    """What every study returns."""

    summary: list[str]  # the answer, in sentences
    notes: list[str]
    settings: dict[str, Any]  # the flags that made it
    report: Path


def plain(value: Any) -> Any:
    if isinstance(value, Record):
        return value.to_dict()
    if is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, Mapping):
        return {key: plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    return value if isinstance(value, int | float | None) else str(value)


def checked(shape: type[T], content: Any, kind: str) -> T:
    """From plain data. Nothing is coerced: "0.5" is no number."""
    try:
        result: T = adapter(shape).validate_json(json.dumps(content), strict=True)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"this {kind} is damaged ({place}: {first['msg']}).") from None
    return result
