"""A proof that there is no route: even the most generous jumps link no ledge to the goal."""

import copy
from collections import defaultdict
from collections.abc import Iterator, Set

import numpy as np

from platform_env.levels.model import MAX_KEY_NAMES
from platform_env.sim.records import Array, Edges
from platform_env.sim.world.kinds import CHECKPOINT, GOAL, HAZARD, KEY, PICKUP
from platform_env.solver.budget import Budget
from platform_env.solver.game import Game
from platform_env.solver.proof import terrain
from platform_env.solver.proof.envelope import Envelope
from platform_env.solver.proof.launches import Launch, Speeds, launches
from platform_env.solver.proof.mechanics import not_understood
from platform_env.solver.proof.rooms import Room, Rooms

EVERYTHING = -1  # as bits
# The fields of Physics that are 0 without each of MOVES.
FIELDS_OF_MOVES = (
    ("jump_speed", "run_jump_bonus"),
    ("air_jumps",),
    ("dashes",),
    ("wall_jump_speed",),
)


class Bound:
    """Which ledges, springs, ladders and so on may be one flight from which. It errs towards yes.

    Enemies harm nobody, the clock is left out, and a moving box is all along its path at once.
    A door is open if its key is within reach by any way at all, and so is a move with its pickup.
    Every goal is open. Where the last pickup wins, any that is needed does.
    """

    def __init__(self, game: Game, budget: Budget) -> None:
        self._budget, pickups = budget, game.world.pickups
        boxes, x, y = game.world.boxes, float(game.start["x"]), float(game.start["y"])
        self._spawn = (x, y, x, y)
        self._goals = set(_areas(game, boxes[boxes["kind"] == GOAL]))
        if game.level.collect:
            self._goals = set(_areas(game, boxes[pickups["box"][pickups["name"] >= 0]]))
        keys = boxes[boxes["kind"] == KEY]
        givers = pickups[pickups["gives"] >= 0]
        # What each area unlocks: a key's bit, or a move's, which come after those.
        self._unlocks = [
            *zip(_areas(game, keys), keys["number"].tolist(), strict=True),
            *zip(
                _areas(game, boxes[givers["box"]]),
                (MAX_KEY_NAMES + givers["gives"]).tolist(),
                strict=True,
            ),
        ]
        held, locked = 0, int(game.world.levels[0]["locked_moves"])
        self._allow_for(_without_moves(game, locked))
        self._divide(held)
        while self._envelopes and (more := self._unlocked()) & ~held:
            held |= more
            if locked & held >> MAX_KEY_NAMES:
                locked &= ~(held >> MAX_KEY_NAMES)
                self._allow_for(_without_moves(game, locked))
            self._divide(held)

    def _allow_for(self, game: Game) -> None:
        """Work out the flights of this game's moves."""
        self._game = game
        self._speeds = Speeds.of(game)
        self._jump = Launch(self._speeds.jump)
        self._launches: dict[Edges, set[Launch]] = defaultdict(set)
        for area, launch in launches(game, self._speeds):
            self._launches[area].add(launch)
        strange = not_understood(game.level, game.tuning)
        strange -= set() if game.physics["wall_jump_speed"] else {"wall_jump_speed"}
        self._envelopes = {} if strange else self._all_envelopes()

    def rules_out_the_goal(self) -> bool:
        """True is a proof; False says nothing."""
        return bool(self.rooms.meeting(self._spawn)) and not self.may_lead_on(self._spawn)

    def may_lead_on(
        self, start: Edges, targets: Set[Edges] = frozenset(), avoided: Set[Edges] = frozenset()
    ) -> bool:
        """To a goal or one of `targets`, in any number of flights."""
        return not self._envelopes or any(
            area in self._goals or area in targets for area in self._onward(start, avoided)
        )

    def _all_envelopes(self) -> dict[Launch, Envelope]:
        """Empty if any launch has none."""
        envelopes = {}
        for launch in {self._jump}.union(*self._launches.values()):
            self._budget.spend()
            if (envelope := Envelope.of(self._game, self._speeds, launch)) is None:
                return {}
            envelopes[launch] = envelope
        return envelopes

    def _divide(self, keys: int) -> None:
        """Cut the level into rooms, with the doors of these keys open."""
        game, keys = self._game, keys if self._envelopes else EVERYTHING
        walls = np.concatenate([terrain.walls(game, keys), _impassable_hazards(game, self._speeds)])
        self.rooms = Rooms(game, walls, terrain.floors(game), self._budget)
        self._standing = {self._spawn, *self.rooms.ledges}
        self._contents: dict[Room, list[Edges]] = defaultdict(list)
        for area in [*self._goals, *dict(self._unlocks), *self._launches, *self.rooms.ledges]:
            self._budget.spend()
            for room in self.rooms.meeting(area):
                self._contents[room].append(area)
        self._flights: dict[Edges, set[Edges]] = {}

    def _unlocked(self) -> int:
        missing = {area for area, _ in self._unlocks}
        for area in self._onward(self._spawn) if missing else ():
            missing.discard(area)
            if not missing:
                break
        return sum({1 << bit for area, bit in self._unlocks if area not in missing})

    def _onward(self, start: Edges, avoided: Set[Edges] = frozenset()) -> Iterator[Edges]:
        waiting, reached = [start], {start, *avoided}
        while waiting:
            self._budget.spend()
            origin = waiting.pop()
            if origin not in self._flights:
                ways = [*self._launches.get(origin, ()), *[self._jump] * (origin in self._standing)]
                self._flights[origin] = {
                    area
                    for launch in ways
                    for area in self._within_a_flight(origin, self._envelopes[launch])
                }
            new = self._flights[origin] - reached
            yield from new
            reached |= new
            waiting += new

    def _within_a_flight(self, origin: Edges, envelope: Envelope) -> Iterator[Edges]:
        borders = self.rooms.borders
        for room in _flown_through(origin, self.rooms, envelope, self._game.level.size[1]):
            for area in self._contents[room]:
                left, right = (
                    max(area[0], borders[room.strip]),
                    min(area[2], borders[room.strip + 1]),
                )
                if _highest(origin, envelope, left, right) <= min(area[3], room.bottom):
                    yield area


def _without_moves(game: Game, moves: int) -> Game:
    weaker = copy.copy(game)
    weaker.physics = game.physics.copy()
    for move, fields in enumerate(FIELDS_OF_MOVES):
        for field in fields if moves >> move & 1 else ():
            weaker.physics[field] = 0
    return weaker


def _impassable_hazards(game: Game, speeds: Speeds) -> Array:
    """Those that are as good as walls.

    The frame that kills may still get to a goal, a key or the like beyond the hazard. A move
    over slopes is bent, and only its chord is tested.
    """
    boxes, physics = game.world.boxes, game.physics
    hazards = boxes[(boxes["kind"] == HAZARD) & (boxes["motion"] < 0)]
    is_all_hurt = physics["hurt_width"] >= game.body[0] and physics["hurt_height"] >= game.body[1]
    if game.world.levels[0]["has_platforms"] or physics["hit_points"] > 1 or not is_all_hurt:
        hazards = hazards[:0]
    speed = max(speeds.sideways, speeds.dash, physics["wall_jump_push"])
    across = speed + physics["corner_correction"] + 1 + game.body[0]
    others = boxes[np.isin(boxes["kind"], (GOAL, KEY, CHECKPOINT, PICKUP)) | (boxes["slope"] != 0)]
    others = others[others["left"].argsort()]
    rightmost = np.maximum.accumulate(np.append(-np.inf, others["right"]))
    before = others["left"].searchsorted(hazards["right"] + across, side="right")
    return terrain.corner_areas(game, hazards[rightmost[before] < hazards["left"] - across])


def _areas(game: Game, boxes: Array) -> list[Edges]:
    return terrain.as_edges(terrain.corner_areas(game, boxes))


def _highest(origin: Edges, envelope: Envelope, left: float, right: float) -> float:
    """The least y that a jump from `origin` can have between those two x."""
    return origin[1] - envelope.height_at(max(left - origin[2], origin[0] - right, 0))


def _flown_through(origin: Edges, rooms: Rooms, envelope: Envelope, pit: float) -> Iterator[Room]:
    waiting = rooms.meeting(origin)
    seen = set(waiting)
    while waiting:
        room = waiting.pop()
        yield room
        for strip, border in ((room.strip - 1, room.strip), (room.strip + 1, room.strip + 1)):
            x = rooms.borders[border]
            top, bottom = max(room.top, _highest(origin, envelope, x, x)), min(room.bottom, pit + 1)
            for other in rooms.strips[strip] if 0 <= strip < len(rooms.strips) else ():
                if other not in seen and max(top, other.top) <= min(bottom, other.bottom):
                    seen.add(other)
                    waiting.append(other)
