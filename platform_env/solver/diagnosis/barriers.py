"""The first thing that bars the way: what the nearest miss is of, or what lies just ahead."""

import numpy as np

from platform_env.levels.model import Point
from platform_env.sim.records import Array
from platform_env.sim.world import kinds
from platform_env.solver.diagnosis.misses import NEAR_TILES
from platform_env.solver.game import INSIDE, Game
from platform_env.solver.solution import Barrier, Miss

AHEAD_TILES = 1  # beyond the body, where it stands nearest the goal
MISSED = {
    "ledge": (kinds.SOLID, kinds.ONE_WAY),
    "goal": (kinds.GOAL,),
    "hazard": (kinds.HAZARD,),
    "key": (kinds.KEY,),
    "spring": (kinds.SPRING,),
    "ladder": (kinds.LADDER,),
}


def is_near(game: Game, miss: Miss) -> bool:
    """With no ledge near, the miss is of the goal, and tells nothing about what is in between."""
    return miss.what != "goal" or miss.pixels <= NEAR_TILES * game.level.tile_size


def named(game: Game, what: str, point: Point) -> Barrier:
    what = game.aim if what == "goal" else what
    return Barrier(f"the {what} at {game.level.place_name(point)}", *point)


def missed(game: Game, miss: Miss) -> Barrier:
    """The thing that a miss is of. A ledge or a hazard is named by its top."""
    edges, feet = _edges(game, *MISSED[miss.what]), (miss.x + miss.dx, miss.y + miss.dy)
    if miss.what in ("ledge", "hazard"):
        edges[:, 3] = edges[:, 1]
        return named(game, miss.what, _nearest(edges, feet))
    return named(game, miss.what, _nearest(edges, (feet[0], feet[1] - game.body[1] / 2)))


def is_underfoot(game: Game, ledge: Barrier, feet: Point) -> bool:
    """Whether that ledge is a further part of the box that the player stands on."""
    floors = _meeting(_edges(game, *MISSED["ledge"]), ledge.x, ledge.y, ledge.x, ledge.y)
    (x, y), half = feet, game.body[0] / 2
    return abs(ledge.y - y) < 1 and bool(len(_meeting(floors, x - half, y, x + half, y + INSIDE)))


def goal_from(game: Game, feet: Point) -> Barrier:
    return named(game, "goal", _nearest(_edges(game, kinds.GOAL), feet))


def ahead_of(game: Game, feet: Point) -> Barrier | None:
    """A hazard, a wall or a gap in the floor, next to a standing place and toward the goal."""
    (x, y), (width, height) = feet, game.body
    reach = width / 2 + AHEAD_TILES * game.level.tile_size
    end = float(np.clip(goal_from(game, feet).x, x - reach, x + reach))
    left, right = sorted((x, end))
    for what, kind, bottom in (
        ("hazard", kinds.HAZARD, y + INSIDE),  # it may be set in the floor
        ("wall", kinds.SOLID, y - INSIDE),
    ):
        if len(met := _meeting(_edges(game, kind), left, y - height + INSIDE, right, bottom)):
            return named(game, what, _nearest(met, (x, y - INSIDE)))
    floors = _edges(game, *MISSED["ledge"])
    if right - left > width / 2 and not len(_meeting(floors, end, y, end, y + height)):
        edge = _nearest(_meeting(floors, left - width, y, right + width, y + height), (end, y))
        return named(game, "gap", (edge[0] + 2 * INSIDE * float(np.sign(end - x)), y))
    return None


def _edges(game: Game, *wanted: int) -> Array:
    boxes = game.world.boxes[np.isin(game.world.boxes["kind"], wanted)]
    return np.stack([boxes[side] for side in ("left", "top", "right", "bottom")], axis=1)


def _meeting(edges: Array, left: float, top: float, right: float, bottom: float) -> Array:
    return np.asarray(
        edges[((edges[:, :2] <= (right, bottom)) & (edges[:, 2:] > (left, top))).all(1)]
    )


def _nearest(edges: Array, point: Point) -> Point:
    """Of the points in those boxes; the point itself if there are none."""
    if not len(edges):
        return point
    inside = np.maximum(np.minimum(point, edges[:, 2:] - INSIDE), edges[:, :2])
    x, y = inside[np.hypot(*(inside - point).T).argmin()].tolist()
    return x, y
