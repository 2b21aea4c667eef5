"""The nearest miss: how close the player came to the goal, or to something on the way there."""

import math
from collections.abc import Iterator
from itertools import compress
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from platform_env.sim.records import Array
from platform_env.sim.world.kinds import GOAL, HAZARD, KEY, LADDER, SPRING
from platform_env.solver.budget import PYTHON_STEP, Budget
from platform_env.solver.diagnosis.reachability import Reachability, States
from platform_env.solver.diagnosis.sight import Sight
from platform_env.solver.game import Game
from platform_env.solver.proof.bound import Bound
from platform_env.solver.proof.terrain import SLACK, as_edges, corner_areas, ramps
from platform_env.solver.search.best_first import Search, Waypoint
from platform_env.solver.search.records import PLACE_WAYPOINT
from platform_env.solver.solution import Miss

NEAR_TILES = 8  # a ledge farther off than this is no near miss
ABOVE_TILES = 2  # a fall that ends on a hazard this far above a ledge still misses that ledge
STATES_A_FRAME = 20  # that NumPy goes through in the time of one frame
MOST_GOALS = 64  # measured against each search; the nearest to its furthest place

# Of a hazard, it is the top that the player has to clear.
What: TypeAlias = Literal["goal", "ledge", "hazard", "key", "spring", "ladder"]
THINGS: dict[int, What] = {KEY: "key", SPRING: "spring", LADDER: "ladder"}  # to be touched


class Target(NamedTuple):
    what: What
    row: int  # among the goals, the ledges, the hazards or the things


ANY_GOAL = Target("goal", -1)


class Attempt(NamedTuple):
    miss: Miss
    target: Target
    actions: Array  # from the spawn to the closest point


class _Offsets(NamedTuple):
    """From some of a search's states to a target."""

    rows: Array
    dx: Array
    dy: Array
    floor: float = -math.inf  # the y to which the body must then be free to drop


class Misses:
    def __init__(
        self, game: Game, bound: Bound, reachability: Reachability, budget: Budget
    ) -> None:
        self._game, self._bound, self._budget = game, bound, budget
        self._reachability = reachability
        still = game.world.boxes[game.world.boxes["motion"] < 0]
        goals = corner_areas(game, still[still["kind"] == GOAL])
        # Only where the body fits, or the foot of a wall would be next to the goal on top of it.
        parts = [part for goal in goals.tolist() for part in bound.rooms.free_parts(goal)]
        self._goals = np.array(parts).reshape(-1, 4)
        self._ledges = np.array(bound.rooms.ledges).reshape(-1, 4)
        self._hazards = corner_areas(game, still[still["kind"] == HAZARD])
        self._things = still[np.isin(still["kind"], list(THINGS))]
        self._thing_areas, self._ramps = corner_areas(game, self._things), ramps(game)
        self._thing_distances = _distances_to_goal(game, self._thing_areas)
        self._touched = np.zeros(len(self._things), bool)
        self._walked = np.zeros(len(self._ramps), bool)
        self._ledge_distances = _distances_to_goal(game, self._ledges)
        self._hazard_distances = _distances_to_goal(game, self._hazards)
        self._stood_on = np.zeros(len(self._ledges), bool)
        self._passed = np.zeros(len(self._hazards), bool)  # over or under
        self._near = NEAR_TILES * game.level.tile_size
        self.closest: Attempt | None = None

    def add(self, search: Search, states: States, beginning: Array) -> None:
        """`beginning` leads from the spawn to the search's root."""
        self._note_ledges(states.x[states.grounded], states.y[states.grounded])
        self._note_ramps(states.x[states.grounded], states.y[states.grounded])
        self._note_hazards(states.x, states.y)
        self._note_things(states)
        self._sight = Sight(self._game, self._reachability.keys)
        if self.closest and not self._leads_on(self.closest.target):
            self.closest = None
        # A miss is at least as long as it would be if nothing stood in the way.
        at_least = [(self._shortest(target, states), target) for target in self._targets(states)]
        for pixels, target in sorted(at_least):
            if pixels >= self._to_beat:
                break
            if self._leads_on(target):
                self._measure(target, search, states, beginning)

    def waypoint_at(self, target: Target) -> Waypoint:
        limit = self._game.frame_limit
        if target.what != "ledge":
            return Waypoint(deadline=limit)
        left, y, right, _ = self._ledges[target.row]
        radius = (right - left) / 2 + SLACK
        return Waypoint((left + right) / 2, y, radius, -1, limit, PLACE_WAYPOINT)

    @property
    def _to_beat(self) -> float:
        return self.closest.miss.pixels if self.closest else math.inf

    def _note_ledges(self, x: Array, y: Array) -> None:
        for ledge, heights in self._heights_along(self._ledges, ~self._stood_on, x, y, 2 * SLACK):
            self._stood_on[ledge] = (abs(heights) < SLACK).any()

    def _note_ramps(self, x: Array, y: Array) -> None:
        """A ledge that a walked slope leads onto counts as stood on, however briefly it was."""
        left, height, right, _ = self._ledges.T
        for row, heights in self._heights_along(self._ramps, ~self._walked, x, y, 0.0):
            ramp = self._ramps[row]
            if ((heights >= 0) & (heights <= ramp[3] - ramp[1])).any():
                self._walked[row] = True
                is_level = (ramp[1] <= height) & (height <= ramp[3])
                self._stood_on |= is_level & (left <= ramp[2]) & (ramp[0] <= right)

    def _note_things(self, states: States) -> None:
        """A spring is left at once, so states are seldom in it: one a tile away counts."""
        areas, is_key = self._thing_areas, self._things["kind"] == KEY
        self._touched[is_key] = (
            self._reachability.keys >> self._things["number"][is_key].astype(int) & 1
        )
        margins = self._game.level.tile_size * (self._things["kind"] == SPRING)
        untouched = ~self._touched & ~is_key
        for row, heights in self._heights_along(areas, untouched, states.x, states.y, 0.0):
            depth = areas[row, 3] - areas[row, 1]
            self._touched[row] = ((heights >= -margins[row]) & (heights < depth)).any()

    def _note_hazards(self, x: Array, y: Array) -> None:
        for hazard, heights in self._heights_along(self._hazards, ~self._passed, x, y, 0.0):
            self._passed[hazard] = (abs(heights) < self._near).any()

    def _heights_along(
        self, areas: Array, wanted: Array, x: Array, y: Array, margin: float
    ) -> Iterator[tuple[int, Array]]:
        """For each wanted area, how far below its top the states between its sides are."""
        firsts, stops = x.searchsorted(areas[:, 0] - margin), x.searchsorted(areas[:, 2] + margin)
        for row in np.flatnonzero(wanted & (firsts < stops)).tolist():
            self._budget.spend()
            yield row, y[firsts[row] : stops[row]] - areas[row, 1]

    def _targets(self, states: States) -> Iterator[Target]:
        furthest = self._reachability.furthest
        distances = np.hypot(*(self._goals[:, :2] - (furthest.x, furthest.y)).T)
        yield from (Target("goal", row) for row in distances.argsort()[:MOST_GOALS].tolist())
        low, high = states.x[0] - self._near, states.x[-1] + self._near
        ledges = ~self._stood_on & (self._ledges[:, 2] > low) & (self._ledges[:, 0] < high)
        yield from (Target("ledge", row) for row in np.flatnonzero(ledges).tolist())
        hazards = ~self._passed & (self._hazards[:, 2] > low) & (self._hazards[:, 0] < high)
        yield from (Target("hazard", row) for row in np.flatnonzero(hazards).tolist())
        areas, kinds = self._thing_areas, self._things["kind"]
        things = ~self._touched & (areas[:, 2] > low) & (areas[:, 0] < high)
        yield from (Target(THINGS[kinds[row]], row) for row in np.flatnonzero(things).tolist())

    def _leads_on(self, target: Target) -> bool:
        """Whether it is nearer the goal than any ledge stood on, or may lead to one that is."""
        what, row = target
        to_beat = self._reachability.furthest.distance_to_goal
        if what == "goal":
            return True
        if what == "hazard":
            return bool(not self._passed[row] and self._hazard_distances[row] < to_beat)
        if what == "key":
            return not self._touched[row]
        ledges, things = self._bound.rooms.ledges, as_edges(self._thing_areas)
        area, is_done, distance = (
            (ledges[row], self._stood_on[row], self._ledge_distances[row])
            if what == "ledge"
            else (things[row], self._touched[row], self._thing_distances[row])
        )
        if is_done or distance < to_beat:
            return not is_done
        targets = set(compress(ledges, self._ledge_distances < to_beat))
        targets |= set(compress(things, ~self._touched & (self._things["kind"] == KEY)))
        avoided = {*compress(ledges, self._stood_on), *compress(things, self._touched)}
        avoided |= set(as_edges(self._ramps[self._walked]))
        return self._bound.may_lead_on(area, targets, avoided)

    def _shortest(self, target: Target, states: States) -> float:
        offsets = self._offsets(target, states)
        return _rounded(np.hypot(offsets.dx, offsets.dy).min(initial=math.inf))

    def _measure(self, target: Target, search: Search, states: States, beginning: Array) -> None:
        rows, dx, dy, floor = self._offsets(target, states)
        best = self._sight.nearest(states.x[rows], states.y[rows], dx, dy, floor)
        if best >= 0 and (pixels := _rounded(math.hypot(dx[best], dy[best]))) < self._to_beat:
            feet = self._game.feet(states.x[rows[best]], states.y[rows[best]])
            miss = Miss(pixels, target.what, *feet, _rounded(dx[best]), _rounded(dy[best]))
            actions = np.concatenate([beginning, search.actions(int(states.nodes[rows[best]]))])
            # All parts of all goals are one thing to try for.
            self.closest = Attempt(miss, ANY_GOAL if target.what == "goal" else target, actions)

    def _offsets(self, target: Target, states: States) -> _Offsets:
        self._budget.spend(PYTHON_STEP + len(states.x) // STATES_A_FRAME)
        x, y, tile = states.x, states.y, self._game.level.tile_size
        if target.what not in ("hazard", "ledge"):
            areas = self._goals if target.what == "goal" else self._thing_areas
            left, top, right, bottom = areas[target.row]
            return _Offsets(np.arange(len(x)), x.clip(left, right) - x, y.clip(top, bottom) - y)
        if target.what == "hazard":
            left, top, right, _ = self._hazards[target.row]
            beside = np.arange(*x.searchsorted((left - tile / 2, right + tile / 2)))
            rows = beside[(y[beside] > top) & (y[beside] < top + self._near)]
            return _Offsets(rows, np.zeros(len(rows)), top - y[rows])
        left, height, right, _ = self._ledges[target.row]
        rows = np.arange(*x.searchsorted((left - self._near, right + self._near)))
        dx, below = x[rows].clip(left - SLACK, right + SLACK) - x[rows], y[rows] - height
        vy = states.vy[rows]
        counts = (below >= 0) | ((below > -ABOVE_TILES * tile) & (vy > 0) & (dx != 0))
        # A frame moves sideways first, so a fall passes the ledge at its x after the move.
        dy = np.minimum(vy.clip(0) - below, 0)
        return _Offsets(rows[counts], dx[counts], dy[counts], float(height))


def _distances_to_goal(game: Game, areas: Array) -> Array:
    """From the top of each area."""
    left, y, right, _ = areas.T
    along = [game.distance_to_goal(left + (right - left) * share, y) for share in (0.02, 0.5, 0.98)]
    return np.asarray(np.min(along, axis=0))


def _rounded(pixels: float) -> float:
    return round(float(pixels), 4) + 0.0  # never -0.0
