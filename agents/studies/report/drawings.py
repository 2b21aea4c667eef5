"""What the report draws for a cell, as plain data. Places are under the feet, in whole pixels."""

import json
from collections import Counter, deque
from dataclasses import asdict
from itertools import islice
from typing import Any

import numpy as np

from platform_env.levels import Level
from platform_env.replay import Replay
from platform_env.sim.records import OUTCOMES, TIMED_OUT, WON, Array
from platform_env.solver.game import Game
from platform_env.solver.sights import sights_of
from platform_env.solver.solution import Solution
from platform_env.tuning import Tuning

FILM_RATE = 15  # pictures for each second; the page blends between them
LONGEST_WIN_SECONDS = 120  # from the start
LONGEST_LOSS_SECONDS = 8  # up to the end
MOST_SPOTS = 200


def of_solution(level: Level, tuning: Tuning, solution: Solution) -> dict[str, Any]:
    return dict(json.loads(json.dumps(asdict(sights_of(Game(level, tuning), solution)))))


def spots(level: Level, places: Array, *labels: Array) -> list[list[int]]:
    """x, y, a count and the labels, for each half tile in which episodes with those ended."""
    side = level.tile_size / 2
    places = np.round(np.minimum(places, level.size) / side) * side  # a fall ends below the level
    counts = Counter(map(tuple, _whole(np.column_stack([places, *labels]))))
    return [[x, y, count, *rest] for (x, y, *rest), count in counts.most_common(MOST_SPOTS)]


def film(replay: Replay, outcome: int, jump: int) -> dict[str, Any]:
    """The player's places. The page works out where moving things are from the time.

    `outcome` and `jump` are those of the counted episode, which a random agent may not repeat.
    """
    scenes = enumerate(replay.scenes(FILM_RATE))
    if outcome == WON:
        kept = list(islice(scenes, FILM_RATE * LONGEST_WIN_SECONDS))
    else:
        kept = list(deque(scenes, FILM_RATE * LONGEST_LOSS_SECONDS))
    last, gone = kept[-1][1], list[Any]()
    ending = last.outcome or replay.last_scene().outcome or OUTCOMES[TIMED_OUT]
    for picture, (_, scene) in enumerate(kept):
        if (removed := sorted(scene.removed)) != (gone[-1][1] if gone else []):
            gone.append([picture, removed])
    feet = [(s.player.x + s.body[0] / 2, s.player.y + s.body[1]) for _, s in kept]
    return {
        "outcome": ending,
        "jump": jump if ending == OUTCOMES[outcome] else -1,
        "rate": FILM_RATE,
        "start": kept[0][0] / FILM_RATE,
        "end": last.player.frame / last.fps,
        "feet": _whole(feet),
        "gone": gone,  # from which picture on, the indexes of the boxes that are gone
    }


def _whole(numbers: Any) -> Any:
    return np.rint(np.array(numbers, float)).astype(int).tolist()
