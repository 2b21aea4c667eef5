"""Mario levels as text: the Video Game Level Corpus (VGLC), and the Mario AI Framework."""

from collections.abc import Mapping, Set

import numpy as np
from numpy.typing import NDArray

from platform_env.errors import InputError
from platform_env.levels import limits
from platform_env.levels.interpret import grids
from platform_env.levels.interpret.selection import Rule
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import SHOOTER, Ignored
from platform_env.levels.source_map import Element, Grid, Labels, Marks, Role, SourceMap

VGLC: dict[Role, str] = {"solid": "XS?Q<>[]Bb", "enemy": "E", "empty": "-o "}
FRAMEWORK: dict[Role, str] = {
    "solid": "X#SCULD?@Q!tT<>[]*Bb",
    "one_way": "%",
    "enemy": "EgkryGKRY",
    "spawn": "M",
    "goal": "F",
    "leave_out": "12",  # blocks that appear only when they are hit from below
    "empty": "-|o ",
}
CHARACTERS = set("".join(FRAMEWORK.values()))
SIGNS = set("XMF%")  # a map with dashes and none of these is likelier in a legend of its own
WINGED, SPIKY = "GKRY", "yY"
TUNING = "smb-stomp"


def is_vglc(used: Set[str]) -> bool:
    return "X" in used and "-" in used and "#" not in used


def is_framework(text: str, strangers: Set[str]) -> bool:
    """`strangers` are the characters that the legend we would use otherwise doesn't have."""
    used = set(text)
    if not ("-" in used and used & SIGNS and strangers & CHARACTERS):
        return False
    if "." in used and text.count(".") > text.count("-"):
        return False
    if text.count("S") == 1 and "G" in used and used <= set("X#SGE- "):
        raise InputError(
            "with '-' for air this may be Mario text, where S is a brick and G an enemy. If it "
            "is, mark Mario's start with M. If they are the spawn and the goal, draw the map "
            "with '.' and '#'."
        )
    return True


def apply_rules(source_map: SourceMap, rules: Mapping[str, Rule]) -> None:
    """Read the map as the framework's engine does."""
    grid = source_map.grids[0]
    used = {tile.marks.value for tile in grid.tiles if tile}
    enemies = {character for character in used if rules[character].role == "enemy"}
    for character, role in (("M", "spawn"), ("F", "goal")):
        if character in used and rules[character].role == role:
            source_map.objects.append(_last_marker(source_map, character))
    for index, tile in enumerate(grid.tiles):
        if tile and tile.marks.value in SPIKY:
            marks = tile.marks._replace(own=Labels(properties=(("stompable", "false"),)))
            grid.tiles[index] = tile._replace(marks=marks)
    lost = _drop(grid, enemies, {c for c in used if rules[c].role in ("solid", "one_way")})

    source_map.notes.append("The map is read as text of the Mario AI Framework.")
    if lost:
        source_map.notes.append(
            f"Enemies fall to the ground, which loses {lost:,} in a pit or on top of another."
        )
    if enemies & set(WINGED):
        source_map.notes.append("Enemies with wings walk here, and don't hop.")
    if any(rules[character].role == "leave_out" for character in used & set("12")):
        source_map.notes.append("Tiles 1 and 2 are hidden blocks, which appear when hit.")


def shooters(grid: Grid, rules: Mapping[str, Rule]) -> list[Ignored]:
    """The top of each cannon, and of each pipe with a piranha plant."""
    solid = {character for character, rule in rules.items() if rule.role == "solid"}
    heads, cannons, plants, pipes = (_where(grid, *solid & set(c)) for c in ("B", "*", "T", "tT"))
    cannons[1:] &= ~cannons[:-1]
    plants[1:] &= ~pipes[:-1]
    # A pipe one tile wide has no plant. The engine takes one at the level's edge to be wider.
    beside = np.pad(pipes, ((0, 0), (1, 1)), constant_values=True)
    plants &= beside[:, :-2] | beside[:, 2:]
    return [Ignored(SHOOTER, rect) for rect in grids.covering(grid, heads | cannons | plants)]


def _last_marker(source_map: SourceMap, character: str) -> Element:
    """The last M or F counts, and Mario wins by reaching F's column at any height."""
    grid, side = source_map.grids[0], source_map.tile_size
    places = _where(grid, character)
    if (count := np.count_nonzero(places)) > 1:
        source_map.notes.append(f"The map has {count:,} {character}s, and the last one counts.")
    row, column = divmod(int(np.flatnonzero(places)[-1]), places.shape[1])
    grid.cells[places] = _index(grid, "-")
    top, height = (row * side, side) if character == "M" else (0.0, source_map.size[1])
    shape = Shape.rectangle(column * side, top, side, height)
    return Element(Marks("tile", value=character), (shape,))


def _drop(grid: Grid, enemies: Set[str], ground: Set[str]) -> int:
    """An enemy drawn in the air falls to the ground under it. Returns how many that loses."""
    is_ground, falling = _where(grid, *ground), _where(grid, *enemies)
    drawn = np.count_nonzero(falling)
    falling[:-1] &= ~is_ground[1:]
    limits.BOXES.check(int(np.count_nonzero(falling)))
    for column in np.flatnonzero(falling.any(axis=0)).tolist():
        cells, rows = grid.cells[:, column], np.flatnonzero(falling[:, column])
        floors = np.flatnonzero(is_ground[:, column])
        kinds, below = cells[rows], np.searchsorted(floors, rows)
        cells[rows] = _index(grid, "-")
        lands = below < len(floors)
        cells[floors[below[lands]] - 1] = kinds[lands]
    return int(drawn - np.count_nonzero(_where(grid, *enemies)))


def _where(grid: Grid, *characters: str) -> NDArray[np.bool_]:
    is_wanted = [bool(tile and tile.marks.value in characters) for tile in grid.tiles]
    return np.array(is_wanted)[grid.cells]


def _index(grid: Grid, character: str) -> int:
    return next(i for i, tile in enumerate(grid.tiles) if tile and tile.marks.value == character)
