"""The boxes of one tile or object: from its own shapes, or from what a recipe says counts."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

from platform_env.errors import InputError, located
from platform_env.levels.interpret import shapes
from platform_env.levels.interpret.selection import Rule
from platform_env.levels.interpret.shapes import DECIMALS, Piece, Shape
from platform_env.levels.model import Box, Kind, Point, Rect, Slope, check_details
from platform_env.levels.schema import LevelKeys, RoleKeys
from platform_env.levels.source_map import Element, Role, SourceMap

PLAIN = RoleKeys(what=[])
FLOOR_KINDS = ("solid", "one_way")
# Any other kind is one box around all of a thing's shapes: a ladder in steps would be many ladders.
SHAPED_KINDS = (*FLOOR_KINDS, "hazard", "goal")
SLACK = 1e-6  # px


class Frame(NamedTuple):
    """A thing's whole rectangle, as it is flipped or turned in the level."""

    origin: Point
    across: complex  # where its x axis points, 1 px long, as x + yj
    down: complex
    size: Point

    @classmethod
    def of(cls, element: Element, tile_size: float, cell: Point | None = None) -> "Frame":
        """`cell` is given for a tile that is not yet placed, whose shapes count from its cell."""
        if element.frame and len(element.frame.points) == 4:
            origin, right, _, below = element.frame.points
            across, down = (complex(*end) - complex(*origin) for end in (right, below))
            width, height = abs(across), abs(down)
            if width and height:
                return cls(origin, across / width, down / height, (width, height))
        outline = (*element.shapes, Shape.rectangle(0.0, 0.0, *cell)) if cell else element.shapes
        x, y, width, height = shapes.bounds(outline, tile_size)
        return cls((x, y), 1, 1j, (width, height))

    def turned(self, vector: Point) -> Point:
        turned = vector[0] * self.across + vector[1] * self.down
        return round(turned.real, DECIMALS) + 0.0, round(turned.imag, DECIMALS) + 0.0

    def part(self, rect: Rect | None, slope: Slope | None, rule: Rule) -> Shape:
        """The outline, in the level, of a recipe's `rect` and `slope`."""
        x, y, width, height = rect or (0.0, 0.0, *self.size)
        if min(x, y, self.size[0] - x - width, self.size[1] - y - height) < -SLACK:
            raise InputError(
                f"{rule.role}: rect = [{x:g}, {y:g}, {width:g}, {height:g}] reaches outside "
                f"{rule.selector!r}, which is {self.size[0]:g}×{self.size[1]:g} px. Give "
                "[x, y, width, height] in px from its own top left corner."
            )
        corners = list(Shape.rectangle(x, y, width, height).points)
        if slope and len(corners) == 4:
            del corners[0 if slope == "up" else 1]
        return Shape(tuple(map(self.turned, corners))).moved(*self.origin)


def as_marked(box: Box, element: Element) -> Box:
    """A pickup, a key, a door or a goal, with what the file says of it."""
    if box.kind in ("key", "door"):
        return box._replace(name=element.name)
    if box.kind == "pickup":
        return box._replace(name=element.name, gives=element.gives, uses=element.uses)
    return box._replace(needs=element.needs) if box.kind == "goal" else box


class Hitboxes:
    def __init__(self, source_map: SourceMap, keys: LevelKeys) -> None:
        self._map = source_map
        self._tables: dict[tuple[Role, str], list[RoleKeys]] = defaultdict(list)
        for role, entries in keys.entries().items():
            for entry in (entry for entry in entries if not entry.is_plain):
                for selector in entry.what:
                    self._tables[role, str(selector)].append(entry)

    def tables(self, rule: Rule) -> list[RoleKeys]:
        """The recipe's tables for a rule. Two for one thing both count."""
        return self._tables.get((rule.role, rule.selector), [PLAIN])

    def boxes(
        self, element: Element, rule: Rule, cell: Point | None = None, *, travels: bool = False
    ) -> tuple[list[Box], bool]:
        """Its boxes, and whether they cover a slanted edge with steps."""
        kind, boxes, is_stepped = cast(Kind, rule.role), [], False
        steepest = self._map.steepest_slope if kind in FLOOR_KINDS and not travels else 0.0
        # Each moving box costs time in every frame, so those keep to few steps.
        steps = shapes.STEPS_PER_TILE if element.path or element.track else self._map.steps_per_tile
        for table in self.tables(rule):
            outline, launch = element.shapes, table.launch
            if cell and not outline:
                outline = (Shape.rectangle(0.0, 0.0, *cell),)
            if table.rect or table.slope or launch:
                frame = Frame.of(element, self._map.tile_size, cell)
                launch = launch and frame.turned(launch)
                if table.rect or table.slope:
                    outline = (frame.part(table.rect, table.slope, rule),)
            if kind == "spring":
                with located(kind):
                    launch = launch or element.launch
                    check_details(kind, launch=launch, slope=table.slope, name=table.name)
            is_timed = table.track or table.active or table.surface_speed
            limit = math.inf if table.slope else 0.0 if is_timed else steepest
            for rect, slope, is_step in self._pieces(outline, kind, limit, steps):
                box = as_marked(Box(kind, rect, launch=launch, slope=slope), element)
                boxes.append(table.timed(table.named(box)))
                is_stepped |= is_step
        return boxes, is_stepped

    def cropped(self, element: Element, rule: Rule, rect: Rect | None = None) -> Element:
        """A placed thing, with `rect`, or else its table's, as its only shape."""
        if not (rect := rect or self.tables(rule)[0].rect):
            return element
        part = Frame.of(element, self._map.tile_size).part(rect, None, rule)
        return element._replace(shapes=(part,))

    def _pieces(
        self, outline: Sequence[Shape], kind: Kind, steepest: float, steps: int
    ) -> Iterator[Piece]:
        tile, tops_only = self._map.tile_size, kind == "one_way"
        if kind not in SHAPED_KINDS:
            yield Piece(shapes.bounds(outline, tile))
            return
        for shape in outline:
            yield from shapes.pieces(shape, tile, steepest, tile / steps, tops_only=tops_only)
