"""From a level to a verdict: search coarsely, then finely, and prove what can be proved."""

from platform_env.errors import InputError
from platform_env.levels import LevelLike, load_level
from platform_env.sim.records import WON
from platform_env.solver import grains
from platform_env.solver.game import Game
from platform_env.solver.search import Budget, OutOfBudgetError, compile_search, search
from platform_env.solver.solution import Solution
from platform_env.tuning import TuningLike, load_tuning


def solve(
    level: LevelLike,
    tuning: TuningLike | None = None,
    *,
    frame_skip: int = 1,
    seconds: float = 60,
    memory_mb: float = 1000,
    windows: bool = True,
) -> Solution:
    game = Game(load_level(level), None if tuning is None else load_tuning(tuning))
    if not game.level.has_goal:
        raise InputError(f"{game.level.name} has no goal.")
    compile_search(game, grains.grain_of(grains.EXACT, game.physics, 1))
    budget = Budget(seconds, memory_mb)
    try:
        for rung in (grains.SKETCH, grains.COARSE, grains.FINE):
            result = search(game, budget, grains.grain_of(rung, game.physics, frame_skip))
            if result.found:
                assert game.play(result.actions()).outcome == WON
                actions = tuple(result.actions().tolist())
                return Solution(
                    "beatable", True, "Beatable.", actions, states=budget.nodes_searched
                )
    except OutOfBudgetError as ended:
        return Solution("unknown", False, f"The {ended} ended.")
    return Solution("no_route", False, "No route was found.", states=budget.nodes_searched)
