"""Actions, each of which is a set of buttons that are down.

Code asks these tables what an action holds, and never does arithmetic on its number.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from platform_env.levels import Level
from platform_env.sim.records import Array
from platform_env.tuning import Tuning

UP, DOWN = -1, 1


class Buttons(NamedTuple):
    direction: int = 0  # -1 left, 1 right
    jump: bool = False
    vertical: int = 0  # UP or DOWN
    dash: bool = False


# An action is an index of this. Released numbers never change.
ACTIONS = tuple(
    Buttons(direction, jump, vertical, dash)
    for dash in (False, True)
    for vertical in (0, UP, DOWN)
    for jump in (False, True)
    for direction in (0, -1, 1)
)
# An action space is the first so many: for running and jumping, for up and down too, or all.
ACTION_COUNTS = (6, 18, len(ACTIONS))
ACTION_COUNT = ACTION_COUNTS[0]


def action_of(
    direction: int = 0, *, jump: bool = False, vertical: int = 0, dash: bool = False
) -> int:
    return ACTIONS.index(Buttons(direction, jump, vertical, dash))


def useful_actions(level: Level, tuning: Tuning) -> Array:
    """The actions that hold no button for which this game has no use."""
    dashes = bool(tuning.get("dash_speed") and tuning.get("dashes", 1))
    has_ladders = any(box.kind == "ladder" for box in level.boxes)

    def is_useful(buttons: Buttons) -> bool:
        aims = buttons.dash and tuning.get("dash_directions") == 8
        drops = buttons.vertical == DOWN and tuning.get("drop_through", False)
        uses_vertical = has_ladders or aims or drops
        return (dashes or not buttons.dash) and (uses_vertical or not buttons.vertical)

    return np.flatnonzero(list(map(is_useful, ACTIONS))).astype(np.int8)


def actions_needed(level: Level, tuning: Tuning) -> int:
    """The size of the smallest action space that has every useful action."""
    last = useful_actions(level, tuning)[-1]
    return next(count for count in ACTION_COUNTS if count > last)


def _changed(change: Callable[[Buttons], Buttons]) -> Array:
    return np.array([ACTIONS.index(change(buttons)) for buttons in ACTIONS], np.int8)


NOTHING, LEFT, RIGHT = (action_of(direction) for direction in (0, -1, 1))
JUMP, LEFT_JUMP, RIGHT_JUMP = (action_of(direction, jump=True) for direction in (0, -1, 1))

# Each is indexed by an action, in compiled code or by an array of actions.
DIRECTION = np.array([buttons.direction for buttons in ACTIONS], np.int8)
HOLDS_JUMP = np.array([buttons.jump for buttons in ACTIONS])
VERTICAL = np.array([buttons.vertical for buttons in ACTIONS], np.int8)
HOLDS_DASH = np.array([buttons.dash for buttons in ACTIONS])
WITH_JUMP = _changed(lambda buttons: buttons._replace(jump=True))
WITHOUT_JUMP = _changed(lambda buttons: buttons._replace(jump=False))
WITH_DASH = _changed(lambda buttons: buttons._replace(dash=True))
WITHOUT_DASH = _changed(lambda buttons: buttons._replace(dash=False))
WITHOUT_VERTICAL = _changed(lambda buttons: buttons._replace(vertical=0))
MIRRORED = _changed(lambda buttons: buttons._replace(direction=-buttons.direction)).astype(int)

# By direction + 1, and then an action.
WITH_DIRECTION = np.array(
    [_changed(partial(Buttons._replace, direction=way)) for way in (-1, 0, 1)]
)
RUNNING_TOWARDS = np.array([LEFT, NOTHING, RIGHT], np.int8)  # by direction + 1
# By direction + 1, jump, vertical + 1 and dash.
BY_BUTTONS = np.zeros((3, 2, 3, 2), np.int8)
BY_BUTTONS[DIRECTION + 1, HOLDS_JUMP.astype(int), VERTICAL + 1, HOLDS_DASH.astype(int)] = range(
    len(ACTIONS)
)
