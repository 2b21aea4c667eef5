"""How high the player can be at a distance from a ledge, whatever it presses."""

import math

import numpy as np

from platform_env.sim.jit.compiling import kernel
from platform_env.sim.records import Array, Physics, Player
from platform_env.sim.rules.collision import destination
from platform_env.sim.rules.movement import STILL, fall, take_off
from platform_env.solver.game import Game
from platform_env.solver.proof.mechanics import not_understood
from platform_env.solver.proof.rooms import SLACK

FRAMES = 1200
MOST_AIR_JUMPS = 5  # each costs FRAMES² steps


class Envelope:
    """Never too low, so what lies outside it is out of reach. It may be too high."""

    def __init__(self, heights: Array, speed: float, head_start: float) -> None:
        self._best_from: list[float] = np.maximum.accumulate(heights[::-1])[::-1].tolist()
        self._speed, self._head_start = speed, head_start

    @classmethod
    def of(cls, game: Game) -> "Envelope | None":
        """None if the game's flights have no bound that we know."""
        physics = game.physics
        if not_understood(game.level, game.tuning) or physics["air_jumps"] > MOST_AIR_JUMPS:
            return None
        heights = _flight(game, physics["jump_speed"] + physics["run_jump_bonus"])
        heights = np.concatenate([np.zeros(int(physics["coyote_frames"])), heights])[:FRAMES]
        for _ in range(int(physics["air_jumps"])):
            heights = _chained(heights, _flight(game, physics["air_jump_speed"]))
        if heights[-1] >= heights[-2]:
            return None
        speed = float(max(physics["run_speed"], physics["air_speed"], STILL))
        rounding = float(physics["whole_pixels"])
        speed = math.ceil(speed) if rounding else speed
        if physics["wall_slide_speed"] < math.inf:
            speed = math.inf  # sliding buys any amount of time
        nudges = FRAMES if physics["air_jumps"] else np.count_nonzero(np.diff(heights) > 0)
        head_start = rounding + physics["corner_correction"] * nudges
        return cls(heights + rounding + 10 * SLACK, speed, float(head_start) + 10 * SLACK)

    def height_at(self, distance: float) -> float:
        """Above the ledge; far off, it is negative. A frame moves sideways before it falls."""
        frames = math.ceil((distance - self._head_start) / self._speed)
        return self._best_from[min(max(frames - 1, 0), FRAMES - 1)]


def _flight(game: Game, speed: float) -> Array:
    heights = np.zeros(FRAMES)
    _highest_flight(game.physics, game.start.copy(), speed, heights)
    return heights


def _chained(first: Array, second: Array) -> Array:
    """The best height on each frame, if the second flight may start at any point of the first."""
    best = first.copy()
    for start in range(FRAMES):
        np.maximum(best[start:], first[start] + second[: FRAMES - start], out=best[start:])
    return best


@kernel
def _highest_flight(physics: Physics, player: Player, speed: float, heights: Array) -> None:
    """Each frame takes the least downward speed open to a player who is no faster upward.

    Gravity changes at a few speeds, so just past one of them a slower player may gain.
    """
    take_off(player, physics, speed)
    vy, hold = player.vy, player.hold_left
    for frame in range(1, len(heights)):
        least = math.inf
        for other in (vy, STILL - physics.apex_speed, -STILL, 2 * STILL, physics.apex_speed):
            for down in (False, True):
                player.vy, player.jump_down, player.hold_left = max(vy, other), down, hold
                player.can_cut, player.wall = False, 0
                fall(player, physics, frame == 1)
                least = min(least, player.vy)
        vy, hold = least, max(hold - 1, 0)
        heights[frame] = -destination(physics, -heights[frame - 1], vy)
