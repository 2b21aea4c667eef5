"""The records that the expert's compiled code works on, in the manner of `sim.records`."""

from typing import NamedTuple

import numpy as np

from platform_env.sim.jit.references import by_reference
from platform_env.sim.records import (
    Array1,
    Array2,
    Byte,
    Episode,
    Flag,
    Float,
    Int,
    Player,
    dtype_of,
)

# Cues: what the expert watches in order to time a change.
AHEAD_X, AHEAD_Y, SINCE_SENT, SINCE_LANDED, SINCE_TOUCHDOWN, CLOCK, NEVER = range(7)

# How a copy's attempt ends. A copy that detoured arrived after touching down somewhere else.
ARRIVED, DETOURED, STUMBLED, DIED = range(4)

STATIC, GOAL = -1, -2  # in place of a ledge's `motion`


class Ledge:
    """Where the player can walk without leaving the ground: bounds of its top-left corner."""

    left: Float
    top: Float
    right: Float
    bottom: Float
    motion: Int  # a row of World.motions for a moving platform, whose bounds are then unused
    keys: Int  # the bits of the keys in hand, since doors change what can be walked
    lenient: Flag  # touching down elsewhere on the way here is no stumble
    cost: Float  # of its plan, up to here


class Step:
    """One change of action. A plan's last step is never sent, and only waits for the arrival."""

    frame: Int  # on which it is sent when every change has the mean delay
    action: Byte
    cue: Byte
    leg: Int  # the row of the ledge that it is heading for
    sign: Byte  # the cue's value times this rises to the threshold
    wait: Int  # frames since the step before, likewise with mean delays
    threshold: Float


class Follower:
    """How far a player has got in a plan. It holds only what that player has seen."""

    step: Int  # the next to send
    leg: Int  # the next ledge to reach
    sends: Int
    start_frame: Int
    sent_frame: Int
    landed_frame: Int  # when the last change was seen to land, or -1
    touchdown_frame: Int  # the last that was looked at
    action: Byte  # the last that was sent
    differed: Flag  # since then, some other action has been seen in the game
    strayed: Flag  # it has touched down off its way


class Pace:
    """In frames."""

    lag: Int  # the mean delay
    frame_skip: Int
    slack: Int  # by which a cue may be overdue before that is a stumble
    room: Int  # after an arrival, for which it is good to stay alive on the ground
    frame_limit: Int


LEDGE, STEP, FOLLOWER, PACE = map(dtype_of, (Ledge, Step, Follower, Pace))
AT_GOAL = np.array([(0, 0, 0, 0, GOAL, 0, False, 0)], LEDGE)  # no player is ever on it


@by_reference
class Cloud(NamedTuple):
    """Copies of the player, which differ by their delays. Those of row 0 are all the mean."""

    players: Array1[Player]
    followers: Array1[Follower]
    episodes: Array1[Episode]  # for the changes that are still on their way
    pending: Array2[Byte]
