"""Keys and switches that take ground away for good, which are our keys and doors."""

from collections.abc import Iterator, Mapping, Sequence

from platform_env.levels.formats.godot.loaded import GROUND_TYPES, HOLDER_TYPES, LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.timelines import LONGEST_CLOCK_SECONDS
from platform_env.levels.formats.godot.touching import Effect, Thing, Touching
from platform_env.levels.formats.godot.tuning.trials import Trials

MOST_TRIED = 8  # of the things that move ground, and of the kinds of pickup for each


class Gates:
    """Use it while the player stands."""

    def __init__(self, scene: LoadedScene, trials: Trials, touching: Touching) -> None:
        self._scene, self._trials, self._touching = scene, trials, touching

    def effects(self, effects: Mapping[Thing, Effect]) -> Iterator[dict[Node, Effect]]:
        """For each key: its own, its doors', and that of an area at which a door asks for it."""
        has_ground, opened = self._scene.has_ground, set[Node]()
        acting = [thing for thing, e in effects.items() if any(map(has_ground, e.changes))]
        kinds = [thing.whole.scenes for thing in effects if effects[thing].is_gone]
        taken = [t for t in effects if effects[t].outcome == "is_taken"]
        taken.sort(key=lambda thing: kinds.count(thing.whole.scenes))  # a key is rarer than a coin
        for thing in acting[:MOST_TRIED]:
            ways = [[thing], *([key, thing] for key in taken[:MOST_TRIED] if key != thing)]
            way, doors = next(((w, d) for w in ways if (d := self._removed_by(w))), (ways[0], []))
            is_own_floor = len(way) == 1 and not set(thing.whole.walk()).isdisjoint(doors)
            if doors and opened.isdisjoint(doors) and not is_own_floor:
                opened.update(doors)
                name = way[0].part.path
                found = {thing.part: Effect("nothing"), way[0].part: Effect("is_key", name=name)}
                yield found | dict.fromkeys(doors, Effect("is_door", name=name))

    def _removed_by(self, things: Sequence[Thing]) -> list[Node]:
        """The bodies that these touches take away, if they change no other ground."""
        scene, world = self._scene, self._scene.world
        with self._trials.aside():
            events = [event for thing in things for event in self._touching.take(thing)]
            with world.state.watching() as later:
                self._touching.leave(things[-1])
                for _ in range(2):
                    world.tick((), LONGEST_CLOCK_SECONDS)
            changed = filter(scene.has_ground, scene.changed_by(events + later))
            tops = (node.parent if node.type in HOLDER_TYPES else node for node in changed)
            bodies = {n: None for top in tops if top for n in top.walk() if n.type in GROUND_TYPES}
            freed = {event.owner for event in events + later if event.kind == "freed"}

            def is_gone(holder: Node) -> bool:
                return (
                    not freed.isdisjoint(holder.lineage()) or world.get(holder, "disabled") is True
                )

            holders = [scene.holders(body) for body in bodies]
            return list(bodies) if all(each and all(map(is_gone, each)) for each in holders) else []
