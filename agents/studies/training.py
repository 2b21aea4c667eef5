"""A study's agents: `train`'s recipe, run until they stop improving.

Every limit counts steps, not seconds: a seed gives the same agent however busy the machine is.
"""

import dataclasses
from collections.abc import Callable
from typing import NamedTuple

from platform_env.agents.policy import Policy
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.solving import is_plainly_beatable
from platform_env.agents.training.evaluator import Evaluator
from platform_env.agents.training.guide import find_routes
from platform_env.agents.training.loop import Limits, Loop, Plateau, Rule, learners
from platform_env.agents.training.plan import Plan
from platform_env.agents.training.settings import load_settings
from platform_env.levels import Level
from platform_env.tuning import Tuning

GAIN = 0.01  # a rate that rises by less has not improved
PATIENCE_STEPS = 500_000  # for one tuning; twice that for several
PATIENCE_SHARE = 0.4  # of the steps so far, if that is more
PERFECT = 0.995
FURTHER_STEPS = 1_000_000
LOOSENING = 0.5  # of a trained agent's logits, so that it tries other actions again


class TrainingTask(NamedTuple):
    level: Level
    tunings: list[Tuning]  # one that is repeated is met more often
    conditions: Conditions
    number: int = 0  # among the agents with this task


class Trained(NamedTuple):
    policy: Policy
    steps: int
    settled: bool  # or else the steps ran out first


def train(
    task: TrainingTask,
    on_steps: Callable[[int], None] = lambda _: None,
    start: Policy | None = None,
) -> Trained:
    level, tunings, conditions, number = task
    # Play without error is the easiest to learn, and the headline matters most.
    errors = [*conditions.errors_ms, *conditions.errors_ms[1:], conditions.headline_ms]
    config = conditions.config(level, tunings, errors).replace(reward="shaped")
    # Tunings with no route at this frame skip are trained on too, but without a guide.
    has_route = (is_plainly_beatable(level, tuning, conditions.frame_skip) for tuning in tunings)
    routes = find_routes(config)[0] if any(has_route) else {}
    plan = Plan.of(config, load_settings("sweep"), routes, conditions.seed, number, start)

    evaluator = Evaluator(config, plan.settings, plan.seed)
    loop = Loop(evaluator, Limits(conditions.steps), lambda _, check: on_steps(check.steps))
    rules: dict[str, Rule] = {
        "perfect": lambda check: check.success_rate >= PERFECT,
        "plateau": Plateau(GAIN, PATIENCE_STEPS * min(len(set(tunings)), 2), PATIENCE_SHARE),
    }
    with learners() as make_learner:
        learner = make_learner(plan)
        if start:  # so that it is kept, unless a later one is better
            loop.check(learner)
        stopped_by = loop.run(learner, rules)
    return Trained(evaluator.best.policy, loop.steps, settled=stopped_by in rules)


def train_further(task: TrainingTask, policy: Policy) -> Policy:
    """For one tuning, which the policy can't beat without timing error."""
    *hidden, (weight, bias) = policy.actor
    start = dataclasses.replace(policy, actor=[*hidden, (weight * LOOSENING, bias * LOOSENING)])
    briefly = dataclasses.replace(task.conditions, steps=min(FURTHER_STEPS, task.conditions.steps))
    return train(task._replace(conditions=briefly), start=start).policy
