"""Results go to stdout, and everything else to stderr. Neither reads markup in the text."""

import errno
import json
import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TextIO

from platform_env.notes import LOGGER
from platform_env.text import printable


class ClosedPipeError(Exception):
    """Whoever was reading our output has stopped, as `head` does."""


def tell(message: str) -> None:
    _write(message, sys.stderr)


def report(document: Mapping[str, Any], text: str, as_json: bool) -> None:
    _write(json.dumps(document, allow_nan=False) if as_json else text, sys.stdout)


def _write(text: str, stream: TextIO) -> None:
    try:
        print(printable(text), file=stream, flush=True)
    except OSError as error:
        if error.errno in (errno.EPIPE, errno.EINVAL):  # the second is Windows's
            raise ClosedPipeError from None
        raise


class _Teller(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(record.getMessage())


@contextmanager
def telling_notes() -> Iterator[None]:
    """Print whatever the package logs."""
    handler = _Teller()
    LOGGER.addHandler(handler)
    try:
        yield
    finally:
        LOGGER.removeHandler(handler)
