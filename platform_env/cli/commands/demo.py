from pathlib import Path
from typing import Annotated

from typer import Option

from platform_env.cli.options import GameFlags, Json, PlayFlags, Seed
from platform_env.cli.output import report, tell

# With a person's timing, episodes differ, and the rate says something about the jump.
DEMO = {"level": "gaps", "timing_error_ms": 36}
MOVIE = "agent.gif"


def command(
    game: GameFlags,
    play: PlayFlags,
    out: Annotated[Path | None, Option(help="The run folder.", show_default="runs/demo")] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train an agent, measure it and record it. Needs no arguments."""
    import os
    import shlex
    import subprocess
    import sys

    from platform_env.agents import runs, train, watch
    from platform_env.cli.setup import environment_arguments
    from platform_env.cli.training_progress import TrainingProgress
    from platform_env.envs.config import EnvConfig

    arguments = environment_arguments(game, play, DEMO)
    notes = EnvConfig.parse(arguments).notes()
    tell(f"Training an agent with {arguments['timing_error_ms']:g} ms of timing error.")
    with TrainingProgress() as progress:
        folder = out or runs.new_folder("demo")
        result = train(out=folder, seed=seed, callback=progress, **arguments)
    watch(folder, folder / MOVIE, seed=seed)

    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    evaluation = join([sys.executable, "-m", "platform_env", "eval", "--agent", str(folder)])
    text = (
        f"Trained for {result.steps:,} steps in {result.seconds:.0f} s.\n{result.evaluation}\n"
        f"Open {folder / MOVIE} to see it play, and {folder / runs.MOVIE} to see it learn.\n"
        f"Then change the jump, and see the rate move:\n  {evaluation} --set gravity=0.56"
    )
    report(result.to_dict() | {"gif": str(folder / MOVIE), "notes": notes}, text, as_json)
