import shlex
from pathlib import Path
from typing import Annotated

from typer import Option

from platform_env import files
from platform_env.cli.output import report
from platform_env.errors import InputError


def command(
    like: Annotated[
        str, Option(metavar="TUNING", help="The preset, or tuning file, to start from.")
    ] = "classic",
    out: Annotated[Path, Option(metavar="FOLDER", help="Where to write them.")] = Path("my-game"),
) -> None:
    """Write a commented level and tuning, to paste your own game's numbers into."""
    from platform_env import templates
    from platform_env.tuning import Tuning

    level_path, tuning_path = out / "level.toml", out / "tuning.toml"
    for path in (level_path, tuning_path):
        files.check_destination(path, (".toml",))
        if path.exists():
            raise InputError(f"{path} already exists. Give --out another folder.")
    tuning = Tuning(like)
    screen = templates.SCRATCH_STAGE if like.startswith("scratch") else templates.PYGAME_WINDOW
    level = templates.level_text(tuning, screen)
    files.write_text(tuning_path, templates.tuning_text(tuning))
    files.write_text(level_path, level)
    lines = [f"Wrote {level_path} and {tuning_path}. Edit them, and try:"]
    for name in ("play", "show", "solve", "train"):
        lines.append(f"  platform-env {name} --level {shlex.quote(level_path.as_posix())}")
    report({}, "\n".join(lines), as_json=False)
