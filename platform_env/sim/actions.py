"""Actions, each of which is a set of buttons that are down.

Code asks these tables what an action holds, and never does arithmetic on its number.
"""

from typing import NamedTuple

import numpy as np


class Buttons(NamedTuple):
    direction: int = 0  # -1 left, 1 right
    jump: bool = False


# An action is an index of this. Released numbers never change.
ACTIONS = tuple(Buttons(direction, jump) for jump in (False, True) for direction in (0, -1, 1))
ACTION_COUNT = len(ACTIONS)


def action_of(direction: int = 0, *, jump: bool = False) -> int:
    return ACTIONS.index(Buttons(direction, jump))


NOTHING, LEFT, RIGHT = (action_of(direction) for direction in (0, -1, 1))
JUMP, LEFT_JUMP, RIGHT_JUMP = (action_of(direction, jump=True) for direction in (0, -1, 1))

# Each is indexed by an action, in compiled code or by an array of actions.
DIRECTION = np.array([buttons.direction for buttons in ACTIONS], np.int8)
HOLDS_JUMP = np.array([buttons.jump for buttons in ACTIONS])
WITH_JUMP = np.array([ACTIONS.index(each._replace(jump=True)) for each in ACTIONS], np.int8)
WITHOUT_JUMP = np.array([ACTIONS.index(each._replace(jump=False)) for each in ACTIONS], np.int8)
MIRRORED = np.array([ACTIONS.index(each._replace(direction=-each.direction)) for each in ACTIONS])

RUNNING_TOWARDS = np.array([LEFT, NOTHING, RIGHT], np.int8)  # by direction + 1
