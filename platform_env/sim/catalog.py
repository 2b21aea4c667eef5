"""The levels and tunings that a batch can play, to which the options of `reset` add."""

import dataclasses
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import Level, load_level
from platform_env.levels.model import Point
from platform_env.levels.spawning import body_size, with_room
from platform_env.sim.options import NO_OVERRIDES, Options, widest
from platform_env.sim.records import Array, World
from platform_env.sim.reset import ResetTable, at_range_end, make_reset_table
from platform_env.sim.settings import DIFFICULTIES, Settings
from platform_env.sim.world.level_sets import DEFAULT_TUNING, LevelList, LevelSet, check_spawn
from platform_env.tuning import Tuning, load_tuning


class Catalog:
    """Never changed: adding to one makes another, in which the old ids mean the same."""

    def __init__(
        self,
        levels: LevelSet,
        tunings: Sequence[Tuning],
        settings: Settings,
        like: "Catalog | None" = None,
    ) -> None:
        """`like` is a catalog with the same tunings, and the same own tunings of its levels."""
        self.levels, self._settings = levels, settings
        if like:
            self.tunings: list[Tuning] = like.tunings
            self.reset_table: ResetTable = like.reset_table
            return
        self.tunings = list(dict.fromkeys([*tunings, *(settings.tunings or levels.own_tunings)]))
        self.reset_table = make_reset_table(self.tunings, levels.own_tunings, settings)

    @classmethod
    def first(cls, levels: LevelSet, settings: Settings) -> "Catalog":
        if isinstance(levels, LevelList):
            levels = levels.changed(lambda level: _with_room(level, (), settings))
        catalog = cls(levels, (), settings)
        for name, world, row in levels.starts():
            catalog._check_start(name, world, row, NO_OVERRIDES.item(), settings)
        return catalog

    def adopting(self, other: "Catalog | None") -> "Catalog":
        """The catalog of a snapshot. Generated levels live in each batch's own tables."""
        if other is None or isinstance(other.levels, LevelList):
            return other or self
        return Catalog(self.levels, other.tunings, self._settings)

    def including(self, other: "Catalog", episode: np.void) -> tuple["Catalog", int, int]:
        """A catalog that has the level and tuning of another's episode, and their ids in it."""
        levels, level_id = self.levels, int(episode["level_id"])
        if isinstance(levels, LevelList) and level_id >= len(levels.ids):
            levels, (level_id,) = levels.including([other.levels.level(episode)])
        tuning = other.tunings[int(episode["tuning_id"])]
        catalog = self._with(levels, list(dict.fromkeys([*self.tunings, tuning])))
        return catalog, level_id, catalog.tunings.index(tuning)

    def override(self, options: Options, overrides: Array) -> "Catalog":
        """A catalog that has what the options name. They are written into these ResetOverrides."""
        levels, tunings, settings = self.levels, self.tunings, self._settings
        if "tuning_ranges" in options:
            settings = dataclasses.replace(settings, tuning_ranges=widest(options["tuning_ranges"]))
        if "tuning" in options:
            rows = {tuning: row for row, tuning in enumerate(tunings)}
            given = map(load_tuning, options["tuning"])
            overrides["tuning_id"] = [rows.setdefault(tuning, len(rows)) for tuning in given]
            tunings = list(rows)
        if "level" in options:
            wanted = options["level"]
            if isinstance(levels, LevelList):
                fixed = [tunings[row] for row in set(overrides["tuning_id"].tolist()) if row >= 0]
                wanted = _loaded(wanted, fixed, settings)
            levels, overrides["level_id"] = levels.including(wanted)
        if "spawn" in options:
            overrides["spawn_x"], overrides["spawn_y"] = np.transpose(options["spawn"])
        if "timing_error_ms" in options:
            overrides["timing_error_ms"] = options["timing_error_ms"]
        if "difficulty" in options:
            if isinstance(levels, LevelList):
                raise InputError("only procedural levels have a difficulty.")
            overrides["difficulty"] = [DIFFICULTIES.index(name) for name in options["difficulty"]]
        catalog = self._with(levels, tunings)
        catalog._check_starts(overrides, settings)
        return catalog

    def keeping(self, level_ids: Array, tuning_ids: Array) -> tuple["Catalog", Array, Array]:
        """With only these of what was added. Also the new id of each old level and old tuning.

        Each of those tables ends in -1, so that -1 stays.
        """
        assert isinstance(self.levels, LevelList)
        levels, new_levels = self.levels.keeping(level_ids)
        lasting = len(dict.fromkeys(self._settings.tunings or levels.lasting_tunings))
        rows = np.union1d(np.arange(lasting), tuning_ids[tuning_ids >= 0])
        new_tunings = np.full(len(self.tunings) + 1, -1)
        new_tunings[rows] = np.arange(len(rows))
        catalog = Catalog(levels, [self.tunings[row] for row in rows], self._settings)
        return catalog, new_levels, new_tunings

    def _with(self, levels: LevelSet, tunings: Sequence[Tuning]) -> "Catalog":
        counts = len(tunings), len(levels.own_tunings)
        if counts != (len(self.tunings), len(self.levels.own_tunings)):
            return Catalog(levels, tunings, self._settings)
        return self if levels is self.levels else Catalog(levels, tunings, self._settings, self)

    def _check_starts(self, overrides: Array, settings: Settings) -> None:
        """Refuse overrides with which a body would be stuck at its spawn."""
        for override in {repr(override): override for override in overrides.tolist()}.values():
            level_id, tuning_id, x, *_, difficulty = override
            is_usual = tuning_id < 0 and math.isnan(x) and settings is self._settings
            if is_usual and (level_id < 0 or not isinstance(self.levels, LevelList)):
                continue  # `first` has checked those
            for name, world, row in self.levels.starts(level_id, difficulty):
                self._check_start(name, world, row, override, settings)

    def _check_start(
        self, name: str, world: World, row: int, override: tuple[Any, ...], settings: Settings
    ) -> None:
        layout, (_, tuning_id, x, y, *_) = world.levels[row], override
        own = [self.levels.own_tunings[layout["default_tuning"]]]
        tunings = [self.tunings[tuning_id]] if tuning_id >= 0 else settings.tunings or own
        for tuning in tunings if settings is not self._settings else ():
            at_range_end(tuning, settings, 0)  # which refuses a value past its key's limit
        largest = [at_range_end(tuning, settings, 1) for tuning in tunings]
        if isinstance(self.levels, LevelList):
            if any(each.get("stomp_speed") for each in largest):
                self.levels.levels[row].check_stompable()
            for tuning in largest:
                self.levels.levels[row].check_moves(tuning)
        spawn: Point = (layout["spawn_x"], layout["spawn_y"]) if math.isnan(x) else (x, y)
        for size in {body_size(tuning, layout["tile_size"]) for tuning in largest}:
            check_spawn(name, world, row, size, spawn)


def _loaded(wanted: list[Any], given: Sequence[Tuning], settings: Settings) -> list[Any]:
    """Indices stay. A level that many environments are given is loaded, and fitted, only once."""
    distinct = {id(level): level for level in wanted if not isinstance(level, int | np.integer)}
    done = {key: _with_room(load_level(level), given, settings) for key, level in distinct.items()}
    return [done.get(id(level), level) for level in wanted]


def _with_room(level: Level, given: Sequence[Tuning], settings: Settings) -> Level:
    """The level, with room at its spawn for the largest body that may play it."""
    tunings = given or settings.tunings or [level.tuning or Tuning(DEFAULT_TUNING)]
    fitted = with_room(level, (at_range_end(tuning, settings, 1) for tuning in tunings))
    if fitted is not level:
        vars(fitted)["id"] = level.id  # the user knows it by the level that they gave
    return fitted
