"""`platform-env solve`"""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from platform_env import files
from platform_env.cli.options import GameFlags, Json
from platform_env.cli.output import report, tell

if TYPE_CHECKING:
    from platform_env.solver.solution import Solution

EXIT_STATUS = {"beatable": 0, "no_route": 1, "unknown": 3}


def command(
    game: GameFlags,
    frame_skip: Annotated[
        int, Option(metavar="N", help="Change the buttons only every N frames.")
    ] = 1,
    seconds: Annotated[float, Option(help="Stop after this many seconds of work.")] = 60,
    memory_mb: Annotated[float, Option(help="The most memory for the search.")] = 1000,
    windows: Annotated[bool, Option(help="Widen and count each jump's timing window.")] = True,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="A picture (.png), or the route for watch (.replay)."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Find out whether a level can be beaten, and how tight each jump is.

    The exit status is 0 if it can, 1 if there is no route, and 3 if that is unknown: the budget
    ended first, or the verdict rests on something that was guessed or left out.
    """
    from platform_env.cli.setup import one_game, report_game_notes
    from platform_env.expert import solve
    from platform_env.replay import Replay

    if out:
        files.check_destination(out, (".png", ".replay"))
    level, tuning = one_game(game, folds_guesses=True)
    played = replace(level, tuning=tuning)  # a tuning beside it would count as the user's own
    solution = solve(
        played, frame_skip=frame_skip, seconds=seconds, memory_mb=memory_mb, windows=windows
    )
    notes = report_game_notes(level, tuning)
    report(solution.to_dict() | {"caveats": notes}, _in_words(level.name, solution), as_json)
    if out and out.suffix.lower() == ".png":
        from platform_env.expert.picture import picture_of

        picture_of(solution, level, tuning).save(out)
        tell(f"Wrote {out}.")
    elif out and solution.actions:
        Replay(level, tuning, bytes(solution.actions)).save(out)
        tell(f"Wrote {out}.")
    elif out:
        tell(f"{out} was not written: there is no route to replay.")
    raise typer.Exit(EXIT_STATUS[solution.verdict])


def _in_words(name: str, solution: "Solution") -> str:
    lines = [f"{name}: {solution.verdict}", solution.reason, *map(str, solution.doubts)]
    if solution.jumps:
        lines += ["", "jump  from    frame       x       y  window (frames)  place"]
    for number, jump in enumerate(solution.jumps, start=1):
        place = f"{jump.frame:>6} {jump.x:>7.0f} {jump.y:>7.0f}"
        window = jump.window_frames or "-"
        lines.append(f"{number:>4}  {jump.kind:<6} {place}  {window:>15}  {jump.place}")
    return "\n".join(lines)
