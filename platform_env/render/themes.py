"""The look of each theme: the colours of its sky and ground, and the shapes behind them."""

from typing import Literal, NamedTuple

from platform_env.levels.model import Theme
from platform_env.render import colours
from platform_env.render.colours import Colour


class Look(NamedTuple):
    sky: Colour
    ornament: Colour  # of the clouds, the sun or the stars
    far: Colour  # the two rows of scenery
    near: Colour
    earth: Colour
    dark_earth: Colour
    earth_edge: Colour
    turf: Colour  # the top of the ground
    turf_edge: Colour
    above: Literal["clouds", "sun", "stars", "stalactites", "windows"]
    skyline: Literal["hills", "peaks", "mesas", "battlements"]
    has_bricks: bool = False

    @property
    def shades(self) -> tuple[Colour, ...]:
        return tuple(value for value in self if isinstance(value, tuple))


# No sky is so dark that the ink outline of a figure is lost on it.
LOOKS: dict[Theme, Look] = {
    "meadow": Look(
        sky=colours.SKY,
        ornament=(239, 247, 254),
        far=colours.FAR_HILL,
        near=colours.NEAR_HILL,
        earth=colours.EARTH,
        dark_earth=colours.DARK_EARTH,
        earth_edge=colours.EARTH_EDGE,
        turf=colours.GRASS,
        turf_edge=colours.DARK_GRASS,
        above="clouds",
        skyline="hills",
    ),
    "dusk": Look(
        sky=(252, 208, 180),
        ornament=(255, 236, 200),
        far=(240, 180, 172),
        near=(216, 156, 168),
        earth=(132, 92, 108),
        dark_earth=(120, 84, 100),
        earth_edge=(72, 48, 72),
        turf=(176, 188, 84),
        turf_edge=(104, 120, 64),
        above="sun",
        skyline="hills",
    ),
    "desert": Look(
        sky=(252, 236, 196),
        ornament=(255, 252, 236),
        far=(244, 212, 168),
        near=(236, 192, 148),
        earth=(204, 136, 88),
        dark_earth=(192, 124, 80),
        earth_edge=(124, 72, 52),
        turf=(248, 216, 132),
        turf_edge=(180, 132, 68),
        above="sun",
        skyline="mesas",
    ),
    "snow": Look(
        sky=(188, 208, 232),
        ornament=(228, 236, 248),
        far=(212, 224, 240),
        near=(164, 188, 216),
        earth=(112, 132, 168),
        dark_earth=(104, 124, 160),
        earth_edge=(56, 68, 104),
        turf=(248, 252, 255),
        turf_edge=(120, 152, 196),
        above="clouds",
        skyline="peaks",
    ),
    "cave": Look(
        sky=(96, 116, 124),
        ornament=(84, 104, 112),
        far=(88, 108, 116),
        near=(76, 96, 104),
        earth=(60, 64, 80),
        dark_earth=(54, 58, 74),
        earth_edge=(24, 28, 40),
        turf=(96, 188, 164),
        turf_edge=(40, 108, 104),
        above="stalactites",
        skyline="peaks",
    ),
    "castle": Look(
        sky=(184, 176, 192),
        ornament=(212, 216, 236),
        far=(172, 164, 184),
        near=(160, 152, 172),
        earth=(120, 116, 140),
        dark_earth=(92, 88, 112),
        earth_edge=(52, 48, 72),
        turf=(204, 200, 212),
        turf_edge=(84, 80, 104),
        above="windows",
        skyline="battlements",
        has_bricks=True,
    ),
    "night": Look(
        sky=(76, 84, 136),
        ornament=(236, 236, 208),
        far=(68, 76, 124),
        near=(60, 68, 112),
        earth=(120, 96, 104),
        dark_earth=(108, 88, 96),
        earth_edge=(40, 32, 52),
        turf=(84, 164, 132),
        turf_edge=(36, 92, 88),
        above="stars",
        skyline="hills",
    ),
}
