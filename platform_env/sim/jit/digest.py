"""All that a compiled function is made from, so that only a real change recompiles it."""

import dis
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
    parts += [_described(function.__code__), *map(_described, _named_by(function))]
    return hashlib.sha256(repr(parts).encode()).hexdigest()


@cache
def digest_of_compiler() -> str:
    """Of this folder, which says how functions are compiled."""
    sources = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    return hashlib.sha256(repr(sources).encode()).hexdigest()


@cache
def compiled_into(function: FunctionType) -> frozenset[FunctionType]:
    """Itself, and the functions of which it gets a copy."""
    callees = [value for value in _named_by(function) if hasattr(value, "py_func")]
    copied = (compiled_into(each.py_func) for each in callees if not _is_kernel(each))
    return frozenset({function}).union(*copied)


def kernels_called_by(function: FunctionType) -> set[Any]:
    named = (value for each in compiled_into(function) for value in _named_by(each))
    return set(filter(_is_kernel, named))


@cache
def _named_by(function: FunctionType) -> list[Any]:
    """A name may be a global, an attribute of a module that is one, or of an enclosing function."""
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [*_loaded_by(function.__code__, function.__globals__), *enclosed]


def _loaded_by(code: CodeType, scope: dict[str, Any]) -> Iterator[Any]:
    """By its instructions, since `co_names` can't tell a global from a field of the same name."""
    last = None
    for instruction in dis.get_instructions(code):
        operation, name = instruction.opname, instruction.argval
        if operation == "LOAD_GLOBAL" and name in scope:
            yield (last := scope[name])
        elif operation in ("LOAD_ATTR", "LOAD_METHOD") and _is_our_module(last):
            yield (last := getattr(last, name))
        elif operation != "EXTENDED_ARG":
            last = None
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _loaded_by(inner, scope)


def _is_our_module(value: Any) -> bool:
    return isinstance(value, ModuleType) and value.__name__.startswith("platform_env.")


def _is_kernel(value: Any) -> bool:
    return hasattr(type(value), "function_type")


def _described(value: Any) -> Any:
    """Something whose `repr` says all of the value, and is the same in every process."""
    if _is_kernel(value):
        return value.name, str(value.signature)
    if inspect.iscode(value):
        return value.co_code, value.co_names, _described(value.co_consts)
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
