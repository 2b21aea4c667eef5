"""What a Tiled tile id stands for: its labels, and its shapes where Tiled draws them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import PureWindowsPath
from typing import NamedTuple

from platform_env.errors import located
from platform_env.levels import limits
from platform_env.levels.formats.properties import labels_of
from platform_env.levels.formats.tiled import layer_data
from platform_env.levels.formats.tiled.classes import Classes
from platform_env.levels.formats.tiled.schema import Object, Offset, Property, Tile, Tileset
from platform_env.levels.interpret.guessing import HAS_SHAPE
from platform_env.levels.interpret.shapes import DECIMALS, Shape
from platform_env.levels.interpret.vocabulary import meanings
from platform_env.levels.model import Point
from platform_env.levels.source_map import Labels

ACTORS = {"spawn", "enemy", "moving", "goal", "pickup"}  # one thing, however its shapes are marked
# The point of a tile object that its x and y give, as shares of its width and height.
ANCHORS = {
    "topleft": (0.0, 0.0),
    "top": (0.5, 0.0),
    "topright": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottomright": (1.0, 1.0),
}


class Part(NamedTuple):
    """The shapes of a tile that are marked alike."""

    labels: Labels
    shapes: tuple[Shape, ...]
    frame: Shape | None = None  # as in Element


class Picture(NamedTuple):
    """One tile of a tileset, upright."""

    class_name: str
    properties: dict[str, Property]
    image: str
    size: Point
    parts: tuple[Part, ...]  # from its top-left corner
    tileset: Tileset

    def in_cell(self, labels: Labels, gid: int, cell: Point) -> list[Part]:
        """From the top-left corner of a cell. A tile stands on the cell's bottom-left corner."""
        size = cell if self.tileset.tilerendersize == "grid" else self.size
        return self._drawn(_marked(labels, self.parts), gid, size, (0.0, cell[1] - size[1]))

    def as_object(self, labels: Labels, gid: int, size: Point) -> list[Part]:
        """From the object's x and y."""
        across, down = ANCHORS.get(self.tileset.objectalignment, ANCHORS["bottomleft"])
        # An object may be a recipe's spawn or enemy, so only marks that we know take it apart.
        has_meaning = any(meanings(part.labels) for part in self.parts)
        parts = _marked(labels, self.parts) if has_meaning else [_whole(labels, self.parts)]
        return self._drawn(parts, gid, size, (-across * size[0], -down * size[1]))

    def _drawn(self, parts: list[Part], gid: int, size: Point, corner: Point) -> list[Part]:
        """Tiled scales a tile about its centre, flips it, and then adds the scaled offset."""
        (width, height), offset = self.size, self.tileset.tileoffset
        across, down = size[0] / width, size[1] / height
        if self.tileset.fillmode == "preserve-aspect-fit":
            across = down = min(across, down)
        x = corner[0] + size[0] / 2 + offset.x * across
        y = corner[1] + size[1] / 2 + offset.y * down
        if is_turned := gid & layer_data.FLIPPED_DIAGONALLY:  # its bottom-left corner stays put
            x, y = x + (size[1] - size[0]) / 2, y + (size[1] - size[0]) / 2
        mirror = [-1 if gid & flip else 1 for flip in layer_data.MIRRORS]

        def placed(shape: Shape) -> Shape:
            shape = shape.moved(-width / 2, -height / 2).scaled(across, down)
            shape = shape.transposed() if is_turned else shape
            return shape.scaled(*mirror).moved(x, y).rounded(DECIMALS)

        frame = placed(Shape.rectangle(0, 0, width, height))
        return [Part(part.labels, tuple(map(placed, part.shapes)), frame) for part in parts]


class Tilesets:
    def __init__(self, tilesets: Sequence[Tileset], cell: Point, classes: Classes) -> None:
        # Of two with one first id the later wins, and ids before them all are plain tiles.
        self._tilesets = [Tileset(firstgid=0), *sorted(tilesets, key=lambda t: t.firstgid)]
        self._first_ids = [tileset.firstgid for tileset in self._tilesets]
        self._tiles = [{tile.id: tile for tile in tileset.tiles} for tileset in self._tilesets]
        self._cell, self._classes = cell, classes
        self._picture = cache(self._read_picture)

    def __getitem__(self, gid: int) -> Picture:
        return self._picture(gid & layer_data.TILE_ID_MASK)

    def _read_picture(self, gid: int) -> Picture:
        index = bisect_right(self._first_ids, gid) - 1
        tileset = self._tilesets[index]
        tile_id = gid - tileset.firstgid
        tile = self._tiles[index].get(tile_id) or Tile(id=tile_id)
        size = (
            max(tile.width or tileset.tilewidth or self._cell[0], 1),
            max(tile.height or tileset.tileheight or self._cell[1], 1),
        )
        parts = self._collision_parts(tile)
        properties = tileset.tileproperties.get(tile_id, {}) | tile.properties
        if parts:
            properties[HAS_SHAPE[0]] = Property(value=HAS_SHAPE[1])
        parts = parts or (Part(Labels(), (Shape.rectangle(0, 0, *size),)),)
        image = PureWindowsPath(tile.image).stem
        return Picture(tile.class_name, properties, image, size, parts, tileset)

    def _collision_parts(self, tile: Tile) -> tuple[Part, ...]:
        parts: dict[Labels, list[Shape]] = defaultdict(list)
        for item in tile.objectgroup.objects:
            # Shapes drawn by hand miss the tile's edge by fractions, and each miss would be a kerb.
            shape = outline(item).turned(item.rotation).moved(item.x, item.y).rounded(0)
            if len(set(shape.points)) > 1:
                given = tile.objectgroup.properties | item.properties
                values = self._classes.values(item.class_name, given)
                parts[labels_of((item.name, item.class_name), values)].append(shape)
        with located(f"tile {tile.id}"):
            limits.TILE_PARTS.check(len(parts))
        return tuple(Part(labels, tuple(shapes)) for labels, shapes in parts.items())


def outline(item: Object) -> Shape:
    """The shape of an object that is not a tile, from its x and y and before its rotation."""
    if item.polygon:
        return Shape(_points(item.polygon), closed=len(item.polygon) > 2)
    if item.polyline:
        points = _points(item.polyline)
        return Shape(points, closed=len(points) > 3 and points[0] == points[-1])
    if item.ellipse and item.width and item.height:
        return Shape.ellipse(item.width, item.height)
    if item.capsule and item.width and item.height:
        return Shape.capsule(item.width, item.height)
    return Shape.rectangle(0.0, 0.0, *((0, 0) if item.point else (item.width, item.height)))


def _points(corners: Sequence[Offset]) -> tuple[Point, ...]:
    return tuple((corner.x, corner.y) for corner in corners)


def _marked(tile: Labels, parts: Sequence[Part]) -> list[Part]:
    """Each part with its own labels and its tile's. Where they disagree, its own are guessed by."""
    if ACTORS & meanings(tile).keys():
        return [_whole(tile, parts)]
    if len(parts) == 1:
        # To call a tile's only shape its collider says nothing of what touching it does.
        ((own, shapes, _),) = parts
        is_telling = meanings(own).keys() - {"collision"}
        return [Part(_joined(own, tile), shapes) if is_telling else _whole(tile, parts)]
    return [
        Part(_with_aliases(own, tile) if meanings(own) else _with_aliases(tile, own), shapes)
        for own, shapes, _ in parts
    ]


def _whole(tile: Labels, parts: Sequence[Part]) -> Part:
    shapes = tuple(shape for part in parts for shape in part.shapes)
    return Part(_with_aliases(tile, *(part.labels for part in parts)), shapes)


def _joined(own: Labels, tile: Labels) -> Labels:
    replaced = dict(own.properties)
    kept = (pair for pair in tile.properties if pair[0] not in replaced)
    names = Labels.of(*tile.names, *own.names).names
    return Labels(names, (*own.properties, *kept), (*own.aliases, *tile.aliases))


def _with_aliases(labels: Labels, *others: Labels) -> Labels:
    aliases = list(labels.aliases)
    for other in others:
        aliases += [*other.names, *map("=".join, other.properties), *other.aliases]
    return labels._replace(aliases=tuple(aliases))
