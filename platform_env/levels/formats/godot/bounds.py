"""The rectangle that a scene is played in, whether the scene was read or measured."""

import math
from collections.abc import Iterable, Sequence

from platform_env.levels.formats.godot.geometry import HalfPlane, clipped
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import Rect, check_size

MARGIN_TILES = 3  # a scene has no edges, so there is room to jump around its outermost ledges
WIDEST_TILES = 16  # a wider area, such as a kill zone, doesn't make the level larger
STEPS_PER_TILE = 16  # for slanted walls and ceilings: a scene gives their exact shapes


def area_around(
    xs: Sequence[float],
    ys: Sequence[float],
    tile: float,
    body: Iterable[float],
    *,
    has_right_margin: bool = True,
) -> Rect:
    """Its corner is on the grid of tiles, and its margins have room for the player's body."""
    right, bottom = max(xs), max(ys)
    check_size((max(right - min(xs), 1), max(bottom - min(ys), 1)))
    margin = max([MARGIN_TILES * tile, *body])
    left, top = (math.floor(round((min(each) - margin) / tile, 6)) * tile for each in (xs, ys))
    return left, top, right + margin * has_right_margin - left, bottom + margin - top


def inside(area: Rect, parts: tuple[Shape, ...]) -> tuple[Shape, ...]:
    x, y, width, height = area
    for corner, outward in (((x, y), -1), ((x + width, y + height), 1)):
        for normal in ((outward, 0), (0, outward)):
            parts = clipped(parts, HalfPlane(corner, normal))
    return parts
