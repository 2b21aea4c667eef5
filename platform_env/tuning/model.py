"""The Tuning class, and reading one from a preset, a file or a dict."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import tomlkit

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.tuning.inheritance import DEFAULTS, inherit
from platform_env.tuning.keys import SINCE_FORMAT_3

FORMAT = 3  # the latest
MAX_BASES = 32

TuningLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]


class Tuning(Mapping[str, Any]):
    """The numbers of a jump: a checked, read-only mapping with the keys of a tuning file.

    `Tuning("classic", gravity=0.6)` starts from a preset, a file, a dict or another Tuning, and
    changes keys in that tuning's own units. `dict(tuning)` stands alone: it names no base.
    """

    def __init__(self, base: TuningLike | None = None, **keys: Any) -> None:
        self._values = inherit(DEFAULTS if base is None else _resolve(base, Path(), ()), keys)

    def __getitem__(self, key: str) -> Any:
        return self._values[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __hash__(self) -> int:
        return hash(tuple(self._values.items()))

    def __repr__(self) -> str:
        return f"Tuning({', '.join(f'{key}={value!r}' for key, value in self.items())})"

    @property
    def format(self) -> int:
        """The version of the file format that it is written in, which is 2 if that can hold it."""
        return 2 if SINCE_FORMAT_3.keys().isdisjoint(self) else 3

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a tuning file that stands alone."""
        files.write_text(Path(path), tomlkit.dumps({"format": self.format, **self}))


def load_tuning(source: TuningLike, folder: Path = Path()) -> Tuning:
    """As `Tuning(source)`, with paths relative to `folder`."""
    return source if isinstance(source, Tuning) else Tuning(_resolve(source, folder, ()))


def _resolve(source: TuningLike, folder: Path, chain: tuple[object, ...]) -> Mapping[str, Any]:
    """`chain` holds the files and dicts that are waiting for this one as their base."""
    if isinstance(source, Tuning):
        return source
    if len(chain) > MAX_BASES:
        raise InputError(f"base is nested more than {MAX_BASES} deep, or refers to itself.")
    if isinstance(source, Mapping):
        own = dict(source)
        files.check_format(own.pop("format", FORMAT), "tuning", FORMAT)
        base = own.pop("base", None)
        return inherit(DEFAULTS if base is None else _resolve(base, folder, (*chain, None)), own)
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a tuning is a preset's name, a path or a dict, not {source!r}.")
    path = files.find("tuning", source, folder)
    if path.resolve() in chain:
        raise InputError(f"base leads back to {path.name} itself. Name a preset or another file.")
    with located(path):
        document = files.read_toml(path)
        if not document:
            raise InputError('the file has no keys. Give some, or base = "classic".')
        return _resolve(document, path.parent, (*chain, path.resolve()))
