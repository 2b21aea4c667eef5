"""Which part of a level a picture shows."""

from typing import NamedTuple

import pygame

from platform_env.levels.model import Point, Rect
from platform_env.sim.scene import Scene

FRAME_SIZE = WIDTH, HEIGHT = 800, 480

# How many pixels of a frame one tile covers.
_SMALLEST_TILE, _USUAL_TILE, _LARGEST_SCROLLING_TILE, _LARGEST_TILE = 22, 32, 40, 56
# The player moves freely between these shares of the frame, and pushes the camera beyond them.
_FREE_X, _FREE_Y = (0.36, 0.48), (0.25, 0.68)
_FAR = 2**24  # px; pygame's coordinates are 32-bit


class Camera(NamedTuple):
    """A level's point is drawn at `point * scale - (left, top)`, so tiles never shimmer."""

    scale: float
    left: int
    top: int

    def point(self, point: Point) -> tuple[int, int]:
        x, y = round(point[0] * self.scale) - self.left, round(point[1] * self.scale) - self.top
        return _within(x, -_FAR, _FAR), _within(y, -_FAR, _FAR)

    def rect(self, rect: Rect) -> pygame.Rect:
        """Never too thin to see. Its size doesn't depend on its place."""
        size = (_within(round(side * self.scale), 2, _FAR) for side in rect[2:])
        return pygame.Rect(self.point(rect[:2]), tuple(size))


def centre(scene: Scene) -> Point:
    return scene.player.x + scene.body[0] / 2, scene.player.y + scene.body[1] / 2


def follow(scene: Scene, before: Camera | None = None) -> Camera:
    """The camera for a scene, moved as little as it must be from the one before."""
    scale = before.scale if before else _scale(scene)
    x, y = (round(part * scale) for part in centre(scene))
    width, height = (round(side * scale) for side in scene.level.size)
    left, top = (before.left, before.top) if before else (x - WIDTH // 2, y - HEIGHT // 2)
    left = _within(left, x - round(WIDTH * _FREE_X[1]), x - round(WIDTH * _FREE_X[0]))
    top = _within(top, y - round(HEIGHT * _FREE_Y[1]), y - round(HEIGHT * _FREE_Y[0]))
    left = _within(left, 0, width - WIDTH) if width > WIDTH else (width - WIDTH) // 2
    highest = 0 if scene.level.ceiling else min(0, round(scene.player.y * scale) - 8)
    return Camera(scale, left, min(max(top, highest), height - HEIGHT))


def _scale(scene: Scene) -> float:
    """The whole level if that is legible, or else its whole height or width, or else a part."""
    width, height = scene.level.size
    body = max(scene.body)
    tile = min(max(scene.level.tile_size, body / 2), body * 1.5)  # tunings may ignore the tiles
    whole, one_side = sorted((WIDTH / width, HEIGHT / height))
    is_mostly_sky = height * whole < 0.75 * HEIGHT
    if whole * tile >= (_USUAL_TILE if is_mostly_sky else _SMALLEST_TILE):
        return min(whole, _LARGEST_TILE / tile)
    if one_side * tile >= _SMALLEST_TILE:
        return min(one_side, _LARGEST_SCROLLING_TILE / tile)
    return _USUAL_TILE / tile


def _within(value: int, low: int, high: int) -> int:
    return max(low, min(value, high))
