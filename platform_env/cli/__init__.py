"""The command line, which parses flags and prints results.

Commands import what they need as they run, so that `--help` doesn't wait for Numba or torch.
"""

import sys
from importlib import import_module

import typer

from platform_env.cli.options import with_option_groups
from platform_env.cli.output import tell, telling_notes
from platform_env.errors import InputError

COMMANDS = (
    "demo",
    "new",
    "show",
    "play",
    "solve",
    "train",
    "eval",
    "watch",
    "sweep",
    "compare",
    "tune",
)
BAD_INPUT = 2


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Train agents on platform levels, evaluate a jump, and watch rollouts.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in COMMANDS:
        module = import_module(f"{__name__}.commands.{name}")
        app.command(name)(with_option_groups(module.command))
    return app


def main(arguments: list[str] | None = None) -> None:
    try:
        with telling_notes():
            make_app()(arguments, prog_name="platform-env")
    except (InputError, OSError) as error:
        file = getattr(error, "filename", None)
        tell(f"error: {file}: {getattr(error, 'strerror', '')}." if file else f"error: {error}")
        sys.exit(BAD_INPUT)
