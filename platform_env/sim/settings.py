"""The arguments that every kind of environment shares, checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from platform_env.errors import InputError, unknown
from platform_env.sim.observations.pixel_view import MAX_SIDE
from platform_env.sim.timing_error import MAX_TIMING_ERROR_MS
from platform_env.tuning import Tuning, TuningLike, keys, load_tuning
from platform_env.validation import finite_number, number_within, whole_number

OBSERVATIONS = ("state", "sensors", "pixels")
REWARDS = ("sparse", "shaped")


@dataclass(frozen=True)
class Settings:
    tunings: tuple[Tuning, ...]  # empty: each level's own
    tuning_ranges: dict[str, tuple[float, float]]
    observation: str
    observe_tuning: bool
    picture_size: int
    shaped: bool
    frame_skip: int
    timing_errors_ms: tuple[float, ...]
    max_episode_steps: int | None

    @classmethod
    def check(
        cls,
        *,
        tuning: TuningLike | Sequence[TuningLike] | None = None,
        tuning_ranges: Mapping[str, Sequence[float]] | None = None,
        observation: str = "state",
        observe_tuning: bool = False,
        picture_size: int = 64,
        reward: str = "sparse",
        frame_skip: int = 4,
        timing_error_ms: float | Sequence[float] = 0,
        max_episode_steps: int | None = None,
        **strangers: Any,
    ) -> "Settings":
        for name in strangers:
            raise unknown("argument", name, cls.check.__kwdefaults__ or ())
        if observation not in OBSERVATIONS:
            raise unknown("observation", observation, OBSERVATIONS)
        if reward not in REWARDS:
            raise unknown("reward", reward, REWARDS)
        if observe_tuning not in (True, False):
            raise InputError(f"observe_tuning must be True or False, not {observe_tuning!r}.")
        if not isinstance(tuning_ranges or {}, Mapping):
            raise InputError('tuning_ranges must be a dict, such as {"gravity": [0.4, 0.6]}.')
        if observe_tuning and observation == "pixels":
            raise InputError('observe_tuning needs observation "state" or "sensors".')
        if max_episode_steps is not None:
            max_episode_steps = whole_number("max_episode_steps", max_episode_steps, 1, 1e9)
        return cls(
            () if tuning is None else tuple(map(load_tuning, one_or_more("tuning", tuning))),
            {name: _range(name, ends) for name, ends in (tuning_ranges or {}).items()},
            observation,
            bool(observe_tuning),
            whole_number("picture_size", picture_size, 8, MAX_SIDE),
            reward == "shaped",
            whole_number("frame_skip", frame_skip, 1, 60),
            tuple(
                number_within("timing_error_ms", error, 0, MAX_TIMING_ERROR_MS)
                for error in one_or_more("timing_error_ms", timing_error_ms)
            ),
            max_episode_steps,
        )


def one_or_more(name: str, value: Any) -> list[Any]:
    values = list(value) if isinstance(value, list | tuple | np.ndarray) else [value]
    if not values:
        raise InputError(f"{name} is an empty list. Give at least one.")
    return values


def _range(name: str, ends: Sequence[float]) -> tuple[float, float]:
    keys.check_name(name)
    key = keys.KEYS.get(keys.SECONDS_TWINS.get(name, name))
    if key is None or key.unit is keys.Unit.FLAG:
        raise InputError(f"{name} can't have a range. Give a list of tunings instead.")
    values = [finite_number(name, end) for end in one_or_more(name, ends)]
    if len(values) != 2 or values[0] > values[1]:
        raise InputError(f"the range of {name} must be [low, high], not {ends!r}.")
    if values[0] < 0 < values[1]:
        raise InputError(f"the range of {name} passes through 0. Give both ends the same sign.")
    return values[0], values[1]
