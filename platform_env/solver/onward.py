"""A route on from any state of a game, with no verdict and no diagnosis."""

import copy

import numpy as np

from platform_env.sim.records import Array
from platform_env.solver.budget import Budget
from platform_env.solver.game import Game
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import search
from platform_env.solver.search.coarse_to_fine import CoarseToFine
from platform_env.solver.search.touring import USUAL_NODES, Touring

DOOMED_NODES = 4_000  # enough to try every way of falling down a pit


def route_from(game: Game, player: np.void, frame_skip: int, budget: Budget) -> Array | None:
    """One action for each frame. None if the searches find none. Raises OutOfBudgetError."""
    if not game.level.has_goal:
        return None
    has_tour = bool(game.level.needed_names)  # which one search may not get to the end of
    # The coarsest search never waits for a trap, and is slow to find out that it must.
    detail = resolutions.COARSE if game.world.motions["period"].any() else resolutions.COARSEST
    first = resolutions.resolution_of(detail, game.physics, frame_skip)
    result = search(game, budget, first, start=player, max_nodes=USUAL_NODES if has_tour else None)
    if result.found:
        return result.actions()
    exact = resolutions.resolution_of(resolutions.EXACT, game.physics, frame_skip)
    if search(game, budget, exact, start=player, max_nodes=DOOMED_NODES).exhausted:
        return None
    onward = copy.copy(game)
    onward.start = player
    route = Touring(onward, frame_skip, budget).run(thorough=True) if has_tour else None
    route = route or CoarseToFine(onward, frame_skip, budget).run()
    return route.actions if route else None
