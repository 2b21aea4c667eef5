"""Laying a level out on a page: long ones are cut into panels, each with axes in pixels."""

import math
from typing import NamedTuple

import pygame
from pygame import Surface

from platform_env.levels.model import Rect
from platform_env.render import colours
from platform_env.render.frames.camera import Camera
from platform_env.render.lettering import text

LEFT_MARGIN, GAP = 64, 36  # px of the page; they hold the axes' numbers

_PANEL_LENGTH, _PAGE_DEPTH = 1500, 3000  # px of the page, along the cut side and across it
_SMALLEST_TILE, _LARGEST_TILE = 16, 44  # px of the page
_MOST_PANELS = 24
_TICK_SPACING = 60  # px of the page, at least


class Panel(NamedTuple):
    camera: Camera
    place: pygame.Rect  # on the page


def lay_out(bounds: Rect, tile_size: float, page_top: int) -> list[Panel]:
    """As few panels as keep the tiles legible."""
    x, y, width, height = bounds
    long, short, tile = max(width, height), min(width, height), max(tile_size, 8)
    scales = {
        count: min(
            count * _PANEL_LENGTH / long, (_PAGE_DEPTH / count - GAP) / short, _LARGEST_TILE / tile
        )
        for count in range(1, _MOST_PANELS + 1)
    }
    count = max(scales, key=lambda count: min(scales[count] * tile, _SMALLEST_TILE))
    scale = scales[count]
    length, depth = math.ceil(long * scale / count), max(round(short * scale), 2)
    left, top = round(x * scale), round(y * scale)
    panels = []
    for n in range(count):
        if width >= height:
            camera = Camera(scale, left + n * length, top)
            place = pygame.Rect(LEFT_MARGIN, page_top + n * (depth + GAP), length, depth)
        else:
            camera = Camera(scale, left, top + n * length)
            place = pygame.Rect(LEFT_MARGIN + n * (depth + LEFT_MARGIN), page_top, depth, length)
        panels.append(Panel(camera, place))
    return panels


def ticks(panel: Panel, tile_size: float) -> tuple[dict[int, str], dict[int, str]]:
    """For x and for y, the number to write at each of some pixels of the panel."""
    scale, left, top = panel.camera
    steps = (tile_size * digit * 10**power for power in range(-2, 8) for digit in (1, 2, 5))
    step = next(step for step in steps if step * scale >= _TICK_SPACING)

    def along(start: int, length: int) -> dict[int, str]:
        first, last = math.ceil(start / scale / step), math.floor((start + length) / scale / step)
        return {round(n * step * scale) - start: f"{n * step:.7g}" for n in range(first, last + 1)}

    return along(left, panel.place.width), along(top, panel.place.height)


def draw_axes(page: Surface, panel: Panel, tile_size: float) -> None:
    place, (across, down) = panel.place, ticks(panel, tile_size)
    pygame.draw.rect(page, colours.GREY, place.inflate(2, 2), 1)
    for x, number in across.items():
        page.fill(colours.GREY, (place.left + x, place.bottom, 1, 6))
        label = text(number, 18, colours.BEYOND)
        page.blit(label, label.get_rect(midtop=(place.left + x, place.bottom + 8)))
    for y, number in down.items():
        page.fill(colours.GREY, (place.left - 6, place.top + y, 6, 1))
        label = text(number, 18, colours.BEYOND)
        page.blit(label, label.get_rect(midright=(place.left - 9, place.top + y)))
