"""The cells of TileMapLayer and TileMap nodes, and the tiles of their TileSets."""

import base64
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from platform_env.errors import InputError
from platform_env.levels import limits
from platform_env.levels.formats.godot import geometry
from platform_env.levels.formats.godot.parsing.resources import GODOT_3, Link, Project, Resource
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.parsing.syntax import Call
from platform_env.levels.formats.properties import labels_of
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import Point
from platform_env.levels.source_map import Labels

MAP_TYPES = ("TileMapLayer", "TileMap")
CELL = np.dtype([("x", "<i2"), ("y", "<i2"), ("tile", "<u8")])  # the tile is four 16-bit numbers
FLIP_ACROSS, FLIP_DOWN, TRANSPOSE = 4096, 8192, 16384
FLIPS = FLIP_ACROSS | FLIP_DOWN | TRANSPOSE
TILE_SHAPES = {1: "isometric", 2: "half-offset", 3: "hexagonal"}
TILE_KEY = re.compile(r"(\d{1,5}:\d{1,5}/\d{1,5})(?:/(.*))?")
POLYGON_KEY = re.compile(r"(physics_layer_\d+)/polygon_\d+/points")
DAMAGED = "its tile data is damaged. Open the scene in Godot and save it again."


class TilePolygon(NamedTuple):
    shape: Shape  # around the cell's centre
    collision_layer: int
    one_way: bool


class Tile(NamedTuple):
    value: str  # for recipes: "source:x:y"
    image: str
    data: Labels  # its custom data
    polygons: list[TilePolygon]
    scene: Any = None  # a scene tile's link
    flips: geometry.Transform = geometry.Transform()
    surface_speed: float = 0.0


class TileLayer(NamedTuple):
    node: Node
    name: str  # a TileMap's layers have names of their own
    cell_size: Point
    columns: NDArray[np.int64]  # these three hold one number for each cell
    rows: NDArray[np.int64]
    indexes: NDArray[np.intp]
    tiles: list[Tile | None]

    def cells(self, wanted: list[int]) -> Iterator[tuple[int, int, int]]:
        """The index into `tiles`, the column and the row of each cell with one of these tiles."""
        chosen = np.isin(self.indexes, wanted)
        parts = (part[chosen].tolist() for part in (self.indexes, self.columns, self.rows))
        return zip(*parts, strict=True)

    def centre(self, column: int, row: int) -> Point:
        return (column + 0.5) * self.cell_size[0], (row + 0.5) * self.cell_size[1]


class TileSets:
    """Looks up the tiles that cells name."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._atlas = cache(_atlas)

    def layers_of(self, node: Node) -> Iterator[TileLayer]:
        for name, cells in _stored_layers(node):
            tile_set = self._project.resource(node, "tile_set") if len(cells) else None
            if tile_set is None:
                continue
            codes, indexes = np.unique(cells["tile"], return_inverse=True)
            limits.TILE_VALUES.check(len(codes) + 1)
            tiles = [
                self._tile(tile_set, *code) for code in codes.view("<u2").reshape(-1, 4).tolist()
            ]
            if not node.flag("collision_enabled", True):
                tiles = [tile and tile._replace(polygons=[]) for tile in tiles]
            columns, rows = cells["x"].astype(np.int64), cells["y"].astype(np.int64)
            yield TileLayer(node, name, _cell_size(tile_set), columns, rows, indexes, tiles)

    def _tile(self, tile_set: Resource, source_id: int, x: int, y: int, code: int) -> Tile | None:
        """None for a tile that the TileSet no longer has: Godot leaves its cell empty."""
        source = self._project.resource(tile_set, f"sources/{source_id}")
        if source is None:
            return None
        alternative, flips, value = code & ~FLIPS, _flips(code), f"{source_id}:{x}:{y}"
        if source.type == "TileSetScenesCollectionSource":
            scene = source.values.get(f"scenes/{alternative}/scene")
            return Tile(value, "", Labels(), [], scene, flips) if scene else None
        tile = self._atlas(source).get(f"{x}:{y}/{alternative}")
        if tile is None:
            return None
        polygons = [
            TilePolygon(
                flips.shape(shape),
                int(tile_set.number(f"{found[1]}/collision_layer", 1)),
                tile.flag(found[0].removesuffix("points") + "one_way"),
            )
            for found in filter(None, map(POLYGON_KEY.fullmatch, tile.values))
            for shape in geometry.polygon(tile.points(found[0]))
        ]
        texture = source.values.get("texture")
        image = texture.stem if isinstance(texture, Link) else ""
        belts = (tile.vector(key)[0] for key in tile.values if key.endswith("/linear_velocity"))
        speed = next(filter(None, belts), 0.0)
        return Tile(value, image, _custom_data(tile, tile_set), polygons, None, flips, speed)


def _atlas(source: Resource) -> dict[str, Resource]:
    """The properties of each tile, by "x:y/alternative"."""
    tiles: dict[str, Resource] = defaultdict(lambda: Resource("TileData"))
    for found in filter(None, map(TILE_KEY.fullmatch, source.values)):
        tiles[found[1]].values[found[2] or ""] = source.values[found[0]]
    return tiles


def _stored_layers(node: Node) -> Iterator[tuple[str, NDArray[np.void]]]:
    if node.type == "TileMapLayer":
        if node.flag("enabled", True):
            yield node.name, _cells(_packed_bytes(node, "tile_map_data")[2:])  # after a version
        return
    for key in node.values:
        if re.fullmatch(r"layer_\d+/tile_data", key):
            layer = key.partition("/")[0]
            if node.number("format", 2) < 2:
                raise InputError(GODOT_3)
            if node.flag(f"{layer}/enabled", True):
                data = node.numbers(key).astype(np.int64).astype("<i4").tobytes()
                yield node.text(f"{layer}/name") or node.name, _cells(data)


def _packed_bytes(node: Node, key: str) -> bytes:
    match node.values.get(key):
        case Call(_, [str(encoded)]):
            try:
                return base64.b64decode(encoded, validate=True)
            except ValueError:
                raise InputError(DAMAGED) from None
    return node.numbers(key).astype(np.int64).astype(np.uint8).tobytes()


def _cells(data: bytes) -> NDArray[np.void]:
    if len(data) % CELL.itemsize:
        raise InputError(DAMAGED)
    return np.frombuffer(data, CELL)


def _cell_size(tile_set: Resource) -> Point:
    if shape := int(tile_set.number("tile_shape")):
        raise InputError(
            f"its tiles are {TILE_SHAPES.get(shape, 'of an unknown shape')}, and only square ones "
            "can be read. A side-on level has the Tile Shape Square in its TileSet."
        )
    size = tile_set.vector("tile_size", (16.0, 16.0))
    if min(size) < 1:
        raise InputError("its TileSet's tile_size is under 1 px. Correct it in Godot.")
    return size


def _flips(code: int) -> geometry.Transform:
    """A tile is transposed first, and flipped after that."""
    across, down = (-1.0 if code & flip else 1.0 for flip in (FLIP_ACROSS, FLIP_DOWN))
    if code & TRANSPOSE:
        return geometry.Transform(0.0, down, across, 0.0)
    return geometry.Transform(across, 0.0, 0.0, down)


def _custom_data(tile: Resource, tile_set: Resource) -> Labels:
    data = {
        tile_set.text(key.replace("_data_", "_data_layer_") + "/name", key): value
        for key, value in tile.values.items()
        if key.startswith("custom_data_") and isinstance(value, str | float | bool) and value != ""
    }
    return labels_of((), data)
