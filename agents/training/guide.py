"""Starting training episodes along the solver's route, so that every part of a level is met."""

import itertools
import math
import time
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from platform_env.envs.config import EnvConfig
from platform_env.errors import InputError
from platform_env.expert import Analysis
from platform_env.expert.analysis import DEFAULT_SECONDS
from platform_env.levels import Level
from platform_env.notes import report_notes
from platform_env.sim.batch import Batch
from platform_env.sim.records import TIMED_OUT, WON, Array
from platform_env.sim.settings import Settings
from platform_env.sim.world.distance_field import fill_distance_fields
from platform_env.sim.world.tours import set_tour, stops_along, tour_along
from platform_env.solver.solution import Solution
from platform_env.tuning import Tuning

RETRY_SHARE = 0.6
RETRY_STEPS_BACK = (10, 60)
STUCK_STEPS_BACK = (-6, 8)
RESTING_SHARE = 0.5
MAX_CORNERS = 16
LEAST_SECONDS = 0.1  # for one search, once the time is up; most levels need far less
MAX_GENTLE_ROUTES = 4  # for one level; making a route gentle takes up to a second


class Demonstration(NamedTuple):
    starts: Array  # the Player at each step
    path: Array  # (frames, 4): the body's centre, the keys held and the stops made
    tour: list[int]
    stops: Array  # that are made at each step


Demonstrations = dict[tuple[int, int], Demonstration]  # by level id and tuning id


class Guide:
    def __init__(self, routes: Demonstrations, share: float, random: np.random.Generator) -> None:
        self._routes, self._share, self._random = routes, share, random

    def shape_reward(self, batch: Batch) -> None:
        """Make the shaped reward follow a route. Its own way may lead where no jump can go."""
        for level_id, route in {level: route for (level, _), route in self._routes.items()}.items():
            set_tour(batch.world, level_id, route.tour)
            fill_distance_fields(batch.world, np.array([level_id]), route.path)

    def restart(self, batch: Batch, envs: Array) -> None:
        """Restart these episodes, most of them somewhere on their route.

        Some go back to just before the place where they failed, so the hardest parts of a long
        level get the most practice. One that ran out of time may start a little beyond the place,
        in the middle of the jump that it shied from. Some start at rest: a route never stops, but
        a player with timing error is safer for stopping before a jump.
        """
        last_players, last_levels = batch.players[envs], batch.level_ids[envs]
        last_outcomes = batch.outcomes[envs]
        batch.restart(envs)
        starts, tuning_ids = batch.players[envs], batch.tuning_ids[envs]
        for index, level_id in enumerate(batch.level_ids[envs]):
            route = self._routes.get((level_id, tuning_ids[index]))
            guided, retry, along = self._random.random(3)
            if route is None or guided >= self._share:
                continue
            outcome = last_outcomes[index]
            if outcome > WON and last_levels[index] == level_id and retry < RETRY_SHARE:
                stops = stops_along(batch.world, level_id, route.tour, last_players[index])
                failed_at = _nearest_step(route, last_players[index], int(stops))
                back = STUCK_STEPS_BACK if outcome == TIMED_OUT else RETRY_STEPS_BACK
                step = failed_at - int(np.interp(along, (0, 1), back))
                starts[index] = route.starts[min(max(step, 0), len(route.starts) - 1)]
            else:
                starts[index] = route.starts[int(along * len(route.starts))]
        can_rest = (starts["grounded"] | starts["climbing"]) & (starts["dash_left"] == 0)
        resting = can_rest & (self._random.random(len(envs)) < RESTING_SHARE)
        for field in ("vx", "direction", "jump_down", "vertical", "dash_down"):
            starts[field][resting] = 0
        starts["vy"][resting & starts["climbing"]] = 0
        batch.place(envs, starts)


def _nearest_step(route: Demonstration, player: Array, stops: int) -> int:
    """A route may pass one place twice, so steps with the player's keys and stops come first."""
    starts = route.starts
    distances = np.hypot(starts["x"] - player["x"], starts["y"] - player["y"])
    if (is_alike := (starts["keys"] == player["keys"]) & (route.stops == stops)).any():
        distances[~is_alike] = np.inf
    return int(distances.argmin())


def find_routes(config: EnvConfig, seconds: float = math.inf) -> tuple[Demonstrations, int]:
    """Routes for each level and tuning, and the largest frame skip at which every level has one.

    Refuses a level that has no route at all.
    """
    settings, levels, deadline = config.settings, config.levels, time.monotonic() + seconds
    tunings = config.make_batch(1).tunings
    skips = [skip for skip in (settings.frame_skip, 2, 1) if skip <= settings.frame_skip]
    for skip in dict.fromkeys(skips):
        routes: Demonstrations = {}
        failures: dict[int, Solution] = {}
        for level_id, level in enumerate(levels):
            for tuning in config.tunings_of(level):
                solved_with, solution = _solve_within_ranges(
                    level, tuning, settings, skip, deadline
                )
                if solution.verdict == "beatable":
                    route = _traced(level, solved_with, solution, skip)
                    routes[level_id, tunings.index(tuning)] = route
                elif level_id not in failures or solution.verdict == "unknown":
                    failures[level_id] = solution
        unsolved = failures.keys() - {level_id for level_id, _ in routes}
        barred = [each for each in sorted(unsolved) if failures[each].verdict == "no_route"]
        if not barred:
            report_notes(
                f"{levels[level_id].name}: the solver found no route, so training goes on "
                f"without its guidance. {failures[level_id].reason}"
                for level_id in sorted(unsolved)
            )
            return routes, skip
    raise InputError(
        f"{levels[barred[0]].name} has no route with this tuning, so no agent can learn it. "
        f"{failures[barred[0]].reason} To see how far the player gets, give the same level and "
        "tuning to `platform-env solve --out route.png`."
    )


def _solve_within_ranges(
    level: Level, tuning: Tuning, settings: Settings, skip: int, deadline: float
) -> tuple[Tuning, Solution]:
    for values in _trial_values(settings.tuning_ranges):
        trial = Tuning(tuning, **values)
        seconds = min(max(deadline - time.monotonic(), LEAST_SECONDS), DEFAULT_SECONDS)
        is_gentle = len(settings.tunings) <= MAX_GENTLE_ROUTES
        analysis = Analysis(level, trial, frame_skip=skip, seconds=seconds)
        solution = analysis.solution if is_gentle else analysis.found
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


def _traced(level: Level, tuning: Tuning, solution: Solution, skip: int) -> Demonstration:
    batch = Batch.of(level, tuning)
    frames = []
    for action in solution.actions:
        frames.append(batch.players.copy())
        batch.advance([action], frames=1)
    players, physics = np.concatenate(frames), batch.physics[0]
    centres = (players["x"] + physics["width"] / 2, players["y"] + physics["height"] / 2)
    tour = tour_along(batch.world, 0, np.append(players, batch.players))
    stops = stops_along(batch.world, 0, tour, players)
    path = np.stack([*centres, players["keys"], stops], axis=1)
    return Demonstration(players[::skip], path, tour, stops[::skip])
