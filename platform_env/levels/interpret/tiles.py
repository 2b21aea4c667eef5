"""From a grid of tiles to boxes."""

import numpy as np
from numpy.typing import NDArray

from platform_env.levels import limits
from platform_env.levels.model import Point, Rect

Mask = NDArray[np.bool_]  # (rows, columns)


def merged_rects(
    mask: Mask, cell_size: Point, origin: Point = (0.0, 0.0), *, stack: bool = True
) -> list[Rect]:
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
    in_pixels = in_tiles.T * np.tile(cell_size, 2) + (*origin, 0.0, 0.0)
    return list(zip(*in_pixels.T.tolist(), strict=True))
