"""The parts of a level that stand still."""

import math
from itertools import product

import numpy as np
import pygame
from pygame import Surface

from platform_env.levels import Level
from platform_env.render import colours
from platform_env.render.frames import sprites
from platform_env.render.frames.camera import Camera
from platform_env.sim.records import Array

_CHUNK = 256  # px of the picture
_CHUNKS_KEPT = 48
_MARGIN = 16  # px around a chunk that decide how its edges look
_LARGEST_STAR = 96  # px
_GROUND = np.array(
    [
        (*colours.INK, 0),
        (*colours.EARTH, 255),
        (*colours.DARK_EARTH, 255),
        (*colours.EARTH_EDGE, 255),
        (*colours.GRASS, 255),
        (*colours.DARK_GRASS, 255),
    ],
    np.uint8,
)
_AIR, _EARTH, _DARK_EARTH, _EDGE, _GRASS, _GRASS_EDGE = range(len(_GROUND))


class TerrainPainter:
    """Drawn in chunks as they come into view, so that a frame costs the same on any level."""

    def __init__(self, level: Level, scale: float) -> None:
        self._level, self._scale = level, scale
        self.tile = min(max(level.tile_size * scale, 12.0), 64.0)  # px; sizes the patterns
        still = [box for box in level.boxes if not box.path]
        rects = np.array([box.rect for box in still]).reshape(-1, 4)
        near = np.rint(rects[:, :2] * scale)
        far = np.maximum(np.rint((rects[:, :2] + rects[:, 2:]) * scale), near + 2)
        self._edges = np.hstack([near, far]).astype(np.int64).T.copy()  # (4, boxes)
        self._kinds = np.array([box.kind for box in still], str)
        self._tops: dict[int, list[tuple[int, int]]] = {}
        self._undersides: dict[int, list[tuple[int, int]]] = {}
        for left, top, right, bottom in self._edges.T[self._kinds == "solid"].tolist():
            self._tops.setdefault(top, []).append((left, right))
            self._undersides.setdefault(bottom, []).append((left, right))
        self._chunks: dict[tuple[int, int], Surface] = {}  # the last used comes last

    def draw(self, surface: Surface, camera: Camera) -> None:
        width, height = surface.get_size()
        columns = range(camera.left // _CHUNK, (camera.left + width - 1) // _CHUNK + 1)
        rows = range(camera.top // _CHUNK, (camera.top + height - 1) // _CHUNK + 1)
        for column, row in product(columns, rows):
            chunk = self._chunks.pop((column, row), None) or self._draw_chunk(column, row)
            surface.blit(chunk, (column * _CHUNK - camera.left, row * _CHUNK - camera.top))
            self._chunks[column, row] = chunk
            if len(self._chunks) > _CHUNKS_KEPT:
                del self._chunks[next(iter(self._chunks))]

    def _draw_chunk(self, column: int, row: int) -> Surface:
        side = _CHUNK + 2 * _MARGIN
        x, y = column * _CHUNK - _MARGIN, row * _CHUNK - _MARGIN
        left, top, right, bottom = self._edges
        seen = np.flatnonzero((left < x + side) & (right > x) & (top < y + side) & (bottom > y))
        edges, kinds = self._edges[:, seen].T - (x, y, x, y), self._kinds[seen]

        solid = np.zeros((side, side), bool)
        for left, top, right, bottom in edges[kinds == "solid"].clip(0, side).tolist():
            solid[top:bottom, left:right] = True
        pixels = _GROUND[self._ground(solid, x, y)]
        chunk = pygame.image.frombytes(pixels.tobytes(), (side, side), "RGBA")
        for index in np.flatnonzero(kinds != "solid").tolist():
            left, top, right, bottom = edges[index].tolist()
            rect = pygame.Rect(left, top, right - left, bottom - top)
            if kinds[index] == "hazard":
                spikes(chunk, rect, self.tile, self._hangs(seen[index]))
            else:
                (goal if kinds[index] == "goal" else plank)(chunk, rect, self.tile)
        self._launchers(chunk, Camera(self._scale, x, y))

        # Copied into pygame's own pixel order, which blits many times faster.
        inside = Surface((_CHUNK, _CHUNK), pygame.SRCALPHA)
        inside.blit(chunk, (-_MARGIN, -_MARGIN))
        return inside

    def _ground(self, solid: Array, x: int, y: int) -> Array:
        """Rows of _GROUND. Only the outside of the solids' union has an edge, never a seam."""
        line, turf = (2 if self.tile > 20 else 1), round(self.tile / 5)
        rows, columns = (np.arange(start, start + len(solid)) // self.tile for start in (y, x))
        shades = np.where((rows[:, None] + columns) % 2, _DARK_EARTH, _EARTH)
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


def _continues(solid: Array, steps: int, axis: int) -> Array:
    """Where the solid goes on unbroken for this many pixels up or left; negative, down or right."""
    shifts = range(min(steps, 0), max(steps, 0) + 1)
    unbroken: Array = np.logical_and.reduce([np.roll(solid, shift, axis) for shift in shifts])
    return unbroken


def _fill(surface: Surface, colour: colours.Colour, rect: pygame.Rect) -> None:
    surface.fill(colour, rect.clip(surface.get_rect()))  # `fill` mishandles negative corners


def _visible(start: int, length: int, count: int, limit: int) -> range:
    """Which of `count` equal parts of a length lie between 0 and `limit`."""
    part = length / count
    return range(max(int(-start / part), 0), min(int((limit - start) / part) + 1, count))


def plank(surface: Surface, rect: pygame.Rect, tile: float) -> None:
    """A one-way box. Only its top stops anyone, so only that is drawn."""
    board = pygame.Rect(rect.topleft, (rect.width, max(round(tile / 4), 4)))
    count = max(round(rect.width / tile), 1)
    for index in _visible(rect.left, rect.width, count, surface.get_width()):
        x, reach = rect.left + round((index + 0.5) * rect.width / count), round(tile / 6)
        if rect.width > 2 * reach:
            bracket = [(x - reach, board.bottom), (x + reach, board.bottom)]
            pygame.draw.polygon(surface, colours.EARTH, [*bracket, (x, board.bottom + reach)])
    _fill(surface, colours.EARTH_EDGE, board)
    _fill(surface, colours.WOOD, board.inflate(-2, -3))


def girder(surface: Surface, rect: pygame.Rect, tile: float) -> None:
    """A solid box that moves."""
    _fill(surface, colours.INK, rect)
    _fill(surface, colours.STEEL, rect.inflate(-4, -4))
    count = max(round(2 * rect.width / tile), 1)
    for index in _visible(rect.left, rect.width, count, surface.get_width()):
        rivet = (rect.left + (index + 0.5) * rect.width / count, rect.top + min(rect.height / 2, 9))
        pygame.draw.circle(surface, colours.BEYOND, rivet, 2)


def spikes(surface: Surface, rect: pygame.Rect, tile: float, hanging: bool = False) -> None:
    """One row of teeth, on a red block where the hazard is deeper than a tile."""
    height = rect.height if rect.height <= tile + 1 else round(tile / 2)
    count = max(round(2 * rect.width / tile), 1)
    tooth = sprites.spike((math.ceil(rect.width / count), height), hanging)
    for index in _visible(rect.left, rect.width, count, surface.get_width()):
        surface.blit(tooth, (rect.left + index * rect.width // count, rect.top))
    if height < rect.height:
        block = pygame.Rect(rect.left, rect.top + height, rect.width, rect.height - height)
        _fill(surface, colours.DARK_RED, block)
        _fill(surface, colours.RED, block.inflate(-4, -2).move(0, -1))


def goal(surface: Surface, rect: pygame.Rect, tile: float) -> None:
    """A star, or a chequered finish where the goal is too long for one."""
    short, long = sorted(rect.size)
    if long <= 2.5 * short and short <= 4 * _LARGEST_STAR:
        star = sprites.star(min(max(short, 12), _LARGEST_STAR))
        surface.blit(star, star.get_rect(center=rect.center))
        return
    columns, rows = (max(round(side / max(tile / 4, 4)), 1) for side in rect.size)
    _fill(surface, colours.WHITE, rect)
    across = _visible(rect.left, rect.width, columns, surface.get_width())
    for column, row in product(across, _visible(rect.top, rect.height, rows, surface.get_height())):
        if (column + row) % 2:
            corner = (column * rect.width // columns, row * rect.height // rows)
            square = pygame.Rect(corner, (rect.width // columns, rect.height // rows))
            _fill(surface, colours.INK, square.move(rect.topleft))
