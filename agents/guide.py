"""Starting training episodes along the solver's route, so that every part of a level is met."""

import itertools
import logging
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.sim.batch import Batch
from platform_env.sim.records import Array
from platform_env.sim.settings import Settings
from platform_env.solver import Solution, solve
from platform_env.tuning import Tuning

MAX_CORNERS = 16

Routes = dict[tuple[int, int], Array]  # by level id and tuning id: the Player at each step


class Guide:
    def __init__(self, routes: Routes, share: float, random: np.random.Generator) -> None:
        self._routes, self._share, self._random = routes, share, random

    def move_starts(self, batch: Batch, envs: Array) -> None:
        """Put a share of these newly started episodes somewhere on their route."""
        envs = envs[self._random.random(len(envs)) < self._share]
        episodes = batch.cast.episodes[envs]
        games = zip(episodes["level_id"].tolist(), episodes["tuning_id"].tolist(), strict=True)
        starts = batch.cast.players[envs]
        for index, (game, along) in enumerate(
            zip(games, self._random.random(len(envs)), strict=True)
        ):
            if (route := self._routes.get(game)) is not None:
                starts[index] = route[int(along * len(route))]
        batch.place(envs, starts)


def find_routes(batch: Batch, levels: list[Level]) -> tuple[Routes, int]:
    """Routes for each level and tuning, and the largest frame skip at which every level has one.

    Refuses a level that has no route at all.
    """
    settings = batch.settings
    skips = [skip for skip in (settings.frame_skip, 2, 1) if skip <= settings.frame_skip]
    for skip in dict.fromkeys(skips):
        routes: Routes = {}
        failures: dict[int, Solution] = {}
        for level_id, level in enumerate(levels):
            own = batch.stage.levels.own_tunings[
                batch.stage.levels.world.levels["default_tuning"][level_id]
            ]
            for tuning in settings.tunings or [own]:
                solved_with, solution = _solve_within_ranges(level, tuning, settings, skip)
                if solution.verdict == "beatable":
                    route = _players_along(level, solved_with, solution, skip)
                    routes[level_id, batch.stage.tunings.index(tuning)] = route
                elif level_id not in failures or solution.verdict == "unknown":
                    failures[level_id] = solution
        unsolved = failures.keys() - {level_id for level_id, _ in routes}
        if not unsolved:
            return routes, skip
    for level_id in sorted(unsolved):
        name, solution = levels[level_id].name, failures[level_id]
        if solution.verdict == "no_route":
            raise InputError(
                f"{name} has no route with this tuning, so no agent can learn it. "
                f"{solution.reason} `platform-env solve --out route.png` shows how far it gets."
            )
        logging.getLogger("platform_env").warning(
            "%s: the solver ran out of budget, so training goes on without its guidance.", name
        )
    return routes, settings.frame_skip


def _solve_within_ranges(
    level: Level, tuning: Tuning, settings: Settings, skip: int
) -> tuple[Tuning, Solution]:
    for values in _trial_values(settings.tuning_ranges):
        trial = Tuning(tuning, **values)
        solution = solve(level, trial, frame_skip=skip, windows=False)
        if solution.verdict == "beatable":
            break
    return trial, solution


def _trial_values(ranges: Mapping[str, tuple[float, float]]) -> Iterator[dict[str, Any]]:
    """Corners of the ranges, with the largest body: a smaller one then fits at every start."""
    ends = [
        ranges[key][::-1] if key not in ("width", "height") else ranges[key][1:] for key in ranges
    ]
    corners = list(itertools.islice(itertools.product(*ends), 4096))
    for index in np.random.default_rng(0).permutation(len(corners))[:MAX_CORNERS]:
        yield dict(zip(ranges, corners[index], strict=True))


def _players_along(level: Level, tuning: Tuning, solution: Solution, skip: int) -> Array:
    batch = Batch.of(level, tuning)
    players = []
    for action in solution.actions[::skip]:
        players.append(batch.cast.players.copy())
        batch.step_alone(int(action), skip)
    return np.concatenate(players)
