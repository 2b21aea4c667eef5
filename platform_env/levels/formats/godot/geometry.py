"""Where a node is, and the outlines of Godot's 2D shapes."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

from platform_env.errors import InputError
from platform_env.levels import limits
from platform_env.levels.formats.godot.parsing.resources import Project, Resource
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import Point

CIRCLE_CORNERS = 32  # the sides then lie within 0.5% of the radius
CURVE_STEPS = 16  # straight pieces for each curved piece of a Path2D
POSE_PROPERTIES = ("position", "rotation", "scale", "skew", "progress", "rotates")
PLACING = ("position", "transform", "rotation", "scale")
DECIMALS = 4  # about what Godot's 32-bit numbers hold of a place
QUARTER_TURN_ERROR = 1e-4  # radians: a file rounds a quarter turn to 1.5708
# These pass no transform on to their children.
PLACELESS_TYPES = {
    *("Node", "CanvasLayer", "ParallaxBackground", "SubViewport", "Window", "Timer"),
    *("AnimationPlayer", "AnimationTree", "AudioStreamPlayer", "WorldEnvironment"),
}


class Transform(NamedTuple):
    """As Godot's Transform2D: where the x axis, the y axis and the origin go."""

    xx: float = 1.0
    xy: float = 0.0
    yx: float = 0.0
    yy: float = 1.0
    x: float = 0.0
    y: float = 0.0

    def vector(self, vector: Point) -> Point:
        across, down = vector
        return self.xx * across + self.yx * down, self.xy * across + self.yy * down

    def point(self, point: Point) -> Point:
        x, y = self.vector(point)
        return x + self.x, y + self.y

    def shape(self, shape: Shape) -> Shape:
        return Shape(tuple(map(self.point, shape.points)), shape.closed).rounded(DECIMALS)

    def __matmul__(self, inner: "Transform") -> "Transform":
        axes = (*self.vector((inner.xx, inner.xy)), *self.vector((inner.yx, inner.yy)))
        return Transform(*axes, *self.point((inner.x, inner.y)))

    def inverse(self) -> "Transform":
        area = self.xx * self.yy - self.xy * self.yx
        axes = Transform(self.yy / area, -self.xy / area, -self.yx / area, self.xx / area)
        return Transform(*axes[:4], *axes.vector((-self.x, -self.y)))


class Curve(NamedTuple):
    """A Path2D's, as a line of straight pieces."""

    points: list[complex]
    distances: list[float]  # along the line, to each point

    @property
    def length(self) -> float:
        return self.distances[-1]

    def within(self, distance: float, loops: bool) -> float:
        """A PathFollow2D's progress, as it keeps it."""
        if loops and self.length and distance:
            return distance % self.length or self.length
        return min(max(distance, 0.0), self.length)

    def at(self, distance: float) -> tuple[complex, complex]:
        """The place, and the direction there."""
        index = min(max(bisect_left(self.distances, distance), 1), len(self.points) - 1)
        start, end = self.points[index - 1 : index + 1]
        direction = (end - start) / abs(end - start)
        return start + direction * (distance - self.distances[index - 1]), direction


class HalfPlane(NamedTuple):
    """A WorldBoundaryShape2D: everything behind a line."""

    point: Point
    normal: Point  # away from the solid side


def posed(node: Node, pose: Mapping[str, Any], project: Project) -> Transform:
    """Its local transform, with these of its POSE_PROPERTIES changed."""
    values = node.values | dict(pose) if pose else node.values
    if node.type == "PathFollow2D" and (curve := curve_of(node.parent, project)).length:
        own = Resource(node.type, values)
        distance = curve.within(own.number("progress"), own.flag("loop", True))
        place, direction = curve.at(distance)
        offset = complex(own.number("h_offset"), own.number("v_offset"))
        if own.flag("rotates", True):
            offset, values = offset * direction, values | {"rotation": cmath.phase(direction)}
        values = values | {"position": [(place + offset).real, (place + offset).imag]}
    place_now = local_transform(Resource(node.type, values))
    if "transform" in values and "position" in pose:
        return Transform(*place_now[:4], *pose["position"])
    return place_now


def curve_of(path: Node | None, project: Project) -> Curve:
    return _curve(project.resource(path, "curve") if path and path.type == "Path2D" else None)


@lru_cache(maxsize=256)
def _curve(curve: Resource | None) -> Curve:
    stored = [complex(*point) for point in curve.table("_data").points("points")] if curve else []
    limits.PATH_POINTS.check(len(stored) // 3)
    knots = list(zip(stored[::3], stored[1::3], stored[2::3], strict=False))  # in, out, place
    line = [place for _, _, place in knots[:1]]
    for (_, out, start), (into, _, end) in pairwise(knots):
        steps = CURVE_STEPS if out or into else 1
        for share in (step / steps for step in range(1, steps + 1)):
            left = 1 - share
            inner = 3 * left * share * (left * (start + out) + share * (end + into))
            line.append(left**3 * start + inner + share**3 * end)
    line = [point for point, _ in groupby(line)]
    return Curve(line, [0.0, *accumulate(abs(end - start) for start, end in pairwise(line))])


def local_transform(node: Resource) -> Transform:
    if "transform" in node.values and node.type not in PLACELESS_TYPES:
        numbers = node.numbers("transform").tolist()
        return Transform(*numbers) if len(numbers) == len(Transform._fields) else Transform()
    turn = node.number("rotation", math.radians(node.number("rotation_degrees")))
    (cos, sin), (skew_cos, skew_sin) = _direction(turn), _direction(turn + node.number("skew"))
    across, down = node.vector("scale", (1.0, 1.0))
    corner = (node.number("offset_left"), node.number("offset_top"))  # a Control's
    axes = (cos * across, sin * across, -skew_sin * down, skew_cos * down)
    return Transform(*axes, *node.vector("position", corner))


def _direction(angle: float) -> Point:
    cos, sin = math.cos(angle), math.sin(angle)
    is_square = min(abs(cos), abs(sin)) < QUARTER_TURN_ERROR
    return (float(round(cos)), float(round(sin))) if is_square else (cos, sin)


def carrier(node: Node) -> Node | None:
    """The node whose transform this one's counts from."""
    is_free = node.flag("top_level") or (node.parent and node.parent.type in PLACELESS_TYPES)
    return None if is_free else node.parent


def outlines(holder: Node, place: Transform, project: Project) -> list[Shape | HalfPlane]:
    """What a CollisionShape2D or a CollisionPolygon2D covers."""
    if holder.type == "CollisionPolygon2D":
        corners = holder.points("polygon")
        is_hollow = holder.number("build_mode") == 1 and len(corners) > 1
        shapes = [Shape((*corners, corners[0]), closed=False)] if is_hollow else polygon(corners)
    elif (resource := project.resource(holder, "shape")) is None:
        shapes = []
    elif resource.type == "WorldBoundaryShape2D":
        return _boundary(resource, place)
    else:
        shapes = _shapes(resource)
    limits.CORNERS.check(sum(len(shape.points) for shape in shapes))
    return [place.shape(shape) for shape in shapes]


def polygon(corners: list[Point]) -> list[Shape]:
    """Godot passes over a polygon with no area."""
    limits.CORNERS.check(len(corners))
    has_area = len(corners) > 2 and all(len(set(axis)) > 1 for axis in zip(*corners, strict=True))
    return [Shape(tuple(corners))] if has_area else []


def _shapes(shape: Resource) -> list[Shape]:
    match shape.type:
        case "RectangleShape2D":
            half = shape.vector("extents", (10.0, 10.0))  # Godot 3's, which 4 still reads
            width, height = shape.vector("size", (2 * half[0], 2 * half[1]))
            return polygon(list(Shape.rectangle(-width / 2, -height / 2, width, height).points))
        case "CircleShape2D":
            return _capsule(shape.number("radius", 10), 0.0)
        case "CapsuleShape2D":
            height = shape.number("height", 30)
            radius = shape.number("radius", 10)
            return _capsule(min(radius, height / 2) if "height" in shape.values else radius, height)
        case "ConvexPolygonShape2D":
            return polygon(shape.points("points"))
        case "ConcavePolygonShape2D":
            ends = shape.points("segments")
            return _lines(list(zip(ends[::2], ends[1::2], strict=False)))
        case "SegmentShape2D":
            return _lines([(shape.vector("a"), shape.vector("b", (0.0, 10.0)))])
        case "SeparationRayShape2D":
            return _lines([((0.0, 0.0), (0.0, shape.number("length", 20)))])
    raise InputError(f"its shape is a {shape.type!r}, which is not one of Godot's 2D shapes.")


def _capsule(radius: float, height: float) -> list[Shape]:
    half, reach = CIRCLE_CORNERS // 2, max(height / 2 - radius, 0.0)
    arc = [_direction(math.pi * step / half) for step in range(half + 1)]
    lower = [(radius * cos, radius * sin + reach) for cos, sin in arc]
    return polygon(list(dict.fromkeys([*lower, *((-x, -y) for x, y in lower)])))


def _lines(segments: list[tuple[Point, Point]]) -> list[Shape]:
    return [Shape(segment, closed=False) for segment in segments if segment[0] != segment[1]]


def _boundary(shape: Resource, place: Transform) -> list[Shape | HalfPlane]:
    (x, y), distance = shape.vector("normal", (0.0, -1.0)), shape.number("distance")
    if not (square := x * x + y * y):
        return []
    along_x, along_y = place.vector((-y, x))
    side = place.xx * place.yy - place.xy * place.yx  # below 0 if it is mirrored
    normal = (along_y, -along_x) if side > 0 else (-along_y, along_x)
    point = place.point((x * distance / square, y * distance / square))
    return [HalfPlane(point, normal)] if side and any(normal) else []


def clipped(shapes: Iterable[Shape], keep: HalfPlane) -> tuple[Shape, ...]:
    """The parts of polygons that lie in a half-plane. Lines stay whole."""
    return tuple(part for s in shapes for part in (_clipped(s, keep) if s.closed else [s]))


def _clipped(shape: Shape, keep: HalfPlane) -> list[Shape]:
    (x0, y0), (normal_x, normal_y) = keep
    heights = [((x - x0) * normal_x + (y - y0) * normal_y, x, y) for x, y in shape.points]
    corners: list[Point] = []
    for (height, x, y), (next_height, next_x, next_y) in pairwise([*heights, heights[0]]):
        if height <= 0:
            corners.append((x, y))
        if min(height, next_height) < 0 < max(height, next_height):
            share = height / (height - next_height)
            corners.append((x + (next_x - x) * share, y + (next_y - y) * share))
    return polygon(list(Shape(tuple(corners)).rounded(DECIMALS).points))
