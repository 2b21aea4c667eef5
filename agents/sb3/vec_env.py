"""The native batch as a Stable-Baselines3 VecEnv."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env import VecEnv
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from platform_env.envs.adapter import Adapter, streams_from
from platform_env.envs.config import registered_arguments
from platform_env.sim.records import RUNNING, TIMED_OUT, WON, Array
from platform_env.validation import whole_number


class PlatformVecEnv(Adapter, VecEnv):
    """Resets on the step that ends an episode, and adds the infos of SB3's Monitor."""

    def __init__(self, num_envs: int, *, render_mode: str | None = None, **arguments: Any) -> None:
        Adapter.__init__(self, num_envs, render_mode, arguments)
        VecEnv.__init__(self, self._batch.size, self._observation_space(), self._action_space())
        self.metadata = self._metadata()
        self._batch.seed(self._batch.everyone, streams_from([None] * self.num_envs))
        self._returns = np.zeros(self.num_envs)
        self._lengths = np.zeros(self.num_envs, np.int64)
        self._made_at = time.time()

    def reset(self) -> Array:
        batch = self._batch
        if self._seeds[0] is not None:
            batch.seed(batch.everyone, streams_from(self._seeds))
        if all(options == self._options[0] for options in self._options):
            self._reset(batch.everyone, self._options[0])
        else:
            for env, options in enumerate(self._options):
                self._reset(np.array([env]), options, count=1)
        self._reset_seeds()
        self._reset_options()
        self._returns[:] = self._lengths[:] = 0
        self.reset_infos = self._infos.listed(batch.outcomes)
        return batch.observe()

    def step_async(self, actions: Array) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        observations, rewards, outcomes = self._step(self._actions)
        returns, lengths = self._returns + rewards, self._lengths + 1
        infos, ended = self._step_infos(outcomes), self._batch.ended
        for env, outcome in zip(ended.tolist(), outcomes[ended].tolist(), strict=True):
            infos[env] |= {
                "is_success": outcome == WON,
                "terminal_observation": observations[env].copy(),
                "TimeLimit.truncated": outcome == TIMED_OUT,
                "episode": {
                    "r": float(returns[env]),
                    "l": int(lengths[env]),
                    "t": time.time() - self._made_at,
                },
            }
        if len(ended):
            returns[ended] = lengths[ended] = 0
            self._restart(ended, observations)
        self._returns, self._lengths = returns, lengths
        return observations, rewards.astype(np.float32), outcomes != RUNNING, infos

    def _restart(self, envs: Array, observations: Array) -> None:
        super()._restart(envs, observations)
        self._renew_reset_infos(envs)

    def _renew_reset_infos(self, envs: Array) -> list[dict[str, Any]]:
        infos: list[dict[str, Any]] = self._infos.listed(self._batch.outcomes, envs)
        for env, info in zip(envs.tolist(), infos, strict=True):
            self.reset_infos[env] = info
        return infos

    def _step_infos(self, outcomes: Array) -> list[dict[str, Any]]:
        return list(self._infos.listed(outcomes))

    def render(self, mode: str | None = None) -> Any:
        return VecEnv.render(self, mode) if self.render_mode == "rgb_array" else self._render(0)

    def get_images(self) -> Sequence[Array | None]:
        return [self._render(env) for env in range(self.num_envs)]

    def close(self) -> None:
        self._close_viewers()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        if attr_name == "player":
            return [self._batch.player(env) for env in self._get_indices(indices)]
        if attr_name == "lives":
            return [int(self._batch.lives[env]) for env in self._get_indices(indices)]
        value = self._metadata() if attr_name == "metadata" else getattr(self, attr_name)
        return [value for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        raise AttributeError(f"can't set {attr_name}: give it to `reset` as an option.")

    def env_method(
        self, method_name: str, *arguments: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        envs = list(self._get_indices(indices))
        if method_name == "reset":
            return self._reset_some(self._batch.everyone[envs], *arguments, **keywords)
        if method_name != "render":
            raise AttributeError(f"the environments of a native batch have no {method_name}.")
        return [self._render(env) for env in envs]

    def _reset_some(
        self, envs: Array, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> list[tuple[Array, dict[str, Any]]]:
        """As `Env.reset` on each of them."""
        batch = self._batch
        if seed is not None:
            batch.seed(envs, streams_from([whole_number("seed", seed, 0, 2**64)]))
        self._reset(envs, options, count=1)
        self._returns[envs] = self._lengths[envs] = 0
        observations = np.empty((batch.size, *batch.observer.shape), batch.observer.dtype)
        batch.observe_into(observations, envs)
        return list(zip(observations[envs], self._renew_reset_infos(envs), strict=True))

    def env_is_wrapped(
        self,
        wrapper_class: type[gymnasium.Wrapper[Any, Any, Any, Any]],
        indices: VecEnvIndices = None,
    ) -> list[bool]:
        # We give Monitor's infos, which is what SB3 wants to know when it asks.
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]


def make_vec_env(
    env_id: str, num_envs: int, seed: int | None, arguments: dict[str, Any]
) -> PlatformVecEnv:
    envs = PlatformVecEnv(num_envs, **registered_arguments(env_id) | arguments)
    if seed is not None:
        envs.seed(whole_number("seed", seed, 0, 2**64))
    return envs
