"""Checks of the numbers that users give."""

from numbers import Real
from typing import Any

from platform_env.errors import InputError


def finite_number(name: str, value: Any) -> float:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and abs(value) < 1e300):
        raise InputError(f"{name} must be a finite number, not {value!r}.")
    return float(value)


def number_within(name: str, value: Any, low: float, high: float) -> float:
    number = finite_number(name, value)
    if not low <= number <= high:
        raise InputError(f"{name} = {number:g} is out of range. Give {low:g} to {high:g}.")
    return number


def whole_number(name: str, value: Any, low: float, high: float) -> int:
    number = number_within(name, value, low, high)
    if not number.is_integer():
        raise InputError(f"{name} must be a whole number, not {number:g}.")
    return int(value)
