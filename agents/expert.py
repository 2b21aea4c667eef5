"""A practised player, who takes each jump at the first try. docs/expert.md defines it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.rollouts import Chooser, Rollouts, play_out, started_batches
from platform_env.envs.config import EnvConfig
from platform_env.expert import Analysis, NoPlanError
from platform_env.expert.blame import Cause, Fault, Placed, blame, nearest_jumps
from platform_env.expert.following import Following
from platform_env.expert.strategy import Strategy
from platform_env.levels import Level
from platform_env.replay import Replay
from platform_env.sim.actions import NOTHING
from platform_env.sim.batch import Batch
from platform_env.sim.records import FELL, KILLED, TIMED_OUT, WON, Array
from platform_env.tuning import Tuning

Game: TypeAlias = tuple[Level, Tuning, float, int]  # with the timing error, and the frame skip


class Expert(Agent):
    name = "expert"
    defaults: Mapping[str, Any] = {"frame_skip": 1}

    def __init__(self) -> None:
        self._strategies: dict[Game, Strategy | None] = {}
        self._problems: list[str] = []
        self._unrated: dict[Game, str] = {}  # why it has no plan, though there may be a route

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return Expert, ()  # another process plans for itself

    def notes(self, config: EnvConfig) -> list[str]:
        if not self._problems:
            return []
        count = len(self._problems)
        where = "" if count == 1 else f" in {count} games. In the first"
        return [f"The expert has no plan, and stands still{where}: {self._problems[0]}"]

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        following, _ = self._following(batch)
        return lambda _, envs: following.choose(envs)

    def play(
        self,
        config: EnvConfig,
        episodes: int,
        seed: np.random.SeedSequence,
        *,
        rewarded: bool = False,
    ) -> Rollouts:
        """Episodes in a game that it can't rate are lost, and raise the interval's top.

        Raises NoPlanError if those are all of them.
        """
        parts, unrated = [], 0
        for batch in started_batches(config, episodes, seed, rewarded=rewarded):
            following, reasons = self._following(batch)
            unrated += len(reasons)
            if unrated == episodes:
                raise NoPlanError(f"the expert has no plan, so there is no rate. {reasons[0]}")
            returns = sum(
                _frames(batch, following, batch.settings.frame_skip), np.zeros(batch.size)
            )
            headroom = following.headroom + len(reasons) / batch.size
            parts.append(_rollouts(batch, following, returns)._replace(headroom=headroom))
        return _joined(parts, config, batch.level_count)

    def _following(self, batch: Batch) -> tuple[Following, list[str]]:
        """Also returns a reason for each episode that can't be rated."""
        errors, skip = batch.timing_errors_ms(batch.everyone).tolist(), batch.settings.frame_skip
        columns = [batch.level_ids, batch.tuning_ids, errors, batch.ranged_values]
        _, firsts, groups = np.unique(
            np.column_stack(columns), axis=0, return_index=True, return_inverse=True
        )
        games = [(batch.level(env), batch.tuning(env), errors[env], skip) for env in firsts]
        # Only this batch's are kept, since procedural levels and drawn tunings seldom come again.
        known, self._strategies = self._strategies, {}
        for game in games:
            self._strategies[game] = known[game] if game in known else self._planned(game)
        strategies = [self._strategies[game] for game in games]
        reasons, rows = [self._unrated.get(game) for game in games], groups.ravel().tolist()
        following = Following(batch, [strategies[row] for row in rows])
        return following, [reason for row in rows if (reason := reasons[row])]

    def _planned(self, game: Game) -> Strategy | None:
        level, tuning, timing_error_ms, frame_skip = game
        analysis = Analysis(level, tuning, frame_skip=frame_skip, route_error_ms=timing_error_ms)
        try:
            return analysis.strategy(timing_error_ms)
        except NoPlanError as problem:
            self._problems.append(str(problem))
            if analysis.found.verdict != "no_route":
                self._unrated[game] = str(problem)
            return None


class _Changes(NamedTuple):
    """Of the actions that reached the game, in the order of their episodes."""

    episodes: Array
    frames: Array
    actions: Array


@dataclass(frozen=True)
class Attempts:
    """The expert's episodes in one game."""

    rollouts: Rollouts
    stumbled: Array  # for each episode, whether it missed and lived
    analysis: Analysis
    causes: list[Cause | None]  # of each episode that was lost
    _take_offs: Array  # of the jump behind each episode's loss, or else its last stumble; or NaN
    _changes: _Changes

    @cached_property
    def blamed(self) -> Array:
        return self.blamed_on(self.analysis.solution.jumps)

    def blamed_on(self, jumps: Sequence[Placed]) -> Array:
        """For each episode, the index of the jump that it is charged to, or -1."""
        return nearest_jumps(self._take_offs, jumps, self.analysis.game.level.tile_size)

    def replay(self, episode: int) -> Replay:
        game = self.analysis.game
        length = round(self.rollouts.seconds[episode] * game.fps)
        own = slice(*np.searchsorted(self._changes.episodes, [episode, episode + 1]))
        frames = np.minimum(self._changes.frames[own], length)
        held = np.diff(frames, prepend=0, append=length)
        actions = np.repeat(np.append(NOTHING, self._changes.actions[own]), held)
        return Replay(game.level, game.tuning, actions.astype(np.int8).tobytes())


def play_expert(
    analysis: Analysis,
    timing_error_ms: float,
    *,
    episodes: int,
    seed: np.random.SeedSequence,
    effort: float = 1.0,
) -> Attempts:
    """`Expert.play` for one game, with each failure charged to a jump. Raises NoPlanError."""
    strategy = analysis.strategy(timing_error_ms, effort)
    return play_strategy(analysis, strategy, episodes=episodes, seed=seed)


def play_strategy(
    analysis: Analysis, strategy: Strategy, *, episodes: int, seed: np.random.SeedSequence
) -> Attempts:
    """As `play_expert`, with any strategy for the analysis's game."""
    game, error_ms = analysis.game, 1000 * strategy.timing.error / analysis.game.fps
    arguments = {"level": game.level, "tuning": game.tuning, "timing_error_ms": round(error_ms, 9)}
    config = Expert().configure(arguments | {"frame_skip": analysis.frame_skip})
    parts, faults, changes = [], list[Fault | None](), []
    for batch in started_batches(config, episodes, seed):
        following = Following(batch, [strategy] * batch.size)
        landed = np.stack([batch.landed_actions.copy() for _ in _frames(batch, following)], axis=1)
        envs, on = np.nonzero(np.diff(landed, prepend=np.int8(NOTHING)))
        changes.append((len(faults) + envs, on, landed[envs, on]))
        parts.append(_rollouts(batch, following))
        faults += _faults(batch, following, strategy, landed)
    rollouts = _joined(parts, config, 1)
    assert rollouts.stumbled is not None
    return Attempts(
        rollouts,
        rollouts.stumbled,
        analysis,
        [
            each.cause if each and lost else None
            for each, lost in zip(faults, rollouts.outcomes != WON, strict=True)
        ],
        np.array([(fault and fault.take_off) or (np.nan, np.nan) for fault in faults]),
        _Changes(*map(np.concatenate, zip(*changes, strict=True))),
    )


def _frames(batch: Batch, following: Following, at_once: int = 1) -> Iterator[Array]:
    return play_out(batch, lambda _, envs: following.choose(envs), at_once, observing=False)


def _rollouts(batch: Batch, following: Following, returns: Array | None = None) -> Rollouts:
    stumbled = np.isin(batch.everyone, list(following.stumbles))
    return Rollouts.of(batch, returns)._replace(stumbled=stumbled, headroom=following.headroom)


def _joined(parts: list[Rollouts], config: EnvConfig, levels: int) -> Rollouts:
    played = Rollouts.joined(parts)
    distinct = played.distinct if config.settings.has_chance else min(played.distinct, levels)
    return played._replace(distinct=distinct)


def _faults(
    batch: Batch, following: Following, strategy: Strategy, landed: Array
) -> list[Fault | None]:
    """For each episode, that of its death, or else of its last stumble."""
    stints = dict(following.stumbles)
    for env in np.flatnonzero(np.isin(batch.outcomes, (FELL, KILLED))).tolist():
        if stint := following.stint(env):
            stints[env] = stint
    faults = blame(strategy, stints, landed)
    for env in np.flatnonzero(batch.outcomes == TIMED_OUT).tolist():
        take_off = faults[env].take_off if env in faults else None
        faults[env] = Fault(take_off, "trapped" if following.has_given_up[env] else "out_of_time")
    return list(map(faults.get, range(batch.size)))
