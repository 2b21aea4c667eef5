"""Where a level's floors and walls are, from its own words and not from the simulation's tables.

The functions take single records in compiled code, or record arrays that broadcast.
"""

import numpy as np
from numba.extending import register_jitable

TOLERANCE = 1e-6  # px, and more on a steep slope
FIELDS = "left top width height dx dy legs_per_second slope is_wall key"


def surfaces_of(level):
    """A record for each solid, door and one-way box. A path may have only one point."""
    rows = []
    for box in level.boxes:
        if box.kind in ("solid", "door", "one_way"):
            (travel,) = box.path or [(0, 0)]
            legs = box.speed / np.hypot(*travel) if box.path else 0
            slope = {None: 0, "up": 1, "down": -1}[box.slope]
            key = 2 ** level.key_names.index(box.name) if box.kind == "door" else 0
            rows.append((*box.rect, *travel, legs, slope, box.kind != "one_way", key))
    dtype = [(name, int if name == "key" else float) for name in FIELDS.split()]
    return np.array(rows, dtype).view(np.recarray)


@register_jitable
def depths(player, physics, it):
    """How far the body reaches into a box: across, down past its top, and up past its bottom."""
    share = 1 - np.abs(player.frame / physics.fps * it.legs_per_second % 2 - 1)
    left, top = it.left + share * it.dx, it.top + share * it.dy
    rounds = physics.whole_pixels * (it.legs_per_second > 0)
    left += rounds * (np.floor(left + 1e-7) - left)
    top += rounds * (np.floor(top + 1e-7) - top)
    to_right, to_left = left + it.width - player.x, player.x + physics.width - left
    corner = (it.slope > 0) * to_left + (it.slope < 0) * to_right  # from a slope's foot
    below_peak = np.abs(it.slope) * it.height * np.maximum(1 - (corner - TOLERANCE) / it.width, 0)
    down = player.y + physics.height - top - below_peak
    return np.minimum(to_right, to_left), down, top + it.height - player.y


@register_jitable
def is_inside(player, physics, it):
    across, down, up = depths(player, physics, it)
    is_there = (it.is_wall > 0) & (player.keys & it.key == 0)
    return is_there & (across > TOLERANCE) & (down > TOLERANCE) & (up > TOLERANCE)


@register_jitable
def has_sunk(before, after, physics, it):
    """Whether, in one frame and unasked, the feet went from above a still one-way box to below."""
    was_across, was_down, _ = depths(before, physics, it)
    across, down, _ = depths(after, physics, it)
    asked = before.climbing | before.dropping | after.climbing | (after.vertical != 0)
    sank = (was_across > TOLERANCE) & (was_down < 1e-9)
    sank &= (across > TOLERANCE) & (down > TOLERANCE)
    return sank & (it.is_wall == 0) & (it.legs_per_second == 0) & np.logical_not(asked)
