"""Text maps: in our own legend, in one of those for Mario, or in a recipe's."""

import re
from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import limits
from platform_env.levels.formats import mario
from platform_env.levels.interpret.selection import Rule, Selectors
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.terrain import Terrain, assemble
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Element, Grid, Marks, Role, SourceMap, indexed

LEGEND: dict[Role, str] = {
    "solid": "#",
    "one_way": "=",
    "hazard": "^",
    "enemy": "E",
    "spawn": "S",
    "goal": "G",
    "empty": ". ",
}
# Only a map in our own legend has these. In another's they are strangers, to be asked about.
MECHANICS: dict[Role, str] = {
    "solid": "/\\",
    "spring": "*",
    "ladder": "H",
    "key": "K",
    "door": "D",
    "checkpoint": "C",
}
OWN_LEGEND = LEGEND | {role: LEGEND.get(role, "") + marks for role, marks in MECHANICS.items()}
SLOPE_CORNERS = {"/": ((0, 1), (1, 0), (1, 1)), "\\": ((0, 0), (1, 1), (0, 1))}  # in tiles
MAX_TITLE_LINES = 3
TITLE_LETTERS = 3  # fewer strange characters than this are a slip in the map, not a title
MARIO_TITLE = re.compile(r"[A-Z][a-z]{2}[\w ]*|[\w ]*\d-\d+")  # "Fort" and "1-1" are all tiles


def read(text: str, keys: LevelKeys, tile_size: float) -> Terrain:
    selectors = keys.selectors()
    rows = _trimmed([line.rstrip() for line in text.splitlines()])
    if not rows:
        raise InputError("the map is empty. Draw it with '#' for ground and 'S' for the spawn.")
    limits.TILES.check(len(rows) * max(map(len, rows)))
    title_lines = _count_title_lines(rows, selectors)
    titles, rows = [row for row in rows[:title_lines] if row], _trimmed(rows[title_lines:])
    drawing = "".join(rows)
    is_vglc = mario.is_vglc(used := set(drawing))
    is_foreign = is_vglc or (keys.source is not None and "solid" in selectors)
    rules = _rules(mario.VGLC if is_vglc else LEGEND if is_foreign else OWN_LEGEND, selectors)
    if is_framework := mario.is_framework(drawing, used - rules.keys()):
        is_vglc, is_foreign, rules = False, True, _rules(mario.FRAMEWORK, selectors)
    if not used <= rules.keys():
        _refuse_strangers(rows, rules)

    first_line = len(text.rstrip().splitlines()) - len(rows) + 1
    source_map = _source_map(rows, tile_size, first_line)
    source_map.notes += [f"{title!r} is read as a title, not as a row." for title in titles]
    if not is_foreign:
        _shape_mechanics(source_map, rules, selectors)
    if is_framework:
        mario.apply_rules(source_map, rules)
    terrain = assemble(source_map, {mark: rules[mark.value] for mark in source_map.marks()}, keys)
    if is_vglc:
        terrain.notes.append("The map is read as VGLC text, as it has 'X' and '-' and no '#'.")
    # With its own ground and characters, a map is another game's, though it has 'X' and '-'.
    if is_framework or (is_vglc and ("solid" not in selectors or used <= mario.CHARACTERS)):
        terrain.ignored += mario.shooters(source_map.grids[0], rules)
        terrain.tuning, terrain.has_own_rules = {"base": mario.TUNING}, True
        if keys.tuning is None:
            terrain.notes.append(f"Its tuning is {mario.TUNING}, unless you give another.")
    terrain.is_foreign = is_foreign
    return terrain


def is_map(text: str) -> bool:
    """Whether text is mostly a legend's marks or repeated ones, as a map is and prose isn't."""
    marks = "".join(text[-100_000:].split())
    repeats = sum(mark == last or mark in "#=^.-X|" for last, mark in pairwise(marks))
    return "\n" in text.strip() and 2 * repeats > len(marks)


def _shape_mechanics(
    source_map: SourceMap, rules: Mapping[str, Rule], selectors: Selectors
) -> None:
    """Give our slopes their shapes, and refuse a spring whose speed nothing gives."""
    elements, side = source_map.grids[0].tiles, source_map.tile_size
    for index, tile in enumerate(elements):
        if tile is None or (role := rules[tile.marks.value].role) in selectors:
            continue
        if role == "solid" and tile.marks.value in SLOPE_CORNERS:
            triangle = Shape(SLOPE_CORNERS[tile.marks.value]).scaled(side, side)
            elements[index] = tile._replace(shapes=(triangle,))
        elif role == "spring":
            raise InputError(
                "the map's * is a spring, and a spring needs a launch. Give its speed in px a "
                'second, as in spring = { what = "*", launch = [0, -900] }.'
            )


def _trimmed(rows: list[str]) -> list[str]:
    text = "\n".join(rows).strip("\n")
    return text.split("\n") if text else []


def _count_title_lines(rows: list[str], selectors: Selectors) -> int:
    """A title is mostly of characters that neither a legend nor the map's last rows have."""
    candidates = rows[: min(MAX_TITLE_LINES, len(rows) - 1)]
    known = {*"".join(LEGEND.values()), *"X-", *_rules({}, selectors)}
    count = 0
    for number, row in enumerate(candidates, start=1):
        if row and _is_terrain(row, rows[number:], selectors):
            break
        letters = row.replace(" ", "")
        strange = {letter for letter in set(letters) - known if letter not in rows[-1]}
        words = sum(map(letters.count, strange))
        is_prose = len(strange) >= TITLE_LETTERS and words > sum(map(letters.count, "#=^.X-"))
        if is_prose or (MARIO_TITLE.fullmatch(row) and set(row) <= mario.CHARACTERS):
            count = number
        elif row:
            break
    return count


def _is_terrain(row: str, below: list[str], selectors: Selectors) -> bool:
    """A row of known characters is, and so is one that is as wide as the map and not in words."""
    if len(row) == len(below[0]) == len(below[-1]) and " " not in row:
        return True
    known = {*"".join(OWN_LEGEND.values()), *_rules({}, selectors)}
    if set(row) <= known:
        return True
    is_mario = any("-" in other for other in below)
    return is_mario and set(row) <= mario.CHARACTERS and not MARIO_TITLE.fullmatch(row)


def _rules(legend: Mapping[Role, str], selectors: Selectors) -> dict[str, Rule]:
    """The rule for each character. A role that the level names loses its usual characters."""
    rules = {
        character: Rule(role, character)
        for role, characters in legend.items()
        for character in characters
        if role not in selectors or role == "empty"
    }
    given: dict[str, Rule] = {}
    for role, entries in selectors.items():
        for entry in entries:
            for character in entry:
                other = given.setdefault(character, Rule(role, entry)).role
                if other != role:
                    raise InputError(f"{character!r} is both {other} and {role}. Keep one.")
    return rules | given


def _refuse_strangers(rows: list[str], rules: Mapping[str, Rule]) -> None:
    for number, row in enumerate(rows, start=1):
        if strangers := set(row) - rules.keys():
            column = min(map(row.index, strangers))
            legend = dict.fromkeys((rule.role for rule in rules.values()), "")
            for character, rule in rules.items():
                legend[rule.role] += character.strip()
            meanings = ", ".join(f"'{marks}' {role}" for role, marks in legend.items())
            raise InputError(
                f"map row {number}, column {column + 1}: unknown character {row[column]!r}. "
                f"Use {meanings}, or give the map's own legend, as in --level-set solid=XW, "
                'or solid = "XW" in a TOML file.'
            )


def _source_map(rows: list[str], tile_size: float, first_line: int) -> SourceMap:
    columns = max(map(len, rows))
    # NumPy pads short rows with code 0.
    cells, codes = indexed(np.array(rows, f"U{columns}").view(np.uint32).reshape(-1, columns))
    elements = [Element(Marks("tile", value=chr(code))) if code else None for code in codes]
    grid = Grid(cells, elements, (tile_size, tile_size), first_cell=(1, first_line))
    return SourceMap((columns * tile_size, len(rows) * tile_size), tile_size, [grid])
