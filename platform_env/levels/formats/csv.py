"""CSV maps: exported from Tiled, saved from a spreadsheet, or typed."""

import csv
import io
import re
from collections.abc import Collection
from itertools import chain

import numpy as np

from platform_env.errors import InputError
from platform_env.levels.formats import text as text_maps
from platform_env.levels.formats.reader import Reader, SourceFile, interpret
from platform_env.levels.formats.tiled.layer_data import TILE_ID_MASK
from platform_env.levels.interpret import tiles
from platform_env.levels.interpret.selection import Rule, listing
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import DEFAULT_TILE_SIZE
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Element, Grid, Marks, Role, SourceMap, check_value_count

SUFFIXES = (".csv", ".tsv")
SEPARATORS = ";\t,"
MAX_TITLE_ROWS = 5
NUMBER = re.compile(r"[-+]?\d{1,10}(?:[.,]\d*)?(?:[eE][-+]?0?\d)?")
ROW_OF_NUMBERS = re.compile(r"-?\d+(?:[,;\t] *-?\d+)+[,;\t]?|-?\d+(?: +-?\d+){2,}")
LEGEND = {mark: role for role, marks in text_maps.LEGEND.items() for mark in marks}

Rows = list[list[str]]


def recognises(file: SourceFile) -> bool:
    """By its last rows, which must be numbers if the file is not named .csv."""
    if file.suffix not in SUFFIXES:
        return bool(ROW_OF_NUMBERS.fullmatch(file.text.rstrip().rpartition("\n")[2].strip()))
    cells = re.findall(r'[^,;"\s]+', file.text[-10_000:].partition("\n")[2])
    return bool(cells) and 10 * sum(_value(cell) is None for cell in cells) <= len(cells)


def read(file: SourceFile, keys: LevelKeys) -> Terrain:
    source_map = _source_map(file.text, keys.tile_size or DEFAULT_TILE_SIZE)
    return interpret(source_map, keys, _guess_roles)


READER = Reader("a CSV file", (*SUFFIXES, ".txt"), recognises, read)


def _source_map(text: str, tile_size: float) -> SourceMap:
    rows = _split(text)
    first = next((number for number, row in enumerate(rows) if _is_map_row(row)), None)
    if first is None:
        raise InputError("there is no row of tile values. Give a number or a character a cell.")
    titles = [" ".join(row).strip() for row in rows[:first] if "".join(row).strip()]
    if len(titles) > MAX_TITLE_ROWS:
        first, titles = 0, []  # the message below then names the first bad cell

    spellings = dict.fromkeys(chain.from_iterable(rows[first:]), 0)
    check_value_count(len(spellings))
    values = {"": 0}
    for cell in spellings:
        value = _value(cell)
        if value is None:
            number, row = next(pair for pair in enumerate(rows, start=1) if cell in pair[1])
            raise InputError(
                f"row {number}, column {row.index(cell) + 1}: {cell[:40]!r} is not a tile value. "
                "Give a whole number or one character."
            )
        spellings[cell] = values.setdefault(value, len(values))
    check_value_count(len(values))

    # A line without separators is no row: some programs write one after every row.
    rows = [row for row in rows[first:] if len(row) > 1 or "".join(row).strip()]
    tiles.check_tile_count(len(rows), max(map(len, rows)))
    cells = np.zeros((len(rows), max(map(len, rows))), np.uint16)
    for number, row in enumerate(rows):
        cells[number, : len(row)] = list(map(spellings.__getitem__, row))
    used_rows, used_columns = (np.flatnonzero(cells.any(axis)) for axis in (1, 0))
    cells = cells[: used_rows[-1] + 1, used_columns[0] : used_columns[-1] + 1]

    elements = [Element(Marks("tile", value=value)) if value else None for value in values]
    size = (cells.shape[1] * tile_size, cells.shape[0] * tile_size)
    remarks = [f"{title!r} is read as a title, not as a row." for title in titles]
    grid = Grid(cells, elements, (tile_size,) * 2, first_cell=(int(used_columns[0]) + 1, first + 1))
    return SourceMap(size, tile_size, [grid], remarks=remarks)


def _guess_roles(source_map: SourceMap, settled: Collection[Role]) -> dict[Marks, Rule]:
    grid = source_map.grids[0]
    uses = np.bincount(grid.cells.ravel(), minlength=len(grid.tiles)).tolist()
    counts = {tile.marks.value: n for tile, n in zip(grid.tiles, uses, strict=True) if tile}
    # Tiled writes -1 for no tile, and counts tiles from 0. People type 0 for no tile.
    blank = next((value for value in ("-1", "0", "-") if value in counts), "")
    roles = {value: LEGEND[value] for value in counts if value in LEGEND}
    roles[blank] = "empty"
    others = sorted(counts.keys() - roles.keys(), key=lambda value: (len(value), value))
    if "solid" not in settled:
        # A value used once is likelier a spawn, a goal or a pickup than ground.
        if len(others) > 1 and any(counts[value] == 1 for value in others):
            census = listing([f"{value} ×{counts[value]}" for value in others]).replace("'", "")
            raise InputError(
                f"nothing says which values are solid. Value and count: {census}. Say which, "
                f'with --level-set solid={others[0]}, or solid = [{others[0]}, "4-9"] in a recipe; '
                "hazard, one_way, spawn and goal take values too."
            )
        roles |= dict.fromkeys(others, "solid")
    rules = {}
    for value in sorted(counts, key=lambda value: (len(value), value)):
        role = roles.get(value, "leave_out")
        rules[Marks("tile", value=value)] = Rule("leave_out" if role in settled else role, value)
    return rules


def _split(text: str) -> Rows:
    last_lines = "".join(line.strip() for line in text.rstrip()[-100_000:].split("\n")[-3:])
    # Beside semicolons or tabs, there may be a decimal comma in every cell.
    separator = max(SEPARATORS, key=lambda mark: last_lines.count(mark) / (2 if mark == "," else 1))
    if separator not in last_lines and " " in last_lines:
        separator, text = " ", re.sub(r"(?m)^ +", "", text)
    if (count := max(text.count(separator), text.count("\n"))) > tiles.MAX_TILES:
        raise InputError(f"{count:,} cells are over the limit of {tiles.MAX_TILES:,} tiles.")
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        return list(reader)
    except csv.Error as error:
        raise InputError(f"line {reader.line_num}: this is not CSV: {error}.") from None


def _is_map_row(row: list[str]) -> bool:
    """A title or a row of headings is at least half different words; a row with a slip is not."""
    filled = [cell for cell in row if cell.strip()]
    words = {cell for cell in filled if _value(cell) is None and any(map(str.isalpha, cell))}
    return 2 * len(words) < len(filled)


def _value(cell: str) -> str | None:
    """The one spelling of a cell's value: "" for a blank, and None for a word."""
    cell = cell.strip().replace("\N{MINUS SIGN}", "-")
    if not NUMBER.fullmatch(cell):
        return cell if len(cell) <= 1 else None
    number = float(cell.replace(",", "."))
    if not number.is_integer():
        return None
    # Tiled keeps a tile's flips in the top four bits, which can make the number negative.
    return str(int(number) & TILE_ID_MASK if abs(number) > TILE_ID_MASK else int(number))
