"""From a scene and the role of each thing in it to boxes, before the level's own keys apply."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from platform_env.errors import InputError
from platform_env.levels.interpret import motion, places, shapes, tiles
from platform_env.levels.interpret.selection import VALUES, Rule
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.vocabulary import YES
from platform_env.levels.model import (
    ENEMY,
    KINDS,
    MAX_MOVING_THINGS,
    MAX_SIDE,
    STEPPED_SLOPE,
    Box,
    Ignored,
    Point,
    Rect,
    check_size,
)
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Element, Grid, Marks, SourceMap, row_blocks


@dataclass
class Terrain:
    size: Point
    tile_size: float
    boxes: list[Box] = field(default_factory=list)
    spawn: Point | str | None = None  # a point, or "left"
    goal: str | None = None  # "right", where the file marks none
    ignored: list[Ignored] = field(default_factory=list)
    guessed: dict[str, Any] = field(default_factory=dict)  # as recipe keys
    remarks: list[str] = field(default_factory=list)
    tuning: dict[str, Any] | None = None  # a tuning's keys, where the file gives them
    is_foreign: bool = False  # made for another game, so a missing spawn or goal is guessed
    source_map: SourceMap | None = None  # with `rules`, for finding a box in the editor
    rules: Mapping[Marks, Rule] = field(default_factory=dict)


def assemble(
    source_map: SourceMap, rules: Mapping[Marks, Rule], keys: LevelKeys, *, enemies: bool
) -> Terrain:
    check_size(source_map.size)
    terrain = Terrain(source_map.size, source_map.tile_size, remarks=list(source_map.remarks))
    terrain.source_map, terrain.rules = source_map, rules
    roles = ["enemy", "moving"] if keys.spawn_place else ["enemy", "moving", "spawn"]
    actors: dict[str, list[Element]] = {role: [] for role in roles}
    for grid in source_map.grids:
        _add_grid(terrain, grid, rules)
        for element in _placed_tiles(grid, lambda tile: rules[tile.marks].role in actors):
            actors[rules[element.marks].role].append(element)
    for element in source_map.objects:
        rule = rules[element.marks]
        if rule.role in actors:
            actors[rule.role].append(element)
        else:
            _add_object(terrain, element, rule)

    tile_size = source_map.tile_size
    if not enemies:
        rects = (shapes.bounds(element.shapes, tile_size) for element in actors["enemy"])
        terrain.ignored += [Ignored(ENEMY, rect) for rect in rects]
        actors["enemy"] = []
    if len(actors["enemy"]) + len(actors["moving"]) > MAX_MOVING_THINGS:
        raise InputError(f"the level has over {MAX_MOVING_THINGS:,} moving things, the limit.")
    if any(actors.values()):
        ground = places.Ground(terrain.boxes, source_map.size)
        terrain.boxes += [
            motion.enemy_box(element, ground, tile_size) for element in actors["enemy"]
        ]
        if spawns := actors.get("spawn"):
            terrain.spawn = ground.lifted(_only_spawn(spawns, tile_size), tile_size)
    motions = {str(entry.what): entry for entry in keys.moving}
    for element in actors["moving"]:
        entry = motions[rules[element.marks].selector]
        terrain.boxes.append(motion.moving_box(element, entry, tile_size))
    _check_range(terrain.boxes)
    return terrain


def _check_range(boxes: list[Box]) -> None:
    """Offsets, turns and scaling can take a box out of the range that a level file can hold."""
    for kind, (x, y, width, height), *_ in boxes:
        is_near = abs(x) <= MAX_SIDE and abs(y) <= MAX_SIDE
        if not (is_near and 0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            raise InputError(
                f"the {width:g}×{height:g} px {kind} box at ({x:g}, {y:g}) is out of range. "
                f"Keep places and sizes within {MAX_SIDE:,} px."
            )


def _add_object(terrain: Terrain, element: Element, rule: Rule) -> None:
    rect = shapes.bounds(element.shapes, terrain.tile_size)
    is_point = len(element.shapes[0].points) == 1  # a marker, even in a layer of walls
    if rule.role == "leave_out" or (is_point and rule.role in ("solid", "one_way")):
        terrain.ignored.append(Ignored(_description(element.marks, rule), rect))
    elif rule.role == "goal":
        reachable = places.within_reach(rect, terrain.size, terrain.tile_size)
        terrain.boxes.append(Box("goal", reachable))
        if reachable != rect:
            terrain.remarks.append(f"The goal at x = {rect[0]:g} is moved in to the level's edge.")
    elif rule.role in KINDS:
        for shape in element.shapes:
            rects = shapes.covering_rects(shape, terrain.tile_size)
            terrain.boxes += [Box(rule.role, part) for part in rects]
        if any(shape.has_slope() for shape in element.shapes):
            terrain.ignored.append(Ignored(STEPPED_SLOPE, rect))
        tiles.check_box_count(len(terrain.boxes))


def _add_grid(terrain: Terrain, grid: Grid, rules: Mapping[Marks, Rule]) -> None:
    # Indexes into the grid's tiles, for those that fill their cell and for those that are listed.
    whole: dict[str, list[int]] = defaultdict(list)
    listed: dict[str, list[int]] = defaultdict(list)
    parts: dict[str, dict[int, list[Rect]]] = defaultdict(dict)
    for index, tile in enumerate(grid.tiles):
        if tile is None:
            continue
        rule = rules[tile.marks]
        if rule.role == "leave_out":
            listed[_description(tile.marks, rule)].append(index)
        elif rule.role in KINDS and rule.role != "enemy":
            rects = [r for s in tile.shapes for r in shapes.covering_rects(s, terrain.tile_size)]
            if rects in ([], [(0, 0, *grid.cell_size)]):
                whole[rule.role].append(index)
            else:
                parts[rule.role][index] = rects
            if any(shape.has_slope() for shape in tile.shapes):
                listed[STEPPED_SLOPE].append(index)

    for kind in KINDS:
        # Each row of one-way tiles is a surface of its own.
        rects = _merged(grid, whole[kind], stack=kind != "one_way") + _stamped(grid, parts[kind])
        terrain.boxes += [Box(kind, rect) for rect in rects]
        tiles.check_box_count(len(terrain.boxes))
    for what, indexes in listed.items():
        terrain.ignored += [Ignored(what, rect) for rect in _merged(grid, indexes)]
        tiles.check_box_count(len(terrain.ignored))


def _mask(grid: Grid, indexes: list[int]) -> tiles.Mask:
    wanted = np.zeros(len(grid.tiles), bool)
    wanted[indexes] = True
    mask = np.empty(grid.cells.shape, bool)
    for block in row_blocks(grid.cells):
        mask[block] = wanted.take(grid.cells[block])
    return mask


def _merged(grid: Grid, indexes: list[int], *, stack: bool = True) -> list[Rect]:
    if not indexes:
        return []
    return tiles.merged_rects(_mask(grid, indexes), grid.cell_size, grid.origin, stack=stack)


def _cells(grid: Grid, indexes: list[int]) -> Iterator[tuple[int, float, float]]:
    """The index, x and y of every cell that holds one of these tiles."""
    if not indexes:
        return iter(())
    mask = _mask(grid, indexes)
    tiles.check_box_count(int(np.count_nonzero(mask)))
    corners = np.argwhere(mask)[:, ::-1] * grid.cell_size + grid.origin
    return zip(grid.cells[mask].tolist(), *corners.T.tolist(), strict=True)


def _stamped(grid: Grid, parts: Mapping[int, list[Rect]]) -> list[Rect]:
    """The rectangles of tiles that fill only part of their cell, or more than it."""
    if not parts:
        return []
    uses = np.bincount(grid.cells[_mask(grid, list(parts))], minlength=len(grid.tiles))
    tiles.check_box_count(sum(int(uses[index]) * len(rects) for index, rects in parts.items()))
    return shapes.joined(
        (x + left, y + top, width, height)
        for index, x, y in _cells(grid, list(parts))
        for left, top, width, height in parts[index]
    )


def _placed_tiles(grid: Grid, is_wanted: Callable[[Element], bool]) -> Iterator[Element]:
    """Tiles as objects of their own."""
    wanted = {index: tile for index, tile in enumerate(grid.tiles) if tile and is_wanted(tile)}
    cell = (Shape.rectangle(0.0, 0.0, *grid.cell_size),)
    for index, x, y in _cells(grid, list(wanted)):
        tile = wanted[index]
        yield Element(tile.marks, tuple(shape.moved(x, y) for shape in tile.shapes or cell))


def _only_spawn(spawns: list[Element], tile_size: float) -> Point:
    extents = (shapes.extent(element.shapes) for element in spawns)
    (x, y), *others = dict.fromkeys((x + width / 2, y + height) for x, y, width, height in extents)
    if others:
        first, second = (
            f"({x:g}, {y:g}), in row {y / tile_size:.0f}, column {x // tile_size + 1:.0f}"
            for x, y in ((x, y), others[0])
        )
        raise InputError(
            f"the map has a spawn at {first}, and another at {second}. Keep one, or choose with "
            f"--spawn {x:g},{y:g} or spawn = [{x:g}, {y:g}]."
        )
    return x, y


def _description(marks: Marks, rule: Rule) -> str:
    """A name for the list of things left out."""
    key, _, value = rule.selector.split("/")[-1].partition("=")
    name = next(iter(marks.own.names), key if value in ("", *YES) else value)
    if marks.value and (not marks.layers or VALUES.fullmatch(name)):
        name = f"tile {marks.value}"
    return "".join(filter(str.isprintable, name))
