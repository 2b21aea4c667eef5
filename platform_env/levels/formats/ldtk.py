"""Projects from the LDtk editor."""

from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels.formats.documents import (
    Count,
    Document,
    Extent,
    Pixels,
    TileSide,
    companion,
    property_text,
)
from platform_env.levels.formats.reader import Reader, SourceFile, interpret
from platform_env.levels.interpret import tiles
from platform_env.levels.interpret.selection import listing
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import Point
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

Share = Annotated[float, Field(ge=-10, le=10)]


class Part(Document):
    model_config = ConfigDict(alias_generator=to_camel)


class Named(Part):
    uid: int = 0
    identifier: str | None = None


class IntGridValue(Named):
    value: int
    group_uid: int = 0


class LayerDefinition(Named):
    int_grid_values: tuple[IntGridValue, ...] = ()
    int_grid_values_groups: tuple[Named, ...] = ()


class TileTag(Part):
    enum_value_id: str
    tile_ids: tuple[int, ...] = ()


class TilesetDefinition(Named):
    enum_tags: tuple[TileTag, ...] = ()


class Definitions(Part):
    layers: tuple[LayerDefinition, ...] = ()
    tilesets: tuple[TilesetDefinition, ...] = ()
    entities: tuple[Named, ...] = ()

    def names(self) -> list[str]:
        values = [value for layer in self.layers for value in layer.int_grid_values]
        return [named.identifier for named in (*self.entities, *values) if named.identifier]


class Cell(Part):
    cx: Pixels
    cy: Pixels


class EntityField(Part):
    identifier: str = Field(alias="__identifier")
    type: str = Field("", alias="__type")
    value: Any = Field(None, alias="__value")


class Entity(Part):
    identifier: str = Field(alias="__identifier")
    tags: list[str] = Field([], alias="__tags")
    pivot: tuple[Share, Share] = Field((0, 0), alias="__pivot")
    px: tuple[Pixels, Pixels]
    width: Extent = 0
    height: Extent = 0
    field_instances: tuple[EntityField, ...] = ()


class GridTile(Part):
    px: tuple[Pixels, Pixels]
    t: Annotated[int, Field(ge=0, le=2**31)]


class Layer(Part):
    identifier: str = Field(alias="__identifier")
    type: str = Field(alias="__type")
    columns: Count = Field(alias="__cWid")
    rows: Count = Field(alias="__cHei")
    grid_size: TileSide = Field(alias="__gridSize")
    offset_x: Pixels = Field(0, alias="__pxTotalOffsetX")
    offset_y: Pixels = Field(0, alias="__pxTotalOffsetY")
    tileset_uid: int | None = Field(None, alias="__tilesetDefUid")
    layer_def_uid: int = 0
    int_grid_csv: Any = None
    grid_tiles: tuple[Any, ...] = ()
    entity_instances: tuple[Any, ...] = ()


class Level(Part):
    identifier: str
    px_wid: Extent
    px_hei: Extent
    external_rel_path: str | None = None
    layer_instances: list[Layer] | None = None


class World(Part):
    identifier: str = ""
    levels: tuple[Level, ...] = ()


class Project(World):
    defs: Definitions
    worlds: tuple[World, ...] = ()


def recognises(file: SourceFile) -> bool:
    return file.suffix == ".ldtk" or '"defs"' in file.text


def read(file: SourceFile, keys: LevelKeys) -> Terrain:
    project = Project.check(files.parse_json(file.text))
    levels = _levels_by_name(project)
    name = _choose(levels, None if keys.level is None else str(keys.level))
    with located(f"level {name!r}"):
        source_map = _scene(_with_layers(levels[name], file.path.parent), project.defs)
    if keys.level is None and len(levels) > 1:
        source_map.remarks.append(
            f"The levels are {listing(list(levels))}. Choose one with --level-set level=NAME."
        )
    terrain = interpret(source_map, keys)
    if keys.level is None:
        terrain.guessed = {"level": name} | terrain.guessed
    return terrain


def level_names(file: SourceFile) -> list[str]:
    return list(_levels_by_name(Project.check(files.parse_json(file.text))))


READER = Reader("an LDtk project", (".ldtk", ".json"), recognises, read, level_names)


def _levels_by_name(project: Project) -> dict[str, Level]:
    """A level's name has its world's in front where the project has several."""
    worlds = [world for world in (project, *project.worlds) if world.levels]
    return {
        f"{world.identifier}/{level.identifier}" if len(worlds) > 1 else level.identifier: level
        for world in worlds
        for level in world.levels
    }


def _choose(levels: dict[str, Level], wanted: str | None) -> str:
    if not levels:
        raise InputError("the project has no levels. Add one in LDtk.")
    if wanted is None:
        return next(iter(levels))
    fits = [name for name, level in levels.items() if wanted in (name, level.identifier)]
    if len(fits) != 1:
        fault = f"several levels are named {wanted!r}" if fits else f"unknown level {wanted!r}"
        raise InputError(f"level: {fault}. Choose from: {listing(fits or list(levels))}.")
    return fits[0]


def _with_layers(level: Level, folder: Path) -> Level:
    if level.layer_instances is not None or not level.external_rel_path:
        return level
    path = companion("level file", level.external_rel_path, folder)
    with located(level.external_rel_path):
        return Level.check(files.read_json(path))


def _scene(level: Level, definitions: Definitions) -> SourceMap:
    # An AutoLayer is artwork that LDtk paints from an IntGrid layer.
    layers = [layer for layer in level.layer_instances or () if layer.type != "AutoLayer"]
    if not layers:
        raise InputError("it has no IntGrid, Tiles or Entities layer. Add one in LDtk.")
    grids = [layer for layer in layers if layer.type in ("IntGrid", "Tiles")]
    tiles.check_total_tiles(sum(layer.rows * layer.columns for layer in grids))
    check_object_count(sum(len(layer.entity_instances) for layer in layers))
    tile_size = min(layers, key=lambda layer: layer.type != "IntGrid").grid_size
    source_map = SourceMap(
        (level.px_wid, level.px_hei), tile_size, layers=[x.identifier for x in layers]
    )
    source_map.spare_names = definitions.names()
    for layer in layers:
        with located(f"layer {layer.identifier!r}"):
            if layer.type in ("IntGrid", "Tiles"):
                source_map.grids.append(_grid(layer, definitions))
            source_map.objects += [_thing(Entity.check(e), layer) for e in layer.entity_instances]
    return source_map


def _grid(layer: Layer, definitions: Definitions) -> Grid:
    tiles.check_tile_count(max(layer.rows, 1), max(layer.columns, 1))
    if layer.type == "IntGrid":
        values, blank, names = _int_grid(layer), 0, _value_names(layer, definitions)
    else:
        values, blank, names = _tile_ids(layer), -1, _tile_tags(layer, definitions)
    cells, distinct = indexed(values)
    elements = [
        Element(Marks("tile", _labels(layer), Labels.of(*names.get(value, ())), str(value)))
        if value != blank
        else None
        for value in distinct
    ]
    return Grid(cells, elements, (layer.grid_size,) * 2, (layer.offset_x, layer.offset_y))


def _int_grid(layer: Layer) -> NDArray[np.int64]:
    try:
        values = np.asarray(layer.int_grid_csv, np.int64)
        return values.reshape(layer.rows, layer.columns)
    except (ValueError, TypeError, OverflowError):
        raise InputError(
            f"intGridCsv should hold {layer.columns}×{layer.rows} whole numbers. "
            "Open the project in a current LDtk and save it again."
        ) from None


def _tile_ids(layer: Layer) -> NDArray[np.int64]:
    ids = np.full((layer.rows, layer.columns), -1, np.int64)
    for tile in map(GridTile.check, layer.grid_tiles):
        column, row = (int(offset // layer.grid_size) for offset in tile.px)
        if 0 <= row < layer.rows and 0 <= column < layer.columns:
            ids[row, column] = tile.t
    return ids


def _value_names(layer: Layer, definitions: Definitions) -> dict[int, list[str | None]]:
    names = {}
    for definition in definitions.layers:
        if definition.uid == layer.layer_def_uid:
            groups = {group.uid: group.identifier for group in definition.int_grid_values_groups}
            for entry in definition.int_grid_values:
                names[entry.value] = [entry.identifier, groups.get(entry.group_uid)]
    return names


def _tile_tags(layer: Layer, definitions: Definitions) -> dict[int, list[str | None]]:
    names: dict[int, list[str | None]] = {}
    for tileset in definitions.tilesets:
        for tag in tileset.enum_tags if tileset.uid == layer.tileset_uid else ():
            for tile_id in tag.tile_ids:
                names.setdefault(tile_id, []).append(tag.enum_value_id)
    return names


def _thing(entity: Entity, layer: Layer) -> Element:
    properties = {
        field.identifier: property_text(field.value)
        for field in entity.field_instances
        if isinstance(field.value, str | int | float)
    }
    own = Labels.of(entity.identifier, *entity.tags, properties=properties)
    x = layer.offset_x + entity.px[0] - entity.pivot[0] * entity.width
    y = layer.offset_y + entity.px[1] - entity.pivot[1] * entity.height
    shape = Shape.rectangle(x, y, entity.width, entity.height)
    marks, path = Marks("outline", _labels(layer), own), _path(entity, layer.grid_size)
    return Element(marks, (shape,), path, f"entity {entity.identifier!r}")


def _path(entity: Entity, grid_size: float) -> tuple[Point, ...]:
    """The cells in the entity's first field of points, as offsets from its own cell."""
    # An entity sits in its cell as its pivot sits in the entity.
    column, row = (
        round(offset / grid_size - share)
        for offset, share in zip(entity.px, entity.pivot, strict=True)
    )
    for field in entity.field_instances:
        if field.type in ("Point", "Array<Point>") and field.value:
            points = field.value if isinstance(field.value, list) else [field.value]
            cells = [Cell.check(point) for point in points if point is not None]
            return tuple(((c.cx - column) * grid_size, (c.cy - row) * grid_size) for c in cells)
    return ()


def _labels(layer: Layer) -> tuple[Labels, ...]:
    return (Labels.of(layer.identifier or "unnamed layer"),)
