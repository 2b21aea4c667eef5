"""A digest of all that a compiled function is made from, so that only a real change recompiles."""

import hashlib
import inspect
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np


@cache
def digest_of(function: FunctionType) -> str:
    """Of its code, and of the constants and functions that it names, however deep."""
    parts = [function.__module__, function.__qualname__, function.__defaults__]
    parts += _code_parts(function.__code__, function.__globals__)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@cache
def digest_of_compiler() -> str:
    """Of this folder, which says how functions are compiled."""
    sources = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(repr(sources).encode()).hexdigest()


def _code_parts(code: CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    yield code.co_code, code.co_names
    for constant in code.co_consts:
        yield list(_code_parts(constant, scope)) if isinstance(constant, CodeType) else constant
    # A name may be a global, or an attribute of a module that is one.
    modules = [scope[name] for name in code.co_names if _is_our_module(scope.get(name))]
    for names in (scope, *map(vars, modules)):
        yield [_described(names[name]) for name in code.co_names if name in names]


def _is_our_module(value: Any) -> bool:
    return isinstance(value, ModuleType) and value.__name__.startswith("platform_env.")


def _described(value: Any) -> Any:
    """Something whose `repr` says all of the value, and is the same in every process."""
    if isinstance(value, ModuleType):
        return value.__name__
    if isinstance(value, np.ndarray):
        return value.dtype.descr, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return getattr(value, "_fields", ()), [_described(item) for item in value]
    if isinstance(value, type):
        return value.__qualname__, getattr(value, "_fields", ())
    if isinstance(function := inspect.unwrap(value), FunctionType):
        options = getattr(value, "targetoptions", {})
        return digest_of(function), sorted(options.items())
    return value
