"""The arguments that choose procedural levels, checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, TypeVar

import numpy as np

from platform_env.errors import InputError, unknown
from platform_env.levels import Box
from platform_env.sim.settings import DIFFICULTIES, one_or_more
from platform_env.sim.world.level_sets import ALL_LEVELS, DEFAULT_TUNING
from platform_env.tuning import Tuning, TuningLike, load_tuning
from platform_env.validation import number_within, whole_number

T = TypeVar("T", int, float)

MAX_SEED = 2**52
MAX_LENGTH, MAX_KEYS, MAX_LISTED = 40, 3, 64
GAP_LIMITS, LEDGE_LIMITS = (0.1, 0.95), (1, 12)
SPLITS = ("train", "test")
TEST_LEVELS = range(2**40, 2**40 + 100)  # far from any that are drawn by default
OBSTACLES = (
    *("gaps", "stairs", "pillars", "ceilings", "cliffs", "spikes", "enemies", "towers", "detours"),
    *("moving_platforms", "projectiles", "springs", "slopes", "ladders", "keys", "dashes"),
    *("pickups", "timed_traps"),
)
LAYOUTS = ("course", "maze", "braided_maze")
USUAL_IN_MAZES = ("gaps", "pillars", "spikes", "enemies")
MAZE_OBSTACLES = (*USUAL_IN_MAZES, "pickups", "timed_traps")
_NOWHERE = (0.0, 0.0, 1.0, 1.0)
_EXAMPLE_BOXES = {
    "springs": Box("spring", _NOWHERE, launch=(0.0, -1.0)),
    "slopes": Box("solid", _NOWHERE, slope="up"),
    "ladders": Box("ladder", _NOWHERE),
    "keys": Box("key", _NOWHERE),
    "pickups": Box("pickup", _NOWHERE),
    "timed_traps": Box("hazard", _NOWHERE, period_seconds=2.0, active=((0.0, 1.0),)),
}


class Sizes(NamedTuple):
    """Each is the lowest and the highest."""

    length: tuple[int, int]  # obstacles
    gap_size: tuple[float, float]  # shares of the widest gap that the jump crosses
    ledge_size: tuple[float, float]  # tiles


USUAL_SIZES = {
    "easy": Sizes((4, 6), (0.3, 0.62), (3, 6)),
    "hard": Sizes((8, 12), (0.35, 0.88), (1, 5)),
}


@dataclass(frozen=True)
class ProceduralSettings:
    """The fields are named as the arguments are. An empty one is left to the difficulty."""

    difficulty: tuple[str, ...]
    start_level: int
    num_levels: int  # 0 for all
    level_tuning: tuple[Tuning, ...]
    level: tuple[int, ...]  # seeds, in place of the range above
    obstacles: tuple[str, ...]
    length: tuple[int, ...]
    gap_size: tuple[float, ...]
    ledge_size: tuple[float, ...]
    layout: str

    @classmethod
    def check(
        cls,
        *,
        difficulty: str | Sequence[str] = "easy",
        start_level: int = 0,
        num_levels: int = 0,
        level_tuning: TuningLike | Sequence[TuningLike] = DEFAULT_TUNING,
        level: int | Sequence[int] | None = None,
        split: str = "train",
        obstacles: str | Sequence[str] | None = None,
        length: int | Sequence[int] | None = None,
        gap_size: float | Sequence[float] | None = None,
        ledge_size: float | Sequence[float] | None = None,
        layout: str = "course",
    ) -> "ProceduralSettings":
        if split not in SPLITS:
            raise unknown("split", split, SPLITS)
        if layout not in LAYOUTS:
            raise unknown("layout", layout, LAYOUTS)
        if obstacles is None and layout != "course":
            obstacles = USUAL_IN_MAZES
        if split == "test":
            start_level, num_levels, level = TEST_LEVELS.start, len(TEST_LEVELS), None
        seeds = [] if level is None else one_or_more("level", level)
        settings = cls(
            _names("difficulty", difficulty, DIFFICULTIES),
            whole_number("start_level", start_level, 0, MAX_SEED),
            whole_number("num_levels", num_levels, 0, ALL_LEVELS),
            tuple(map(load_tuning, one_or_more("level_tuning", level_tuning))),
            tuple(whole_number("a level's seed", seed, 0, MAX_SEED) for seed in seeds),
            () if obstacles is None else _names("obstacle", obstacles, OBSTACLES),
            _ends("length", length, whole_number, 1, MAX_LENGTH),
            _ends("gap_size", gap_size, number_within, *GAP_LIMITS),
            _ends("ledge_size", ledge_size, number_within, *LEDGE_LIMITS),
            layout,
        )
        settings._check_obstacles()
        return settings

    def arguments(self) -> dict[str, Any]:
        """What `check` turns into these settings."""
        return {key: value for key, value in vars(self).items() if value not in ((), "course")}

    @property
    def is_maze(self) -> bool:
        return self.layout != "course"

    def sizes(self, difficulty: str) -> Sizes:
        usual = USUAL_SIZES[difficulty]._asdict()
        return Sizes(**{name: getattr(self, name) or usual[name] for name in usual})

    def example_boxes(self) -> tuple[Box, ...]:
        """One for each mechanic of version 1 that the levels may hold."""
        return tuple(box for name, box in _EXAMPLE_BOXES.items() if name in self.obstacles)

    def _check_obstacles(self) -> None:
        if len(self.obstacles) > MAX_LISTED:
            raise InputError(f"obstacles lists over {MAX_LISTED} names, the limit.")
        if self.is_maze and (others := [it for it in self.obstacles if it not in MAZE_OBSTACLES]):
            raise InputError(
                f"a maze can't hold the obstacle {others[0]!r}. It takes "
                f"{', '.join(MAZE_OBSTACLES)}."
            )
        if self.is_maze and self.ledge_size:
            raise InputError("a maze takes no ledge_size, since the jump sizes its corridors.")
        if set(self.obstacles) == {"keys"} and not 0 < max(self.length, default=0) <= MAX_KEYS:
            raise InputError(
                f"a procedural level has at most {MAX_KEYS} keys. With no other obstacle, give a "
                f"length of {MAX_KEYS} or less."
            )
        if "dashes" in self.obstacles and not all(t.get("dash_speed") for t in self.level_tuning):
            raise InputError(
                "the obstacle 'dashes' needs a level_tuning with a dash, such as celeste-dash."
            )


# Any of these arguments selects procedural levels, and so does a `level` of seeds.
PROCEDURAL_KEYS = (*(f.name for f in fields(ProceduralSettings) if f.name != "level"), "split")


def are_seeds(level: Any) -> bool:
    """Whether a `level` argument names procedural levels."""
    values = level if isinstance(level, list | tuple | np.ndarray | range) else [level]
    return len(values) > 0 and isinstance(values[0], int | np.integer)


def _names(kind: str, given: Any, known: Sequence[str]) -> tuple[str, ...]:
    names = tuple(one_or_more(kind, given))
    for name in names:
        if name not in known:
            raise unknown(kind, name, known)
    return tuple(map(str, names))


def _ends(
    name: str, given: Any, number: Callable[[str, Any, float, float], T], low: float, high: float
) -> tuple[T, ...]:
    if given is None:
        return ()
    ends = [number(name, end, low, high) for end in one_or_more(name, given)]
    if len(ends) > 2 or ends[0] > ends[-1]:
        raise InputError(f"{name} must be one number or [low, high], not {given!r}.")
    return ends[0], ends[-1]
