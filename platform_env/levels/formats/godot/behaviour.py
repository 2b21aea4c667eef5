"""What the scripts make of the player: its tuning, and what each thing does when it is touched."""

import math
from collections.abc import Hashable

from platform_env.levels.formats.godot import geometry, pickups
from platform_env.levels.formats.godot.endings import Endings
from platform_env.levels.formats.godot.gates import Gates
from platform_env.levels.formats.godot.gifts import Gifts
from platform_env.levels.formats.godot.health import Health
from platform_env.levels.formats.godot.judging import Judge
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.player import Player
from platform_env.levels.formats.godot.roles import OBJECT_TYPES, Marker
from platform_env.levels.formats.godot.scripts import nodes
from platform_env.levels.formats.godot.scripts.values import Vector
from platform_env.levels.formats.godot.shots import Shots, shots_of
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
        self.tiles: dict[tuple[Node, int], Effect] = {}  # by their node and collision layers
        self.collect = ""  # the name of the pickups of which the last wins
        self.spare: list[Node] = []  # pickups that are taken as needed, though the rest would do
        self.hits: list[dict[str, float]] = []  # a tuning's keys, for each kind of thing that hurts
        self.hurt_parts = set[Node]()  # of the player, through which anything harms it
        self.exits: dict[str, Node] = {}  # by the scene that each leads to, the likeliest goal last
        self.has_ending = False  # a script is seen to win the level
        self.seconds = math.inf  # after which a script ends a life
        self.depth = math.inf  # the y at which the player's feet die
        self.unexplained: dict[Node, str] = {}  # what a node's script may do with no touch
        self.shots: list[tuple[Node, Shots, Node, Effect]] = []  # with the gun, and what harms
        self._added = dict(schedule.added)
        self._of_kind: dict[Hashable, Effect] = {}
        self._walkers = {node for node in schedule.walkers if not schedule.timeline(node)}
        if player.node is None:
            return
        x, y, width, height = player.rect or (0.0, 0.0, 0.0, 0.0)
        corner = Vector(x + width, y + height) - Vector(*scene.place(player.node)[4:])
        self._trials = trials = Trials(scene.world, player.node, corner)
        self.found.put(fps=trials.fps)
        judge, wholes, met = Judge(scene, player.node), marker.wholes(), scene.world.met
        own = {node for whole in wholes for node in whole.walk()}
        endings = Endings(scene, trials, judge, schedule.glances, own)
        self.seconds, self.depth, by_endings = endings.seconds, endings.depth + corner.y, set(met)
        guns = {
            gun: shots_of(scene, gun, player.node, schedule.glances[gun], player.stands_on)
            for gun in schedule.added
            if gun in schedule.glances and gun not in schedule.walkers
        }
        with trials.standing():
            tracing = Tracing(trials, self.found)
            tracing.trace()
            self._touching = Touching(scene, tracing, judge, endings.watchers)
            by_the_room = met - by_endings
            self._gifts = Gifts(self._touching, tracing)
            self._health = Health(trials, self._touching, judge)
            self._try_tiles()
            for whole, parts in wholes.items():
                self._try(whole, parts)
            for gun, added in self._added.items():
                self._try_added(gun, added, guns.get(gun))
            things = [Thing(part, whole) for whole in wholes for part in wholes[whole]]
            self._find_needed(things)
            for gate in Gates(scene, trials, self._touching).effects(self._of(things)):
                self._add_gate(gate, schedule)
            self._gifts.add_to(self.found, sum(effect.uses for effect in self.effects.values()))
        self.found.further += tracing.unseen_moves()
        ends = (node for node, told in marker.outcomes.items() if told in ("wins", "kills"))
        touched = {above for node in ends for above in marker.up_to_whole(node)}
        unexplained = endings.unexplained(met - by_the_room)
        self.unexplained |= {node: what for node, what in unexplained if node not in touched}
        self._settle_goals()

    def _settle_goals(self) -> None:
        """Where a script wins, a flag whose own does nothing of the kind is no second goal."""
        outcomes = self._marker.outcomes
        wins = [p for p, e in self.effects.items() if e.outcome == "wins" and not e.is_conditional]
        exits = [part for part in wins if self._marker.role(part) == "goal"]
        exits.sort(key=lambda p: (self._marker.is_named(p, ("goal",)), self.effects[p].scene))
        self.exits = {scene: part for part in exits if (scene := self.effects[part].scene)}
        self.has_ending = bool(self.collect or exits)
        for part in [part for part in outcomes if outcomes[part] in ("nothing", "is_taken")]:
            if self.has_ending and self._marker.role(part) == "goal":
                outcomes[part] = "never_wins"

    def _try_tiles(self) -> None:
        for layer in self._scene.tile_layers:
            polygons = (polygon for tile in layer.tiles if tile for polygon in tile.polygons)
            for bits in {polygon.collision_layer for polygon in polygons}:
                with self._trials.aside():
                    self._scene.world.state.put(layer.node, "collision_layer", bits)
                    thing = Thing(layer.node, layer.node)
                    if (effect := self._touching.harm(thing)).outcome == "kills":
                        self.tiles[layer.node, bits] = self._with_health(thing, effect)

    def _try(self, whole: Node, parts: list[Node]) -> None:
        marker, main, new = self._marker, parts[0], list[Node]()
        for part in (part for part in parts if marker.contact(part).kind != "none"):
            if (kind := self._kind(part)) not in self._of_kind:
                self._of_kind[kind] = self._effect(Thing(part, whole))
                new.append(part)
            self.effects[part] = effect = self._of_kind[kind]
            if effect.outcome != "unknown":
                marker.outcomes[part] = effect.outcome
        harms = [self.effects[part] for part in parts if marker.outcomes.get(part) == "kills"]
        if harms and all(effect.spares for effect in harms):
            marker.hurting.update(parts)
        if harms and not self._walkers.isdisjoint(marker.up_to_whole(main)):
            marker.outcomes[main] = "walks"
        elif harms and main.type == "CharacterBody2D" and marker.role(main) == "leave_out":
            marker.outcomes[main] = "kills"
        role = marker.role(main)
        changes = (
            node for part in parts if part in self.effects for node in self.effects[part].changes
        )
        if role == "enemy" and (added := [n for n in changes if n not in self._scene.physical]):
            self._added[whole] = [*self._added.get(whole, ()), *added]  # it shoots on sight
        for thing in (Thing(part, whole) for part in new if "jump_speed" in self.found.keys):
            if role == "enemy" and (speed := self._touching.bounce(thing)):
                self.found.put(stomp_speed=speed)
            if role == "ladder" and (speed := self._touching.climb_speed(thing)):
                self.found.put(climb_speed=speed)

    def _try_added(self, gun: Node, added: list[Node], shots: Shots | None) -> None:
        scene, world = self._scene, self._scene.world
        kinds = {node.scenes: node for node in added + ([shots.shot] if shots else [])}
        harms = []
        for whole in kinds.values():
            with self._trials.aside(), world.state.watching():
                whole.parent = None
                world.make(whole)
                world.call(scene.root, "add_child", whole)
                parts = (n for n in whole.walk() if n.type in OBJECT_TYPES and scene.holders(n))
                for part in (each for each in parts if self._marker.contact(each).kind != "none"):
                    effect = self._effect(Thing(part, whole))
                    if shots and effect.outcome == "kills" and shots.outlines.get(part):
                        harms.append((shots, part, effect))
                    elif effect.outcome not in ("is_taken", "nothing") or part.type != "Area2D":
                        self.unexplained[gun] = "adds things that collide, which are left out"
                        return
        self.shots += [(gun, *each) for each in harms]

    def _effect(self, thing: Thing) -> Effect:
        effect = self._touching.effect(thing)
        if effect.outcome == "kills":
            return self._with_health(thing, effect)
        may_give = effect.outcome == "acts" and effect.is_gone and not effect.changes
        if gift := may_give and self._gifts.of(thing._replace(is_pressed=effect.is_pressed)):
            return Effect("gives", is_gone=True, gives=gift.move, uses=gift.uses)
        return effect

    def _with_health(self, thing: Thing, effect: Effect) -> Effect:
        parts = self._health.hurt_parts(thing) if self._touching.sensors else ()
        self.hurt_parts.update(parts or [self._trials.player] * (not effect.is_conditional))
        if effect.spares and (keys := self._health.keys(thing))["hit_points"] > 1:
            self.hits.append(keys)
            return effect
        return effect._replace(spares=False)

    def _add_gate(self, effects: dict[Node, Effect], schedule: Schedule) -> None:
        """Unless names give its parts other roles, or a door of ours can't stand for it."""
        marker, before = self._marker, dict(self._marker.outcomes)
        marker.outcomes |= {part: effect.outcome for part, effect in effects.items()}
        doors = [part for part in effects if marker.role(part) == "door"]
        moves = any(schedule.timeline(node) for door in doors for node in door.lineage())
        holders = (holder for door in doors for holder in self._scene.holders(door))
        is_plain = not (moves or any(holder.flag("one_way_collision") for holder in holders))
        named = [part for part in effects if effects[part].name]
        if is_plain and all(marker.role(part) in ("key", "door") for part in named):
            self.effects |= effects
        else:
            marker.outcomes = before

    def _of(self, things: list[Thing]) -> dict[Thing, Effect]:
        return {
            thing._replace(is_pressed=effect.is_pressed): effect
            for thing in things
            if (effect := self.effects.get(thing.part))
        }

    def _find_needed(self, things: list[Thing]) -> None:
        effects = self._of(things)
        names = {thing.part: self._scene.labels(thing.whole).names for thing in effects}
        if not (found := pickups.needed(effects, names, self._touching)):
            return
        for thing in found.things:
            self.effects[thing.part] = Effect("is_needed", is_gone=True, name=found.name)
            self._marker.outcomes[thing.part] = "is_needed"
        if self._touching.expire([*found.things, *filter(None, [found.goal])]):
            self.unexplained[self._scene.root] = "may let a needed pickup expire with time"
        self.spare = [thing.part for thing in found.things[found.enough :]]
        if found.goal:
            self.effects[found.goal.part] = Effect("wins", needs=found.name)
        else:
            self.collect = found.name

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
