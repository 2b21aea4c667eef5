"""Text, in the font that comes with pygame."""

from functools import lru_cache

import pygame

from platform_env.render.colours import INK, WHITE, Colour
from platform_env.text import one_line, printable

MAX_CHARACTERS = 400
_ZOOM = 3  # letters are drawn large and shrunk, since small ones come out unevenly spaced


def _font(size: int) -> pygame.font.Font:
    """Never kept, since a font breaks when any other code calls `pygame.quit`."""
    pygame.font.init()
    return pygame.font.Font(None, size * _ZOOM)


@lru_cache(maxsize=512)
def text(words: str, size: int = 22, colour: Colour = WHITE) -> pygame.Surface:
    large = _font(size).render(one_line(words[:MAX_CHARACTERS]) or " ", True, colour)
    return pygame.transform.smoothscale(large, [side // _ZOOM for side in large.get_size()])


@lru_cache(maxsize=64)
def plaque(
    words: str, size: int = 22, colour: Colour = INK, max_width: int = 760
) -> pygame.Surface:
    """White text on a rounded plate, wrapped to fit."""
    margin = size // 3
    lines = [text(line, size) for line in wrapped(words, size, max_width - 2 * margin)]
    width, line_height = max(line.get_width() for line in lines), lines[0].get_height()
    plate = pygame.Surface((width + 2 * margin, line_height * len(lines) + margin), pygame.SRCALPHA)
    pygame.draw.rect(plate, colour, plate.get_rect(), border_radius=margin)
    for row, line in enumerate(lines):
        plate.blit(line, (margin, (margin + 1) // 2 + row * line_height))
    return plate


def wrapped(words: str, size: int, max_width: int) -> list[str]:
    font, lines, max_width = _font(size), [], max_width * _ZOOM
    for paragraph in printable(words).splitlines() or [""]:
        rest = paragraph[: 4 * MAX_CHARACTERS]
        while font.size(rest)[0] > max_width:
            fitting = next(
                n for n in range(1, len(rest)) if font.size(rest[: n + 1])[0] > max_width
            )
            cut = rest.rfind(" ", 0, fitting + 1)
            cut = cut if cut > 0 else fitting
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip()
        lines.append(rest)
    return lines
