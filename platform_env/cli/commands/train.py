from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from platform_env.cli.options import GameFlags, Json, PlayFlags, Seed
from platform_env.cli.output import report

STOPS = {
    "target": "Reached the target",
    "steps": "Used up the steps",
    "minutes": "Ran out of time",
    "interrupt": "Interrupted",
}


def command(
    game: GameFlags,
    play: PlayFlags,
    out: Annotated[Path | None, Option(help="The run folder.", show_default="runs/LEVEL")] = None,
    target: Annotated[float | None, Option(help="Stop at this success rate, 0 to 1.")] = None,
    steps: Annotated[int | None, Option(help="Stop after this many steps.")] = None,
    minutes: Annotated[float | None, Option(help="Stop after this long.")] = None,
    seed: Seed = 0,
    guide: Annotated[
        bool, Option(help="Start episodes along the solver's route, and reward following it.")
    ] = True,
    start_from: Annotated[
        str | None, Option("--from", metavar="AGENT", help="Fine-tune a run, or generalist.")
    ] = None,
    settings: Annotated[str | None, Option(metavar="FILE", help="PPO's settings.")] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the run in --out.")] = False,
    resume: Annotated[bool, Option("--resume", help="Go on with the run in --out.")] = False,
    watch: Annotated[bool, Option("--watch", help="Show the agent as it learns.")] = False,
    as_json: Json = False,
) -> None:
    """Train an agent with PPO, and write a run folder.

    Without --steps or --minutes, it trains to 95% success for at most five minutes.
    Ctrl-C keeps the best agent so far.
    """
    from platform_env.agents import runs, train
    from platform_env.agents.loading import load_trained
    from platform_env.agents.training.plan import inherited_arguments
    from platform_env.cli.setup import environment_arguments
    from platform_env.cli.training_progress import TrainingProgress
    from platform_env.envs.config import EnvConfig

    defaults: Mapping[str, Any] = {}
    if resume and out and (out / runs.RECORD).exists():
        defaults = runs.Run.load(out).config.arguments()
    elif start_from:
        defaults = inherited_arguments(load_trained(start_from))
    arguments = environment_arguments(game, play, defaults)
    notes = EnvConfig.parse(arguments).notes()
    with TrainingProgress(watch=watch) as progress:
        result = train(
            out=out,
            target=target,
            steps=steps,
            minutes=minutes,
            seed=seed,
            guide=guide,
            start_from=start_from,
            settings=settings,
            overwrite=overwrite,
            resume=resume,
            callback=progress,
            **arguments,
        )
    text = (
        f"{STOPS[result.stopped_by]} after {result.steps:,} steps and {result.seconds:.0f} s.\n"
        f"{result.evaluation}\n"
        f"Saved in {result.run}, with {runs.CURVE} and {runs.MOVIE}."
    )
    report(result.to_dict() | {"notes": notes}, text, as_json)
