"""The native Gymnasium VectorEnv."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from platform_env.envs.adapter import RENDER_MODES, Adapter, streams_from
from platform_env.envs.infos import masked
from platform_env.errors import InputError, unknown
from platform_env.sim.batch import Snapshot
from platform_env.sim.records import RUNNING, TIMED_OUT, Array
from platform_env.validation import whole_number


class PlatformVectorEnv(Adapter, VectorEnv[Array, Array, Array]):
    """`num_envs` copies of PlatformEnv, stepped in one call into compiled code."""

    metadata = {  # noqa: RUF012 (as gymnasium's VectorEnv)
        "render_modes": RENDER_MODES,
        "autoreset_mode": AutoresetMode.NEXT_STEP,
    }

    def __init__(
        self,
        num_envs: int = 1,
        *,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        disable_env_checker: bool | None = None,  # as `gym.make` takes; a batch has no checker
        **arguments: Any,
    ) -> None:
        super().__init__(num_envs, render_mode, arguments)
        self.num_envs = self._batch.size
        modes = [mode.value for mode in AutoresetMode]
        if autoreset_mode not in (*AutoresetMode, *modes):
            raise unknown("autoreset_mode", autoreset_mode, modes)
        self.autoreset_mode = AutoresetMode(autoreset_mode)
        self.metadata = self._metadata() | {"autoreset_mode": self.autoreset_mode}
        self.single_observation_space = self._observation_space()
        self.single_action_space = self._action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._seeded = np.zeros(self.num_envs, bool)

    @property
    def lives(self) -> Array:
        """How many each environment has left, counting the one being played."""
        return self._batch.lives.astype(np.int64)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Array, dict[str, Any]]:
        batch, options = self._batch, dict(options or {})
        mask = np.asarray(options.pop("reset_mask", np.ones(self.num_envs, bool)))
        if mask.shape != (self.num_envs,) or mask.dtype != bool:
            raise InputError(f"reset_mask must be {self.num_envs} booleans.")
        seeds = self._seeds(seed)
        envs = np.flatnonzero(mask)
        unseeded = [env for env in envs.tolist() if seeds[env] is not None or not self._seeded[env]]
        batch.seed(np.array(unseeded, int), streams_from([seeds[env] for env in unseeded]))
        self._seeded[unseeded] = True
        self._reset(envs, options)
        if self.render_mode == "human":
            self.render()
        return batch.observe(), self._infos.at_reset()

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        batch = self._batch
        waiting = batch.ended
        observations, rewards, outcomes = self._step(actions)
        if self.autoreset_mode is AutoresetMode.NEXT_STEP and len(waiting):
            outcomes[waiting] = RUNNING
            self._restart(waiting, observations)
        ended, truncated = outcomes != RUNNING, outcomes == TIMED_OUT
        if self.autoreset_mode is AutoresetMode.SAME_STEP and len(batch.ended):
            finals = np.full(self.num_envs, None, object)
            for env in batch.ended:
                finals[env] = observations[env].copy()
            final_info = self._infos.arrays(outcomes, only_ended=True)
            self._restart(batch.ended, observations)
            last = masked({"final_obs": finals, "final_info": final_info}, ended)
            infos = self._infos.arrays(batch.outcomes) | last
        else:
            infos = self._infos.arrays(outcomes)
        return observations, rewards, ended ^ truncated, truncated, infos

    def observe(self) -> Array:
        """The observations of the present state, as after `set_state`."""
        return self._batch.observe()

    def render(self) -> Any:
        if self.render_mode in (None, "human"):
            return self._render(0)
        return tuple(self._render(env) for env in range(self.num_envs))

    def close_extras(self, **kwargs: Any) -> None:
        self._close_viewers()

    def get_state(self, index: int | None = None) -> Snapshot:
        """Of the whole batch, or of one environment."""
        last = self.num_envs - 1
        return self._batch.snapshot(
            None if index is None else whole_number("index", index, 0, last)
        )

    def set_state(self, state: Snapshot, indices: int | Sequence[int] | None = None) -> None:
        """One environment's snapshot goes into each of `indices`, which are all by default."""
        envs = None
        if indices is not None:
            last, given = self.num_envs - 1, np.ravel(indices).tolist()
            envs = np.unique([whole_number("an index", each, 0, last) for each in given]).astype(
                int
            )
        self._restore(state, envs)
        self._seeded[slice(None) if envs is None else envs] = True

    def _seeds(self, seed: int | Sequence[int | None] | None) -> Sequence[int | None]:
        if seed is None:
            return [None] * self.num_envs
        for each in seed if isinstance(seed, Iterable) else [seed]:
            if each is not None and not (isinstance(each, int | np.integer) and each >= 0):
                raise InputError(f"a seed must be a whole number from 0 up, not {each!r}.")
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            return range(int(seed), int(seed) + self.num_envs)
        if len(seed) != self.num_envs:
            raise InputError(f"give one seed, or one for each of {self.num_envs} environments.")
        return seed
