"""A scene's bodies, areas, markers and tiles as elements and grids, in Godot's coordinates."""

import math
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from platform_env.errors import located
from platform_env.levels import limits
from platform_env.levels.formats.godot import caveats, roles
from platform_env.levels.formats.godot.behaviour import Behaviour
from platform_env.levels.formats.godot.caveats import FLOORS, Caveat
from platform_env.levels.formats.godot.geometry import HalfPlane, Transform
from platform_env.levels.formats.godot.loaded import HOLDER_TYPES, LoadedScene
from platform_env.levels.formats.godot.movement import Movement, movement_of
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.player import PLAYER_WORD, Player
from platform_env.levels.formats.godot.roles import Contact, Marker
from platform_env.levels.formats.godot.tilemaps import Tile, TileLayer
from platform_env.levels.formats.godot.timelines import Schedule
from platform_env.levels.formats.godot.touching import Effect
from platform_env.levels.interpret.shapes import Shape, extent, gap
from platform_env.levels.interpret.vocabulary import MOVES, words_of
from platform_env.levels.model import Point
from platform_env.levels.source_map import Element, Grid, Labels, Marks, Role, Trait

MARKER_TYPES = ("Marker2D", "Node2D")
POINT = Shape(((0.0, 0.0),), closed=False)


class Elements:
    def __init__(self, scene: LoadedScene, player: Player) -> None:
        self._scene, self._player = scene, player
        self.schedule = Schedule(scene, player.node)
        self._marker = Marker(scene, player)
        self._marker.enable_shapes(self.schedule.missed)
        self.behaviour = Behaviour(scene, player, self._marker, self.schedule)
        self.grids: list[Grid] = []
        self.objects: list[Element] = []
        self.boundaries: list[tuple[Element, HalfPlane]] = []  # these have no shape as yet
        self.caveats: dict[str, Caveat] = {}
        self.spare_names: list[str] = []  # of caveats that a thing may come to have

        for layer in scene.tile_layers:
            with located(f"node {layer.node.path!r}"):
                self._add_layer(layer)
        wholes = self._marker.wholes()
        starts = [] if player.is_placed else [n for n in wholes if self._is_start(n)]
        for whole, parts in wholes.items():
            if whole not in starts[:1]:
                self._add_whole(parts)
        own = set(player.node.walk()) if player.node else set()
        nodes = [node for node in scene.nodes if node not in own]
        self._add_places(
            [*(n for n in nodes if n.type in MARKER_TYPES and not n.children), *starts[:1]]
        )
        self._add_unplaced(dict.fromkeys([*nodes, *self.behaviour.unexplained]))
        self._add_shots()
        if (depth := self.behaviour.depth) < math.inf:
            limit = Element(self._marker.mark_deadly("the depth at which a script kills"))
            self.boundaries.append((limit, HalfPlane((0.0, depth), (0.0, -1.0))))

    def _add(self, element: Element, movement: Movement | None = None) -> None:
        if movement:
            track, phase, period_seconds, active, *_ = movement
            element = element._replace(
                track=track, phase=phase, period_seconds=period_seconds, active=active
            )
        self.objects.append(element)
        limits.OBJECTS.check(len(self.objects))

    def _add_caveat(self, caveat: Caveat, shapes: tuple[Shape, ...], label: str) -> None:
        self.caveats.setdefault(caveat.what, caveat)
        self._add(Element(self._marker.mark_remark(caveat.what), shapes, label=label))

    def _add_whole(self, parts: list[Node]) -> None:
        marker, main = self._marker, parts[0]
        walker = next((n for n in marker.up_to_whole(main) if n in self.schedule.walkers), None)
        # An enemy's other areas are its eyes and weapons.
        for node in [main] if marker.role(main) == "enemy" else parts:
            self._add_object(node, self.schedule.walkers[walker] if walker else 0.0)

    def _add_object(self, node: Node, speed: float) -> None:
        """One element for each way that its shapes collide and move."""
        scene, plain = self._scene, self._marker.contact(node)
        effect = self.behaviour.effects.get(node, Effect())
        meets = self._player.layers if node.type == "Area2D" else self._player.stands_on
        is_idle = effect.outcome == "is_taken"  # and so not worth watching
        groups: dict[tuple[Contact, Movement], list[Shape | HalfPlane]] = defaultdict(list)
        for holder in scene.holders(node):
            contact, outlines = plain, scene.outlines(holder)
            if holder.flag("one_way_collision"):
                direction = holder.vector("one_way_collision_direction", (0.0, 1.0))
                contact = plain.one_way(scene.place(holder), direction)
            bounded = [each for each in outlines if isinstance(each, Shape)]
            with located(f"node {holder.path!r}"):
                movement = (
                    Movement()
                    if is_idle
                    else movement_of(scene, self.schedule, holder, bounded, meets)
                )
            groups[contact, movement] += outlines
        for (contact, movement), outlines in groups.items():
            element = Element(
                self._marker.mark_object(node, contact),
                tuple(each for each in outlines if isinstance(each, Shape)),
                label=node.path,
                speed=speed,
                launch=effect.launch,
                name=effect.name,
                gives=effect.gives,
                uses=effect.uses,
                needs=effect.needs,
                surface_speed=node.vector("constant_linear_velocity")[0],
            )
            self.boundaries += [(element, each) for each in outlines if isinstance(each, HalfPlane)]
            if element.shapes:
                self._add(element, movement)
                self._remark_on(node, element, effect, movement)

    def _remark_on(self, node: Node, element: Element, effect: Effect, movement: Movement) -> None:
        """What a thing may do in the game, beyond what is simulated."""
        role, name = roles.likeliest(element.marks), element.marks.own.names[0]
        self.spare_names += [
            f"the {part} of {name}" for part in ("script", "animation", "movement")
        ]
        if role in ("empty", "enemy", "pickup", "key", "door"):
            return
        caveat = caveats.of_touch(name, role, effect)
        if role == "leave_out":
            self.caveats |= {name: caveat} if caveat else {}
            return
        caveat = caveat or caveats.of_movement(name, role, node, movement)
        if caveat := caveat or self._unread(node, name, role, movement):
            reach = movement.reach and (Shape.rectangle(*movement.reach),)
            self._add_caveat(caveat, reach or element.shapes, element.label)

    def _unread(self, node: Node, name: str, role: Role, movement: Movement) -> Caveat | None:
        """Where a script can't be read, or a name tells of more than was traced."""
        near = self._marker.up_to_whole(node)
        scripts = [script for each in near if (script := self._scene.scripts.of(each))]
        fault = next((script.fault for script in scripts if script.fault), "")
        if role in FLOORS and fault:
            return Caveat(f"the script of {name}", f"{name} stays as it is stored: {fault}.")
        is_belt = any(node.vector("constant_linear_velocity"))
        if role in FLOORS and self._marker.is_named(node, roles.SPECIAL) and not is_belt:
            return Caveat(f"the script of {name}", f"{name} is taken as plain ground.")
        names = (name for each in near for name in self._scene.labels(each).names)
        if not movement.track and any(MOVES.search(words_of(name)) for name in names):
            return Caveat(f"the movement of {name}", f"Nothing was found that moves {name}.")
        return None

    def _add_unplaced(self, nodes: Iterable[Node]) -> None:
        """What scripts make, so that the scene has no shape for it."""
        scene = self._scene
        for node in nodes:
            name = scene.labels(node).names[0]
            is_bare = node.type in HOLDER_TYPES and not scene.outlines(node)
            if node in self.behaviour.unexplained:
                sentence = f"The script of {name} {self.behaviour.unexplained[node]}."
            elif is_bare and node in scene.unsettled:
                sentence = f"A script gives {node.path} its shape, and we can't work that out."
            else:
                continue
            caveat = Caveat(f"the script of {name}", sentence, roams=True)
            self._add_caveat(caveat, (scene.place(node).shape(POINT),), node.path)

    def _add_shots(self) -> None:
        grounds = [(grid, grid.holds(roles.is_ground)) for grid in self.grids]
        bodies = [
            extent(e.shapes) for e in self.objects if roles.is_ground(e.marks) and not e.track
        ]

        def is_wall(point: Point) -> bool:
            for grid, is_ground in grounds:
                column, row = (np.subtract(point, grid.origin) // grid.cell_size).astype(int)
                if min(column, row) >= 0 and is_ground[row : row + 1, column : column + 1].any():
                    return True
            return any(gap(rect, (*point, 0.0, 0.0)) <= 0 for rect in bodies)

        for gun, shots, area, effect in self.behaviour.shots:
            name = f"the shots of {self._scene.labels(gun).names[0]}"
            marks = self._marker.mark_deadly(name, only_hurts=effect.spares)
            box = Shape.rectangle(*extent(shots.outlines[area]))
            for movement in shots.movements(self._scene.world.delta, is_wall):
                self._add(Element(marks, (box,), label=gun.path), movement)

    def _is_start(self, node: Node) -> bool:
        is_bare = node.type == "Area2D" and node not in self._marker.outcomes
        return (
            is_bare and roles.likeliest(self._marker.mark_place(node, "marker", "start")) == "spawn"
        )

    def _add_places(self, markers: Iterable[Node]) -> None:
        """The player, and the markers. With no player, the first one named a spawn is that."""
        scene, node, rect = self._scene, self._player.node, self._player.rect
        origin = scene.place(node) if node else Transform()
        body = Shape.rectangle(*rect) if rect else origin.shape(POINT)
        has_spawn = self._player.is_placed
        if node and has_spawn:
            self._add(Element(self._marker.mark_place(node, "player"), (body,), label=node.path))
        for marker in markers:
            traits: list[Trait] = [] if has_spawn else ["start"]
            if self._marker.whole(marker) is not marker:  # a thing's own, such as a gun's muzzle
                traits = traits if PLAYER_WORD.search(words_of(marker.name)) else []
            elif not self.behaviour.has_ending:
                traits.append("end")
            marks = self._marker.mark_place(marker, "marker", *traits)
            place = scene.place(marker)
            shape = place.shape(POINT)
            if roles.likeliest(marks) == "spawn":  # the player's origin goes on the marker
                has_spawn, shape = True, body.moved(place.x - origin.x, place.y - origin.y)
            self._add(Element(marks, (shape,), label=marker.path))

    def _add_layer(self, layer: TileLayer) -> None:
        place = self._scene.place(layer.node)
        (left, top), (right, bottom) = (
            layer.centre(int(end(layer.columns)), int(end(layer.rows))) for end in (np.min, np.max)
        )
        area = (place.shape(Shape.rectangle(left, top, right - left + 1, bottom - top + 1)),)
        movement = movement_of(self._scene, self.schedule, layer.node, area, self._player.stands_on)
        if movement.missed and any(tile and tile.polygons for tile in layer.tiles):
            caveat = caveats.of_movement(layer.name, "solid", layer.node, movement)
            self._add_caveat(caveat or Caveat(layer.name), area, layer.node.path)
        labels = self._scene.layers(layer.node)
        if layer.name != layer.node.name:  # one of a TileMap's
            labels = (Labels((layer.name,)), *labels)
        parts = [self._tile_parts(tile, layer, labels) for tile in layer.tiles]
        is_belt = any(tile and tile.surface_speed for tile in layer.tiles)
        is_upright = not (place.xy or place.yx) and min(place.xx, place.yy) > 0
        if movement.track or movement.active or is_belt or not is_upright:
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
        """The tiles of a layer that is turned, mirrored or moving, or has conveyors, one by one."""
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
            contact = self._marker.contact_on(collision_layer)
            contact = contact.one_way(self._scene.place(layer.node)) if one_way else contact
            if effect := self.behaviour.tiles.get((layer.node, collision_layer)):
                contact = contact._replace(harms=("kills", *["hurts"] * effect.spares))
            groups[contact].append(shape)
        width, height = layer.cell_size
        frame = Shape.rectangle(-width / 2, -height / 2, width, height)
        frame = tile.flips.shape(frame) if width == height else frame
        plain = Marks("tile", labels, tile.data, tile.value, tile.image)
        return [
            Element(
                self._marker.mark_tile(plain, contact),
                tuple(shapes),
                frame=frame,
                surface_speed=tile.surface_speed,
            )
            for contact, shapes in (groups or {Contact("none"): []}).items()
        ]


def _placed(element: Element, place: Transform) -> Element:
    frame = element.frame and place.shape(element.frame)
    return element._replace(shapes=tuple(map(place.shape, element.shapes)), frame=frame)
