"""From a game to a verdict, and the first route that is found."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from platform_env.solver import pickups
from platform_env.solver.budget import Budget, OutOfBudgetError
from platform_env.solver.game import Game
from platform_env.solver.no_route import without_route
from platform_env.solver.route import Route
from platform_env.solver.search.coarse_to_fine import CoarseToFine
from platform_env.solver.search.touring import Touring
from platform_env.solver.solution import Solution


def find_route(game: Game, frame_skip: int, budget: Budget) -> Solution:
    """A way to the goal that loses no life and keeps to the time limit, or why there is none."""
    needs = dict.fromkeys(box.needs for box in game.level.boxes if box.kind == "goal")
    if len(needs) > 1:
        return _to_any_goal(game, sorted(needs), frame_skip, budget)
    if game.level.needed_names:
        with suppress(OutOfBudgetError):  # the search below then ends at once, and says so
            if solution := _by_tour(game, frame_skip, budget):
                return solution
    return _searched(game, frame_skip, budget)


def _searched(game: Game, frame_skip: int, budget: Budget) -> Solution:
    searches = CoarseToFine(game, frame_skip, budget)
    try:
        route = searches.run()
    except OutOfBudgetError as ended:
        return without_route(searches, ended)
    return route.solution(frame_skip, budget.nodes_searched) if route else without_route(searches)


def _to_any_goal(game: Game, needs: list[str], frame_skip: int, budget: Budget) -> Solution:
    """Goals that need different pickups are tried apart."""
    level, failures = game.level, []
    for name in needs:
        goals = (box for box in level.boxes if box.kind == "goal" and box.needs == name)
        found = find_route(Game(level.with_goals(goals), game.tuning), frame_skip, budget)
        if found.actions:  # which may meet another goal first
            frames = len(game.play(found.actions).players) - 1
            return Route(game, found.actions[:frames]).solution(frame_skip, found.states)
        failures.append(found)
    return min(failures, key=lambda each: (each.verdict == "no_route", each.exact))


def _by_tour(game: Game, frame_skip: int, budget: Budget) -> Solution | None:
    """None if neither a route nor an easier game without one was found."""
    touring = Touring(game, frame_skip, budget)
    for thorough, failures in ((False, _unreachable), (True, _dead_ends)):
        if route := touring.run(thorough=thorough):
            return route.solution(frame_skip, budget.nodes_searched)
        if failure := next(failures(game, touring, frame_skip, budget), None):
            return failure
    return None


def _unreachable(
    game: Game, touring: Touring, frame_skip: int, budget: Budget
) -> Iterator[Solution]:
    """Needed pickups that can't be touched, and then a goal that can't."""
    level, solve = game.level, partial(_searched, frame_skip=frame_skip, budget=budget)
    left = _needed(game, touring.tour[touring.made :])
    if left and (found := pickups.out_of_reach(game, left, frame_skip, budget, solve)):
        reason = f"The goal needs {found.in_words()}. {found.solution.reason}"
        yield replace(found.solution, reason=reason, out_of_reach=found.pickups)
    if not level.collect:
        solution = solve(Game(pickups.needing(level, []), game.tuning))
        yield from [] if solution.actions else [solution]


def _dead_ends(game: Game, touring: Touring, frame_skip: int, budget: Budget) -> Iterator[Solution]:
    """Pickups from which there is no way on to the goal, of the two where the tour is stuck."""
    level, suspects = game.level, touring.tour[max(touring.made - 1, 0) : touring.made + 1]
    for index in [] if level.collect else _needed(game, suspects):
        solution = _searched(Game(pickups.needing(level, [index]), game.tuning), frame_skip, budget)
        if not solution.actions:
            pickup = pickups.named(level, level.pickups[index])
            reason = f"The goal needs {pickup.name}, from which no way leads on."
            yield replace(solution, reason=f"{reason} {solution.reason}", out_of_reach=(pickup,))


def _needed(game: Game, stops: list[int]) -> list[int]:
    return [stop for stop in stops if game.level.pickups[stop].name in game.level.needed_names]
