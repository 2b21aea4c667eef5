"""The tiles and objects in a Tiled map's layers, with their tilesets and templates applied."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from platform_env.errors import located
from platform_env.levels import limits
from platform_env.levels.formats.documents import companion
from platform_env.levels.formats.properties import PATH_NAMES, Reference, labels_of
from platform_env.levels.formats.reader import SourceFile
from platform_env.levels.formats.tiled import layer_data
from platform_env.levels.formats.tiled import schema as tiled_schema
from platform_env.levels.formats.tiled.classes import Classes
from platform_env.levels.formats.tiled.schema import Chunk, Layer, Object, Template, Tileset
from platform_env.levels.formats.tiled.tilesets import Part, Tilesets, outline
from platform_env.levels.interpret.shapes import Shape, extent
from platform_env.levels.model import Point
from platform_env.levels.source_map import Element, Grid, Labels, Marks, indexed

SHAPE_KEYS = ("ellipse", "capsule", "point", "polygon", "polyline", "text")


class Placed(NamedTuple):
    """A layer, with what it takes from the groups around it."""

    layer: Layer
    labels: tuple[Labels, ...] = ()
    offset: Point = (0.0, 0.0)
    parallax: Point = (1.0, 1.0)

    @property
    def name(self) -> str:
        return self.labels[0].names[0]

    @property
    def is_backdrop(self) -> bool:
        """It scrolls at another speed than the player, so nothing in it has a place to touch."""
        return not all(math.isclose(factor, 1, abs_tol=1e-4) for factor in self.parallax)

    def elements(self, parts: list[Part], marks: Marks) -> Iterator[Element]:
        """In a backdrop, a tile that is solid elsewhere is only a picture."""
        for labels, shapes, frame in parts:
            own = marks._replace(layers=self.labels, own=labels, is_part=len(parts) > 1)
            own = Marks(marks.form, self.labels) if self.is_backdrop else own
            yield Element(own, shapes, frame=frame)


class Contents:
    """Holds the files that a map refers to, so that each is read once."""

    def __init__(
        self, tilesets: Sequence[Tileset], folder: Path, cell: Point, classes: Classes
    ) -> None:
        self.grids: list[Grid] = []
        self._folder, self._cell, self._classes = folder, cell, classes
        self._objects: list[tuple[Element, str, str]] = []  # with its id, and that of its track
        self._lines: dict[str, tuple[Point, ...]] = {}  # by id
        self._tileset_file = cache(_read_tileset)
        self._templates: dict[str, tuple[Object, Tilesets]] = {}
        own = [self._tileset(entry, folder) for entry in tilesets]
        self._first_ids = {tileset.source: tileset.firstgid for tileset in own}
        self._tilesets = Tilesets(own, cell, classes)
        self._cell_count = 0

    def add(self, placed: Placed) -> None:
        if chunks := chunks_of(placed.layer):
            self._add_grids(placed, chunks)
        for document in placed.layer.objects:
            number = document.get("id") if isinstance(document, dict) else None
            with located("an object" if number is None else f"object {number}"):
                self._add_object(placed, document)

    def objects(self) -> list[Element]:
        """An object follows the line that a property of it refers to, and that line is no wall."""
        paths = {}
        for track in {track for _, _, track in self._objects} & self._lines.keys():
            (x, y), *stops = self._lines[track]
            paths[track] = tuple((stop_x - x, stop_y - y) for stop_x, stop_y in stops)
        return [
            element._replace(path=paths.get(track, ()))
            for element, number, track in self._objects
            if number not in paths
        ]

    def _add_grids(self, placed: Placed, chunks: Sequence[Chunk]) -> None:
        """One grid, and one more for each further part that a tile has."""
        left, top, columns, rows = span(chunks)
        gids = np.zeros((rows, columns), np.uint32)
        coding = placed.layer.encoding, placed.layer.compression
        for chunk in chunks:
            ids = layer_data.decode(chunk.data, *coding, chunk.height, chunk.width)
            gids[chunk.y - top :, chunk.x - left :][: chunk.height, : chunk.width] = ids
        cells, distinct = indexed(gids)
        origin = (placed.offset[0] + left * self._cell[0], placed.offset[1] + top * self._cell[1])
        for parts in zip_longest(*(self._tile(gid, placed) for gid in distinct)):
            self.grids.append(Grid(cells, list(parts), self._cell, origin, (left, top)))
            self._cell_count += cells.size
            limits.TILES_IN_ALL.check(self._cell_count)

    def _tile(self, gid: int, placed: Placed) -> Iterable[Element]:
        if not (value := gid & layer_data.TILE_ID_MASK):
            return []
        picture = self._tilesets[gid]
        values = self._classes.values(picture.class_name, picture.properties)
        parts = picture.in_cell(labels_of([picture.class_name], values), gid, self._cell)
        return placed.elements(parts, Marks("tile", value=str(value), image=picture.image))

    def _add_object(self, placed: Placed, document: Any) -> None:
        item, tilesets = self._with_template(Object.check(document))
        if gid := item.gid & layer_data.TILE_ID_MASK:
            picture = tilesets[gid]
            class_name = item.class_name or picture.class_name
            values = self._classes.values(class_name, picture.properties | item.properties)
            size = (item.width or picture.size[0], item.height or picture.size[1])
            parts = picture.as_object(labels_of((item.name, class_name), values), item.gid, size)
            value = str(gid) if tilesets is self._tilesets else ""
            marks = Marks("sprite", value=value, image=picture.image)
        else:
            values = self._classes.values(item.class_name, item.properties)
            labels = labels_of((item.name, item.class_name, "text" if item.text else ""), values)
            shape = outline(item)
            frame = Shape.rectangle(*extent([shape]))
            parts, marks = [Part(labels, (shape,), frame)], Marks("outline")

        number = str(item.id)
        references = (v for key, v in values.items() if key.lower() in PATH_NAMES)
        track = next((v for v in references if isinstance(v, Reference) and v != number), "")
        x, y = item.x + placed.offset[0], item.y + placed.offset[1]
        for element in placed.elements(parts, marks):
            drawn = tuple(shape.turned(item.rotation).moved(x, y) for shape in element.shapes)
            label = f"object {number}" if item.id else ""
            turned = element.frame and element.frame.turned(item.rotation).moved(x, y)
            moved = element._replace(shapes=drawn, label=label, frame=turned)
            self._objects.append((moved, number, track))
            if item.id and (item.polyline or item.polygon):
                self._lines[number] = drawn[0].points

    def _tileset(self, entry: Tileset, folder: Path) -> Tileset:
        """One that has a file of its own gets that file's whole path as its source."""
        if not entry.source:
            return _with_whole_shapes(entry, folder)
        path = companion("tileset", entry.source, folder).resolve()
        with located(f"tileset {entry.source}"):
            tileset = self._tileset_file(path)
        return tileset.model_copy(update={"firstgid": entry.firstgid, "source": str(path)})

    def _with_template(self, item: Object) -> tuple[Object, Tilesets]:
        """The object over its template, and the tilesets that its tile id counts in."""
        if not item.template:
            return item, self._tilesets
        if item.template not in self._templates:
            self._templates[item.template] = self._template(item.template)
        base, tilesets = self._templates[item.template]
        return _over(base, item), self._tilesets if item.gid else tilesets

    def _template(self, name: str) -> tuple[Object, Tilesets]:
        template, path = _read_template(name, self._folder)
        if not (template.tileset and template.object.gid):
            return template.object, Tilesets([], self._cell, self._classes)
        with located(f"template {name}"):
            tileset = self._tileset(template.tileset, path.parent)
        if tileset.source in self._first_ids:  # it gets the map's id, which recipes go by
            gid = template.object.gid + self._first_ids[tileset.source] - tileset.firstgid
            if gid > 0 and self._tilesets[gid].tileset.source == tileset.source:
                return template.object.model_copy(update={"gid": gid}), self._tilesets
        return template.object, Tilesets([tileset], self._cell, self._classes)


def _over(base: Object, item: Object) -> Object:
    """An instance over its template. An empty name, class, size or tile replaces nothing."""
    given = ("name", "width", "height", "gid")
    changes = {key: getattr(item, key) for key in given if getattr(item, key)}
    changes |= {"id": item.id, "x": item.x, "y": item.y}
    changes["class_"] = item.class_name or base.class_name
    changes["properties"] = base.properties | item.properties
    if "rotation" in item.model_fields_set:
        changes["rotation"] = item.rotation
    if any(getattr(item, key) for key in SHAPE_KEYS):
        changes |= {key: getattr(item, key) for key in SHAPE_KEYS}
    return base.model_copy(update=changes)


def _read_tileset(path: Path) -> Tileset:
    document = tiled_schema.read(SourceFile(path), "tileset")
    return _with_whole_shapes(Tileset.check(document), path.parent)


def _read_template(name: str, folder: Path) -> tuple[Template, Path]:
    path = companion("template", name, folder)
    with located(f"template {name}"):
        return Template.check(tiled_schema.read(SourceFile(path), "template")), path


def _with_whole_shapes(tileset: Tileset, folder: Path) -> Tileset:
    """A tile's collision shape may be an instance of a template, as any object may."""
    template = cache(lambda name: _read_template(name, folder)[0].object)
    for tile in tileset.tiles:
        shapes = tile.objectgroup.objects
        if any(item.template for item in shapes):
            tile.objectgroup.objects = tuple(
                _over(template(item.template), item) if item.template else item for item in shapes
            )
    return tileset


def chunks_of(layer: Layer) -> Sequence[Chunk]:
    """A finite layer is one chunk. An infinite map's bare layer has none."""
    is_bare = layer.data is None or (isinstance(layer.data, str) and not layer.data.strip())
    if layer.chunks or is_bare:
        return layer.chunks
    size = {"width": layer.width, "height": layer.height}
    return [Chunk(x=round(layer.x), y=round(layer.y), data=layer.data, **size)]


def span(chunks: Sequence[Chunk]) -> tuple[int, int, int, int]:
    """The first column and row, and the numbers of columns and rows."""
    left, top = min(chunk.x for chunk in chunks), min(chunk.y for chunk in chunks)
    right = max(chunk.x + chunk.width for chunk in chunks)
    bottom = max(chunk.y + chunk.height for chunk in chunks)
    return left, top, right - left, bottom - top
