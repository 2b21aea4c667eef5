"""The environment as the learner sees it."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env.base_vec_env import VecEnvStepReturn

from platform_env.agents.pictures import ON, PictureFeatures, Sight
from platform_env.agents.policy import Features
from platform_env.agents.sb3.vec_env import PlatformVecEnv
from platform_env.agents.training.guide import Guide
from platform_env.agents.training.settings import TrainingSettings
from platform_env.envs.config import EnvConfig
from platform_env.sim.actions import MIRRORED
from platform_env.sim.records import TIMED_OUT, Array
from platform_env.sim.reward import FULL_PROGRESS

SUCCESS_SMOOTHING = 0.002


class TrainingEnv(PlatformVecEnv):
    """Gives features in place of observations, guides the starts, and adjusts the reward."""

    def __init__(
        self,
        config: EnvConfig,
        settings: TrainingSettings,
        features: Features | PictureFeatures,
        guide: Guide | None,
    ) -> None:
        super().__init__(settings.num_envs, **config.arguments())
        self._features, self._guide, self._death_penalty = features, guide, settings.death_penalty
        self._sight: Sight | None = None
        if isinstance(features, PictureFeatures):  # whose convolutions are the learner's
            self._sight = features.sight(self._batch)
            self.observation_space = gymnasium.spaces.Box(0, ON, (features.row_size,), np.uint8)
        else:
            self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (features.size,))
        self._last_inputs: dict[int, Array] = {}  # of the episodes that have just run out of time
        self._patience_seconds = settings.patience_seconds if self._batch.settings.shaped else 0
        self._fading = settings.fading if self._batch.settings.shaped else 0
        self._best_returns = np.zeros(self.num_envs)
        if guide and self._batch.settings.shaped:
            guide.shape_reward(self._batch)
        self._success = 0.0  # a running mean over episodes
        self.on_step: Callable[[], None] = lambda: None
        self.step_seconds: float = 1 / self._metadata()["render_fps"]

    def reset(self) -> Array:
        observations = super().reset()
        self._restart(self._batch.everyone, observations)
        return self._as_features(observations)

    def step_async(self, actions: Array) -> None:
        super().step_async(np.where(self._mirrored, MIRRORED[actions], actions))

    def step_wait(self) -> VecEnvStepReturn:
        self.on_step()
        lives = self._batch.lives
        before, self._lives_left = lives.copy(), lives
        observations, rewards, dones, infos = super().step_wait()
        # Progress shows the way, but pays for a near miss almost as for a win.
        won = np.array([info.get("is_success", False) for info in infos])
        rewards += self._fading * self._success * (won * (FULL_PROGRESS + 1) - rewards)
        # Caution is for an agent that can win: before that, it would learn to stand still.
        rewards -= self._death_penalty * self._success * (before - self._lives_left)
        for env in np.flatnonzero(dones).tolist():
            self._success += SUCCESS_SMOOTHING * (infos[env]["is_success"] - self._success)
            if infos[env]["TimeLimit.truncated"]:
                infos[env]["terminal_observation"] = self._last_inputs[env]
        if self._patience_seconds:
            self._cut_short_the_stuck()
        return self._as_features(np.asarray(observations)), rewards, dones, infos

    def _step_infos(self, outcomes: Array) -> list[dict[str, Any]]:
        """The learner reads only those of an episode's end."""
        return [{} for _ in range(self.num_envs)]

    def _report_lacks(self, config: EnvConfig) -> None:
        """They are among the notes that training starts with."""

    def _as_features(self, observations: Array) -> Array:
        inputs = self._inputs(observations, self._batch.everyone)
        self._mirrored = self._features.mirrored(inputs if self._sight else observations)
        return inputs

    def _inputs(self, observations: Array, envs: Array) -> Array:
        return self._sight(observations, envs) if self._sight else self._features(observations)

    def _cut_short_the_stuck(self) -> None:
        """Each new best return moves the episode's time limit to a while from now."""
        batch = self._batch
        gained = (self._returns > self._best_returns + 0.05) | (self._lengths == 0)
        self._best_returns[gained] = self._returns[gained]
        limits = batch.players["frame"] + self._patience_seconds * batch.physics["fps"]
        batch.set_frame_limits(gained, limits[gained])

    def _restart(self, envs: Array, observations: Array) -> None:
        self._lives_left = self._batch.lives.copy()
        if len(late := envs[self._batch.outcomes[envs] == TIMED_OUT]):
            self._last_inputs = dict(zip(late, self._inputs(observations[late], late), strict=True))
        if self._sight:
            self._sight.forget(envs)
        if self._guide:
            self._guide.restart(self._batch, envs)
        else:
            self._batch.restart(envs)
        self._batch.observe_into(observations, envs)
