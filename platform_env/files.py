"""Finding, reading and writing files. Callers name the file in errors, with `errors.located`."""

import json
import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.resources import files
from pathlib import Path
from typing import Any, TypeAlias

from platform_env.errors import InputError, unknown

MAX_FILE_BYTES = 64 * 2**20
CONFIGS = Path(str(files("platform_env.configs")))
_FOLDERS = {"level": "levels", "tuning": "tunings", "training": "training"}
# What a line that TOML refuses may hold, and how to mend it.
TOML_SLIPS = {
    r"^\s*```": "Remove the ``` lines, which came with the pasted text.",
    "[\xa0\u202f]": "The line has a no-break space. Type its spaces again.",
    "[\u2018\u2019\u201c\u201d]": 'The line has curly quotes. Type them again as ".',
    r'=\s*"[^"]*\\': "Write a path with /, or put it between single quotes.",
    r"=\s*-?\d+,\d+\s*(#|$)": "Write a decimal with a point, as in 0.5.",
    r"=\s*(True|False)\b": "Write true and false in lower case.",
}

Stamp: TypeAlias = tuple[int, int] | None  # changes when a file is saved; None if it is missing
_recorded: ContextVar[dict[Path, Stamp] | None] = ContextVar("recorded", default=None)


def bundled(kind: str) -> dict[str, Path]:
    """The bundled files of a kind, by name."""
    return {path.stem: path for path in sorted((CONFIGS / _FOLDERS[kind]).glob("*.toml"))}


def find(kind: str, name: str | os.PathLike[str], folder: Path) -> Path:
    """The bundled file of that name, or else the user's file, relative to `folder`."""
    names = bundled(kind)
    if isinstance(name, str) and name in names:
        return names[name]
    path = folder / os.path.expanduser(name)  # noqa: PTH111 (Path's raises on an unknown user)
    if os.path.isfile(path):  # noqa: PTH113 (Path's raises on an overlong name)
        return path
    record(path)
    if os.path.isfile(inside := path / f"{kind}.toml"):  # noqa: PTH113 (as above)
        raise InputError(f"{path} is a folder. Give the {kind} file in it: {inside}.")
    if Path(name).suffix or len(Path(name).parts) > 1:
        raise InputError(f"there is no {kind} file {path}. Check the path.")
    raise unknown(kind, str(name), names)


@contextmanager
def recording(stamps: dict[Path, Stamp]) -> Iterator[None]:
    """Put in `stamps` each file that is read or missed inside, with its stamp at that time."""
    token = _recorded.set(stamps)
    try:
        yield
    finally:
        _recorded.reset(token)


def record(path: Path) -> None:
    if (stamps := _recorded.get()) is not None:
        stamps[path.absolute()] = stamp(path)


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except (OSError, ValueError):  # some editors remove a file as they save it
        return None
    return status.st_mtime_ns, status.st_size


def read_text(path: Path) -> str:
    record(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"the file is over the limit of {MAX_FILE_BYTES // 2**20} MB.")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("this is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise InputError(f"can't be read: {error.strerror}.") from None


def is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path))


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1] if place else ""
        cure = next((said for sign, said in TOML_SLIPS.items() if re.search(sign, line)), "")
        raise InputError(f"this is not valid TOML: {error}. {cure}".rstrip()) from None


def read_json(path: Path) -> Any:
    return parse_json(read_text(path))


def parse_json(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"this is cut off, or is not JSON: {error}.") from None


def read_stored(path: Path, kind: str, newest_format: int) -> dict[str, Any]:
    """A JSON document that `write_stored` wrote, in this version or an earlier one."""
    document = read_json(path)
    if not isinstance(document, dict) or document.get("kind") != kind:
        raise InputError(f"this is not a platform-env {kind}.")
    check_format(document.get("format"), kind, newest_format)
    return document


@contextmanager
def undamaged(kind: str) -> Iterator[None]:
    """Report a stored document with missing or misshapen parts as damaged."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise InputError(f"this {kind} is damaged ({type(error).__name__}: {error}).") from None


def check_format(version: object, kind: str, newest: int) -> None:
    if not isinstance(version, int) or version < 1:
        raise InputError(f"this {kind} has no valid format number: {version!r}.")
    if version > newest:
        raise InputError(
            f"this {kind} has format {version}, and this version reads up to {newest}. "
            "Upgrade platform-env."
        )


def check_destination(path: Path, suffixes: Sequence[str]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: give a file name that ends in {' or '.join(suffixes)}.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give a file's name.")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not nearest.is_dir():
        raise InputError(f"{path} can't be written, since {nearest} is a file and not a folder.")


def write_stored(path: Path, kind: str, version: int, content: Mapping[str, Any]) -> None:
    write_text(path, json.dumps({"kind": kind, "format": version, **content}) + "\n")


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.stem}.{os.getpid()}{path.suffix}")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:  # it names the draft, or for a full disk nothing
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
