"""An environment's arguments as a dict, for callers that serve both environment ids.

Any of PROCEDURAL_KEYS selects procedural levels.
"""

import logging
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np

from platform_env.errors import InputError, unknown
from platform_env.levels import Level, load_level
from platform_env.levels.notes import caveats
from platform_env.sim.batch import Batch
from platform_env.sim.settings import Settings, one_or_more
from platform_env.sim.world.level_sets import DEFAULT_TUNING, LevelList
from platform_env.tuning import Tuning, load_tuning

DEFAULT_LEVEL = "steps"
PROCEDURAL_KEYS = ("difficulty", "start_level", "num_levels", "level_tuning")
_NESTED = ("level", "tuning", "level_tuning", "tuning_ranges")


def is_procedural(arguments: Mapping[str, Any]) -> bool:
    return any(key in arguments for key in PROCEDURAL_KEYS)


def overridden(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """`given`, where it isn't None, over `defaults`.

    Either kind of level replaces the other, and a tuning replaces the ranges that would change it.
    """
    given = {key: value for key, value in given.items() if value is not None}
    replaced = PROCEDURAL_KEYS if "level" in given else ("level",) * is_procedural(given)
    replaced += ("tuning_ranges",) * ("tuning" in given)
    return {key: value for key, value in defaults.items() if key not in replaced} | given


def make_batch(size: int, arguments: Mapping[str, Any]) -> Batch:
    settings = _settings(arguments)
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


def caveats_of(arguments: Mapping[str, Any]) -> list[str]:
    """What to bear in mind beside a verdict or a rate."""
    return [
        f"{level.name}: {note}"
        for level in example_levels(arguments)
        for note in caveats(level, tunings_of(level, arguments)[0])
    ]


def warn_of_caveats(arguments: Mapping[str, Any]) -> None:
    for note in caveats_of(arguments):
        logging.getLogger("platform_env").warning("note: %s", note)


def held_out(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The same arguments, but with procedural levels that these don't draw."""
    if not arguments.get("num_levels"):
        return dict(arguments)
    first_unseen = arguments.get("start_level", 0) + arguments["num_levels"]
    return {**arguments, "start_level": first_unseen, "num_levels": 0}


def resolved(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The same arguments, with lists of Levels and Tunings in place of names and paths."""
    result = dict(arguments)
    for key in ("tuning", "level_tuning"):
        if key in result:
            result[key] = [load_tuning(tuning) for tuning in one_or_more(key, result[key])]
    if not is_procedural(arguments):
        result["level"] = example_levels(arguments)
        own = {tunings_of(level, {})[0] for level in result["level"]}
        if len(own) == 1:
            result.setdefault("tuning", list(own))
    return result


def to_plain_data(arguments: Mapping[str, Any]) -> dict[str, Any]:
    """Resolved arguments, as JSON can hold them."""
    plain = {key: np.asarray(arguments[key]).tolist() for key in arguments if key not in _NESTED}
    for key in arguments.keys() & {"tuning", "level_tuning"}:
        plain[key] = [dict(tuning) for tuning in arguments[key]]
    if "level" in arguments:
        plain["level"] = [level.to_dict() for level in arguments["level"]]
    ranges = arguments.get("tuning_ranges") or {}
    return plain | {"tuning_ranges": {key: np.asarray(ranges[key]).tolist() for key in ranges}}


def from_plain_data(plain: Mapping[str, Any]) -> dict[str, Any]:
    arguments = resolved(plain)
    _settings(arguments)
    return arguments


def _settings(arguments: Mapping[str, Any]) -> Settings:
    levels = ("level", *PROCEDURAL_KEYS)
    return Settings.check(**{key: arguments[key] for key in arguments if key not in levels})


def for_env_id(env_id: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments, over those that the id was registered with."""
    ours = {name: spec for name, spec in gymnasium.registry.items() if "PlatformEnv" in name}
    if env_id not in ours:
        raise unknown("environment id", env_id, ours)
    return {**ours[env_id].kwargs, **arguments}
