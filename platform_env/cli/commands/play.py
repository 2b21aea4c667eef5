from contextlib import closing
from pathlib import Path
from typing import Annotated

from typer import Option

from platform_env import files
from platform_env.cli.options import GameFlags
from platform_env.cli.output import tell
from platform_env.errors import InputError


def command(
    game: GameFlags,
    out: Annotated[
        Path | None, Option(metavar="FILE.replay", help="Save the latest episode as a replay.")
    ] = None,
    overlay: Annotated[bool, Option("--overlay", help="Start with the debug overlay on.")] = False,
    mute: Annotated[bool, Option("--mute", help="Make no sound.")] = False,
) -> None:
    """Play with the keyboard. Saving the level or the tuning reloads it."""
    from platform_env.cli.play.keyboard import KeyboardGame
    from platform_env.render.outputs.sound import Speaker
    from platform_env.render.outputs.window import Window, has_display

    if out:
        files.check_destination(out, (".replay",))
    keyboard_game = KeyboardGame(game, out, overlay)
    if not has_display():
        raise InputError(
            "there is no display to open a window on. To see the level and the jump without "
            "one, use show --out FILE.png."
        )
    with closing(Speaker(mute)) as speaker, closing(Window()) as window:
        tell(keyboard_game.help)
        keyboard_game.run(window, speaker)
