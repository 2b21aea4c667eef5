"""Maps from the Tiled editor."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from platform_env.errors import InputError, located
from platform_env.levels.formats.documents import companion
from platform_env.levels.formats.reader import Reader, SourceFile, interpret
from platform_env.levels.formats.tiled import layer_data
from platform_env.levels.formats.tiled import schema as tiled_schema
from platform_env.levels.formats.tiled.schema import Chunk, Layer, Map, Object, Template, Tileset
from platform_env.levels.formats.tiled.tilesets import Tilesets, outline
from platform_env.levels.interpret import shapes, tiles
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import Point, Rect
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import (
    Element,
    Grid,
    Labels,
    Marks,
    SourceMap,
    check_object_count,
    indexed,
)

PATH_PROPERTIES = ("path", "patrol", "route", "track")  # each holds the id of a line object


class Placed(NamedTuple):
    """A layer, with what it takes from the groups around it."""

    layer: Layer
    labels: tuple[Labels, ...]
    offset: Point

    @property
    def name(self) -> str:
        return self.labels[0].names[0]


def recognises(file: SourceFile) -> bool:
    signs = {".xml": ("<map", "tilewidth"), ".json": ('"layers"', '"tilewidth"')}
    return all(sign in file.text for sign in signs.get(file.suffix, ()))


def read(file: SourceFile, keys: LevelKeys) -> Terrain:
    return interpret(read_source_map(file), keys)


def read_source_map(file: SourceFile) -> SourceMap:
    document = tiled_schema.read(file, "map")
    if not (isinstance(document, dict) and "layers" in document):
        raise InputError(
            "this is neither a Tiled map, which has layers, nor an LDtk project, which has defs. "
            "If it is a tileset, name the map that uses it."
        )
    return _source_map(document, file.path.parent)


READER = Reader("a Tiled map", (".tmx", ".tmj", ".xml", ".json"), recognises, read)


def _source_map(document: Any, folder: Path) -> SourceMap:
    header = Map.check(document)
    if header.orientation != "orthogonal":
        raise InputError(
            f"the map is {header.orientation}, and only orthogonal maps can be read. "
            "A side-on level has the orientation Orthogonal in Tiled's map properties."
        )
    cell = (header.tilewidth, header.tileheight)
    layers = list(_walk(header.layers, (), (0.0, 0.0)))
    _check_limits(layers)
    reader = _Reader(header.tilesets, folder, cell)
    source_map = SourceMap((header.width * cell[0], header.height * cell[1]), min(cell))
    for placed in layers:
        source_map.layers.append(placed.name)
        with located(f"layer {placed.name!r}"):
            if chunks := _chunks(placed.layer):
                source_map.grids.append(reader.grid(placed, chunks))
            source_map.objects += [reader.element(item, placed) for item in placed.layer.objects]
    source_map.objects = _with_paths(source_map.objects, reader.object_ids)
    return _fitted(source_map) if header.infinite else source_map


def _walk(documents: Sequence[Any], groups: tuple[Labels, ...], offset: Point) -> Iterator[Placed]:
    tiled_schema.check_nesting(len(groups))
    for number, document in enumerate(documents, start=1):
        with located(f"layer {number}"):
            layer = Layer.check(document)
        if layer.type == "imagelayer":
            continue
        name = layer.name or "unnamed layer"
        labels = (Labels.of(name, layer.class_, properties=layer.properties), *groups)
        placed = Placed(layer, labels, (offset[0] + layer.offsetx, offset[1] + layer.offsety))
        yield placed
        if layer.layers:
            yield from _walk(layer.layers, labels, placed.offset)


def _chunks(layer: Layer) -> Sequence[Chunk]:
    """A finite layer is one chunk. An infinite map's bare layer has none."""
    is_bare = layer.data is None or (isinstance(layer.data, str) and not layer.data.strip())
    if layer.chunks or is_bare:
        return layer.chunks
    return [Chunk(width=layer.width, height=layer.height, data=layer.data)]


def _span(chunks: Sequence[Chunk]) -> tuple[int, int, int, int]:
    """The first column and row, and the numbers of columns and rows."""
    left, top = min(chunk.x for chunk in chunks), min(chunk.y for chunk in chunks)
    right = max(chunk.x + chunk.width for chunk in chunks)
    bottom = max(chunk.y + chunk.height for chunk in chunks)
    return left, top, right - left, bottom - top


def _check_limits(layers: list[Placed]) -> None:
    """Before anything is unpacked."""
    total = 0
    for placed in layers:
        if chunks := _chunks(placed.layer):
            _, _, columns, rows = _span(chunks)
            with located(f"layer {placed.name!r}"):
                tiles.check_tile_count(max(rows, 1), max(columns, 1))
            total += max(rows * columns, sum(chunk.width * chunk.height for chunk in chunks))
    tiles.check_total_tiles(total)
    check_object_count(sum(len(placed.layer.objects) for placed in layers))


class _Reader:
    """Holds the files that a map refers to, so that each is read once."""

    def __init__(self, tilesets: Sequence[Tileset], folder: Path, cell: Point) -> None:
        self.object_ids: list[int] = []
        self._folder, self._cell = folder, cell
        self._tileset_files: dict[Path, Tileset] = {}
        self._templates: dict[str, tuple[Object, Tilesets]] = {}
        self._tilesets = Tilesets([self._tileset(entry, folder) for entry in tilesets], cell)

    def grid(self, placed: Placed, chunks: Sequence[Chunk]) -> Grid:
        left, top, columns, rows = _span(chunks)
        gids = np.zeros((rows, columns), np.uint32)
        coding = placed.layer.encoding, placed.layer.compression
        for chunk in chunks:
            ids = layer_data.decode(chunk.data, *coding, chunk.height, chunk.width)
            gids[chunk.y - top :, chunk.x - left :][: chunk.height, : chunk.width] = ids
        cells, distinct = indexed(gids)
        origin = (placed.offset[0] + left * self._cell[0], placed.offset[1] + top * self._cell[1])
        elements = [self._tile(gid, placed) for gid in distinct]
        return Grid(cells, elements, self._cell, origin, (left, top))

    def element(self, document: Any, placed: Placed) -> Element:
        with located(f"object {document.get('id', '') if isinstance(document, dict) else ''}"):
            item, tilesets = self._with_template(Object.check(document))
        self.object_ids.append(item.id)
        names = (item.name, item.type, item.class_)
        if gid := item.gid & layer_data.TILE_ID_MASK:
            picture = tilesets[item.gid]
            own = Labels.of(*names, *picture.names, properties=picture.properties | item.properties)
            value = str(gid) if tilesets is self._tilesets else ""
            marks = Marks("sprite", placed.labels, own, value, picture.image)
            drawn = picture.as_object(
                (item.width or picture.size[0], item.height or picture.size[1])
            )
        else:
            own = Labels.of(*names, "text" if item.text else "", properties=item.properties)
            marks, drawn = Marks("outline", placed.labels, own), (outline(item),)
        x, y = item.x + placed.offset[0], item.y + placed.offset[1]
        drawn = tuple(shape.turned(item.rotation).moved(x, y) for shape in drawn)
        return Element(marks, drawn, label=f"object {item.id}" if item.id else "")

    def _tile(self, gid: int, placed: Placed) -> Element | None:
        if not (value := gid & layer_data.TILE_ID_MASK):
            return None
        picture = self._tilesets[gid]
        own = Labels.of(*picture.names, properties=picture.properties)
        marks = Marks("tile", placed.labels, own, str(value), picture.image)
        return Element(marks, picture.in_cell(self._cell))

    def _tileset(self, entry: Tileset, folder: Path) -> Tileset:
        if not entry.source:
            return entry
        path = companion("tileset", entry.source, folder).resolve()
        if path not in self._tileset_files:
            with located(f"tileset {entry.source}"):
                self._tileset_files[path] = Tileset.check(
                    tiled_schema.read(SourceFile(path), "tileset")
                )
        return self._tileset_files[path].model_copy(update={"firstgid": entry.firstgid})

    def _with_template(self, item: Object) -> tuple[Object, Tilesets]:
        """The object over its template, and the tilesets that its tile id counts in."""
        if not item.template:
            return item, self._tilesets
        if item.template not in self._templates:
            path = companion("template", item.template, self._folder)
            with located(f"template {item.template}"):
                template = Template.check(tiled_schema.read(SourceFile(path), "template"))
                own = [self._tileset(template.tileset, path.parent)] if template.tileset else []
            self._templates[item.template] = template.object, Tilesets(own, self._cell)
        base, tilesets = self._templates[item.template]
        changes = {key: getattr(item, key) for key in item.model_fields_set}
        changes["properties"] = base.properties | item.properties
        return base.model_copy(update=changes), self._tilesets if item.gid else tilesets


def _with_paths(objects: list[Element], ids: list[int]) -> list[Element]:
    """An object follows the line that a property of it refers to, and that line is no wall."""
    by_id = {str(object_id): index for index, object_id in enumerate(ids) if object_id}
    result, tracks = list(objects), set()
    for index, element in enumerate(objects):
        for key, value in element.marks.own.properties:
            if key.lower() in PATH_PROPERTIES and by_id.get(value, index) != index:
                (x, y), *stops = objects[by_id[value]].shapes[0].points
                result[index] = element._replace(path=tuple((a - x, b - y) for a, b in stops))
                tracks.add(by_id[value])
    return [element for index, element in enumerate(result) if index not in tracks]


def _fitted(source_map: SourceMap) -> SourceMap:
    """An infinite map's header has no true size: it is as large as what is drawn in it."""
    drawn = [shape for element in source_map.objects for shape in element.shapes]
    drawn += [Shape.rectangle(*_area(grid)) for grid in source_map.grids]
    if not drawn:
        return source_map
    x, y, width, height = shapes.extent(drawn)
    left, top = min(x, 0.0), min(y, 0.0)
    source_map.size = (x + width - left, y + height - top)
    if left or top:
        source_map.remarks.append(
            f"The map reaches to ({left:g}, {top:g}) in Tiled, and that point is (0, 0) here."
        )
    return source_map.moved(-left, -top)


def _area(grid: Grid) -> Rect:
    rows, columns = grid.cells.shape
    return (*grid.origin, columns * grid.cell_size[0], rows * grid.cell_size[1])
