"""The kernels that a batch is going to call, so that all can be compiled at once."""

from collections.abc import Callable, Iterator
from typing import Any

from platform_env.sim import kernels, reset
from platform_env.sim.jit.threads import PARALLEL_FROM
from platform_env.sim.observations import pixel_view, sensor_view, tuning_view
from platform_env.sim.settings import Settings
from platform_env.sim.world import distance_field, grid


def to_start(*, with_distances: bool) -> Iterator[Callable[..., Any]]:
    yield from (grid.index_size, grid.build_index, reset.draw_levels, reset.begin_episodes)
    if with_distances:
        yield distance_field.fill_distance_fields


def to_step(size: int) -> Callable[..., Any]:
    if size == 1:
        return kernels.step_alone
    return kernels.step_range if size < PARALLEL_FROM else kernels.step_in_parallel


def to_observe(size: int, settings: Settings) -> Iterator[Callable[..., Any]]:
    is_large = size >= PARALLEL_FROM
    if settings.observation == "pixels":
        yield pixel_view.observe_pixels_in_parallel if is_large else pixel_view.observe_pixels
    else:
        yield kernels.observe_states
    if settings.observation == "sensors":
        yield sensor_view.observe_sensors
        if size > 1:
            yield kernels.step_and_sense_in_parallel if is_large else kernels.step_and_sense
    if settings.observe_tuning:
        yield tuning_view.observe_tuning
