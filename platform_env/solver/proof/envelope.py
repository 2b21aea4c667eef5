"""How high the player can be at a distance from where a flight began, whatever it presses."""

import math
from functools import reduce

import numpy as np

from platform_env.sim.jit.compiling import kernel
from platform_env.sim.records import Array, Array1, Float, Physics, Player
from platform_env.sim.rules.collision import destination
from platform_env.sim.rules.movement import STILL, fall, take_off
from platform_env.solver.game import Game
from platform_env.solver.proof.launches import Launch, Speeds
from platform_env.solver.proof.terrain import SLACK

FRAMES = 1200
MOST_AIR_MOVES = 6  # air jumps and dashes; each costs FRAMES² steps


class Envelope:
    """Never too low, so what lies outside it is out of reach. It may be too high."""

    def __init__(self, heights: Array, speed: float, head_start: float) -> None:
        self._best_from: list[float] = np.maximum.accumulate(heights[::-1])[::-1].tolist()
        self._speed, self._head_start = speed, head_start

    @classmethod
    def of(cls, game: Game, speeds: Speeds, launch: Launch) -> "Envelope | None":
        """None if such flights have no bound that we know."""
        physics, rounding = game.physics, float(game.physics["whole_pixels"])
        air_jumps, dashes = int(physics["air_jumps"]), int(physics["dashes"])
        if air_jumps + dashes > MOST_AIR_MOVES:
            return None
        speed, dash, upward_dash, rising = (
            float(math.ceil(each) if rounding else each)
            for each in (
                max(speeds.sideways, STILL),
                speeds.dash,
                speeds.upward_dash,
                speeds.rising,
            )
        )
        if physics["wall_slide_speed"] < math.inf:
            speed = math.inf  # sliding buys any amount of time
        dash_frames = int(physics["dash_frames"])
        head_start = rounding + dashes * dash_frames * max(dash - speed, 0.0)

        first = _flight(game, launch.speed, sustained=launch.is_jump)
        first = _after(int(physics["coyote_frames"]) * launch.is_jump, 0.0, first)
        if launch.by_touch:
            first = _after(1, max(rising, upward_dash), first)
            head_start += max(dash - speed, 0.0)
        coasting = _flight(game, min(upward_dash, physics["run_speed"]), sustained=False)
        flights = [first, *[_after(dash_frames, upward_dash, coasting)] * dashes]
        flights += [_flight(game, physics["air_jump_speed"], sustained=True)] * air_jumps
        heights = reduce(_chained, flights)
        if heights[-1] >= heights[-2]:
            return None
        nudges = sum(np.count_nonzero(np.diff(flight) > 0) for flight in flights)
        head_start += physics["corner_correction"] * nudges
        return cls(heights + rounding + 10 * SLACK, speed, float(head_start) + 10 * SLACK)

    def height_at(self, distance: float) -> float:
        """Above the start; far off, it is negative. A frame moves sideways before it falls."""
        frames = math.ceil((distance - self._head_start) / self._speed)
        return self._best_from[min(max(frames - 1, 0), FRAMES - 1)]


def _flight(game: Game, speed: float, *, sustained: bool) -> Array:
    heights = np.zeros(FRAMES)
    _highest_flight(game.physics, game.start.copy(), float(speed), sustained, heights)
    return heights


def _after(frames: int, rise: float, flight: Array) -> Array:
    """A flight that begins after so many frames, on each of which the player rises that far."""
    return np.concatenate([rise * np.arange(frames), rise * frames + flight])[:FRAMES]


def _chained(first: Array, second: Array) -> Array:
    """The best height on each frame, if the second flight may start at any point of the first."""
    best = first.copy()
    for start in range(FRAMES):
        np.maximum(best[start:], first[start] + second[: FRAMES - start], out=best[start:])
    return best


@kernel
def _highest_flight(
    physics: Physics, player: Player, speed: float, sustained: bool, heights: Array1[Float]
) -> None:
    """Each frame takes the least downward speed open to a player who is no faster upward.

    Gravity changes at a few speeds, so just past one of them a slower player may gain.
    """
    take_off(player, physics, speed)
    vy, hold = player.vy, player.hold_left * sustained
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
