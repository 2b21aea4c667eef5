"""Text, in the font that comes with pygame."""

from bisect import bisect
from collections.abc import Iterator
from functools import lru_cache

import pygame

from platform_env.render.colours import INK, WHITE, Colour
from platform_env.text import one_line, printable

MAX_CHARACTERS, MAX_WRAPPED = 400, 4000  # in one line, and in several
_ZOOM = 3  # letters are drawn large and shrunk, since small ones come out unevenly spaced


@lru_cache(maxsize=512)
def text(words: str, size: int = 22, colour: Colour = WHITE, max_width: int = 0) -> pygame.Surface:
    """One line, or with `max_width` in px as many as it takes."""
    words = printable(words[:MAX_WRAPPED]) if max_width else one_line(words[:MAX_CHARACTERS])
    pygame.font.init()  # no font is kept, since it breaks when any other code calls `pygame.quit`
    font = pygame.font.Font(None, size * _ZOOM)
    lines = list(_wrapped(words.expandtabs(1), font, max_width * _ZOOM)) if max_width else [words]
    drawn, step = [font.render(line or " ", True, colour) for line in lines], font.get_linesize()
    width = max(each.get_width() for each in drawn)
    large = pygame.Surface(
        (width, step * (len(drawn) - 1) + drawn[-1].get_height()), pygame.SRCALPHA
    )
    for row, each in enumerate(drawn):
        large.blit(each, (0, row * step), special_flags=pygame.BLEND_RGBA_MAX)
    return pygame.transform.smoothscale(large, [side // _ZOOM for side in large.get_size()])


def _wrapped(words: str, font: pygame.font.Font, max_width: int) -> Iterator[str]:
    """Only pygame-ce wraps by itself, and the original pygame is supported too."""

    def fitting(line: str) -> int:
        return bisect(range(1, len(line) + 1), max_width, key=lambda n: font.size(line[:n])[0])

    for rest in words.splitlines() or [""]:
        while (count := max(fitting(rest), 1)) < len(rest):
            cut = space if (space := rest.rfind(" ", 0, count + 1)) > 0 else count
            yield rest[:cut]
            rest = rest[cut:].lstrip()
        yield rest


@lru_cache(maxsize=64)
def plaque(
    words: str, size: int = 22, colour: Colour = INK, max_width: int = 760
) -> pygame.Surface:
    """White text on a rounded plate, wrapped to fit."""
    margin = size // 3
    lines = text(words, size, WHITE, max_width - 2 * margin)
    plate = pygame.Surface(lines.get_rect().inflate(2 * margin, margin).size, pygame.SRCALPHA)
    pygame.draw.rect(plate, colour, plate.get_rect(), border_radius=margin)
    plate.blit(lines, (margin, (margin + 1) // 2))
    return plate
