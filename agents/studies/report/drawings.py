"""What the report draws for a cell, as plain data. Places are under the feet, in whole pixels."""

from collections import Counter
from typing import Any

import numpy as np

from platform_env.levels import Level
from platform_env.replay import Replay
from platform_env.sim.jump_card import measure_jump
from platform_env.sim.records import Array
from platform_env.sim.scene import Scene
from platform_env.solver import Solution
from platform_env.solver.game import Game
from platform_env.tuning import Tuning

FILM_RATE = 15  # pictures for each second; the page blends between them
LONGEST_FILM_SECONDS = 90
THINGS_SHOWN = 8  # the moving things that are nearest the player
MOST_SPOTS = 200


def of_solution(level: Level, tuning: Tuning, solution: Solution) -> dict[str, Any]:
    game, jump = Game(level, tuning), measure_jump(tuning, level.tile_size)
    players: Any = game.play(solution.actions).players if solution.actions else []
    miss, reach = solution.nearest_miss, solution.reach
    return {
        "body": list(game.body),
        "fps": game.fps,
        "route": _whole([game.feet(player["x"], player["y"]) for player in players[::2]]),
        "arc": _whole([(0, 0), *((frame.x, frame.y) for frame in jump.frames)]),
        "jump": {"height": jump.height, "distance": jump.distance, "frames": jump.air_frames},
        "furthest": reach and _whole(reach.furthest),
        "miss": miss and _whole([(miss.x, miss.y), (miss.x + miss.dx, miss.y + miss.dy)]),
    }


def spots(level: Level, places: Array) -> Any:
    """x, y and a count, for each tile in which episodes ended."""
    places = np.minimum(places, level.size)  # a fall ends below the level
    tiles = Counter(map(tuple, np.round(places / level.tile_size * 2).tolist()))
    side = level.tile_size / 2
    return _whole([(x * side, y * side, count) for (x, y), count in tiles.most_common(MOST_SPOTS)])


def film(replay: Replay) -> list[list[Any]]:
    """For each picture: x, y, and then each moving thing's kind and rectangle."""
    scenes = zip(range(FILM_RATE * LONGEST_FILM_SECONDS), replay.scenes(FILM_RATE), strict=False)
    return [_picture(scene) for _, scene in scenes]


def _picture(scene: Scene) -> list[Any]:
    x, y = scene.player.x + scene.body[0] / 2, scene.player.y + scene.body[1]
    nearest = sorted(
        scene.things, key=lambda thing: abs(thing.rect[0] - x) + abs(thing.rect[1] - y)
    )
    things = [[thing.kind, *_whole(thing.rect)] for thing in nearest[:THINGS_SHOWN]]
    return [round(x), round(y), *things]


def _whole(numbers: Any) -> Any:
    return np.rint(np.array(numbers, float)).astype(int).tolist()
