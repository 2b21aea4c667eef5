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
    feet, removed, health = [], [], []
    for last in replay.scenes(FILM_RATE):
        feet.append((last.player.x + last.body[0] / 2, last.player.y + last.body[1]))
        removed.append(last.removed)
        health.append(int(last.hit_points - last.player.damage))
    # A player who has given up stands until the time runs out. The film shows how it got there.
    while len(feet) > 2 and feet[-1] == feet[-2] == feet[-3] and outcome == TIMED_OUT:
        feet.pop()
    first = 0 if outcome == WON else max(len(feet) - FILM_RATE * LONGEST_LOSS_SECONDS, 0)
    kept = slice(first, len(feet))
    hits = _changes(health[kept]) if last.hit_points > 1 else []
    ending = last.outcome or OUTCOMES[TIMED_OUT]
    jump = jump if ending == OUTCOMES[outcome] else -1
    start, end = first / FILM_RATE, last.player.frame / last.fps
    toggles = _toggles(removed[kept])
    return Film(ending, jump, FILM_RATE, start, end, _whole(feet[kept]), toggles, hits)


def _toggles(sets: list[frozenset[int]]) -> list[tuple[int, int]]:
    """Each member that comes or goes, after the index of the set in which it does."""
    steps = enumerate(pairwise([frozenset[int](), *sets]))
    return [(index, member) for index, (before, now) in steps for member in sorted(before ^ now)]


def _changes(values: list[int]) -> list[tuple[int, int]]:
    return [(n, value) for n, value in enumerate(values) if not n or value != values[n - 1]]


def _whole(rows: Any) -> list[Any]:
    return list(map(tuple, np.rint(np.array(rows, float)).astype(int).tolist()))
