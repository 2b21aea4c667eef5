"""Maps from the Tiled editor."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from platform_env.errors import InputError, located
from platform_env.levels import limits
from platform_env.levels.formats import unread
from platform_env.levels.formats.properties import PARALLAX, labels_of
from platform_env.levels.formats.reader import Reader, SourceFile, interpret
from platform_env.levels.formats.tiled import schema as tiled_schema
from platform_env.levels.formats.tiled.classes import Classes, find_project
from platform_env.levels.formats.tiled.contents import Contents, Placed, chunks_of, span
from platform_env.levels.formats.tiled.schema import Layer, Map
from platform_env.levels.interpret import shapes
from platform_env.levels.interpret.selection import listing
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Marks, SourceMap

RULE_LAYERS = [re.compile(rf'name"?[=:] ?"{side}[^"_]*_') for side in ("input", "output")]


def recognises(file: SourceFile) -> bool:
    signs = {".xml": ("<map", "tilewidth"), ".json": ('"layers"', '"tilewidth"')}
    return all(sign in file.text for sign in signs.get(file.suffix, ())) and not _is_rules(file)


def _is_rules(file: SourceFile) -> bool:
    """Automapping keeps its rules in maps, whose layers are `input_Ground`, `output_Ground`..."""
    return all(sign.search(file.text) for sign in RULE_LAYERS)


def read(file: SourceFile, keys: LevelKeys) -> Terrain:
    return interpret(read_source_map(file), keys)


def read_source_map(file: SourceFile) -> SourceMap:
    document = tiled_schema.read(file, "map")
    is_map = isinstance(document, dict) and "layers" in document
    if not (is_map and "tilewidth" in document) and (said := unread.what_it_holds(file)):
        raise InputError(said)
    if not is_map or (file.suffix == ".json" and "tilewidth" not in document):
        raise InputError(
            "this is JSON, but neither a Tiled map, which has layers and a tilewidth, nor an LDtk "
            f"project, which has defs. {unread.VIA_CSV}"
        )
    source_map = _source_map(document, file.path.parent)
    if _is_rules(file):
        source_map.notes.append("Its input_ and output_ layers suggest Automapping rules.")
    return source_map


READER = Reader("a Tiled map", (".tmx", ".tmj", ".xml", ".json"), recognises, read)


def _source_map(document: Any, folder: Path) -> SourceMap:
    header = Map.check(document)
    if header.orientation != "orthogonal":
        raise InputError(
            f"the map is {header.orientation}, and only orthogonal maps can be read. "
            "A side-on level has the orientation Orthogonal in Tiled's map properties."
        )
    project = find_project(folder)
    classes = Classes(project)
    everything = list(_walk(header.layers, Placed(Layer()), classes))
    layers = [placed for placed in everything if placed.layer.type != "imagelayer"]
    _check_limits(layers)

    cell = (header.tilewidth, header.tileheight)
    contents = Contents(header.tilesets, folder, cell, classes)
    for placed in layers:
        with located(f"layer {placed.name!r}"):
            contents.add(placed)
    size = (header.width * cell[0], header.height * cell[1])
    source_map = SourceMap(size, min(cell), contents.grids, contents.objects())
    source_map.layers = [placed.name for placed in layers]
    source_map.spare_names = [placed.name for placed in everything]
    if project and classes.used:
        source_map.notes.append(f"{project.name} gives values to {listing(list(classes.used))}.")
    return _fitted(source_map) if header.infinite else source_map


def _walk(documents: Sequence[Any], group: Placed, classes: Classes) -> Iterator[Placed]:
    limits.NESTING.check(len(group.labels))
    for number, document in enumerate(documents, start=1):
        with located(f"layer {number}"):
            layer = Layer.check(document)
            values = classes.values(layer.class_, layer.properties)
            labels = labels_of((layer.name or "unnamed layer", layer.class_), values)
        offset = (group.offset[0] + layer.offsetx, group.offset[1] + layer.offsety)
        parallax = (group.parallax[0] * layer.parallaxx, group.parallax[1] * layer.parallaxy)
        placed = Placed(layer, (labels, *group.labels), offset, parallax)
        if placed.is_backdrop and not layer.layers:
            labels = labels._replace(properties=(PARALLAX, *labels.properties))
            placed = placed._replace(labels=(labels, *group.labels))
        yield placed
        if layer.layers:
            yield from _walk(layer.layers, placed, classes)


def _check_limits(layers: list[Placed]) -> None:
    """Before anything is unpacked."""
    total = 0
    for placed in layers:
        if chunks := chunks_of(placed.layer):
            _, _, columns, rows = span(chunks)
            with located(f"layer {placed.name!r}"):
                limits.TILES.check(max(rows, 1) * max(columns, 1))
            total += max(rows * columns, sum(chunk.width * chunk.height for chunk in chunks))
    limits.TILES_IN_ALL.check(total)
    limits.OBJECTS.check(sum(len(placed.layer.objects) for placed in layers))


def _fitted(source_map: SourceMap) -> SourceMap:
    """An infinite map's header has no true size, and its chunks are padded with empty cells."""
    in_play = [(grid, area) for grid in source_map.grids if (area := grid.extent(_is_in_play))]
    drawn = [s for item in source_map.objects if _is_in_play(item.marks) for s in item.shapes]
    drawn += [Shape.rectangle(*area) for _, area in in_play]
    if not drawn:
        return source_map
    x, y, width, height = shapes.extent(drawn)
    # Padding at a side or below would be a pit. Above, it is the sky that the player needs.
    left, top = min(x, 0.0), min(y, 0.0, *(grid.origin[1] for grid, _ in in_play))
    source_map.size = (x + width - left, y + height - top)
    if left or top:
        source_map.notes.append(
            f"The map reaches to ({left:g}, {top:g}) in Tiled, and that point is (0, 0) here."
        )
    return source_map.moved(-left, -top)


def _is_in_play(marks: Marks) -> bool:
    return PARALLAX not in marks.layers[0].properties
