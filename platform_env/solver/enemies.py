"""The verdict where only an imported level's enemies, whose ways we assume, bar the route."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from platform_env.levels.model import ENEMY, Box, Point
from platform_env.solver.game import Game
from platform_env.solver.solution import LeftOut, Solution


def doubting_enemies(game: Game, find_route: Callable[[Game], Solution]) -> Solution:
    """The game may let the player shoot them, or they may walk elsewhere, so that is unknown."""
    found, level = find_route(game), game.level
    enemies = [box for box in level.boxes if box in level.assumed_enemies]
    if found.verdict != "no_route" or not enemies:
        return found
    rest = tuple(box for box in level.boxes if box not in level.assumed_enemies)
    if find_route(Game(replace(level, boxes=rest), game.tuning)).verdict == "no_route":
        return found
    stuck_at = found.reach.furthest if found.reach else level.spawn
    rect = min(enemies, key=lambda box: _distance(box, stuck_at)).rect
    place = level.place_name((rect[0] + rect[2] / 2, rect[1] + rect[3] / 2))
    return replace(
        found,
        verdict="unknown",
        exact=False,
        reason=f"No route was found past the enemies as we simulate them, such as that at {place}.",
        cause="left_out",
        left_out=(LeftOut(ENEMY, *rect[:2], rect, level.hints[ENEMY].line),),
    )


def _distance(box: Box, point: Point) -> float:
    """From the rectangle around all of its path."""
    stops = np.add(box.rect[:2], box.offsets)
    nearest = np.clip(point, stops.min(axis=0), stops.max(axis=0) + box.rect[2:])
    return float(np.hypot(*(nearest - point)))
