"""Playing whole episodes: one for each environment, so that quick deaths aren't favoured."""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from platform_env.envs.config import EnvConfig
from platform_env.sim.batch import Batch, checked_actions
from platform_env.sim.records import RUNNING, Array
from platform_env.sim.world.level_sets import ALL_LEVELS
from platform_env.validation import whole_number

MAX_EPISODES = 10_000_000
BATCH_SIZE = 1000

# From the running environments' observations, and which those are, to their actions.
Chooser: TypeAlias = Callable[[Array, Array], Array]


class Purpose(IntEnum):
    """Mixed into a seed, so that no two uses of one seed share their random numbers."""

    TRAINING = 1
    CHECK = 2
    CONFIRMATION = 3
    EVALUATION = 4
    DEMONSTRATION = 5


class Rollouts(NamedTuple):
    outcomes: Array  # indices of OUTCOMES
    seconds: Array
    ends: Array  # (episodes, 2): the body's centre when the episode ended
    distinct: int  # how many of the episodes could differ from one another
    stumbled: Array | None = None  # whether each missed and lived, for an agent that knows
    headroom: float = 0.0  # the share of episodes that further planning might still win
    returns: Array | None = None
    levels: Array | None = None  # each episode's, as an index into those given or as a seed

    @classmethod
    def of(cls, batch: Batch, returns: Array | None = None) -> "Rollouts":
        """The episodes that a batch has finished."""
        endings = batch.outcomes.copy(), batch.seconds(), batch.centres()
        return cls(*endings, batch.size, returns=returns, levels=batch.level_ids.copy())

    @classmethod
    def joined(cls, parts: Sequence["Rollouts"]) -> "Rollouts":
        counts = [len(part.outcomes) for part in parts]
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts])
            for name, value in parts[0]._asdict().items()
            if isinstance(value, np.ndarray)
        }
        headroom = float(np.average([part.headroom for part in parts], weights=counts))
        return cls(**arrays, distinct=sum(counts), headroom=headroom)

    def repeat_after(self, count: int) -> bool:
        """Whether each episode ended as the one `count` before it did."""
        endings = np.column_stack([self.seconds, self.ends])
        return np.array_equal(endings[count:], endings[:-count])


def seeded(seed: int, purpose: Purpose) -> np.random.SeedSequence:
    return np.random.SeedSequence([int(purpose), whole_number("seed", seed, 0, 2**64)])


def started_batches(
    config: EnvConfig, episodes: int, seed: np.random.SeedSequence, *, rewarded: bool = False
) -> Iterator[Batch]:
    """Episode number n has the same random numbers whatever the agent and the tuning.

    Unless they are `rewarded`, their reward is the sparse one, which needs no distance field.
    """
    episodes = whole_number("episodes", episodes, 1, MAX_EPISODES)
    streams = seed.generate_state(episodes, np.uint64)
    config, batch = config if rewarded else config.replace(reward="sparse"), None
    for first in range(0, episodes, BATCH_SIZE):
        size = min(BATCH_SIZE, episodes - first)
        if batch is None or batch.size != size:
            batch = config.make_batch(size)
        if batch.level_count < ALL_LEVELS:  # then levels take turns, which is fairer than drawing
            batch.pin_levels(first + batch.everyone)
        batch.start(streams[first : first + size])
        yield batch


def play_out(
    batch: Batch, choose: Chooser, frames: int, *, observing: bool = True
) -> Iterator[Array]:
    """Play until every episode has ended, and give the rewards of every `frames` frames."""
    observations = batch.observe() if observing else np.empty((batch.size, 0))
    running = batch.everyone
    actions = np.zeros(batch.size, np.int64)
    while len(running):
        chosen = choose(observations[running], running)
        actions[running] = checked_actions(chosen, len(running), batch.action_count)
        for _ in range(batch.settings.frame_skip // frames):
            rewards, outcomes = batch.advance(actions, frames)
            yield rewards
        running = running[outcomes[running] == RUNNING]
        if observing:
            batch.observe_into(observations, running)
