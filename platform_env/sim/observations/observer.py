"""Putting an observation together from the views that the settings ask for."""

import numpy as np

from platform_env.sim import kernels
from platform_env.sim.jit.compiling import without_dispatch
from platform_env.sim.jit.threads import by_size
from platform_env.sim.observations import (
    mechanics_view,
    pixel_view,
    sensor_view,
    state_view,
    tuning_view,
)
from platform_env.sim.observations.slots import Slot
from platform_env.sim.records import Array, EnvArrays, World
from platform_env.sim.settings import Settings

_observe_states = without_dispatch(kernels.observe_states)
_observe_tuning = without_dispatch(tuning_view.observe_tuning)
_observe_sensors = without_dispatch(sensor_view.observe_sensors)
_observe_pixels = by_size(pixel_view.observe_pixels, pixel_view.observe_pixels_in_parallel)


class Observer:
    """A vector is the state, sensors and tuning, and then what each shows of further mechanics."""

    def __init__(self, settings: Settings) -> None:
        sensors, tuning = settings.observation == "sensors", settings.observe_tuning
        self._shows_mechanics = added = settings.shows_mechanics
        self.is_pixels = settings.observation == "pixels"
        self._has_varied_palette = settings.palette == "varied"
        self.is_state_alone = not (sensors or tuning or self.is_pixels)

        # Each of these is the index of a view's first slot, or 0 if the vector lacks the view.
        self._slots = list(state_view.SLOTS)
        self.sensors_first = self._append(sensor_view.SLOTS, wanted=sensors)
        self._tuning_first = self._append(tuning_view.SLOTS, wanted=tuning)
        self.mechanics_first = self._append(
            mechanics_view.SLOTS, wanted=added and not self.is_pixels
        )
        self.added_sensors_first = self._append(sensor_view.ADDED_SLOTS, wanted=sensors and added)
        self._added_tuning_first = self._append(tuning_view.ADDED_SLOTS, wanted=tuning and added)

        self.vector_size = len(self._slots)
        self.names = tuple(slot.name for slot in self._slots)
        self.bounds = np.array([(slot.low, slot.high) for slot in self._slots], np.float32)
        of_tuning = {*tuning_view.SLOTS, *tuning_view.ADDED_SLOTS}
        self.tuning_slots = np.flatnonzero([slot in of_tuning for slot in self._slots])
        side = settings.picture_size
        self.shape = (side, side, 3) if self.is_pixels else (self.vector_size,)
        self.dtype: type[np.uint8 | np.float32] = np.uint8 if self.is_pixels else np.float32

    def mirror(self) -> Array:
        """Each value's counterpart in a mirror, from 1, and negative if its sign changes."""
        number = {name: index + 1 for index, name in enumerate(self.names)}
        return np.array(
            [slot.mirror_sign * number[slot.mirror_name or slot.name] for slot in self._slots],
            np.float32,
        )

    def fill(self, world: World, arrays: EnvArrays, envs: Array, observations: Array) -> None:
        envs = np.ascontiguousarray(envs, np.int64)
        if self.is_pixels:
            rows = observations.reshape(*observations.shape[:2], -1)
            looks = self._shows_mechanics, self._has_varied_palette
            _observe_pixels(len(envs))(world, arrays, envs, rows, *looks)
        else:
            _observe_states(world, arrays, envs, observations, self.mechanics_first)
            self.complete(world, arrays, envs, observations)

    def complete(
        self, world: World, arrays: EnvArrays, envs: Array, vectors: Array, *, sensed: bool = False
    ) -> Array:
        """From vectors whose `state` slots are filled, as are their sensors if `sensed`."""
        if self.is_pixels:
            pictures = np.empty((len(vectors), *self.shape), np.uint8)
            self.fill(world, arrays, envs, pictures)
            return pictures
        if self.sensors_first and not sensed:
            _observe_sensors(world, arrays, envs, vectors, self.added_sensors_first)
        if self._tuning_first:
            _observe_tuning(arrays, envs, vectors, self._tuning_first, self._added_tuning_first)
        return vectors

    def _append(self, slots: list[Slot], *, wanted: bool) -> int:
        if not wanted:
            return 0
        self._slots += slots
        return len(self._slots) - len(slots)
