"""Saying where a place in a level is in the editor that made it: its layer, column and row."""

import math
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from platform_env.levels import loading, sources
from platform_env.levels.interpret import shapes
from platform_env.levels.model import Point, Rect
from platform_env.levels.ruler import SEAM
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Element, Grid

NEAR_CELLS = 8  # how far around a place its layer is looked for

Span = tuple[int, int]  # the first and the last


class EditorPlace(NamedTuple):
    """Editors count columns and rows from 0. Text maps and tables count lines and cells from 1."""

    layer: str  # "" where the format has none
    columns: Span
    rows: Span
    object: str = ""  # "object 7", where the nearest thing is not a tile

    def __str__(self) -> str:
        layer = self.layer and f"layer {self.layer!r}"
        cells = (
            f"{word} {first}" if first == last else f"{word}s {first} to {last}"
            for word, (first, last) in (("column", self.columns), ("row", self.rows))
        )
        return ", ".join(filter(None, (layer, self.object, *cells)))


class _Candidate(NamedTuple):
    gap: float  # px from the place, and below 0 where it overlaps
    place: EditorPlace


class EditorMap:
    """A level as its file has it. Places are given in the loaded level's pixels."""

    def __init__(self, keys: LevelKeys, path: Path) -> None:
        terrain = sources.read_terrain(keys, path)
        source_map = terrain.source_map
        self._roles = {marks: rule.role for marks, rule in terrain.rules.items()}
        self._grids = source_map.grids if source_map else []
        self._objects = source_map.objects if source_map else []
        self._boxes = keys.boxes
        # What lies in no layer of tiles is counted on the map's own grid.
        origin = source_map.origin if source_map else (0.0, 0.0)
        plain = Grid(np.zeros((0, 0), np.uint16), [], (terrain.tile_size,) * 2, origin)
        has_layers = bool(source_map and source_map.layers)
        self._plain = plain if has_layers or not self._grids else self._grids[0]

    @property
    def has_tiles(self) -> bool:
        """Whether any of its ground is drawn in tiles, so that edits come in whole ones."""
        return any(self._indexes(grid, ("solid", "one_way")) for grid in self._grids)

    def locate(self, rect: Rect | Point, kind: str = "solid") -> EditorPlace:
        """The cells that `rect` covers, in the layer of the nearest thing of that kind.

        A point is in the cell that holds it. One on a floor's top is in the floor's cell.
        """
        area: Rect = (*rect, 0.0, 0.0) if len(rect) == 2 else rect
        roles = (kind, "moving", "enemy") if kind == "hazard" else (kind, "moving")
        nearest = min(self._candidates(area, roles), key=lambda found: found.gap, default=None)
        return nearest.place if nearest else _place(area, self._plain, "")

    def _candidates(self, area: Rect, roles: Collection[str]) -> Iterator[_Candidate]:
        for grid in self._grids:
            if indexes := self._indexes(grid, roles):
                gap = _gap_to_tiles(area, grid, indexes)
                yield _Candidate(gap, _place(area, grid, _layer_of(grid)))
        for element in self._objects:
            if self._roles[element.marks] in roles:
                place = _place(area, self._plain, _layer(element), element.label)
                yield _Candidate(shapes.gap(area, shapes.extent(element.shapes)), place)
        for number, box in enumerate(self._boxes, start=1):
            if box.kind in roles:
                place = _place(area, self._plain, "", f"box {number}")
                yield _Candidate(shapes.gap(area, box.rect), place)

    def _indexes(self, grid: Grid, roles: Collection[str]) -> list[int]:
        return [i for i, tile in enumerate(grid.tiles) if tile and self._roles[tile.marks] in roles]


def editor_map(level: loading.LevelLike, /, **keys: Any) -> EditorMap:
    """Give it what `load_level` was given. A `Level` no longer knows its file."""
    with loading.opened(level, keys) as (document, path):
        return EditorMap(LevelKeys.check(document), path)


def _place(area: Rect, grid: Grid, layer: str, label: str = "") -> EditorPlace:
    (left, right), (top, bottom) = _spans(area, grid)
    column, row = grid.first_cell
    return EditorPlace(layer, (column + left, column + right), (row + top, row + bottom), label)


def _spans(area: Rect, grid: Grid) -> Iterator[Span]:
    """The columns of `grid.cells` that the area covers, and then the rows."""
    for start, length, origin, side in zip(
        area[:2], area[2:], grid.origin, grid.cell_size, strict=True
    ):
        first = math.floor((start - origin) / side + SEAM)
        yield first, max(math.ceil((start + length - origin) / side - SEAM) - 1, first)


def _gap_to_tiles(area: Rect, grid: Grid, indexes: list[int]) -> float:
    columns, rows = (
        slice(max(first - NEAR_CELLS, 0), max(last + NEAR_CELLS + 1, 0))
        for first, last in _spans(area, grid)
    )
    found = np.argwhere(np.isin(grid.cells[rows, columns], indexes))[:, ::-1]
    corners = np.add(found, (columns.start, rows.start)) * grid.cell_size + grid.origin
    gaps = np.maximum(corners - np.add(area[:2], area[2:]), area[:2] - (corners + grid.cell_size))
    return float(gaps.max(axis=1).min(initial=math.inf))


def _layer_of(grid: Grid) -> str:
    return next((_layer(tile) for tile in grid.tiles if tile), "")


def _layer(element: Element) -> str:
    return next((name for layer in element.marks.layers[:1] for name in layer.names), "")
