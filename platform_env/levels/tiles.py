"""From a grid of tiles to boxes."""

import numpy as np
from numpy.typing import NDArray

from platform_env.errors import InputError
from platform_env.levels.model import MAX_BOXES, Box, Kind, Rect

MAX_TILES = 16_000_000
ENEMY_SIDE_TILES = 0.75
ENEMY_TILES_PER_SECOND = 1.5

Mask = NDArray[np.bool_]  # (rows, columns)


def check_tile_count(rows: int, columns: int) -> None:
    if rows * columns > MAX_TILES:
        raise InputError(f"{columns:,}×{rows:,} tiles are over the limit of {MAX_TILES:,}.")


def merged_rects(mask: Mask, tile_size: float, *, stack: bool = True) -> list[Rect]:
    """Few rectangles that cover the mask. With `stack` false, each is one tile high.

    Columns are joined first, so that the top of every rectangle is a true surface.
    """
    if stack:
        edges = np.diff(mask.T.astype(np.int8), axis=1, prepend=0, append=0)
        column, top = np.nonzero(edges == 1)
        bottom = np.nonzero(edges == -1)[1]
    else:
        top, column = np.nonzero(mask)
        bottom = top + 1
    order = np.lexsort((column, bottom, top))
    column, top, bottom = column[order], top[order], bottom[order]
    begins = np.ones(len(column), bool)
    begins[1:] = (np.diff(column) != 1) | (np.diff(top) != 0) | (np.diff(bottom) != 0)
    first = np.flatnonzero(begins)
    if len(first) > MAX_BOXES:
        raise InputError(f"the tiles make {len(first):,} boxes, over the limit of {MAX_BOXES:,}.")
    widths = np.diff(first, append=len(column))
    rects = np.stack([column[first], top[first], widths, (bottom - top)[first]], axis=1)
    return [(x, y, w, h) for x, y, w, h in (rects * float(tile_size)).tolist()]


def merged_boxes(kind: Kind, mask: Mask, tile_size: float) -> list[Box]:
    # Each row of one-way tiles is a surface of its own.
    return [Box(kind, rect) for rect in merged_rects(mask, tile_size, stack=kind != "one_way")]


def patrolling_enemy(row: int, column: int, solid: Mask, floor: Mask, tile_size: float) -> Box:
    """An enemy that walks its floor between walls and ledges. With no floor, it stays put."""
    below = floor[row + 1] if row + 1 < len(floor) else np.zeros_like(floor[row])
    stops = np.flatnonzero(solid[row] | ~below)
    first = last = column
    if below[column]:
        first = int(stops[stops < column].max(initial=-1)) + 1
        last = int(stops[stops > column].min(initial=len(below))) - 1
    side = ENEMY_SIDE_TILES * tile_size
    rect = ((first + 0.5) * tile_size - side / 2, (row + 1) * tile_size - side, side, side)
    if first == last:
        return Box("hazard", rect)
    phase = (column - first) / (last - first) / 2
    path = (((last - first) * tile_size, 0.0),)
    return Box("hazard", rect, path, ENEMY_TILES_PER_SECOND * tile_size, phase)
