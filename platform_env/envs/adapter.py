"""What the Env, the VectorEnv and the SB3 VecEnv have in common."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces

from platform_env.envs.config import EnvConfig
from platform_env.errors import unknown
from platform_env.sim.records import OUTCOMES, WON

if TYPE_CHECKING:
    from platform_env.render import Viewer

RENDER_MODES = ["human", "rgb_array", "ansi"]


class Adapter:
    """Owns a batch and a viewer."""

    def __init__(self, size: int, render_mode: str | None, arguments: Mapping[str, Any]) -> None:
        self._viewers: dict[int, Viewer] = {}  # first, as Gymnasium 1.2 closes a refused batch
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise unknown("render_mode", render_mode, RENDER_MODES)
        self.render_mode = render_mode
        self._batch = EnvConfig.parse(arguments).make_batch(size)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_viewers": {}}

    def _observation_space(self) -> spaces.Box:
        observer = self._batch.observer
        if observer.is_pixels:
            return spaces.Box(0, 255, observer.shape, np.uint8)
        return spaces.Box(*observer.bounds.T.copy(), dtype=np.float32)

    def _metadata(self) -> dict[str, Any]:
        fps = self._batch.tunings[0]["fps"]
        shown = 1 if self.render_mode == "human" else self._batch.settings.frame_skip
        return {"render_modes": RENDER_MODES, "render_fps": max(round(fps / shown), 1)}

    def _last_info(self, env: int, outcome: int) -> dict[str, Any]:
        batch = self._batch
        info = {
            "is_success": outcome == WON,
            "outcome": OUTCOMES[outcome],
            "level": int(batch.level_ids[env]),
        }
        return info | {"tuning": batch.drawn_values(env)} if batch.settings.tuning_ranges else info

    def _render(self, env: int) -> Any:
        if self.render_mode is None:
            return None
        if env not in self._viewers:
            from platform_env.render import Viewer  # pygame is slow to import

            self._viewers[env] = Viewer(self.render_mode)
        return self._viewers[env].render(self._batch.scene(env))

    def _step_showing_every_frame(self, actions: Any) -> tuple[Any, Any, Any]:
        """`Batch.step`, with the first environment in the window."""
        total: Any = 0.0
        for _ in range(self._batch.settings.frame_skip):
            observations, rewards, outcomes = self._batch.step(actions, frames=1)
            total = total + rewards
            self._render(0)
        return observations, total, outcomes

    def _close_viewers(self) -> None:
        while self._viewers:
            self._viewers.popitem()[1].close()


def stream_from(generator: np.random.Generator) -> np.uint64:
    """The seed of one environment's compiled random numbers."""
    return generator.integers(2**64, dtype=np.uint64)


def streams_from(seeds: Sequence[int | None]) -> list[Any]:
    """As an Env would draw them after `reset(seed=...)`."""
    return [stream_from(np.random.default_rng(seed)) for seed in seeds]
