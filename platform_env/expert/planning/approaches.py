"""Ways along a ledge to a take-off, when every delay is the mean."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.expert.planning.places import Guide, Place
from platform_env.expert.records import NO_LEDGE
from platform_env.expert.rehearsal import Rehearser, timeline
from platform_env.sim.actions import DIRECTION, RUNNING_TOWARDS
from platform_env.sim.records import RUNNING, Array
from platform_env.solver.budget import PYTHON_STEP

HORIZON_SECONDS = 2.5, 20.0  # the least and the most for which a run's take-offs are tried
FALL_SECONDS = 1.5  # played beyond that, for a run that drops to another ledge
RUN_UP_SHARES, LONGEST_RUN_UP_SECONDS = (0.35, 0.7), 1.5  # of the way back to the ledge's end
WAIT_SECONDS = (math.inf, 3.0, 10.0, 3.0)  # the limits of waits in turn, within the longest cycle

Turns = Sequence[tuple[int, int]]  # (frame, direction)


class Start(NamedTuple):
    """Where a leg begins."""

    player: Any  # just before the first frame on which a new change may land
    action: int  # which is held until then
    place: Place
    ledge: Array  # LEDGE, of one row
    arrival: int  # the frame on which it gets there
    is_airborne: bool  # then it bounces, or it spawns in the air

    @property
    def frame(self) -> int:
        return int(self.player["frame"])


class Approach(NamedTuple):
    actions: Array  # one for each frame, from the start's
    players: Array  # before each of those, and after the last
    rows: Array  # of the ledge under each player
    take_offs: Array  # indices of `players`
    outcome: int


class Approaches:
    def __init__(self, rehearser: Rehearser, guide: Guide) -> None:
        self._game, self._ledges, self._budget = rehearser.game, guide.ledges, rehearser.budget
        self._skip, self._lag = rehearser.frame_skip, rehearser.lag
        physics, (least, most) = self._game.physics, HORIZON_SECONDS
        # Long enough for three jumps, and to cross three stretches.
        frames = max(6 * physics["apex_frames"], 3 * guide.stretch / (physics["run_speed"] + 1e-9))
        self.horizon = int(np.clip(frames, least * self._game.fps, most * self._game.fps))

    def run(self, start: Start, direction: int) -> Approach:
        """A player who has braked for the landing sees it before setting off."""
        has_braked = not DIRECTION[start.action] and start.arrival >= start.frame
        pause = (self._lag + self._skip) * (has_braked and not start.is_airborne)
        return self._along(start, [(start.arrival + pause, direction)])

    def run_ups(self, start: Start, direction: int) -> Iterator[Approach]:
        """After braking for the landing, or backing away from the edge."""
        if start.is_airborne:
            return
        arrival, lag = start.arrival, self._lag
        room = len(self._along(start, [(arrival, -direction)]).take_offs) * self._skip
        room = min(room, int(LONGEST_RUN_UP_SECONDS * self._game.fps))
        yield self._along(start, [(arrival, direction)])
        for share in RUN_UP_SHARES:
            if (back := int(share * room)) >= lag:
                yield self._along(start, [(arrival, -direction), (arrival + back, direction)])
        for turn in (arrival, arrival - lag):
            yield self._along(start, [(turn, 0), (arrival + lag + self._skip, direction)])
            for back in {lag, lag + room // 2}:
                yield self._along(start, [(turn, -direction), (turn + back, direction)])

    def waits(
        self, start: Start, direction: int, cycle: float, shares: Array
    ) -> Iterator[Approach]:
        """For each share, a wait of that much of the cycle: at once, halfway, or near the edge."""
        edge = start.frame + int(self.run(start, direction).take_offs.max(initial=0))
        last = max(edge - 4 * self._lag, start.arrival)
        stops = sorted({start.arrival, (start.arrival + last) // 2, last})
        for count, share in enumerate(shares.tolist()):
            seconds = min(cycle, WAIT_SECONDS[count % len(WAIT_SECONDS)])
            stop, wait = stops[count % len(stops)], round(share * seconds * self._game.fps)
            turns = [(start.arrival, direction), (stop, 0), (stop + max(wait, 1), direction)]
            yield self._along(start, turns)

    def on_step(self, start: Start, frame: int) -> int:
        """The first frame from this one on which a change can land."""
        return start.frame + max(-((start.frame - frame) // self._skip), 0) * self._skip

    def _along(self, start: Start, turns: Turns) -> Approach:
        """After the last turn, it runs to the ledge's end and on."""
        game, first = self._game, start.frame
        changes = [(self.on_step(start, frame), RUNNING_TOWARDS[way + 1]) for frame, way in turns]
        set_off = self.on_step(start, max(changes[-1][0], start.arrival)) - first
        stop = first + set_off + self.horizon + int(FALL_SECONDS * game.fps)
        actions = timeline(changes, start.action, range(first, min(stop, game.frame_limit)))
        players, outcome = game.play(actions, start.player)
        self._budget.spend(len(players) + 8 * PYTHON_STEP)
        alive = len(players) - (outcome != RUNNING)
        rows = np.full(len(players), NO_LEDGE)
        rows[:alive] = self._ledges.under(players[:alive])
        take_offs = self._take_offs(start, players[:alive], rows[:alive], set_off)
        return Approach(actions, players, rows, take_offs, outcome)

    def _take_offs(self, start: Start, players: Array, rows: Array, set_off: int) -> Array:
        if start.is_airborne:
            return np.arange(0, min(set_off + 1, len(players)), self._skip)
        footing = players["grounded"] | (players["coyote_left"] > 0)
        footing &= (rows == start.place.row) | (rows == NO_LEDGE)
        arrival = max(start.arrival - start.frame, 0)
        stop = arrival + int(np.append(footing[arrival:], False).argmin())
        take_offs = np.arange(set_off, min(stop, set_off + self.horizon, len(players)), self._skip)
        # Once it is up against a wall, more frames give nothing new.
        earlier = take_offs - 3 * self._lag - self._skip
        is_stuck = (earlier > set_off) & (players["x"][take_offs] == players["x"][earlier.clip(0)])
        return np.asarray(take_offs[~is_stuck])
