"""Testing what was assumed about a level, to find the doubts on which its verdict rests."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import Level, notes
from platform_env.levels.assumptions import Assumption, Reading, about_left_out, not_simulated
from platform_env.levels.model import ENEMY, Ignored, Rect
from platform_env.solver.game import Game
from platform_env.solver.solution import Doubt, LeftOut, Solution

NEAR_TILES = 1.5  # timing error takes a player about this far from its route
RECTS_KEPT = 50  # of one doubt

Search = Callable[[Game], Solution]


def without_answer(level: Level) -> Solution | None:
    """The verdict if the level's tuning or goal isn't known, so that a search means nothing."""
    missing = [each for each in level.assumptions if each.bearing == "missing"]
    if not missing:
        return None
    doubts = tuple(doubt(level, each, "There is no answer without it.") for each in missing)
    lacks = {each.topic for each in missing}
    words = " and ".join(f"its {topic}" for topic in ("tuning", "goal") if topic in lacks)
    reason = f"The level can't be played until we know {words}."
    cause = "tuning" if "tuning" in lacks else "goal"
    return Solution("unknown", False, reason, cause=cause, doubts=doubts)  # type: ignore[arg-type]


def weighed(game: Game, found: Solution, search: Search) -> Solution:
    """The solution with its doubts. Its verdict is unknown if one of those could overturn it."""
    if found.actions:
        return _with_route(game, found, search)
    doubts = [_of_left_out(game.level, thing) for thing in found.left_out]
    if found.cause != "budget":
        doubts += _without_route(game, found, search)
    if doubts and found.verdict == "no_route":
        reason = f"The level as we read it may not be the game's. As read: {found.reason}"
        found = replace(found, verdict="unknown", exact=False, reason=reason, cause="doubt")
    return replace(found, doubts=tuple(doubts))


def assumptions(level: Level) -> list[Assumption]:
    return [*level.assumptions, *about_left_out(level)]


def doubt(level: Level, assumption: Assumption, effect: str, rects: Sequence[Rect] = ()) -> Doubt:
    """Its place is that of the first of `rects`, or else of the assumption's."""
    rects = tuple(rects or assumption.rects)[:RECTS_KEPT]
    fix = assumption.fix or notes.hint(level, Ignored(assumption.subject, rects[0])).line
    if not rects:
        return Doubt(assumption.what, effect, fix)
    x, y, width, height = rects[0]
    place = level.place_name((x + width / 2, y + height / 2))
    return Doubt(assumption.what, effect, fix, x, y, place, rects)


class Corridor:
    """The places that a player who follows a route may well touch."""

    def __init__(self, game: Game, actions: Sequence[int]) -> None:
        players, margin = game.play(actions).players, NEAR_TILES * game.level.tile_size
        self._left, self._top = players["x"] - margin, players["y"] - margin
        self._right = players["x"] + game.body[0] + margin
        self._bottom = players["y"] + game.body[1] + margin

    def meets(self, rects: Sequence[Rect]) -> list[Rect]:
        return [rect for rect in rects if self._touches(*rect)]

    def _touches(self, x: float, y: float, width: float, height: float) -> bool:
        across = (self._left <= x + width) & (self._right >= x)
        return bool(np.any(across & (self._top <= y + height) & (self._bottom >= y)))


def _with_route(game: Game, found: Solution, search: Search) -> Solution:
    level, corridor = game.level, Corridor(game, found.actions)
    decisive, standing = [], []
    bounds = [r for each in level.assumptions if each.bearing == "bounded" for r in each.readings]
    survives_the_worst = cache(lambda: _verdict(game, bounds, found, search) == "won")
    for each in assumptions(level):
        near = list(each.rects) if each.roams else corridor.meets(each.rects)
        if each.rects and not near:
            continue
        is_bounded = each.bearing == "bounded"
        harder = (reading for reading in each.readings if not (reading.is_easier or is_bounded))
        barring = next((r for r in harder if _verdict(game, [r], found, search) == "barred"), None)
        if barring:
            decisive.append(doubt(level, each, f"If {barring.words}, no route is found.", near))
        elif each.bearing == "open" or (is_bounded and not survives_the_worst()):
            standing.append(doubt(level, each, "The route may depend on it.", near))
    if not decisive:
        return replace(found, doubts=tuple(standing))
    reason = "There is a route through the level as we read it, but it rests on a guess."
    doubts = (*decisive, *standing)
    return Solution(
        "unknown", False, reason, frame_skip=found.frame_skip, cause="doubt", doubts=doubts
    )


def _without_route(game: Game, found: Solution, search: Search) -> Iterator[Doubt]:
    """Things that are left out count only within reach, which the solver has seen to."""
    level, miss = game.level, found.nearest_miss
    for each in (each for each in level.assumptions if not each.subject):
        others = () if each.bearing == "bounded" else each.readings
        opening = next((r for r in others if _verdict(game, [r], found, search) == "won"), None)
        if opening:
            yield doubt(level, each, f"If {opening.words}, there is a route.")
        elif each.topic == "rounding":
            if miss and miss.pixels <= each.pixels:
                effect = f"The nearest miss is by only {round(miss.pixels, 2):g} px."
                yield doubt(level, each, effect, [(miss.x, miss.y, 0.0, 0.0)])
        elif each.bearing != "tested":
            yield doubt(level, each, "It may open a route.")


def _verdict(game: Game, readings: Sequence[Reading], found: Solution, search: Search) -> str:
    """Won, barred, or impossible if the player wouldn't even fit the spawn."""
    level, tuning = game.level, game.tuning
    try:
        for reading in readings:
            level, tuning = reading.of(level), reading.tuned(tuning)
        if not level.has_goal:
            return "barred"
        other = Game(level, tuning)
    except InputError:
        return "impossible"
    is_won = (found.actions and other.play(found.actions).won) or search(other).actions
    return "won" if is_won else "barred"


def _of_left_out(level: Level, thing: LeftOut) -> Doubt:
    unknown = Assumption("left_out", "open", not_simulated(thing.what), thing.recipe_line)
    if thing.what == ENEMY and level.assumed_enemies:
        enemies = unknown._replace(what="Enemies move as we assume, and can't be shot.")
        return doubt(level, enemies, "They alone bar the route.", [thing.rect])
    known = next((each for each in level.assumptions if each.subject == thing.what), unknown)
    effect = "The player can get to it, and it may lead on."
    return doubt(level, known._replace(fix=thing.recipe_line), effect, [thing.rect])
