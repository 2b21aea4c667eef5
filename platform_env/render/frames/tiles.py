"""Boxes that are drawn to fill a rectangle of any size. `tile` is in the picture's pixels."""

import math
from itertools import product

import pygame
from pygame import Surface

from platform_env.levels.model import Point, Slope
from platform_env.render import colours
from platform_env.render.frames import sprites

_LARGEST_STAR, _LARGEST_SPRING = 96, 128  # px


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


def belt(surface: Surface, rect: pygame.Rect, tile: float, speed: float) -> None:
    """Along the top of a conveyor, with arrows that point the way it carries."""
    band = pygame.Rect(rect.topleft, (rect.width, max(round(tile / 3), 6)))
    _fill(surface, colours.BEYOND, band)
    count, reach = max(round(2 * rect.width / tile), 1), band.height / 2 - 1
    for index in _visible(rect.left, rect.width, count, surface.get_width()):
        x, y = rect.left + (index + 0.5) * rect.width / count, band.top + band.height / 2
        tip = math.copysign(reach / 2, speed)
        arrow = [(x - tip, y - reach), (x + tip, y), (x - tip, y + reach)]
        pygame.draw.polygon(surface, colours.GOLD, arrow)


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


def bars(surface: Surface, rect: pygame.Rect, tile: float) -> None:
    """Over a goal that is shut."""
    count, width = max(round(4 * rect.width / tile), 2), max(round(tile / 14), 1)
    for bar in _visible(rect.left, rect.width, count, surface.get_width()):
        left = rect.left + (2 * bar + 1) * rect.width // (2 * count) - width // 2
        _fill(surface, colours.INK, pygame.Rect(left - 1, rect.top, width + 2, rect.height))
        _fill(surface, colours.STEEL, pygame.Rect(left, rect.top, width, rect.height))


def ramp(surface: Surface, rect: pygame.Rect, tile: float, slope: Slope) -> None:
    """A one-way box with a slope: a plank along its top."""
    ends = (rect.bottomleft, rect.topright) if slope == "up" else (rect.topleft, rect.bottomright)
    if seen := surface.get_rect().inflate(2 * tile, 2 * tile).clipline(*ends):
        depth = max(round(tile / 4), 4)
        corners = [*seen, *((x, y + depth) for x, y in reversed(seen))]
        pygame.draw.polygon(surface, colours.WOOD, corners)
        pygame.draw.polygon(surface, colours.EARTH_EDGE, corners, 1 + (tile > 20))


def ladder(surface: Surface, rect: pygame.Rect, tile: float) -> None:
    bar, inset = max(round(tile / 7), 3), min(round(tile / 8), rect.width // 6)
    count = max(round(2.5 * rect.height / tile), 1)
    left, width = rect.left + inset, rect.width - 2 * inset
    parts = [
        pygame.Rect(left, rect.top + index * rect.height // count, width, bar)
        for index in _visible(rect.top + bar, rect.height, count, surface.get_height() + bar)
    ]
    parts += [pygame.Rect(x, rect.top, bar, rect.height) for x in (left, left + width - bar)]
    for part in parts:
        _fill(surface, colours.EARTH_EDGE, part)
        _fill(surface, colours.WOOD, part.inflate(-2, -2))


def spring(surface: Surface, rect: pygame.Rect, tile: float, launch: Point = (0, -1)) -> None:
    """A row of coils, with their pads on the side that the player leaves by."""
    vx, vy = launch
    is_upright = abs(vy) >= abs(vx)
    length, depth = rect.size if is_upright else rect.size[::-1]
    count = max(round(length / tile / 1.2), 1)
    size = math.ceil(length / count), min(depth, _LARGEST_SPRING)
    angle = (0 if vy < 0 else 180) if is_upright else (90 if vx < 0 else 270)
    lean = 0 if not (vx and vy) else int(math.copysign(1, -vx * vy)) * (1 if is_upright else -1)
    coil = pygame.transform.rotate(sprites.spring(size, lean), angle)
    start, limit = (
        (rect.left, surface.get_width()) if is_upright else (rect.top, surface.get_height())
    )
    for index in _visible(start, length, count, limit):
        along = start + index * length // count
        surface.blit(coil, (along, rect.top) if is_upright else (rect.left, along))


def door(
    surface: Surface, rect: pygame.Rect, tile: float, colour: colours.Colour, *, is_open: bool
) -> None:
    """In its key's colour, with a keyhole. Of an open one only the frame is left."""
    if is_open:
        pygame.draw.rect(surface, colour, rect.clip(surface.get_rect().inflate(8, 8)), 2)
        return
    _fill(surface, colours.INK, rect)
    _fill(surface, colour, rect.inflate(-4, -4))
    border = min(round(tile / 3), min(rect.size) // 3)
    _fill(surface, colours.mix(colour, colours.INK, 1 / 3), rect.inflate(-border, -border))
    _fill(surface, colour, rect.inflate(-border - 3, -border - 3))
    (x, y), radius = rect.center, min(tile, *rect.size) / 7
    pygame.draw.circle(surface, colours.INK, (x, y - radius / 2), radius)
    slot = [(x, y - radius), (x - radius * 0.8, y + 2 * radius), (x + radius * 0.8, y + 2 * radius)]
    pygame.draw.polygon(surface, colours.INK, slot)


def flag(surface: Surface, rect: pygame.Rect, tile: float, *, is_raised: bool) -> None:
    """A checkpoint. It stands where the next life starts, and is green once it has been touched."""
    height = min(max(rect.height, 14), round(2 * tile))
    pole = pygame.Rect(0, 0, max(round(tile / 10), 2), height)
    pole.midbottom = rect.midbottom
    side = min(0.6 * tile, 0.6 * height)
    top = pole.top if is_raised else pole.top + (height - side) / 3
    cloth = [
        (pole.right, top),
        (pole.right + side, top + side * 0.4),
        (pole.right, top + side * 0.8),
    ]
    pygame.draw.polygon(surface, colours.GREEN if is_raised else colours.WHITE, cloth)
    pygame.draw.polygon(surface, colours.INK, cloth, 1 + (tile > 20))
    _fill(surface, colours.INK, pole)
