"""An environment's arguments, checked."""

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
PALETTES = ("fixed", "varied")
DIFFICULTIES = ("easy", "hard")


@dataclass(frozen=True)
class Settings:
    """What every kind of environment shares."""

    tunings: tuple[Tuning, ...]  # empty: each level's own
    tuning_ranges: dict[str, tuple[float, float]]
    observation: str
    observe_tuning: bool
    picture_size: int
    palette: str
    shaped: bool
    frame_skip: int
    timing_errors_ms: tuple[float, ...]
    max_episode_steps: int | None
    # No argument of the user's sets these two.
    shows_mechanics: bool = True  # or else observations know only walls, floors, hazards and goals
    keeps_levels: bool = False  # whether a level given to `reset` keeps its index for good

    @classmethod
    def check(
        cls,
        *,
        tuning: TuningLike | Sequence[TuningLike] | None = None,
        tuning_ranges: Mapping[str, Sequence[float]] | None = None,
        observation: str = "state",
        observe_tuning: bool = False,
        picture_size: int = 64,
        palette: str = "fixed",
        reward: str = "shaped",
        frame_skip: int = 4,
        timing_error_ms: float | Sequence[float] = 0,
        max_episode_steps: int | None = None,
    ) -> "Settings":
        if observation not in OBSERVATIONS:
            raise unknown("observation", observation, OBSERVATIONS)
        if reward not in REWARDS:
            raise unknown("reward", reward, REWARDS)
        if observe_tuning not in (True, False):
            raise InputError(f"observe_tuning must be True or False, not {observe_tuning!r}.")
        if palette not in PALETTES:
            raise unknown("palette", palette, PALETTES)
        if observe_tuning and observation == "pixels":
            raise InputError('observe_tuning needs observation "state" or "sensors".')
        if max_episode_steps is not None:
            max_episode_steps = whole_number("max_episode_steps", max_episode_steps, 1, 1e9)
        return cls(
            () if tuning is None else tuple(map(load_tuning, one_or_more("tuning", tuning))),
            checked_ranges(tuning_ranges or {}),
            observation,
            bool(observe_tuning),
            whole_number("picture_size", picture_size, 8, MAX_SIDE),
            palette,
            reward == "shaped",
            whole_number("frame_skip", frame_skip, 1, 60),
            tuple(map(checked_error, one_or_more("timing_error_ms", timing_error_ms))),
            max_episode_steps,
        )

    @property
    def has_chance(self) -> bool:
        """Whether the same actions on one level can end differently."""
        ranged = any(low != high for low, high in self.tuning_ranges.values())
        return ranged or any(self.timing_errors_ms) or len(set(self.tunings)) > 1

    def arguments(self) -> dict[str, Any]:
        """What `check` turns into these settings."""
        return {
            "tuning_ranges": dict(self.tuning_ranges),
            "observation": self.observation,
            "observe_tuning": self.observe_tuning,
            "picture_size": self.picture_size,
            "palette": self.palette,
            "reward": REWARDS[self.shaped],
            "frame_skip": self.frame_skip,
            "timing_error_ms": self.timing_errors_ms,
            "max_episode_steps": self.max_episode_steps,
        } | ({"tuning": self.tunings} if self.tunings else {})


def one_or_more(name: str, value: Any) -> list[Any]:
    values = list(value) if isinstance(value, list | tuple | range | np.ndarray) else [value]
    if not values:
        raise InputError(f"{name} is an empty list. Give at least one.")
    return values


def checked_error(milliseconds: Any) -> float:
    return number_within("timing_error_ms", milliseconds, 0, MAX_TIMING_ERROR_MS)


def checked_ranges(ranges: Any) -> dict[str, tuple[float, float]]:
    if not isinstance(ranges, Mapping):
        raise InputError('tuning_ranges must be a dict, such as {"gravity": [0.4, 0.6]}.')
    return {name: _range(name, ends) for name, ends in ranges.items()}


def _range(name: str, ends: Sequence[float]) -> tuple[float, float]:
    keys.check_name(name)
    key = keys.KEYS.get(keys.SECONDS_TWINS.get(name, name))
    if key is None or key.unit is keys.Unit.FLAG or key.choices:
        raise InputError(f"{name} can't have a range. Give a list of tunings instead.")
    values = [finite_number(name, end) for end in one_or_more(name, ends)]
    if len(values) != 2 or values[0] > values[1]:
        raise InputError(f"the range of {name} must be [low, high], not {ends!r}.")
    if values[0] < 0 < values[1]:
        raise InputError(f"the range of {name} passes through 0. Give both ends the same sign.")
    return values[0], values[1]
