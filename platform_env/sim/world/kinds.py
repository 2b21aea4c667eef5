"""The kinds of box, and their properties. Code asks for a property, and never compares numbers."""

from typing import Any

import numpy as np

from platform_env.levels.model import KINDS
from platform_env.sim.jit.compiling import inlined
from platform_env.sim.records import Array

SOLID, ONE_WAY, HAZARD, GOAL = map(KINDS.index, ("solid", "one_way", "hazard", "goal"))
SPRING, LADDER, KEY, DOOR = map(KINDS.index, ("spring", "ladder", "key", "door"))
CHECKPOINT, ENEMY, PICKUP = map(KINDS.index, ("checkpoint", "enemy", "pickup"))

# Each property is the kinds that have it, as bits.
WALLS = 1 << SOLID | 1 << DOOR  # stop the body on every side
FLOORS = WALLS | 1 << ONE_WAY | 1 << LADDER  # their tops can be stood on
DEADLY = 1 << HAZARD | 1 << ENEMY
# These act when touched.
TRIGGERS = DEADLY | 1 << GOAL | 1 << SPRING | 1 << KEY | 1 << CHECKPOINT | 1 << PICKUP
PLAIN = 1 << SOLID | 1 << ONE_WAY | 1 << GOAL | DEADLY  # any other calls for the extended frame


@inlined
def is_among(kind: int, kinds: int) -> bool:
    return (kinds >> kind) & 1 == 1


def are_among(each_kind: Any, kinds: int) -> Array:
    """`is_among`, for Python and its arrays."""
    return np.asarray((kinds >> np.asarray(each_kind, np.int64)) & 1 == 1)
