from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from platform_env.cli.options import AgentName, GameFlags, Json, PlayFlags, Sample, Seed
from platform_env.cli.output import report
from platform_env.errors import InputError


def command(
    game: GameFlags,
    play: PlayFlags,
    replays: Annotated[
        list[Path] | None, Argument(help="Replay files to play back, in place of an agent.")
    ] = None,
    agent: AgentName = None,
    out: Annotated[Path | None, Option(help="Write a .gif, an .mp4 or a .replay.")] = None,
    episodes: Annotated[int | None, Option(show_default="1, or 30 with --ghosts")] = None,
    ghosts: Annotated[bool, Option("--ghosts", help="Show all episodes at once.")] = False,
    overlay: Annotated[bool, Option("--overlay", help="Show speed, timers and buttons.")] = False,
    show_observation: Annotated[
        bool, Option("--show-observation", help="Draw the agent's pixels or sensors too.")
    ] = False,
    seed: Seed = 0,
    sample: Sample = False,
    as_json: Json = False,
) -> None:
    """Watch an agent or a replay, in a window or as a video."""
    from platform_env.agents import watch
    from platform_env.cli.agent_setup import agent_and_arguments
    from platform_env.render import show_replays
    from platform_env.replay import Replay

    for folder in filter(Path.is_dir, replays or ()):
        raise InputError(f"{folder} is a folder, not a replay. For a run, give --agent {folder}.")
    if replays and (agent or episodes or game != GameFlags() or play != PlayFlags()):
        raise InputError("a replay holds its own level, tuning and buttons. Leave out those flags.")
    if replays and show_observation:
        raise InputError("a replay holds no observations. For --show-observation, give --agent.")
    if replays:
        show_replays([Replay.load(path) for path in replays], out, ghosts=ghosts, overlay=overlay)
    else:
        player, arguments = agent_and_arguments(agent, sample, game, play)
        shown = {"ghosts": ghosts, "overlay": overlay, "show_observation": show_observation}
        watch(player, out, episodes=episodes, seed=seed, **shown | arguments)
    if out or as_json:
        report({"out": out and str(out)}, f"Wrote {out}", as_json)
