"""The options of `reset`."""

import math
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from platform_env.errors import InputError, unknown
from platform_env.sim.records import RESET_OVERRIDES, Array
from platform_env.sim.settings import (
    DIFFICULTIES,
    Settings,
    checked_error,
    checked_ranges,
    one_or_more,
)

OPTIONS = ("level", "tuning", "spawn", "difficulty", "tuning_ranges", "timing_error_ms")
NO_OVERRIDES: Array = np.array((-1, -1, math.nan, math.nan, math.nan, -1), RESET_OVERRIDES)

# Each has one value for all the environments that are reset, or one for each of them.
Options: TypeAlias = dict[str, list[Any]]


def options_for(given: Any, envs: Array, count: int, settings: Settings) -> Options:
    """What `envs` take of the options that the user gave a batch of `count`."""
    if not isinstance(given, Mapping):
        raise InputError(f"reset's options must be a dict with any of {', '.join(OPTIONS)}.")
    options = {}
    for name, value in given.items():
        if name not in OPTIONS:
            raise unknown("reset option", name, OPTIONS)
        if value is None or not len(envs):
            continue
        values = list(_spawns(value, count)) if name == "spawn" else one_or_more(name, value)
        if len(values) not in (1, count):
            each = f", or one for each of {count} environments" * (count > 1)
            raise InputError(f"give reset one {name}{each}.")
        values = values if len(values) == 1 else [values[env] for env in envs.tolist()]
        options[name] = [_checked(name, each, settings) for each in values]
    return options


def widest(all_ranges: list[dict[str, tuple[float, float]]]) -> dict[str, tuple[float, float]]:
    """Ranges that hold all of these."""
    ends = {key: [end for ranges in all_ranges for end in ranges[key]] for key in all_ranges[0]}
    return {key: (min(values), max(values)) for key, values in ends.items()}


def _checked(name: str, value: Any, settings: Settings) -> Any:
    if name == "timing_error_ms":
        return checked_error(value)
    if name == "difficulty" and value not in DIFFICULTIES:
        raise unknown("difficulty", value, DIFFICULTIES)
    if name != "tuning_ranges":
        return value
    ranges = checked_ranges(value)
    for key in ranges.keys() - settings.tuning_ranges.keys():
        raise InputError(
            f"reset can move a range, but can't add one, since `info` keeps its keys. Give the "
            f"environment tuning_ranges for {key} when you make it."
        )
    return settings.tuning_ranges | ranges


def _spawns(value: Any, count: int) -> Array:
    try:
        points = np.array(value, float, ndmin=2)
    except (TypeError, ValueError):
        points = np.array(math.nan)
    if not np.isfinite(points).all() or points.shape not in ((1, 2), (count, 2)):
        raise InputError("spawn must be [x, y], or one of those for each environment.")
    return points
