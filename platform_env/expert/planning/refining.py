"""Making a draft safer, by moving, dropping and adding changes and choosing their cues."""

from collections.abc import Iterator
from itertools import pairwise

from platform_env.expert.records import (
    AHEAD_X,
    AHEAD_Y,
    CLOCK,
    SINCE_LANDED,
    SINCE_SENT,
    SINCE_TOUCHDOWN,
    Cloud,
)
from platform_env.expert.rehearsal import Change, Rehearser, Trial
from platform_env.sim.actions import (
    DIRECTION,
    HOLDS_JUMP,
    RUNNING_TOWARDS,
    WITHOUT_DASH,
    WITHOUT_JUMP,
)
from platform_env.sim.records import LONG_AGO

# Prices, in the units of a loss, so that of two safe drafts the plainer wins.
JUMP_PRICE, CHANGE_PRICE = 0.003, 0.0005
# Changes land in order, so one sent just before a press narrows its error. Nobody plays so.
CROWDING_PRICE = 0.05
SAFE = 0.002  # a loss that is not worth more work
WORTH_STEERING = 0.015
GAIN, SHARE_GAIN = 1e-4, 0.01  # the least that counts as better: a loss, and a share of one
ROUNDS = 3
CUES = (AHEAD_X, SINCE_LANDED, SINCE_SENT, AHEAD_Y, SINCE_TOUCHDOWN)
Changes = tuple[Change, ...]


def price_of(changes: Changes, cloud: Cloud, lag: int) -> float:
    """Of changes that follow those which the cloud has sent."""
    price = CHANGE_PRICE * len(changes)
    for before, after in pairwise((_last_sent(cloud), *changes)):
        if HOLDS_JUMP[after.action] and not HOLDS_JUMP[before.action]:
            price += JUMP_PRICE + CROWDING_PRICE * (after.frame - before.frame <= lag // 2)
    return price


def _last_sent(cloud: Cloud) -> Change:
    follower = cloud.followers[0]
    frame = int(follower["sent_frame"]) if follower["sends"] else LONG_AGO
    return Change(frame, int(follower["action"]), CLOCK, 0)


def refine(
    rehearser: Rehearser, cloud: Cloud, trial: Trial, *, rough: bool, has_clock: bool
) -> Trial:
    """`has_clock` says that things move nearby, so that the clock is a cue."""
    search = _LocalSearch(rehearser, cloud, trial, rough)
    for _ in range(ROUNDS):
        before = search.best
        search.drop_buttons()
        search.drop_changes()
        for index in range(len(search.changes)):
            if search.best.loss > SAFE and index < len(search.changes):
                search.choose_cue(index, (*CUES, CLOCK) if has_clock else CUES)
                search.move(index)
        if search.best.loss > WORTH_STEERING and rough:
            search.steer()
        if search.best is before or search.best.loss <= SAFE:
            break
    return search.best


class _LocalSearch:
    def __init__(self, rehearser: Rehearser, cloud: Cloud, trial: Trial, rough: bool) -> None:
        self._rehearser, self._cloud, self._rough = rehearser, cloud, rough
        self._skip, self._lag = rehearser.frame_skip, rehearser.lag
        follower = cloud.followers[0]
        self._held, self._first = int(follower["action"]), int(cloud.players[0]["frame"])
        self._tried = {trial.draft.changes}
        self.best, self._score = trial, trial.loss + price_of(trial.draft.changes, cloud, self._lag)

    @property
    def changes(self) -> Changes:
        return self.best.draft.changes

    def drop_buttons(self) -> None:
        """A needless jump or dash may share its changes with buttons that are needed."""
        for without in (WITHOUT_JUMP, WITHOUT_DASH):
            self._accepts(
                tuple(each._replace(action=int(without[each.action])) for each in self.changes)
            )

    def drop_changes(self) -> None:
        for index in reversed(range(len(self.changes) - 1)):
            for count in (2, 1):
                if index + count < len(self.changes):
                    self._accepts(self.changes[:index] + self.changes[index + count :])

    def choose_cue(self, index: int, cues: tuple[int, ...]) -> None:
        for cue in cues:
            if index < len(self.changes) and cue != self.best.steps["cue"][index]:
                changes = self.changes
                changed = changes[index]._replace(cue=cue)
                self._accepts((*changes[:index], changed, *changes[index + 1 :]))

    def move(self, index: int) -> None:
        """That change and those after it, and then that change alone."""
        for count in (len(self.changes), 1)[: len(self.changes) - index]:
            for frames in self._strides():
                for signed in (frames, -frames):
                    moves = 0
                    while self.best.loss > SAFE and self._shifts(index, count, signed):
                        moves += 1
                    if moves:
                        break

    def steer(self) -> None:
        """Let go of the direction, or turn, shortly before the landing."""
        changes, arrival = self.changes, self.best.draft.arrival
        last = changes[-1] if changes else Change(self._first - self._skip, self._held, 0, 1)
        for frames in (0, self._lag // 2, self._lag, 2 * self._lag):
            frame = arrival - self._lag - frames
            frame -= (frame - self._first) % self._skip
            for direction in (0, -DIRECTION[last.action]) if frame > last.frame else ():
                action, leg = RUNNING_TOWARDS[direction + 1], len(self.best.draft.ledges) - 1
                self._accepts((*changes, Change(frame, int(action), AHEAD_X, leg)))

    def _strides(self) -> Iterator[int]:
        if self._lag > 2 * self._skip and self._rough:
            yield -(-self._lag // (2 * self._skip)) * self._skip
        yield self._skip

    def _shifts(self, index: int, count: int, frames: int) -> bool:
        changes, stop = self.changes, index + count
        moved = tuple(
            change._replace(frame=change.frame + frames) for change in changes[index:stop]
        )
        return bool(moved) and self._accepts(changes[:index] + moved + changes[stop:])

    def _accepts(self, changes: Changes) -> bool:
        cleaned = self._cleaned(changes)
        if cleaned is None or cleaned in self._tried:
            return False
        self._tried.add(cleaned)
        price = price_of(cleaned, self._cloud, self._lag)
        bound = self._score - price - GAIN - SHARE_GAIN * self.best.loss * (1 - self.best.loss)
        draft = self.best.draft._replace(changes=cleaned)
        trial = self._rehearser.trial(self._cloud, draft, bound, rough=self._rough)
        if trial:
            self.best, self._score = trial, trial.loss + price
        return trial is not None

    def _cleaned(self, changes: Changes) -> Changes | None:
        """Without those that change nothing. None if they are out of order."""
        kept: list[Change] = []
        for change in changes:
            if change.frame < (kept[-1].frame if kept else self._first):
                return None
            if kept and change.frame == kept[-1].frame:
                kept.pop()
            if change.action != (kept[-1].action if kept else self._held):
                kept.append(change)
        return tuple(kept)
