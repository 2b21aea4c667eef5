"""A measurement by a trained or a fixed agent, which knows nothing of the route's jumps."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.policy import Policy
from platform_env.agents.rollouts import BATCH_SIZE, Chooser, Purpose, seeded
from platform_env.agents.studies import training
from platform_env.agents.studies.axes import Axis, scattered
from platform_env.agents.studies.conditions import TRAINED, Conditions
from platform_env.agents.studies.measurement import CellSpec, Jump, Measurement
from platform_env.agents.studies.measuring.tally import Played, tallied
from platform_env.agents.studies.solving import is_plainly_beatable
from platform_env.agents.trained import TrainedAgent
from platform_env.envs.config import EnvConfig
from platform_env.errors import InputError
from platform_env.expert.blame import nearest_jumps
from platform_env.sim.batch import Batch
from platform_env.sim.records import WON, Array
from platform_env.tuning import Tuning

PLAINLY_ABLE = 0.5  # a fixed agent that wins this often can beat the cell, whatever it does at 0 ms
NEARBY_TUNINGS = 40
MARGIN = 0.15  # of each range, beyond both ends: an agent is worst at the edge of what it knows
MAX_TRAINING_CELLS = 150  # more are thinned for training; the agent learns to fill in
TIGHT_SECONDS, TIGHT_WEIGHT = 0.125, 3  # a cell with so short a window gets more of the practice


class _Trial(NamedTuple):
    played: dict[float, Played]  # by timing error
    still_learning: bool = False

    def rate(self, error_ms: float) -> float:
        return float(np.mean(self.played[error_ms].rollouts.outcomes == WON))

    @property
    def best_rate(self) -> float:
        return max(map(self.rate, self.played))


class _Followed(Agent):
    """Notes where each episode last stood or jumped, which tells the jump behind a death."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self.is_random = agent, agent.is_random
        self.take_offs: list[Array] = []

    def adapt(self, config: EnvConfig) -> EnvConfig:
        return self._agent.adapt(config)

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        choose, players = self._agent.chooser(batch, random), batch.players
        places, before, jumped = batch.feet(), batch.feet(), players["jumped_frame"].copy()
        self.take_offs.append(places)

        def follow(observations: Array, envs: Array) -> Array:
            leapt = envs[players["jumped_frame"][envs] != jumped[envs]]
            standing = envs[players["grounded"][envs]]
            places[leapt] = before[leapt]
            before[:], jumped[:] = batch.feet(), players["jumped_frame"]
            places[standing] = before[standing]
            return choose(observations, envs)

        return follow


def shared_agent(
    solved: Sequence[tuple[CellSpec, Measurement]],
    axes: Sequence[Axis],
    conditions: Conditions,
    on_steps: Callable[[int], None] = lambda _: None,
) -> training.Trained:
    """For one level, trained on these cells and on the values near them that have a route."""
    (level, base, _), tunings = solved[0][0], []
    count = min(len(solved), MAX_TRAINING_CELLS)
    for spec, cell in (solved[index * len(solved) // count] for index in range(count)):
        is_tight = (cell.tightest_window or math.inf) < TIGHT_SECONDS * spec.tuning["fps"]
        tunings += [spec.tuning] * (TIGHT_WEIGHT if is_tight else 1)
    for values in scattered(axes, NEARBY_TUNINGS if axes else 0, MARGIN):
        with suppress(InputError):  # the margin may pass a key's limit
            tuning = Tuning(base, **values)
            if tuning not in tunings and is_plainly_beatable(level, tuning, conditions.frame_skip):
                tunings.append(tuning)
    return training.train(training.TrainingTask(level, tunings, conditions), on_steps)


def by_agents(
    spec: CellSpec,
    cell: Measurement,
    conditions: Conditions,
    shared: training.Trained | None,
    purpose: Purpose,
) -> Measurement:
    """`cell` is the solver's. `shared` is the level's agent, if it has one."""
    headline = conditions.headline_ms
    if conditions.agent:
        tried = [_try(conditions.agent, spec, cell, conditions, purpose)]
        able = [each for each in tried if each.rate(0) or each.best_rate >= PLAINLY_ABLE]
    else:
        tried = [
            _try_after_training(shared, index, spec, cell, conditions, purpose)
            for index in range(conditions.seeds or 1)
        ]
        able = [each for each in tried if each.best_rate]
    counted = able or tried
    cell = replace(
        tallied(cell, spec.level, conditions, [each.played for each in counted]),
        seed_rates=[each.rate(headline) for each in tried] if conditions.seeds else [],
        still_learning=any(each.still_learning for each in tried),
    )
    if not able and (cell.mark != "finer_frame_skip" or not cell.rates[headline].success_rate):
        return _as_failure(cell)
    left_out = len(tried) - len(counted)
    why = f" {left_out} of {len(tried)} agents never learnt it, and are left out of the rate."
    cell = replace(cell, reason=cell.reason + why * bool(left_out))
    return cell.with_headline(headline)


def _try_after_training(
    shared: training.Trained | None,
    index: int,
    spec: CellSpec,
    cell: Measurement,
    conditions: Conditions,
    purpose: Purpose,
) -> _Trial:
    def attempt(policy: Policy) -> _Trial:
        return _try(TrainedAgent(TRAINED, policy, conditions.view), spec, cell, conditions, purpose)

    task = training.TrainingTask(spec.level, [spec.tuning], conditions, index)
    policy, _, settled = shared or training.train(task)
    trial = attempt(policy)
    if cell.verdict == "beatable" and not cell.mark and not trial.rate(0):
        trial = attempt(training.train_further(task, policy))
    return trial._replace(still_learning=not settled)


def _try(
    agent: Agent, spec: CellSpec, cell: Measurement, conditions: Conditions, purpose: Purpose
) -> _Trial:
    played = {}
    for ms in conditions.errors_ms:
        episodes = 1 if not ms and agent.is_random is False else conditions.episodes  # all alike
        config = conditions.config(spec.level, spec.tuning, ms)
        played[ms] = _play(agent, config, episodes, seeded(conditions.seed, purpose), cell.jumps)
    return _Trial(played)


def _play(
    agent: Agent,
    config: EnvConfig,
    episodes: int,
    seed: np.random.SeedSequence,
    jumps: list[Jump],
) -> Played:
    # A random agent repeats its episodes only in a batch of the same size.
    recorded = cache(lambda: agent.record(config, min(episodes, BATCH_SIZE), seed))
    followed = _Followed(agent)
    rollouts = followed.play(config, episodes, seed)
    blamed = nearest_jumps(np.vstack(followed.take_offs), jumps, math.inf)
    return Played(rollouts, blamed, lambda episode: recorded()[episode])


def _as_failure(cell: Measurement) -> Measurement:
    if cell.verdict != "beatable" or cell.mark:
        return cell
    why = " The agent can't beat it even without timing error, so it has no rate."
    return replace(cell, mark="agent_failure", reason=cell.reason + why)
