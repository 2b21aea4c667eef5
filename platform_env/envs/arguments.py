"""An environment's arguments as a dict, for callers that serve both environment ids.

Any of PROCEDURAL_KEYS selects procedural levels.
"""

from collections.abc import Mapping
from typing import Any

from platform_env.errors import InputError
from platform_env.levels import Level, load_level
from platform_env.sim.batch import Batch
from platform_env.sim.level_sets import DEFAULT_TUNING, LevelList
from platform_env.sim.settings import Settings, one_or_more
from platform_env.tuning import Tuning, load_tuning

DEFAULT_LEVEL = "steps"
PROCEDURAL_KEYS = ("difficulty", "start_level", "num_levels", "level_tuning")


def is_procedural(arguments: Mapping[str, Any]) -> bool:
    return any(key in arguments for key in PROCEDURAL_KEYS)


def overridden(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """`given`, where it isn't None, over `defaults`. Either kind of level replaces the other."""
    given = {key: value for key, value in given.items() if value is not None}
    replaced = PROCEDURAL_KEYS if "level" in given else ("level",) * is_procedural(given)
    return {key: value for key, value in defaults.items() if key not in replaced} | given


def make_batch(size: int, arguments: Mapping[str, Any]) -> Batch:
    others = {key: arguments[key] for key in arguments if key not in ("level", *PROCEDURAL_KEYS)}
    settings = Settings.check(**others)
    if not is_procedural(arguments):
        return Batch(size, LevelList(example_levels(arguments), settings.shaped), settings)
    if "level" in arguments:
        raise InputError(f"give either a level, or {', '.join(PROCEDURAL_KEYS)}, not both.")
    from platform_env.generator import ProceduralLevels  # only some users need it compiled

    chosen = {key: arguments[key] for key in PROCEDURAL_KEYS if key in arguments}
    return Batch(size, ProceduralLevels(size, settings.shaped, **chosen), settings)


def example_levels(arguments: Mapping[str, Any]) -> list[Level]:
    """The levels that the arguments name, or the first procedural one."""
    if is_procedural(arguments):
        return [make_batch(1, {**arguments, "num_levels": 1}).level(0)]
    levels = one_or_more("level", arguments.get("level", DEFAULT_LEVEL))
    return [load_level(level) for level in levels]


def tunings_of(level: Level, arguments: Mapping[str, Any]) -> list[Tuning]:
    """The tunings that a level is played with, before any ranges."""
    given = arguments.get("tuning")
    tunings = one_or_more("tuning", (level.tuning or DEFAULT_TUNING) if given is None else given)
    return [load_tuning(tuning) for tuning in tunings]
