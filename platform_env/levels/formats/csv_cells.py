"""Finding a map's cells in a table, among titles, headings, an index and blank margins."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from itertools import chain, count, product
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from platform_env.errors import InputError
from platform_env.levels import limits
from platform_env.levels.formats.tiled.layer_data import FLIPS_MASK, TILE_ID_MASK

SEPARATORS = ";\t,"
MAX_TITLE_ROWS = 5
NUMBER = re.compile(r"[-+]?\d{1,10}(?:[.,]\d*)?(?:[eE][-+]?0?\d)?")
# So many cells that count 0, 1, 2... are no map. Fewer are none if the last is no tile elsewhere.
SURELY_COUNTING, PERHAPS_COUNTING = 6, 4
NO_ROWS = "there is no row of tile values. Give a number or a character a cell."

Rows = list[list[str]]


class Value(NamedTuple):
    text: str  # "" for a blank
    flips: int = 0  # the top four bits of a tile id, as Tiled exports them


class Table(NamedTuple):
    cells: NDArray[np.uint16]  # (rows, columns), each an index into `values`
    values: list[Value]  # the first is a blank
    first_cell: tuple[int, int]  # the file's column and row for cells[0, 0], from 1
    notes: list[str]


def read(text: str, empty_values: Collection[str]) -> Table:
    """`empty_values` are the ways, other than a blank, in which the map may write open air."""
    lines = _split(text)
    first, notes = _after_titles(lines)
    # A line without separators is no row: some programs write one after every row.
    numbers = [
        n for n in range(first, len(lines)) if len(lines[n]) > 1 or any(map(str.strip, lines[n]))
    ]
    rows = [lines[number] for number in numbers]
    limits.TILES.check(len(rows) * max(map(len, rows)))
    filled = [number for number, row in enumerate(rows) if any(map(str.strip, row))]
    body = slice(filled[0], filled[-1] + 1)
    has_header, has_index = _labels(rows[body])
    if has_index:  # every row of the map has a number
        rows, numbers = rows[body], numbers[body]
    if has_header:
        header = 0 if has_index else filled[0]
        notes.append(f"Row {numbers[header] + 1} counts the columns, so it is read as a header.")
        rows, numbers = rows[header + 1 :], numbers[header + 1 :]
    if has_index:
        notes.append("Column 1 counts the rows, so it is read as an index.")
        for row in rows:
            del row[0]

    cells, values = _indexed(rows, numbers, first_column=1 + has_index)
    used_rows, used_columns = (np.flatnonzero(cells.any(axis)).tolist() for axis in (1, 0))
    if not used_rows:
        raise InputError(NO_ROWS)
    top, left = used_rows[0], used_columns[0]
    inner = cells[top : used_rows[-1] + 1, left : used_columns[-1] + 1]
    is_ragged = len({len(row) for row in rows}) > 1
    writes_air = any(value.text in empty_values for value in values)
    if writes_air and (is_ragged or inner.all()):  # the blanks around it are a sheet's margins
        return Table(inner, values, (left + 1 + has_index, numbers[top] + 1), notes)
    if inner.shape != cells.shape:
        notes.append(
            "Blank cells are open air, so the blank rows and columns around the tiles count too: "
            f"the map is {cells.shape[1]:,}×{len(cells):,}."
        )
    return Table(cells, values, (1 + has_index, numbers[0] + 1), notes)


def value_of(cell: str) -> str | None:
    """The one spelling of a cell's value: "" for a blank, and None for a word."""
    value = _parse(cell)
    return None if value is None else value.text


def _parse(cell: str) -> Value | None:
    cell = re.sub("[\N{MINUS SIGN}\N{FULLWIDTH HYPHEN-MINUS}]", "-", cell.strip())
    if not NUMBER.fullmatch(cell):
        return Value(cell) if len(cell) <= 1 else None
    number = float(cell.replace(",", "."))
    if not number.is_integer():
        return None
    if abs(whole := int(number)) <= TILE_ID_MASK:
        return Value(str(whole))
    return Value(str(whole & TILE_ID_MASK), whole & FLIPS_MASK)  # flips can make it negative


def _split(text: str) -> Rows:
    last_lines = "".join(line.strip(" ") for line in text.rstrip(" \n")[-100_000:].split("\n")[-3:])
    # Beside semicolons or tabs, there may be a decimal comma in every cell.
    separator = max(SEPARATORS, key=lambda mark: last_lines.count(mark) / (2 if mark == "," else 1))
    if separator not in last_lines and " " in last_lines:
        separator, text = " ", re.sub(r"(?m)^ +", "", text)
    limits.TILES.check(text.count("\n"))
    limits.TILES.check(text.count(separator) + sum(separator in s for s in io.StringIO(text)))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: this is not CSV: {error}.") from None


def _after_titles(lines: Rows) -> tuple[int, list[str]]:
    """The index of the first line under the titles, and a note on each of those."""
    first = next((number for number, row in enumerate(lines) if _is_map_row(row)), None)
    if first is None:
        raise InputError(NO_ROWS)
    titles = {n: title for n in range(first) if (title := " ".join(lines[n]).strip())}
    if not 0 < len(titles) <= MAX_TITLE_ROWS:
        return 0, []  # past that number, the first bad cell is named
    notes = [f"{title!r} is read as a title, not as a row." for title in titles.values()]
    return max(titles) + 1, notes


def _is_map_row(row: list[str]) -> bool:
    """A title or a row of headings is at least half different words; a row with a slip is not."""
    filled = [cell for cell in row if cell.strip()]
    words = {cell for cell in set(filled) if value_of(cell) is None and any(map(str.isalpha, cell))}
    return 2 * len(words) < len(filled)


def _labels(rows: Rows) -> tuple[bool, bool]:
    """Whether the first row counts the columns, and the first column the rows, as in pandas."""
    header, index = list(rows[0]), [row[0] for row in rows]
    while header and not header[-1].strip():
        header.pop()
    if len(header) > 2 and not value_of(header[0]) and _counts(header[1:]):
        start = value_of(index[-1]) or ""
        if len(index) > 2 and start.isdecimal() and _counts(index[1:], int(start) - len(rows) + 2):
            return True, True
    has_header = _is_label(header, chain.from_iterable(rows[1:]))
    others = chain.from_iterable(row[1:] for row in rows[has_header:])
    return has_header, _is_label(index[has_header:], others)


def _is_label(line: Sequence[str], others: Iterator[str]) -> bool:
    if len(line) < PERHAPS_COUNTING or not _counts(line):
        return False
    return len(line) >= SURELY_COUNTING or line[-1] not in others


def _counts(cells: Sequence[str], *starts: int) -> bool:
    """From one of `starts`, or else from 0, 1 or A."""
    series: list[Iterator[str]] = [map(str, count(start)) for start in starts or (0, 1)]
    if not starts:
        series.append("".join(s) for n in count(1) for s in product(ascii_uppercase, repeat=n))
    return any(
        all(name in (cell, value_of(cell)) for cell, name in zip(cells, names, strict=False))
        for names in series
    )


def _indexed(
    rows: Rows, numbers: list[int], *, first_column: int
) -> tuple[NDArray[np.uint16], list[Value]]:
    spellings = dict.fromkeys(chain.from_iterable(rows), 0)
    limits.TILE_VALUES.check(len(spellings))
    values = {Value(""): 0}
    for cell in spellings:
        if (value := _parse(cell)) is None:
            number, row = next(pair for pair in zip(numbers, rows, strict=True) if cell in pair[1])
            raise InputError(
                f"row {number + 1}, column {row.index(cell) + first_column}: {cell[:40]!r} is not "
                "a tile value. Give a whole number or one character."
            )
        spellings[cell] = values.setdefault(value, len(values))
    limits.TILE_VALUES.check(len(values))
    cells = np.zeros((len(rows), max(map(len, rows), default=0)), np.uint16)
    for number, row in enumerate(rows):
        cells[number, : len(row)] = list(map(spellings.__getitem__, row))
    return cells, list(values)
