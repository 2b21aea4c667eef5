"""A practised player, who takes each jump at the first try. docs/expert.md defines it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.rollouts import Chooser, Rollouts, play_out, started_batches
from platform_env.envs.config import EnvConfig
from platform_env.expert.blame import blamed_take_off, nearest_jumps
from platform_env.expert.following import Following
from platform_env.expert.strategy import (
    Strategy,
    compile_planning,
    safest_route,
    strategy_for,
)
from platform_env.levels import Level
from platform_env.replay import Replay
from platform_env.sim.actions import NOTHING
from platform_env.sim.batch import Batch
from platform_env.sim.records import FELL, KILLED, Array
from platform_env.solver import Solution, solve
from platform_env.solver.game import Game
from platform_env.solver.route import Route
from platform_env.solver.search.best_first import Budget, OutOfBudgetError
from platform_env.solver.solve import DEFAULT_MEMORY_MB, DEFAULT_SECONDS
from platform_env.tuning import Tuning


class NoPlanError(Exception):
    """Says why the expert has nothing to play."""


class Expert(Agent):
    name = "expert"
    defaults: Mapping[str, Any] = {"frame_skip": 1}

    def __init__(self) -> None:
        self._strategies: dict[tuple[Level, Tuning, float, int], Strategy | None] = {}
        self._problems: list[str] = []

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Expert, ()  # another process plans for itself

    def notes(self, config: EnvConfig) -> list[str]:
        if not self._problems:
            return []
        count = len(self._problems)
        where = "" if count == 1 else f" in {count} games. In the first"
        return [f"The expert has no plan, and stands still{where}: {self._problems[0]}"]

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        following = self._following(batch)
        return lambda _, envs: following.choose(envs)

    def play(self, config: EnvConfig, episodes: int, seed: np.random.SeedSequence) -> Rollouts:
        parts = []
        for batch in started_batches(config, episodes, seed):
            following = self._following(batch)
            for _ in _frames(batch, following):
                pass
            parts.append(_rollouts(batch, following))
        return _joined(parts, config, batch.level_count)

    def _following(self, batch: Batch) -> Following:
        errors, skip = batch.timing_errors_ms(batch.everyone).tolist(), batch.settings.frame_skip
        columns = [batch.level_ids, batch.tuning_ids, errors, batch.ranged_values]
        _, firsts, groups = np.unique(
            np.column_stack(columns), axis=0, return_index=True, return_inverse=True
        )
        games = [(batch.level(env), batch.tuning(env), errors[env], skip) for env in firsts]
        # Only this batch's are kept, since procedural levels and drawn tunings seldom come again.
        known, self._strategies = self._strategies, {}
        for game in games:
            try:
                self._strategies[game] = known[game] if game in known else _strategy(*game)
            except NoPlanError as problem:
                self._strategies[game] = None
                self._problems.append(str(problem))
        strategies = [self._strategies[game] for game in games]
        return Following(batch, [strategies[group] for group in groups.ravel()])


class _Changes(NamedTuple):
    """Of the actions that reached the game, in the order of their episodes."""

    episodes: Array
    frames: Array
    actions: Array


@dataclass(frozen=True)
class Attempts:
    """The expert's episodes in one game."""

    rollouts: Rollouts
    solution: Solution
    stumbled: Array  # for each episode, whether it missed and lived
    blamed: Array  # the index of the jump behind its death, or else its first stumble; or -1
    _level: Level
    _tuning: Tuning
    _changes: _Changes

    def replay(self, episode: int) -> Replay:
        length = round(self.rollouts.seconds[episode] * self._tuning["fps"])
        own = slice(*np.searchsorted(self._changes.episodes, [episode, episode + 1]))
        frames = np.minimum(self._changes.frames[own], length)
        held = np.diff(frames, prepend=0, append=length)
        actions = np.repeat(np.append(NOTHING, self._changes.actions[own]), held)
        return Replay(self._level, self._tuning, actions.astype(np.int8).tobytes())


def play_expert(
    level: Level,
    tuning: Tuning,
    timing_error_ms: float,
    *,
    episodes: int,
    seed: np.random.SeedSequence,
    frame_skip: int = 1,
    solution: Solution | None = None,
    effort: float = 1.0,
) -> Attempts:
    """`Expert.play` for one game, with each failure charged to one of the solution's jumps."""
    solution = solution or solve(level, tuning, frame_skip=frame_skip)
    if solution.verdict != "beatable":
        raise NoPlanError(solution.reason)
    arguments = {"level": level, "tuning": tuning, "timing_error_ms": timing_error_ms}
    config = Expert().configure(arguments | {"frame_skip": frame_skip})
    strategy = _strategy(level, tuning, timing_error_ms, frame_skip, solution, effort)
    parts, places, changes, first = [], [], [], 0
    for batch in started_batches(config, episodes, seed):
        following = Following(batch, [strategy] * batch.size)
        frames = _frames(batch, following)
        sent, landed = np.array(
            [np.array([following.actions, batch.landed_actions], np.int8) for _ in frames]
        ).transpose(1, 2, 0)
        parts.append(_rollouts(batch, following))
        places.append(_blamed_places(batch, following, strategy, sent, landed))
        envs, on = np.nonzero(np.diff(landed, prepend=np.int8(NOTHING)))
        changes.append((first + envs, on, landed[envs, on]))
        first += batch.size
    rollouts = _joined(parts, config, 1)
    blamed = nearest_jumps(np.vstack(places), solution.jumps, level.tile_size)
    every_change = _Changes(*map(np.concatenate, zip(*changes, strict=True)))
    assert rollouts.stumbled is not None
    game = strategy.game
    return Attempts(rollouts, solution, rollouts.stumbled, blamed, level, game.tuning, every_change)


def _strategy(
    level: Level,
    tuning: Tuning,
    timing_error_ms: float,
    frame_skip: int,
    solution: Solution | None = None,
    effort: float = 1.0,
) -> Strategy:
    first = solve(level, tuning, frame_skip=frame_skip, windows=False)
    if not (actions := first.actions or (solution.actions if solution else ())):
        raise NoPlanError(first.reason)
    route = Route(Game(level, tuning), actions)
    compile_planning(route.game)
    budget = Budget(DEFAULT_SECONDS, DEFAULT_MEMORY_MB)
    try:
        route = route if timing_error_ms else safest_route(route, frame_skip, budget)
        strategy = strategy_for(route, timing_error_ms, frame_skip, budget, effort=effort)
    except OutOfBudgetError as ended:
        raise NoPlanError(f"The {ended} ended before a plan was found.") from None
    if not strategy.plan:
        raise NoPlanError(
            "There is a route, but the search ended before it found a plan for a player with "
            f"{timing_error_ms:g} ms of timing error."
        )
    return strategy


def _frames(batch: Batch, following: Following) -> Iterator[None]:
    return play_out(batch, lambda _, envs: following.choose(envs), 1, observing=False)


def _rollouts(batch: Batch, following: Following) -> Rollouts:
    stumbled = np.isin(batch.everyone, list(following.first_stumbles))
    return Rollouts(batch.outcomes.copy(), batch.seconds(), batch.centres(), batch.size, stumbled)


def _joined(parts: list[Rollouts], config: EnvConfig, levels: int) -> Rollouts:
    outcomes, seconds, ends, counts, stumbled = zip(*parts, strict=True)
    distinct = sum(counts) if config.settings.has_chance else min(sum(counts), levels)
    joined = [np.concatenate(arrays) for arrays in (outcomes, seconds, ends, stumbled)]
    return Rollouts(joined[0], joined[1], joined[2], distinct, joined[3])


def _blamed_places(
    batch: Batch, following: Following, strategy: Strategy, sent: Array, landed: Array
) -> Array:
    """For each episode, the take-off that it is charged to, or NaN. The actions are by frame."""
    places, stints = np.full((batch.size, 2), np.nan), dict(following.first_stumbles)
    for env in np.flatnonzero(np.isin(batch.outcomes, (FELL, KILLED))).tolist():
        if stint := following.stint(env):
            stints[env] = stint
    for env, stint in stints.items():
        played = slice(stint.stop)
        place = blamed_take_off(strategy.rehearser, stint, sent[env, played], landed[env, played])
        places[env] = np.nan if place is None else place
    return places
