"""Where a batch's levels come from."""

import copy
from collections.abc import Callable, Sequence
from functools import cache
from typing import Protocol

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import Level, LevelLike, load_level
from platform_env.levels.model import Point
from platform_env.sim.kernels import starting_edges
from platform_env.sim.records import EPSILON, Array, World
from platform_env.sim.world.field_jump import JumpOn, keep_to_jump
from platform_env.sim.world.growing import GrowingWorld
from platform_env.sim.world.kinds import SOLID, WALLS, are_among
from platform_env.sim.world.packing import pack
from platform_env.tuning import Tuning
from platform_env.validation import whole_number

DEFAULT_TUNING = "classic"
ALL_LEVELS = 2**31  # how many procedural seeds `num_levels=0` draws from


class LevelSet(Protocol):
    world: World
    ids: range  # what an episode's level is drawn from
    listed: Array  # if it has any, the ids for which those stand
    own_tunings: list[Tuning]  # what each Layout's `default_tuning` indexes
    identity: object  # equal for sets in which the same ids mean the same levels

    def prepare(self, episodes: Array, envs: Array) -> None:
        """Make each environment's `level` the row of `world` that holds its `level_id`."""

    def level(self, episode: np.void) -> Level: ...

    def including(self, levels: Sequence[LevelLike | int]) -> tuple["LevelSet", list[int]]:
        """A set that keeps this one's ids and has these levels too, and their ids."""

    def starts(self, level_id: int = -1, difficulty: int = -1) -> list[tuple[str, World, int]]:
        """That level, or some whose spawns stand for all: each a name, a world and its row."""


class LevelList:
    """Levels that the user gave. `reset` may add others, which are never drawn."""

    listed = np.zeros(0, np.int64)

    def __init__(
        self, levels: Sequence[Level], with_distances: bool, jump_on: JumpOn | None = None
    ) -> None:
        self.levels, self.ids = list(levels), range(len(levels))
        self.identity: object = (list(levels), with_distances)
        self._with_distances, self._jump_on, self._first = with_distances, jump_on, self
        self._growing = GrowingWorld(self._packed(levels))
        self._added: list[World] = []  # each level after the drawn ones, packed alone
        self._rows: dict[Level, int] = {}  # filled when first needed, as hashing a level is slow
        self.world = self._growing.world
        self.own_tunings = self.lasting_tunings = list(dict.fromkeys(map(_own_tuning, levels)))
        numbers = {tuning: number for number, tuning in enumerate(self.own_tunings)}
        self.world.levels["default_tuning"] = [numbers[_own_tuning(level)] for level in levels]

    def prepare(self, episodes: Array, envs: Array) -> None:
        """Each level's row is its id already."""

    def level(self, episode: np.void) -> Level:
        return self.levels[int(episode["level_id"])]

    def including(self, levels: Sequence[LevelLike | int]) -> tuple[LevelSet, list[int]]:
        grown, ids = self, []
        for given in levels:
            if isinstance(given, int | np.integer):
                ids.append(whole_number("the level's index", given, 0, len(self.ids) - 1))
                continue
            level = load_level(given)
            if not self._rows:
                self._rows.update({self.levels[row]: row for row in reversed(self.ids)})
            if (row := grown._rows.get(level)) is None:
                grown = self._copy() if grown is self else grown
                row = grown._add(level, self._packed([level]))
            ids.append(row)
        return grown, ids

    def keeping(self, ids: Array) -> tuple["LevelList", Array]:
        """With only these of the added levels. Also each old id's new one, and then a -1."""
        kept, drawn = self._first._copy(), len(self.ids)
        new_ids = np.append(self.ids, np.full(len(self._added) + 1, -1))
        for row in np.unique(ids[ids >= drawn]).tolist():
            new_ids[row] = kept._add(self.levels[row], self._added[row - drawn])
        return kept, new_ids

    def changed(self, change: Callable[[Level], Level]) -> "LevelList":
        """With `change` made to each level. It returns those that need none as they are."""
        levels = list(map(change, self.levels))
        is_same = all(new is old for new, old in zip(levels, self.levels, strict=True))
        return self if is_same else LevelList(levels, self._with_distances, self._jump_on)

    def starts(self, level_id: int = -1, difficulty: int = -1) -> list[tuple[str, World, int]]:
        rows = self.ids if level_id < 0 else [level_id]
        return [(self.levels[row].name, self.world, row) for row in rows]

    def _packed(self, levels: Sequence[Level]) -> World:
        world = pack(levels, with_distances=self._with_distances)
        if self._jump_on:
            for row, level in enumerate(levels):
                keep_to_jump(world, row, self._jump_on(level))
        return world

    def _copy(self) -> "LevelList":
        other = copy.copy(self)
        other.levels, other._added = self.levels.copy(), self._added.copy()
        other.own_tunings, other._rows = self.own_tunings.copy(), self._rows.copy()
        return other

    def _add(self, level: Level, packed: World) -> int:
        """Only for a copy that nobody has used yet. Returns the level's id."""
        if (tuning := _own_tuning(level)) not in self.own_tunings:
            self.own_tunings.append(tuning)
        self._growing = self._growing.plus(packed)
        self.world, row = self._growing.world, len(self.levels)
        self.world.levels["default_tuning"][row] = self.own_tunings.index(tuning)
        self.levels.append(level)
        self._added.append(packed)
        self._rows[level] = row
        return row


def _own_tuning(level: Level) -> Tuning:
    return level.tuning or _default_tuning()


@cache
def _default_tuning() -> Tuning:
    return Tuning(DEFAULT_TUNING)


def check_spawn(name: str, world: World, row: int, size: Point, spawn: Point) -> None:
    """Refuse a spawn at which a body of this size would be stuck."""
    layout, (width, height), (x, y) = world.levels[row], size, spawn
    if not (0 <= x <= layout["width"] and 0 <= y <= layout["height"]):
        raise InputError(f"{name}: the spawn ({x:g}, {y:g}) is outside the level.")
    left = max(min(x - width / 2, layout["width"] - width), 0)
    boxes = world.boxes[layout["box_first"] : layout["box_stop"]]
    solids = boxes[are_among(boxes["kind"], WALLS)]
    for index in np.flatnonzero(solids["motion"] >= 0):
        solids[index] = (*starting_edges(world, solids["motion"][index]), SOLID, 0, 0, -1)
    if layout["has_slopes"]:  # as `step_onto_slope` raises the body
        slopes = boxes[(boxes["slope"] != 0) & _across(boxes, left, left + width)]
        is_on = y <= _surfaces(slopes, left + width / 2, left + width / 2) + EPSILON
        y = _surfaces(slopes, left, left + width)[is_on].min(initial=y)
    tops = _surfaces(solids, left, left + width)
    down = (tops < y - EPSILON) & (solids["bottom"] > y - height + EPSILON)
    inside = _across(solids, left, left + width) & down
    if inside.any() or width > layout["width"] or y - height < layout["top"]:
        raise InputError(
            f"{name}: at the spawn ({x:g}, {spawn[1]:g}) the {width:g}×{height:g} px body is "
            "inside a wall. The spawn is the point under the middle of the feet: move it, or make "
            "the tuning's width and height smaller."
        )


def _across(boxes: Array, left: float, right: float) -> Array:
    return np.asarray((boxes["left"] < right - EPSILON) & (boxes["right"] > left + EPSILON))


def _surfaces(boxes: Array, left: float, right: float) -> Array:
    """`geometry.surface`, for Python and its arrays."""
    from_peak = np.where(boxes["slope"] > 0, boxes["right"] - right, left - boxes["left"])
    share = np.clip(from_peak / (boxes["right"] - boxes["left"]), 0, 1) * (boxes["slope"] != 0)
    return np.asarray(boxes["top"] + share * (boxes["bottom"] - boxes["top"]))
