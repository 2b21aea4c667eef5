"""`check` on whole Godot games, without the engine and with it: a table by game.

python benchmarks/godot_games.py FOLDER [--godot PATH] [--only GAME...]

FOLDER holds one project in each of its folders. With --godot their code is run, so read it first.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

from platform_env import InputError
from platform_env.agents import check

COLUMNS = ("rows", "no goal", "no_route", "beatable", "free of doubt", "confirmed")


def counts(levels):
    beatable = [level for level in levels if level.verdict == "beatable"]
    return (
        len(levels),
        sum(level.cause == "goal" for level in levels),
        sum(level.verdict == "no_route" for level in levels),
        len(beatable),
        sum(not level.doubts for level in beatable),
        sum(bool(level.confirmed) for level in beatable),
    )


def details(level):
    keys = ("name", "verdict", "cause", "success_rate", "confirmed")
    doubts = [f"{doubt.what} {doubt.effect}" for doubt in level.doubts]
    return json.dumps({key: getattr(level, key) for key in keys} | {"doubts": doubts})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--godot", type=Path, help="also check each game in this program")
    parser.add_argument("--only", nargs="+", default=(), metavar="GAME")
    parser.add_argument("--engine-only", action="store_true", help="skip reading the files")
    parser.add_argument("--budget", type=float, default=1)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--verbose", action="store_true", help="print each level too")
    flags = parser.parse_args()
    ways = [None] * (not flags.engine_only) + [flags.godot] * bool(flags.godot)
    print(f"| Game | Engine | {' | '.join(COLUMNS)} | Seconds |\n{'|---' * (len(COLUMNS) + 3)}|")
    for project in sorted(flags.folder.glob("*/project.godot")):
        game = project.parent
        for godot in ways if not flags.only or game.name in flags.only else ():
            started, levels = time.monotonic(), []
            try:
                with tempfile.TemporaryDirectory() as out:
                    settings = {"budget": flags.budget, "workers": flags.workers, "episodes": 200}
                    levels = check(game, godot=godot, out=out, **settings).levels
                cells = " | ".join(map(str, counts(levels)))
            except InputError as error:
                cells = str(error).splitlines()[0] + " |" * (len(COLUMNS) - 1)
            seconds = time.monotonic() - started
            print(f"| {game.name} | {'yes' if godot else 'no'} | {cells} | {seconds:.0f} |")
            print(
                *(f"    {details(level)}\n" for level in levels if flags.verbose),
                end="",
                flush=True,
            )


if __name__ == "__main__":
    main()
