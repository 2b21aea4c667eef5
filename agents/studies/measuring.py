"""The agent's part of a cell: its rates, and where it died."""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.evaluation import Evaluation, wilson_interval
from platform_env.agents.policy import Policy
from platform_env.agents.rollouts import Chooser, Purpose, Rollouts, seeded
from platform_env.agents.studies import training
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.differences.intervals import over_seeds
from platform_env.agents.studies.report import drawings
from platform_env.agents.trained import TrainedAgent
from platform_env.sim.batch import Batch
from platform_env.sim.records import OUTCOMES, TIMED_OUT, WON, Array

PLAINLY_ABLE = 0.5  # an agent that wins this often can beat the cell, whatever it does at 0 ms
FILMED_FROM = 40  # episodes, of which one of each outcome is shown


class _Attempts(NamedTuple):
    agent: Agent
    rollouts: dict[float, Rollouts]  # by timing error
    footings: Array  # at the headline error, where each episode last stood
    is_able: bool
    still_learning: bool = False


class _Followed(Agent):
    """Notes where each episode last stood, which tells the jump that a death belongs to."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self.is_random = agent, agent.is_random
        self.footings: list[Array] = []

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        choose = self._agent.chooser(batch, random)
        footings = np.tile(batch.level(0).spawn, (batch.size, 1)).astype(float)
        self.footings.append(footings)

        def follow(observations: Array, envs: Array) -> Array:
            standing = envs[batch.players["grounded"][envs]]
            footings[standing] = batch.feet()[standing]
            return choose(observations, envs)

        return follow


def measure(
    spec: CellSpec,
    cell: Cell,
    conditions: Conditions,
    shared: training.Trained | None,
    purpose: Purpose = Purpose.EVALUATION,
) -> Cell:
    """`cell` is the solver's. `shared` is the level's agent, if it has one."""
    if conditions.agent:
        tried = [_attempt(conditions.agent, spec, conditions, purpose)]
    else:
        tried = [
            _attempt_after_training(shared, index, spec, cell, conditions, purpose)
            for index in range(conditions.seeds or 1)
        ]
    able = [attempts for attempts in tried if attempts.is_able]
    counted, headline = able or tried, conditions.headline_ms
    rates = {
        ms: _pooled([attempts.rollouts[ms] for attempts in counted]) for ms in conditions.errors_ms
    }
    seed_rates = [Evaluation.of(attempts.rollouts[headline]).success_rate for attempts in tried]
    cell = dataclasses.replace(
        cell,
        rates=rates,
        seed_rates=seed_rates if conditions.seeds else [],
        still_learning=any(attempts.still_learning for attempts in tried),
        sights=cell.sights | _sights(counted[0], spec, conditions, purpose),
    )
    if not able and (cell.mark != "finer_frame_skip" or not rates[headline].success_rate):
        return _as_failure(cell)
    left_out = len(tried) - len(counted)
    why = f" {left_out} of {len(tried)} agents never learnt it, and are left out of the rate."
    return dataclasses.replace(
        cell,
        reason=cell.reason + why * bool(left_out),
        jumps=_with_deaths(cell.jumps, counted, headline),
        success_rate=rates[headline].success_rate,
        interval=rates[headline].interval,
        seconds_to_goal=rates[headline].seconds_to_goal,
        outcomes=rates[headline].outcomes,
    )


def _attempt_after_training(
    shared: training.Trained | None,
    index: int,
    spec: CellSpec,
    cell: Cell,
    conditions: Conditions,
    purpose: Purpose,
) -> _Attempts:
    def attempt(policy: Policy) -> _Attempts:
        agent = TrainedAgent("trained", policy, conditions.view)
        return _attempt(agent, spec, conditions, purpose)

    task = training.TrainingTask(spec.level, [spec.tuning], conditions, index)
    policy, _, settled = shared or training.train(task)
    attempts = attempt(policy)
    if cell.verdict == "beatable" and not cell.mark and not _wins_unerring(attempts.rollouts):
        attempts = attempt(training.train_further(task, policy))
    return attempts._replace(still_learning=not settled)


def _attempt(agent: Agent, spec: CellSpec, conditions: Conditions, purpose: Purpose) -> _Attempts:
    followed, rollouts = _Followed(agent), {}
    for ms in conditions.errors_ms:
        player = followed if ms == conditions.headline_ms else agent
        all_alike = not ms and agent.is_random is False
        episodes = 1 if all_alike else conditions.episodes
        config = conditions.config(spec.level, spec.tuning, ms)
        rollouts[ms] = player.play(config, episodes, seeded(conditions.seed, purpose))
    best = max(float(np.mean(each.outcomes == WON)) for each in rollouts.values())
    is_able = _wins_unerring(rollouts) or best >= PLAINLY_ABLE
    return _Attempts(agent, rollouts, np.vstack(followed.footings), is_able)


def _wins_unerring(rollouts: dict[float, Rollouts]) -> bool:
    return bool((rollouts[0].outcomes == WON).any())


def _as_failure(cell: Cell) -> Cell:
    if cell.verdict != "beatable" or cell.mark:
        return cell
    why = " The agent can't beat it even without timing error, so it has no rate."
    return dataclasses.replace(cell, mark="agent_failure", reason=cell.reason + why)


def _pooled(by_seed: list[Rollouts]) -> Evaluation:
    outcomes, seconds, ends, distinct = zip(*by_seed, strict=True)
    whole = Evaluation.of(
        Rollouts(np.concatenate(outcomes), np.concatenate(seconds), np.vstack(ends), sum(distinct))
    )
    rates = [float(np.mean(each == WON)) for each in outcomes]
    # The agents play the same random numbers, so their episodes count once.
    interval = over_seeds(rates, wilson_interval(whole.success_rate, distinct[0]))
    return dataclasses.replace(whole, interval=interval)


def _with_deaths(
    jumps: list[dict[str, Any]], counted: list[_Attempts], error_ms: float
) -> list[dict[str, Any]]:
    """Each jump of the route, with the share of episodes that died after standing nearest it."""
    if not jumps:
        return jumps
    outcomes = np.concatenate([attempts.rollouts[error_ms].outcomes for attempts in counted])
    footings = np.vstack([attempts.footings for attempts in counted])
    places = footings[(outcomes != WON) & (outcomes != TIMED_OUT)] @ (1, 1j)
    take_offs = np.array([complex(jump["x"], jump["y"]) for jump in jumps])
    places, counts = np.unique(places.round(), return_counts=True)
    deaths = np.bincount(abs(places[:, None] - take_offs).argmin(axis=1), counts, len(jumps))
    shares = (deaths / len(outcomes)).tolist()
    return [jump | {"deaths": share} for jump, share in zip(jumps, shares, strict=True)]


def _sights(
    attempts: _Attempts, spec: CellSpec, conditions: Conditions, purpose: Purpose
) -> dict[str, Any]:
    level, rollouts = spec.level, attempts.rollouts[conditions.headline_ms]
    outcomes, ends = rollouts.outcomes, rollouts.ends
    config = conditions.config(level, spec.tuning, conditions.headline_ms)
    count = min(FILMED_FROM, len(outcomes))
    replays = attempts.agent.record(config, count, seeded(conditions.seed, purpose))
    # A random agent's recorded episodes are not the counted ones, so ask each how it ended.
    firsts = np.unique(outcomes[:count], return_index=True)[1]
    films = {
        replays[first].last_scene().outcome or OUTCOMES[TIMED_OUT]: drawings.film(replays[first])
        for first in firsts
    }
    return {
        "episodes": len(outcomes),
        "deaths": drawings.spots(level, ends[(outcomes != WON) & (outcomes != TIMED_OUT)]),
        "stalls": drawings.spots(level, ends[outcomes == TIMED_OUT]),
        "films": films,
    }
