"""Telling a win from a death, by what scripts/witness.gd saw."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, TypeAlias

from platform_env.calibration.godot.engine import Result
from platform_env.calibration.godot.survey import Survey
from platform_env.levels.interpret.shapes import gap
from platform_env.levels.interpret.vocabulary import meaning_of, words_of

# `leaves` is for another scene, with no sign of why. `stops` and `moves` are as unexplained.
Ending: TypeAlias = Literal["wins", "leaves", "kills", "hurts", "stops", "moves"]

LOSING = re.compile(r"\b(game ?over|lose|lost|defeat(ed)?|fail(ed|ure)?|dead|death|died?|dying)\b")
WINNING = re.compile(
    r"\b(win|wins|won|victory|completed?|congrat\w*|cleared|finish(ed)?|thanks?|credits|ending|"
    r"next (level|stage)|(level|stage) (clear|end))\b"
)
ANNOUNCED = re.compile(r"^(you |player )?(win|wins|won)$|^victory$|^level completed?$")  # by print
HEALTH = re.compile(r"\b(health|hp|life|lives|hearts?|hit ?points|alive)\b")
PROGRESS = re.compile(r"\b(level|stage)\b")
RESPAWN_BODIES = 6  # a player that is put back this near its spawn has died


def ending_of(
    result: Result,
    control: Result,
    level: Survey,
    names: Sequence[str],
    *,
    may_be_hurt: bool = False,
) -> Ending | None:
    """`control` is the same trial with nothing met. The signs are weighed from the strongest."""
    # The last level of a game in the making leads to one that isn't there yet.
    missing = (each for each in result.get("missing", ()) if each not in control.get("missing", ()))
    scene, moved_to = result.get("scene", next(missing, None)), result.get("moved_to")
    is_reload = scene in (level.scene, *(level.host or {}).values())
    is_over = scene is not None or bool(result.get("is_stopped")) or bool(moved_to)
    shown = [each for each in result.get("shown", ()) if each not in control.get("shown", ())]
    shown += [scene.rpartition("/")[2]] if scene and not is_reload else []
    changes = list(variable_changes(result, control))
    lowered = [name for _, name, old, new in changes if _falls(old, new)]
    if _says(HEALTH, lowered) and not may_be_hurt:
        return "kills" if is_over else "hurts"
    raised = [name for _, name, old, new in changes if _falls(new, old)]
    meanings = set(map(meaning_of, names))
    if _says(WINNING, shown) and (not _says(LOSING, shown) or "goal" in meanings):
        return "wins"
    printed = set(result.get("printed", ())) - set(control.get("printed", ()))
    if _says(ANNOUNCED, printed):
        return "wins"
    if not is_over:
        return "kills" if _says(LOSING, shown) else None
    if _says(LOSING, shown):
        return "kills"
    if "goal" in meanings or _says(WINNING, raised) or _says(PROGRESS, raised):
        return "wins"
    is_respawn = moved_to and gap(moved_to, level.body) < RESPAWN_BODIES * level.body[3]
    if _says(LOSING, [*raised, *printed, *result.get("poses", ())]) or meanings & {
        "hazard",
        "enemy",
    }:
        return "kills"
    if is_reload or is_respawn:
        return "kills"
    return "leaves" if scene is not None else "moves" if moved_to else "stops"


def variable_changes(result: Result, control: Result) -> Iterator[tuple[str, str, object, object]]:
    """The holder, the name, and the old and new value of each that doesn't change by itself."""
    for moment in ("during", "after"):
        for key, (old, new) in result.get(moment, {}).items():
            if key not in control.get("during", {}) and key not in control.get("after", {}):
                yield key.partition(".")[0], key.rpartition(".")[2], old, new


def _falls(old: object, new: object) -> bool:
    return isinstance(old, float | int) and isinstance(new, float | int) and new < old


def _says(words: re.Pattern[str], texts: Iterable[str]) -> bool:
    return any(words.search(words_of(text)) for text in texts)
