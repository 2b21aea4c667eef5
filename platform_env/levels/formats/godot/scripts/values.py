"""GDScript's values, operators and built-in functions. What we can't work out is `UNKNOWN`."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

MAX_ITEMS = 4096  # of an array or a string
MAX_INTEGER = 2**63
EPSILON = 1e-5  # Godot's


class Unknown:
    """Arithmetic on it is unknown too. As a condition, it is taken as `guess`."""

    def __init__(self, *, guess: bool) -> None:
        self.guess = guess

    def __bool__(self) -> bool:
        return self.guess

    def _absorb(self, _: Any) -> "Unknown":
        return UNKNOWN

    __add__ = __radd__ = __sub__ = __rsub__ = _absorb
    __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _absorb


UNKNOWN = Unknown(guess=False)
LIKELY = Unknown(guess=True)  # `not UNKNOWN`


@dataclass(frozen=True, slots=True)
class Vector:
    """A Vector2. One of its numbers may be unknown while the other is known."""

    x: Any = 0.0
    y: Any = 0.0

    def __bool__(self) -> bool:
        return bool(self.x or self.y)

    def __add__(self, other: "Vector") -> "Vector":
        return Vector(self.x + other.x, self.y + other.y)

    def __sub__(self, other: "Vector") -> "Vector":
        return Vector(self.x - other.x, self.y - other.y)

    def __mul__(self, other: Any) -> "Vector":
        x, y = (other.x, other.y) if isinstance(other, Vector) else (other + 0.0,) * 2
        return Vector(self.x * x, self.y * y)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> "Vector":
        x, y = (other.x, other.y) if isinstance(other, Vector) else (other, other)
        return Vector(self.x / x, self.y / y)

    def length(self) -> float:
        return math.hypot(self.x, self.y)

    def limit_length(self, most: float = 1.0) -> "Vector":
        return self * (most / self.length()) if self.length() > most else self

    def rotated(self, angle: float) -> "Vector":
        turned = complex(self.x, self.y) * complex(math.cos(angle), math.sin(angle))
        return Vector(turned.real, turned.imag)


def is_known(value: Any) -> bool:
    if isinstance(value, Vector):
        return is_known(value.x) and is_known(value.y)
    return not isinstance(value, Unknown) and (not isinstance(value, float) or math.isfinite(value))


def negation(value: Any) -> Any:
    return not value if is_known(value) else UNKNOWN if value else LIKELY


def attempt(function: Callable[..., Any], *arguments: Any) -> Any:
    """The result, or UNKNOWN where Godot would report an error or the result is too large."""
    try:
        result = function(*arguments)
    except (TypeError, ValueError, ArithmeticError, LookupError, AttributeError):
        return UNKNOWN
    if isinstance(result, str | list):
        return result if len(result) <= MAX_ITEMS else UNKNOWN
    return UNKNOWN if isinstance(result, int) and abs(result) > MAX_INTEGER else result


def as_type(value: Any, kind: str) -> Any:
    """A value as a variable of that type holds it."""
    if kind in ("int", "float") and isinstance(value, int | float):
        return attempt(FUNCTIONS[kind], value)
    return value


def type_of(value: Any) -> str:
    return {int: "int", float: "float"}.get(type(value), "")


def operate(sign: str, left: Any, right: Any) -> Any:
    if sign in COMPARISONS and not (is_known(left) and is_known(right)):
        return LIKELY if sign == "!=" else UNKNOWN
    return attempt(OPERATORS.get(sign, _unknown), left, right)


def _unknown(*_: Any) -> Unknown:
    return UNKNOWN


def _multiply(left: Any, right: Any) -> Any:
    return (
        UNKNOWN if isinstance(left, str | list) or isinstance(right, str | list) else left * right
    )


def _divide(left: Any, right: Any) -> Any:
    return int(left / right) if type_of(left) == type_of(right) == "int" else left / right


def _whole_if_both(function: Callable[[float, float], float]) -> Callable[[Any, Any], Any]:
    return lambda a, b: as_type(function(a, b), "int" if type_of(a) == type_of(b) == "int" else "")


def _remainder(left: Any, right: Any) -> Any:
    """Of a string, it fills in whole numbers and strings."""
    if not isinstance(left, str):
        return _whole_if_both(math.fmod)(left, right)
    first, *rests = re.split("%[sd]", left)
    parts = zip(right if isinstance(right, list) else [right], rests, strict=True)
    return _text(first, *(each for pair in parts for each in pair))


def _contains(item: Any, items: Any) -> Any:
    if item in items:
        return True
    return UNKNOWN if isinstance(items, list) and not all(map(is_known, items)) else False


def _sign(number: Any) -> Any:
    return type(number)((number > 0) - (number < 0))


def _round(number: float) -> float:
    return math.copysign(math.floor(abs(number) + 0.5), number)


def _move_toward(start: float, end: float, step: float) -> float:
    return end if abs(end - start) <= step else start + math.copysign(1, end - start) * step


def _lerp(start: Any, end: Any, share: float) -> Any:
    return start + (end - start) * share


def _vector(x: Any = 0.0, y: Any = None) -> Vector:
    return x * 1 if isinstance(x, Vector) else Vector(x + 0.0, (x if y is None else y) + 0.0)


def _range(*limits: float) -> list[int]:
    return list(range(*map(int, limits))[: MAX_ITEMS + 1])


def _text(*parts: Any) -> Any:
    is_plain = all(isinstance(part, str) or type_of(part) == "int" for part in parts)
    return "".join(map(str, parts)) if is_plain else UNKNOWN


def _normalized(vector: Vector) -> Vector:
    return vector / (vector.length() or 1)


COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": _contains,
}
OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    **COMPARISONS,
    "+": operator.add,
    "-": operator.sub,
    "*": _multiply,
    "/": _divide,
    "%": _remainder,
    "**": _whole_if_both(math.pow),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    ">>": operator.rshift,
    "<<": lambda number, places: number << min(places, 64),
}
# Each of these also has a form for floats and one for integers, such as `absf` and `absi`.
TYPED_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "sign": _sign,
    "min": min,
    "max": max,
    "clamp": lambda number, low, high: min(max(number, low), high),
    "lerp": _lerp,
    "round": _round,
    "floor": lambda number: float(math.floor(number)),
    "ceil": lambda number: float(math.ceil(number)),
    "snapped": lambda number, step: math.floor(number / step + 0.5) * step,
    "wrap": lambda number, low, high: low + (number - low) % (high - low),
}


def _returning(kind: str, function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *arguments: as_type(function(*arguments), kind)


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **TYPED_FUNCTIONS,
    **{
        name + kind[0]: _returning(kind, function)
        for name, function in TYPED_FUNCTIONS.items()
        for kind in ("int", "float")
    },
    **{name: getattr(math, name) for name in ("sqrt", "pow", "exp", "log", "fmod")},
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "atan", "atan2")},
    "[]": lambda *items: list(items),
    "{}": lambda *sides: dict(zip(sides[::2], sides[1::2], strict=True)),
    "not": negation,
    "int": int,
    "float": float,
    "bool": lambda value: negation(negation(value)),
    "str": _text,
    "String": _text,
    "StringName": _text,
    "NodePath": _text,
    "Vector2": _vector,
    "Vector2i": _vector,
    "PackedVector2Array": lambda items=(): list(items),
    "len": len,
    "range": _range,
    "move_toward": _move_toward,
    "deg_to_rad": math.radians,
    "rad_to_deg": math.degrees,
    "posmod": lambda number, period: int(number) % int(period),
    "fposmod": lambda number, period: float(number) % period,
    "pingpong": lambda number, length: length - abs(number % (2 * length) - length),
    "inverse_lerp": lambda start, end, number: (number - start) / float(end - start),
    "remap": lambda number, a, b, c, d: _lerp(c, d, (number - a) / float(b - a)),
    "is_zero_approx": lambda number: abs(number) < EPSILON,
    "is_equal_approx": lambda a, b: abs(a - b) < max(EPSILON * abs(a), EPSILON),
    "is_instance_valid": lambda value: operate("!=", value, None),
}
CONSTANTS: dict[str, Any] = {
    "PI": math.pi,
    "TAU": math.tau,
    "INF": 1e300,
    "Vector2.ZERO": Vector(),
    "Vector2.ONE": Vector(1.0, 1.0),
    "Vector2.UP": Vector(0.0, -1.0),
    "Vector2.DOWN": Vector(0.0, 1.0),
    "Vector2.LEFT": Vector(-1.0, 0.0),
    "Vector2.RIGHT": Vector(1.0, 0.0),
}
# What a variable of each type holds until it is given a value. Any other holds null.
EMPTY_VALUES: dict[str, Callable[[], Any]] = {
    "int": int,
    "float": float,
    "bool": bool,
    "String": str,
    "StringName": str,
    "NodePath": str,
    "Vector2": Vector,
    "Array": list,
    "Dictionary": dict,
}
_OF_COLLECTIONS: dict[str, Callable[..., Any]] = {
    "size": len,
    "is_empty": lambda items: not items,
    "has": lambda items, item: operate("in", item, items),
    "duplicate": lambda items, *_: items.copy(),
}
METHODS: dict[type, dict[str, Callable[..., Any]]] = {
    Vector: {
        "length": Vector.length,
        "limit_length": Vector.limit_length,
        "rotated": Vector.rotated,
        "normalized": _normalized,
        "lerp": _lerp,
        "abs": lambda a: Vector(abs(a.x), abs(a.y)),
        "sign": lambda a: Vector(_sign(a.x), _sign(a.y)),
        "round": lambda a: Vector(_round(a.x), _round(a.y)),
        "length_squared": lambda a: a.length() ** 2,
        "clamp": lambda a, low, high: Vector(
            min(max(a.x, low.x), high.x), min(max(a.y, low.y), high.y)
        ),
        "dot": lambda a, b: a.x * b.x + a.y * b.y,
        "angle": lambda a: math.atan2(a.y, a.x),
        "distance_squared_to": lambda a, b: (b - a).length() ** 2,
        "distance_to": lambda a, b: (b - a).length(),
        "direction_to": lambda a, b: _normalized(b - a),
        "move_toward": lambda a, b, step: a + (b - a).limit_length(step),
        "is_zero_approx": lambda a: a.length() < EPSILON,
        "is_equal_approx": lambda a, b: (a - b).length() < EPSILON,
    },
    str: {
        "is_empty": operator.not_,
        "length": len,
        "split": lambda text, mark: text.split(mark),
        "get_file": lambda path: path.rpartition("/")[2],
        "to_lower": str.lower,
        "to_upper": str.upper,
        "to_int": lambda text: int("".join(filter(str.isdigit, text)) or 0),
        "containsn": lambda text, part: part.lower() in text.lower(),
        "contains": operator.contains,
        "begins_with": str.startswith,
        "ends_with": str.endswith,
    },
    list: {
        **_OF_COLLECTIONS,
        "front": lambda items: items[0],
        "back": lambda items: items[-1],
        "count": list.count,
        "find": lambda items, item: items.index(item) if item in items else -1,
    },
    dict: {
        **_OF_COLLECTIONS,
        "get": dict.get,
        "keys": list,
        "values": lambda table: list(table.values()),
    },
}


def _forget(items: list[Any], *_: Any) -> None:
    items[:] = [UNKNOWN] * len(items)


# Those that change an array. The caller saves it first.
ARRAY_EDITS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys(("shuffle", "sort", "sort_custom", "fill"), _forget),
    "append_array": lambda items, more: items.extend(more[: MAX_ITEMS - len(items)]),
    "assign": lambda items, others: items.__setitem__(slice(None), others),
    "insert": list.insert,
    "reverse": list.reverse,
    "pop_at": list.pop,
    "append": list.append,
    "push_back": list.append,
    "push_front": lambda items, item: items.insert(0, item),
    "pop_back": lambda items: items.pop() if items else None,
    "pop_front": lambda items: items.pop(0) if items else None,
    "erase": list.remove,
    "remove_at": list.pop,
    "clear": list.clear,
}
