"""A plan as plain data, and fitting one that was made for another game."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from platform_env.expert.plan import Plan
from platform_env.expert.records import (
    AHEAD_X,
    AHEAD_Y,
    CLOCK,
    NEVER,
    NOWHERE,
    SINCE_LANDED,
    STEP,
    Change,
    Changes,
    new_ledge,
)
from platform_env.expert.rehearsal import Rehearser
from platform_env.sim.actions import MIRRORED

MOST_FRAMES = 2**30


class StoredChange(NamedTuple):
    """As in a `records.Step`."""

    frame: int
    action: int
    cue: int
    sign: int
    threshold: float


@dataclass(frozen=True)
class StoredPlan:
    fps: int
    lag: int  # frames: the mean delay that it allows for
    changes: tuple[StoredChange, ...]

    @classmethod
    def of(cls, plan: Plan, fps: int, lag: int) -> "StoredPlan":
        rows = plan.steps[list(StoredChange._fields)][:-1].tolist()
        return cls(fps, lag, tuple(map(StoredChange._make, rows)))

    def fitted(self, judges: Rehearser) -> Plan | None:
        """The safest way to play it in the judges' game. None if it can't win there."""
        if not self._is_playable(judges):
            return None
        start = np.array([judges.game.start])
        plans = (Plan.of(judges, start, each) for each in dict.fromkeys(self._readings(judges)))
        return min(filter(None, plans), key=lambda plan: plan.risk, default=None)

    def _is_playable(self, judges: Rehearser) -> bool:
        """It may come from a user's file. A plan for no timing error is no plan for some."""
        frames = [change.frame for change in self.changes]
        return (
            0 < self.fps < MOST_FRAMES
            and (judges.lag > 0) <= self.lag < MOST_FRAMES
            and frames == sorted(frames)
            and all(0 <= frame <= judges.game.frame_limit * self.fps for frame in frames)
            and all(0 <= each.action < len(MIRRORED) for each in self.changes)
            and all(0 <= each.cue < NEVER and abs(each.sign) == 1 for each in self.changes)
            and all(math.isfinite(each.threshold) for each in self.changes)
        )

    def _readings(self, judges: Rehearser) -> Iterator[Changes]:
        """By its times, which suit a level that is moved or mirrored; then by its cues."""
        game, skip, scale = judges.game, judges.frame_skip, judges.game.fps / self.fps
        sooner = judges.lag - self.lag * scale  # a change must be sent, to land at the same time
        frames = np.array([change.frame for change in self.changes]) * scale - sooner
        decisions = np.rint((frames - frames.min(initial=0)) / skip).astype(int)
        order = np.arange(len(frames))
        decisions = np.maximum.accumulate(decisions - order) + order  # one change on each
        for actions in (np.arange(len(MIRRORED)), MIRRORED):
            changes = tuple(
                Change(decision * skip, int(actions[change.action]), change.cue)
                for decision, change in zip(decisions.tolist(), self.changes, strict=True)
            )
            if all(change.action <= game.actions[-1] for change in changes):
                yield changes

        steps = np.zeros(len(self.changes), STEP)
        steps["leg"] = 1
        for field in ("action", "cue", "sign", "threshold"):
            steps[field] = [getattr(change, field) for change in self.changes]
        steps["threshold"][~np.isin(steps["cue"], (AHEAD_X, AHEAD_Y))] *= scale
        steps["threshold"][np.isin(steps["cue"], (SINCE_LANDED, CLOCK))] -= sooner
        cloud, ledges = judges.start(np.array([game.start])), np.repeat(new_ledge(NOWHERE), 2)
        is_known = (steps["action"] <= game.actions[-1]).all()
        if is_known and (draft := judges.by_cues(cloud, steps, ledges, game.frame_limit)):
            yield draft.changes
