"""How long large maps take to load, and what a step on one costs.

Run: python benchmarks/levels/level_loading.py. Each load runs in a process of its own, so that its
peak memory is its own. That figure includes Python and NumPy, and needs Linux or macOS.
"""

import base64
import json
import resource
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Callable
from pathlib import Path

import gymnasium as gym
import numpy as np
from numpy.typing import NDArray

from platform_env.errors import InputError
from platform_env.levels import load_level

ROWS = 500
COLUMNS = (200, 2_000, 20_000)
TILE = 32
PLAYERS = 1024
STEPS = 200
Tiles = NDArray[np.uint32]


def terrain(rows: int, columns: int) -> Tiles:
    """Ledges on every fourth row, above solid ground that fills the bottom fifth."""
    ledges = np.random.default_rng(0).random((rows, columns // 5)) < 0.4
    tiles = np.repeat(ledges, 5, axis=1).astype(np.uint32)
    tiles[np.arange(rows) % 4 > 0] = 0
    tiles[-rows // 5 :] = 1
    return tiles


def joined(tiles: Tiles, characters: str, separator: str) -> list[str]:
    return [separator.join(row) for row in np.array(list(characters))[tiles].tolist()]


def tmx(shape: tuple[int, ...], data: str) -> str:
    size = f'width="{shape[1]}" height="{shape[0]}"'
    layer = f'<layer name="Ground" {size}>{data}</layer>'
    return f'<map {size} tilewidth="{TILE}" tileheight="{TILE}">{layer}</map>'


def packed(raw: bytes) -> str:
    text = base64.b64encode(zlib.compress(raw)).decode()
    return f'<data encoding="base64" compression="zlib">{text}</data>'


def tmx_csv(tiles: Tiles) -> str:
    rows = ",\n".join(joined(tiles, "01", ","))
    return tmx(tiles.shape, f'<data encoding="csv">{rows}</data>')


def tmx_elements(tiles: Tiles) -> str:
    elements = np.array(["<tile/>", '<tile gid="1"/>'])[tiles.ravel()].tolist()
    return tmx(tiles.shape, f"<data>{''.join(elements)}</data>")


def tmj(tiles: Tiles) -> str:
    size = {"width": tiles.shape[1], "height": tiles.shape[0]}
    layer = {"type": "tilelayer", "name": "Ground", **size, "data": tiles.ravel().tolist()}
    return json.dumps({**size, "tilewidth": TILE, "tileheight": TILE, "layers": [layer]})


def ldtk(tiles: Tiles) -> str:
    rows, columns = tiles.shape
    layer = {"__identifier": "Collisions", "__type": "IntGrid", "__gridSize": TILE}
    grid = {"__cWid": columns, "__cHei": rows, "intGridCsv": tiles.ravel().tolist()}
    level = {"identifier": "A", "pxWid": columns * TILE, "pxHei": rows * TILE}
    return json.dumps({"defs": {}, "levels": [level | {"layerInstances": [layer | grid]}]})


WRITERS: dict[str, Callable[[Tiles], str]] = {
    "text.txt": lambda tiles: "\n".join(joined(tiles, ".#", "")),
    "table.csv": lambda tiles: "\n".join(joined(tiles, "01", ",")),
    "zlib.tmx": lambda tiles: tmx(tiles.shape, packed(tiles.tobytes())),
    "csv.tmx": tmx_csv,
    "elements.tmx": tmx_elements,
    "array.tmj": tmj,
    "intgrid.ldtk": ldtk,
}


def load_here(path: str) -> None:
    start = time.perf_counter()
    try:
        outcome = f"{len(load_level(path, spawn='left', tile_size=TILE).boxes):,} boxes"
    except InputError:
        outcome = "refused"
    seconds = time.perf_counter() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(
        f"{seconds:6.2f} s {peak / (1e6 if sys.platform == 'darwin' else 1e3):5.0f} MB  {outcome}"
    )


def load_apart(label: str, path: Path, text: str) -> None:
    path.write_text(text)
    print(f"{label:36}", end="", flush=True)
    # Through a shell: on Linux a child starts with its parent's peak memory as its own.
    subprocess.run(["sh", "-c", '"$@"; true', "sh", sys.executable, __file__, path], check=True)


def step_nanoseconds(rows: int, columns: int) -> float:
    drawing = WRITERS["text.txt"](terrain(rows, columns))
    level = load_level({"map": drawing, "spawn": "left", "goal": "right"})
    envs = gym.make_vec("PlatformEnv-v0", num_envs=PLAYERS, level=level)
    envs.reset(seed=0)
    actions = np.random.default_rng(0).choice([1, 2, 2, 5, 5], (STEPS, PLAYERS))
    timings = []
    for _ in range(5):
        start = time.perf_counter()
        for action in actions:
            envs.step(action)
        timings.append(time.perf_counter() - start)
    return min(timings) / actions.size * 1e9


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, write in WRITERS.items():
            for columns in COLUMNS:
                text = write(terrain(ROWS, columns))
                load_apart(f"{name} {columns:,}×{ROWS}", Path(folder, name), text)
    small, large = step_nanoseconds(20, 40), step_nanoseconds(ROWS, COLUMNS[1])
    print(f"a step: {small:.0f} ns on 40×20, {large:.0f} ns on 2,000×500 ({large / small:.2f}×)")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        load_here(sys.argv[1])
    else:
        main()
