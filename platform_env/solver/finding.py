"""From a game to a verdict, and the first route that is found."""

from platform_env.solver.budget import Budget, OutOfBudgetError
from platform_env.solver.game import Game
from platform_env.solver.no_route import without_route
from platform_env.solver.search.coarse_to_fine import CoarseToFine
from platform_env.solver.solution import Solution


def find_route(game: Game, frame_skip: int, budget: Budget) -> Solution:
    """A way to the goal that loses no life and keeps to the time limit, or why there is none."""
    searches = CoarseToFine(game, frame_skip, budget)
    try:
        route = searches.run()
    except OutOfBudgetError as ended:
        return without_route(searches, ended)
    return route.solution(frame_skip, budget.nodes_searched) if route else without_route(searches)
