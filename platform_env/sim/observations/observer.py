"""Putting an observation together from the views that the settings ask for."""

import numpy as np

from platform_env.sim import kernels
from platform_env.sim.jit.compiling import PARALLEL_FROM, without_dispatch
from platform_env.sim.observations import pixel_view, sensor_view, state_view, tuning_view
from platform_env.sim.records import Array, EnvArrays, World
from platform_env.sim.settings import Settings

_observe_states = without_dispatch(kernels.observe_states)
_observe_tuning = without_dispatch(tuning_view.observe_tuning)
# Each for a small batch, and for a large one.
_SENSORS = (sensor_view.observe_sensors, sensor_view.observe_sensors_in_parallel)
_PIXELS = (pixel_view.observe_pixels, pixel_view.observe_pixels_in_parallel)
_observe_sensors = tuple(map(without_dispatch, _SENSORS))
_observe_pixels = tuple(map(without_dispatch, _PIXELS))


class Observer:
    def __init__(self, settings: Settings) -> None:
        self._sensors = settings.observation == "sensors"
        self._tuning = settings.observe_tuning
        self.is_pixels = settings.observation == "pixels"
        self.is_state_alone = not (self._sensors or self._tuning or self.is_pixels)
        parts = [sensor_view.BOUNDS] * self._sensors + [tuning_view.BOUNDS] * self._tuning
        self.bounds = np.concatenate([state_view.BOUNDS, *parts])  # (values, 2)
        self.vector_size = len(self.bounds)
        side = settings.picture_size
        self.shape = (side, side, 3) if self.is_pixels else (self.vector_size,)
        self.dtype: type[np.uint8 | np.float32] = np.uint8 if self.is_pixels else np.float32

    def fill(self, world: World, arrays: EnvArrays, envs: Array, observations: Array) -> None:
        envs = np.ascontiguousarray(envs, np.int64)
        if self.is_pixels:
            rows = observations.reshape(*observations.shape[:2], -1)
            _observe_pixels[len(envs) >= PARALLEL_FROM](world, arrays, envs, rows)
        else:
            _observe_states(world, arrays, envs, observations)
            self.complete(world, arrays, envs, observations)

    def complete(self, world: World, arrays: EnvArrays, envs: Array, vectors: Array) -> Array:
        """The observations, given vectors whose `state` part a step has filled."""
        if self.is_pixels:
            pictures = np.empty((len(vectors), *self.shape), np.uint8)
            self.fill(world, arrays, envs, pictures)
            return pictures
        if self._sensors:
            _observe_sensors[len(envs) >= PARALLEL_FROM](world, arrays, envs, vectors)
        if self._tuning:
            _observe_tuning(arrays, envs, vectors)
        return vectors
