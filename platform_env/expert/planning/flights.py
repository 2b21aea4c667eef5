"""Ways to use the buttons between leaving the ground and landing, and where they lead.

A leg that tolerates timing error takes up much of this space, so a sample finds it.
"""

from typing import Any, NamedTuple

import numpy as np

from platform_env.sim.actions import ACTION_COUNT, BY_BUTTONS, DOWN, MIRRORED, UP, VERTICAL
from platform_env.sim.jit.compiling import inlined, kernel
from platform_env.sim.records import (
    RUNNING,
    Array,
    Array1,
    Array2,
    Byte,
    Long,
    Physics,
    Player,
    World,
)
from platform_env.sim.rules.frame import advance_frame
from platform_env.sim.world.geometry import body, is_gone, overlap
from platform_env.sim.world.grid import nearby
from platform_env.solver.game import Game

JUMPS, DROPS = 384, 128  # rows of the table; a drop begins without a jump
PLAIN = (0, 1)  # the rows of a jump with the direction held: jump is held to the top, or throughout
FALL_SECONDS, CLIMB_SECONDS = 2.5, 8.0  # allowed for, beyond the jump itself
MOST_PRESSES = 3  # in the air

# Shares of the flights.
ONWARD, UPRIGHT, BACKWARD = 0.75, 0.2, 0.05  # by their first direction
STEERED = (0.7, 0.2)  # once, and again
HELD_TO_THE_TOP, HELD_THROUGHOUT, CUT_SHORT = 0.45, 0.15, 0.4
USED = 0.65  # of those that could use an air jump, a ladder or a dash


class Flights(NamedTuple):
    """Each row is an action for each frame."""

    rightward: Array
    leftward: Array
    has_moves: bool  # it may climb, drop through, dash or jump again, even with no first jump

    @classmethod
    def sample(cls, game: Game, frame_skip: int, seed: int) -> "Flights":
        sampler = _Sampler(game, frame_skip, seed)
        table = sampler.flights()
        has_moves = bool(sampler.presses or len(game.actions) > ACTION_COUNT)
        return cls(table, MIRRORED.astype(np.int8)[table], has_moves)

    def towards(self, direction: int) -> Array:
        return self.rightward if direction > 0 else self.leftward


class _Sampler:
    """Its arrays have a row for each flight, and a column for each frame or just one."""

    def __init__(self, game: Game, frame_skip: int, seed: int) -> None:
        self._physics, self._skip = game.physics, frame_skip
        self._random, self._apex = np.random.default_rng(seed), max(game.physics["apex_frames"], 2)
        self._verticals = [each for each in (UP, DOWN) if each in VERTICAL[game.actions]]
        presses = game.physics["air_jumps"] + (game.physics["wall_jump_speed"] > 0)
        self.presses = min(int(presses), MOST_PRESSES)
        seconds = CLIMB_SECONDS if UP in self._verticals else FALL_SECONDS
        length = 2 * self._apex * (1 + self.presses) + seconds * game.fps
        self._frames = np.arange(int(length)) // frame_skip * frame_skip
        self._jumps = np.arange(JUMPS + DROPS)[:, None] < JUMPS

    def flights(self) -> Array:
        direction, jump = self._directions(), self._jump_button()
        vertical, dash = np.zeros_like(direction), np.zeros_like(jump)
        if self._verticals:
            start = self._some(0.5) * self._time(0, 2)
            climbs = self._some(USED) & (self._frames >= start)
            vertical = climbs * self._choice(self._verticals)
            stops = np.where((start > 0) | ~self._jumps, start, self._time(0, 2))
            direction = np.where(climbs & self._some(USED) & (self._frames >= stops), 0, direction)
        if self._physics["dashes"]:
            dash = self._some(USED) & self._between(self._time(0, 2.2), self._apex / 2)
        return np.asarray(BY_BUTTONS[direction + 1, jump * 1, vertical + 1, dash * 1])

    def _directions(self) -> Array:
        first = self._choice((1, 0, -1), (ONWARD, UPRIGHT, BACKWARD))
        first[PLAIN, :] = 1
        direction = np.tile(first, len(self._frames))
        moment = self._time(0, 2.3)
        for share in STEERED:
            is_turned = self._some(share) & (self._frames >= moment)
            direction = np.where(is_turned, self._choice((1, 0, -1)), direction)
            moment = moment + self._time(0, 1)
        return direction

    def _jump_button(self) -> Array:
        """How long it is held may matter in any way, so no rule of the game is assumed."""
        top, throughout = self._apex + 2, len(self._frames)
        hold = self._choice((top, throughout, 0), (HELD_TO_THE_TOP, HELD_THROUGHOUT, CUT_SHORT))
        hold = np.where(hold, hold, self._time(0, 1))
        hold[PLAIN, 0] = top, throughout
        jump, pressed = self._between(0, hold) & self._jumps, self._time(1 / 3, 2.2)
        for _ in range(self.presses):
            again, released = self._some(USED), np.maximum(pressed - self._apex / 2, self._skip)
            jump &= ~(again & (self._frames >= released))
            jump |= again & self._between(np.maximum(pressed, released + self._skip), top)
            pressed = pressed + self._time(1 / 2, 2)
        return np.asarray(jump)

    def _between(self, start: Any, frames: Any) -> Array:
        stop = start + np.maximum(frames, self._skip)
        return np.asarray((start <= self._frames) & (self._frames < stop))

    def _time(self, low: float, high: float) -> Array:
        """In frames, between these multiples of the time to a jump's top."""
        return np.asarray(self._apex * self._random.uniform(low, high, self._jumps.shape))

    def _choice(self, values: Any, shares: Any = None) -> Array:
        return np.asarray(self._random.choice(values, self._jumps.shape, p=shares))

    def _some(self, share: float) -> Array:
        """A random part of the rows, which never has the plain ones."""
        some = self._random.random(self._jumps.shape) < share
        some[PLAIN, :] = False
        return some


@kernel
def fly(
    world: World,
    physics: Physics,
    table: Array2[Byte],
    rows: Array1[Long],
    leads: Array1[Long],
    players: Array1[Player],
    bouncing: Array1[Player],
    outcomes: Array1[Byte],
) -> float:
    """Play a row of the table on each player, to a touchdown, a key or the end of the life.

    All of a row's changes but the first come sooner by its lead, in frames.
    `bouncing` receives each at its first bounce, if it has one.
    Returns the longest cycle, in seconds, of the moving things whose paths were met; or 0.
    """
    level, cycle, last = world.levels[0], 0.0, table.shape[1] - 1
    for index in range(len(players)):
        player, outcome = players[index], RUNNING
        start, keys = player.frame, player.keys
        for frame in range(last + 1):
            action = table[rows[index], min(max(frame + leads[index], 0), last) if frame else 0]
            outcome = advance_frame(player, physics, world, level, int(action))
            if level.motion_stop > level.motion_first and player.frame % 2:
                cycle = max(cycle, _cycle_met(player, physics, world))
            if player.bounced_frame == player.frame and bouncing[index].frame == start:
                bouncing[index] = player
            has_arrived = player.landed_frame > start or player.keys != keys
            never_left = player.frame - start > physics.fps / 2
            if outcome != RUNNING or (player.grounded and (has_arrived or never_left)):
                break
        outcomes[index] = outcome
    return cycle


@inlined
def _cycle_met(player: Player, physics: Physics, world: World) -> float:
    left, top, right, bottom = body(player, physics)
    around, cycle = (left - 1, top - 1, right + 1, bottom + 1), 0.0
    for entry in nearby(world, world.levels[0], *around):
        box = world.boxes[world.entries[entry]]
        is_met = box.motion >= 0 and overlap(around, (box.left, box.top, box.right, box.bottom))
        if is_met and not is_gone(player, box):
            cycle = max(cycle, world.motions[box.motion].cycle)
    return cycle
