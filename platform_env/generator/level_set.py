"""Procedural levels as a batch's LevelSet. Each environment has its own rows of the World."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from platform_env.errors import InputError
from platform_env.generator import packing
from platform_env.generator.cursor import MAX_BOXES, Cursor
from platform_env.generator.jump_limits import TILE, measure_limits
from platform_env.generator.layout import START_ROOM
from platform_env.levels import Box, Level, LevelLike
from platform_env.levels.model import KINDS
from platform_env.sim.records import ARC, BOX, EPISODE, LAYOUT, MOTION, Array, World, dtype_of
from platform_env.sim.settings import MAX_SEED, ProceduralSettings
from platform_env.sim.world.distance_field import NO_ROUTE, fill_distance_fields
from platform_env.sim.world.level_sets import ALL_LEVELS, DEFAULT_TUNING, LevelSet
from platform_env.sim.world.packing import pack
from platform_env.tuning import TuningLike
from platform_env.validation import whole_number

MAX_SIZE = 120_000  # so that rows of the World fit 32 bits


class ProceduralLevels:
    def __init__(self, size: int, with_distances: bool, settings: ProceduralSettings) -> None:
        size = whole_number("num_envs", size, 1, MAX_SIZE)
        self._difficulties, first = settings.difficulty, settings.start_level
        self.ids = range(first, first + (settings.num_levels or ALL_LEVELS))
        self.own_tunings = list(settings.level_tuning)
        self.identity: object = (self.ids, self._difficulties, self.own_tunings)
        self._hardness = np.array([name == "hard" for name in self._difficulties])
        self._reaches = measure_limits(tuple(self.own_tunings))
        self._pen = np.zeros(1, dtype_of(Cursor))
        self.world = _empty_world(size, with_distances)

    def prepare(self, episodes: Array, envs: Array) -> None:
        packing.generate(self.world, episodes, envs, self._reaches, self._hardness, self._pen)
        if len(self.world.distance_field):
            fill_distance_fields(self.world, envs, NO_ROUTE)

    def level(self, episode: np.void) -> Level:
        layout = self.world.levels[episode["level"]]
        rows = self.world.boxes[layout["box_first"] : layout["box_stop"]].tolist()
        return Level(
            (float(layout["width"]), float(layout["height"])),
            (float(layout["spawn_x"]), float(layout["spawn_y"])),
            tuple(self._box(*row) for row in rows),
            TILE,
            time_limit_seconds=float(layout["time_limit_seconds"]),
            tuning=self.own_tunings[layout["default_tuning"]],
            name=f"{'-'.join(self._difficulties)}-{episode['level_id']}",
        )

    def including(self, levels: Sequence[LevelLike | int]) -> tuple[LevelSet, list[int]]:
        if not all(isinstance(level, int | np.integer) for level in levels):
            raise InputError("a procedural level is chosen by its seed, a whole number.")
        return self, [whole_number("the level's seed", seed, 0, MAX_SEED) for seed in levels]

    def starts(self, level_id: int = -1) -> list[tuple[str, World, int]]:
        if level_id >= 0:
            world, episodes = _empty_world(1, with_distances=False), np.zeros(1, EPISODE)
            episodes["level_id"] = level_id
            envs = np.zeros(1, np.int64)
            packing.generate(world, episodes, envs, self._reaches, self._hardness, self._pen)
            return [(f"level {level_id}", world, 0)]
        room = Level((START_ROOM, START_ROOM), (START_ROOM / 2, START_ROOM), (), ceiling=True)
        name = f"the {START_ROOM:g} px room in which every procedural level starts"
        return [(name, pack([room], with_distances=False), 0)]

    def _box(self, left: float, top: float, right: float, bottom: float, *rest: Any) -> Box:
        kind, _, _, row = rest
        if row < 0:
            return Box(KINDS[kind], (left, top, right - left, bottom - top))
        width, height, cycle, delay, first, *_ = self.world.motions[row].item()
        there, back = self.world.arcs[first : first + 2].tolist()
        _, x, y, speed, _, _ = there
        phase = round(-delay / cycle * packing.PHASES) / packing.PHASES
        return Box(KINDS[kind], (x, y, width, height), ((back[1] - x, 0.0),), round(speed), phase)


def generate_level(
    seed: int,
    *,
    difficulty: str | Sequence[str] = "easy",
    level_tuning: TuningLike | Sequence[TuningLike] = DEFAULT_TUNING,
) -> Level:
    """The level that PlatformEnv-Procedural-v0 plays for this seed, given the same arguments."""
    settings = ProceduralSettings.check(difficulty, level_tuning=level_tuning)
    levels, episodes = ProceduralLevels(1, False, settings), np.zeros(1, EPISODE)
    episodes["level_id"] = whole_number("seed", seed, 0, MAX_SEED)
    levels.prepare(episodes, np.zeros(1, np.int64))
    return levels.level(episodes[0])


def _empty_world(size: int, with_distances: bool) -> World:
    return World(
        np.zeros(size, LAYOUT),
        np.zeros(size * MAX_BOXES, BOX),
        np.zeros(size * packing.MOTIONS, MOTION),
        np.zeros(size * packing.MOTIONS * 2, ARC),
        np.zeros(size * packing.CELLS, np.uint32),
        np.zeros(size * packing.ENTRIES, np.uint32),
        np.zeros(size * packing.WAY_CELLS * with_distances, np.float32),
    )
