"""Training a study's agents until they stop improving, so that a rate measures the tuning.

Every limit counts steps, not seconds: a seed gives the same agent however busy the machine is.
"""

import dataclasses
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from platform_env.agents.policy import Features, Layers, Policy
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.runs import Check
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.solving import is_plainly_beatable
from platform_env.agents.trained import TrainedAgent
from platform_env.agents.training.evaluator import Checkpoint, Evaluator
from platform_env.agents.training.features import choose_features
from platform_env.agents.training.guide import Guide, find_routes
from platform_env.agents.training.loop import Limits, Loop, Plateau, Rule, learners
from platform_env.agents.training.plan import Plan
from platform_env.agents.training.settings import load_settings
from platform_env.envs.config import EnvConfig
from platform_env.levels import Level
from platform_env.sim.records import WON
from platform_env.tuning import Tuning

GAIN = 0.01  # a rate that rises by less has not improved
PATIENCE_STEPS = 500_000  # for one tuning; twice that for several
PATIENCE_SHARE = 0.4  # of the steps so far, if that is more
PERFECT = 0.995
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
    """Progress is rewarded first, and then only wins.

    Progress finds the way quickly. But it pays for a jump that falls just short, so it teaches
    early presses, and haste. On a long level wins may be too rare to learn from at first: then
    the agent that was rewarded for progress goes on, and tries again at a higher rate.
    """
    plateau = Plateau(GAIN, PATIENCE_STEPS * min(len(set(task.tunings)), 2), PATIENCE_SHARE)
    settling: dict[str, Rule] = {"perfect": _reaches(PERFECT), "plateau": plateau}
    plan, budget = _plan(task, None), task.conditions.steps
    evaluator = Evaluator(plan.config, plan.settings, plan.seed)
    loop = Loop(evaluator, Limits(budget), lambda _, check: on_steps(check.steps))
    with learners() as make_learner:
        led_by_progress = make_learner(plan)
        for threshold in (*WINS_ALONE_FROM, math.inf):
            stopped_by = loop.run(led_by_progress, settling | {"winning": _reaches(threshold)})
            if stopped_by != "winning" or loop.steps >= budget:
                break
            check, policy = evaluator.newest
            # A critic that still expected progress would make waiting look better than trying.
            start = _loosened(dataclasses.replace(policy, critic=_scaled(policy.critic, 0)))
            rules = settling | {"collapsed": _falls_below(check.success_rate / 2)}
            stopped_by = loop.run(make_learner(_plan(task, start)), rules)
            if stopped_by != "collapsed" or loop.steps >= budget:
                break
    return Trained(evaluator.best.policy, loop.steps, settled=stopped_by in settling)


def train_further(task: TrainingTask, policy: Policy) -> Policy:
    """For one tuning, which the policy can't beat without timing error."""
    plan = _plan(task, _loosened(policy))
    evaluator = Evaluator(plan.config, plan.settings, plan.seed)
    unerring, seed = plan.config.replace(timing_error_ms=0), seeded(plan.seed, Purpose.CHECK)

    def score(checkpoint: Checkpoint) -> tuple[bool, float]:
        played = TrainedAgent("in training", checkpoint.policy).play(unerring, 1, seed)
        return played.outcomes[0] == WON, checkpoint.check.success_rate

    evaluator.examine(policy, 0, 0.0)
    best, best_score = policy, score(evaluator.newest)

    def has_settled(check: Check) -> bool:
        nonlocal best, best_score
        (could_win, rate), new_score = best_score, score(evaluator.newest)
        if new_score > best_score:
            best, best_score = evaluator.newest.policy, new_score
        return could_win and check.success_rate < rate + GAIN

    loop = Loop(evaluator, Limits(min(FURTHER_STEPS, task.conditions.steps)))
    with learners() as make_learner:
        loop.run(make_learner(plan), {"settled": has_settled})
    return best


def _reaches(rate: float) -> Rule:
    return lambda check: check.success_rate >= rate


def _falls_below(rate: float) -> Rule:
    return lambda check: check.success_rate < rate


def _loosened(policy: Policy) -> Policy:
    """With the same likeliest actions, but trying others again."""
    return dataclasses.replace(policy, actor=_scaled(policy.actor, LOOSENING))


def _scaled(layers: Layers, factor: float) -> Layers:
    *hidden, (weight, bias) = layers
    return [*hidden, (weight * factor, bias * factor)]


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
    slots = batch.observer.tuning_slots
    spread = batch.observe()[:, slots].std(axis=0, dtype=np.float64)
    scale = features.scale.copy()
    scale[slots] = (spread > 0) * TUNING_SPREAD / np.maximum(spread, 1e-3)
    return dataclasses.replace(features, scale=scale)
