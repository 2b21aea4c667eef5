"""From the shared flags to levels, tunings and an environment's arguments."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from platform_env.cli.options import GameFlags, PlayFlags, assignments, value_of
from platform_env.cli.output import tell
from platform_env.envs.config import DEFAULT_LEVEL, EnvConfig, is_procedural, overridden
from platform_env.errors import InputError
from platform_env.generator.settings import PROCEDURAL_KEYS
from platform_env.levels import Level, load_level
from platform_env.levels.assumptions import settled
from platform_env.notes import report_notes
from platform_env.sim.settings import one_or_more
from platform_env.sim.world.level_sets import DEFAULT_TUNING
from platform_env.tuning import Tuning

FOLDED = "show lists the guesses made in reading it. Those that change the verdict are doubts."


def environment_arguments(
    game: GameFlags,
    play: PlayFlags | None = None,
    defaults: Mapping[str, Any] | None = None,
    *,
    folds_guesses: bool = False,
) -> dict[str, Any]:
    """The flags laid over `defaults`. Prints how foreign levels were read."""
    given = {key: getattr(game, key) for key in ("env", "level", "tuning", *PROCEDURAL_KEYS)}
    given |= {key: _ends(given[key]) for key in ("length", "gap_size", "ledge_size") if given[key]}
    given["obstacles"] = game.obstacles and game.obstacles.replace(",", " ").split()
    given |= _play_arguments(play or PlayFlags())
    are_numbers = game.level and all(name.isdecimal() for name in game.level)
    if are_numbers and is_procedural(overridden(defaults or {}, given | {"level": None})):
        given["level"] = list(map(int, given["level"]))
    arguments = overridden(defaults or {}, given)
    level_keys = level_overrides(game)
    changes = tuning_overrides(game)
    if not is_procedural(arguments):
        levels = one_or_more("level", arguments.get("level", DEFAULT_LEVEL))
        arguments["level"] = [
            settled(load_level(level, **level_keys), has_tuning="tuning" in arguments, keys=changes)
            for level in levels
        ]
        for level in arguments["level"]:
            is_folded = folds_guesses and len(level.guesses) > 1
            for guess in [FOLDED] if is_folded else level.guesses:
                tell(f"{level.name}: {guess}")
            inherited = arguments.get("tuning") if game.level and not game.tuning else None
            if inherited and level.tuning and level.tuning not in inherited:
                tell(f"{level.name}: the run's tuning is used, not the level's. See --tuning.")
    elif level_keys:
        raise InputError("--spawn, --goal and --level-set don't apply to procedural levels.")
    return _with_tuning_changes(arguments, changes) if changes else arguments


def one_game(game: GameFlags, *, folds_guesses: bool = False) -> tuple[Level, Tuning]:
    """For commands that work on one level."""
    if len(game.level or ()) > 1:
        raise InputError("this command takes one --level.")
    return EnvConfig.parse(environment_arguments(game, folds_guesses=folds_guesses)).games()[0]


def report_game_notes(level: Level, tuning: Tuning) -> list[str]:
    """Print and return what to bear in mind beside a verdict."""
    return report_notes(EnvConfig.parse({"level": level, "tuning": tuning}).notes())


def _play_arguments(play: PlayFlags) -> dict[str, Any]:
    given = assignments("--tuning-range", play.tuning_range)
    ranges = {key: _ends(text) for key, text in given.items()}
    return {
        "timing_error_ms": play.timing_error,
        "frame_skip": play.frame_skip,
        "observation": play.observation,
        "observe_tuning": play.observe_tuning,
        "reward": play.reward,
        "version": play.env_version,
        "tuning_ranges": ranges or None,
    }


def _ends(text: str) -> list[Any]:
    return [value_of(end) for end in text.split(":")]


def level_overrides(game: GameFlags) -> dict[str, Any]:
    keys = {key: value_of(text) for key, text in assignments("--level-set", game.level_set).items()}
    for key, text in (("spawn", game.spawn), ("goal", game.goal)):
        if text is not None:
            keys[key] = value_of(f"[{text.strip('[]()')}]" if "," in text else text)
    return keys


def tuning_overrides(game: GameFlags) -> dict[str, Any]:
    return {key: value_of(text) for key, text in assignments("--set", game.set).items()}


def _with_tuning_changes(arguments: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    ranges = arguments.get("tuning_ranges") or {}
    arguments["tuning_ranges"] = {key: ranges[key] for key in ranges if key not in changes}
    if "tuning" not in arguments and not is_procedural(arguments):
        changed = [
            dataclasses.replace(level, tuning=Tuning(level.tuning or DEFAULT_TUNING, **changes))
            for level in arguments["level"]
        ]
        return arguments | {"level": changed}
    bases = arguments.get("tuning") or arguments.get("level_tuning", DEFAULT_TUNING)
    return arguments | {
        "tuning": [Tuning(base, **changes) for base in one_or_more("tuning", bases)]
    }
