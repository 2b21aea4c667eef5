"""The pickups that count: those that give a move, and those that the level's end waits for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.touching import Effect, Thing, Touching
from platform_env.levels.formats.godot.tuning.findings import Findings
from platform_env.levels.formats.godot.tuning.tracing import Tracing
from platform_env.levels.formats.godot.tuning.trials import NOTHING, Trials
from platform_env.levels.model import Move

KEY_OF_MOVE: dict[Move, str] = {
    "jump": "jump_speed",
    "air_jump": "air_jumps",
    "dash": "dash_speed",
    "wall_jump": "wall_jump_speed",
}
MOST_USES = 4  # that are counted. More are taken as no limit
MOST_NEEDED = 200  # pickups that are touched in turn
REST_SECONDS = 2.0


class Gift(NamedTuple):
    move: Move
    uses: int
    found: Findings  # of the player who has it


def gift_of(thing: Thing, touching: Touching, trials: Trials, plain: Findings) -> Gift | None:
    """None unless taking it adds one move, and leaves the others as they were."""
    with trials.aside():
        tracing = _after_taking(thing, touching, trials)
        keys = tracing.found.keys
        moves = [move for move, key in KEY_OF_MOVE.items() if key in keys and key not in plain.keys]
        if len(moves) != 1 or tracing.found.unknown or not plain.keys.items() <= keys.items():
            return None
        uses = next((n + 1 for n in range(MOST_USES) if _is_spent_by_a_tour(tracing)), 0)
    if uses and moves == ["jump"]:
        with trials.aside():
            touching.take(thing)
            if "air_jumps" in _after_taking(thing, touching, trials).found.keys:
                tracing.found.further.append("A pickup's jump works in mid-air too, and not here.")
    return Gift(moves[0], uses, tracing.found)


def _after_taking(thing: Thing, touching: Touching, trials: Trials) -> Tracing:
    touching.take(thing)
    tracing = Tracing(trials, Findings({"fps": trials.fps}))
    tracing.trace()
    return tracing


def _is_spent_by_a_tour(tracing: Tracing) -> bool:
    tracing.tour()
    tracing.trials.play(NOTHING, tracing.trials.frames(REST_SECONDS))
    return tracing.has_changed()


def needed(
    effects: Mapping[Thing, Effect], names: Mapping[Node, str], touching: Touching
) -> tuple[list[Thing], Thing | None]:
    """The pickups of which all must be taken, and the goal that they open, unless the last wins."""
    goals = [thing for thing, e in effects.items() if e.outcome == "wins" and e.is_conditional]
    for group in _groups(effects, names):
        if any(effects[thing].is_conditional for thing in group) and touching.wins_after(group):
            return group, None
        for goal in goals:
            if touching.wins_after([*group, goal]):
                return group, goal
    return [], None


def _groups(effects: Mapping[Thing, Effect], names: Mapping[Node, str]) -> Iterator[list[Thing]]:
    """The pickups of each name, and then all of them."""
    taken = [thing for thing, effect in effects.items() if effect.is_gone and not effect.gives]
    by_name: dict[str, list[Thing]] = defaultdict(list)
    for thing in taken:
        by_name[names[thing.part]].append(thing)
    groups = [*by_name.values(), *[taken] * (len(by_name) > 1)]
    return (group for group in groups if len(group) <= MOST_NEEDED)
