"""Text, in the font that comes with pygame."""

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
    large = font.render(words.expandtabs(1) or " ", True, colour, wraplength=max_width * _ZOOM)
    if "\n" in words:  # pygame pads several lines to the full width
        large = large.subsurface(0, 0, large.get_bounding_rect().right, large.get_height())
    return pygame.transform.smoothscale(large, [side // _ZOOM for side in large.get_size()])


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
