"""An agent's episodes as arrays, to learn from."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from platform_env.agents.loading import AgentLike, load_agent
from platform_env.agents.rollouts import Chooser, Purpose, play_out, seeded, started_batches
from platform_env.notes import report_notes
from platform_env.sim.batch import Batch
from platform_env.sim.records import TIMED_OUT, Array


@dataclass(frozen=True, eq=False, repr=False)
class Demonstrations:
    """Whole episodes, one after another."""

    # A row for each step.
    observations: Array  # before its action
    actions: Array
    rewards: Array
    terminations: Array
    truncations: Array
    # A row for each episode.
    lengths: Array
    final_observations: Array
    outcomes: Array  # indices of OUTCOMES
    levels: Array  # indices into those given, or procedural seeds

    def __repr__(self) -> str:
        return f"<Demonstrations of {len(self.lengths):,} episodes, {len(self.actions):,} steps>"


def demonstrations(
    agent: AgentLike, *, episodes: int = 100, seed: int = 0, sample: bool = False, **arguments: Any
) -> Demonstrations:
    """Record any agent that `evaluate` takes, on other random numbers than that plays.

    `arguments` are the environment's. Lost episodes are kept too.
    """
    player, streams = load_agent(agent, sample=sample), seeded(seed, Purpose.DEMONSTRATION)
    config, random = player.configure(arguments), np.random.default_rng(streams)
    batches = started_batches(config, episodes, streams, rewarded=True)
    parts = [recorded(batch, player.chooser(batch, random)) for batch in batches]
    report_notes([*config.notes(), *player.notes(config)])
    columns = ([getattr(part, each.name) for part in parts] for each in fields(Demonstrations))
    return parts[0] if len(parts) == 1 else Demonstrations(*map(np.concatenate, columns))


def recorded(batch: Batch, choose: Chooser) -> Demonstrations:
    """The episodes that a batch has just started."""
    steps: list[tuple[Array, Array, Array]] = []

    def recording(observations: Array, envs: Array) -> Array:
        seen = observations.copy()  # as the user's agent may change them
        steps.append((seen, np.array(choose(observations, envs)), envs))
        return steps[-1][1]

    paid = [each[steps[-1][2]] for each in play_out(batch, recording, batch.settings.frame_skip)]
    observations, actions, envs = map(np.concatenate, zip(*steps, strict=True))
    steps.clear()
    order, lengths = np.argsort(envs, kind="stable"), np.bincount(envs)
    terminations, truncations = np.zeros((2, len(envs)), bool)
    truncations[lengths.cumsum() - 1] = batch.outcomes == TIMED_OUT
    terminations[lengths.cumsum() - 1] = batch.outcomes != TIMED_OUT
    return Demonstrations(
        observations[order],
        actions[order].astype(np.int64),
        np.concatenate(paid)[order],
        terminations,
        truncations,
        lengths,
        batch.observe(),
        batch.outcomes.astype(np.int64),
        batch.level_ids.copy(),
    )
