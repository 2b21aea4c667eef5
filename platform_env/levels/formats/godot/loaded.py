"""A scene as it stands when it starts: its nodes, its tiles, and where everything is."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path

from platform_env.errors import located
from platform_env.levels.formats.godot import animation, geometry, naming
from platform_env.levels.formats.godot.animation import Clip
from platform_env.levels.formats.godot.geometry import HalfPlane, Transform
from platform_env.levels.formats.godot.parsing.resources import Project, Resource
from platform_env.levels.formats.godot.parsing.scenes import Node, Scenes, instances_itself
from platform_env.levels.formats.godot.scripts import nodes, stored
from platform_env.levels.formats.godot.scripts.classes import inherits
from platform_env.levels.formats.godot.scripts.library import Scripts
from platform_env.levels.formats.godot.scripts.state import Event
from platform_env.levels.formats.godot.scripts.values import Vector, is_known
from platform_env.levels.formats.godot.scripts.world import World
from platform_env.levels.formats.godot.tilemaps import MAP_TYPES, TileLayer, TileSets
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.vocabulary import words_of
from platform_env.levels.source_map import Labels

HOLDER_TYPES = ("CollisionShape2D", "CollisionPolygon2D")
GROUND_TYPES = ("StaticBody2D", "AnimatableBody2D", *MAP_TYPES)
START = re.compile(r"\b(start|play|begin)\b")
START_SECONDS = 3  # in which a menu's button leaves the scene
INHERIT, DISABLED = 0, 4  # values of process_mode
# The properties by which a script may change what collides: those of nodes, and then of shapes.
PHYSICAL = {
    *geometry.POSE_PROPERTIES,
    *animation.SWITCHES,
    *("shape", "polygon", "cells", "one_way_collision", "collision_enabled", "process_mode"),
    *("constant_linear_velocity", "floor_snap_length", "floor_max_angle", "sync_to_physics"),
    *("size", "radius", "height", "points"),
}


class LoadedScene:
    def __init__(self, path: Path) -> None:
        self.project = Project(path)
        self.scenes, self.scripts = Scenes(self.project), Scripts(self.project)
        self.notes = self.scenes.notes
        self.root = self.scenes.build(path.resolve())
        self.world = World(self.root, self.scenes, self.scripts)
        self.place, self.labels = cache(self._place), cache(naming.labels_of)
        self.clips = cache(self._clips)
        self.unsettled = set[Node]()  # a script sets these up in a way that we can't work out
        self._layers_of = cache(self._read_layers)
        self._tile_sets = TileSets(self.project)
        self._list_nodes()

    def start(self) -> None:
        """Take in what the scripts do as the scene is loaded. Ask for no place before this."""
        with self.world.state.watching() as events:
            self.world.start()
            self._press_start()
            for node in [n for n in self.root.walk() if n.type.startswith("VisibleOnScreen")]:
                nodes.emit(self.world, node, "screen_entered")  # things wake as the player nears
        self._list_nodes()
        for (owner, name), value in self.world.state.values.items():
            script = self.world.script_of(owner)
            is_own = script and any(name in each.fields for each in script.lineage())
            if isinstance(owner, Resource) and name in PHYSICAL and not is_own:
                self._settle(owner, name, value)
        self.unsettled.update(self.changed_by(event for event in events if not event.is_sure))

    def _press_start(self) -> None:
        """A level may wait behind a button of its own. One that leads elsewhere is a menu's."""
        world = self.world
        buttons = (node for node in self.root.walk() if inherits(node.type, "BaseButton"))
        for button in [each for each in buttons if START.search(words_of(each.name))]:
            with world.state.trial(), world.state.watching() as events:
                is_heard = nodes.emit(world, button, "pressed")
                for _ in range(START_SECONDS):
                    world.tick((), 1.0)
            if is_heard and not any(e.kind in ("scene", "reload") and e.is_sure for e in events):
                nodes.emit(world, button, "pressed")
                world.end_frame()
                self.notes.append(f"The level is taken as it is once {button.path} is pressed.")
                return

    def _settle(self, owner: Resource, name: str, value: object) -> None:
        items = value if isinstance(value, list) else [value]
        kinds = Vector if isinstance(value, list) else Vector | float | int | Resource
        if name == "cells" or not all(isinstance(i, kinds) and is_known(i) for i in items):
            users = (node for node in self.nodes if owner in (node, node.values.get("shape")))
            self.unsettled.update(users)
            return
        owner.values = owner.values | {name: stored.as_stored(value)}
        if name == "position" and "transform" in owner.values:
            axes = owner.numbers("transform").tolist()[:4]
            owner.values["transform"] = [*axes, *stored.as_stored(value)]

    def _list_nodes(self) -> None:
        self.nodes: list[Node] = []
        self.tile_layers: list[TileLayer] = []
        for node in self.root.walk():
            self.nodes.append(node)
            if node.type in MAP_TYPES:
                with located(f"node {node.path!r}"):
                    self.tile_layers += self._layers_of(node)
        physical = (*HOLDER_TYPES, *MAP_TYPES, "RemoteTransform2D")
        self.physical = {above for n in self.nodes if n.type in physical for above in n.lineage()}

    def _read_layers(self, node: Node) -> list[TileLayer]:
        layers = list(self._tile_sets.layers_of(node))
        for layer in layers:
            self._add_scene_tiles(layer)
        return layers

    def _place(self, node: Node) -> Transform:
        above = geometry.carrier(node)
        outer = self.place(above) if above else Transform()
        with located(f"node {node.path!r}"):
            return outer @ geometry.posed(node, {}, self.project)

    def layers(self, node: Node) -> tuple[Labels, ...]:
        """A node and those above it stand for the layers and groups of other editors."""
        return tuple(map(self.labels, node.lineage()))

    def holders(self, body: Node) -> list[Node]:
        """The nodes that give a body or an area its shapes. They must be its own children."""
        modes = (node.number("process_mode") for node in body.lineage())
        if next(filter(None, modes), INHERIT) == DISABLED and not body.number("disable_mode"):
            return []
        children = body.children.values()
        return [
            node for node in children if node.type in HOLDER_TYPES and not node.flag("disabled")
        ]

    def outlines(self, holder: Node) -> list[Shape | HalfPlane]:
        place = self.place(holder)
        with located(f"node {holder.path!r}"):
            return geometry.outlines(holder, place, self.project)

    def changed_by(self, events: Iterable[Event]) -> list[Node]:
        """The nodes with shapes or tiles that these events move, switch, free or add."""
        changed: dict[Node, None] = {}
        for kind, owner, name, value, _ in events:
            if kind == "added" and isinstance(value, Node):
                if any(node.type in (*HOLDER_TYPES, *MAP_TYPES) for node in value.walk()):
                    changed[value] = None
            elif kind == "write" and name == "current_animation" and isinstance(value[1], str):
                clip = self.clips(owner).get(value[1])
                changed |= dict.fromkeys(clip.tracks if clip else ())
            elif (
                kind == "freed" or (kind == "write" and name in PHYSICAL)
            ) and owner in self.physical:
                changed[owner] = None
        return list(changed)

    def has_ground(self, top: Node) -> bool:
        """Whether a change to this node is one to something that can be stood on."""
        body = top.parent if top.type in HOLDER_TYPES and top.parent else top
        return any(node.type in GROUND_TYPES for node in body.walk())

    @cached_property
    def remotes(self) -> dict[Node, Node]:
        """For each node that a RemoteTransform2D moves, that RemoteTransform2D."""
        remotes = (n for n in self.nodes if n.type == "RemoteTransform2D")
        found = ((node.find(node.text("remote_path")), node) for node in remotes)
        return {
            target: node
            for target, node in found
            if target and target is not node and node.flag("update_position", True)
        }

    def _clips(self, player: Node) -> dict[str, Clip]:
        is_on = player.type == "AnimationPlayer" and player.flag("active", True)
        return animation.clips(player, self.physical, self.project) if is_on else {}

    def _add_scene_tiles(self, layer: TileLayer) -> None:
        tiles = {index: tile for index, tile in enumerate(layer.tiles) if tile and tile.scene}
        for index, column, row in layer.cells(list(tiles)):
            tile = tiles[index]
            node = self.scenes.instance(tile.scene)
            if any(above.scenes == node.scenes for above in layer.node.lineage()):
                raise instances_itself([tile.scene.path] * 2)
            x, y = layer.centre(column, row)
            place = Transform(x=x, y=y) @ tile.flips @ geometry.local_transform(node)
            node.values = node.values | {"transform": list(place)}
            layer.node.adopt(node)
