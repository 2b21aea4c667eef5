"""From played episodes to figures and drawings. One count feeds both, so they agree."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from platform_env.agents.evaluation import Evaluation, wilson_interval
from platform_env.agents.rollouts import BATCH_SIZE, Rollouts
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.differences.intervals import over_seeds
from platform_env.agents.studies.measurement import Causes, Endings, Film, Measurement, error_key
from platform_env.agents.studies.report import drawings
from platform_env.expert.blame import Cause
from platform_env.levels import Level
from platform_env.replay import Replay
from platform_env.sim.records import TIMED_OUT, WON, Array

FILMED_JUMPS = 6  # the deadliest


class Played(NamedTuple):
    """One player's episodes at one timing error."""

    rollouts: Rollouts
    blamed: Array  # for each episode, the index of the jump behind its death, or -1
    replay: Callable[[int], Replay]  # of one of the first batch's episodes
    causes: Sequence[Cause | None] = ()  # of each lost episode, if the player knows them


def tallied(
    solved: Measurement,
    level: Level,
    conditions: Conditions,
    players: Sequence[Mapping[float, Played]],
) -> Measurement:
    """With `rates`, deaths and films, pooled over the players. It has no headline rate yet."""
    rates, shares, endings = {}, {}, {}
    for ms in conditions.errors_ms:
        played = [player[ms] for player in players]
        rates[ms] = _pooled([each.rollouts for each in played])
        outcomes = np.concatenate([each.rollouts.outcomes for each in played])
        died = (outcomes != WON) & (outcomes != TIMED_OUT)
        blamed = np.concatenate([each.blamed for each in played])[died]
        deaths = np.bincount(blamed[blamed >= 0], minlength=len(solved.jumps))
        shares[error_key(ms)] = (deaths / len(outcomes)).tolist()
        if ms in conditions.shown_errors_ms:
            ends = np.vstack([each.rollouts.ends for each in played])
            stalled = outcomes == TIMED_OUT
            endings[error_key(ms)] = Endings(
                len(outcomes),
                drawings.spots(level, ends[died], blamed),
                drawings.spots(level, ends[stalled], np.full(stalled.sum(), -1)),
                _films(played[0], deaths),
            )
    jumps = [
        replace(jump, deaths_by_error={key: own[index] for key, own in shares.items()})
        for index, jump in enumerate(solved.jumps)
    ]
    return _with_causes(replace(solved, rates=rates, jumps=jumps, endings=endings), players[0])


def _with_causes(measured: Measurement, player: Mapping[float, Played]) -> Measurement:
    overall: dict[str, Causes] = {}
    by_jump: list[dict[str, Causes]] = [{} for _ in measured.jumps]
    traps: list[dict[str, float]] = [{} for _ in measured.jumps]
    for ms, (rollouts, blamed, _, causes) in player.items():
        if causes:
            overall[error_key(ms)] = _shares(causes, len(causes))
            is_trapped = np.array([cause == "trapped" for cause in causes])
            for index, own in enumerate(by_jump):
                traps[index][error_key(ms)] = float(np.mean(is_trapped & (blamed == index)))
                died = np.flatnonzero((blamed == index) & (rollouts.outcomes != TIMED_OUT)).tolist()
                own[error_key(ms)] = _shares((causes[episode] for episode in died), len(causes))
    jumps = [
        replace(jump, causes_by_error=own, traps_by_error=trapped)
        for jump, own, trapped in zip(measured.jumps, by_jump, traps, strict=True)
    ]
    return replace(measured, jumps=jumps, causes_by_error=overall)


def _shares(causes: Iterable[Cause | None], episodes: int) -> Causes:
    counts = Counter(cause for cause in causes if cause)
    return {cause: count / episodes for cause, count in counts.most_common()}


def _pooled(by_seed: list[Rollouts]) -> Evaluation:
    if len(by_seed) == 1:
        return Evaluation.of(by_seed[0])
    outcomes, seconds, ends = (
        np.concatenate([getattr(each, name) for each in by_seed])
        for name in ("outcomes", "seconds", "ends")
    )
    whole = Evaluation.of(Rollouts(outcomes, seconds, ends, sum(e.distinct for e in by_seed)))
    rates = [float(np.mean(each.outcomes == WON)) for each in by_seed]
    # The agents play the same random numbers, so their episodes count once.
    interval = over_seeds(rates, wilson_interval(whole.success_rate, by_seed[0].distinct))
    return replace(whole, interval=interval)


def _films(played: Played, deaths: Array) -> list[Film]:
    """A death at each of the deadliest jumps and at none, a win and a timeout."""
    outcomes, blamed = played.rollouts.outcomes[:BATCH_SIZE], played.blamed[:BATCH_SIZE]
    died = (outcomes != WON) & (outcomes != TIMED_OUT)
    blamed = np.where(died, blamed, -1)
    chosen = [
        _typical(np.flatnonzero(died & (blamed == jump)), played.rollouts.ends[:, 0])
        for jump in (*np.argsort(-deaths, kind="stable")[:FILMED_JUMPS], -1)
        if jump in blamed[died]
    ]
    chosen += [
        _typical(np.flatnonzero(outcomes == outcome), played.rollouts.seconds)
        for outcome in np.unique(outcomes[~died])
    ]
    return [drawings.film(played.replay(n), int(outcomes[n]), int(blamed[n])) for n in chosen]


def _typical(episodes: Array, measures: Array) -> int:
    """The first of these episodes that has their median measure."""
    own = measures[episodes]
    return int(episodes[np.argmax(own == np.sort(own)[len(own) // 2])])
