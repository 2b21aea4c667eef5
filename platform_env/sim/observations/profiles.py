"""A profile as one value of compiled code, which the processor's vector registers hold.

A loop over a box's columns would end in another place for each box, which can't be predicted.
`Columns` are the first and the one after the last. They may lie beyond the profile.
"""

from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

Profile: TypeAlias = Any
Columns: TypeAlias = tuple[float, float]

REACH = 10  # columns on each side of the player's own, one tile apart
COLUMNS = 2 * REACH + 1
_LANES = 32  # LLVM takes a vector of any length but a power of two to pieces
_WORD, _FLOAT = ir.IntType(32), ir.FloatType()
_VECTOR, _WORDS = ir.VectorType(_FLOAT, _LANES), ir.VectorType(_WORD, _LANES)


class _ProfileType(types.Type):  # type: ignore[misc]
    pass


@register_model(_ProfileType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, profile: _ProfileType) -> None:
        super().__init__(manager, profile, _VECTOR)


@intrinsic  # type: ignore[untyped-decorator]
def flat_profile(_: Any, value: Any) -> Any:
    """A profile with this value in every column."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _repeated(builder, *arguments)

    return _ProfileType("Profile")(types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def lowered(_: Any, profile: Any, columns: Any, value: Any) -> Any:
    """With the value in those of these columns where it is lower."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        old, span, new = arguments[0], arguments[1], _repeated(builder, arguments[2])
        return _merged(builder, span, builder.fcmp_ordered("<", new, old), new, old)

    return profile(profile, types.UniTuple(types.float64, 2), types.float32), generate


@intrinsic  # type: ignore[untyped-decorator]
def nearest(_: Any, profile: Any, columns: Any, value: Any) -> Any:
    """With the value in those of these columns where it is nearer to 0, before it is rounded."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        old, span, exact = arguments
        new = builder.fptrunc(exact, _FLOAT)
        # Sizes compare as their bits do. One that was rounded up counts as the float before it.
        fabs = builder.module.declare_intrinsic("llvm.fabs", [exact.type])
        sizes = (builder.call(fabs, [it]) for it in (builder.fpext(new, exact.type), exact))
        excess = builder.zext(builder.fcmp_ordered(">", *sizes), _WORD)
        size = builder.sub(builder.and_(builder.bitcast(new, _WORD), _WORD(2**31 - 1)), excess)
        old_sizes = builder.and_(builder.bitcast(old, _WORDS), _WORDS([2**31 - 1] * _LANES))
        is_nearer = builder.icmp_signed("<", _repeated(builder, size), old_sizes)
        return _merged(builder, span, is_nearer, _repeated(builder, new), old)

    return profile(profile, types.UniTuple(types.float64, 2), types.float64), generate


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, out: Any, first: Any, profile: Any) -> Any:
    """Into a vector of float32, from its slot `first`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, slot, lanes = arguments
        kept = ir.VectorType(_WORD, COLUMNS)(list(range(COLUMNS)))
        values = builder.shuffle_vector(lanes, lanes, kept)
        place = cgutils.gep(builder, context.make_array(out)(context, builder, vector).data, slot)
        builder.store(values, builder.bitcast(place, values.type.as_pointer()), align=4)
        return context.get_dummy_value()

    return types.void(out, types.intp, profile), generate


def _repeated(builder: Any, value: Any) -> Any:
    empty = ir.VectorType(value.type, _LANES)(ir.Undefined)
    first = builder.insert_element(empty, value, _WORD(0))
    return builder.shuffle_vector(first, empty, _WORDS(None))


def _merged(builder: Any, columns: Any, is_better: Any, new: Any, old: Any) -> Any:
    numbers = _VECTOR([float(lane) for lane in range(_LANES)])
    for comparison, end in zip((">=", "<"), cgutils.unpack_tuple(builder, columns), strict=True):
        ends = _repeated(builder, builder.fptrunc(end, _FLOAT))
        is_better = builder.and_(is_better, builder.fcmp_ordered(comparison, numbers, ends))
    return builder.select(is_better, new, old)
