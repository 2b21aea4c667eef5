"""Compiled functions over a list of a record's fields, which Numba can't loop over."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def field_setter(values: Mapping[str, Any]) -> Callable[[Any], None]:
    """A function that gives those fields of a record these values. An array's can only be 0."""
    pairs = tuple(values.items())

    def set_fields(_: Any, record: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            for name, value in pairs:
                field = record.typeof(name)
                if isinstance(field, types.NestedArray):
                    kind = ir.ArrayType(context.get_data_type(field.dtype), field.nitems)
                else:
                    kind = context.get_data_type(field)
                place = cgutils.get_record_member(builder, *arguments, record.offset(name), kind)
                builder.store(kind(value or None), place, align=1)
            return context.get_dummy_value()

        return types.void(record), generate

    return intrinsic(set_fields)  # type: ignore[no-any-return]


def field_getter(fields: Iterable[str]) -> Callable[[Any], tuple[float, ...]]:
    """A function that gives those fields of a record, as floats."""
    names = tuple(fields)

    def get_fields(_: Any, record: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            values = []
            for name in names:
                value = context.get_getattr(record, name)(
                    context, builder, record, *arguments, name
                )
                values.append(context.cast(builder, value, record.typeof(name), types.float64))
            return context.make_tuple(builder, signature.return_type, values)

        return types.UniTuple(types.float64, len(names))(record), generate

    return intrinsic(get_fields)  # type: ignore[no-any-return]
