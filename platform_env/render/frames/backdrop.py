"""The sky and hills behind a level, and the dark beyond its walls."""

import math
from functools import cache

import pygame
from pygame import Surface

from platform_env.levels import Level
from platform_env.render import colours
from platform_env.render.frames.camera import FRAME_SIZE, HEIGHT, WIDTH, Camera

_PARALLAX = 0.2  # the share of the camera's travel that the hills make


def draw_sky(frame: Surface, camera: Camera) -> None:
    shift = round(camera.left * _PARALLAX) % WIDTH
    frame.blit(_scenery(), (-shift, 0))
    frame.blit(_scenery(), (WIDTH - shift, 0))


def draw_walls(frame: Surface, camera: Camera, level: Level) -> None:
    (left, top), (right, _) = camera.point((0, 0)), camera.point(level.size)
    frame.fill(colours.BEYOND, (0, 0, max(left, 0), HEIGHT))
    frame.fill(colours.BEYOND, (right, 0, max(WIDTH - right, 0), HEIGHT))
    if level.ceiling:
        frame.fill(colours.BEYOND, (0, 0, WIDTH, max(top, 0)))


@cache
def _scenery() -> Surface:
    """Its two sides match, so that it repeats."""
    scenery = Surface(FRAME_SIZE)
    scenery.fill(colours.SKY)
    cloud = colours.mix(colours.SKY, colours.WHITE, 2 / 3)
    for x, y, size in ((130, 110, 20), (410, 70, 15), (650, 150, 23)):
        base = (x - 2.6 * size, y, 5.2 * size, 1.2 * size)
        pygame.draw.rect(scenery, cloud, base, border_radius=size)
        pygame.draw.circle(scenery, cloud, (x - 0.8 * size, y + 0.1 * size), size * 0.9)
        pygame.draw.circle(scenery, cloud, (x + 0.6 * size, y - 0.15 * size), size * 1.2)
    for colour, y, waves in ((colours.FAR_HILL, 310, 2), (colours.NEAR_HILL, 395, 3)):
        turns = {x: math.tau * x / WIDTH for x in range(0, WIDTH + 1, 4)}
        ridge = [
            (x, y + 70 / waves * math.sin(waves * turn + y) + 20 * math.sin(turn + waves))
            for x, turn in turns.items()
        ]
        pygame.draw.polygon(scenery, colour, [*ridge, (WIDTH, HEIGHT), (0, HEIGHT)])
    return scenery
