"""Where a level's floors and walls are, from its own words and not from the simulation's tables.

The functions take single records in compiled code, or record arrays that broadcast.
"""

import numpy as np
from numba.extending import register_jitable

TOLERANCE = 1e-6  # px, and more on a steep slope
FIELDS = "left top width height dx dy pause there back cycle period comes goes slope is_wall key"


def surfaces_of(level):
    """A record for each solid, door and one-way box. It has one far place, and one span."""
    rows = []
    for box in level.boxes:
        if box.kind in ("solid", "door", "one_way"):
            (span,) = box.active or [(0, 1)]
            timing = (*_travel(box), box.period_seconds, *span)
            slope = {None: 0, "up": 1, "down": -1}[box.slope]
            key = 2 ** level.key_names.index(box.name) if box.kind == "door" else 0
            rows.append((*box.rect, *timing, slope, box.kind != "one_way", key))
    dtype = [(name, int if name == "key" else float) for name in FIELDS.split()]
    return np.array(rows, dtype).view(np.recarray)


def _travel(box):
    """The offset, the times at which it sets off, is there and is back, and its cycle or 0."""
    if box.path:
        seconds = np.hypot(*box.path[0]) / box.speed
        return *box.path[0], 0, seconds, 2 * seconds, 2 * seconds
    if box.track:
        _, (pause, _, _), (there, dx, dy), *rest = box.track
        return dx, dy, pause, there, rest[0][0] if rest else there + 1, box.track[-1][0]
    return 0, 0, 0, 1, 2, box.period_seconds


@register_jitable
def depths(player, physics, it):
    """How far the body reaches into a box: across, down past its top, and up past its bottom."""
    time = player.frame / physics.fps % (it.cycle + (it.cycle == 0))
    out, home = (time - it.pause) / (it.there - it.pause), (it.back - time) / (it.back - it.there)
    share = np.maximum(np.minimum(out, home), 0)
    left, top = it.left + share * it.dx, it.top + share * it.dy
    rounds = physics.whole_pixels * (it.cycle > 0)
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
    time = player.frame / physics.fps % (it.period + (it.period == 0))
    is_there &= (it.comes <= time) & (time < it.goes)
    return is_there & (across > TOLERANCE) & (down > TOLERANCE) & (up > TOLERANCE)


@register_jitable
def has_sunk(before, after, physics, it):
    """Whether, in one frame and unasked, the feet went from above a still one-way box to below."""
    was_across, was_down, _ = depths(before, physics, it)
    across, down, _ = depths(after, physics, it)
    asked = before.climbing | before.dropping | after.climbing | (after.vertical != 0)
    sank = (was_across > TOLERANCE) & (was_down < 1e-9)
    sank &= (across > TOLERANCE) & (down > TOLERANCE)
    return sank & (it.is_wall == 0) & (it.cycle == 0) & np.logical_not(asked)
