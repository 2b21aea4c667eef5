"""Training a study's agents until they stop improving, so that a rate measures the tuning.

Every limit counts steps, not seconds: a seed gives the same agent however busy the machine is.
"""

import dataclasses
import math
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from platform_env.agents.extras import needing_extra
from platform_env.agents.policy import Features, Layers, Policy
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.solving import is_plainly_beatable
from platform_env.agents.trained import TrainedAgent
from platform_env.agents.training.features import choose_features
from platform_env.agents.training.guide import Guide, find_routes
from platform_env.agents.training.plan import Plan
from platform_env.agents.training.settings import load_settings
from platform_env.envs.config import EnvConfig
from platform_env.levels import Level
from platform_env.sim.observations import tuning_view
from platform_env.sim.records import WON
from platform_env.tuning import Tuning

CHECK_EVERY_STEPS = 125_000  # or every tenth of the steps so far
CHECK_EPISODES = 1000
GAIN = 0.01  # a rate that rises by less has not improved
PATIENCE_STEPS = 500_000  # for one tuning; twice that for several
PATIENCE_SHARE = 0.4  # of the steps so far, if that is more
PERFECT = 0.995
AVERAGING = 0.15  # the share of each update's weights in the agent that plays
FURTHER_STEPS = 1_000_000
WINS_ALONE_FROM = (0.1, 0.5, 0.8)  # rates
LOOSENING = 0.5
TUNING_SPREAD = 0.5  # the standard deviation that each varied number is scaled to


class TrainingTask(NamedTuple):
    level: Level
    tunings: list[Tuning]  # one that is repeated is met more often
    conditions: Conditions
    number: int = 0  # among the agents with this task

    @property
    def config(self) -> EnvConfig:
        errors = self.conditions.errors_ms
        # Play without error is the easiest to learn, and the headline matters most.
        weighted = [*errors, *errors[1:], self.conditions.headline_ms]
        return self.conditions.config(self.level, self.tunings, weighted)


class Trained(NamedTuple):
    policy: Policy
    steps: int
    settled: bool  # or else the steps ran out first


def train(task: TrainingTask, on_steps: Callable[[int], None] = lambda _: None) -> Trained:
    patience = PATIENCE_STEPS * min(len(set(task.tunings)), 2)
    best_rate, mark, marked_at = -1.0, 0.0, 0
    for steps, policy, rate in _course(task):
        on_steps(steps)
        if rate >= best_rate:
            best, best_rate = policy, rate
        if rate >= mark + GAIN or rate < GAIN:  # no wins yet is no plateau
            mark, marked_at = rate, steps
        if rate >= PERFECT or steps - marked_at >= max(patience, PATIENCE_SHARE * steps):
            return Trained(best, steps, settled=True)
    return Trained(best, steps, settled=False)


def train_further(task: TrainingTask, policy: Policy) -> Policy:
    """For one tuning, which the policy can't beat without timing error."""

    def score(candidate: Policy) -> tuple[float, float]:
        unerring = _rate(candidate, task, 1, timing_error_ms=0)
        return unerring, _rate(candidate, task, CHECK_EPISODES)

    best, best_score = policy, score(policy)
    steps = min(FURTHER_STEPS, task.conditions.steps)
    for _, candidate in _learning(task, _loosened(policy), steps):
        new_score, was = score(candidate), best_score
        if new_score > best_score:
            best, best_score = candidate, new_score
        if was[0] and new_score[1] < was[1] + GAIN:
            break
    return best


def _course(task: TrainingTask) -> Iterator[tuple[int, Policy, float]]:
    """The steps, policy and rate at each check. Progress is rewarded first, and then only wins.

    Progress finds the way quickly. But it pays for a jump that falls just short, so it teaches
    early presses, and haste. On a long level wins may be too rare to learn from at first: then
    the agent that was rewarded for progress goes on, and tries again at a higher rate.
    """
    budget, spent, thresholds = task.conditions.steps, 0, iter(WINS_ALONE_FROM)
    threshold = next(thresholds)
    for led, policy in _learning(task, None, budget):
        yield led + spent, policy, (rate := _rate(policy, task, CHECK_EPISODES))
        if rate >= threshold:
            # A critic that still expected progress would make waiting look better than trying.
            start = _loosened(dataclasses.replace(policy, critic=_scaled(policy.critic, 0)))
            before, threshold = spent, next(thresholds, math.inf)
            for steps, bolder in _learning(task, start, budget - led - spent):
                spent = before + steps
                yield led + spent, bolder, (new_rate := _rate(bolder, task, CHECK_EPISODES))
                if new_rate < rate / 2:
                    break
        if led + spent >= budget:
            return


def _loosened(policy: Policy) -> Policy:
    """With the same likeliest actions, but trying others again."""
    return dataclasses.replace(policy, actor=_scaled(policy.actor, LOOSENING))


def _scaled(layers: Layers, factor: float) -> Layers:
    *hidden, (weight, bias) = layers
    return [*hidden, (weight * factor, bias * factor)]


def _rate(policy: Policy, task: TrainingTask, episodes: int, **changes: Any) -> float:
    agent, seed = TrainedAgent("in training", policy), task.conditions.seed
    rollouts = agent.play(task.config.replace(**changes), episodes, seeded(seed, Purpose.CHECK))
    return float(np.mean(rollouts.outcomes == WON))


def _learning(task: TrainingTask, start: Policy | None, steps: int) -> Iterator[tuple[int, Policy]]:
    """The steps and the policy at each check. Averaging the weights takes out PPO's jitter."""
    with needing_extra("train"):
        from platform_env.agents.sb3.learner import Learner, lean_torch
    with lean_torch():
        learner = Learner(_plan(task, start))
        average, due = learner.policy().actor, CHECK_EVERY_STEPS
        while learner.steps < steps:
            learner.update()
            newest = learner.policy()
            average = _blended(average, newest.actor)
            if learner.steps >= min(due, steps):
                due = learner.steps + max(CHECK_EVERY_STEPS, learner.steps // 10)
                yield learner.steps, dataclasses.replace(newest, actor=average)


def _blended(average: Layers, newest: Layers) -> Layers:
    return [
        (weight + AVERAGING * (new_weight - weight), bias + AVERAGING * (new_bias - bias))
        for (weight, bias), (new_weight, new_bias) in zip(average, newest, strict=True)
    ]


def _plan(task: TrainingTask, start: Policy | None) -> Plan:
    level, tunings, conditions, number = task
    config = task.config.replace(reward="sparse" if start else "shaped")
    settings = load_settings("sweep")
    random = np.random.default_rng(seeded(conditions.seed, Purpose.TRAINING).spawn(number + 1)[-1])
    # Tunings with no route at this frame skip are trained on too, but without a guide.
    has_route = (is_plainly_beatable(level, tuning, conditions.frame_skip) for tuning in tunings)
    routes = find_routes(config)[0] if any(has_route) else {}
    return Plan(
        config,
        settings,
        conditions.seed,
        int(random.integers(2**31)),
        start or _features(config, random),
        Guide(routes, settings.guided_share, random),
        curve=[],
    )


def _features(config: EnvConfig, random: np.random.Generator) -> Features:
    """A network would hardly notice a small range of one number, unless that is stretched."""
    features, batch = choose_features(config, random), config.make_batch(1000)
    batch.start(batch.everyone)
    spread = batch.observe()[:, -tuning_view.SIZE :].std(axis=0, dtype=np.float64)
    scale = features.scale.copy()
    scale[-tuning_view.SIZE :] = (spread > 0) * TUNING_SPREAD / np.maximum(spread, 1e-3)
    return dataclasses.replace(features, scale=scale)
