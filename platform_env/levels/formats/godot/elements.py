"""A scene's bodies, areas, markers and tiles as elements and grids, in Godot's coordinates."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from platform_env.errors import located
from platform_env.levels import limits
from platform_env.levels.formats.godot import naming
from platform_env.levels.formats.godot.geometry import HalfPlane, Transform
from platform_env.levels.formats.godot.loaded import LoadedScene, Movement
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.player import Player
from platform_env.levels.formats.godot.roles import (
    BODY_TYPES,
    OBJECT_TYPES,
    Contact,
    Meanings,
    Roles,
)
from platform_env.levels.formats.godot.tilemaps import Tile, TileLayer
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.source_map import Element, Grid, Labels, Marks

MARKER_TYPES = ("Marker2D", "Node2D")
NAMES_SHOWN = 12
POINT = Shape(((0.0, 0.0),), closed=False)


class Elements:
    def __init__(self, scene: LoadedScene, player: Player) -> None:
        self._scene, self._player = scene, player
        self.roles = Roles(scene, player)
        self.grids: list[Grid] = []
        self.objects: list[Element] = []
        self.boundaries: list[tuple[Element, HalfPlane]] = []  # these have no shape as yet
        self._unused_settings: dict[str, dict[str, None]] = defaultdict(dict)
        self._inexact_movers: dict[str, None] = {}

        for layer in scene.tile_layers:
            with located(f"node {layer.node.path!r}"):
                self._add_layer(layer)
        own = set(player.node.walk()) if player.node else set()
        nodes = [node for node in scene.nodes if node not in own]
        self._add_objects(n for n in nodes if n.type in OBJECT_TYPES and scene.holders(n))
        self._add_places(n for n in nodes if n.type in MARKER_TYPES and not n.children)

    def notes(self) -> Iterator[str]:
        if self._inexact_movers:
            yield (
                "These go there and back at a steady speed, without their animations' pauses, "
                f"easing or loops: {', '.join(list(self._inexact_movers)[:NAMES_SHOWN])}."
            )
        for name, settings in list(self._unused_settings.items())[:NAMES_SHOWN]:
            yield f"No script is run, so {name} is read without its {', '.join(settings)}."

    def _add(self, element: Element, movement: Movement | None = None) -> None:
        if movement and (motion := movement.motion):
            element = element.moved(*motion.start, 1.0)
            element = element._replace(path=motion.path, speed=motion.speed, phase=motion.phase)
            if not motion.is_exact:
                self._inexact_movers[element.label] = None
        self.objects.append(element)
        limits.OBJECTS.check(len(self.objects))

    def _add_objects(self, nodes: Iterable[Node]) -> None:
        wholes: dict[Node, list[Node]] = defaultdict(list)
        for node in nodes:
            wholes[self.roles.whole(node)].append(node)
        for parts in wholes.values():
            main = next((node for node in parts if node.type in BODY_TYPES), parts[0])
            # An enemy's other areas are its eyes and weapons.
            for node in [main] if self.roles.is_enemy(main) else parts:
                self._add_object(node)

    def _add_object(self, node: Node) -> None:
        """One element for each way that its shapes collide and move."""
        scene, plain = self._scene, self.roles.contact(node)
        groups: dict[tuple[Contact, Movement], list[Shape | HalfPlane]] = defaultdict(list)
        for holder in scene.holders(node):
            contact = plain
            if holder.flag("one_way_collision"):
                direction = holder.vector("one_way_collision_direction", (0.0, 1.0))
                contact = plain.one_way(scene.place(holder), direction)
            groups[contact, scene.movement(holder)] += scene.outlines(holder)
        for (contact, movement), outlines in groups.items():
            shapes = tuple(each for each in outlines if isinstance(each, Shape))
            element = Element(self.roles.mark_object(node, contact), shapes, label=node.path)
            self.boundaries += [(element, each) for each in outlines if isinstance(each, HalfPlane)]
            if shapes:
                self._add(element, movement)
                if what := self._what_is_missed(node, element.marks, movement):
                    self._add(element._replace(marks=self.roles.mark_left_out(what)))

    def _what_is_missed(self, node: Node, marks: Marks, movement: Movement) -> str:
        """Of a thing that is simulated as it stands, and may do more in the game."""
        role, name = self.roles.likeliest(marks), marks.own.names[0]
        if role in ("empty", "leave_out", "enemy"):
            return ""
        if not movement.is_whole:
            return f"the animation of {name}"
        near = self.roles.up_to_whole(node)
        is_scripted = not movement.motion and any(each.flag("script") for each in near)
        if role in ("solid", "one_way") and (is_scripted or self.roles.is_special(node)):
            for key in (key for each in near for key in naming.settings_of(each)):
                if key != "one_way":
                    self._unused_settings[name][key] = None
            return f"the script of {name}"
        moves = any(naming.says_it_moves(self._scene.labels(each)) for each in near)
        return f"the movement of {name}" if moves and not movement.motion else ""

    def _add_places(self, markers: Iterable[Node]) -> None:
        """The player, and the markers. With no player, the first one named a spawn is that."""
        scene, node, rect = self._scene, self._player.node, self._player.rect
        origin = scene.place(node) if node else Transform()
        body = Shape.rectangle(*rect) if rect else origin.shape(POINT)
        has_spawn = self._player.is_placed
        if node and has_spawn:
            self._add(Element(self.roles.mark_place(node, "player"), (body,), label=node.path))
        for marker in markers:
            meanings: Meanings = ("goal",) if has_spawn else ("goal", "spawn")
            is_part = self.roles.whole(marker) is not marker
            marks = self.roles.mark_place(marker, "marker", () if is_part else meanings)
            place = scene.place(marker)
            shape = place.shape(POINT)
            if self.roles.likeliest(marks) == "spawn":  # the player's origin goes on the marker
                has_spawn, shape = True, body.moved(place.x - origin.x, place.y - origin.y)
            self._add(Element(marks, (shape,), label=marker.path))

    def _add_layer(self, layer: TileLayer) -> None:
        place, movement = self._scene.place(layer.node), self._scene.movement(layer.node)
        labels = self._scene.layers(layer.node)
        if layer.name != layer.node.name:  # one of a TileMap's
            labels = (Labels((layer.name,)), *labels)
        parts = [self._tile_parts(tile, layer, labels) for tile in layer.tiles]
        if place.xy or place.yx or min(place.xx, place.yy) <= 0 or movement.motion:
            self._add_cells(layer, parts, place, movement)
        elif any(parts):
            self._add_grids(layer, parts, place)

    def _add_grids(self, layer: TileLayer, parts: list[list[Element]], place: Transform) -> None:
        """A tile with polygons of several kinds is in several grids."""
        left, top = int(layer.columns.min()), int(layer.rows.min())
        rows, columns = int(layer.rows.max()) - top + 1, int(layer.columns.max()) - left + 1
        count = max(map(len, parts))
        limits.TILES.check(rows * columns)
        limits.TILES_IN_ALL.check(rows * columns * count + sum(g.cells.size for g in self.grids))
        cells = np.zeros((rows, columns), np.uint16)
        cells[layer.rows - top, layer.columns - left] = layer.indexes + 1
        width, height = layer.cell_size
        centre = place._replace(x=0.0, y=0.0) @ Transform(x=width / 2, y=height / 2)
        cell_size, origin = place.vector(layer.cell_size), place.point((left * width, top * height))
        for index in range(count):
            chosen = (_placed(each[index], centre) if each[index:] else None for each in parts)
            self.grids.append(Grid(cells, [None, *chosen], cell_size, origin, (left, top)))

    def _add_cells(
        self, layer: TileLayer, parts: list[list[Element]], place: Transform, movement: Movement
    ) -> None:
        """The tiles of a layer that is turned, mirrored or moving, one by one."""
        limits.OBJECTS.check(len(layer.indexes))
        for index, column, row in layer.cells([i for i, each in enumerate(parts) if each]):
            x, y = layer.centre(column, row)
            for part in parts[index]:
                element = _placed(part, place @ Transform(x=x, y=y))
                shapes = element.shapes or tuple(filter(None, [element.frame]))
                self._add(element._replace(shapes=shapes, label=layer.node.path), movement)

    def _tile_parts(
        self, tile: Tile | None, layer: TileLayer, labels: tuple[Labels, ...]
    ) -> list[Element]:
        """Around the cell's centre, one for each way that the tile's polygons collide."""
        if tile is None or tile.scene:
            return []
        groups: dict[Contact, list[Shape]] = defaultdict(list)
        for shape, collision_layer, one_way in tile.polygons:
            contact = self.roles.contact_on(collision_layer)
            contact = contact.one_way(self._scene.place(layer.node)) if one_way else contact
            groups[contact].append(shape)
        width, height = layer.cell_size
        frame = Shape.rectangle(-width / 2, -height / 2, width, height)
        frame = tile.flips.shape(frame) if width == height else frame
        plain = Marks("tile", labels, tile.data, tile.value, tile.image)
        return [
            Element(self.roles.mark_tile(plain, contact), tuple(shapes), frame=frame)
            for contact, shapes in (groups or {Contact("none"): []}).items()
        ]


def _placed(element: Element, place: Transform) -> Element:
    frame = element.frame and place.shape(element.frame)
    return element._replace(shapes=tuple(map(place.shape, element.shapes)), frame=frame)
