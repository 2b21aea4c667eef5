"""The records that the compiled search works on, in the manner of `sim.records`."""

from typing import NamedTuple

from platform_env.sim.jit.references import by_reference
from platform_env.sim.records import (
    Array1,
    Byte,
    Flag,
    Float,
    Float32,
    Int,
    Long,
    Player,
    Short,
    dtype_of,
)

# How a call of `explore` ends.
FOUND, EXHAUSTED, PAUSED = range(3)

# What a state's hash holds of the time.
PLATFORMS, NEAREST_THING, NEARBY_THINGS, EVERY_FRAME = range(4)

# The kinds of Waypoint.
GOAL_WAYPOINT, PLACE_WAYPOINT, TAKE_OFF_WAYPOINT = range(3)


class Node:
    """How a state was reached. The state itself is the same row of `Tree.players`."""

    state_hash: Long
    parent: Int  # -1 at the root
    cost: Float32  # frames, plus a price for each jump and change of action
    frames: Short  # for which `action` was held
    action: Byte
    waypoint: Byte  # the row of the waypoints that it is heading for
    steady: Flag  # in the air, with the buttons as they were at take-off


class Resolution:
    """How finely a search tells states apart. States with one state_hash are merged."""

    x: Float  # px
    y: Float
    vx: Float  # px per frame
    vy: Float
    timer: Int  # frames, as are the next three
    phase: Int  # of a moving thing's trajectory
    hold: Int  # between decisions, unless a landing or a ledge comes first
    frame_skip: Int  # actions change only on multiples of this
    clock: Int  # PLATFORMS to EVERY_FRAME
    heuristic_weight: Float  # the weight of the way left, against the cost so far
    dash_price: Float  # frames
    earliest_first: Flag  # time is all that costs, and a state reached sooner is searched again
    every_action: Flag  # try buttons even where they do nothing before the next decision


class Waypoint:
    """Something for a search to do on its way. A later place, or a win, serves as well."""

    x: Float  # of a place to stand, counted from the platform's corner if it is on one
    y: Float
    radius: Float
    motion: Int  # that platform's row of World.motions, or -1
    deadline: Int  # the last frame for getting there
    kind: Int
    may_jump: Flag  # from the ground, on the way there
    stops: Int  # of the tour, that must be made before a place counts


class Counts:
    nodes: Long
    waiting: Long
    work: Long  # frames played, and as many more as each node's keeping takes
    ran_late: Flag  # some state was dropped for a deadline


class Entry:
    priority: Float32
    node: Int


NODE, RESOLUTION, WAYPOINT, COUNTS, ENTRY = map(
    dtype_of, (Node, Resolution, Waypoint, Counts, Entry)
)


@by_reference
class Tree(NamedTuple):
    """A search in progress. The row after the last node is where the next is tried out."""

    players: Array1[Player]
    nodes: Array1[Node]
    waiting: Array1[Entry]  # a heap of the nodes not yet expanded
    table: Array1[Int]  # a hash table of node + 1, by state_hash; 0 is empty
    counts: Array1[Counts]  # of one row
