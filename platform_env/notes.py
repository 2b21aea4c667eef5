"""Notes: what a user should bear in mind beside a result."""

import logging
from collections.abc import Iterable

LOGGER = logging.getLogger("platform_env")


def report_notes(notes: Iterable[str]) -> list[str]:
    """Log each note as a warning, which the command line prints, and return them."""
    notes = list(notes)
    for note in notes:
        LOGGER.warning("note: %s", note)
    return notes
