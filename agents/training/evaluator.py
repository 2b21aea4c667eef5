"""Checking a learner from the true spawn, and keeping its best policy."""

from typing import NamedTuple

from platform_env.agents.evaluation import Evaluation
from platform_env.agents.policy import Policy
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.runs import Check
from platform_env.agents.trained import TrainedAgent
from platform_env.agents.training.settings import TrainingSettings
from platform_env.envs.config import EnvConfig
from platform_env.replay import Replay

CONFIRMATION_EPISODES = 1000
# These two keep checks to about a tenth of the time. A batch's step costs as much as so many more.
STEPS_PER_PLAYED_SECOND = 6
OVERHEAD_EPISODES = 30
MAX_CHECKPOINTS = 24


class Checkpoint(NamedTuple):
    check: Check
    policy: Policy


class Evaluator:
    def __init__(self, config: EnvConfig, settings: TrainingSettings, seed: int) -> None:
        self._config, self._seed = config.held_out(), seed
        self._episodes, self._least_steps = settings.check_episodes, settings.check_steps
        self.checkpoints: list[Checkpoint] = []  # thinned as they grow; the last is the newest
        self.best: Checkpoint  # set by the first check
        self.next_due = self._least_steps  # in steps, not seconds, so that a seed repeats its run

    @property
    def newest(self) -> Checkpoint:
        return self.checkpoints[-1]

    def examine(self, policy: Policy, steps: int, seconds: float) -> Check:
        rollouts = _agent(policy).play(
            self._config, self._episodes, seeded(self._seed, Purpose.CHECK)
        )
        if rollouts.distinct < self._episodes:
            self._episodes = rollouts.distinct  # the others only repeat these
        check = Check(steps, round(seconds, 2), Evaluation.of(rollouts).success_rate)
        if len(self.checkpoints) == MAX_CHECKPOINTS:
            self.checkpoints = self.checkpoints[::2]
        self.checkpoints.append(Checkpoint(check, policy))
        if len(self.checkpoints) == 1 or check.success_rate >= self.best.check.success_rate:
            self.best = self.newest
        played = rollouts.seconds.sum() + OVERHEAD_EPISODES * rollouts.seconds.max()
        wait = max(STEPS_PER_PLAYED_SECOND * played, steps / 25, self._least_steps)
        self.next_due = steps + int(wait)
        return check

    def confirms(self, target: float) -> bool:
        """Whether the newest policy is clearly at the target, and not just lucky in its check."""
        newest = self.newest
        if newest.check.success_rate < target:
            return False
        again = self.evaluate(newest.policy, Purpose.CONFIRMATION)
        exact = again.distinct_episodes < again.episodes or again.success_rate == 1
        confirmed = (again.success_rate if exact else again.interval[0]) >= target
        self.best = newest if confirmed else self.best
        return confirmed

    def evaluate(self, policy: Policy, purpose: Purpose) -> Evaluation:
        seed = seeded(self._seed, purpose)
        return Evaluation.of(_agent(policy).play(self._config, CONFIRMATION_EPISODES, seed))

    def attempt(self, policy: Policy) -> Replay:
        return _agent(policy).record(self._config, 1, seeded(self._seed, Purpose.EVALUATION))[0]


def _agent(policy: Policy) -> TrainedAgent:
    return TrainedAgent("in training", policy)
