"""Tiled's maps, tilesets and templates. XML is turned into the shape of the JSON formats."""

from typing import Annotated, Any
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree
from pydantic import AliasChoices, BeforeValidator, Field

from platform_env.errors import InputError
from platform_env.levels import limits
from platform_env.levels.formats.documents import (
    Count,
    Document,
    Extent,
    Pixels,
    TileSide,
    parse_json,
)
from platform_env.levels.formats.reader import SourceFile

XML_SUFFIXES = (".tmx", ".tsx", ".tx", ".xml")
LAYER_TYPES = {"layer": "tilelayer"} | {tag: tag for tag in ("objectgroup", "imagelayer", "group")}


class Property(Document):
    type: str = "string"
    custom_type: str = Field(
        default="", validation_alias=AliasChoices("propertytype", "propertyType")
    )
    value: Any = ""


def _by_name(properties: Any) -> Any:
    """Tiled writes a list of names and values; before 1.2 it wrote an object."""
    if isinstance(properties, dict):
        return {name: {"value": value} for name, value in properties.items()}
    if isinstance(properties, list) and all(isinstance(entry, dict) for entry in properties):
        return {str(entry.get("name")): entry for entry in properties}
    return properties


Properties = Annotated[dict[str, Property], BeforeValidator(_by_name)]


class Labelled(Document):
    name: str = ""
    type: str = ""
    class_: str = Field(default="", alias="class")
    properties: Properties = Field(default_factory=dict)

    @property
    def class_name(self) -> str:
        """Of an object or a tile. Tiled 1.9 alone wrote it as `class`."""
        return self.class_ or self.type


class Offset(Document):
    x: Pixels = 0
    y: Pixels = 0


Corners = Annotated[tuple[Offset, ...], Field(max_length=limits.CORNERS.most)]


class Object(Labelled, Offset):
    id: int = 0
    width: Extent = 0
    height: Extent = 0
    rotation: Pixels = 0
    gid: Count = 0
    ellipse: bool = False
    capsule: bool = False
    point: bool = False
    polygon: Corners = ()
    polyline: Corners = ()
    text: Any = None
    template: str = ""


CellNumber = Annotated[int, Field(ge=-(10**6), le=10**6)]


class Chunk(Document):
    x: CellNumber = 0
    y: CellNumber = 0
    width: Count
    height: Count
    data: Any


class Layer(Labelled):
    offsetx: Pixels = 0
    offsety: Pixels = 0
    parallaxx: float = 1
    parallaxy: float = 1
    x: Pixels = 0  # in tiles. Only old maps have a tile layer anywhere but at 0
    y: Pixels = 0
    width: Count = 0
    height: Count = 0
    encoding: str = ""
    compression: str = ""
    data: Any = None
    chunks: tuple[Chunk, ...] = ()
    objects: tuple[Any, ...] = ()  # checked once their number is known to be within the limit
    layers: tuple[Any, ...] = ()


class CollisionShapes(Labelled):
    objects: tuple[Object, ...] = ()


class Tile(Labelled):
    id: Count
    image: str = ""
    width: Extent = Field(default=0, validation_alias=AliasChoices("width", "imagewidth"))
    height: Extent = Field(default=0, validation_alias=AliasChoices("height", "imageheight"))
    objectgroup: CollisionShapes = CollisionShapes()


def _tiles(tiles: Any) -> Any:
    """Before 1.2, Tiled wrote an object keyed by id."""
    if isinstance(tiles, dict) and all(isinstance(tile, dict) for tile in tiles.values()):
        return [{"id": key, **tile} for key, tile in tiles.items()]
    return tiles


class Tileset(Document):
    firstgid: Count = 1
    source: str = ""
    tilewidth: Extent = 0
    tileheight: Extent = 0
    tileoffset: Offset = Offset()
    objectalignment: str = ""
    tilerendersize: str = ""
    fillmode: str = ""
    tiles: Annotated[tuple[Tile, ...], BeforeValidator(_tiles)] = ()
    tileproperties: dict[int, Properties] = Field(default_factory=dict)


class Template(Document):
    tileset: Tileset | None = None
    object: Object


class Map(Document):
    orientation: str = "orthogonal"
    width: Count
    height: Count
    tilewidth: TileSide
    tileheight: TileSide
    infinite: bool = False
    tilesets: tuple[Tileset, ...] = ()
    layers: list[Any]


class CustomType(Document):
    """A class with its members' defaults, or an enum with its values."""

    name: str
    members: Properties = Field(default_factory=dict)
    values: tuple[str, ...] = ()
    is_flags: bool = Field(default=False, alias="valuesAsFlags")


class Project(Document):
    types: tuple[CustomType, ...] = Field(default=(), alias="propertyTypes")


def read(file: SourceFile, kind: str) -> Any:
    """A "map", "tileset" or "template", as Tiled's JSON would give it."""
    text = file.text
    if file.suffix not in XML_SUFFIXES:
        return parse_json(text)
    limits.OBJECTS.check(text.count("<object "))  # sooner than parsing them
    try:
        root = ElementTree.fromstring(text.lstrip())
    except DefusedXmlException:
        raise InputError("XML entities can swell without limit. Save it from Tiled.") from None
    except ElementTree.ParseError as error:
        raise InputError(
            f"this is cut off, or is not XML: {error}. Save it again from Tiled."
        ) from None
    if root.tag != kind:
        raise InputError(f"this holds <{root.tag}>, not a Tiled <{kind}>. Name a {kind} file.")
    return _convert(root, depth=0)


def _convert(element: Element, depth: int) -> dict[str, Any]:
    limits.NESTING.check(depth - 3)  # a layer, its object and a polygon lie inside the last group
    document: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[Any]] = {"layers": []} if element.tag == "map" else {}
    for child in element:
        tag = child.tag
        if tag == "properties":
            document[tag] = [_convert_property(entry, 0) for entry in child.findall("property")]
        elif tag == "data":
            document |= _convert_data(child)
        elif tag == "image":
            size = {f"image{side}": child.get(side, 0) for side in ("width", "height")}
            document |= {tag: child.get("source", ""), **size}
        elif tag in ("polygon", "polyline"):
            pairs = (pair.partition(",") for pair in child.get("points", "").split())
            document[tag] = [{"x": x, "y": y} for x, _, y in pairs]
        elif tag in ("ellipse", "capsule", "point", "text"):
            document[tag] = True
        elif tag == "tileoffset" or element.tag in ("template", "tile"):
            document[tag] = _convert(child, depth + 1)
        elif tag in LAYER_TYPES:
            layer = _convert(child, depth + 1) | {"type": LAYER_TYPES[tag]}
            lists.setdefault("layers", []).append(layer)
        elif tag in ("tileset", "tile", "object"):
            lists.setdefault(f"{tag}s", []).append(_convert(child, depth + 1))
    return document | lists


def _convert_property(element: Element, depth: int) -> dict[str, Any]:
    limits.NESTING.check(depth)
    value: Any = element.get("value", element.text or "")
    if element.get("type") == "class":
        members = (_convert_property(e, depth + 1) for e in element.findall("properties/property"))
        value = {member.get("name", ""): member["value"] for member in members}
    elif element.get("type") == "list":
        value = [_convert_property(item, depth + 1) for item in element.findall("item")]
    return {**element.attrib, "value": value}


def _convert_data(data: Element) -> dict[str, Any]:
    def ids(holder: Element) -> str:
        if data.get("encoding"):
            return holder.text or ""
        return ",".join([tile.get("gid", "0") for tile in holder])

    coding = {key: data.get(key, "") for key in ("encoding", "compression")}
    if chunks := data.findall("chunk"):
        return coding | {"chunks": [{**chunk.attrib, "data": ids(chunk)} for chunk in chunks]}
    return coding | {"data": ids(data)}
