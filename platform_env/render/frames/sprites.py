"""The small figures. Each is drawn large and shrunk, which smooths its edges."""

import math
from functools import lru_cache
from typing import Literal, TypeAlias

import pygame
from pygame import Surface, draw

from platform_env.render import colours
from platform_env.render.colours import INK, WHITE, Colour

Size: TypeAlias = tuple[int, int]
Mood: TypeAlias = Literal["calm", "rising", "falling", "happy", "hurt"]

_ZOOM = 4
_LINE = 6  # the outline's width, before shrinking


def _canvas(size: Size) -> tuple[Surface, int, int]:
    canvas = Surface((size[0] * _ZOOM, size[1] * _ZOOM), pygame.SRCALPHA)
    canvas.fill((*INK, 0))
    return canvas, *canvas.get_size()


def _shrunk(canvas: Surface) -> Surface:
    width, height = canvas.get_size()
    return pygame.transform.smoothscale(canvas, (width // _ZOOM, height // _ZOOM))


def _blob(canvas: Surface, colour: Colour, rect: pygame.Rect, radius: float) -> None:
    draw.rect(canvas, INK, rect, border_radius=round(radius))
    inside = rect.inflate(-2 * _LINE, -2 * _LINE)
    draw.rect(canvas, colour, inside, border_radius=max(round(radius) - _LINE, 0))


def _disc(canvas: Surface, colour: Colour, centre: tuple[float, float], radius: float) -> None:
    draw.circle(canvas, INK, centre, radius)
    draw.circle(canvas, colour, centre, radius - _LINE)


@lru_cache(maxsize=512)
def player(
    size: Size, facing: int = 1, mood: Mood = "calm", stride: int = 0, colour: Colour = colours.BLUE
) -> Surface:
    """`stride` is 0 with the feet together, and up to 3 with them apart."""
    canvas, width, height = _canvas(size)
    unit = min(width, height)
    shoe = pygame.Rect(0, 0, width * 0.36, unit * 0.24)
    for side in (-1, 1):
        shoe.midbottom = (round(width * (0.5 + side * (0.17 + 0.05 * stride))), height)
        draw.rect(canvas, INK, shoe, border_radius=shoe.height // 2)
    _blob(canvas, colour, pygame.Rect(0, 0, width, height - unit * 0.12), unit * 0.36)
    if height > 1.2 * width:
        belly = pygame.Rect(width * 0.3, unit * 0.88, width * 0.52, height - unit * 1.08)
        draw.ellipse(canvas, colours.mix(colour, WHITE, 0.5), belly)
    _face(canvas, width * 0.59, unit * 0.38, unit, mood)
    return pygame.transform.flip(_shrunk(canvas), facing < 0, False)


def _face(canvas: Surface, x: float, y: float, unit: int, mood: Mood) -> None:
    eye, line = unit * 0.15, max(round(unit * 0.06), 1)
    glance = {"rising": -0.4, "falling": 0.4}.get(mood, 0.0) * eye
    for eye_x in (x - eye * 1.05, x + eye * 1.05):
        draw.circle(canvas, WHITE, (eye_x, y), eye)
        if mood == "hurt":
            for slant in (-0.55 * eye, 0.55 * eye):
                ends = (eye_x - 0.55 * eye, y - slant), (eye_x + 0.55 * eye, y + slant)
                draw.line(canvas, INK, *ends, line)
        else:
            draw.circle(canvas, INK, (eye_x + eye * 0.35, y + glance), eye * 0.52)
    mouth = (x + unit * 0.02, y + unit * 0.25)
    if mood in ("falling", "hurt"):
        draw.circle(canvas, INK, (mouth[0], mouth[1] + unit * 0.03), unit * 0.07)
    else:
        radius = unit * (0.16 if mood == "happy" else 0.1)
        draw.circle(canvas, INK, mouth, radius, draw_bottom_left=True, draw_bottom_right=True)


@lru_cache(maxsize=128)
def enemy(size: Size, facing: int, *, has_spikes: bool) -> Surface:
    """A moving hazard has spikes on its head. One that can be stomped is round."""
    canvas, width, height = _canvas(size)
    unit = min(width, height)
    for tip in (0.2, 0.5, 0.8) if has_spikes else ():
        base = [(width * (tip + side * 0.16), height * 0.36) for side in (-1, 1)]
        draw.polygon(canvas, colours.DARK_RED, [*base, (width * tip, 0)])
    top, roundness = (height * 0.2, 0.3) if has_spikes else (0, 0.42)
    _blob(canvas, colours.PURPLE, pygame.Rect(0, top, width, height - top), unit * roundness)
    x, y, eye = width * 0.56, height * 0.54, unit * 0.14
    for side in (-1, 1):
        eye_x = x + side * eye * 1.2
        draw.circle(canvas, WHITE, (eye_x, y), eye)
        draw.circle(canvas, INK, (eye_x + eye * 0.3, y + eye * 0.2), eye * 0.5)
        brow = (x + side * eye * 0.2, y - eye * 0.5), (x + side * eye * 2.3, y - eye * 1.4)
        draw.line(canvas, INK, *brow, max(round(unit * 0.09), 1))
        fang = [(eye_x + dx * eye, height * 0.76) for dx in (-0.6, 0.6)]
        draw.polygon(canvas, WHITE, [*fang, (eye_x, height * 0.9)])
    return pygame.transform.flip(_shrunk(canvas), facing < 0, False)


@lru_cache(maxsize=32)
def projectile(size: Size) -> Surface:
    canvas, width, height = _canvas(size)
    _disc(canvas, colours.RED, (width / 2, height / 2), width / 2)
    draw.circle(canvas, colours.ORANGE, (width / 2, height / 2), width * 0.3)
    draw.circle(canvas, colours.GOLD, (width / 2, height / 2), width * 0.15)
    return _shrunk(canvas)


@lru_cache(maxsize=32)
def launcher(side: int, angle: float) -> Surface:
    canvas, width, _ = _canvas((side, side))
    barrel = [(0, -0.17), (0.44, -0.2), (0.44, 0.2), (0, 0.17)]
    corners = [pygame.Vector2(corner).rotate_rad(angle) + (0.5, 0.5) for corner in barrel]  # noqa: RUF005
    draw.polygon(canvas, INK, [corner * width for corner in corners])
    _disc(canvas, colours.GREY, (width / 2, width / 2), width * 0.28)
    draw.circle(canvas, colours.RED, (width / 2, width / 2), width * 0.09)
    return _shrunk(canvas)


@lru_cache(maxsize=32)
def star(side: int) -> Surface:
    canvas, width, _ = _canvas((side, side))
    for colour, reach in ((colours.EARTH_EDGE, width * 0.52), (colours.GOLD, width * 0.52 - 13)):
        radii = [max(reach, 1) * (0.52 if corner % 2 else 1) for corner in range(10)]
        middle = pygame.Vector2(width / 2, width * 0.54)
        corners = [middle + pygame.Vector2(0, -r).rotate(36 * n) for n, r in enumerate(radii)]
        draw.polygon(canvas, colour, corners)
    for x in (0.42, 0.58):
        draw.ellipse(canvas, INK, (width * (x - 0.03), width * 0.45, width * 0.06, width * 0.14))
    return _shrunk(canvas)


@lru_cache(maxsize=64)
def spike(size: Size, hanging: bool) -> Surface:
    canvas, width, height = _canvas(size)
    draw.polygon(canvas, colours.DARK_RED, [(0, height), (width / 2, 0), (width, height)])
    inside = [(_LINE, height), (width / 2, 2.5 * _LINE), (width - _LINE, height)]
    draw.polygon(canvas, colours.RED, inside)
    return pygame.transform.flip(_shrunk(canvas), False, hanging)


@lru_cache(maxsize=64)
def spring(size: Size, lean: int) -> Surface:
    """A pad on a coil. `lean` is -1 or 1 for a launch that goes left or right as well as up."""
    canvas, width, height = _canvas(size)
    plate = max(min(height * 0.36, width * 0.3), 3 * _LINE)
    turns = 2 * max(round(2 * height / width), 1) + 1
    coil = [
        (
            width * (0.5 + 0.26 * (-1) ** turn + 0.12 * lean * (1 - 2 * turn / turns)),
            plate * 0.8 + (height - plate * 1.1) * turn / turns,
        )
        for turn in range(turns + 1)
    ]
    draw.lines(canvas, INK, False, coil, 2 * _LINE)
    draw.lines(canvas, colours.STEEL, False, coil, _LINE - 2)
    draw.rect(canvas, INK, (width * 0.08, height - plate / 2, width * 0.84, plate / 2 + 1))
    pad = pygame.Rect(width * 0.2 * (lean > 0), 0, width * (0.8 if lean else 1), plate)
    _blob(canvas, colours.ORANGE, pad, plate / 2)
    return _shrunk(canvas)


@lru_cache(maxsize=64)
def key(side: int, colour: Colour) -> Surface:
    canvas, width, _ = _canvas((side, side))
    bow, radius = (width * 0.26, width * 0.5), width * 0.25
    bars = [(0.4, 0.41, 0.6, 0.18), (0.82, 0.45, 0.18, 0.34), (0.6, 0.45, 0.18, 0.28)]
    for shade, inset in ((INK, 0), (colour, min(_LINE, width // 20))):
        draw.circle(canvas, shade, bow, radius - inset)
        for bar in bars:
            rect = pygame.Rect([share * width for share in bar])
            draw.rect(canvas, shade, rect.inflate(-2 * inset, -2 * inset))
    draw.circle(canvas, INK, bow, radius * 0.35)
    return _shrunk(canvas)


@lru_cache(maxsize=64)
def gem(side: int, colour: Colour) -> Surface:
    canvas, width, _ = _canvas((side, side))
    corners = [(-0.55, -0.8), (0.55, -0.8), (1, -0.25), (0, 0.95), (-1, -0.25)]
    for shade, reach in ((INK, width / 2), (colour, width / 2 - min(1.5 * _LINE, width / 8))):
        points = [(width / 2 + x * reach, width / 2 + y * reach) for x, y in corners]
        draw.polygon(canvas, shade, points)
    draw.polygon(canvas, colours.mix(colour, WHITE, 0.5), [*points[:3], points[4]])
    return _shrunk(canvas)


@lru_cache(maxsize=64)
def power(side: int, colour: Colour, is_sideways: bool) -> Surface:
    """A disc with two arrowheads, for a pickup that gives a move."""
    canvas, width, _ = _canvas((side, side))
    for shade, radius in ((INK, width / 2), (colour, width / 2 - min(_LINE, width / 12))):
        draw.circle(canvas, shade, (width / 2, width / 2), radius)
    for tip in (0.26, 0.48):
        arrow = [(0.28, tip + 0.2), (0.5, tip), (0.72, tip + 0.2)]
        points = [(x * width, y * width) for x, y in arrow]
        draw.lines(canvas, WHITE, False, points, max(width // 9, 1))
    return pygame.transform.rotate(_shrunk(canvas), -90 * is_sideways)


@lru_cache(maxsize=16)
def dot(side: int) -> Surface:
    canvas, width, _ = _canvas((side, side))
    canvas.fill((*colours.BLUE, 0))
    draw.circle(canvas, colours.BLUE, (width / 2, width / 2), width / 2)
    return _shrunk(canvas)


@lru_cache(maxsize=2)
def heart(colour: Colour) -> Surface:
    canvas, side, _ = _canvas((24, 24))
    turns = [step * math.tau / 48 for step in range(48)]
    outline = [
        (math.sin(t) ** 3, (5 * math.cos(2 * t) + 2 * math.cos(3 * t) - 13 * math.cos(t)) / 16)
        for t in turns
    ]
    for shade, reach in ((INK, side * 0.49), (colour, side * 0.39)):
        points = [(side / 2 + x * reach, side * 0.42 + y * reach) for x, y in outline]
        draw.polygon(canvas, shade, points)
    return _shrunk(canvas)
