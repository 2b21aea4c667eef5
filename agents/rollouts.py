"""Playing whole episodes: one for each environment, so that quick deaths aren't favoured."""

from collections.abc import Iterator, Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from platform_env.agents.agent import Agent, OwnAgent
from platform_env.envs.arguments import make_batch
from platform_env.replay import Replay
from platform_env.sim.batch import Batch, checked_actions
from platform_env.sim.records import RUNNING, Array
from platform_env.sim.world.level_sets import ALL_LEVELS
from platform_env.validation import whole_number

MAX_EPISODES = 10_000_000
BATCH_SIZE = 1000


class Purpose(IntEnum):
    """Mixed into a seed, so that no two uses of one seed share their random numbers."""

    TRAINING = 1
    CHECK = 2
    CONFIRMATION = 3
    EVALUATION = 4


class Rollouts(NamedTuple):
    outcomes: Array  # indices of OUTCOMES
    seconds: Array
    ends: Array  # (episodes, 2): the body's centre when the episode ended
    distinct: int  # how many of the episodes could differ from one another


def seeded(seed: int, purpose: Purpose) -> np.random.SeedSequence:
    return np.random.SeedSequence([int(purpose), whole_number("seed", seed, 0, 2**64)])


def play(
    agent: Agent, arguments: Mapping[str, Any], episodes: int, seed: np.random.SeedSequence
) -> Rollouts:
    """Episode number n has the same random numbers whatever the agent and the tuning."""
    random = np.random.default_rng(seed)
    outcomes, seconds, ends = [], [], []
    for batch in _started_batches(arguments, episodes, seed):
        for _ in _run(agent, batch, random, batch.settings.frame_skip):
            pass
        players, physics = batch.arrays.players, batch.arrays.physics
        outcomes.append(batch.arrays.episodes["outcome"].copy())
        seconds.append(players["frame"] / physics["fps"])
        centre = (players["x"] + physics["width"] / 2, players["y"] + physics["height"] / 2)
        ends.append(np.stack(centre, axis=1))
    played = Rollouts(np.concatenate(outcomes), np.concatenate(seconds), np.vstack(ends), episodes)
    levels = min(episodes, len(batch.catalog.levels.ids))
    # Whether the user's own agent is random, only its episodes can tell.
    varies = not _repeats(played, levels) if isinstance(agent, OwnAgent) else agent.is_random
    return played if varies or _has_chance(batch) else played._replace(distinct=levels)


def record(
    agent: Agent, arguments: Mapping[str, Any], episodes: int, seed: np.random.SeedSequence
) -> list[Replay]:
    """The same episodes as `play` gives, frame by frame."""
    random = np.random.default_rng(seed)
    replays = []
    for batch in _started_batches(arguments, episodes, seed):
        landed = batch.arrays.episodes["action_landed"]
        actions = np.array([landed.copy() for _ in _run(agent, batch, random, 1)])
        for env, frames in enumerate(batch.arrays.players["frame"]):
            buttons = actions[:frames, env].tobytes()
            replays.append(Replay(batch.level(env), batch.tuning(env), buttons))
    return replays


def _has_chance(batch: Batch) -> bool:
    """Whether the same actions on one level can end differently."""
    settings = batch.settings
    ranged = any(low != high for low, high in settings.tuning_ranges.values())
    return ranged or any(settings.timing_errors_ms) or len(settings.tunings) > 1


def _repeats(played: Rollouts, levels: int) -> bool:
    endings = np.column_stack([played.seconds, played.ends])
    return np.array_equal(endings[levels:], endings[:-levels])


def _started_batches(
    arguments: Mapping[str, Any], episodes: int, seed: np.random.SeedSequence
) -> Iterator[Batch]:
    episodes = whole_number("episodes", episodes, 1, MAX_EPISODES)
    streams = seed.generate_state(episodes, np.uint64)
    batch = None
    for first in range(0, episodes, BATCH_SIZE):
        size = min(BATCH_SIZE, episodes - first)
        if batch is None or batch.size != size:
            batch = make_batch(size, {**arguments, "reward": "sparse"})
        ids = batch.catalog.levels.ids
        if len(ids) < ALL_LEVELS:  # then levels take turns, which is fairer than drawing them
            batch.overrides["level_id"] = ids.start + (first + batch.everyone) % len(ids)
        batch.seed(batch.everyone, streams[first : first + size])
        batch.restart(batch.everyone)
        yield batch


def _run(agent: Agent, batch: Batch, random: np.random.Generator, frames: int) -> Iterator[None]:
    """Play until every episode has ended, pausing every `frames` frames."""
    choose = agent.chooser(batch, random)
    observations, running = batch.observe(), batch.everyone
    actions = np.zeros(batch.size, np.int64)
    while len(running):
        actions[running] = checked_actions(choose(observations[running], running), len(running))
        for _ in range(batch.settings.frame_skip // frames):
            outcomes = batch.advance(actions, frames)[1]
            yield
        running = running[outcomes[running] == RUNNING]
        batch.observe_into(observations, running)
