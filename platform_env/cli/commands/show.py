from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from platform_env import files
from platform_env.cli.options import GameFlags, Json
from platform_env.cli.output import report, tell
from platform_env.errors import InputError

if TYPE_CHECKING:
    from platform_env.levels import Level
    from platform_env.solver.solution import Doubt
    from platform_env.tuning import Tuning

GLANCE_SECONDS = 10  # of searching, to test a doubt


def command(
    game: GameFlags,
    out: Annotated[
        Path | None, Option(metavar="FILE.png", help="Draw the level, with the jump's arcs.")
    ] = None,
    trace: Annotated[bool, Option("--trace", help="List the jump frame by frame.")] = False,
    write_recipe: Annotated[
        Path | None,
        Option(metavar="FILE.toml", help="Save the guesses about another tool's level, to edit."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Show how a level was read, and how high and far the tuning jumps."""
    from platform_env.cli.level_card import LevelCard
    from platform_env.cli.setup import report_game_notes

    if out:
        files.check_destination(out, (".png",))
    if write_recipe:
        files.check_destination(write_recipe, (".toml",))
        _write_recipe(game, write_recipe)
    level, tuning, fault, has_spawn = _read(game)
    card = LevelCard(level, tuning, str(fault or ""), has_spawn=has_spawn)
    if out:
        card.picture().save(out)
        tell(f"Saved {out}.")
    if fault:
        if not as_json:
            report({}, card.text(trace), as_json)
        raise fault
    notes = report_game_notes(level, tuning)
    doubts = _doubts(level, tuning)
    document = card.document(trace) | {"notes": notes, "doubts": list(map(asdict, doubts))}
    report(document, "" if as_json else "\n\n".join([card.text(trace), *map(str, doubts)]), as_json)


def _doubts(level: "Level", tuning: "Tuning") -> "tuple[Doubt, ...]":
    """Testing them takes a search, which a level with nothing in question is spared."""
    from platform_env.expert import solve
    from platform_env.solver.doubts import assumptions

    is_playable = level.has_goal or any(each.topic == "goal" for each in level.assumptions)
    if not (is_playable and assumptions(level)):
        return ()
    return solve(replace(level, tuning=tuning), seconds=GLANCE_SECONDS, windows=False).doubts


def _read(game: GameFlags) -> "tuple[Level, Tuning, InputError | None, bool]":
    """The game, what is wrong with its spawn, and whether it has one. Other faults are raised."""
    from platform_env.cli.setup import one_game
    from platform_env.sim.batch import Batch

    try:
        level, tuning = one_game(game)
    except InputError as fault:
        try:  # if another spawn cures it, the spawn was the cause
            return *one_game(replace(game, spawn="0,0")), fault, False
        except InputError:
            raise fault from None
    try:
        Batch.of(level, tuning)
    except InputError as fault:
        return level, tuning, fault, True
    return level, tuning, None, True


def _write_recipe(game: GameFlags, path: Path) -> None:
    from platform_env.cli.setup import level_overrides
    from platform_env.levels.recipe import recipe_text

    if not game.level or len(game.level) > 1:
        raise InputError("--write-recipe needs one --level, a file from another tool.")
    if path.exists():
        raise InputError(f"{path} already exists. Give --write-recipe another name, or remove it.")
    files.write_text(path, recipe_text(game.level[0], path, **level_overrides(game)))
    tell(f"Saved {path}. Edit it, and use it as the --level.")
