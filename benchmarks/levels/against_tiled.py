"""Our reading of random Tiled maps, against what Tiled itself draws and exports.

Run: python benchmarks/levels/against_tiled.py [MAPS]. It needs `tiled` and `tmxrasterizer` on the
PATH. Each tile's image is painted exactly where its collision shape lies, so the pixels that Tiled
draws should be the ones that we call solid. The exit code is 1 if a map differs.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.path import Path as Polygon
from numpy.typing import NDArray
from PIL import Image

from platform_env import load_level
from platform_env.levels.formats.reader import SourceFile
from platform_env.levels.formats.tiled.reader import read_source_map
from platform_env.levels.formats.tiled.tilesets import ANCHORS

CELL, CELLS = 16, 24
SIDE = CELL * CELLS
TILESETS, THINGS = 4, 6
TOLERANCE = 1  # px, for the edges of turned and stretched images
Mask = NDArray[np.bool_]


def tileset(folder: Path, number: int, rng: np.random.Generator) -> str:
    """One tile of a random size, offset and alignment, whose shape is a random L."""
    width, height = rng.choice([16, 24, 32], 2).tolist()
    stem, foot = rng.integers(4, 10, 2).tolist()
    knee, toe = height - foot, width - 3
    corners = [(0, 2), (stem, 2), (stem, knee), (toe, knee), (toe, height), (0, height)]
    image = Image.new("RGBA", (width, height))
    image.paste("black", (0, 2, stem, height))
    image.paste("black", (0, knee, toe, height))
    image.save(folder / f"{number}.png")
    size = f'width="{width}" height="{height}"'
    points = " ".join(f"{x},{y}" for x, y in corners)
    return (
        f'<tileset firstgid="{number}" name="{number}" tilewidth="{width}" tileheight="{height}" '
        f'tilecount="1" columns="1" objectalignment="{rng.choice(list(ANCHORS))}">'
        f'<tileoffset x="{rng.integers(-6, 7)}" y="{rng.integers(-6, 7)}"/>'
        f'<image source="{number}.png" {size}/><tile id="0"><objectgroup>'
        f'<object id="1" x="0" y="0"><polygon points="{points}"/></object>'
        "</objectgroup></tile></tileset>"
    )


def write_map(folder: Path, rng: np.random.Generator) -> Path:
    """Tiles with every flip, and tile objects that are flipped, resized and turned."""
    gids = np.zeros((CELLS, CELLS), np.int64)
    rows, columns = rng.integers(3, CELLS - 3, (2, THINGS))
    gids[rows, columns] = rng.integers(1, TILESETS + 1, THINGS) | rng.integers(8, size=THINGS) << 29
    objects = "".join(
        f'<object id="{number}" gid="{rng.integers(1, TILESETS + 1) | rng.integers(4) << 30}" '
        f'x="{rng.integers(90, SIDE - 90)}" y="{rng.integers(90, SIDE - 90)}" '
        f'width="{rng.integers(16, 40)}" height="{rng.integers(16, 40)}" '
        f'rotation="{rng.choice([0, 90, 180, 30, -55])}"/>'
        for number in range(1, THINGS + 1)
    )
    tilesets = "".join(tileset(folder, number, rng) for number in range(1, TILESETS + 1))
    size = f'width="{CELLS}" height="{CELLS}"'
    (folder / "map.tmx").write_text(
        f'<map orientation="orthogonal" {size} tilewidth="{CELL}" tileheight="{CELL}">{tilesets}'
        f'<layer name="Ground" {size}><data encoding="csv">{",".join(map(str, gids.flat))}</data>'
        f'</layer><objectgroup name="Walls">{objects}</objectgroup></map>'
    )
    return folder / "map.tmx"


def our_pixels(path: Path) -> Mask:
    source_map = read_source_map(SourceFile(path))
    shapes = [shape for element in source_map.objects for shape in element.shapes]
    for grid in source_map.grids:
        for (row, column), index in np.ndenumerate(grid.cells):
            if tile := grid.tiles[index]:
                shapes += [shape.moved(column * CELL, row * CELL) for shape in tile.shapes]
    centres = np.indices((SIDE, SIDE))[::-1].reshape(2, -1).T + 0.5
    inside = [Polygon(shape.points).contains_points(centres) for shape in shapes]
    return np.any(inside, axis=0).reshape(SIDE, SIDE)


def strays(mask: Mask, other: Mask) -> int:
    """The pixels of `mask` that are farther than the tolerance from any of `other`."""
    shifts = range(-TOLERANCE, TOLERANCE + 1)
    near = np.any([np.roll(other, (dy, dx), (0, 1)) for dy in shifts for dx in shifts], axis=0)
    return int(np.count_nonzero(mask & ~near))


def run(*command: str | Path) -> str:
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(command, env=environment, check=True, capture_output=True, text=True)
    return done.stdout.strip()


def main(count: int) -> int:
    drawn = astray = exported_alike = 0
    for seed in range(count):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            path = write_map(folder, np.random.default_rng(seed))
            run("tmxrasterizer", "--no-smoothing", path, folder / "map.png")
            run("tiled", "--export-map", "json", path, folder / "map.json")
            theirs = np.array(Image.open(folder / "map.png").convert("RGBA"))[..., 3] > 127
            ours = our_pixels(path)
            wrong = strays(ours, theirs) + strays(theirs, ours)
            drawn, astray = drawn + int(theirs.sum()), astray + wrong
            as_xml, as_json = (load_level(p, spawn=(1, 1)) for p in (path, folder / "map.json"))
            exported_alike += as_xml == as_json
    print(f"{run('tiled', '--version')}, {count} maps of {2 * THINGS} tiles and tile objects")
    print(f"over {TOLERANCE} px astray: {astray:,} of {drawn:,} pixels")
    print(f"the same level from Tiled's JSON export: {exported_alike} of {count}")
    return int(astray > 0 or exported_alike < count)


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 50))
