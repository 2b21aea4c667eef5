from typing import Annotated

from typer import Option

from platform_env.cli.options import GameFlags, Json
from platform_env.cli.study_options import Playing, varied


def command(
    game: GameFlags,
    playing: Playing,
    vary: Annotated[
        list[str] | None,
        Option(metavar="KEY=LOW:HIGH:COUNT", help="A key and its values, or KEY=A,B,C."),
    ] = None,
    as_json: Json = False,
) -> None:
    """See which numbers make a level impossible, harsh or trivial, and write a report.

    The same command resumes a sweep that was cut short.
    """
    from platform_env.agents import sweep
    from platform_env.cli.study_progress import report_study, showing_progress

    arguments = playing.arguments(game)
    with showing_progress() as progress:
        result = sweep(varied(vary), callback=progress, **arguments)
    report_study(result, as_json)
