"""The parts of an LDtk project that we read."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field
from pydantic.alias_generators import to_camel

from platform_env.levels.formats.documents import (
    Count,
    Document,
    Extent,
    Pixels,
    TileSide,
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
    parallax_factor_x: float = 0
    parallax_factor_y: float = 0
    tile_pivot_x: Share = 0
    tile_pivot_y: Share = 0


class TileTag(Part):
    enum_value_id: str
    tile_ids: tuple[int, ...] = ()


class TileNote(Part):
    tile_id: int
    data: str = ""


class TilesetDefinition(Named):
    tile_grid_size: TileSide | None = None
    custom_data: tuple[TileNote, ...] = ()
    enum_tags: tuple[TileTag, ...] = ()


class Definitions(Part):
    layers: tuple[LayerDefinition, ...] = ()
    tilesets: tuple[TilesetDefinition, ...] = ()
    entities: tuple[Named, ...] = ()

    def names(self) -> list[str]:
        values: list[Named] = [value for layer in self.layers for value in layer.int_grid_values]
        values += [group for layer in self.layers for group in layer.int_grid_values_groups]
        tags = [tag.enum_value_id for tileset in self.tilesets for tag in tileset.enum_tags]
        named = (*self.entities, *self.layers, *values)
        return [*(each.identifier for each in named if each.identifier), *tags]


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
    f: Annotated[int, Field(ge=0, le=3)] = 0  # 1 mirrors it across, and 2 down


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


class ListedLevel(Part):
    """Its layers are checked once it is chosen, so that one bad level spoils no other."""

    identifier: str
    px_wid: Extent
    px_hei: Extent
    external_rel_path: str | None = None
    layer_instances: Any = None


class Level(ListedLevel):
    layer_instances: list[Layer] | None = None


class World(Part):
    identifier: str = ""
    levels: tuple[ListedLevel, ...] = ()


class Project(World):
    defs: Definitions
    worlds: tuple[World, ...] = ()
