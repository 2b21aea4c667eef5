"""CSV maps: exported from Tiled, saved from a spreadsheet, or typed."""

import re
from collections import Counter
from collections.abc import Collection

import numpy as np

from platform_env.errors import InputError
from platform_env.levels.assumptions import Assumption, Reading
from platform_env.levels.formats import csv_cells
from platform_env.levels.formats import text as text_maps
from platform_env.levels.formats.reader import Reader, SourceFile, interpret, tile_frame
from platform_env.levels.formats.tiled import layer_data
from platform_env.levels.interpret import grids
from platform_env.levels.interpret.left_out import spelt
from platform_env.levels.interpret.selection import Rule, listing
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import DEFAULT_TILE_SIZE, Box
from platform_env.levels.recipe_lines import toml_line, toml_value
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Element, Grid, Marks, Role, SourceMap

SUFFIXES = (".csv", ".tsv")
ROW_OF_NUMBERS = re.compile(r"-?\d+(?:[,;\t] *-?\d+)+[,;\t]?|-?\d+(?: +-?\d+){2,}")
LEGEND = {mark: role for role, marks in text_maps.LEGEND.items() for mark in marks}
# Tiled writes -1 for no tile, and counts tiles from 0. People type 0 for no tile.
AIR = ("-1", "0", "-", ".")
CELL = re.compile(r'[^,;"\s]+')
SAMPLE = 10_000  # characters
COMMONEST_SHARE = 0.2


def recognises(file: SourceFile) -> bool:
    """By its last rows, which must be numbers if the file is not named .csv."""
    if file.suffix not in SUFFIXES:
        return bool(ROW_OF_NUMBERS.fullmatch(file.text.rstrip().rpartition("\n")[2].strip()))
    cells = CELL.findall(file.text[-SAMPLE:].partition("\n")[2])
    if not cells or 10 * sum(csv_cells.value_of(cell) is None for cell in cells) > len(cells):
        return False
    # Air or ground fills much of a map. A table of scores repeats nothing so often.
    counts = Counter(CELL.findall(file.text[:SAMPLE]))
    return max(counts.values(), default=0) >= COMMONEST_SHARE * counts.total()


def read(file: SourceFile, keys: LevelKeys) -> Terrain:
    given = keys.selectors()
    named = {re.sub(r"\b-\d+", "", s) for role in given.keys() - {"empty"} for s in given[role]}
    table = csv_cells.read(file.text, {*AIR, *given.get("empty", ())} - named)
    side = keys.tile_size or DEFAULT_TILE_SIZE
    elements = [_tile(value, side) if value.text else None for value in table.values]
    grid = Grid(table.cells, elements, (side, side), first_cell=table.first_cell)
    size = (table.cells.shape[1] * side, table.cells.shape[0] * side)
    terrain = interpret(SourceMap(size, side, [grid], notes=table.notes), keys, _guess_roles)
    if len(guessed := [v for v in terrain.guessed.get("solid", ()) if v not in LEGEND]) > 1:
        terrain.assumptions.append(_taken_as_solid(terrain, grid, guessed))
    return terrain


READER = Reader("a CSV file", (*SUFFIXES, ".txt"), recognises, read)


def _tile(value: csv_cells.Value, side: float) -> Element:
    across, down = (bool(value.flips & flip) for flip in layer_data.MIRRORS)
    diagonally = bool(value.flips & layer_data.FLIPPED_DIAGONALLY)
    frame = tile_frame(side, across=across, down=down, diagonally=diagonally)
    return Element(Marks("tile", value=value.text), frame=frame)


def _taken_as_solid(terrain: Terrain, grid: Grid, guessed: list[str]) -> Assumption:
    """The commonest value is surely ground. The others may be scenery, or kill."""
    uses = _counts(grid)
    others = set(guessed) - {max(guessed, key=uses.__getitem__)}
    is_other = grid.holds(lambda marks: marks.value in others)
    is_sure = grid.holds(lambda marks: terrain.rules[marks].role == "solid") & ~is_other
    rects = tuple(grids.covering(grid, is_other))
    ground = tuple(Box("solid", rect) for rect in grids.covering(grid, is_sure))
    deadly = tuple(Box("hazard", rect) for rect in rects)
    solids = tuple(box for box in terrain.boxes if box.kind == "solid")
    return Assumption(
        "solid",
        "tested",
        f"The values {listing(sorted(others))} are taken as solid.".replace("'", ""),
        toml_line("solid", list(map(spelt, terrain.guessed["solid"]))),
        rects,
        (
            Reading("they kill", ground + deadly, solids),
            Reading("they are scenery", ground, solids),
        ),
    )


def _counts(grid: Grid) -> Counter[str]:
    uses = np.bincount(grid.cells.ravel(), minlength=len(grid.tiles)).tolist()
    counts = Counter[str]()
    for tile, number in zip(grid.tiles, uses, strict=True):
        if tile:
            counts[tile.marks.value] += number
    return counts


def _guess_roles(source_map: SourceMap, settled: Collection[Role]) -> dict[Marks, Rule]:
    counts = _counts(source_map.grids[0])
    roles = {value: LEGEND[value] for value in counts if value in LEGEND}
    roles[next((value for value in AIR if value in counts), "")] = "empty"
    for marker in "SG":  # used more than once, an s or a g may be stone or grass
        if counts.get(marker.lower()) == 1 and marker not in counts:
            roles[marker.lower()] = LEGEND[marker]
    others = sorted(counts.keys() - roles.keys(), key=lambda value: (len(value), value))
    if "solid" not in settled:
        # A value used once is likelier a spawn, a goal or a pickup than ground.
        if len(others) > 1 and any(counts[value] == 1 for value in others):
            raise _which_are_solid(counts, others, [v for v in counts if roles.get(v) == "solid"])
        roles |= dict.fromkeys(others, "solid")
    rules = {}
    for value in sorted(counts, key=lambda value: (len(value), value)):
        role = roles.get(value, "leave_out")
        rules[Marks("tile", value=value)] = Rule("leave_out" if role in settled else role, value)
    return rules


def _which_are_solid(counts: dict[str, int], unknown: list[str], known: list[str]) -> InputError:
    census = listing([f"{value} ×{counts[value]}" for value in unknown]).replace("'", "")
    likeliest = known or [max(unknown, key=counts.__getitem__)]
    flag = f"solid={likeliest[0]}" if likeliest[0].isalnum() else f'"solid={likeliest[0]}"'
    return InputError(
        f"nothing says which values are solid. Value and count: {census}. Say which, with "
        f"--level-set {flag}, or solid = {toml_value(list(map(spelt, likeliest)))} in a recipe. "
        "hazard, one_way, spawn and goal take values too."
    )
