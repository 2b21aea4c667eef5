"""From polygons and lines to rectangles and slopes."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from platform_env.errors import located
from platform_env.levels import limits
from platform_env.levels.model import Point, Rect, Slope

STEPS_PER_TILE = 4
LINE_THICKNESS = 2.0  # px
ELLIPSE_CORNERS = 16
DECIMALS = 6  # so that a quarter turn of a rectangle is a rectangle again

Segment = tuple[Point, Point]


class Shape(NamedTuple):
    """A polygon, an open line, or a single point."""

    points: tuple[Point, ...]
    closed: bool = True

    @classmethod
    def rectangle(cls, x: float, y: float, width: float, height: float) -> "Shape":
        if not (width and height):
            return cls(tuple(dict.fromkeys([(x, y), (x + width, y + height)])), closed=False)
        return cls(((x, y), (x + width, y), (x + width, y + height), (x, y + height)))

    @classmethod
    def ellipse(cls, width: float, height: float) -> "Shape":
        angles = [math.tau * i / ELLIPSE_CORNERS for i in range(ELLIPSE_CORNERS)]
        circle = cls(tuple((1 + math.cos(angle), 1 + math.sin(angle)) for angle in angles))
        return circle.scaled(width / 2, height / 2).rounded(DECIMALS)

    @classmethod
    def capsule(cls, width: float, height: float) -> "Shape":
        """A rectangle whose shorter sides are half circles."""
        if width < height:
            return cls.capsule(height, width).transposed()
        circle, quarter = cls.ellipse(height, height).points, ELLIPSE_CORNERS // 4
        right = ((x + width - height, y) for x, y in (*circle[-quarter:], *circle[: quarter + 1]))
        return cls(tuple(dict.fromkeys((*right, *circle[quarter : 3 * quarter + 1]))))

    def moved(self, dx: float, dy: float) -> "Shape":
        return Shape(tuple((x + dx, y + dy) for x, y in self.points), self.closed)

    def scaled(self, across: float, down: float) -> "Shape":
        return Shape(tuple((x * across, y * down) for x, y in self.points), self.closed)

    def transposed(self) -> "Shape":
        return Shape(tuple((y, x) for x, y in self.points), self.closed)

    def rounded(self, decimals: int) -> "Shape":
        points = tuple((round(x, decimals), round(y, decimals)) for x, y in self.points)
        return Shape(points, self.closed)

    def turned(self, degrees: float) -> "Shape":
        """Turned clockwise about (0, 0)."""
        if not degrees:
            return self
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        points = tuple((x * cos - y * sin, x * sin + y * cos) for x, y in self.points)
        return Shape(points, self.closed).rounded(DECIMALS)

    def segments(self) -> list[Segment]:
        return list(pairwise((*self.points, self.points[0]) if self.closed else self.points))


class Piece(NamedTuple):
    """A part of a shape, as a box can hold it."""

    rect: Rect
    slope: Slope | None = None
    is_step: bool = False  # it covers a slanted edge, and so a little more than the shape


class _Trapezoid(NamedTuple):
    left: float
    right: float
    top: Point  # the y at `left` and the y at `right`
    bottom: Point


def extent(shapes: Iterable[Shape]) -> Rect:
    """The smallest rectangle around the shapes. It may have no width or height."""
    xs, ys = zip(*(point for shape in shapes for point in shape.points), strict=True)
    return min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys)


def bounds(shapes: Iterable[Shape], point_side: float) -> Rect:
    """As `extent`, but a line has some thickness, and a point has a square standing on it."""
    x, y, width, height = extent(shapes)
    if not (width or height):
        return x - point_side / 2, y - point_side, point_side, point_side
    if not width:
        return x - LINE_THICKNESS / 2, y, LINE_THICKNESS, height
    return x, y, width, height or LINE_THICKNESS


def gap(first: Rect, second: Rect) -> float:
    """Px between two rectangles along the axis that parts them, and below 0 if they overlap."""
    return max(
        one[axis] - other[axis] - other[axis + 2]
        for axis in (0, 1)
        for one, other in ((first, second), (second, first))
    )


def pieces(
    shape: Shape, tile_size: float, steepest: float, step: float, *, tops_only: bool
) -> list[Piece]:
    """Cover the shape. A top that rises by up to `steepest` of its run becomes a slope.

    Any other slanted edge becomes steps of `step` px, but for an underside with `tops_only`.
    """
    found: list[Piece] = []
    with located("the shape at ({:g}, {:g})".format(*shape.points[0])):
        for trapezoid in _fill(shape) if shape.closed else _trace(shape):
            for piece in _cover(trapezoid, step, steepest, tops_only):
                found.append(piece)
                limits.PIECES.check(len(found))
    is_stepped = any(piece.is_step for piece in found)
    rects = joined(piece.rect for piece in found if not piece.slope)
    slopes = [piece for piece in found if piece.slope]
    whole = [Piece(rect, None, is_stepped) for rect in rects] + slopes
    return whole or [Piece(bounds([shape], tile_size))]


def joined(rects: Iterable[Rect]) -> list[Rect]:
    """The same area, with neighbours in a row made one."""
    result: list[Rect] = []
    for x, y, width, height in sorted(rects, key=lambda rect: (rect[1], rect[3], rect[0])):
        if result:
            left, top, reach, depth = result[-1]
            if (top, depth) == (y, height) and x <= left + reach + 10**-DECIMALS:
                result[-1] = (left, top, max(reach, x + width - left), depth)
                continue
        result.append((x, y, width, height))
    return result


def _fill(polygon: Shape) -> Iterator[_Trapezoid]:
    """Between the x of one corner and the next, a polygon is a stack of trapezoids."""
    waiting = sorted(((min(edge), max(edge)) for edge in polygon.segments()), reverse=True)
    edges: list[Segment] = []
    for left, right in pairwise(sorted({x for x, _ in polygon.points})):
        while waiting and waiting[-1][0][0] <= left:
            edges.append(waiting.pop())
        edges = [edge for edge in edges if edge[1][0] > left]
        crossings = sorted(((_y_at(edge, left), _y_at(edge, right)) for edge in edges), key=sum)
        for top, bottom in zip(crossings[::2], crossings[1::2], strict=True):
            yield _Trapezoid(left, right, top, bottom)


def _trace(line: Shape) -> Iterator[_Trapezoid]:
    for segment in line.segments():
        (left, first), (right, last) = sorted(segment)
        if left != right:
            underside = (first + LINE_THICKNESS, last + LINE_THICKNESS)
            yield _Trapezoid(left, right, (first, last), underside)
        elif first != last:
            half = LINE_THICKNESS / 2
            yield _Trapezoid(left - half, left + half, (first, first), (last, last))


def _y_at(edge: Segment, x: float) -> float:
    (x0, y0), (x1, y1) = edge
    return y1 if x == x1 else y0 + (y1 - y0) * (x - x0) / (x1 - x0)


def _cover(trapezoid: _Trapezoid, step: float, steepest: float, tops_only: bool) -> Iterator[Piece]:
    left, right, top, bottom = trapezoid
    rise = abs(top[1] - top[0])
    is_slope = 0 < rise <= steepest * (right - left) * (1 + 10**-DECIMALS)
    if tops_only and is_slope:
        yield _slope(trapezoid)
    elif tops_only and not rise:
        yield from _rectangle(left, right, top[0], max(bottom), is_step=False)
    elif not is_slope:
        is_step = bool(rise) or bottom[0] != bottom[1]
        for part in _parts(trapezoid, step):
            ys = (*part.top, *part.bottom)
            yield from _rectangle(part.left, part.right, min(ys), max(ys), is_step=is_step)
    elif max(top) <= min(bottom):
        yield _slope(trapezoid)
        yield from _cover(trapezoid._replace(top=(max(top),) * 2), step, steepest, tops_only)
    else:  # a slab, through whose underside the triangle of one long slope would stick
        for part in _parts(trapezoid, step):
            if part.top[0] != part.top[1]:
                yield _slope(part)
            yield from _rectangle(
                part.left, part.right, max(part.top), max(part.bottom), is_step=True
            )


def _slope(trapezoid: _Trapezoid) -> Piece:
    left, right, (first, last), _ = trapezoid
    rect = (left, min(first, last), right - left, abs(last - first))
    return Piece(rect, "up" if last < first else "down")


def _rectangle(
    left: float, right: float, top: float, bottom: float, *, is_step: bool
) -> Iterator[Piece]:
    if bottom > top:
        yield Piece((left, top, right - left, bottom - top), None, is_step)


def _parts(trapezoid: _Trapezoid, step: float) -> Iterator[_Trapezoid]:
    """Cut it so that no edge rises by more than `step` in a part, or no part is wider."""
    left, right, top, bottom = trapezoid
    rise = max(abs(top[1] - top[0]), abs(bottom[1] - bottom[0]))
    count = max(math.ceil(min(rise, right - left) / step - 10**-DECIMALS), 1)
    edges = [((left, first), (right, last)) for first, last in (top, bottom)]
    cuts = (left + (right - left) * i / count if i < count else right for i in range(count + 1))
    for start, end in pairwise(cuts):
        if end > start:
            yield _Trapezoid(start, end, *((_y_at(e, start), _y_at(e, end)) for e in edges))
