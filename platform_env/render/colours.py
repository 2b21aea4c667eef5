"""Every colour in a frame. They are few and flat, which keeps GIFs small."""

from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]

INK = (36, 40, 60)
WHITE = (255, 255, 255)
GREY = (132, 140, 160)
SKY = (208, 232, 252)
FAR_HILL = (188, 220, 240)
NEAR_HILL = (168, 208, 220)
BEYOND = (56, 64, 88)  # outside the level's walls
EARTH = (164, 120, 88)
DARK_EARTH = (152, 108, 80)
EARTH_EDGE = (92, 64, 56)
GRASS = (116, 196, 88)
DARK_GRASS = (60, 136, 72)
WOOD = (232, 180, 108)
STEEL = (176, 188, 208)
RED = (228, 60, 72)
DARK_RED = (140, 28, 52)
ORANGE = (252, 140, 40)
GOLD = (252, 208, 56)
PURPLE = (156, 80, 196)
BLUE = (56, 116, 240)
GREEN = (32, 160, 92)

NAMED: tuple[Colour, ...] = tuple(value for name, value in globals().items() if name.isupper())


def mix(first: Colour, second: Colour, share: float) -> Colour:
    """`first`, moved this share of the way to `second`."""
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(first, second, strict=True))
    return red, green, blue
