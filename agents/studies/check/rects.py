"""Arithmetic on rectangles, each (x, y, width, height) in pixels."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from platform_env.levels.model import Point, Rect

SEAM = 1e-3  # px; rectangles that share less than this only touch


def between(left: float, top: float, right: float, bottom: float) -> Rect:
    """From two corners, in either order."""
    return min(left, right), min(top, bottom), abs(right - left), abs(bottom - top)


def around(rects: Iterable[Rect]) -> Rect:
    lefts, tops, rights, bottoms = zip(*((x, y, x + w, y + h) for x, y, w, h in rects), strict=True)
    return between(min(lefts), min(tops), max(rights), max(bottoms))


def grown(rect: Rect, margin: float) -> Rect:
    x, y, width, height = rect
    return x - margin, y - margin, width + 2 * margin, height + 2 * margin


def centre(rect: Rect) -> Point:
    return rect[0] + rect[2] / 2, rect[1] + rect[3] / 2


def overlap(a: Rect, b: Rect) -> bool:
    return all(
        min(a[axis] + a[axis + 2], b[axis] + b[axis + 2]) - max(a[axis], b[axis]) > SEAM
        for axis in (0, 1)
    )


def without(rect: Rect, hole: Rect) -> Iterator[Rect]:
    """What is left, in upright strips, so that each one's top is a true surface."""
    if not overlap(rect, hole):
        yield rect
        return
    left, top, right, bottom = rect[0], rect[1], rect[0] + rect[2], rect[1] + rect[3]
    start, end = max(left, hole[0]), min(right, hole[0] + hole[2])
    for x, y, to_x, to_y in (
        (left, top, start, bottom),
        (start, top, end, hole[1]),
        (start, hole[1] + hole[3], end, bottom),
        (end, top, right, bottom),
    ):
        if to_x - x > SEAM and to_y - y > SEAM:
            yield between(x, y, to_x, to_y)


def distances(rect: Rect, points: NDArray[np.float64]) -> NDArray[np.float64]:
    """From each of (n, 2) points to the nearest part of the rectangle."""
    corner = np.array(rect[:2])
    return np.asarray(np.hypot(*(points - points.clip(corner, corner + rect[2:])).T))
