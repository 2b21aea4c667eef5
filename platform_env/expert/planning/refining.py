"""Making a draft safer, by moving, dropping and adding changes and choosing their cues."""

import math
from collections.abc import Iterator
from itertools import pairwise

from platform_env.expert.copies import Group
from platform_env.expert.records import (
    AHEAD_X,
    AHEAD_Y,
    CLOCK,
    SINCE_LANDED,
    SINCE_SENT,
    SINCE_TOUCHDOWN,
    Change,
    Changes,
    Cloud,
)
from platform_env.expert.rehearsal import Draft, Rehearser, Trial
from platform_env.expert.settings import Settings
from platform_env.sim.actions import (
    DIRECTION,
    HOLDS_JUMP,
    WITH_DIRECTION,
    WITHOUT_DASH,
    WITHOUT_JUMP,
)
from platform_env.sim.records import LONG_AGO, Array

CUES = (AHEAD_X, SINCE_LANDED, SINCE_SENT, AHEAD_Y, SINCE_TOUCHDOWN)
COAST_SECONDS = 0.25
GAIN, SHARE_GAIN = 1e-5, 0.01  # the least that counts as better: a loss, and a share of one


class Stage:
    """What a draft follows: the copies on their way to a ledge."""

    def __init__(self, rehearser: Rehearser, cloud: Cloud, ledge: Array, first_frame: int) -> None:
        """`first_frame` is the first on which a change may be sent."""
        self._rehearser, self.cloud, self._ledge = rehearser, cloud, ledge
        self.first_frame, self._coasted = first_frame, [cloud]
        follower = cloud.followers[0]
        frame = int(follower["sent_frame"]) if follower["sends"] else LONG_AGO
        self.last = Change(frame, int(follower["action"]), CLOCK)  # that the copies have sent

    def cloud_for(self, draft: Draft, group: Group) -> Cloud:
        """Shortly before the draft's first change, so that no trial plays the run to it again."""
        rehearser = self._rehearser
        first = draft.changes[0].frame if draft.changes else draft.arrival - rehearser.lag
        stride = math.ceil(COAST_SECONDS * rehearser.game.fps / rehearser.frame_skip)
        stride *= rehearser.frame_skip
        count = max(first - self.first_frame - 2 * rehearser.lag, 0) // stride * (group < Group.ALL)
        while len(self._coasted) <= count:
            self._coasted.append(rehearser.coasted(self._coasted[-1], self._ledge, stride))
        return self._coasted[count]

    def trial(
        self, draft: Draft, bound: float = math.inf, group: Group = Group.ROUGH
    ) -> Trial | None:
        return self._rehearser.trial(self.cloud_for(draft, group), draft, bound, group)


class Refiner:
    def __init__(self, rehearser: Rehearser, settings: Settings) -> None:
        self.rehearser, self.settings = rehearser, settings

    def price(self, stage: Stage, changes: Changes) -> float:
        settings = self.settings
        price = settings.change_price * len(changes)
        for before, after in pairwise((stage.last, *changes)):
            if HOLDS_JUMP[after.action] and not HOLDS_JUMP[before.action]:
                price += settings.jump_price
            if after.frame - before.frame <= self.rehearser.lag // 2:
                price += settings.crowding_price
        return price

    def refined(self, stage: Stage, trial: Trial, group: Group, *, has_clock: bool) -> Trial:
        """`has_clock` says that things move nearby, so that the clock is a cue."""
        search, settings = _LocalSearch(self, stage, trial, group), self.settings
        for _ in range(settings.rounds):
            before = search.best
            search.simplify()
            for index in range(len(search.changes)):
                search.move(index)
                search.choose_cue(index, (*CUES, CLOCK) if has_clock else CUES)
            if search.best.loss > settings.risky and group < Group.ALL:
                search.steer()
            if search.best is before or search.is_safe:
                break
        return search.best

    def steered(self, stage: Stage, draft: Draft, direction: int) -> Iterator[Draft]:
        """With that direction held from the landing, or from a little before it."""
        lag, skip, leg = self.rehearser.lag, self.rehearser.frame_skip, len(draft.ledges) - 1
        for early in dict.fromkeys((0, lag // 2, lag, 2 * lag)):
            frame = draft.arrival - lag - early
            frame -= (frame - stage.first_frame) % skip
            before = [each for each in draft.changes if each.frame < frame]
            turn = Change(frame, (stage.last, *before)[-1].action, AHEAD_X, leg)
            after = [
                each._replace(action=int(WITH_DIRECTION[direction + 1, each.action]), leg=leg)
                for each in (turn, *draft.changes[len(before) :])
            ]
            if (changes := cleaned(stage, (*before, *after))) is not None:
                yield draft._replace(changes=changes)


def cleaned(stage: Stage, changes: Changes) -> Changes | None:
    """Without those that change nothing. None if they are out of order."""
    kept: list[Change] = []
    for change in changes:
        if change.frame < (kept[-1].frame if kept else stage.first_frame):
            return None
        if kept and change.frame == kept[-1].frame:
            kept.pop()
        if change.action != (kept[-1] if kept else stage.last).action:
            kept.append(change)
    return tuple(kept)


class _LocalSearch:
    def __init__(self, refiner: Refiner, stage: Stage, trial: Trial, group: Group) -> None:
        self._refiner, self._stage, self._group = refiner, stage, group
        self._tried = {trial.draft.changes}
        self.best, self._score = trial, trial.loss + refiner.price(stage, trial.draft.changes)

    @property
    def changes(self) -> Changes:
        return self.best.draft.changes

    @property
    def is_safe(self) -> bool:
        return self.best.loss <= self._refiner.settings.safe

    def simplify(self) -> None:
        """Drop a needless jump or dash, whose changes others may share; then one change or two."""
        for without in (WITHOUT_JUMP, WITHOUT_DASH):
            self._accepts(
                tuple(each._replace(action=int(without[each.action])) for each in self.changes)
            )
        for index in reversed(range(len(self.changes) - 1)):
            for count in (2, 1):
                if index + count < len(self.changes):
                    self._accepts(self.changes[:index] + self.changes[index + count :])

    def choose_cue(self, index: int, cues: tuple[int, ...]) -> None:
        for cue in cues:
            changes = self.changes
            if index < len(changes) and cue != self.best.steps["cue"][index] and not self.is_safe:
                changed = changes[index]._replace(cue=cue)
                self._accepts((*changes[:index], changed, *changes[index + 1 :]))

    def move(self, index: int) -> None:
        """That change and those after it, and then that change alone."""
        for count in (len(self.changes), 1)[: len(self.changes) - index]:
            for frames in self._strides():
                for signed in (frames, -frames):
                    moves = 0
                    while not self.is_safe and self._shifts(index, count, signed):
                        moves += 1
                    if moves:
                        break

    def steer(self) -> None:
        """Let go of the direction, or turn, for the landing."""
        draft = self.best.draft
        held = int(DIRECTION[(self._stage.last, *draft.changes)[-1].action])
        for direction in dict.fromkeys((0, -held)):
            for steered in self._refiner.steered(self._stage, draft, direction):
                self._accepts(steered.changes)

    def _strides(self) -> Iterator[int]:
        lag, skip = self._refiner.rehearser.lag, self._refiner.rehearser.frame_skip
        if lag > 2 * skip and self._group < Group.ALL:
            yield -(-lag // (2 * skip)) * skip
        yield skip

    def _shifts(self, index: int, count: int, frames: int) -> bool:
        changes, stop = self.changes, index + count
        moved = tuple(each._replace(frame=each.frame + frames) for each in changes[index:stop])
        return bool(moved) and self._accepts(changes[:index] + moved + changes[stop:])

    def _accepts(self, changes: Changes) -> bool:
        kept = cleaned(self._stage, changes)
        if kept is None or kept in self._tried:
            return False
        self._tried.add(kept)
        price, loss = self._refiner.price(self._stage, kept), self.best.loss
        bound = self._score - price - GAIN - SHARE_GAIN * loss * (1 - loss)
        draft, rehearser = self.best.draft._replace(changes=kept), self._refiner.rehearser
        steps = rehearser.calibrated(self._stage.cloud, draft) if bound >= 0 else None
        if steps is None or steps.tolist() == self.best.steps.tolist():  # as a cue gave way
            return False
        cloud = self._stage.cloud_for(draft, self._group)
        trial = rehearser.tried(cloud, draft, steps, bound, self._group)
        if trial:
            self.best, self._score = trial, trial.loss + price
        return trial is not None
