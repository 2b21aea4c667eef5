"""`platform-env check`"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from platform_env.cli.options import GameFlags, Json, Seed, assignments, value_of
from platform_env.cli.output import report, tell
from platform_env.errors import InputError

MOST_LINES = 20  # of notes, and of failures; the report has them all


def command(
    game: GameFlags,
    levels: Annotated[
        list[str] | None,
        Argument(metavar="LEVEL...", help="Files, folders, patterns or bundled names."),
    ] = None,
    target: Annotated[
        float | None,
        Option(metavar="RATE", help="Find the smallest edits that reach this rate, 0 to 1."),
    ] = None,
    fail_under: Annotated[
        float | None, Option(metavar="RATE", help="Exit with 1 if any level's rate is below this.")
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="OLD", help="Show what changed since an earlier check, or the old levels."),
    ] = None,
    timing_error: Annotated[
        float, Option(metavar="MS", help="Spread of the timing. People have 36 to 61.")
    ] = 36,
    episodes: Annotated[int, Option(metavar="N", help="Attempts at each level.")] = 1000,
    workers: Annotated[
        int | None, Option(metavar="N", help="Processes; by default one for each core.")
    ] = None,
    ray: Annotated[
        str | None, Option(metavar="ADDRESS", help="Spread the levels over this Ray cluster.")
    ] = None,
    seed: Seed = 0,
    out: Annotated[
        Path | None, Option(help="The report's folder.", show_default="runs/check-NAME")
    ] = None,
    as_json: Json = False,
) -> None:
    """See whether each level of a game can be beaten, which jumps are hard, and what to change.

    The same command resumes, and after an edit it plays only the levels that changed.
    """
    from platform_env.agents import check
    from platform_env.agents.studies.check.findings import result as in_words
    from platform_env.cli.setup import level_overrides
    from platform_env.cli.study_progress import showing_progress
    from platform_env.generator.settings import PROCEDURAL_KEYS
    from platform_env.notes import report_notes
    from platform_env.validation import number_within

    if any(getattr(game, key) is not None for key in ("env", *PROCEDURAL_KEYS)):
        raise InputError("this checks levels of your own, not procedural ones. Give their files.")
    if fail_under is not None:
        number_within("--fail-under", fail_under, 0, 1)
    with showing_progress() as progress:
        result = check(
            [*(levels or ()), *(game.level or ())],
            game.tuning,
            target=target,
            against=against,
            level_keys=level_overrides(game),
            tuning_keys={key: value_of(v) for key, v in assignments("--set", game.set).items()},
            timing_error_ms=timing_error,
            episodes=episodes,
            seed=seed,
            out=out,
            workers=workers,
            ray=ray,
            callback=progress,
        )
    report_notes(_shortened(result.notes))
    report(result.to_dict(), str(result), as_json)
    tell(f"The report is {result.report}.")
    if fail_under is not None and (failed := result.under(fail_under)):
        for line in _shortened([f"{level.name}: {in_words(level)}" for level in failed]):
            tell(f"failed --fail-under {fail_under:g}: {line}")
        raise typer.Exit(1)


def _shortened(lines: list[str]) -> list[str]:
    more = len(lines) - MOST_LINES
    return lines if more < 2 else [*lines[:MOST_LINES], f"and {more:,} more, in the report."]
