"""A cell as played by a trained or a fixed agent, which knows nothing of the route's jumps."""

import dataclasses
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.policy import Policy
from platform_env.agents.rollouts import BATCH_SIZE, Chooser, Purpose, seeded
from platform_env.agents.studies import training
from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import TRAINED, Conditions
from platform_env.agents.studies.measuring.tally import Played, tallied
from platform_env.agents.trained import TrainedAgent
from platform_env.envs.config import EnvConfig
from platform_env.replay import Replay
from platform_env.sim.batch import Batch
from platform_env.sim.records import WON, Array

PLAINLY_ABLE = 0.5  # a fixed agent that wins this often can beat the cell, whatever it does at 0 ms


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


def by_agents(
    spec: CellSpec,
    cell: Cell,
    conditions: Conditions,
    shared: training.Trained | None,
    purpose: Purpose = Purpose.EVALUATION,
) -> Cell:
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
    cell = dataclasses.replace(
        tallied(cell, spec.level, conditions, [each.played for each in counted]),
        seed_rates=[each.rate(headline) for each in tried] if conditions.seeds else [],
        still_learning=any(each.still_learning for each in tried),
    )
    if not able and (cell.mark != "finer_frame_skip" or not cell.rates[headline].success_rate):
        return _as_failure(cell)
    left_out = len(tried) - len(counted)
    why = f" {left_out} of {len(tried)} agents never learnt it, and are left out of the rate."
    cell = dataclasses.replace(cell, reason=cell.reason + why * bool(left_out))
    return cell.with_headline(headline)


def _try_after_training(
    shared: training.Trained | None,
    index: int,
    spec: CellSpec,
    cell: Cell,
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
    agent: Agent, spec: CellSpec, cell: Cell, conditions: Conditions, purpose: Purpose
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
    jumps: list[dict[str, Any]],
) -> Played:
    def replays(chosen: Sequence[int]) -> list[Replay]:
        # A random agent repeats its episodes only in a batch of the same size.
        count = max(chosen) + 1 if agent.is_random is False else min(episodes, BATCH_SIZE)
        recorded = agent.record(config, count, seed)
        return [recorded[episode] for episode in chosen]

    followed = _Followed(agent)
    rollouts = followed.play(config, episodes, seed)
    return Played(rollouts, _nearest_jumps(np.vstack(followed.take_offs), jumps), replays)


def _nearest_jumps(places: Array, jumps: list[dict[str, Any]]) -> Array:
    if not jumps:
        return np.full(len(places), -1)
    take_offs = np.array([complex(jump["x"], jump["y"]) for jump in jumps])
    distinct, which = np.unique((places @ (1, 1j)).round(), return_inverse=True)
    return np.asarray(abs(distinct[:, None] - take_offs).argmin(axis=1)[which])


def _as_failure(cell: Cell) -> Cell:
    if cell.verdict != "beatable" or cell.mark:
        return cell
    why = " The agent can't beat it even without timing error, so it has no rate."
    return dataclasses.replace(cell, mark="agent_failure", reason=cell.reason + why)
