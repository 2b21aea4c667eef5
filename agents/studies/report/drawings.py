"""What the report draws of some episodes. Places are under the feet, in whole pixels."""

from collections import Counter
from itertools import pairwise
from typing import Any

import numpy as np

from platform_env.agents.studies.measurement import Film, Spot
from platform_env.levels import Level
from platform_env.replay import Replay
from platform_env.sim.records import OUTCOMES, TIMED_OUT, WON, Array

FILM_RATE = 15  # pictures for each second; the page blends between them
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
    feet, removed = [], []
    for last in replay.scenes(FILM_RATE):
        feet.append((last.player.x + last.body[0] / 2, last.player.y + last.body[1]))
        removed.append(sorted(last.removed))
    # A player who has given up stands until the time runs out. The film shows how it got there.
    while len(feet) > 2 and feet[-1] == feet[-2] == feet[-3] and outcome == TIMED_OUT:
        feet.pop()
    first = 0 if outcome == WON else max(len(feet) - FILM_RATE * LONGEST_LOSS_SECONDS, 0)
    changes = enumerate(pairwise([[], *removed[first : len(feet)]]))
    gone = [(picture, now) for picture, (before, now) in changes if now != before]
    ending = last.outcome or OUTCOMES[TIMED_OUT]
    jump = jump if ending == OUTCOMES[outcome] else -1
    end = last.player.frame / last.fps
    return Film(ending, jump, FILM_RATE, first / FILM_RATE, end, _whole(feet[first:]), gone)


def _whole(rows: Any) -> list[Any]:
    return list(map(tuple, np.rint(np.array(rows, float)).astype(int).tolist()))
