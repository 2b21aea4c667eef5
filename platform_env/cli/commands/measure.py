"""`platform-env measure`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from platform_env import files
from platform_env.cli.options import Json, assignments, value_of
from platform_env.cli.output import report
from platform_env.errors import located


def command(
    source: Annotated[
        Path, Argument(metavar="RECORDING.csv", help="Buttons and places, a row for each frame.")
    ],
    out: Annotated[Path | None, Option(metavar="FILE.toml", help="Save the result.")] = None,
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
    """Fit a tuning to your own game, from a recording of play on flat ground."""
    import tomlkit

    from platform_env.calibration.fitting import fit
    from platform_env.calibration.recording import read_recording
    from platform_env.tuning.keys import check_name

    keys = {key: value_of(text) for key, text in assignments("--set", given).items()}
    for key in keys:
        check_name(key)
    if out:
        files.check_destination(out, (".toml",))
    recording = read_recording(source, scale)
    with located(source):
        fitted = fit([recording], fps).with_keys(keys)
        fitted.check_explains(fitted.misses[0])
    notes = list(fitted.notes())
    if not keys.keys() >= {"width", "height"}:
        notes.append("A path doesn't show the body. Give its size: --set width=W --set height=H.")
    lines = [tomlkit.dumps(dict(fitted.tuning)), *notes]
    if out:
        fitted.tuning.save(out)
        lines.append(f"Wrote {out}.")
    report(fitted.to_dict() | {"notes": notes}, "\n".join(lines), as_json)
