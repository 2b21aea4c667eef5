"""Exit statuses. 0, 1 and 3 are a command's answers, so no failure may end with one of those."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

import typer

from platform_env.cli.output import ClosedPipeError, tell
from platform_env.errors import InputError

BAD_INPUT = 2
CRASH = 70  # EX_SOFTWARE
CLOSED_PIPE = 141  # as after SIGPIPE


@contextmanager
def exiting_on_errors() -> Iterator[None]:
    """Python ends with 1 on any exception, and Typer and Rich on a closed pipe or an EOFError."""
    try:
        yield
    except typer.Exit:
        raise
    except SystemExit as stop:
        if stop.code == 1 and isinstance(stop.__context__, BrokenPipeError):
            _exit(CLOSED_PIPE)
        raise
    except ClosedPipeError:
        _exit(CLOSED_PIPE)
    except (InputError, OSError) as error:
        file, why = getattr(error, "filename", None), getattr(error, "strerror", "")
        _exit(BAD_INPUT, f"error: {file}: {why}." if file else f"error: {error}")
    except Exception:
        _exit(CRASH, f"{traceback.format_exc()}error: this is a fault in platform-env itself.")


def _exit(status: int, message: str = "") -> NoReturn:
    with suppress(ClosedPipeError, OSError):
        if message:
            tell(message)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it ends, complain, and change the status
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)
