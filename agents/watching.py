"""Showing an agent's episodes, or saving them."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from platform_env.agents.loading import AgentLike, load_agent
from platform_env.agents.rollouts import Purpose, seeded, started_batches
from platform_env.envs.config import EnvConfig
from platform_env.errors import InputError
from platform_env.notes import report_notes
from platform_env.validation import whole_number

REPLAY_SUFFIXES = (".replay", ".json")
MAX_EPISODES = 1000
GHOSTS = 30


def watch(
    agent: AgentLike,
    out: str | os.PathLike[str] | None = None,
    *,
    episodes: int | None = None,
    ghosts: bool = False,
    overlay: bool = False,
    show_observation: bool = False,
    seed: int = 0,
    sample: bool = False,
    **arguments: Any,
) -> None:
    """Show episodes in a window, or write them to a .gif, an .mp4 or a .replay.

    They are the first episodes of `evaluate` with the same arguments: one by default, or 30 with
    `ghosts`, which shows those on one level at once. `show_observation` draws the agent's pixels
    or sensors beside the game.
    """
    from platform_env.render import check_output, show_replays

    path = None if out is None else Path(out)
    as_replay = path is not None and path.suffix.lower() in REPLAY_SUFFIXES
    default = GHOSTS if ghosts else 1
    count = whole_number("episodes", default if episodes is None else episodes, 1, MAX_EPISODES)
    if not as_replay:
        check_output(path)
    elif count > 1:
        raise InputError("a replay holds one episode. Leave out --episodes and --ghosts.")
    if show_observation and (ghosts or as_replay):
        raise InputError("--show-observation draws one episode at a time, in a window or a video.")
    player = load_agent(agent, sample=sample)
    config = player.configure(arguments)
    if show_observation and config.settings.observation == "state":
        raise InputError(
            "--show-observation draws pixels or sensors, and this agent observes the state. "
            "For one that can play with those, add --observation."
        )
    streams = seeded(seed, Purpose.EVALUATION)
    config = _with_shared_levels(config, count, streams) if ghosts else config
    replays = player.record(config, count, streams)
    report_notes([*config.notes(), *player.notes(config)])
    if ghosts and count > len({each.level for each in replays}) == len(set(replays)):
        report_notes(
            ["Nothing was random, so the ghosts of a level are one. Add --timing-error 36."]
        )
    if path and as_replay:
        replays[0].save(path)
    else:
        observed = config.settings if show_observation else None
        show_replays(replays, path, ghosts=ghosts, overlay=overlay, observed=observed)


def _with_shared_levels(config: EnvConfig, ghosts: int, seed: np.random.SeedSequence) -> EnvConfig:
    """With only the first episode's level, if there are too many for two ghosts on each."""
    batch = next(started_batches(config, 1, seed))
    if batch.level_count <= max(ghosts // 2, 1):
        return config
    name = batch.level(0).name
    report_notes([f"There are too many levels for {ghosts} ghosts to share, so all play {name}."])
    return config.replace(level=config.levels[:1] or [int(batch.level_ids[0])])
