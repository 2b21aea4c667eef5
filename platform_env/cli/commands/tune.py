from typing import Annotated

import typer
from typer import Option

from platform_env.cli.options import GameFlags, Json
from platform_env.cli.study_options import Playing, varied


def command(
    game: GameFlags,
    playing: Playing,
    target: Annotated[float, Option(metavar="RATE", help="The success rate to reach, 0 to 1.")],
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=LOW:HIGH", help="A key that may change, and how far; or KEY=A,B,C."),
    ] = None,
    at_most: Annotated[
        bool, Option("--at-most", help="Look for the target or less: make it harder.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Find the tuning nearest yours that reaches a success rate, and save it.

    --out may name the .toml file. The exit status is 1 if there is none in these ranges.
    """
    from platform_env.agents import tune
    from platform_env.cli.study_progress import report_study, showing_progress

    arguments = playing.arguments(game)
    with showing_progress() as progress:
        result = tune(varied(vary), target, at_most=at_most, callback=progress, **arguments)
    report_study(result, as_json)
    raise typer.Exit(0 if result.tuning else 1)
