"""A level and a tuning, in the form that the compiled search takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from platform_env.levels import Level
from platform_env.sim.batch import Batch
from platform_env.sim.records import PLAYER, Array
from platform_env.solver import kernels
from platform_env.tuning import Tuning


class Trace(NamedTuple):
    players: Array  # PLAYER: the start, and after each frame played
    outcome: int


class Game:
    def __init__(self, level: Level, tuning: Tuning | None) -> None:
        batch = Batch.of(level, tuning, reward="shaped")  # whose flood fill guides the search
        self.level, self.tuning = level, batch.tuning(0)
        self.world, self.physics = batch.stage.levels.world, batch.cast.physics[0]
        self.start = batch.cast.players[0]
        self.frame_limit = int(batch.cast.episodes[0]["frame_limit"])
        self.fps = int(self.physics["fps"])
        self.body = float(self.physics["width"]), float(self.physics["height"])

    def play(self, actions: Sequence[int] | Array, start: np.void | None = None) -> Trace:
        """One action a frame, until they or the life end."""
        players = np.empty(len(actions) + 1, PLAYER)
        players[0] = self.start if start is None else start
        frames, outcome = kernels.play(
            self.world, self.physics, players, np.array(actions, np.int8)
        )
        return Trace(players[: frames + 1], outcome)

    def feet(self, x: float, y: float) -> tuple[float, float]:
        """The point under the middle of the feet, for a body with its corner at x, y."""
        return round(float(x) + self.body[0] / 2, 6), round(float(y) + self.body[1], 6)
