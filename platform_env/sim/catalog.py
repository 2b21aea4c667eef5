"""The levels and tunings that a batch can play, and the options of `reset` that add to them."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from platform_env.errors import InputError, unknown
from platform_env.levels import Level, load_level
from platform_env.levels.model import Point
from platform_env.levels.spawning import body_size, with_room
from platform_env.sim.records import RESET_OVERRIDES, Array, World
from platform_env.sim.reset import at_range_end, make_reset_table
from platform_env.sim.settings import Settings, one_or_more
from platform_env.sim.world.level_sets import DEFAULT_TUNING, LevelList, LevelSet, check_spawn
from platform_env.tuning import Tuning, load_tuning

NO_OVERRIDES = (-1, -1, math.nan, math.nan)
OPTIONS = ("level", "tuning", "spawn")


class Catalog:
    """Never changed: adding to one makes another, in which the old ids mean the same."""

    def __init__(self, levels: LevelSet, tunings: Sequence[Tuning], settings: Settings) -> None:
        self.levels, self._settings = levels, settings
        self.tunings = list(dict.fromkeys([*tunings, *(settings.tunings or levels.own_tunings)]))
        self.reset_table = make_reset_table(self.tunings, levels.own_tunings, settings)

    @classmethod
    def first(cls, levels: LevelSet, settings: Settings) -> "Catalog":
        if isinstance(levels, LevelList):
            levels = levels.changed(lambda level: _with_room(level, (), settings))
        catalog = cls(levels, (), settings)
        for name, world, row in levels.starts():
            catalog._check_start(name, world, row, NO_OVERRIDES)
        return catalog

    def adopting(self, other: "Catalog | None") -> "Catalog":
        """The catalog of a snapshot. Generated levels live in each batch's own tables."""
        if other is None or isinstance(other.levels, LevelList):
            return other or self
        return Catalog(self.levels, other.tunings, self._settings)

    def override(
        self, options: Mapping[str, Any], envs: Array, count: int
    ) -> tuple["Catalog", Array]:
        """A catalog that has what the options name, and ResetOverrides for `envs` among `count`."""
        if not isinstance(options, Mapping):
            raise InputError(f"reset's options must be a dict with any of {', '.join(OPTIONS)}.")
        for name in options:
            if name not in OPTIONS:
                raise unknown("reset option", name, OPTIONS)
        overrides = np.full(count, np.array(NO_OVERRIDES, RESET_OVERRIDES))
        levels, tunings = self.levels, {tuning: row for row, tuning in enumerate(self.tunings)}
        given: list[Tuning] = []
        if options.get("tuning") is not None:
            given = list(map(load_tuning, _each("tuning", options["tuning"], count)))
            overrides["tuning_id"] = [tunings.setdefault(tuning, len(tunings)) for tuning in given]
        if options.get("level") is not None:
            wanted = _each("level", options["level"], count)
            if isinstance(levels, LevelList):
                wanted = _loaded(wanted, list(dict.fromkeys(given)), self._settings)
            levels, overrides["level_id"] = levels.including(wanted)
        if options.get("spawn") is not None:
            overrides["spawn_x"], overrides["spawn_y"] = _spawns(options["spawn"], count).T
        grew = levels is not self.levels or len(tunings) > len(self.tunings)
        catalog = Catalog(levels, list(tunings), self._settings) if grew else self
        for override in {
            repr(override): override for override in overrides[envs].tolist()
        }.values():
            for name, world, row in levels.starts(override[0]):
                catalog._check_start(name, world, row, override)
        return catalog, overrides[envs]

    def _check_start(self, name: str, world: World, row: int, override: tuple[Any, ...]) -> None:
        layout, (_, tuning_id, x, y) = world.levels[row], override
        own = [self.levels.own_tunings[layout["default_tuning"]]]
        tunings = [self.tunings[tuning_id]] if tuning_id >= 0 else self._settings.tunings or own
        largest = [at_range_end(tuning, self._settings, 1) for tuning in tunings]
        if isinstance(self.levels, LevelList) and any(each.get("stomp_speed") for each in largest):
            self.levels.levels[row].check_stompable()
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
    return with_room(level, (at_range_end(tuning, settings, 1) for tuning in tunings))


def _each(name: str, value: Any, count: int) -> list[Any]:
    values = one_or_more(name, value)
    if len(values) not in (1, count):
        raise InputError(f"give one {name}, or one for each of {count} environments.")
    return values


def _spawns(value: Any, count: int) -> Array:
    try:
        points = np.broadcast_to(np.array(value, float), (count, 2))
    except (TypeError, ValueError):
        points = np.array(math.nan)
    if not np.isfinite(points).all() or np.shape(value)[-1:] != (2,):
        raise InputError("spawn must be [x, y], or one of those for each environment.")
    return points
