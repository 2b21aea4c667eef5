"""Verdicts on whole Godot games, without the engine and with it: a table by game.

python benchmarks/godot_games.py FOLDER [--godot PATH] [--only GAME...]

FOLDER holds one project in each of its folders. With --godot their code is run, so read it first.
Levels are solved and confirmed as `check` does it, but not rated, so no doubt is of a rate alone.
"""

import argparse
import tempfile
from pathlib import Path
from typing import NamedTuple

from platform_env import InputError, load_level, solve
from platform_env.calibration.godot import session
from platform_env.levels.assumptions import settled
from platform_env.solver.game import Game
from platform_env.solver.route import Route

COLUMNS = ("Rows", "No goal", "`no_route`", "Beatable", "Free of doubt", "Confirmed")


class Row(NamedTuple):
    name: str
    verdict: str
    doubts: list[str]
    has_goal: bool = True
    confirmed: bool | None = None


def row_of(scene, seconds, confirm=None, **keys):
    try:
        level = load_level(scene, **keys)
        found = solve(level, windows=False, seconds=seconds)
    except InputError as error:
        return Row(scene.stem, "invalid", [str(error)])
    verdict, doubts, confirmed = found.verdict, found.doubts, None
    if confirm and level.has_goal and (found.actions or found.cause == "tuning"):
        level = settled(level, has_tuning=found.cause == "tuning")
        confirmed, doubts = confirm(scene, level, routes_of(level, seconds), doubts)
        verdict = "beatable" if confirmed else verdict
    words = [f"{doubt.what} {doubt.effect}" for doubt in doubts]
    words = words or [found.reason] * (verdict != "beatable")
    return Row(scene.stem, verdict, words, level.has_goal, confirmed)


def routes_of(level, seconds):
    """The first that is found, and then the safest."""
    for windows in (False, True):
        if not (actions := solve(level, windows=windows, seconds=seconds).actions):
            return
        yield Route(Game(level, None), actions)


def rows_of(game, godot, seconds):
    scenes = session.scenes_in(game)
    if not godot:
        return [row_of(scene, seconds) for scene in scenes]
    with session.opened(godot, scenes) as opened, tempfile.TemporaryDirectory() as folder:
        opened.save(file := Path(folder, "game.measured.json"))
        return [
            row_of(scene, seconds, opened.confirm, source=str(file), level=opened.name_of(scene))
            for scene in opened.levels
        ] + [row_of(scene, seconds) for scene in opened.problems]


def counts(rows):
    beatable = [row for row in rows if row.verdict == "beatable"]
    return (
        len(rows),
        sum(not row.has_goal for row in rows),
        sum(row.verdict == "no_route" for row in rows),
        len(beatable),
        sum(not row.doubts for row in beatable),
        sum(bool(row.confirmed) for row in beatable),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--godot", type=Path, help="also measure each game in this program")
    parser.add_argument("--only", nargs="+", default=(), metavar="GAME")
    parser.add_argument("--engine-only", action="store_true", help="skip reading the files")
    parser.add_argument("--seconds", type=float, default=60, help="the budget of each search")
    parser.add_argument("--verbose", action="store_true", help="print each level too")
    flags = parser.parse_args()
    ways = [None] * (not flags.engine_only) + [flags.godot] * bool(flags.godot)
    names = flags.only or sorted(p.parent.name for p in flags.folder.glob("*/project.godot"))
    print(f"| Game | Engine | {' | '.join(COLUMNS)} |\n{'|---' * (len(COLUMNS) + 2)}|")
    for name in names:
        for godot in ways:
            rows = []
            try:
                rows = rows_of(flags.folder / name, godot, flags.seconds)
                cells = " | ".join(map(str, counts(rows)))
            except InputError as error:
                cells = str(error).splitlines()[0] + " |" * (len(COLUMNS) - 1)
            lines = [f"| {name} | {'yes' if godot else 'no'} | {cells} |"]
            print(*lines, *(f"    {row}" for row in rows if flags.verbose), sep="\n", flush=True)


if __name__ == "__main__":
    main()
