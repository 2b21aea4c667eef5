"""What `measure --godot` found, as data and in words. The tuning is that of the first level."""

from collections.abc import Iterator
from typing import Any

import tomlkit

from platform_env.calibration.godot.session import Session
from platform_env.levels.formats.measured import MeasuredLevel, doubt_about
from platform_env.levels.interpret.selection import listing
from platform_env.text import printable


def as_data(game: Session) -> dict[str, Any]:
    first = next(iter(game.levels.values()))
    levels = [
        {"name": game.name_of(scene), "scene": each.level.scene, "tuning": each.level.tuning}
        | {
            "error_px": each.level.error_px,
            "roles": _roles(each.level),
            "unclear": _unclear(each.level),
        }
        for scene, each in game.levels.items()
    ]
    return {
        "tuning": first.level.tuning,
        "error_px": max(each.level.error_px for each in game.levels.values()),
        "buttons": dict(first.player.controls.actions),
        "levels": levels,
        "not_measured": list(game.problems.values()),
    }


def as_lines(game: Session) -> Iterator[str]:
    data = as_data(game)
    yield tomlkit.dumps(data["tuning"])
    yield f"It follows the game within {data['error_px']:.2f} px."
    buttons = ", ".join(f"{button} is {action}" for button, action in data["buttons"].items())
    yield printable(f"Buttons: {buttons}.")
    for level in data["levels"]:
        yield printable(f"\n{level['name']}")
        if own := {k: v for k, v in level["tuning"].items() if data["tuning"].get(k) != v}:
            yield f"  tuning: {', '.join(f'{key} = {value}' for key, value in own.items())}"
        yield from (f"  {role}: {listing(names)}" for role, names in level["roles"].items())
        yield from (printable(f"  unclear: {words}") for words in level["unclear"])
    yield from (printable(f"\nNot measured: {problem}") for problem in data["not_measured"])


def _roles(level: MeasuredLevel) -> dict[str, list[str]]:
    roles: dict[str, dict[str, None]] = {}
    for thing in level.things:
        if thing.role not in ("solid", "leave_out"):
            roles.setdefault(thing.role, {})[thing.names[0]] = None
    return {role: list(names) for role, names in roles.items()}


def _unclear(level: MeasuredLevel) -> list[str]:
    things = dict.fromkeys(
        doubt_about(each.names, each.doubt) for each in level.things if each.doubt
    )
    rough = ["No tuning explains the player, and this is only the nearest."] * level.is_rough
    return [*rough, *(f"The tuning lacks {move}." for move in level.moves), *level.remarks, *things]
