"""Legs that lead on from a ledge when every delay is the mean: sampled, or found by the solver."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.expert import kernels
from platform_env.expert.planning.flights import PLAIN, Flights
from platform_env.expert.planning.ledges import NO_LEDGE, Ledges
from platform_env.expert.records import AHEAD_X, AT_GOAL, CLOCK, SINCE_LANDED
from platform_env.expert.rehearsal import Change, Draft, Rehearser, timeline
from platform_env.sim.actions import (
    DIRECTION,
    HOLDS_DASH,
    HOLDS_JUMP,
    MIRRORED,
    RUNNING_TOWARDS,
    VERTICAL,
)
from platform_env.sim.jit.compiling import without_dispatch
from platform_env.sim.records import RUNNING, WON, Array

SAMPLES, MORE_SAMPLES = 200, 600  # flights for each direction, at first and when trying harder
TRIED_FOR_EACH, TRIED_WITHOUT_JUMP = 8, 2  # of the legs that end alike
RUN_UP_SHARES = (0.35, 0.7)  # of the way back to the ledge's other end
LONGEST_RUN_UP_SECONDS, LONGEST_WAIT_SECONDS, WAIT_SECONDS = 1.5, 12.0, 0.2
STRETCH_TILES = 3  # where things move, arrivals this far apart on one ledge differ
PHASE_SECONDS = 0.5  # as do those this far apart in time

_fly = without_dispatch(kernels.fly)


class Start(NamedTuple):
    """Where a leg begins, with mean delays."""

    player: Any  # just before the first frame on which a new change can land
    action: int  # which is held until then
    row: int  # of the ledge, or NO_LEDGE for a spawn in the air
    arrival: int  # the frame on which it gets there


class End(NamedTuple):
    """What tells one arrival from another."""

    row: int  # NO_LEDGE at the goal
    direction: int = 0
    stretch: int = 0
    phase: int = 0


class Leg(NamedTuple):
    approach: Array  # an action for each frame, from the start's
    flight: Array  # likewise, after that
    player: Any  # as it arrives
    rank: float  # the lowest are tried


class _Approach(NamedTuple):
    actions: Array
    players: Array
    rows: Array
    take_offs: Array  # indices of `players`
    has_won: bool


class LegFinder:
    def __init__(self, rehearser: Rehearser, ledges: Ledges, flights: Flights) -> None:
        self._rehearser, self._ledges, self._game = rehearser, ledges, rehearser.game
        self._skip, self._lag, self._flights = rehearser.frame_skip, rehearser.lag, flights

    def sampled(self, start: Start, *, harder: bool) -> dict[End, list[Leg]]:
        """From running either way, or if `harder`, from taking a run-up or waiting first."""
        found: dict[End, list[Leg]] = defaultdict(list)
        random = np.random.default_rng(int(harder))
        for direction in (1, -1):
            run = self._approach(start, [(self._first_turn(start), direction)])
            approaches = [run, *self._other_approaches(start, direction, run)] if harder else [run]
            for approach in approaches:
                self._add_walks(found, start, approach)
            samples = MORE_SAMPLES if harder else SAMPLES
            self._add_flights(found, start, approaches, direction, samples, random)
        for legs in found.values():
            legs.sort(key=lambda leg: leg.rank)
            del legs[TRIED_FOR_EACH:]
        return found

    def along(self, start: Start, actions: Array) -> dict[End, list[Leg]]:
        """These actions as far as their first new ledge, and to their end."""
        trace = self._game.play(actions, start.player)
        players, found = trace.players, defaultdict(list)
        rows = self._ledges.under(players)
        is_new = (rows != NO_LEDGE) & (rows != start.row) & (players["frame"] > start.arrival)
        for index in {*np.flatnonzero(is_new)[:1].tolist(), len(players) - 1} - {0}:
            has_won = trace.won and index == len(players) - 1
            end = self._end(
                NO_LEDGE if has_won else rows[index], players[index], actions[index - 1]
            )
            found[end].append(Leg(actions[:index], actions[:0], players[index], 0.0))
        return found

    def draft(self, start: Start, end: End, leg: Leg) -> Draft:
        first, arrival = int(start.player["frame"]), int(leg.player["frame"])
        actions = np.concatenate([[start.action], leg.approach, leg.flight])
        landing = (np.flatnonzero(actions[1:] != actions[:-1])).tolist()
        has_clock = start.row != NO_LEDGE and self._ledges.surroundings[start.row].cycle > 0
        changes = [
            Change(first + at - self._lag, after, _cue_for(before, after, has_clock), 1)
            for at, (before, after) in ((at, actions[at : at + 2].tolist()) for at in landing)
        ]
        running = int(RUNNING_TOWARDS[DIRECTION[actions[-1]] + 1])
        if actions[-1] != running and end.row != NO_LEDGE:
            early = self._lag * bool(HOLDS_JUMP[actions[-1]] and self._game.physics["jump_repeats"])
            early = -self._lag if VERTICAL[actions[-1]] else early  # or a climb may stop short
            frame = max(arrival - early, first + (landing[-1] + self._skip if landing else 0))
            frame = self._on_step(start, frame) - self._lag
            changes.append(Change(frame, running, SINCE_LANDED, 1))
        origin = AT_GOAL if start.row == NO_LEDGE else self._ledges.table[[start.row]]
        return Draft(tuple(changes), np.append(origin, self._target(start, end, leg)), arrival)

    def _target(self, start: Start, end: End, leg: Leg) -> Array:
        if end.row == NO_LEDGE:
            return AT_GOAL
        target = self._ledges.table[[end.row]]
        if end.row == start.row:  # only the part that lies beyond counts
            x, heading = leg.player["x"], np.sign(leg.player["x"] - start.player["x"])
            target["left" if heading > 0 else "right"] = x - heading * self._stretch()
        return target

    def _first_turn(self, start: Start) -> int:
        return self._on_step(start, start.arrival)

    def _on_step(self, start: Start, frame: int) -> int:
        """The first frame from this one on which a change can land."""
        first = int(start.player["frame"])
        return first + max(-((first - frame) // self._skip), 0) * self._skip

    def _approach(self, start: Start, turns: Sequence[tuple[int, int]]) -> _Approach:
        """`turns` are (frame, direction). After the last, it runs to the ledge's end and on."""
        game, first, last = self._game, int(start.player["frame"]), turns[-1][0]
        length = 0.0
        if start.row != NO_LEDGE:
            ledge = self._ledges.table[start.row]
            length = (ledge["right"] - ledge["left"]) / max(game.physics["run_speed"], 1e-3)
        stop = min(last + int(1.2 * length) + 3 * game.fps, game.frame_limit)
        changes = [(frame, RUNNING_TOWARDS[direction + 1]) for frame, direction in turns]
        actions = timeline(changes, start.action, range(first, max(stop, first + 1)))
        players, outcome = game.play(actions, start.player)
        self._rehearser.work += len(players) + 1000
        alive = len(players) - (outcome != RUNNING)
        rows = np.full(len(players), NO_LEDGE)
        rows[:alive] = self._ledges.under(players[:alive])
        footing = (players["grounded"] | (players["coyote_left"] > 0))[:alive]
        footing &= ((rows == start.row) | (rows == NO_LEDGE))[:alive]
        begin = max(start.arrival - first, 0)
        stop = begin + int(np.append(footing[begin:], False).argmin())
        take_offs = np.arange(last - first, stop, self._skip)
        # Once it is up against a wall, more frames give nothing new unless something moves.
        earlier = np.maximum(take_offs - 3 * self._lag - self._skip, 0)
        is_stuck = (players["x"][take_offs] == players["x"][earlier]) & (earlier > last - first)
        take_offs = take_offs[~is_stuck] if start.row != NO_LEDGE else np.zeros(1, int)
        return _Approach(actions, players, rows, take_offs, outcome == WON)

    def _other_approaches(
        self, start: Start, direction: int, run: _Approach
    ) -> Iterator[_Approach]:
        if start.row == NO_LEDGE:
            return
        fps, turn = self._game.fps, self._first_turn(start)
        first = int(start.player["frame"])
        room = len(self._approach(start, [(turn, -direction)]).take_offs) * self._skip
        room = min(room, int(LONGEST_RUN_UP_SECONDS * fps))
        turns = {(turn, int(share * room)) for share in RUN_UP_SHARES}
        for early in (self._lag // 2, self._lag, 2 * self._lag):  # braking for the landing
            turns |= {
                (self._on_step(start, turn - early), early + extra) for extra in (0, room // 2)
            }
        for back, frames in sorted(turns):
            if frames >= self._lag:
                again = max(self._on_step(start, back + int(frames)), turn)
                yield self._approach(start, [(back, -direction), (again, direction)])
        cycle = min(self._ledges.surroundings[start.row].cycle, LONGEST_WAIT_SECONDS * fps)
        stride = max(round(WAIT_SECONDS * fps), int(cycle) // 24, self._skip)
        last = first + int(run.take_offs.max(initial=0))
        stops = sorted({turn, (turn + last) // 2, max(last - 4 * self._lag, turn)}) if cycle else ()
        for count, wait in enumerate(range(stride, int(cycle) + stride, stride)):
            for stop in (self._on_step(start, stop) for stop in stops[count % 2 :: 2]):
                turns_ = [(min(turn, stop), direction), (stop, 0)]
                yield self._approach(
                    start, [*turns_, (self._on_step(start, stop + wait), direction)]
                )

    def _add_walks(self, found: dict[End, list[Leg]], start: Start, approach: _Approach) -> None:
        """Arrivals with no button but a direction."""
        players, rows = approach.players, approach.rows
        is_new = (rows != NO_LEDGE) & (rows != start.row) & (players["frame"] > start.arrival)
        arrivals = np.flatnonzero(is_new)
        firsts = arrivals[np.sort(np.unique(rows[arrivals], return_index=True)[1])]
        ends = [(index, rows[index]) for index in firsts if index]
        ends += [(len(players) - 1, NO_LEDGE)] * approach.has_won
        for index, row in ends:
            leg = Leg(approach.actions[:index], approach.actions[:0], players[index], -2.0)
            found[self._end(row, players[index], approach.actions[index - 1])].append(leg)

    def _add_flights(
        self,
        found: dict[End, list[Leg]],
        start: Start,
        approaches: list[_Approach],
        direction: int,
        samples: int,
        random: np.random.Generator,
    ) -> None:
        """A plain jump from every frame of the first few approaches, and a sample of the rest."""
        approaches = [approach for approach in approaches if len(approach.take_offs)]
        if not approaches:
            return
        game, (jumps, drops) = self._game, self._flights
        counts = np.array([len(approach.take_offs) for approach in approaches])
        which = np.repeat(np.arange(len(approaches)), counts)
        frames = np.concatenate([approach.take_offs for approach in approaches])
        plain = np.arange(0, len(frames), 1 + len(frames) // (3 * samples))
        samples = min(samples, 8 * len(frames) + samples // 4)
        brinks = random.choice(np.cumsum(counts) - 1, samples // 10)
        anywhere = samples // 3 * (jumps.max() > RUNNING_TOWARDS.size * 2)  # ladders, or a dash
        picks = [plain, random.integers(len(frames), size=samples + anywhere), brinks]
        flights = np.concatenate(
            [
                np.broadcast_to(jumps[PLAIN], (len(plain), jumps.shape[1])),
                jumps[random.integers(len(jumps), size=samples)],
                drops[random.integers(len(drops), size=anywhere + len(brinks))],
            ]
        )
        flights = flights if direction > 0 else _MIRRORED[flights]
        picked = np.concatenate(picks)
        which, frames = which[picked], frames[picked]
        starts = np.concatenate([each.players[each.take_offs] for each in approaches])[picked]
        players, outcomes = starts.copy(), np.empty(len(picked), np.int8)
        _fly(game.world, game.physics, players, flights, outcomes)
        lengths = players["frame"] - starts["frame"]
        self._rehearser.work += int(lengths.sum()) + 10 * len(picked)

        rows, lives = np.full(len(picked), NO_LEDGE), outcomes == RUNNING
        rows[lives] = self._ledges.under(players[lives])
        is_new = (rows != NO_LEDGE) & (rows != start.row)
        if start.row != NO_LEDGE and self._ledges.surroundings[start.row].cycle:
            is_new |= (rows == start.row) & (abs(players["x"] - starts["x"]) > self._stretch() / 2)
        useful = np.flatnonzero(
            (is_new | (outcomes == WON)) & (players["frame"] < game.frame_limit)
        )
        last = flights[useful, lengths[useful] - 1]
        ends = self._ends(rows[useful], players[useful], last)
        groups = np.unique(ends, axis=0, return_inverse=True)
        for group, end in enumerate(groups[0].tolist()):
            members = useful[groups[1].ravel() == group]
            ranks = [
                (-1.0 - 0.1 * each, at) for each, at in _middles(members[members < len(plain)])
            ]
            has_jumped = players["jumped_frame"][members] > starts["frame"][members]
            others = members[has_jumped & (members >= len(plain))]
            ranks += [(random.random(), at) for at in others[:TRIED_FOR_EACH]]
            ranks += [(-1.5, at) for at in members[~has_jumped][:TRIED_WITHOUT_JUMP]]
            for rank, at in ranks:
                approach = approaches[which[at]].actions[: frames[at]]
                found[End(*end)].append(
                    Leg(approach, flights[at, : lengths[at]], players[at], rank)
                )

    def _end(self, row: int, player: Any, action: int) -> End:
        players = np.array([player])
        return End(*self._ends(np.array([row]), players, np.array([action]))[0].tolist())

    def _ends(self, rows: Array, players: Array, actions: Array) -> Array:
        """(arrivals, the fields of End)."""
        moves = np.array([each.cycle > 0 for each in self._ledges.surroundings] + [False])[rows]
        stretches = players["x"] // self._stretch() * moves
        phases = players["frame"] // round(PHASE_SECONDS * self._game.fps + 0.5) * moves
        directions = DIRECTION[actions] * (rows != NO_LEDGE)
        return np.stack([rows, directions, stretches, phases], axis=1).astype(int)

    def _stretch(self) -> float:
        return float(STRETCH_TILES * self._game.physics["tile_size"])


_MIRRORED = MIRRORED.astype(np.int8)


def _middles(indices: Array) -> list[tuple[float, int]]:
    """The length, as a share of the longest, and the middle of the three longest unbroken runs."""
    runs = np.split(indices, np.flatnonzero(np.diff(indices) > 1) + 1) if len(indices) else []
    runs = sorted(runs, key=len, reverse=True)[:3]
    return [(len(run) / len(runs[0]), int(run[(len(run) - 1) // 2])) for run in runs]


def _cue_for(before: int, after: int, has_clock: bool) -> int:
    """A first choice, which refining may change."""
    presses = (HOLDS_JUMP[after] > HOLDS_JUMP[before]) | (HOLDS_DASH[after] > HOLDS_DASH[before])
    if has_clock and before == RUNNING_TOWARDS[1]:
        return CLOCK
    return AHEAD_X if presses or DIRECTION[after] != DIRECTION[before] else SINCE_LANDED
