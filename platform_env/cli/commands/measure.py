"""`platform-env measure`"""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from platform_env import files
from platform_env.cli.options import Godot, Json, assignments, value_of
from platform_env.cli.output import report
from platform_env.errors import InputError, located

Answer = tuple[dict[str, Any], list[str]]  # for --json, and in lines


def command(
    source: Annotated[
        Path,
        Argument(metavar="RECORDING.csv|GAME", help="A row for each frame, or a Godot project."),
    ],
    godot: Godot = None,
    out: Annotated[
        Path | None, Option(metavar="FILE.toml", help="Save the tuning, or the game's recipe.")
    ] = None,
    fps: Annotated[int, Option(min=10, max=240, help="The recording's rows a second.")] = 60,
    scale: Annotated[
        float, Option(min=0.001, max=10_000, help="The pixels in one unit of the recording.")
    ] = 1.0,
    given: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Add a key that play can't show, as width=24."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Measure your own game: its tuning from a recording, or its player and levels in Godot."""
    from platform_env.tuning.keys import check_name

    keys = {key: value_of(text) for key, text in assignments("--set", given).items()}
    for key in keys:
        check_name(key)
    if out:
        files.check_destination(out, (".toml",))
    if godot and (keys or (fps, scale) != (60, 1)):
        raise InputError(
            "--fps, --scale and --set are for a recording. Leave them out with --godot."
        )
    if not godot and (source.is_dir() or source.suffix.lower() in (".tscn", ".godot")):
        raise InputError(f"{source} is no recording. To measure a Godot game, add --godot PATH.")
    data, lines = (
        _of_game(source, godot, out) if godot else _of_recording(source, fps, scale, keys, out)
    )
    report(data, "\n".join([*lines, *[f"Wrote {out}."] * bool(out)]), as_json)


def _of_recording(
    source: Path, fps: int, scale: float, keys: dict[str, Any], out: Path | None
) -> Answer:
    import tomlkit

    from platform_env.calibration.fitting import fit
    from platform_env.calibration.recording import read_recording

    recording = read_recording(source, scale)
    with located(source):
        fitted = fit([recording], fps).with_keys(keys)
        fitted.check()
    notes = list(fitted.notes())
    if not keys.keys() >= {"width", "height"}:
        notes.append("A path doesn't show the body. Give its size: --set width=W --set height=H.")
    if out:
        fitted.tuning.save(out)
    return fitted.to_dict() | {"notes": notes}, [tomlkit.dumps(dict(fitted.tuning)), *notes]


def _of_game(game: Path, godot: Path, out: Path | None) -> Answer:
    from platform_env.calibration.godot import session, summary
    from platform_env.cli.study_progress import showing_progress

    if out:
        session.check_recipe(out)
    with (
        showing_progress() as progress,
        session.opened(godot, session.scenes_in(game), progress) as found,
    ):
        if out:
            found.save_recipe(out)
        return summary.as_data(found), list(summary.as_lines(found))
