"""The sky and scenery behind a level, and the dark beyond its walls."""

import math
from functools import cache

import pygame
from pygame import Surface

from platform_env.levels import Level
from platform_env.render import colours
from platform_env.render.frames.camera import FRAME_SIZE, HEIGHT, WIDTH, Camera
from platform_env.render.themes import LOOKS, Look

_PARALLAX = 0.2  # the share of the camera's travel that the scenery makes
_GOLDEN = 0.618034  # its multiples scatter evenly


def draw_sky(frame: Surface, camera: Camera, level: Level) -> None:
    shift, scenery = round(camera.left * _PARALLAX) % WIDTH, _scenery(LOOKS[level.theme])
    frame.blit(scenery, (-shift, 0))
    frame.blit(scenery, (WIDTH - shift, 0))


def draw_walls(frame: Surface, camera: Camera, level: Level) -> None:
    (left, top), (right, _) = camera.point((0, 0)), camera.point(level.size)
    frame.fill(colours.BEYOND, (0, 0, max(left, 0), HEIGHT))
    frame.fill(colours.BEYOND, (right, 0, max(WIDTH - right, 0), HEIGHT))
    if level.ceiling:
        frame.fill(colours.BEYOND, (0, 0, WIDTH, max(top, 0)))


@cache
def _scenery(look: Look) -> Surface:
    """Its two sides match, so that it repeats."""
    scenery = Surface(FRAME_SIZE)
    scenery.fill(look.sky)
    above = {
        "clouds": _clouds,
        "sun": _sun,
        "stars": _stars,
        "stalactites": _stalactites,
        "windows": _windows,
    }
    above[look.above](scenery, look.ornament)
    for colour, y, waves in ((look.far, 310, 2), (look.near, 395, 3)):
        ridge = [(x, y + _rise(look, math.tau * x / WIDTH, y, waves)) for x in range(WIDTH + 1)]
        pygame.draw.polygon(scenery, colour, [*ridge, (WIDTH, HEIGHT), (0, HEIGHT)])
    return scenery


def _rise(look: Look, turn: float, phase: float, waves: int) -> float:
    """The skyline's offset in px, at an angle that goes once round across the frame."""
    wave, swell = math.sin(waves * turn + phase), 20 * math.sin(turn + waves)
    match look.skyline:
        case "hills":
            return 70 / waves * wave + swell
        case "peaks":
            return 90 / waves * math.asin(math.sin(2 * waves * turn + phase)) + 2 * swell
        case "mesas":
            return 90 / waves * max(min(5 * wave + 1, 1), -1)
        case "battlements":
            return 80 / waves * math.copysign(1, wave) + math.copysign(6, math.sin(24 * turn + 0.1))


def _clouds(scenery: Surface, colour: colours.Colour) -> None:
    for x, y, size in ((130, 110, 20), (410, 70, 15), (650, 150, 23)):
        base = (x - 2.6 * size, y, 5.2 * size, 1.2 * size)
        pygame.draw.rect(scenery, colour, base, border_radius=size)
        pygame.draw.circle(scenery, colour, (x - 0.8 * size, y + 0.1 * size), size * 0.9)
        pygame.draw.circle(scenery, colour, (x + 0.6 * size, y - 0.15 * size), size * 1.2)


def _sun(scenery: Surface, colour: colours.Colour) -> None:
    pygame.draw.circle(scenery, colour, (560, 190), 64)


def _stars(scenery: Surface, colour: colours.Colour) -> None:
    sky = scenery.get_at((0, 0))
    pygame.draw.circle(scenery, colour, (620, 100), 34)
    pygame.draw.circle(scenery, sky, (604, 90), 30)
    for star in range(1, 40):
        place = (WIDTH * (star * _GOLDEN % 1), 300 * (star * star * _GOLDEN % 1))
        pygame.draw.circle(scenery, colour, place, 1 + (star % 5 == 0))


def _stalactites(scenery: Surface, colour: colours.Colour) -> None:
    for index, x in enumerate(range(0, WIDTH, 50)):
        tip = (x + 25, 70 + 130 * (index * _GOLDEN % 1))
        pygame.draw.polygon(scenery, colour, [(x, 0), (x + 50, 0), (x + 50, 40), tip, (x, 40)])


def _windows(scenery: Surface, colour: colours.Colour) -> None:
    for x in range(76, WIDTH, 200):
        arch = {"border_top_left_radius": 24, "border_top_right_radius": 24}
        pygame.draw.rect(scenery, colour, (x, 90, 48, 110), **arch)
