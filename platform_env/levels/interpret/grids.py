"""Where a grid holds some of its tiles, as rectangles or as objects."""

from collections.abc import Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from platform_env.levels import limits
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import Rect
from platform_env.levels.source_map import Element, Grid, row_blocks

Mask = NDArray[np.bool_]  # (rows, columns)


def merged(grid: Grid, indexes: list[int], *, stack: bool = True) -> list[Rect]:
    """Few rectangles that cover the cells of these tiles."""
    if not indexes:
        return []
    return covering(grid, _mask(grid, indexes), stack=stack)


def covering(grid: Grid, mask: Mask, *, stack: bool = True) -> list[Rect]:
    """Few rectangles that cover the mask. With `stack` false, each is one tile high.

    Columns are joined first, so that the top of every rectangle is a true surface.
    """
    tops, bottoms = mask.copy(), mask.copy()
    if stack:
        tops[1:] &= ~mask[:-1]
        bottoms[:-1] &= ~mask[1:]
    # Each of these corners begins a rectangle, so too many are refused before any sorting.
    limits.BOXES.check(int(np.count_nonzero(tops[:, 1:] & ~tops[:, :-1])))
    column, top = np.nonzero(tops.T)
    bottom = np.nonzero(bottoms.T)[1] + 1
    order = np.lexsort((bottom, top))  # stable, so columns stay in order
    column, top, bottom = column[order], top[order], bottom[order]
    begins = np.ones(len(column), bool)
    begins[1:] = (np.diff(column) != 1) | (np.diff(top) != 0) | (np.diff(bottom) != 0)
    first = np.flatnonzero(begins)
    limits.BOXES.check(len(first))
    widths = np.diff(first, append=len(column))
    in_tiles = np.stack([column[first], top[first], widths, (bottom - top)[first]])
    in_pixels = in_tiles.T * np.tile(grid.cell_size, 2) + (*grid.origin, 0.0, 0.0)
    return list(zip(*in_pixels.T.tolist(), strict=True))


def stamped(grid: Grid, parts: Mapping[int, list[Rect]]) -> list[Rect]:
    """Each tile's rectangles, which count from its cell, wherever the tile is."""
    if not parts:
        return []
    uses = np.bincount(grid.cells[_mask(grid, list(parts))], minlength=len(grid.tiles))
    limits.BOXES.check(sum(int(uses[index]) * len(rects) for index, rects in parts.items()))
    return [
        (x + left, y + top, width, height)
        for index, x, y in _cells(grid, list(parts))
        for left, top, width, height in parts[index]
    ]


def placed(grid: Grid, indexes: list[int]) -> Iterator[Element]:
    """Tiles as objects of their own."""
    cell = Shape.rectangle(0.0, 0.0, *grid.cell_size)
    for index, x, y in _cells(grid, indexes):
        if tile := grid.tiles[index]:
            outline = tuple(shape.moved(x, y) for shape in tile.shapes or (cell,))
            yield tile._replace(shapes=outline, frame=(tile.frame or cell).moved(x, y))


def _mask(grid: Grid, indexes: list[int]) -> Mask:
    wanted = np.zeros(len(grid.tiles), bool)
    wanted[indexes] = True
    mask = np.empty(grid.cells.shape, bool)
    for block in row_blocks(grid.cells):
        mask[block] = wanted.take(grid.cells[block])
    return mask


def _cells(grid: Grid, indexes: list[int]) -> Iterator[tuple[int, float, float]]:
    """The index, x and y of every cell that holds one of these tiles."""
    if not indexes:
        return iter(())
    mask = _mask(grid, indexes)
    limits.BOXES.check(int(np.count_nonzero(mask)))
    corners = np.argwhere(mask)[:, ::-1] * grid.cell_size + grid.origin
    return zip(grid.cells[mask].tolist(), *corners.T.tolist(), strict=True)
