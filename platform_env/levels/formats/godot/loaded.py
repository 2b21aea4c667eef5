"""A scene as it stands when it starts: its nodes, its tiles, and where everything is."""

from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from platform_env.errors import located
from platform_env.levels.formats.godot import animation, geometry, naming
from platform_env.levels.formats.godot.animation import Clip, Motion
from platform_env.levels.formats.godot.geometry import HalfPlane, Transform
from platform_env.levels.formats.godot.parsing.resources import Project
from platform_env.levels.formats.godot.parsing.scenes import Node, Scenes, instances_itself
from platform_env.levels.formats.godot.parsing.scripts import Scripts
from platform_env.levels.formats.godot.tilemaps import MAP_TYPES, TileLayer, TileSets
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.source_map import Labels

HOLDER_TYPES = ("CollisionShape2D", "CollisionPolygon2D")
INHERIT, DISABLED = 0, 4  # values of process_mode


class Movement(NamedTuple):
    """What animations do to a node. The motion's start is an offset from the node's place."""

    motion: Motion | None = None
    is_whole: bool = True  # false if they also do something that we don't follow


class LoadedScene:
    def __init__(self, path: Path) -> None:
        self.project = Project(path)
        self.scenes, self.scripts = Scenes(self.project), Scripts(self.project)
        self.notes = self.scenes.notes
        self.root = self.scenes.build(path.resolve())
        self.nodes: list[Node] = []
        self.tile_layers: list[TileLayer] = []
        self.place, self.labels = cache(self._place), cache(naming.labels_of)
        self._motion = cache(self._trace_motion)
        tile_sets = TileSets(self.project)
        for node in self.root.walk():
            self.nodes.append(node)
            if node.type in MAP_TYPES:
                with located(f"node {node.path!r}"):
                    for layer in tile_sets.layers_of(node):
                        self.tile_layers.append(layer)
                        self._add_scene_tiles(layer)

    def _place(self, node: Node) -> Transform:
        above = geometry.carrier(node)
        outer = self.place(above) if above else Transform()
        with located(f"node {node.path!r}"):
            return outer @ geometry.local_transform(node)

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

    def movement(self, node: Node) -> Movement:
        """We follow the nearest animation that moves it to and fro, and no other."""
        motion, is_whole = None, True
        for driver, anchor in self._drivers(node):
            clip = self._clips[driver]
            moves = clip.changes(animation.PLACE_PROPERTIES)
            is_whole &= self._keeps_shape(node, driver, clip)
            if moves and (motion or clip.loop_mode == animation.ONCE):
                is_whole = False
            elif moves:
                motion = self._motion(driver, anchor)
        return Movement(motion, is_whole)

    def _drivers(self, node: Node) -> Iterator[tuple[Node, Node]]:
        """Each animated node that carries this one, and the node that it puts in its place."""
        seen, target = set[Node](), None
        current: Node | None = node
        while current and current not in seen:
            seen.add(current)
            if current in self._clips:
                yield current, target or current
            if current in self._remotes:
                current, target = self._remotes[current], target or current
            else:
                current = geometry.carrier(current)

    def _keeps_shape(self, node: Node, driver: Node, clip: Clip) -> bool:
        """A saw that spins about its centre is the same circle throughout."""
        changes = {
            each.property for each in clip.changes(animation.SHAPE_PROPERTIES) if each.varies()
        }
        if not changes or not changes <= {"rotation", "rotation_degrees"}:
            return not changes
        shape = self.project.resource(node, "shape") if node.type == "CollisionShape2D" else None
        is_centred = self.place(node)[4:] == self.place(driver)[4:]
        return bool(shape and shape.type == "CircleShape2D" and is_centred)

    def _trace_motion(self, driver: Node, target: Node) -> Motion | None:
        clip, above = self._clips[driver], geometry.carrier(driver)
        is_global = any(track.property.startswith("global") for track in clip.tracks)
        frame = self.place(above) if above and not is_global else Transform()
        # A RemoteTransform2D first brings its target to where it is itself.
        remote = self._remotes.get(target, target) if target is not driver else target
        (x, y), (to_x, to_y), (from_x, from_y) = (
            self.place(node)[4:] for node in (driver, remote, target)
        )
        with located(f"node {driver.path!r}"):
            rest = (x, y) if is_global else driver.vector("position")
            keyed = animation.places(clip, rest, animation.curve_of(above, self.project))
            frame = Transform(x=to_x - from_x - x, y=to_y - from_y - y) @ frame
            timed = [(time, frame.point(place)) for time, place in keyed]
            return animation.there_and_back(timed, clip)

    @cached_property
    def _remotes(self) -> dict[Node, Node]:
        """For each node that a RemoteTransform2D moves, that RemoteTransform2D."""
        remotes = (n for n in self.nodes if n.type == "RemoteTransform2D")
        found = ((node.find(node.text("remote_path")), node) for node in remotes)
        return {
            target: node
            for target, node in found
            if target and target is not node and node.flag("update_position", True)
        }

    @cached_property
    def _clips(self) -> dict[Node, Clip]:
        physical = (*HOLDER_TYPES, *MAP_TYPES, "RemoteTransform2D")
        wanted = {above for n in self.nodes if n.type in physical for above in n.lineage()}
        return animation.clips(self.nodes, wanted, self.project)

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
