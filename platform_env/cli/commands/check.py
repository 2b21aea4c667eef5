"""`platform-env check`"""

from typing import Annotated

import typer
from typer import Argument, Option

from platform_env.cli.options import GameFlags, Godot, Json
from platform_env.cli.output import report, tell
from platform_env.cli.study_options import Measuring
from platform_env.errors import InputError


def command(
    game: GameFlags,
    measuring: Measuring,
    levels: Annotated[
        list[str] | None,
        Argument(metavar="LEVEL...", help="Files, folders, patterns or bundled names."),
    ] = None,
    godot: Godot = None,
    target: Annotated[
        float | None,
        Option(metavar="RATE", help="Find the smallest edits that reach this rate, 0 to 1."),
    ] = None,
    fail_under: Annotated[
        float | None,
        Option(
            metavar="RATE", help="Exit with 1 if a rate is below this, or 3 if that is in doubt."
        ),
    ] = None,
    against: Annotated[
        str | None,
        Option(metavar="OLD", help="Show what changed since an earlier check, or the old levels."),
    ] = None,
    as_json: Json = False,
) -> None:
    """See whether each level of a game can be beaten, which jumps are hard, and what to change.

    The same command resumes, and after an edit it plays only the levels that changed.
    """
    from platform_env.agents import Check, check
    from platform_env.agents.studies.check.findings import as_line, folded_notes
    from platform_env.cli.setup import level_overrides, tuning_overrides
    from platform_env.cli.study_progress import report_study, shortened, showing_progress
    from platform_env.generator.settings import PROCEDURAL_KEYS
    from platform_env.notes import report_notes
    from platform_env.validation import number_within

    if any(getattr(game, key) is not None for key in ("env", *PROCEDURAL_KEYS)):
        raise InputError("this checks levels of your own, not procedural ones. Give their files.")
    if fail_under is not None:
        number_within("--fail-under", fail_under, 0, 1)
    printed = ""

    def show_rates(rated: Check) -> None:
        nonlocal printed
        if not as_json:
            report_notes(shortened(folded_notes(rated.levels)))
            report({}, printed := str(rated), as_json=False)
        tell(f"The report is {rated.report}. Looking for edits, which will be added to it.")

    with showing_progress() as progress:
        result = check(
            [*(levels or ()), *(game.level or ())],
            game.tuning,
            godot=godot,
            target=target,
            against=against,
            level_keys=level_overrides(game),
            tuning_keys=tuning_overrides(game),
            callback=progress,
            on_level=lambda level: tell(as_line(level)),
            before_advice=show_rates,
            **measuring.keywords(),
        )
    report_study(result, as_json, printed, folded_notes(result.levels))
    if fail_under is None:
        return
    doubtful = [level for level in result.levels if level.straddles(fail_under)]
    failed = [level for level in result.under(fail_under) if not level.straddles(fail_under)]
    for outcome, named in (("failed", failed), ("in doubt for", doubtful)):
        for line in shortened(list(map(as_line, named))):
            tell(f"{outcome} --fail-under {fail_under:g}: {line}")
    if failed or doubtful:
        raise typer.Exit(1 if failed else 3)
