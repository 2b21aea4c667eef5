"""What a Tiled tile id stands for: its labels, and its shapes where Tiled draws them."""

from bisect import bisect_right
from collections.abc import Sequence
from pathlib import PureWindowsPath
from typing import NamedTuple

from platform_env.levels.formats.tiled import layer_data
from platform_env.levels.formats.tiled.schema import Object, Offset, Tile, Tileset
from platform_env.levels.interpret.guessing import HAS_SHAPE
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import Point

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


class Picture(NamedTuple):
    """One tile of a tileset, flipped as its id says."""

    names: tuple[str, ...]
    properties: dict[str, str]
    image: str
    size: Point
    shapes: tuple[Shape, ...]  # from its top-left corner
    tileset: Tileset

    def in_cell(self, cell: Point) -> tuple[Shape, ...]:
        """From the top-left corner of a cell. A tile stands on the cell's bottom-left corner."""
        size = cell if self.tileset.tilerendersize == "grid" else self.size
        return tuple(s.moved(0, cell[1] - size[1]) for s in self._stretched(size))

    def as_object(self, size: Point) -> tuple[Shape, ...]:
        """From the object's x and y."""
        across, down = ANCHORS.get(self.tileset.objectalignment, ANCHORS["bottomleft"])
        return tuple(s.moved(-across * size[0], -down * size[1]) for s in self._stretched(size))

    def _stretched(self, size: Point) -> list[Shape]:
        offset, (width, height) = self.tileset.tileoffset, self.size
        shapes = [shape.scaled(size[0] / width, size[1] / height) for shape in self.shapes]
        return [s.moved(offset.x, offset.y) for s in shapes or [Shape.rectangle(0, 0, *size)]]


class Tilesets:
    def __init__(self, tilesets: Sequence[Tileset], cell: Point) -> None:
        # Of two with one first id the later wins, and ids before them all are plain tiles.
        self._tilesets = [Tileset(firstgid=0), *sorted(tilesets, key=lambda t: t.firstgid)]
        self._first_ids = [tileset.firstgid for tileset in self._tilesets]
        self._tiles = [{tile.id: tile for tile in tileset.tiles} for tileset in self._tilesets]
        self._cell = cell
        self._pictures: dict[int, Picture] = {}

    def __getitem__(self, gid: int) -> Picture:
        if gid not in self._pictures:
            self._pictures[gid] = _flipped(self._upright(gid & layer_data.TILE_ID_MASK), gid)
        return self._pictures[gid]

    def _upright(self, gid: int) -> Picture:
        index = bisect_right(self._first_ids, gid) - 1
        tileset = self._tilesets[index]
        tile_id = gid - tileset.firstgid
        tile = self._tiles[index].get(tile_id) or Tile(id=tile_id)
        size = (
            max(tile.width or tileset.tilewidth or self._cell[0], 1),
            max(tile.height or tileset.tileheight or self._cell[1], 1),
        )
        # Shapes drawn by hand miss the tile's edge by fractions, and each miss would be a kerb.
        outlines = (
            outline(part).turned(part.rotation).moved(part.x, part.y).rounded(0)
            for part in tile.objectgroup.objects
        )
        shapes = tuple(shape for shape in outlines if len(set(shape.points)) > 1)
        properties = tileset.tileproperties.get(tile_id, {}) | tile.properties
        properties |= dict([HAS_SHAPE] if shapes else [])
        image = PureWindowsPath(tile.image).stem
        return Picture((tile.type, tile.class_), properties, image, size, shapes, tileset)


def outline(item: Object) -> Shape:
    """The shape of an object that is not a tile, from its x and y and before its rotation."""
    if item.polygon:
        return Shape(_points(item.polygon), closed=len(item.polygon) > 2)
    if item.polyline:
        points = _points(item.polyline)
        return Shape(points, closed=len(points) > 3 and points[0] == points[-1])
    if item.ellipse and item.width and item.height:
        return Shape.ellipse(item.width, item.height)
    return Shape.rectangle(0.0, 0.0, *((0, 0) if item.point else (item.width, item.height)))


def _points(corners: Sequence[Offset]) -> tuple[Point, ...]:
    return tuple((corner.x, corner.y) for corner in corners)


def _flipped(picture: Picture, gid: int) -> Picture:
    (width, height), shapes = picture.size, picture.shapes
    if gid & layer_data.FLIPPED_DIAGONALLY:
        width, height, shapes = height, width, tuple(shape.transposed() for shape in shapes)
    if gid & layer_data.FLIPPED_ACROSS:
        shapes = tuple(shape.scaled(-1, 1).moved(width, 0) for shape in shapes)
    if gid & layer_data.FLIPPED_DOWN:
        shapes = tuple(shape.scaled(1, -1).moved(0, height) for shape in shapes)
    return picture._replace(size=(width, height), shapes=shapes)
