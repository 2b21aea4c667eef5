"""Showing an agent's episodes, or saving them."""

import os
from pathlib import Path
from typing import Any

from platform_env.agents.loading import AgentLike, load_agent
from platform_env.agents.rollouts import Purpose, seeded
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
    seed: int = 0,
    sample: bool = False,
    **arguments: Any,
) -> None:
    """Show episodes in a window, or write them to a .gif, an .mp4 or a .replay.

    They are the first episodes of `evaluate` with the same arguments: one by default, or 30 with
    `ghosts`, which shows them all at once.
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
    player = load_agent(agent, sample=sample)
    config = player.configure(arguments)
    replays = player.record(config, count, seeded(seed, Purpose.EVALUATION))
    report_notes([*config.notes(), *player.notes(config)])
    if path and as_replay:
        replays[0].save(path)
    else:
        show_replays(replays, path, ghosts=ghosts, overlay=overlay)
