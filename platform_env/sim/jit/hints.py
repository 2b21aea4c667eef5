"""Hints to the compiler and the processor. They change no result."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

CACHE_LINE = 64  # bytes


@intrinsic  # type: ignore[untyped-decorator]
def prefetch_line(_: Any, array: Any, row: Any, line: Any) -> Any:
    """The cache line that is so many after the start of a row. Any address is harmless."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        view = context.make_array(array)(context, builder, arguments[0])
        bytes_, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        start = builder.mul(arguments[1], builder.extract_value(view.strides, 0))
        offset = builder.add(start, builder.mul(arguments[2], start.type(CACHE_LINE)))
        address = builder.gep(builder.bitcast(view.data, bytes_), [offset])
        kind = ir.FunctionType(ir.VoidType(), [bytes_, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [bytes_], kind)
        builder.call(function, [address, word(0), word(3), word(1)])  # read, keep, data
        return context.get_dummy_value()

    return types.void(array, types.intp, types.intp), generate


@intrinsic  # type: ignore[untyped-decorator]
def choose(typing: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """A conditional expression with no branch, for a condition that can't be predicted."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        chosen = builder.select(*arguments)
        chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
        return chosen

    kind = typing.unify_types(types.unliteral(if_true), types.unliteral(if_false))
    return kind(types.boolean, kind, kind), generate
