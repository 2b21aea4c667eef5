"""What the report draws of some episodes. Places are under the feet, in whole pixels."""

from collections import Counter, deque
from itertools import islice
from typing import Any

import numpy as np

from platform_env.agents.studies.measurement import Film, Spot
from platform_env.levels import Level
from platform_env.replay import Replay
from platform_env.sim.records import OUTCOMES, TIMED_OUT, WON, Array

FILM_RATE = 15  # pictures for each second; the page blends between them
LONGEST_WIN_SECONDS = 120  # from the start
LONGEST_LOSS_SECONDS = 8  # up to the end
MOST_SPOTS = 200


def spots(level: Level, places: Array, blamed: Array) -> list[Spot]:
    """One for each half tile and jump."""
    side = level.tile_size / 2
    places = np.round(np.minimum(places, level.size) / side) * side  # a fall ends below the level
    counts = Counter(_whole(np.column_stack([places, blamed])))
    return [Spot(x, y, count, jump) for (x, y, jump), count in counts.most_common(MOST_SPOTS)]


def film(replay: Replay, outcome: int, jump: int) -> Film:
    """`outcome` and `jump` are the counted episode's, which a random agent may not repeat."""
    scenes = enumerate(replay.scenes(FILM_RATE))
    if outcome == WON:
        kept = list(islice(scenes, FILM_RATE * LONGEST_WIN_SECONDS))
    else:
        kept = list(deque(scenes, FILM_RATE * LONGEST_LOSS_SECONDS))
    last, gone = kept[-1][1], list[Any]()
    ending = last.outcome or replay.last_scene().outcome or OUTCOMES[TIMED_OUT]
    for picture, (_, scene) in enumerate(kept):
        if (removed := sorted(scene.removed)) != (gone[-1][1] if gone else []):
            gone.append((picture, removed))
    feet = [(s.player.x + s.body[0] / 2, s.player.y + s.body[1]) for _, s in kept]
    jump = jump if ending == OUTCOMES[outcome] else -1
    start, end = kept[0][0] / FILM_RATE, last.player.frame / last.fps
    return Film(ending, jump, FILM_RATE, start, end, _whole(feet), gone)


def _whole(rows: Any) -> list[Any]:
    return list(map(tuple, np.rint(np.array(rows, float)).astype(int).tolist()))
