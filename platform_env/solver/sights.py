"""What a picture of one game shows. Places are under the feet, in whole pixels."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from platform_env.levels.model import Point, Rect
from platform_env.sim.jump_card import measure_jump
from platform_env.solver.diagnosis.barriers import is_near
from platform_env.solver.game import Game
from platform_env.solver.solution import Solution

Pixel: TypeAlias = tuple[int, int]


@dataclass(frozen=True)
class FullJump:
    """From a run, on flat ground."""

    height: float
    distance: float
    frames: int


@dataclass(frozen=True)
class Unsimulated:
    what: str
    rect: Rect


@dataclass(frozen=True)
class Sights:
    body: tuple[float, float]
    fps: int
    route: tuple[Pixel, ...]  # on every second frame
    arc: tuple[Pixel, ...]  # of the full jump, from its take-off
    jump: FullJump
    furthest: Pixel | None  # without a route, the standing place that is nearest the goal
    miss: tuple[Pixel, ...] | None  # where the player was; where it had to be, or what stops it
    left_out: tuple[Unsimulated, ...]
    out_of_reach: tuple[Pixel, ...]  # the middles of needed pickups


def sights_of(game: Game, solution: Solution) -> Sights:
    jump = measure_jump(game.tuning, game.level.tile_size)
    reach = solution.reach
    players = game.play(solution.actions).players[::2] if solution.actions else ()
    return Sights(
        game.body,
        game.fps,
        _pixels(game.feet(player["x"], player["y"]) for player in players),
        _pixels([(0, 0), *((frame.x, frame.y) for frame in jump.frames)]),
        FullJump(jump.height, jump.distance, jump.air_frames),
        _pixels([reach.furthest])[0] if reach else None,
        _shortfall(game, solution),
        tuple(Unsimulated(thing.what, thing.rect) for thing in solution.left_out),
        _pixels((pickup.x, pickup.y) for pickup in solution.out_of_reach),
    )


def _shortfall(game: Game, solution: Solution) -> tuple[Pixel, ...] | None:
    miss, barrier = solution.nearest_miss, solution.barrier
    if miss and is_near(game, miss):
        return _pixels([(miss.x, miss.y), (miss.x + miss.dx, miss.y + miss.dy)])
    if barrier and solution.reach:
        return _pixels([solution.reach.furthest, (barrier.x, barrier.y)])
    return None


def _pixels(places: Iterable[Point]) -> tuple[Pixel, ...]:
    return tuple((round(x), round(y)) for x, y in places)
