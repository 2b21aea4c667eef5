"""Results go to stdout, and everything else to stderr. Neither reads markup in the text."""

import json
import logging
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from platform_env.notes import LOGGER
from platform_env.text import printable


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def report(document: Mapping[str, Any], text: str, as_json: bool) -> None:
    print(json.dumps(document, allow_nan=False) if as_json else printable(text))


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
