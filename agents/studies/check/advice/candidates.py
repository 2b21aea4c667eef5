"""The changes worth trying around a place where the player fails."""

import math
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple, TypeAlias

import numpy as np

from platform_env.agents.studies.check import rects
from platform_env.agents.studies.check.advice.changes import Change, ChangeKind
from platform_env.agents.studies.check.advice.trials import Question
from platform_env.agents.studies.check.rects import SEAM
from platform_env.levels import Box, Launcher, Level
from platform_env.levels.model import Point, Rect
from platform_env.sim.jump_card import measure_jump
from platform_env.sim.records import Array
from platform_env.solver.game import Game

LONGEST_TILES = 8  # of one change
STEPS_IN_A_TILE = 4  # where the level is not drawn in tiles
LEDGE_TILES, HAZARD_TILES = 2.5, 1.5  # how near the player must come for each to matter
SURROUNDINGS_TILES = 24
MOST_SERIES = 24

FLOORS = ("solid", "one_way")
IN_THE_WAY = (*FLOORS, "door", "spring", "ladder", "key", "pickup", "goal")  # of new ground

Series: TypeAlias = list[Change]  # one change at growing sizes


class Trouble(NamedTuple):
    start: Point  # where the player leaves the ground
    end: Point  # where it has to get to
    places: Array  # (n, 2): where its feet pass, or could


class Surroundings:
    """The part of a level around a trouble, and the ways to ease it."""

    def __init__(self, level: Level, trouble: Trouble, question: Question) -> None:
        self._level, self._trouble, has_tiles = level, trouble, question.has_tiles
        self._tile = tile = level.tile_size
        self._body, self._jump = (
            Game(level, question.tuning).body,
            measure_jump(question.tuning, tile),
        )
        self._step = tile if has_tiles else tile / STEPS_IN_A_TILE
        steps = [1, 2, 3, *range(4, LONGEST_TILES * STEPS_IN_A_TILE + 1, 2)]
        self._lengths = [
            n * self._step for n in (range(1, LONGEST_TILES + 1) if has_tiles else steps)
        ]
        self._heading = 1 if trouble.end[0] >= trouble.start[0] else -1
        area = rects.grown(rects.between(*trouble.start, *trouble.end), SURROUNDINGS_TILES * tile)
        self._boxes = [box for box in level.boxes if rects.overlap(_swept(box), area)]
        self._still = [box for box in self._boxes if not box.moves]
        self._floors = [box for box in self._still if box.kind in FLOORS and not box.slope]

    def adjustments(self) -> list[Series]:
        """Changes to what is there: ledges, landings, ceilings and hazards."""
        return self._nearest([*self._hazards(), *self._ledges(), *self._ceilings()])

    def ways_through(self) -> list[Series]:
        return self._nearest(self._openings())

    def last_resorts(self) -> list[Series]:
        """Changes that make a new way."""
        return self._nearest([*self._openings(), *self._platforms()])

    def footholds(self) -> Iterator[Point]:
        """A place to stand on each tile of floor."""
        for _, (left, top, width, _), *_ in self._floors:
            count = max(round(width / self._tile), 1)
            for x in (left + (index + 0.5) * width / count for index in range(count)):
                room = (x - SEAM, top - self._body[1], 3 * SEAM, self._body[1])
                if not self._any(("solid", "hazard"), room):
                    yield x, top

    def _nearest(self, found: Iterable[Series]) -> list[Series]:
        ends = np.array(self._trouble[:2])
        distinct = {tuple(series) for series in found if series}
        ordered = sorted(distinct, key=lambda s: (rects.distances(s[0].rect, ends).min(), repr(s)))
        return list(map(list, ordered[:MOST_SERIES]))

    def _ledges(self) -> Iterator[Series]:
        for box in self._boxes:
            if box.kind not in FLOORS or box.slope:
                continue
            left, top, width, _ = box.rect
            for side, x in ((-1, left), (1, left + width)):
                if box.moves and self._is_near(_swept(box), LEDGE_TILES):
                    yield [self._longer_platform(box, x, side, each) for each in self._lengths]
                elif self._is_near((x, top, 0, 0), LEDGE_TILES) and self._is_corner(x, top, side):
                    yield self._longer_ledge(box, x, side)
                    if not self._is_take_off(box):
                        yield self._lower_landing(box, x, side)

    def _is_take_off(self, box: Box) -> bool:
        (x, y), (left, top, width, _) = self._trouble.start, box.rect
        return abs(y - top) < self._tile / 8 and -self._body[0] <= x - left <= width + self._body[0]

    def _is_corner(self, x: float, y: float, side: int) -> bool:
        """Whether a floor ends here in the open."""
        reach = side * self._tile / 8
        ahead = rects.between(x, y - abs(reach), x + reach, y + abs(reach))
        above = rects.between(x, y - abs(reach), x - reach, y)
        return not self._any(FLOORS, ahead) and not self._any(("solid",), above)

    def _longer_ledge(self, box: Box, x: float, side: int) -> Series:
        top, thickness = box.rect[1], min(box.rect[3], self._tile)
        parts = (rects.between(x, top, x + side * each, top + thickness) for each in self._lengths)
        return [
            Change(
                "lengthen",
                box.kind,
                rect,
                rect[2] / self._tile,
                erases=("hazard",),
                adds=Box(box.kind, rect),
                side=side,
            )
            for rect in takewhile(self._is_free, parts)
        ]

    def _longer_platform(self, box: Box, x: float, side: int, length: float) -> Change:
        rect = rects.between(x, box.rect[1], x + side * length, box.rect[1] + box.rect[3])
        longer = box._replace(rect=rects.around([box.rect, rect]))
        tiles = length / self._tile
        return Change("lengthen", box.kind, rect, tiles, drops=box, adds=longer, side=side)

    def _lower_landing(self, box: Box, x: float, side: int) -> Series:
        """A cliff loses its corner, and a thin platform moves whole."""
        left, top, width, height = box.rect
        is_thin = height <= self._tile + SEAM
        inner = x - side * (width if is_thin else min(width, self._tile))
        load = rects.between(x, top - self._tile, inner, top)
        if top > self._trouble.start[1] + self._tile or self._any((*IN_THE_WAY, "hazard"), load):
            return []
        if self._any(("door",), rects.grown(box.rect, 4 * SEAM)):  # a way round it skips the key
            return []
        if not is_thin:
            parts = (rects.between(x, top, inner, top + d) for d in self._lengths if d < height)
            return [Change("lower", box.kind, rect, rect[3] / self._tile, FLOORS) for rect in parts]
        tiles = max(width / self._tile, 1)
        moved = ((left, top + depth, width, height) for depth in self._lengths)
        return [
            Change("move_down", box.kind, box.rect, tiles, drops=box, adds=box._replace(rect=rect))
            for rect in takewhile(lambda rect: self._is_free(rect, apart_from=box), moved)
            if rect[1] - top <= 2 * self._tile
        ]

    def _ceilings(self) -> Iterator[Series]:
        (x, y), heading, tile = self._trouble.start, self._heading, self._tile
        head = y - self._body[1]
        flight = rects.between(x, head, x + heading * self._jump.distance, head - self._jump.height)
        for box in self._floors:
            left, top, width, height = box.rect
            bottom = top + height
            is_overhead = bottom <= head + tile / 2 and rects.overlap(box.rect, flight)
            if box.kind != "solid" or not is_overhead:
                continue
            first = left + np.clip((x - left) // tile + (heading < 0), 0, width / tile) * tile
            for start in (float(first), float(first) + heading * tile):
                room = left + width - start if heading > 0 else start - left
                spans = [
                    n * tile for n in range(1, LONGEST_TILES + 1) if (n - 1) * tile < room - SEAM
                ]
                for depth in {min(self._step, height), min(tile, height), min(2 * tile, height)}:
                    parts = (
                        rects.between(
                            start, bottom - depth, start + heading * min(span, room), bottom
                        )
                        for span in spans
                    )
                    yield [self._erasing("raise_ceiling", "solid", rect) for rect in parts]

    def _hazards(self) -> Iterator[Series]:
        for box in self._boxes:
            if box.kind not in ("hazard", "enemy") or not self._is_near(_swept(box), HAZARD_TILES):
                continue
            if box.moves or max(box.rect[2:]) < self._tile + SEAM:
                yield [Change("remove", box.kind, box.rect, 1, drops=box)]
            else:
                yield from self._shorter_hazard(box)
        for launcher in self._level.launchers:
            rect = rects.grown((*launcher.position, 0, 0), launcher.size / 2)
            if self._is_near(_range_of(launcher, self._level), HAZARD_TILES):
                yield [Change("remove", "launcher", rect, 1, drops=launcher)]

    def _shorter_hazard(self, box: Box) -> Iterator[Series]:
        """From either end of a row or a column, or from its middle, to make a place to land."""
        x, y, width, height = box.rect
        for is_row, extent in ((True, width), (False, height)):
            if extent > self._tile + SEAM:
                cuts = sorted({min(length, extent) for length in self._lengths})
                middles = [(extent - cut) / 2 // self._step * self._step for cut in cuts]
                for skips in ([0] * len(cuts), [extent - cut for cut in cuts], middles):
                    parts = (
                        (x + skip, y, cut, height) if is_row else (x, y + skip, width, cut)
                        for skip, cut in zip(skips, cuts, strict=True)
                    )
                    yield [self._erasing("remove", box.kind, rect) for rect in parts]

    def _openings(self) -> Iterator[Series]:
        """Through a door, or a wall that the player can stand against."""
        tile = self._tile
        height = math.ceil(self._body[1] / self._step - SEAM) * self._step
        for box in self._still:
            if box.kind == "door" and self._is_near(box.rect, HAZARD_TILES):
                yield [Change("remove", "door", box.rect, 1, drops=box)]
        for x, y in self.footholds():
            if self._is_near((x, y, 0, 0), 1):
                for side in (-1, 1):
                    face = x + side * tile / 2
                    slices = (
                        rects.between(
                            face + side * n * tile, y - height, face + side * (n + 1) * tile, y
                        )
                        for n in range(LONGEST_TILES)
                    )
                    if wall := list(takewhile(lambda rect: self._any(("solid",), rect), slices)):
                        yield [self._erasing("open_wall", "solid", rects.around(wall))]

    def _platforms(self) -> Iterator[Series]:
        """On the grid of the floor that the player leaves, half a jump or a whole one from it."""
        (x, y), tile, heading = self._trouble.start, self._tile, self._heading
        here = np.array([[x, y]])
        floor = min(self._floors, key=lambda box: rects.distances(box.rect, here)[0], default=None)
        if floor is None:
            return
        column = floor.rect[0] + (x - floor.rect[0]) // tile * tile
        reach, rise = int(self._jump.distance // tile), int(self._jump.height // tile)
        for across in {-heading * 2, 0, heading * (reach // 2), heading * max(reach - 1, 1)}:
            for up in {0, rise // 2, rise}:
                left, top = column + across * tile, floor.rect[1] - up * tile
                parts = (
                    (left - (n - 1) * tile * (heading < 0), top, n * tile, tile) for n in (1, 2)
                )
                yield [
                    Change(
                        "add_platform", "solid", r, r[2] / tile, ("hazard",), adds=Box("solid", r)
                    )
                    for r in takewhile(self._is_free, parts)
                ]

    def _erasing(self, kind: ChangeKind, what: str, rect: Rect) -> Change:
        """A thin or small part counts as a whole step each way."""
        columns, rows = (math.ceil(side / self._step - SEAM) for side in rect[2:])
        return Change(kind, what, rect, columns * rows * (self._step / self._tile) ** 2, (what,))

    def _is_near(self, rect: Rect, tiles: float) -> bool:
        centres = self._trouble.places - (0, self._body[1] / 2)
        return bool(rects.distances(rect, centres).min() <= tiles * self._tile + self._body[1] / 2)

    def _is_free(self, rect: Rect, apart_from: Box | None = None) -> bool:
        (x, y, width, height), size = rect, self._level.size
        is_inside = min(x, y, size[0] - x - width, size[1] - y - height) > -SEAM
        return is_inside and not any(
            box.kind in IN_THE_WAY and box != apart_from and rects.overlap(box.rect, rect)
            for box in self._still
        )

    def _any(self, kinds: tuple[str, ...], rect: Rect) -> bool:
        return any(box.kind in kinds and rects.overlap(box.rect, rect) for box in self._still)


def _swept(box: Box) -> Rect:
    x, y, width, height = box.rect
    return rects.around((x + dx, y + dy, width, height) for dx, dy in box.offsets)


def _range_of(launcher: Launcher, level: Level) -> Rect:
    """All that its shots might cross, if nothing stopped them."""
    (x, y), (vx, vy), (width, height) = launcher.position, launcher.velocity, level.size
    to_x = x if not vx else width * (vx > 0)
    rises, falls = vy < 0 or launcher.gravity < 0, vy > 0 or launcher.gravity > 0
    return rects.between(x, 0 if rises else y, to_x, height if falls else y)
