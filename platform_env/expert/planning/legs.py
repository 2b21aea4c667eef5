"""Candidates for the next leg: from sampled flights, and from the solver."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from platform_env.expert.planning.approaches import Approach, Approaches, Start
from platform_env.expert.planning.flights import DROPS, JUMPS, PLAIN, Flights, fly
from platform_env.expert.planning.places import GOAL, Guide, Place
from platform_env.expert.records import (
    AHEAD_X,
    BOUNCE,
    CLOCK,
    NO_LEDGE,
    NOWHERE,
    SINCE_LANDED,
    SINCE_TOUCHDOWN,
    Change,
    joined,
    new_ledge,
)
from platform_env.expert.rehearsal import Draft, Rehearser
from platform_env.expert.settings import Settings
from platform_env.sim.actions import (
    DIRECTION,
    HOLDS_DASH,
    HOLDS_JUMP,
    NOTHING,
    RUNNING_TOWARDS,
    VERTICAL,
)
from platform_env.sim.records import RUNNING, WON, Array
from platform_env.solver.budget import PYTHON_STEP, OutOfBudgetError
from platform_env.solver.search import resolutions
from platform_env.solver.search.best_first import Waypoint, search
from platform_env.solver.search.records import PLACE_WAYPOINT

# Ranks. The plainest legs go first, and the others follow in their random order, from 0 to 1.
KNOWN, WALK, DROP, PLAIN_JUMP = -4.0, -3.0, -2.0, -1.0
MOST_PLAIN = 3  # of each of those kinds, among legs that end alike
# Of a take-off and of the changes after it, in standard deviations.
MISTIMINGS = ((1, 0), (-1, 0), (0, 1.3), (0, -1.3), (2, -0.5), (-2, 0.5), (0.5, 2.3), (-0.5, -2.3))


class Leg(NamedTuple):
    place: Place  # where it ends
    direction: int  # which is then held
    rank: float
    draft: Callable[[], Draft | None]
    least_risk: float = 0.0  # that any leg between the same ledges has, if that is known


class _Flown(NamedTuple):
    """Each field has a row for each flight."""

    approaches: Array  # indices
    take_offs: Array  # indices of that approach's players
    flights: Array  # rows of the table
    leads: Array  # frames by which the changes after its take-off come early
    starts: Array  # PLAYER
    ends: Array


class Legs:
    def __init__(self, rehearser: Rehearser, guide: Guide, settings: Settings, seed: int) -> None:
        self._game, self._budget, self._guide = rehearser.game, rehearser.budget, guide
        self._skip, self._lag = rehearser.frame_skip, rehearser.lag
        self._settings, self._seed, self._timing = settings, seed, rehearser.timing
        self._approaches = Approaches(rehearser, guide)
        self._flights = Flights.sample(self._game, self._skip, seed)
        self._cycles: dict[Place, float] = {}

    def cycle(self, start: Start) -> float:
        """The longest, in seconds, of the moving things that can be met from here; or 0.

        Only where there is one may the expert wait or go by the clock, so scenery changes nothing.
        """
        if start.place not in self._cycles and len(self._game.world.motions):
            cycles, random = [0.0], np.random.default_rng(0)
            for direction in self._guide.ways:
                run = self._approaches.run(start, direction)
                run = run._replace(take_offs=np.append(run.take_offs, 0))
                flown = self._picked(start, [run], self._settings.probes, random)
                cycles.append(self._fly(flown, direction)[2])
            self._cycles[start.place] = max(cycles)
        return self._cycles.get(start.place, 0.0)

    def walk(self, start: Start, direction: int) -> list[Leg]:
        """Half the horizon along a long ledge, where the route does. That keeps each leg short."""
        run, guide = self._approaches.run(start, direction), self._guide
        if start.is_airborne or len(run.take_offs) < self._approaches.horizon // self._skip:
            return []
        middle, end = run.take_offs[[len(run.take_offs) // 2, -1]]
        here, beyond = (guide.place_of(start.place.row, x) for x in run.players["x"][[middle, end]])
        if guide.seconds_left(beyond) >= guide.seconds_left(here):
            return []
        target = guide.ledges.table[[start.place.row]]
        target["left" if direction > 0 else "right"] = run.players["x"][middle]
        guide.ledges.require_pickups(target, run.players[middle])
        arrival = start.frame + int(middle)
        draft = self._draft(start, run.actions[:middle], target, arrival)
        return [Leg(here, direction, WALK, lambda: draft)]

    def sampled(self, start: Start, direction: int, batch: int) -> list[Leg]:
        """From a run in batch 0, and in later ones from run-ups and waits too."""
        random = np.random.default_rng([self._seed, batch])
        approaches = [self._approaches.run(start, direction)]
        if batch:
            approaches += self._approaches.run_ups(start, direction)
        if batch and not start.is_airborne and (cycle := self.cycle(start)):
            shares = (np.arange(self._settings.waits) + random.random()) / self._settings.waits
            approaches += self._approaches.waits(start, direction, cycle, shares)
        legs = [leg for each in approaches for leg in self._runs_on(start, each)]
        if approaches := [each for each in approaches if len(each.take_offs)]:
            count = self._settings.flights if batch else self._settings.first_flights
            flown = self._picked(start, approaches, count, random)
            outcomes, bouncing, _ = self._fly(flown, direction)
            legs += self._landings(start, approaches, direction, flown, outcomes, batch > 0)
            if (bouncing["frame"] > flown.starts["frame"]).any():
                flown = flown._replace(ends=bouncing)
                outcomes = np.full_like(outcomes, RUNNING)
                legs += self._landings(start, approaches, direction, flown, outcomes, False)
        return legs

    def solved(self, start: Start, detail: resolutions.Detail, nodes: int) -> list[Leg]:
        """The solver's way to where the route next lands, and its part up to the first ledge."""
        game, guide = self._game, self._guide
        frames = self._approaches.on_step(start, start.arrival) - start.frame
        coasting = np.full(frames, start.action, np.int8)
        waypoint = Waypoint(deadline=game.frame_limit)
        if (landing := guide.next_landing(start.place)) is not None:
            motion, left, top = game.platform_under(landing)
            radius = float(max(game.physics["width"], game.physics["run_speed"]))
            x, y = landing["x"] - left, landing["y"] - top
            waypoint = Waypoint(x, y, radius, motion, game.frame_limit, PLACE_WAYPOINT)
            waypoint = waypoint._replace(stops=int(game.stops_made(landing)))
        try:
            found = search(
                game,
                self._budget,
                resolutions.resolution_of(detail, game.physics, self._skip),
                start=game.play(coasting, start.player).players[-1],
                waypoints=[waypoint],
                max_nodes=nodes,
            )
        except OutOfBudgetError:  # other legs need less memory, and work ends again at once
            return []
        if not found.found:
            return []
        actions = np.append(coasting, found.actions())
        players, outcome = game.play(actions, start.player)
        rows = np.append(guide.ledges.under(players[:-1]), GOAL.row)
        if outcome != WON:
            rows[-1:] = guide.ledges.under(players[-1:])
        ends = {*self._arrivals(start, players, rows)[:1], len(players) - 1}
        return [
            self._leg(start, actions[:end], rows[end], players[end], 0.0)
            for end in sorted(ends)
            if end and rows[end] != NO_LEDGE
        ]

    def _runs_on(self, start: Start, approach: Approach) -> Iterator[Leg]:
        """With no button but a direction."""
        actions, players, rows, _, outcome = approach
        for end in self._arrivals(start, players, rows):
            yield self._leg(start, actions[:end], rows[end], players[end], WALK)
        if outcome == WON:
            yield self._leg(start, actions[: len(players) - 1], GOAL.row, players[-1], WALK)

    def _arrivals(self, start: Start, players: Array, rows: Array) -> list[int]:
        """The first index on each other ledge."""
        is_new = (rows >= 0) & (rows != start.place.row)
        indices = np.flatnonzero(is_new & (players["frame"] > max(start.arrival, start.frame)))
        return sorted(indices[np.unique(rows[indices], return_index=True)[1]].tolist())

    def _picked(
        self, start: Start, approaches: list[Approach], count: int, random: np.random.Generator
    ) -> _Flown:
        """The plain jumps from every take-off, or as many as `count`; then `count` at random."""
        sizes = np.array([len(each.take_offs) for each in approaches])
        lasts, total = np.cumsum(sizes) - 1, sizes.sum()
        plain = np.arange(0, total, 1 + total // count)
        which, kind = random.integers(len(sizes), size=count), random.random(count)
        back = random.integers(2 * self._lag // self._skip + 1, size=count)  # from the brink
        back = np.where(kind < self._settings.at_the_brink, back, random.integers(sizes[which]))
        back = back.clip(0, sizes[which] - 1)
        has_moves = self._flights.has_moves or start.is_airborne
        drops = random.random(count) < self._settings.dropping
        others = np.where(drops, random.integers(JUMPS, JUMPS + DROPS, count), 0)
        others += ~drops * random.integers(len(PLAIN), JUMPS, count)
        picks = np.concatenate([*[plain] * len(PLAIN), lasts[which] - back * (has_moves | ~drops)])
        starts = joined(*(each.players.take(each.take_offs) for each in approaches))
        return _Flown(
            np.repeat(np.arange(len(sizes)), sizes)[picks],
            np.concatenate([each.take_offs for each in approaches])[picks],
            np.append(np.repeat(PLAIN, len(plain)), others),
            np.zeros(len(picks), np.int64),
            starts.take(picks),
            starts.take(picks),
        )

    def _fly(self, flown: _Flown, direction: int) -> tuple[Array, Array, float]:
        """Moves its `ends`. Returns the outcomes, the players at a first bounce, and the cycle."""
        game, table = self._game, self._flights.towards(direction)
        outcomes, bouncing = np.empty(len(flown.ends), np.int8), joined(flown.starts)
        arrays = flown.flights, flown.leads, flown.ends, bouncing, outcomes
        cycle = fly(game.world, game.physics, table, *arrays)
        frames = flown.ends["frame"] - flown.starts["frame"]
        self._budget.spend(int(frames.sum()) + 10 * len(frames))
        return outcomes, bouncing, cycle

    def _landings(
        self,
        start: Start,
        approaches: list[Approach],
        direction: int,
        flown: _Flown,
        outcomes: Array,
        screens: bool,
    ) -> Iterator[Leg]:
        """The first few of the flights that end alike."""
        ends, table, guide = flown.ends, self._flights.towards(direction), self._guide
        lengths = ends["frame"] - flown.starts["frame"]
        rows = self._rows_reached(ends, outcomes)
        # A hop along the same ledge is of use only to outlive the run, where something moves.
        run_ends = np.array([each.players["frame"][-1] for each in approaches])[flown.approaches]
        outlives = (ends["frame"] > run_ends) & (self.cycle(start) > 0) & (not start.is_airborne)
        is_useful = (rows != NO_LEDGE) & ((rows != start.place.row) | outlives) & (lengths > 0)
        rows[~is_useful | (ends["frame"] >= self._game.frame_limit)] = NO_LEDGE

        ranks = np.where(flown.flights < len(PLAIN), np.inf, np.linspace(0, 1, len(rows)))
        windows = _windows(flown, rows)
        ranks[list(windows)] = PLAIN_JUMP
        ranks[(ends["jumped_frame"] <= flown.starts["frame"]) & (flown.flights >= JUMPS)] = DROP
        directions = DIRECTION[table[flown.flights, lengths - 1]]
        stretches = guide.stretches(rows, ends["x"])
        labels = np.stack([rows, stretches, directions, ranks.clip(max=0)])
        earlier = _earlier_alike(labels)
        if screens:
            is_sampled = (rows != NO_LEDGE) & (ranks >= 0) & (ranks < np.inf)
            some = np.flatnonzero(is_sampled)
            some = some[_earlier_alike(labels[:, some]) < self._settings.screened]
            survived = self._mistimings_survived(approaches, direction, flown, some, rows[some])
            ranks[is_sampled] += len(MISTIMINGS) + 1
            ranks[some] -= 1 + survived
            order = np.flatnonzero(ranks < np.inf)
            order = order[ranks[order].argsort(kind="stable")]
            earlier[order] = _earlier_alike(labels[:, order])
        is_among_first = earlier < np.where(ranks < 0, MOST_PLAIN, self._settings.drafts)
        for at in np.flatnonzero(is_among_first & (rows != NO_LEDGE) & (ranks < np.inf)).tolist():
            approach = approaches[flown.approaches[at]].actions[: flown.take_offs[at]]
            actions = np.concatenate([approach, table[flown.flights[at], : lengths[at]]])
            leg = self._leg(start, actions, rows[at], ends[at], ranks[at], stretches[at])
            if at in windows and self._is_at_full_stretch(start, approaches, flown, windows[at]):
                frames = len(windows[at]) * self._skip
                leg = leg._replace(least_risk=self._timing.chance_of_missing(frames))
            yield leg

    def _rows_reached(self, ends: Array, outcomes: Array) -> Array:
        rows, lives = np.where(outcomes == WON, GOAL.row, NO_LEDGE), outcomes == RUNNING
        rows[lives] = self._guide.ledges.under(ends.compress(lives))
        return rows

    def _mistimings_survived(
        self, approaches: list[Approach], direction: int, flown: _Flown, some: Array, rows: Array
    ) -> Array:
        """For those flights, how many of MISTIMINGS still lead to their rows, until two don't."""
        sizes = np.array([len(each.players) for each in approaches])
        players, firsts = joined(*(each.players for each in approaches)), sizes.cumsum() - sizes
        survived = np.zeros(len(some), int)
        for tried, errors in enumerate(MISTIMINGS):
            press, rest = (round(error * max(self._timing.error, 1)) for error in errors)
            left = np.flatnonzero(survived >= tried - 1)
            which, take_offs = flown.approaches[some[left]], flown.take_offs[some[left]]
            moved = (take_offs + press).clip(0, sizes[which] - 1)
            starts = players.take(firsts[which] + moved)
            flights, leads = flown.flights[some[left]], moved - take_offs - rest
            again = _Flown(which, moved, flights, leads, starts, joined(starts))
            outcomes = self._fly(again, direction)[0]
            survived[left] += self._rows_reached(again.ends, outcomes) == rows[left]
        return survived

    def _is_at_full_stretch(
        self, start: Start, approaches: list[Approach], flown: _Flown, window: range
    ) -> bool:
        """A plain jump from a full run that works up to the brink. No steering can widen that."""
        take_offs = approaches[flown.approaches[window[0]]].take_offs
        first, last = flown.take_offs[[window[0], window[-1]]]
        is_whole = (
            take_offs[0] < first
            and last == take_offs[-1]
            and last - first < len(window) * self._skip
        )
        speeds = abs(flown.starts["vx"][window])
        is_running = (speeds >= self._game.physics["run_speed"] * (1 - 1e-3)).all()
        return bool(is_whole and is_running and not (self._flights.has_moves or self.cycle(start)))

    def _leg(
        self,
        start: Start,
        actions: Array,
        row: int,
        end: Any,
        rank: float,
        stretch: int | None = None,
    ) -> Leg:
        """`end` is the player after those actions. Most legs are never drafted."""
        self._budget.spend(PYTHON_STEP // 2)
        x = float(end["x"])
        place = self._guide.place_of(row, x) if stretch is None else Place(int(row), int(stretch))
        draft = partial(self._draft_to, start, actions, place.row, end.copy())
        return Leg(place, int(DIRECTION[actions[-1]]), float(rank), draft)

    def _draft_to(self, start: Start, actions: Array, row: int, end: Any) -> Draft:
        ledges = self._guide.ledges
        target = new_ledge(NOWHERE) if row == GOAL.row else ledges.table[[row]]
        if target["motion"][0] == BOUNCE:
            target = ledges.bounce_at(end["x"], end["y"], int(target["keys"][0]))
        ledges.require_pickups(target, end)
        target["by_landing"] = row == start.place.row
        return self._draft(start, actions, target, start.frame + len(actions))

    def _draft(self, start: Start, actions: Array, target: Array, arrival: int) -> Draft:
        held, has_clock = np.append(start.action, actions), self.cycle(start) > 0
        changes = [
            Change(start.frame + at - self._lag, after, _cue_for(before, after, has_clock))
            for at in np.flatnonzero(held[1:] != held[:-1]).tolist()
            for before, after in [held[at : at + 2].tolist()]
        ]
        running = int(RUNNING_TOWARDS[DIRECTION[held[-1]] + 1])
        if held[-1] != running and target["motion"][0] not in (NOWHERE, BOUNCE):
            # Jump is let go before the landing, and up after it, or a climb may stop short.
            frame = arrival + self._lag * (1 if VERTICAL[held[-1]] else -1)
            frame = max(frame, changes[-1].frame + self._lag + self._skip if changes else 0)
            frame = self._approaches.on_step(start, frame) - self._lag
            changes.append(Change(frame, running, SINCE_LANDED))
        return Draft(tuple(changes), joined(start.ledge, target), arrival)


def _earlier_alike(labels: Array) -> Array:
    """For each column, how many of those before it are equal to it."""
    order = np.lexsort(labels)
    places = np.arange(len(order))
    is_first = np.append(True, np.diff(labels[:, order]).any(axis=0))
    counts = np.empty_like(places)
    counts[order] = places - np.maximum.accumulate(places * is_first)
    return counts


def _windows(flown: _Flown, rows: Array) -> dict[int, range]:
    """Of the plain jumps, the unbroken runs of take-offs that lead to one ledge, by their middles.

    Only the longest few for each ledge are given.
    """
    count = int((flown.flights < len(PLAIN)).sum())
    labels = np.stack([rows, flown.approaches, flown.flights])[:, :count]
    firsts = np.flatnonzero(np.append(True, (labels[:, 1:] != labels[:, :-1]).any(axis=0)))
    lengths = np.diff(firsts, append=count)
    order = np.lexsort((-lengths, rows[firsts]))
    ledges = rows[firsts[order]]
    is_long = np.arange(len(order)) - ledges.searchsorted(ledges) < MOST_PLAIN
    runs = (range(firsts[at], firsts[at] + lengths[at]) for at in order[is_long])
    return {run[(len(run) - 1) // 2]: run for run in runs}


def _cue_for(before: int, after: int, has_clock: bool) -> int:
    """A first choice, which refining may change."""
    if before == NOTHING:
        return CLOCK if has_clock else SINCE_TOUCHDOWN
    presses = (HOLDS_JUMP[after] > HOLDS_JUMP[before]) | (HOLDS_DASH[after] > HOLDS_DASH[before])
    return AHEAD_X if presses or DIRECTION[after] != DIRECTION[before] else SINCE_LANDED
