"""Things that were left out of the simulation, and that the player can get to."""

import numpy as np

from platform_env.levels import notes
from platform_env.levels.model import ENEMY, Ignored, Point
from platform_env.solver.diagnosis.reachability import Reachability
from platform_env.solver.game import Game
from platform_env.solver.solution import LeftOut


def within_reach(game: Game, reachability: Reachability, stuck_at: Point) -> tuple[LeftOut, ...]:
    """One of each kind that might lead on: that nearest to where the player is stuck goes first."""
    stomps = bool(game.tuning.get("stomp_speed"))  # then an enemy is something to bounce on
    things = [
        thing
        for thing in game.level.ignored
        if thing.may_lead_on or (stomps and thing.what == ENEMY)
    ]
    rects = [thing.rect for thing in things]
    left, top, width, height = np.array(rects).reshape(-1, 4).T
    x, y = stuck_at
    distances = np.hypot(np.clip(x, left, left + width) - x, np.clip(y, top, top + height) - y)
    reached = np.flatnonzero(reachability.gets_to(rects))
    found: dict[str, LeftOut] = {}
    for row in reached[distances[reached].argsort(kind="stable")].tolist():
        if things[row].what not in found:
            found[things[row].what] = _described(game, things[row])
    return tuple(found.values())


def _described(game: Game, thing: Ignored) -> LeftOut:
    x, y, _, _ = thing.rect
    return LeftOut(thing.what, x, y, thing.rect, notes.hint(game.level, thing).line)
