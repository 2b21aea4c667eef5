"""Text for a terminal."""

import re
from collections.abc import Iterable, Sequence

from rich.cells import cell_len

# The control characters but for tab and newline, and those that reorder the text around them.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return _CONTROLS.sub("", text)


def one_line(text: str) -> str:
    """For a name, in which a line break could pass for a line of ours."""
    return printable(re.sub("[\t\n]", " ", text))


def table(rows: Iterable[Sequence[str]], left: int = 1) -> str:
    """Columns that line up. The first `left` are set to the left, and the others to the right."""
    cells = [list(map(one_line, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        room = " " * (widths[column] - cell_len(cell))
        return cell + room if column < left else room + cell

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in cells)
