"""The command line, which parses flags and prints results.

Commands import what they need as they run, so that `--help` doesn't wait for Numba or torch.
"""

import io
import sys
from importlib import import_module

import typer

from platform_env.cli.exiting import exiting_on_errors
from platform_env.cli.options import with_option_groups
from platform_env.cli.output import telling_notes

COMMANDS = (
    "demo",
    "check",
    "measure",
    "new",
    "show",
    "play",
    "solve",
    "train",
    "eval",
    "score",
    "watch",
    "sweep",
    "compare",
    "tune",
)


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Train agents on platform levels, evaluate a jump, and watch rollouts.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
    )
    for name in COMMANDS:
        module = import_module(f"{__name__}.commands.{name}")
        app.command(name)(exiting_on_errors()(with_option_groups(module.command)))
    return app


def main(arguments: list[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # redirected on Windows, it isn't UTF-8
        sys.stdout.reconfigure(errors="backslashreplace")
    with exiting_on_errors(), telling_notes():
        make_app()(arguments, prog_name="platform-env")
