"""A level that fills one frame, and ways to look at its pictures."""

import numpy as np

from platform_env import Tuning, load_level
from platform_env.render import Viewer
from platform_env.replay import Replay
from support.playing import box

SCREEN = {"size": [800, 480], "spawn": [400, 440], "boxes": [box("solid", 0, 440, 800, 40)]}


def scenes(actions, level=SCREEN, **keys):
    return list(Replay(load_level(level), Tuning(**keys), bytes(actions)).scenes())


def drawn(scene, **options):
    return Viewer("rgb_array", **options).render(scene)


def extent(frame, colour):
    """The left, top, right and bottom of the pixels of that colour, or None."""
    rows, columns = np.nonzero(np.abs(frame.astype(int) - colour).max(axis=2) <= 3)
    return (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1) if len(rows) else None


def with_boxes(*boxes, **keys):
    return SCREEN | {"boxes": [*SCREEN["boxes"], *boxes], **keys}
