"""The tiles and entities in an LDtk level's layers."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from platform_env import files
from platform_env.errors import InputError
from platform_env.levels import limits
from platform_env.levels.formats.ldtk.schema import (
    Cell,
    Definitions,
    Entity,
    GridTile,
    Layer,
    LayerDefinition,
    TilesetDefinition,
)
from platform_env.levels.formats.properties import PARALLAX, PATH_NAMES, labels_of
from platform_env.levels.formats.reader import tile_frame
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import Point
from platform_env.levels.source_map import (
    Element,
    Grid,
    Labels,
    Marks,
    indexed,
)

FLIP_BITS = 2


def grids_of(layer: Layer, definitions: Definitions) -> Iterator[Grid]:
    """One grid, or for a Tiles layer one for each storey of its stacked tiles."""
    if layer.type not in ("IntGrid", "Tiles"):
        return
    limits.TILES.check(max(layer.rows, 1) * max(layer.columns, 1))
    definition = _definition(layer, definitions)
    if layer.type == "IntGrid":
        yield _int_grid(layer, definition)
    else:
        tilesets = (each for each in definitions.tilesets if each.uid == layer.tileset_uid)
        yield from _tile_grids(layer, definition, next(tilesets, TilesetDefinition()))


def entities_of(layer: Layer, definitions: Definitions) -> Iterator[Element]:
    definition = _definition(layer, definitions)
    for entity in map(Entity.check, layer.entity_instances):
        # Points, tiles and references to other entities are tables, and mark nothing.
        values = {
            field.identifier: [v for v in _listed(field.value) if isinstance(v, str | int | float)]
            for field in entity.field_instances
        }
        own = labels_of((entity.identifier, *entity.tags), values)
        x = layer.offset_x + entity.px[0] - entity.pivot[0] * entity.width
        y = layer.offset_y + entity.px[1] - entity.pivot[1] * entity.height
        yield Element(
            _in_layer(Marks("outline", own=own), layer, definition),
            (Shape.rectangle(x, y, entity.width, entity.height),),
            _path(entity, layer.grid_size),
            f"entity {entity.identifier!r}",
        )


def _definition(layer: Layer, definitions: Definitions) -> LayerDefinition:
    found = (each for each in definitions.layers if each.uid == layer.layer_def_uid)
    return next(found, LayerDefinition())


def _in_layer(marks: Marks, layer: Layer, definition: LayerDefinition) -> Marks:
    """In a layer that scrolls at another speed, a tile that is solid elsewhere is a picture."""
    name = layer.identifier or "unnamed layer"
    if definition.parallax_factor_x or definition.parallax_factor_y:
        return Marks(marks.form, (Labels((name,), (PARALLAX,)),))
    return marks._replace(layers=(Labels.of(name),))


def _int_grid(layer: Layer, definition: LayerDefinition) -> Grid:
    try:
        values = np.asarray(layer.int_grid_csv, np.int64).reshape(layer.rows, layer.columns)
    except (ValueError, TypeError, OverflowError):
        raise InputError(
            f"intGridCsv should hold {layer.columns}×{layer.rows} whole numbers. "
            "Open the project in a current LDtk and save it again."
        ) from None
    groups = {group.uid: group.identifier for group in definition.int_grid_values_groups}
    labels = {
        entry.value: Labels.of(entry.identifier, groups.get(entry.group_uid))
        for entry in definition.int_grid_values
    }
    cells, distinct = indexed(values)
    elements: list[Element | None] = []
    for value in distinct:
        marks = Marks("tile", own=labels.get(value, Labels()), value=str(value))
        elements.append(Element(_in_layer(marks, layer, definition)) if value else None)
    return Grid(cells, elements, (layer.grid_size,) * 2, (layer.offset_x, layer.offset_y))


def _tile_grids(
    layer: Layer, definition: LayerDefinition, tileset: TilesetDefinition
) -> Iterator[Grid]:
    labels, side = _tile_labels(tileset), layer.grid_size
    size = tileset.tile_grid_size or side

    def element(code: int) -> Element:
        tile_id = code >> FLIP_BITS
        marks = Marks("tile", own=labels.get(tile_id, Labels()), value=str(tile_id))
        # The pivot's share of the tile lies on that share of its cell.
        pivots = enumerate((definition.tile_pivot_x, definition.tile_pivot_y))
        x, y = ((1 - at if code >> axis & 1 else at) * (side - size) for axis, at in pivots)
        shapes = () if size == side else (Shape.rectangle(x, y, size, size),)
        frame = tile_frame(size, across=bool(code & 1), down=bool(code & 2)).moved(x, y)
        return Element(_in_layer(marks, layer, definition), shapes, frame=frame)

    for storey in _storeys(layer):
        places = np.array(list(storey))
        left, top = places.min(axis=0).tolist()
        codes = np.full(np.ptp(places, axis=0)[::-1] + 1, -1, np.int64)
        codes[places[:, 1] - top, places[:, 0] - left] = list(storey.values())
        cells, distinct = indexed(codes)
        elements = [None if code < 0 else element(code) for code in distinct]
        origin = (layer.offset_x + left * side, layer.offset_y + top * side)
        yield Grid(cells, elements, (side, side), origin, (left, top))


def _storeys(layer: Layer) -> list[dict[tuple[int, int], int]]:
    """The lowest tile in each cell, then the next, and so on. Each is its id, then its flips."""
    storeys: list[dict[tuple[int, int], int]] = []
    for tile in map(GridTile.check, layer.grid_tiles):
        column, row = (int(offset // layer.grid_size) for offset in tile.px)
        if not (0 <= row < layer.rows and 0 <= column < layer.columns):
            continue
        code = tile.t << FLIP_BITS | tile.f
        if not any(storey.setdefault((column, row), code) == code for storey in storeys):
            storeys.append({(column, row): code})
        limits.TILE_STACK.check(len(storeys))
    return storeys


def _tile_labels(tileset: TilesetDefinition) -> dict[int, Labels]:
    """A tile's enum tags, and its custom data if that is one word or a JSON object."""
    names: dict[int, list[str]] = defaultdict(list)
    values: dict[int, dict[str, Any]] = {}
    for tag in tileset.enum_tags:
        for tile_id in tag.tile_ids:
            names[tile_id].append(tag.enum_value_id)
    for note in tileset.custom_data:
        text = note.data.strip()
        names[note.tile_id] += [text] if text.isidentifier() else []
        if text.startswith("{"):
            with suppress(InputError):  # it is free text
                values[note.tile_id] = files.parse_json(text)
    return {tile_id: labels_of(names[tile_id], values.get(tile_id, {})) for tile_id in names}


def _path(entity: Entity, grid_size: float) -> tuple[Point, ...]:
    """The cells in the entity's field of points, as offsets from its own cell."""
    # LDtk truncates, and puts a pivot on the far edge in the cell before that edge.
    column, row = (
        int((offset - (share == 1)) / grid_size)
        for offset, share in zip(entity.px, entity.pivot, strict=True)
    )
    fields = [f for f in entity.field_instances if f.type in ("Point", "Array<Point>") and f.value]
    if not fields:
        return ()
    field = min(fields, key=lambda each: each.identifier.lower() not in PATH_NAMES)
    cells = [Cell.check(point) for point in _listed(field.value) if point is not None]
    return tuple(((cell.cx - column) * grid_size, (cell.cy - row) * grid_size) for cell in cells)


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]
