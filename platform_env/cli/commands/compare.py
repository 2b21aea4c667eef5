import dataclasses
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from platform_env.cli.options import GameFlags, Json
from platform_env.cli.output import tell
from platform_env.cli.study_options import Playing
from platform_env.errors import InputError

if TYPE_CHECKING:
    from platform_env.agents.studies.measurement import Cell


def command(
    a: Annotated[str, Argument(metavar="A", help="A preset or a tuning file.")],
    b: Annotated[str, Argument(metavar="B", help="Another.")],
    game: GameFlags,
    playing: Playing,
    fail_under: Annotated[
        float | None, Option(metavar="RATE", help="Exit with 1 if B's rate is below this, 0 to 1.")
    ] = None,
    fail_over: Annotated[
        float | None, Option(metavar="RATE", help="Exit with 1 if B's rate is above this.")
    ] = None,
    as_json: Json = False,
) -> None:
    """See how tuning B plays beside tuning A, and write a report. --set changes both."""
    from platform_env.agents import compare
    from platform_env.cli.setup import tuning_overrides
    from platform_env.cli.study_progress import report_study, showing_progress
    from platform_env.tuning import Tuning
    from platform_env.validation import number_within

    low = 0 if fail_under is None else number_within("--fail-under", fail_under, 0, 1)
    high = 1 if fail_over is None else number_within("--fail-over", fail_over, 0, 1)
    if low > high:
        raise InputError("--fail-under is above --fail-over, so every rate would fail. Swap them.")
    changes = tuning_overrides(game)
    first, second = (Tuning(source, **changes) for source in (a, b))
    arguments = playing.arguments(dataclasses.replace(game, set=None))
    arguments["tuning"] = game.tuning  # so that it is refused
    arguments["_changes"]["tuning_keys"] = changes
    with showing_progress() as progress:
        result = compare(first, second, callback=progress, _names=(a, b), **arguments)
    report_study(result, as_json)
    if fail_under is not None or fail_over is not None:
        failures = [why for level in result.levels if (why := _failure(level.b, low, high))]
        for why in failures:
            tell(f"failed: {b} {why}.")
        raise typer.Exit(1 if failures else 0)


def _failure(cell: "Cell", low: float, high: float) -> str | None:
    if cell.success_rate is None:
        return f"has no rate on {cell.level}, so it can't be checked"
    if not low <= cell.success_rate <= high:
        return f"gives {cell.success_rate:.1%} on {cell.level}, outside {low:.1%} to {high:.1%}"
    return None
