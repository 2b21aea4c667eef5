"""Trying a draft of some legs on a cloud of copies of the player."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from platform_env.expert import kernels
from platform_env.expert.copies import Copies, Group, Timing
from platform_env.expert.records import (
    ARRIVED,
    DIED,
    ENDING,
    FOLLOWER,
    NEVER,
    NOWHERE,
    PACE,
    STEP,
    STUMBLED,
    Change,
    Changes,
    Cloud,
    joined,
    new_ledge,
)
from platform_env.sim.jit.compiling import without_dispatch
from platform_env.sim.records import EPISODE, PLAYER, RUNNING, WON, Array
from platform_env.sim.timing_error import EMPTY, QUEUE_FRAMES
from platform_env.solver.budget import PYTHON_STEP, Budget
from platform_env.solver.game import Game

SLACK_SECONDS, ROOM_SECONDS = 0.25, 0.15  # of a Pace, beyond what the delays need
LATE_SECONDS = 0.5  # by which a changed draft may arrive later than it did

_calibrate, _rehearse = without_dispatch(kernels.calibrate), without_dispatch(kernels.rehearse)


class Draft(NamedTuple):
    changes: Changes
    ledges: Array  # LEDGE: the one that it leaves, and where each leg ends
    arrival: int  # the frame on which it reaches the last, with mean delays


class Trial(NamedTuple):
    draft: Draft
    steps: Array  # STEP: the changes with their thresholds, and the last wait
    loss: float  # its risk, and a little for arriving without room


class Rehearser:
    def __init__(
        self, game: Game, timing: Timing, copies: Copies, budget: Budget, retry_share: float
    ) -> None:
        self.game, self.budget, self._copies = game, budget, copies
        self.timing, self.frame_skip, self.lag = timing, timing.frame_skip, timing.lag
        self._pace = pace_of(game, timing)
        self._pace["retry_share"] = retry_share
        self._arguments = game.world, game.physics, self._pace
        self._copy, self._nobody = empty_cloud(1), empty_cloud(0)
        self._endings = np.zeros(len(copies.delays), ENDING)
        self._orders = [
            np.arange(group != Group.ALL, len(copies.weights[group])) for group in Group
        ]

    def start(self, players: Array) -> Cloud:
        """Copies of these players, in turn, with no button down."""
        return cloud_of(players[np.arange(len(self._endings)) % len(players)])

    def calibrated(self, cloud: Cloud, draft: Draft) -> Array | None:
        """Its steps, or None if it fails even with mean delays."""
        rows = [(*change, 1, 0, 0.0) for change in draft.changes]
        return self._calibrated(cloud, np.array([*rows, _last_step(draft.ledges)], STEP), draft)

    def by_cues(self, cloud: Cloud, steps: Array, ledges: Array, arrival: int) -> Draft | None:
        """The draft that comes of following these steps' cues, if that arrives in time."""
        steps = joined(steps, np.array([_last_step(ledges)], STEP))
        followed = self._calibrated(cloud, steps, Draft((), ledges, arrival), by_cues=True)
        if followed is None:
            return None
        return Draft(changes_of(followed), ledges, int(followed["frame"][-1]))

    def trial(
        self, cloud: Cloud, draft: Draft, bound: float = math.inf, group: Group = Group.ROUGH
    ) -> Trial | None:
        """None if the loss is over `bound`, or if it fails even with mean delays."""
        steps = self.calibrated(cloud, draft) if bound >= 0 else None
        return None if steps is None else self.tried(cloud, draft, steps, bound, group)

    def tried(
        self, cloud: Cloud, draft: Draft, steps: Array, bound: float, group: Group
    ) -> Trial | None:
        """As `trial`, for a draft that is calibrated."""
        loss = self._play(cloud, self._nobody, steps, draft.ledges, bound, group)
        if loss > bound:
            return None
        draft = Draft(draft.changes[: len(steps) - 1], draft.ledges, int(steps["frame"][-1]))
        return Trial(draft, steps, loss)

    def endings(self, cloud: Cloud, steps: Array, ledges: Array) -> Array:
        """Of every copy."""
        self._play(cloud, self._nobody, steps, ledges, math.inf, Group.ALL)
        return self._endings.copy()

    def carried(self, cloud: Cloud, trial: Trial) -> tuple[Cloud, float]:
        """The copies for the next leg, and the risk. Those that arrive replace those that don't."""
        kept = empty_cloud(len(self._endings))
        kept.followers["step"] = -1
        self._play(cloud, kept, trial.steps, trial.draft.ledges, math.inf, Group.ALL)
        is_good = (kept.followers["step"] >= 0) & (self._endings["how"] == ARRIVED)
        rows = np.arange(len(is_good))
        for group in np.split(rows[1:].copy(), [len(self._orders[Group.CLUMSY])]):
            good, lost = group[is_good[group]], group[~is_good[group]]
            rows[lost] = np.resize(good, len(lost))  # copy 0, if none arrived
        survivors = Cloud(*(array.take(rows, axis=0) for array in kept))
        survivors.followers["leg"] = survivors.followers["leg"] == len(trial.draft.ledges)
        survivors.followers["step"], survivors.followers["strayed"] = 0, False
        return survivors, self.risk(self._endings)

    def coasted(self, cloud: Cloud, origin: Array, frames: int) -> Cloud:
        """Copies for the rough group, that many frames on with no change. Copy 0 stays behind."""
        count, ledges = len(self._copies.weights[Group.ROUGH]), joined(origin, new_ledge(NOWHERE))
        later = Cloud(*(each.take(np.arange(count), axis=0) for each in cloud))
        steps = np.array([_last_step(ledges)], STEP)
        kernels.coast(*self._arguments, later, self._copy, steps, ledges, frames)
        self.budget.spend(PYTHON_STEP + count * frames)
        return later

    def risk(self, endings: Array) -> float:
        weights, how = self._copies.weights[Group.ALL], endings["how"]
        died, stumbled = weights @ (how == DIED), weights @ (how == STUMBLED)
        return round(kernels.risk_of(died, stumbled, self._pace["retry_share"]), 12)

    def _calibrated(
        self, cloud: Cloud, steps: Array, draft: Draft, *, by_cues: bool = False
    ) -> Array | None:
        deadline, ledges = draft.arrival + round(LATE_SECONDS * self.game.fps), draft.ledges
        outcome = _calibrate(*self._arguments, cloud, self._copy, steps, ledges, deadline, by_cues)
        frames = self._copy.players["frame"].item() - cloud.players["frame"].item(0)
        self.budget.spend(PYTHON_STEP + frames)
        if outcome != (WON if ledges["motion"][-1] == NOWHERE else RUNNING):
            return None
        return steps[: self._copy.followers["step"].item() + 1]

    def _play(
        self, cloud: Cloud, kept: Cloud, steps: Array, ledges: Array, bound: float, group: Group
    ) -> float:
        copies = self._copies
        weights, order = copies.weights[group], self._orders[group]
        tables = (steps, ledges, copies.delays, weights, order, self._endings)
        loss, frames = _rehearse(*self._arguments, cloud, self._copy, kept, *tables, bound)
        self.budget.spend(PYTHON_STEP + frames)
        return loss


def pace_of(game: Game, timing: Timing) -> Any:
    _, skip, lag = timing
    pace = np.zeros(1, PACE)[0]
    pace["lag"], pace["frame_skip"], pace["frame_limit"] = lag, skip, game.frame_limit
    pace["slack"] = 3 * lag + 2 * skip + round(SLACK_SECONDS * game.fps)
    pace["room"] = lag + round(ROOM_SECONDS * game.fps)
    pace["lead"] = 3 * lag + skip
    return pace


def _last_step(ledges: Array) -> tuple[Any, ...]:
    """The fields of the Step that waits for the last of these."""
    return (*Change(0, 0, NEVER, len(ledges)), 1, 0, 0.0)


def changes_of(steps: Array) -> Changes:
    return tuple(map(Change._make, steps[list(Change._fields)][:-1].tolist()))


def timeline(changes: Iterable[tuple[int, int]], action: int, frames: range) -> Array:
    """The action on each of these frames, from (frame, action) changes that follow `action`."""
    starts, actions = zip((frames.start, action), *changes, strict=True)
    held = np.diff(np.clip([*starts, frames.stop], frames.start, max(frames.start, frames.stop)))
    return np.repeat(np.array(actions, np.int8), held)


def new_followers(players: Array) -> Array:
    followers = np.zeros(len(players), FOLLOWER)
    for field in ("start_frame", "sent_frame", "landed_frame", "arrived_frame"):
        followers[field] = players["frame"]
    followers["touchdown_frame"] = players["landed_frame"]
    return followers


def cloud_of(players: Array) -> Cloud:
    cloud = empty_cloud(len(players))
    cloud.players[:], cloud.followers[:] = players, new_followers(players)
    # Any error will do, since it only turns the queue on: the delays come from a table.
    cloud.episodes["timing_error"], cloud.episodes["last_due_frame"] = 1, -1
    return cloud


def empty_cloud(copies: int) -> Cloud:
    pending = np.full((copies, QUEUE_FRAMES), EMPTY, np.int8)
    players, followers, episodes = (np.zeros(copies, each) for each in (PLAYER, FOLLOWER, EPISODE))
    return Cloud(players, followers, episodes, pending)
