"""Text maps: our own legend, and that of the Video Game Level Corpus (VGLC)."""

from collections.abc import Mapping

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import tiles
from platform_env.levels.model import KINDS, Ignored
from platform_env.levels.terrain import Terrain

LEGEND = {
    "solid": "#",
    "one_way": "=",
    "hazard": "^",
    "enemy": "E",
    "spawn": "S",
    "goal": "G",
    "empty": ". ",
}
VGLC_LEGEND = {"solid": "XS?Q<>[]Bb", "enemy": "E", "empty": "-o "}


def is_vglc(text: str) -> bool:
    return "X" in text and "-" in text and "#" not in text


def read_vglc(text: str, tile_size: float, *, enemies: bool) -> Terrain:
    terrain = read_map(text, tile_size, VGLC_LEGEND, enemies=enemies)
    terrain.spawn, terrain.goal = "left", "right"
    return terrain


def read_map(
    text: str, tile_size: float, legend: Mapping[str, str] = LEGEND, *, enemies: bool = True
) -> Terrain:
    rows = "\n".join(line.rstrip() for line in text.splitlines()).strip("\n").split("\n")
    columns = max(map(len, rows))
    if not columns:
        raise InputError("the map is empty.")
    tiles.check_tile_count(len(rows), columns)
    _check_characters(rows, legend)
    grid = np.array([row.ljust(columns) for row in rows]).view("U1").reshape(len(rows), columns)
    masks = {role: np.isin(grid, list(legend.get(role, ""))) for role in LEGEND}

    terrain = Terrain((columns * tile_size, len(rows) * tile_size), tile_size)
    for kind in KINDS:
        terrain.boxes += tiles.merged_boxes(kind, masks[kind], tile_size)
    floor = masks["solid"] | masks["one_way"]
    for row, column in np.argwhere(masks["enemy"]).tolist():
        if enemies:
            enemy = tiles.patrolling_enemy(row, column, masks["solid"], floor, tile_size)
            terrain.boxes.append(enemy)
        else:
            rect = (column * tile_size, row * tile_size, tile_size, tile_size)
            terrain.ignored.append(Ignored("enemy", rect))
    spawns = np.argwhere(masks["spawn"]).tolist()
    if len(spawns) > 1:
        first, second = (f"row {row + 1}, column {column + 1}" for row, column in spawns[:2])
        raise InputError(f"the map has a spawn at {first} and another at {second}. Keep one.")
    if spawns:
        row, column = spawns[0]
        terrain.spawn = ((column + 0.5) * tile_size, (row + 1) * tile_size)
    return terrain


def _check_characters(rows: list[str], legend: Mapping[str, str]) -> None:
    known = set("".join(legend.values()))
    for number, row in enumerate(rows, start=1):
        if strangers := set(row) - known:
            column = min(map(row.index, strangers))
            meanings = ", ".join(f"{marks.strip()!r} {role}" for role, marks in legend.items())
            raise InputError(
                f"map row {number}, column {column + 1}: unknown character {row[column]!r}. "
                f"Use {meanings}."
            )
