"""Trying a draft of some legs on a cloud of copies, whose delays are fixed and stratified."""

import math
from collections.abc import Sequence
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from platform_env.expert import kernels
from platform_env.expert.records import (
    DETOURED,
    DIED,
    FOLLOWER,
    NEVER,
    PACE,
    STEP,
    STUMBLED,
    Cloud,
)
from platform_env.sim.jit.compiling import without_dispatch
from platform_env.sim.records import EPISODE, PLAYER, Array
from platform_env.sim.timing_error import EMPTY, QUEUE_FRAMES
from platform_env.solver.game import Game

# A rough rehearsal plays copy 0, the first ordinary copies and the clumsy ones. Those have a
# larger error and a small weight, and stand for the rare delays that so few copies would miss.
ROUGH_ORDINARY, CLUMSY, FURTHER_ORDINARY = 48, 24, 183
COPIES = 1 + ROUGH_ORDINARY + CLUMSY + FURTHER_ORDINARY
CLUMSY_ERROR, CLUMSY_WEIGHT = 1.8, 0.04
DELAY_COLUMNS = 16  # a copy's delays repeat after this many changes
SLACK_SECONDS, ROOM_SECONDS = 0.25, 0.15
LATE_SECONDS = 0.5  # by which a changed draft may arrive later than it did
CALL_FRAMES = 250  # the work of a call from Python, in frames that take as long

_rehearse = without_dispatch(kernels.rehearse)


class Change(NamedTuple):
    frame: int  # on which it is sent when every change has the mean delay
    action: int
    cue: int
    leg: int  # the row of the draft's ledges that it is heading for


class Draft(NamedTuple):
    changes: tuple[Change, ...]
    ledges: Array  # LEDGE: the one that it leaves, and where each leg ends
    arrival: int  # the frame on which it reaches the last, with mean delays


class Trial(NamedTuple):
    draft: Draft
    steps: Array  # STEP: the changes with their thresholds, and the last wait
    loss: float


class Result(NamedTuple):
    """Of a full rehearsal."""

    risk: float  # the share of copies lost, with part of those that stumble
    is_lenient: bool  # some arrive after touching down elsewhere


class Rehearser:
    def __init__(self, game: Game, timing_error: float, frame_skip: int, *, aligned: bool) -> None:
        """The error is in frames. `aligned` rounds the mean delay up to whole steps."""
        deviations = _deviations()
        self._delays = np.empty(deviations.shape, np.int64)
        kernels.fill_delays(timing_error, deviations.ravel(), self._delays.ravel())
        self._delays += -self._delays[0, 0] % frame_skip * aligned
        self.game, self.frame_skip, self.lag = game, frame_skip, int(self._delays[0, 0])
        slack = 3 * self.lag + 2 * frame_skip + round(SLACK_SECONDS * game.fps)
        room = self.lag + round(ROOM_SECONDS * game.fps)
        self.pace = np.array([(self.lag, frame_skip, slack, room, game.frame_limit)], PACE)[0]
        self.work = 0  # about how many frames have been played
        self._scratch, self._ends = _empty_cloud(1), np.zeros(COPIES, np.int8)
        self._orders = {rough: np.arange(len(_weights(rough))) for rough in (True, False)}

    def start(self, players: Array) -> Cloud:
        """Copies of these players, in turn, with no button down."""
        return _cloud_of(players[np.arange(COPIES) % len(players)])

    def trial(
        self, cloud: Cloud, draft: Draft, bound: float = math.inf, *, rough: bool = True
    ) -> Trial | None:
        """None if the loss is over `bound`, or if it fails even with mean delays."""
        rows = [(*change, 1, 0, 0.0) for change in draft.changes]
        steps = np.array([*rows, (0, 0, NEVER, len(draft.ledges), 1, 0, 0.0)], STEP)
        until = draft.arrival + round(LATE_SECONDS * self.game.fps)
        loss = self._play(cloud, self._scratch, steps, draft.ledges, until, bound, rough)
        if loss > bound or loss == math.inf:
            return None
        count = int((steps["cue"] == NEVER).argmax())
        steps["leg"][count] = len(draft.ledges)
        draft = Draft(draft.changes[:count], draft.ledges, int(steps["frame"][count]))
        return Trial(draft, steps[: count + 1], loss)

    def result(self, cloud: Cloud, steps: Array, ledges: Array) -> Result:
        self._play(cloud, self._scratch, steps, ledges, 0, math.inf, False)
        weights, ends = _weights(False), self._ends
        risk = kernels.risk_of(weights @ (ends == DIED), weights @ (ends == STUMBLED))
        return Result(1.0 if ends[0] >= STUMBLED else float(risk), bool((ends == DETOURED).any()))

    def after(self, cloud: Cloud, steps: Array, ledges: Array, *, arriving: bool = True) -> Cloud:
        """The copies as they send their last change. Those that arrive replace those that don't.

        Without `arriving`, only those that never send it are replaced.
        """
        kept = _empty_cloud(COPIES + 1)
        kept.followers["step"] = -1
        self._play(cloud, kept, steps, ledges, 0, math.inf, False)
        is_good = kept.followers["step"][:COPIES] >= 0
        if arriving:
            is_good &= self._ends < STUMBLED
        rows, is_clumsy = np.arange(COPIES), _is_clumsy()
        for group in (is_clumsy, ~is_clumsy):
            good, lost = np.flatnonzero(group & is_good), np.flatnonzero(group & ~is_good)
            rows[lost] = good[np.arange(len(lost)) % len(good)] if len(good) else 0
        survivors = Cloud(*(array[rows] for array in kept))
        survivors.followers["step"] = survivors.followers["leg"] = 0
        survivors.followers["strayed"] = False
        return survivors

    def arrives(self, players: Array, steps: Array, ledges: Array, delays: Array) -> Array:
        """Whether each player does, with its own row of delays."""
        cloud, ends = _cloud_of(players), np.zeros(len(players), np.int8)
        weights, order = np.zeros(len(players)), np.arange(len(players))
        arguments = (cloud, self._scratch, steps, ledges, delays, weights, order, ends)
        _rehearse(self.game.world, self.game.physics, self.pace, *arguments, 0, math.inf)
        return ends < STUMBLED

    def _play(
        self,
        cloud: Cloud,
        kept: Cloud,
        steps: Array,
        ledges: Array,
        calibrate_until: int,
        bound: float,
        rough: bool,
    ) -> float:
        game, weights, order = self.game, _weights(rough), self._orders[rough]
        arguments = (cloud, kept, steps, ledges, self._delays, weights, order, self._ends)
        loss, frames = _rehearse(
            game.world, game.physics, self.pace, *arguments, calibrate_until, bound
        )
        self.work += frames + CALL_FRAMES
        return loss


def new_followers(players: Array) -> Array:
    followers = np.zeros(len(players), FOLLOWER)
    for field in ("start_frame", "sent_frame", "landed_frame"):
        followers[field] = players["frame"]
    followers["touchdown_frame"] = players["landed_frame"]
    return followers


def timeline(changes: Sequence[tuple[int, int]], action: int, frames: range) -> Array:
    """The action on each of these frames, from (frame, action) changes that follow `action`."""
    actions = np.full(len(frames), action, np.int8)
    for frame, changed in changes:
        actions[max(frame - frames.start, 0) :] = changed
    return actions


def _cloud_of(players: Array) -> Cloud:
    cloud = _empty_cloud(len(players))
    cloud.players[:], cloud.followers[:] = players, new_followers(players)
    # Any error will do, since it only turns the queue on: the delays come from a table.
    cloud.episodes["timing_error"], cloud.episodes["last_due_frame"] = 1, -1
    return cloud


def _empty_cloud(copies: int) -> Cloud:
    pending = np.full((copies, QUEUE_FRAMES), EMPTY, np.int8)
    players, followers, episodes = (np.zeros(copies, each) for each in (PLAYER, FOLLOWER, EPISODE))
    return Cloud(players, followers, episodes, pending)


@cache
def _is_clumsy() -> Array:
    rows = np.arange(COPIES)
    return np.asarray((rows >= 1) & (rows <= CLUMSY))


@cache
def _weights(rough: bool) -> Array:
    ordinary = ROUGH_ORDINARY + (0 if rough else FURTHER_ORDINARY)
    shares = [0.0, CLUMSY_WEIGHT / CLUMSY, (1 - CLUMSY_WEIGHT) / ordinary]
    return np.repeat(shares, [1, CLUMSY, ordinary])


@cache
def _deviations() -> Array:
    """(copies, columns), in standard deviations. Each block of copies is a Latin hypercube."""
    random, blocks = np.random.default_rng(0), [np.zeros((1, DELAY_COLUMNS))]
    for count, scale in ((CLUMSY, CLUMSY_ERROR), (ROUGH_ORDINARY, 1), (FURTHER_ORDINARY, 1)):
        quantiles = [scale * NormalDist().inv_cdf((row + 0.5) / count) for row in range(count)]
        blocks.append(np.stack([random.permutation(quantiles) for _ in range(DELAY_COLUMNS)], 1))
    return np.vstack(blocks)
