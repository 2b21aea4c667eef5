from pathlib import Path
from typing import Annotated

from typer import Option

from platform_env.cli.options import AgentName, GameFlags, Json, PlayFlags, Sample, Seed
from platform_env.cli.output import report


def command(
    game: GameFlags,
    play: PlayFlags,
    agent: AgentName = None,
    episodes: Annotated[int, Option(help="How many to play.")] = 1000,
    seed: Seed = 0,
    sample: Sample = False,
    out: Annotated[Path | None, Option(help="Also write the JSON document here.")] = None,
    as_json: Json = False,
) -> None:
    """Measure an agent's success rate. A run's own settings are the defaults."""
    import json

    from platform_env import files
    from platform_env.agents import evaluate
    from platform_env.cli.agent_setup import agent_and_arguments

    player, arguments = agent_and_arguments(agent, sample, game, play)
    evaluation = evaluate(player, episodes=episodes, seed=seed, **arguments)
    config = player.configure(arguments)
    notes = [*config.notes(), *player.notes(config)]
    document = {"agent": player.name, **evaluation.to_dict(), "notes": notes}
    if out:
        files.write_text(out, json.dumps(document))
    report(document, str(evaluation), as_json)
