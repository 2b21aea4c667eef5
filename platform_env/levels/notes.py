"""What we tell the user about our reading of a level, since a "no route" may come from it."""

from collections import defaultdict
from typing import Any

from platform_env.levels.interpret.shapes import gap
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import ENEMY, STEPPED_SLOPE, Hint, Ignored, Level, Rect
from platform_env.levels.recipe_lines import toml_line, toml_value
from platform_env.levels.spawning import body_size, free_spawn
from platform_env.tuning import Tuning

PLACES_SHOWN = 3
KINDS_SHOWN = 8
MARKS_SHOWN = 12
BODY_TILES = (0.5, 2.5)  # the sizes that a game's player has, in tiles
JUMP_TILES = (1.0, 12.0)

GLOSSES = {
    ("spawn", "left"): ", the first standing place",
    ("goal", "right"): ", the right edge",
    ("enemies", "True"): ": they follow the file's paths, or else walk their floors",
}
SUFFIXES = {"empty": ", as scenery or pickups", "leave_out": ", as things that we don't simulate"}


def guesses(terrain: Terrain) -> tuple[str, ...]:
    """Each guess, as the recipe line that would say the same."""
    sentences = [
        f"Guessed {key} = {_short(value)}{GLOSSES.get((key, str(value)), SUFFIXES.get(key, ''))}."
        for key, value in terrain.guessed.items()
    ]
    if sentences:
        sentences.append(
            "To change a guess, give --level-set KEY=VALUE, or edit the recipe that "
            "show --write-recipe saves."
        )
    return (*terrain.notes, *sentences)


def game_notes(level: Level, tuning: Tuning) -> list[str]:
    """One sentence for each kind of thing left out, and for each way the tuning doesn't suit."""
    places: dict[str, list[Rect]] = defaultdict(list)
    for what, rect in level.ignored:
        if level.section is None or gap(rect, level.section) <= 0:
            places[what].append(rect)
    sentences = []
    if steps := places.pop(STEPPED_SLOPE, None):
        sentences.append(
            "Slanted walls, ceilings and hazards are built as steps, which cover up to a quarter "
            f"of a tile more: {_where(level, steps)}."
        )
    if enemies := places.pop(ENEMY, None):
        where = _where(level, enemies)
        sentences.append(f"Enemies are left out (enemies = true adds them): {where}.")
    kinds = list(places)
    for what in kinds[:KINDS_SHOWN]:
        sentences.append(f"Not simulated: {what} {_where(level, places[what])}.")
    if rest := kinds[KINDS_SHOWN:]:
        sentences.append(f"Not simulated either: {_short(rest)}. show lists their places.")
    return fallback_warning(level, tuning) + sentences + tuning_warnings(level, tuning)


def tuning_warnings(level: Level, tuning: Tuning) -> list[str]:
    """The ways in which the tuning doesn't suit the level. A fallback may well be out of scale."""
    scale = [] if fallback_warning(level, tuning) else _scale_warning(level, tuning)
    return _spawn_note(level, tuning) + _stomp_note(level, tuning) + scale


def fallback_warning(level: Level, tuning: Tuning) -> list[str]:
    """A sentence if the tuning holds stand-ins for numbers that the game's files didn't give."""
    own = level.tuning
    return [
        f"{each.what} To settle it: {each.fix}"
        for each in level.assumptions
        if own and each.topic == "tuning"
        if all(tuning.get(key) == own.get(key) for key in each.keys)
    ]


def hint(level: Level, thing: Ignored) -> Hint:
    """The recipe line that would settle something left out."""
    if thing.what in level.hints:
        return level.hints[thing.what]
    if thing.what == ENEMY:
        return Hint("enemies = true", "To simulate them: enemies = true")
    if level.hints:  # one of very many kinds
        line = toml_line("empty", [thing.what.removeprefix("tile ")])
        return Hint(line, f"If it changes nothing, add it to empty, as in {line}")
    # A stored level has no map to look in, only its own list.
    rest = [other._asdict() for other in level.ignored if other.what != thing.what]
    return Hint(
        toml_line("ignored", rest),
        "If it changes nothing, take it out of the level's ignored list. Otherwise add its box.",
    )


def _short(value: Any) -> str:
    if isinstance(value, list) and len(value) > MARKS_SHOWN:
        return f"{_short(value[:MARKS_SHOWN])} and {len(value) - MARKS_SHOWN:,} more"
    return toml_value(value)


def _where(level: Level, rects: list[Rect]) -> str:
    corners = ", ".join(level.ruler.in_pixels(rect[:2]) for rect in sorted(rects)[:PLACES_SHOWN])
    more = len(rects) - PLACES_SHOWN
    return f"at {corners} and {more:,} more" if more > 0 else f"at {corners}"


def _spawn_note(level: Level, tuning: Tuning) -> list[str]:
    width, height = body_size(tuning, level.tile_size)
    spawn = free_spawn(level, (width, height))
    if spawn is None or spawn == level.spawn:
        return []
    return [
        f"The {width:g}×{height:g} px body doesn't fit with its feet at the spawn "
        f"({level.spawn[0]:g}, {level.spawn[1]:g}), so it starts at ({spawn[0]:g}, {spawn[1]:g})."
    ]


def _stomp_note(level: Level, tuning: Tuning) -> list[str]:
    if not tuning.get("stomp_speed") or any(box.kind == "enemy" for box in level.boxes):
        return []
    if not any(box.kind == "hazard" and box.path for box in level.boxes):
        return []
    return [
        "The tuning can stomp, but the level's moving hazards are not enemies, so they kill. "
        'To stomp one, give its box kind = "enemy".'
    ]


def _scale_warning(level: Level, tuning: Tuning) -> list[str]:
    tile = tuning.get("tile_size", level.tile_size)  # a tuning that names one scales to the level
    width, height, jump = tuning["width"] / tile, tuning["height"] / tile, _jump(tuning) / tile
    body_fits = BODY_TILES[0] <= max(width, height) <= BODY_TILES[1]
    if body_fits and (not jump or JUMP_TILES[0] <= jump <= JUMP_TILES[1]):
        return []
    return [
        f"The tuning looks out of scale with the level's {level.tile_size:g} px tiles: the body is "
        f"{width:.2g}×{height:.2g} tiles, and jumps about {jump:.2g}. Set the tuning's width and "
        "height, or its tile_size to the tile size that its numbers were made for."
    ]


def _jump(tuning: Tuning) -> float:
    """The height of a held jump, roughly: this module lies below the simulation."""
    if "jump_height" in tuning:
        return float(tuning["jump_height"])
    speed = tuning["jump_speed"]
    frames_per_unit = tuning["fps"] if tuning["time_unit"] == "second" else 1
    held = speed * tuning.get("jump_hold_frames", 0) / frames_per_unit
    return float(held + speed**2 / (2 * tuning["gravity"]))
