"""Text for a terminal."""

import re
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

# The control characters but for tab and newline, and those that reorder the text around them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def well_formed(text: str) -> str:
    """Text that can be encoded. A file name that isn't UTF-8 holds lone surrogates."""
    return re.sub("[\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)


def printable(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return _CONTROLS.sub("", well_formed(text))


def one_line(text: str) -> str:
    """For a name, in which a line break could pass for a line of ours."""
    return printable(re.sub("[\t\n]", " ", text))


def table(rows: Iterable[Sequence[str]], left: int = 1) -> str:
    """Columns that line up. The first `left` are set to the left, and the others to the right."""
    grid = Table.grid(padding=(0, 2))
    for row in rows:
        grid.add_row(*(Text(one_line(cell)) for cell in row))
    for column in grid.columns[left:]:
        column.justify = "right"
    lines = Console(width=10**6).render_lines(grid, pad=False)  # so wide that nothing is wrapped
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)
