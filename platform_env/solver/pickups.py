"""Which pickups can't be had. Each answer is that of an easier game, with a goal in their place."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from platform_env.levels import Box, Level
from platform_env.sim.world.tours import have_taken
from platform_env.solver.budget import Budget
from platform_env.solver.game import Game
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import search
from platform_env.solver.solution import Barrier, Solution

SURVEY_NODES = 400_000
MOST_NAMED = 5  # in a sentence


class OutOfReach(NamedTuple):
    pickups: tuple[Barrier, ...]
    solution: Solution  # of the game in which touching any of them wins. It may be "unknown"

    def in_words(self) -> str:
        count, is_known = len(self.pickups), self.solution.verdict == "no_route"
        some = f"{count:,} pickups that are" if count > 1 else "a pickup that is"
        names = "; ".join(pickup.name for pickup in self.pickups[:MOST_NAMED])
        more = f"; and {count - MOST_NAMED:,} more" * (count > MOST_NAMED)
        return f"{some} {'out of reach' if is_known else 'not known to be in reach'}: {names}{more}"


def out_of_reach(
    game: Game,
    wanted: Iterable[int],
    frame_skip: int,
    budget: Budget,
    find_route: Callable[[Game], Solution],
) -> OutOfReach | None:
    """Of these indices of `level.pickups`, those that no route touches. Raises OutOfBudgetError."""
    level, left = game.level, np.array(sorted(wanted), int)
    roaming = Game(level.with_goals(()), game.tuning)
    resolution = resolutions.resolution_of(resolutions.COARSEST, game.physics, frame_skip)
    players = search(roaming, budget, resolution, max_nodes=SURVEY_NODES).players
    while len(left := left[~have_taken(game.world, 0, players)[:, left].any(axis=0)]):
        pickups = [level.pickups[index] for index in left.tolist()]
        goals = (each._replace(kind="goal", name="", gives=None, uses=0) for each in pickups)
        easier = Game(level.with_goals(goals), game.tuning, aim="pickup")
        if not (solution := find_route(easier)).actions:
            return OutOfReach(tuple(named(level, each) for each in pickups), solution)
        players = easier.play(solution.actions).players[-1:]
    return None


def needing(level: Level, wanted: Sequence[int]) -> Level:
    """The level, with a goal that needs only these indices of its pickups."""
    kept = {id(level.pickups[index]) for index in wanted}
    boxes = tuple(
        box._replace(name="") if box.kind == "pickup" and id(box) not in kept else box
        for box in level.boxes
    )
    return replace(level, boxes=boxes if kept else tuple(box._replace(needs="") for box in boxes))


def named(level: Level, pickup: Box) -> Barrier:
    x, y, width, height = pickup.rect
    middle, name = (x + width / 2, y + height / 2), f" {pickup.name!r}" * bool(pickup.name)
    return Barrier(f"the pickup{name} at {level.place_name(middle)}", *middle)
