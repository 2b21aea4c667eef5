"""Procedural levels as a batch's LevelSet. Each environment has its own rows of the World."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from platform_env.errors import InputError
from platform_env.generator import packing
from platform_env.generator.caves import crosses_shafts, most_in_cave
from platform_env.generator.cursor import Cursor
from platform_env.generator.export import exported
from platform_env.generator.jump_limits import TILE, measure_limits
from platform_env.generator.layout import START_ROOM
from platform_env.generator.mazes import Maze
from platform_env.generator.motions import ARCS_PER_MOTION
from platform_env.generator.obstacles import NARROWEST_HURDLE
from platform_env.generator.settings import MAX_KEYS, MAX_SEED, OBSTACLES, ProceduralSettings
from platform_env.levels import Level, LevelLike
from platform_env.sim.records import (
    ARC,
    BOX,
    EPISODE,
    LAYOUT,
    MOTION,
    PICKUP_ROW,
    Array,
    World,
    dtype_of,
)
from platform_env.sim.settings import DIFFICULTIES
from platform_env.sim.world.distance_field import NO_ROUTE, fill_distance_fields
from platform_env.sim.world.level_sets import ALL_LEVELS, DEFAULT_TUNING, LevelSet
from platform_env.sim.world.packing import pack
from platform_env.tuning import TuningLike
from platform_env.validation import whole_number

MAX_SIZE = 120_000  # environments of the usual capacity, so that rows of the World fit 32 bits
# For up to USUAL_LENGTH obstacles. Were the two that every step reads powers of two, all
# environments would compete for the same few sets of the processor's cache.
BOXES, MOTIONS, CELLS, ENTRIES, LAYER_CELLS, USUAL_LENGTH = 128, 12, 528, 1040, 16_384, 12
MOST_BOXES = 28  # of one obstacle, which is a detour for a large body with a small jump
_LARGE = frozenset(OBSTACLES[OBSTACLES.index("towers") :])


class ProceduralLevels:
    def __init__(self, size: int, with_distances: bool, settings: ProceduralSettings) -> None:
        self._settings, limits = settings, measure_limits(settings.level_tuning)
        capacities = _capacity(settings, limits)
        self._capacity = capacities[0]
        field_cells = int(self._capacity["layer_cells"]) * int(self._capacity["layers"])
        size = whole_number("num_envs", size, 1, MAX_SIZE * LAYER_CELLS // field_cells)
        first, self.listed = settings.start_level, np.array(settings.level, np.int64)
        self.ids = range(first, first + (len(self.listed) or settings.num_levels or ALL_LEVELS))
        self.own_tunings = list(settings.level_tuning)
        self.identity: object = settings
        _check_obstacles(settings, limits)
        difficulties = np.array([DIFFICULTIES.index(name) for name in settings.difficulty])
        mazes = np.zeros(1, dtype_of(Maze))
        mazes["is_braided"] = settings.layout == "braided_maze"
        mazes["has_gems"] = "pickups" in settings.obstacles
        self._choices = packing.Choices(limits, difficulties, _cursors(settings), mazes, capacities)
        self.world = _empty_world(size, self._capacity, with_distances)

    def prepare(self, episodes: Array, envs: Array) -> None:
        self._generate(self.world, episodes, envs)
        if len(self.world.distance_field):
            fill_distance_fields(self.world, envs, NO_ROUTE)

    def level(self, episode: np.void) -> Level:
        layout, given = self.world.levels[episode["level"]], int(episode["difficulty"])
        difficulty = DIFFICULTIES[given] if given >= 0 else "-".join(self._settings.difficulty)
        tuning = self.own_tunings[layout["default_tuning"]]
        level = exported(self.world, layout, tuning, f"{difficulty}-{episode['level_id']}")
        return replace(level, theme="cave") if self._settings.is_maze else level

    def including(self, levels: Sequence[LevelLike | int]) -> tuple[LevelSet, list[int]]:
        if not all(isinstance(level, int | np.integer) for level in levels):
            raise InputError("a procedural level is chosen by its seed, a whole number.")
        return self, [whole_number("the level's seed", seed, 0, MAX_SEED) for seed in levels]

    def starts(self, level_id: int = -1, difficulty: int = -1) -> list[tuple[str, World, int]]:
        if level_id >= 0:
            world = _empty_world(1, self._capacity, with_distances=False)
            self._generate(world, _episode(level_id, difficulty), np.zeros(1, np.int64))
            return [(f"level {level_id}", world, 0)]
        room = Level((START_ROOM, START_ROOM), (START_ROOM / 2, START_ROOM), (), ceiling=True)
        name = f"the {START_ROOM:g} px room in which every procedural level starts"
        return [(name, pack([room], with_distances=False), 0)]

    def _generate(self, world: World, episodes: Array, envs: Array) -> None:
        packing.generator_of(self._settings)(world, episodes, envs, self._choices)


def generate_level(
    seed: int,
    *,
    difficulty: str | Sequence[str] = "easy",
    level_tuning: TuningLike | Sequence[TuningLike] = DEFAULT_TUNING,
    obstacles: str | Sequence[str] | None = None,
    length: int | Sequence[int] | None = None,
    gap_size: float | Sequence[float] | None = None,
    ledge_size: float | Sequence[float] | None = None,
    layout: str = "course",
) -> Level:
    """The level that the procedural ids play for this seed, given the same arguments."""
    settings = ProceduralSettings.check(
        difficulty=difficulty,
        level_tuning=level_tuning,
        obstacles=obstacles,
        length=length,
        gap_size=gap_size,
        ledge_size=ledge_size,
        layout=layout,
    )
    levels = ProceduralLevels(1, False, settings)
    episodes = _episode(whole_number("seed", seed, 0, MAX_SEED), -1)
    levels.prepare(episodes, np.zeros(1, np.int64))
    return levels.level(episodes[0])


def _episode(seed: int, difficulty: int) -> Array:
    episodes = np.zeros(1, EPISODE)
    episodes["level_id"], episodes["difficulty"] = seed, difficulty
    return episodes


def _check_obstacles(settings: ProceduralSettings, limits: Array) -> None:
    """Refuse those that a level tuning couldn't get past."""
    for name in dict.fromkeys(settings.obstacles):
        is_hurdle = name in ("spikes", "enemies", "projectiles")
        if is_hurdle and (limits["hurdle_width"] < NARROWEST_HURDLE).any():
            raise InputError(
                f"level_tuning's jump is too short for its body to clear the obstacle {name!r}."
            )
        if name == "springs" and not limits["steers"].all():
            raise InputError("the obstacle 'springs' needs a level_tuning that steers in the air.")
    if settings.is_maze and not crosses_shafts(limits):
        raise InputError(
            "a maze needs a level_tuning that steers in the air, and jumps a gap of "
            f"{START_ROOM / 2:g} px without a run-up."
        )


def _cursors(settings: ProceduralSettings) -> Array:
    cursors = np.zeros(len(DIFFICULTIES) + 1, dtype_of(Cursor))
    # A maze has its pickups at junctions, and not in the place of a corridor's obstacle.
    names = [name for name in settings.obstacles if name != "pickups" or not settings.is_maze]
    numbers = [OBSTACLES.index(name) for name in names]
    cursors["listed"], cursors["obstacles"][:, : len(numbers)] = len(numbers), numbers
    cursors["may_turn_back"] = not (settings.obstacles or settings.length)
    for cursor, name in zip(cursors, DIFFICULTIES, strict=False):
        cursor["hard"], sizes = name == "hard", settings.sizes(name)
        cursor["length"], cursor["gap_size"] = sizes.length, sizes.gap_size
        cursor["ledge_size"] = np.multiply(sizes.ledge_size, TILE)
    return cursors


def _capacity(settings: ProceduralSettings, limits: Array) -> Array:
    """For either difficulty, since `reset` can change that."""
    length = max(settings.sizes(name).length[1] for name in DIFFICULTIES)
    is_large = not _LARGE.isdisjoint(settings.obstacles) or max(settings.ledge_size, default=0) > 6
    scale = math.ceil(length * (3 if is_large else 1) / USUAL_LENGTH)
    boxes = MOST_BOXES * (length + 1) if settings.obstacles or settings.length else BOXES
    motions, pickups = max(MOTIONS, length), length * ("pickups" in settings.obstacles)
    if settings.is_maze:
        boxes, motions, area = most_in_cave(length, limits)
        scale, pickups = math.ceil(area / (TILE / 2) ** 2 / LAYER_CELLS), (pickups + 1) // 2
    keys = min(length, MAX_KEYS) * ("keys" in settings.obstacles)
    rows = (boxes, motions, length * ("springs" in settings.obstacles))
    index = (CELLS * scale, max(ENTRIES * scale, 3 * boxes))  # the coarsest lists a box thrice
    field = (LAYER_CELLS * scale, 2**keys * (1 + pickups))
    return np.array([(*rows, *index, *field, pickups)], dtype_of(packing.Capacity))


def _empty_world(size: int, capacity: Any, with_distances: bool) -> World:
    boxes, motions, launches, cells, entries, layer_cells, layers, pickups = capacity.item()
    return World(
        np.zeros(size, LAYOUT),
        np.zeros(size * boxes, BOX),
        np.zeros(size * motions, MOTION),
        np.zeros(size * (ARCS_PER_MOTION * motions + launches), ARC),
        np.zeros(size * cells, np.uint32),
        np.zeros(size * entries, np.uint32),
        np.zeros(size * layer_cells * layers * with_distances, np.float32),
        np.zeros(size * pickups, PICKUP_ROW),
    )
