from pathlib import Path
from typing import Annotated

from typer import Option

from platform_env.cli.options import GameFlags, Json
from platform_env.cli.output import report, tell
from platform_env.errors import InputError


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
    from platform_env.cli.setup import one_game, report_game_notes
    from platform_env.render.outputs.paths import check_file
    from platform_env.sim.batch import Batch

    if out:
        check_file(out, (".png",))
    if write_recipe:
        check_file(write_recipe, (".toml",))
        _write_recipe(game, write_recipe)
    level, tuning = one_game(game)
    card = LevelCard(level, tuning)
    if out:
        card.picture().save(out)
        tell(f"Saved {out}.")
    Batch.of(level, tuning)  # refuses a spawn in a wall, once the picture is there to show it
    notes = report_game_notes(level, tuning)
    report(card.document(trace) | {"notes": notes}, "" if as_json else card.text(trace), as_json)


def _write_recipe(game: GameFlags, path: Path) -> None:
    from platform_env import files
    from platform_env.cli.setup import level_overrides
    from platform_env.levels.recipe import recipe_text

    if not game.level or len(game.level) > 1:
        raise InputError("--write-recipe needs one --level, a file from another tool.")
    if path.exists():
        raise InputError(f"{path} already exists. Give --write-recipe another name, or remove it.")
    files.write_text(path, recipe_text(game.level[0], path, **level_overrides(game)))
    tell(f"Saved {path}. Edit it, and use it as the --level.")
