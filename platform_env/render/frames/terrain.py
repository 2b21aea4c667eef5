"""The parts of a level that never change."""

import math
from functools import lru_cache
from itertools import pairwise, product

import numpy as np
import pygame
from pygame import Surface

from platform_env.levels import Box, Level
from platform_env.levels.model import Point, Slope
from platform_env.render import colours
from platform_env.render.frames import items, sprites, tiles
from platform_env.render.frames.camera import Camera
from platform_env.render.themes import LOOKS
from platform_env.sim.records import Array

_CHUNK = 256  # px of the picture
_CHUNKS_KEPT = 48
_MARGIN = 16  # px around a chunk that decide how its edges look
_TRACK_SPACING = 9  # px between the dots that show a moving thing's path
_AIR, _EARTH, _DARK_EARTH, _EDGE, _GRASS, _GRASS_EDGE = range(6)


class TerrainPainter:
    """Drawn in chunks as they come into view, so that a frame costs the same on any level."""

    def __init__(self, level: Level, scale: float) -> None:
        self._level, self._scale = level, scale
        self.tile = min(max(level.tile_size * scale, 12.0), 64.0)  # px; sizes the patterns
        self._look = look = LOOKS[level.theme]
        ground = (look.earth, look.dark_earth, look.earth_edge, look.turf, look.turf_edge)
        self._shades = np.array([(*colours.INK, 0), *((*each, 255) for each in ground)], np.uint8)
        self._track = colours.mix(look.sky, colours.INK, 1 / 3)
        self._legs = _legs(level) * scale
        self._still = still = [b for b in level.boxes if not b.moves and b.kind not in items.KINDS]
        rects = np.array([box.rect for box in still]).reshape(-1, 4)
        near = np.rint(rects[:, :2] * scale)
        far = np.maximum(np.rint((rects[:, :2] + rects[:, 2:]) * scale), near + 2)
        self._edges = np.hstack([near, far]).astype(np.int64).T.copy()  # (4, boxes)
        self._kinds = np.array([box.kind for box in still], str)
        self._is_sloped = np.array([box.slope is not None for box in still], bool)
        self._is_conveyor = np.array([box.surface_speed for box in still], bool)
        self._tops: dict[int, list[tuple[int, int]]] = {}
        self._undersides: dict[int, list[tuple[int, int]]] = {}
        for left, top, right, bottom in self._edges.T[self._kinds == "solid"].tolist():
            self._tops.setdefault(top, []).append((left, right))
            self._undersides.setdefault(bottom, []).append((left, right))
        self._chunk = lru_cache(_CHUNKS_KEPT)(self._draw_chunk)

    def draw(self, surface: Surface, camera: Camera) -> None:
        width, height = surface.get_size()
        columns = range(camera.left // _CHUNK, (camera.left + width - 1) // _CHUNK + 1)
        rows = range(camera.top // _CHUNK, (camera.top + height - 1) // _CHUNK + 1)
        for column, row in product(columns, rows):
            chunk = self._chunk(column, row)
            surface.blit(chunk, (column * _CHUNK - camera.left, row * _CHUNK - camera.top))

    def _draw_chunk(self, column: int, row: int) -> Surface:
        side = _CHUNK + 2 * _MARGIN
        x, y = column * _CHUNK - _MARGIN, row * _CHUNK - _MARGIN
        left, top, right, bottom = self._edges
        seen = np.flatnonzero((left < x + side) & (right > x) & (top < y + side) & (bottom > y))
        edges, kinds = self._edges[:, seen].T - (x, y, x, y), self._kinds[seen]
        is_solid, is_sloped = kinds == "solid", self._is_sloped[seen]

        solid = np.zeros((side, side), bool)
        for left, top, right, bottom in edges[is_solid & ~is_sloped].clip(0, side).tolist():
            solid[top:bottom, left:right] = True
        for index in np.flatnonzero(is_solid & is_sloped).tolist():
            _add_slope(solid, edges[index], self._still[seen[index]].slope)
        pixels = self._shades[self._ground(solid, x, y)]
        chunk = pygame.image.frombytes(pixels.tobytes(), (side, side), "RGBA")
        for index in sorted(np.flatnonzero(~is_solid).tolist(), key=lambda i: kinds[i] == "ladder"):
            left, top, right, bottom = edges[index].tolist()
            rect = pygame.Rect(left, top, right - left, bottom - top)
            self._draw_box(chunk, rect, seen[index])
        for index in np.flatnonzero(self._is_conveyor[seen]).tolist():
            left, top, right, bottom = edges[index].tolist()
            rect = pygame.Rect(left, top, right - left, bottom - top)
            tiles.belt(chunk, rect, self.tile, self._still[seen[index]].surface_speed)
        self._launchers(chunk, Camera(self._scale, x, y))

        # Copied into pygame's own pixel order, which blits many times faster.
        inside = Surface((_CHUNK, _CHUNK), pygame.SRCALPHA)
        self._draw_tracks(inside, x + _MARGIN, y + _MARGIN)
        inside.blit(chunk, (-_MARGIN, -_MARGIN))
        return inside

    def _draw_box(self, surface: Surface, rect: pygame.Rect, index: int) -> None:
        box: Box = self._still[index]
        if box.kind == "hazard":
            tiles.spikes(surface, rect, self.tile, self._hangs(index))
        elif box.launch:
            tiles.spring(surface, rect, self.tile, box.launch)
        elif box.slope:
            tiles.ramp(surface, rect, self.tile, box.slope)
        else:
            paint = {"one_way": tiles.plank, "ladder": tiles.ladder}
            paint[box.kind](surface, rect, self.tile)

    def _draw_tracks(self, chunk: Surface, x: int, y: int) -> None:
        """Dots along the paths of moving boxes. They count from a leg's start, in any chunk."""
        legs, view = self._legs - (x, y), chunk.get_rect().inflate(6, 6)
        is_near = (legs.min(axis=1) < view.bottomright) & (legs.max(axis=1) > view.topleft)
        for first, last in legs[is_near.all(axis=1)].tolist():
            start, length = pygame.Vector2(first), math.dist(first, last)
            if length and (seen := view.clipline(first, last)):
                near, far = sorted(round(start.distance_to(end) / _TRACK_SPACING) for end in seen)
                for dot in range(near, far + 1):
                    place = start.lerp(last, min(dot * _TRACK_SPACING / length, 1))
                    mark = (round(place.x) - 1, round(place.y) - 1, 3, 3)
                    chunk.fill(self._track, chunk.get_rect().clip(mark))

    def _ground(self, solid: Array, x: int, y: int) -> Array:
        """Rows of `_shades`. Only the outside of the solids' union has an edge, never a seam."""
        line, turf = (2 if self.tile > 20 else 1), round(self.tile / 5)
        down, across = np.arange(y, y + len(solid))[:, None], np.arange(x, x + len(solid))
        if self._look.has_bricks:
            course, within = np.divmod(down, self.tile / 2)
            is_dark = (within < line) | ((across + course * self.tile / 2) % self.tile < line)
        else:
            is_dark = (down // self.tile + across // self.tile) % 2 == 1
        shades = np.where(is_dark, _DARK_EARTH, _EARTH)
        grassy = ~_continues(solid, turf, axis=0)
        edge = np.zeros_like(solid)
        for step, axis in product((line, -line), (0, 1)):
            edge |= ~_continues(solid, step, axis)
        cases = [~solid, grassy & edge, grassy, edge | ~_continues(solid, turf + line, axis=0)]
        return np.select(cases, [_AIR, _GRASS_EDGE, _GRASS, _EDGE], shades)

    def _hangs(self, box: int) -> bool:
        """Whether a solid is right above this box, and none right below."""
        left, top, right, bottom = self._edges[:, box].tolist()
        above, below = self._undersides.get(top, ()), self._tops.get(bottom, ())
        x = (left + right) / 2
        return any(a <= x <= b for a, b in above) and not any(a <= x <= b for a, b in below)

    def _launchers(self, surface: Surface, camera: Camera) -> None:
        for launcher in self._level.launchers:
            side = min(max(round(launcher.size * camera.scale * 2.2), 10), 96)
            place = pygame.Rect(0, 0, side, side)
            place.center = camera.point(launcher.position)
            if place.colliderect(surface.get_rect()):
                angle = math.atan2(launcher.velocity[1], launcher.velocity[0])
                surface.blit(sprites.launcher(side, angle), place)


def _legs(level: Level) -> Array:
    """The straight parts of the paths of moving boxes' centres: (legs, start and end, x and y)."""
    return np.array(
        [leg for box in level.boxes if box.moves for leg in pairwise(stops(box))]
    ).reshape(-1, 2, 2)


def stops(box: Box) -> list[Point]:
    """The places that a moving box's centre goes through."""
    x, y, width, height = box.rect
    return [(x + width / 2 + dx, y + height / 2 + dy) for dx, dy in box.offsets]


def _continues(solid: Array, steps: int, axis: int) -> Array:
    """Where the solid goes on unbroken for this many pixels up or left; negative, down or right."""
    shifts = range(min(steps, 0), max(steps, 0) + 1)
    unbroken: Array = np.logical_and.reduce([np.roll(solid, shift, axis) for shift in shifts])
    return unbroken


def _add_slope(solid: Array, edges: Array, slope: Slope | None) -> None:
    """Fill the pixels whose centres are under the diagonal."""
    left, top, right, bottom = edges.tolist()
    first_x, first_y, stop_x, stop_y = edges.clip(0, len(solid)).tolist()
    share = (np.arange(first_x, stop_x) + 0.5 - left) / (right - left)
    surface = top + (bottom - top) * (1 - share if slope == "up" else share)
    solid[first_y:stop_y, first_x:stop_x] |= np.arange(first_y, stop_y)[:, None] + 0.5 >= surface
