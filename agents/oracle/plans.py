"""Actions in one environment with timing error, whether or not they are taken.

It takes the solver's route as far as the next place to stand, and edits that for wide margins.
"""

import math
from typing import Any

import numpy as np

from platform_env.agents.oracle.margins import PRESENT, TARGET, Leg, Trial, improve
from platform_env.agents.oracle.routes import Routes
from platform_env.expert.copies import Timing
from platform_env.sim.actions import NOTHING, WITHOUT_JUMP
from platform_env.sim.batch import Batch
from platform_env.sim.records import PLAYER, RUNNING, WON, Array, dtype_of
from platform_env.sim.world.tours import have_taken

LEG = dtype_of(Leg)
FIRST_WORK, WORK_A_SECOND = 30_000, 60_000  # frames played: on a new plan, and as it is followed
PAUSES = (0.0, 0.3, 0.9)  # seconds
RISKY = 0.03  # a plan for which a pause is tried
WALK_SECONDS = 0.75  # a leg with no jump lasts this long, and ends at least as long before one
STANDING_SECONDS = 0.4  # for which a leg's end must be safe
SPARE_SECONDS = 3.0  # by which edits may lengthen a plan
SHORTFALL = 1 / 3  # of the way across, by which a leg may end short
LEEWAY_TILES = 1.5  # to either side of a leg's end, where that is on another floor


class Plans:
    def __init__(self, batch: Batch, env: int, routes: Routes, timing: Timing) -> None:
        self._batch, self._env, self._routes, self._game = batch, env, routes, routes.game
        self._skip, self._lag = timing.frame_skip, timing.lag
        self._leg = np.zeros(1, LEG)[0]
        self._leg["error"], self._leg["frame_skip"], self._leg["lag"] = timing
        self._players, self._coming = np.zeros(3, PLAYER), np.zeros(0, np.int8)
        self._plan = np.zeros(0, np.int8)  # empty without one
        self._state, self._frame, self._restores = b"", 0, -1  # as when it last answered
        self._action: int | None = None

    def action(self, state: bytes) -> int | None:
        """`state` is the key of the environment's player."""
        batch, env = self._batch, self._env
        frame, restores = int(batch.players["frame"][env]), int(batch.restore_counts[env])
        if (state, restores) == (self._state, self._restores):
            return self._action
        goes_on = (frame - self._skip, restores) == (self._frame, self._restores)
        self._state, self._frame, self._restores = state, frame, restores
        self._players[PRESENT] = batch.players[env]
        self._coming = batch.coming_actions(env, 2 * self._lag + 2 * self._skip).astype(np.int8)
        changes = np.flatnonzero(self._coming[:-1] != self._coming[1:])
        self._leg["queued"] = changes[-1] + 2 if len(changes) else 0
        self._action = int(self._plan[0]) if goes_on and self._follow() else self._begin()
        return self._action

    def _follow(self) -> bool:
        """Whether the rest of the plan still leads to its end, and isn't there yet."""
        if not len(self._plan):
            return False
        if self._leg["steps"] > 1:
            self._plan[:-1] = self._plan[1:]
            self._leg["steps"] -= 1
        self._improve(WORK_A_SECOND * self._skip // self._game.fps)
        return bool(self._leg["arrival"] > self._lag)

    def _begin(self) -> int | None:
        """Of the plans that go on at once or after a pause, the first safe one, or the safest."""
        # A late change that is still to land would hold back a new one.
        held = max(math.ceil((self._leg["queued"] - self._lag) / self._skip), 0)
        sent, drafts = self._coming[-1], []
        for seconds in PAUSES:
            pause = math.ceil(seconds * self._game.fps / self._skip)
            if self._draft(np.array([sent] * held + [NOTHING] * pause, np.int8)):
                drafts.append((self._leg.copy(), self._plan, self._players.copy()))
            if not drafts or drafts[-1][0]["risk"] <= RISKY:
                break
        if not drafts:
            return None
        self._leg, self._plan, self._players = min(drafts, key=lambda draft: draft[0]["risk"])
        return int(self._plan[0])

    def _draft(self, opening: Array) -> bool:
        """A plan that goes on after these steps. False if the solver finds no way."""
        game, self._plan = self._game, self._plan[:0]
        before = np.append(self._coming[: self._lag], opening.repeat(self._skip))
        before[: self._leg["queued"]] = self._coming[: self._leg["queued"]]
        players, outcome = game.play(before, self._players[PRESENT])
        if outcome == WON:
            actions, route = before[-1:], players[-2:]
        elif outcome == RUNNING and (found := self._routes.route(players[-1:])) is not None:
            actions, route = found, game.play(found, players[-1]).players
        else:
            return False
        end = self._end_of_leg(route)
        self._aim(route, end)
        steps = np.append(opening, actions[: end : self._skip])
        spare = math.ceil(SPARE_SECONDS * game.fps / self._skip)
        self._plan = np.append(steps, [WITHOUT_JUMP[steps[-1]]] * spare).astype(np.int8)
        self._leg["steps"], self._leg["stream"] = len(steps) + 1, 0
        self._improve(FIRST_WORK)
        return True

    def _end_of_leg(self, route: Array) -> int:
        """The first frame that is safe to stand on, somewhere new, after a flight or a walk."""
        game, tile = self._game, self._game.level.tile_size
        stands, walk = route["grounded"] | route["climbing"], round(WALK_SECONDS * game.fps)
        flights = np.append(np.flatnonzero(~stands), len(route))
        first = walk if flights[0] > 2 * walk else flights[0]
        is_new = (abs(route["x"] - route["x"][0]) >= tile) | self._is_unlike(route, route[0])
        waiting = [NOTHING] * round(STANDING_SECONDS * game.fps)
        for frame in first + np.flatnonzero((stands & is_new)[first:]):
            player = route[frame].copy()
            player["vx"] = player["buffer_left"] = 0
            if game.play(waiting, player).outcome == RUNNING:
                return int(frame)
        return len(route) - 1

    def _is_unlike(self, players: Array, start: Any) -> Array:
        """Whether each is on another floor, or has taken something."""
        world, level = self._game.world, self._game.level
        is_unlike = abs(players["y"] - start["y"]) > level.tile_size / 2
        if level.pickups:
            is_unlike |= (have_taken(world, 0, players) != have_taken(world, 0, start)).any(axis=-1)
        return np.asarray(is_unlike | (players["keys"] != start["keys"]))

    def _aim(self, route: Array, end: int) -> None:
        leg, tile = self._leg, self._game.level.tile_size
        self._players[TARGET] = target = route[end]
        across, leeway = target["x"] - route["x"][0], LEEWAY_TILES * tile
        short = max(SHORTFALL * abs(across), leeway * self._is_unlike(target, route[0]))
        beyond = max(short, 2 * leeway)
        leg["left"] = target["x"] - (short if across > 0 else beyond)
        leg["right"] = target["x"] + (beyond if across > 0 else short)
        leg["top"], leg["bottom"] = target["y"] - tile / 2, target["y"] + tile / 2
        if end == len(route) - 1:  # only a win will do
            leg["left"] = math.inf

    def _improve(self, work: int) -> None:
        game, draft = self._game, np.empty_like(self._plan)
        trial = Trial(self._players, self._coming, self._plan, draft, game.actions)
        improve(game.world, game.physics, self._leg, trial, work)
