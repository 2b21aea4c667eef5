from pathlib import Path
from typing import Annotated

from typer import Option

from platform_env.cli.options import Json, Sample, Seed
from platform_env.cli.output import report
from platform_env.suite import TASKS


def command(
    agent: Annotated[
        str,
        Option(
            "--agent",
            metavar="AGENT",
            help="As for eval. In a run folder's path, {task} stands for each task's name.",
        ),
    ],
    task: Annotated[
        list[str] | None,
        Option(metavar="NAME,...", help=f"{', '.join(TASKS)}.", show_default="all"),
    ] = None,
    episodes: Annotated[int, Option(help="How many to play on each level.")] = 10,
    frame_skip: Annotated[int | None, Option(show_default="the agent's own")] = None,
    split: Annotated[str, Option(metavar="test|train", help="Which levels to play.")] = "test",
    seed: Seed = 0,
    sample: Sample = False,
    out: Annotated[Path | None, Option(help="Also write the JSON document here.")] = None,
    as_json: Json = False,
) -> None:
    """Score an agent on the suite's levels. The JSON has each level's score."""
    import json

    from platform_env import files
    from platform_env.agents import score

    tasks = " ".join(task or ()).replace(",", " ").split() or None
    result = score(
        agent,
        tasks=tasks,
        episodes=episodes,
        seed=seed,
        sample=sample,
        frame_skip=frame_skip,
        split=split,
    )
    document = {"agent": agent, **result.to_dict()}
    if out:
        files.write_text(out, json.dumps(document))
    report(document, str(result), as_json)
