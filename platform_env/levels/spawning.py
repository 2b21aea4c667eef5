"""Making room for a body at the spawn.

A spawn is the point under the middle of the feet, but games mark the body's centre or a corner
too. So a body that doesn't fit goes to the nearest free place in which it still covers the mark.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from platform_env.levels.interpret.places import SEAM, Ground
from platform_env.levels.model import Level, Point
from platform_env.tuning import Tuning

MOST_PLACES = 64  # tried along each axis


def body_size(tuning: Tuning, tile_size: float) -> Point:
    scale = tile_size / tuning.get("tile_size", tile_size)
    return tuning["width"] * scale, tuning["height"] * scale


def with_room(level: Level, tunings: Iterable[Tuning]) -> Level:
    """The level, with a spawn that has room for each of these bodies if there is one close by."""
    widths, heights = zip(*(body_size(t, level.tile_size) for t in tunings), strict=True)
    spawn = free_spawn(level, (max(widths), max(heights)))
    return level if spawn in (None, level.spawn) else replace(level, spawn=spawn)


def free_spawn(level: Level, body: Point) -> Point | None:
    """The level's spawn if the body fits there, or else the nearest that does, if any does."""
    (x, y), (width, height), (level_width, level_height) = level.spawn, body, level.size
    near = [
        box
        for box in level.boxes
        if -box.rect[2] - width <= box.rect[0] - x <= width
        and box.rect[1] <= y + height
        and box.kind in ("solid", "door", "one_way")
    ]
    ground = Ground(near, level.size)
    highest = 0.0 if level.ceiling else -np.inf
    # A body may stand in a one-way box, but may not sink through one that it started above.
    walls = ground.solid | (~ground.sloped & (ground.top >= y - SEAM))

    def fits(left: float, feet: float) -> bool:
        across = walls & (ground.left < left + width - SEAM) & (ground.right > left + SEAM)
        down = (ground.tops(left, left + width) < feet - SEAM) & (
            ground.bottom > feet - height + SEAM
        )
        return feet - height >= highest and not (across & down).any()

    home = max(min(x - width / 2, level_width - width), 0)
    if fits(home, y):
        return level.spawn
    is_buried = (ground.left < x) & (ground.right > x) & (ground.tops(x, x) < y - SEAM)
    if (ground.solid & is_buried & (ground.bottom > y + SEAM)).any():
        return None

    places = []
    lefts = [home, *ground.right[walls], *(ground.left[walls] - width)]
    for left in _nearest(lefts, home, max(x - width, 0), min(x, level_width - width)):
        # On a slope a corner of the body bears its weight, above the mark.
        tops = ground.tops(left, left + width)
        slopes = walls & ground.sloped & (ground.left < left + width) & (ground.right > left)
        lift = tops[slopes & (ground.tops(x, x) >= y - SEAM)].min(initial=y)
        feet = [y, height, *tops[walls], *(ground.bottom[walls] + height)]
        for each in _nearest(feet, y, max(lift, 0), min(y + height, level_height)):
            if fits(left, each):
                places.append((abs(left - home) + abs(each - y), left + width / 2, each))
                break
    return min(places)[1:] if places else None


def _nearest(values: Iterable[float], to: float, low: float, high: float) -> list[float]:
    within = {float(value) for value in values if low <= value <= high}
    return sorted(within, key=lambda value: (abs(value - to), value))[:MOST_PLACES]
