"""What one value of an observation vector is."""

from typing import NamedTuple


class Slot(NamedTuple):
    name: str
    low: float
    high: float
    # In the mirror image of a game, the value has this sign, and stands in the slot of this name.
    mirror_sign: int = 1
    mirror_name: str = ""  # empty for its own


def signed(name: str, limit: float) -> Slot:
    return Slot(name, -limit, limit)


def rightward(name: str, limit: float) -> Slot:
    """A value that is positive to the right."""
    return Slot(name, -limit, limit, mirror_sign=-1)


def flag(name: str) -> Slot:
    return Slot(name, 0, 1)


def in_a_row(names: list[str], limit: float) -> list[Slot]:
    """Values for places from left to right, which a mirror puts in reverse."""
    return [Slot(a, -limit, limit, 1, b) for a, b in zip(names, reversed(names), strict=True)]


def prefixed(prefix: str, slots: list[Slot]) -> list[Slot]:
    return [slot._replace(name=f"{prefix}_{slot.name}") for slot in slots]
