"""The pickups that a level's end waits for."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.touching import Effect, Thing, Touching

MOST_NEEDED = 200  # pickups that are touched in turn


class Needed(NamedTuple):
    name: str
    things: list[Thing]
    enough: int  # so many of them
    goal: Thing | None  # that they open. With none, the last one wins


def needed(
    effects: Mapping[Thing, Effect], names: Mapping[Node, Sequence[str]], touching: Touching
) -> Needed | None:
    goals = [thing for thing, e in effects.items() if e.outcome == "wins" and e.is_conditional]
    for name, group in _groups(effects, names):
        may_win = touching.is_watched or any(effects[thing].is_conditional for thing in group)
        if may_win and (count := touching.touches_to_win(group)):
            return Needed(name, group, count, None)
        for goal in goals:

            def opens(count: int, goal: Thing = goal, group: list[Thing] = group) -> bool:
                return touching.touches_to_win([*group[:count], goal]) > 0

            if opens(size := len(group)):
                count = bisect_left(range(size), True, 1, key=opens) if opens(size - 1) else size
                return Needed(name, group, count, goal)
    return None


def _groups(
    effects: Mapping[Thing, Effect], names: Mapping[Node, Sequence[str]]
) -> Iterator[tuple[str, list[Thing]]]:
    """The pickups of each name, and then all of them."""
    taken = [thing for thing, effect in effects.items() if effect.is_gone and not effect.gives]
    groups: dict[str, list[Thing]] = defaultdict(list)
    for thing in taken:
        groups[names[thing.part][0]].append(thing)
    if len(groups) > 1:
        shared = (n for n in names[taken[0].part] if all(n in names[each.part] for each in taken))
        groups[next(shared, "any")] = taken
    return ((name, group) for name, group in groups.items() if len(group) <= MOST_NEEDED)
