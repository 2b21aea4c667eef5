"""The keys that a study varies, and their values."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from platform_env.errors import InputError, located
from platform_env.sim.batch import Batch
from platform_env.sim.jump_card import flat_ground
from platform_env.tuning import Tuning, keys
from platform_env.tuning.inheritance import OFF, Units
from platform_env.validation import finite_number

MAX_CELLS = 2_500

# By key: "LOW:HIGH:COUNT", "A,B,C", or the values themselves.
Vary: TypeAlias = Mapping[str, str | Sequence[Any]]
Values: TypeAlias = dict[str, Any]


class Axis(NamedTuple):
    key: str
    values: list[Any]
    is_range: bool  # the values between these are allowed too

    @property
    def is_numeric(self) -> bool:
        return not any(isinstance(value, bool | str) for value in self.values)


def read_axes(vary: Vary, default_count: int | None = None) -> list[Axis]:
    """`default_count` lets a range leave out its count, or be a tuple of its two ends."""
    if not isinstance(vary, Mapping) or not vary:
        raise InputError("there is nothing to vary. Give --vary KEY=LOW:HIGH:COUNT or KEY=A,B,C.")
    axes = []
    for key, given in vary.items():
        keys.check_name(key)
        if key == "time_unit":
            raise InputError("time_unit changes how numbers are written, not the jump.")
        with located(f"--vary {key}"):
            is_pair = isinstance(given, tuple) and len(given) == 2
            if default_count and is_pair and _unit(key) is not keys.Unit.FLAG:
                given = ":".join(map(str, given))
            if isinstance(given, str) and ":" in given:
                axes.append(Axis(key, _range(key, given, default_count), is_range=True))
            else:
                axes.append(Axis(key, _listed(key, given), is_range=False))
    _check_together([axis.key for axis in axes])
    return axes


def grid(axes: Sequence[Axis], levels: int) -> Iterator[Values]:
    """The last key changes fastest."""
    count = levels * math.prod(len(axis.values) for axis in axes)
    if count > MAX_CELLS:
        raise InputError(
            f"{count:,} cells are over the limit of {MAX_CELLS:,}. Give fewer values or levels."
        )
    for values in itertools.product(*(axis.values for axis in axes)):
        yield {axis.key: value for axis, value in zip(axes, values, strict=True)}


def neighbours(axes: Sequence[Axis], levels: int) -> Iterator[tuple[int, int]]:
    """The indexes of each two cells of a level that are a step apart in one key."""
    shape = [levels, *(len(axis.values) for axis in axes)]
    indexes = np.arange(math.prod(shape)).reshape(shape)
    for number, axis in enumerate(axes, start=1):
        order = np.argsort(np.abs(axis.values)) if axis.is_numeric else range(len(axis.values))
        for line in np.moveaxis(indexes, number, -1).reshape(-1, len(axis.values)):
            yield from itertools.pairwise(line[order].tolist())


def scattered(axes: Sequence[Axis], count: int, margin: float) -> list[Values]:
    """Points between the values, and beyond the ends by this share of each range."""
    random = np.random.default_rng(0)

    def draw(axis: Axis) -> Any:
        if not axis.is_numeric:
            return axis.values[random.integers(len(axis.values))]
        low, high = min(axis.values), max(axis.values)
        return tidy(axis.key, low + (high - low) * random.uniform(-margin, 1 + margin))

    return [{axis.key: draw(axis) for axis in axes} for _ in range(count)]


def value_in(tuning: Tuning, key: str, tile_size: float) -> Any:
    """In the tuning's units, named in it or not. Infinite for "at once" or "no cap"."""
    if key in keys.SECONDS_TWINS:
        return value_in(tuning, keys.SECONDS_TWINS[key], tile_size) / tuning["fps"]
    if key in tuning or key not in keys.KEYS:
        return tuning.get(key, tile_size)
    physics = Batch.of(flat_ground(tuning.get("tile_size", tile_size)), tuning).physics[0]
    value = float(physics[key]) * Units.of(tuning).per_frame_divisor(key)
    if keys.KEYS[key].unit is keys.Unit.FLAG:
        return bool(value)
    return math.inf if key.endswith("celeration") else tidy(key, value)


def distance(axes: Sequence[Axis], values: Values, own: Values) -> float:
    """From a tuning's own values. Each key's change counts as a share of its range."""

    def change(axis: Axis) -> float:
        value, start = values[axis.key], own[axis.key]
        if not axis.is_numeric or len(axis.values) == 1:
            return float(value != start)
        low, high = min(map(abs, axis.values)), max(map(abs, axis.values))  # signs mean nothing
        return float((abs(value) - (high if math.isinf(start) else start)) / (high - low or 1))

    return math.hypot(*map(change, axes))


def _range(key: str, text: str, default_count: int | None) -> list[float]:
    parts = [_number(part) for part in text.split(":")]
    if len(parts) == 2 and default_count:
        parts.append(default_count)
    if len(parts) != 3 or _unit(key) is keys.Unit.FLAG:
        raise InputError(f"write LOW:HIGH:COUNT for numbers, or A,B,C, not {text!r}.")
    low, high, count = parts
    if low > high:
        raise InputError(f"the range is reversed. Write {high:g}:{low:g}:{count:g}.")
    if low == high or not count:
        raise InputError("the range is empty. Give LOW below HIGH, and a COUNT of 2 or more.")
    if count < 2 or count % 1:
        raise InputError(
            f"COUNT is how many values to try, not a step. Give 2 or more, not {count:g}."
        )
    if count > MAX_CELLS:
        raise InputError(f"{count:,.0f} values are over the limit of {MAX_CELLS:,} cells.")
    steps = np.linspace(low, high, int(count))
    if _is_whole(key) and not (low.is_integer() and high.is_integer()):
        raise InputError("this key takes whole numbers. Give those for LOW and HIGH.")
    return list(dict.fromkeys(tidy(key, step) for step in steps.tolist()))


def _listed(key: str, given: str | Sequence[Any]) -> list[Any]:
    items = given.split(",") if isinstance(given, str) else np.ravel(np.array(given, object))
    if not len(items):
        raise InputError("the list is empty. Give at least one value.")
    return list(dict.fromkeys(_value(key, item) for item in items))


def _value(key: str, item: Any) -> Any:
    word = str(item).strip().lower()
    if word == OFF:
        return OFF
    if _unit(key) is keys.Unit.FLAG:
        if word not in ("true", "false"):
            raise InputError(f"give true or false, not {item!r}.")
        return word == "true"
    number = _number(item)
    return int(number) if _is_whole(key) and number.is_integer() else number


def _number(item: Any) -> float:
    try:
        number = float(item) if isinstance(item, str) else item
    except ValueError:
        raise InputError(f"{item!r} is not a number.") from None
    return finite_number("each value", number)


def _check_together(names: list[str]) -> None:
    rivals = [((twin,), (name,)) for twin, name in keys.SECONDS_TWINS.items()]
    for ways in (*rivals, *keys.ALTERNATIVES, (("gravity", "jump_speed"), ("apex_seconds",))):
        first, second = ([name for name in way if name in names] for way in ways)
        if first and second:
            raise InputError(
                f"{first[0]} and {second[0]} are two ways to give one quantity. Vary one of them."
            )


def _unit(key: str) -> keys.Unit | None:
    return keys.KEYS[key].unit if key in keys.KEYS else None


def _is_whole(key: str) -> bool:
    return key == "fps" or _unit(key) in keys.WHOLE


def tidy(key: str, number: float) -> float:
    """The nearest value that the key can take, and that a person would write."""
    return keys.nearest_frame(number) if _is_whole(key) else float(f"{number:.5g}")
