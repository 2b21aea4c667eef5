"""The records that the expert's compiled code works on, in the manner of `sim.records`."""

from typing import NamedTuple

import numpy as np

from platform_env.sim.jit.references import by_reference
from platform_env.sim.records import (
    Array,
    Array1,
    Array2,
    Bits,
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

ARRIVED, STUMBLED, DIED = range(3)  # how a copy's attempt ends

STATIC, BOUNCE, NOWHERE = -1, -2, -3  # in place of a ledge's `motion`
NO_LEDGE = -1  # in place of its row
ANY_DAMAGE = 127


class Ledge:
    """Where the player can walk without leaving the ground, or else bounces: the end of a leg."""

    left: Float  # these bound the body's top-left corner
    top: Float
    right: Float
    bottom: Float
    motion: Int  # a row of World.motions, for a moving platform
    keys: Int  # the bits of the keys that must be in hand, since doors change what can be walked
    stops: Int  # of the route's tour, that are made there. For each count it is another ledge
    pickups: Bits  # those that must be taken for an arrival, as in Player.stomped
    needs_pickups: Flag
    damage: Byte  # the most for an arrival. For each amount too it is another ledge
    by_landing: Flag  # the leg begins on it too, so only a new touchdown is an arrival
    lenient: Flag  # touching down elsewhere on the way here is no stumble
    # A rehearsal writes these two.
    detoured: Flag  # some copy touched down elsewhere, and still arrived
    reached: Int  # the frame on which the copy with mean delays arrived, or -1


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
    arrived_frame: Int  # at the last ledge
    touchdown_frame: Int  # the last that was looked at
    action: Byte  # the last that was sent
    differed: Flag  # since then, some other action has been seen in the game
    strayed: Flag  # it has touched down off its way


class Pace:
    """How copies are played and counted. Times are in frames."""

    retry_share: Float  # of stumbles, trusted to give another try
    lag: Int  # the mean delay
    frame_skip: Int
    slack: Int  # by which a cue may be overdue before that is a stumble
    room: Int  # after an arrival, for which it is good to stay alive on the ground
    lead: Int  # before an arrival, when the next leg takes the copies over
    frame_limit: Int


class Ending:
    """Of one copy's attempt."""

    how: Byte  # ARRIVED, STUMBLED or DIED
    leg: Int  # the ledge that it was heading for


LEDGE, STEP, FOLLOWER, PACE, ENDING = map(dtype_of, (Ledge, Step, Follower, Pace, Ending))


def new_ledge(motion: int, bounds: tuple[float, ...] = (0, 0, 0, 0), keys: int = 0) -> Array:
    """An array of one. No player is ever on one that is NOWHERE, which stands for the goal."""
    ledge = np.zeros(1, LEDGE)
    ledge["left"], ledge["top"], ledge["right"], ledge["bottom"] = bounds
    ledge["motion"], ledge["keys"], ledge["lenient"] = motion, keys, True
    ledge["damage"] = ANY_DAMAGE
    return ledge


def joined(*tables: Array) -> Array:
    """`np.concatenate`, which takes ten times as long over matching up records' fields."""
    return np.frombuffer(bytearray().join(each.tobytes() for each in tables), tables[0].dtype)


class Change(NamedTuple):
    """A Step before its threshold is set. These are its first fields."""

    frame: int
    action: int
    cue: int
    leg: int = 1


Changes = tuple[Change, ...]


@by_reference
class Cloud(NamedTuple):
    """Copies of the player, which differ by their delays. Those of row 0 are all the mean."""

    players: Array1[Player]
    followers: Array1[Follower]
    episodes: Array1[Episode]  # for the changes that are still on their way
    pending: Array2[Byte]
