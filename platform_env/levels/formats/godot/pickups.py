"""The pickups that a level's end waits for."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.touching import Effect, Thing, Touching

MOST_NEEDED = 200  # pickups that are touched in turn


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
