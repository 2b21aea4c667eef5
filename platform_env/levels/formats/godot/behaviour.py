"""What the scripts make of the player: its tuning, and what each thing does when it is touched."""

from collections.abc import Hashable

from platform_env.levels.formats.godot import geometry, pickups
from platform_env.levels.formats.godot.gifts import Gifts
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.player import Player
from platform_env.levels.formats.godot.roles import Marker
from platform_env.levels.formats.godot.scripts import nodes
from platform_env.levels.formats.godot.scripts.values import Vector
from platform_env.levels.formats.godot.timelines import Schedule
from platform_env.levels.formats.godot.touching import Effect, Thing, Touching
from platform_env.levels.formats.godot.tuning.findings import Findings
from platform_env.levels.formats.godot.tuning.tracing import Tracing
from platform_env.levels.formats.godot.tuning.trials import Trials


class Behaviour:
    def __init__(
        self, scene: LoadedScene, player: Player, marker: Marker, schedule: Schedule
    ) -> None:
        self._scene, self._marker = scene, marker
        self.found = Findings()
        self.effects: dict[Node, Effect] = {}
        self.deadly_tiles = set[tuple[Node, int]]()  # by their node and collision layers
        self.collect = ""  # the name of the pickups of which the last wins
        self._of_kind: dict[Hashable, Effect] = {}
        self._walkers = {node for node in schedule.walkers if not schedule.timeline(node)}
        if player.node is None:
            return
        x, y, width, height = player.rect or (0.0, 0.0, 0.0, 0.0)
        corner = Vector(x + width, y + height) - Vector(*scene.place(player.node)[4:])
        self._trials = trials = Trials(scene.world, player.node, corner)
        self.found.put(fps=trials.fps)
        with trials.standing():
            tracing = Tracing(trials, self.found)
            tracing.trace()
            self._touching = Touching(scene, tracing)
            self._gifts = Gifts(self._touching, tracing)
            self._try_tiles()
            wholes = marker.wholes()
            for whole, parts in wholes.items():
                self._try(whole, parts)
            self._find_needed([Thing(part, whole) for whole in wholes for part in wholes[whole]])
            self._gifts.add_to(self.found, sum(effect.uses for effect in self.effects.values()))
        self.found.further += tracing.unseen_moves()
        if any(effect.spares for effect in self.effects.values()):
            self.found.further.append("The player survives a hit, and here it doesn't.")

    def _try_tiles(self) -> None:
        for layer in self._scene.tile_layers:
            polygons = (polygon for tile in layer.tiles if tile for polygon in tile.polygons)
            for bits in {polygon.collision_layer for polygon in polygons}:
                if self._touching.kills(layer.node, bits):
                    self.deadly_tiles.add((layer.node, bits))

    def _try(self, whole: Node, parts: list[Node]) -> None:
        marker, main, new = self._marker, parts[0], list[Node]()
        for part in (part for part in parts if marker.contact(part).kind != "none"):
            if (kind := self._kind(part)) not in self._of_kind:
                self._of_kind[kind] = self._effect(Thing(part, whole))
                new.append(part)
            self.effects[part] = effect = self._of_kind[kind]
            if effect.outcome != "unknown":
                marker.outcomes[part] = effect.outcome
        harms = any(marker.outcomes.get(part) == "kills" for part in parts)
        if harms and not self._walkers.isdisjoint(marker.up_to_whole(main)):
            marker.outcomes[main] = "walks"
        role = marker.role(main)
        for part in new if "jump_speed" in self.found.keys else ():
            if role == "enemy" and (speed := self._touching.bounce(part, whole)):
                self.found.put(stomp_speed=speed)
            if role == "ladder" and (speed := self._touching.climb_speed(part, whole)):
                self.found.put(climb_speed=speed)

    def _effect(self, thing: Thing) -> Effect:
        effect = self._touching.effect(*thing)
        may_give = effect.outcome == "acts" and effect.is_gone and not effect.changes
        gift = may_give and self._gifts.of(thing)
        if not gift:
            return effect
        return Effect("gives", is_gone=True, gives=gift.move, uses=gift.uses)

    def _find_needed(self, things: list[Thing]) -> None:
        effects = {
            thing: self.effects[thing.part] for thing in things if thing.part in self.effects
        }
        names = {part: self._scene.labels(whole).names[0] for part, whole in effects}
        group, goal = pickups.needed(effects, names, self._touching)
        for part, _ in group:
            self.effects[part] = Effect("is_needed", is_gone=True, name=names[group[0].part])
            self._marker.outcomes[part] = "is_needed"
        if goal:
            self.effects[goal.part] = Effect("wins", needs=names[group[0].part])
            if self._touching.wins_after([*group[1:], goal]):
                self.found.further.append(
                    "The exit needs only some pickups, and here it needs all."
                )
        elif group:
            self.collect = names[group[0].part]

    def _kind(self, part: Node) -> Hashable:
        """The same for things that differ only in their places, so that one stands for all."""
        world = self._scene.world
        return tuple(
            (
                self._scene.labels(node).names[0],
                node.groups,
                repr([item for item in node.values.items() if item[0] not in geometry.PLACING]),
                tuple(
                    getattr(callee, "name", callee[0])
                    for signal in ("body_entered", "area_entered")
                    for callee, _ in nodes.listeners(world, node, signal)
                ),
            )
            for node in self._marker.up_to_whole(part)
        )
