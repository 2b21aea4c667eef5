"""Seeded random levels and shapes."""

import numpy as np
import pytest
from levels.editors import (
    ENCODINGS,
    TILE,
    entities,
    entity,
    int_grid,
    item,
    ldtk_level,
    ldtk_project,
    object_layer,
    painted,
    rects,
    save,
    tile_layer,
    tiled_map,
)
from matplotlib.path import Path as Polygon

from platform_env.levels import load_level
from platform_env.levels.interpret.shapes import Shape, pieces

VALUES = {"solid": 1, "hazard": 3, "one_way": 4, "goal": 5}
SPAWN = 6


def as_text(folder, grid, rng):
    rows = ("".join(".#.^=GS"[value] for value in row) for row in grid)
    (folder / "a.txt").write_text("\n".join(rows))
    return load_level(folder / "a.txt", tile_size=TILE)


def as_csv(folder, grid, rng):
    np.savetxt(folder / "a.csv", grid, "%d", rng.choice(list(",;\t")))
    return load_level(folder / "a.csv", tile_size=TILE, spawn=SPAWN, **VALUES)


def as_tiled_tiles(folder, grid, rng):
    flips = rng.integers(16, size=grid.shape) << 28
    layers = [
        tile_layer(name, (grid == value) * (flips + value), rng.choice(ENCODINGS))
        for name, value in (VALUES | {"spawn": SPAWN}).items()
    ]
    document = tiled_map(*layers, columns=grid.shape[1], rows=len(grid))
    return load_level(save(folder / f"a.{rng.choice(['tmx', 'tmj', 'json'])}", document))


def as_tiled_objects(folder, grid, rng):
    level = as_text(folder, grid, rng)
    things = [item(*box.rect, type=box.kind) for box in level.boxes]
    layer = object_layer("a", *things, item(*level.spawn, name="spawn", point=True))
    document = tiled_map(layer, columns=grid.shape[1], rows=len(grid))
    return load_level(save(folder / f"a.{rng.choice(['tmx', 'tmj'])}", document))


def as_ldtk(folder, grid, rng):
    ((row, column),) = np.argwhere(grid == SPAWN).tolist()
    player = entities(entity("Player", (column + 0.5) * TILE, (row + 1) * TILE))
    terrain = int_grid(np.where(grid == SPAWN, 0, grid))
    level = ldtk_level(player, terrain, columns=grid.shape[1], rows=len(grid))
    return load_level(save(folder / "a.ldtk", ldtk_project(level)))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("write", [as_text, as_csv, as_tiled_tiles, as_tiled_objects, as_ldtk])
def test_a_random_level_reads_back_from_every_format(tmp_path, write, seed):
    rng = np.random.default_rng(seed)
    grid = rng.choice([0, 0, 0, 1, 1, 1, 3, 4, 5], size=rng.integers(3, 20, size=2))
    special = rng.choice(grid.size, 3, replace=False)
    grid.flat[special] = SPAWN, VALUES["solid"], VALUES["goal"]
    level = write(tmp_path, grid, rng)

    for kind, value in VALUES.items():
        np.testing.assert_array_equal(painted(level, kind, TILE), grid == value)
    row, column = divmod(special[0], grid.shape[1])
    assert level.spawn == ((column + 0.5) * TILE, (row + 1) * TILE)
    assert load_level(level.to_dict()) == level
    # No box's top is buried: a player could stand on a seam inside a wall.
    for x, y, width, _ in (np.array(rects(level, "solid")) // TILE).astype(int):
        assert y == 0 or not (grid[y - 1, x : x + width] == VALUES["solid"]).any()


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("steepest", [0, 2])
def test_pieces_cover_a_polygon_and_stay_within_a_step_of_it(seed, steepest):
    rng = np.random.default_rng(seed)
    angles = np.sort(rng.uniform(0, 2 * np.pi, rng.integers(3, 12)))
    points = np.stack([np.cos(angles), np.sin(angles)], 1) * rng.uniform(20, 90, (len(angles), 1))
    shape = Shape(tuple(map(tuple, points.tolist())))
    found = pieces(shape, TILE, steepest, TILE / 4, tops_only=False)
    boxes = np.array([piece.rect for piece in found])
    up, down = (np.array([piece.slope == way for piece in found]) for way in ("up", "down"))

    probes = rng.uniform(-100, 100, (4000, 2))
    across, below = ((probes[:, None] - boxes[:, :2]) / boxes[:, 2:]).transpose(2, 0, 1)
    top = up * (1 - across) + down * across
    covered = ((across >= 0) & (across <= 1) & (below >= top) & (below <= 1)).any(1)
    inside = Polygon(points).contains_points(probes)
    assert covered[inside].all()
    edge = np.linspace(points, np.roll(points, 1, 0), 400).reshape(-1, 2)
    for probe in probes[covered & ~inside]:
        assert np.hypot(*(edge - probe).T).min() <= TILE / 4 + 0.25
    assert (boxes[up | down, 3] <= steepest * boxes[up | down, 2] + 1e-6).all()
