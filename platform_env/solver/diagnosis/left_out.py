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
    left, top, width, height = np.array([thing.rect for thing in things]).reshape(-1, 4).T
    right, bottom = left + width, top + height
    # The feet are known to within half a cell; the other half allows for merged states.
    (x, y), margin = reachability.feet().T, reachability.spacing
    firsts = x.searchsorted(left - game.body[0] / 2 - margin)
    stops = x.searchsorted(right + game.body[0] / 2 + margin)
    highest, lowest = top - margin, bottom + game.body[1] + margin
    distances = np.hypot(
        np.clip(stuck_at[0], left, right) - stuck_at[0],
        np.clip(stuck_at[1], top, bottom) - stuck_at[1],
    )
    found: dict[str, LeftOut] = {}
    for row in distances.argsort(kind="stable").tolist():
        if firsts[row] < stops[row] and things[row].what not in found:
            heights = y[firsts[row] : stops[row]]
            if ((highest[row] < heights) & (heights < lowest[row])).any():
                found[things[row].what] = _described(game, things[row])
    return tuple(found.values())


def _described(game: Game, thing: Ignored) -> LeftOut:
    x, y, _, _ = thing.rect
    return LeftOut(thing.what, x, y, thing.rect, notes.hint(game.level, thing).line)
