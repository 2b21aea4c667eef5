"""A kernel's types, from its annotations, so that it can be compiled before it is called."""

from collections.abc import Callable
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numba
from numba import types

from platform_env.sim.jit.references import Reference
from platform_env.sim.records import Array1, Array2, Array3, ReadOnly, dtype_of

_SCALARS = {type(None): types.none, bool: types.boolean, int: types.int64, float: types.float64}
_DIMENSIONS: dict[Any, int] = {Array1: 1, Array2: 2, Array3: 3, ReadOnly: 1}


def signature_of(function: Callable[..., Any]) -> Any:
    *arguments, result = map(_type_of, get_type_hints(function, include_extras=True).values())
    return result(*arguments)


def _type_of(hint: Any) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if hint in _SCALARS:
        return _SCALARS[hint]
    if origin is Annotated:
        return numba.from_dtype(parts[1])
    if origin in _DIMENSIONS:
        return types.Array(_type_of(*parts), _DIMENSIONS[origin], "C", readonly=origin is ReadOnly)
    if origin is tuple:
        return types.Tuple(list(map(_type_of, parts)))
    if origin is not None:
        raise TypeError(f"a kernel needs an exact type, such as Array1[Float], and not {hint}.")
    if issubclass(hint, tuple):
        members = list(map(_type_of, get_type_hints(hint, include_extras=True).values()))
        return Reference(types.BaseTuple.from_types(members, hint))
    return numba.from_dtype(dtype_of(hint))
