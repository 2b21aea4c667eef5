"""How soon a level that is just past each stated limit is refused, with memory capped.

Run: python benchmarks/levels/refusals.py [PART OF A NAME]. It needs Linux. Each load runs in a
process of its own, whose address space is capped. The exit code is 1 if any is slow, or not
refused.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from level_loading import TILE, WRITERS, packed, tmx

from platform_env import InputError, load_level

MOST_SECONDS = 2.0
MOST_BYTES = 2**30
FLOOR = np.ones((2, 2), np.uint32)
BARE = "size = [999, 999]\nspawn = [9, 9]\n"
BOX = '[[boxes]]\nkind = "solid"\nrect = [0, 90, 9, 9]\n'
LAUNCHER = "[[launchers]]\nposition = [1, 1]\nvelocity = [1, 0]\n"


def checkered(rows: int, columns: int) -> Any:
    return (np.indices((rows, columns)).sum(0) % 2).astype(np.uint32)


def tmx_with(content: str, tiles: Any = FLOOR) -> str:
    return WRITERS["zlib.tmx"](tiles).replace("</map>", f"{content}</map>")


def shaped(*shapes: str) -> str:
    tile = f'<tile id="0"><objectgroup>{"".join(shapes)}</objectgroup></tile>'
    return f'<tileset firstgid="1">{tile}</tileset>'


def line(points: str) -> str:
    return tmx_with(
        f'<objectgroup name="Walls"><object><polyline points="{points}"/></object></objectgroup>'
    )


def tmj_objects(count: int) -> str:
    document = json.loads(WRITERS["array.tmj"](FLOOR))
    objects = [{"id": n, "x": 1, "y": 1, "width": 8, "height": 8} for n in range(count)]
    document["layers"].append({"type": "objectgroup", "name": "Walls", "objects": objects})
    return json.dumps(document)


def ldtk_with(**layer: Any) -> str:
    document = json.loads(WRITERS["intgrid.ldtk"](FLOOR))
    document["levels"][0]["layerInstances"][0] |= layer
    return json.dumps(document)


def tscn(*sections: str, resources: str = "") -> str:
    root = '[node name="Level" type="Node2D"]'
    return "\n".join(["[gd_scene format=3]", resources, root, *sections])


def node(name: object, kind: str = "Node2D", parent: str = ".", values: str = "") -> str:
    return f'[node name="{name}" type="{kind}" parent="{parent}"]\n{values}'


def tscn_body(name: str, kind: str, corners: int = 3, values: str = "") -> str:
    points = ", ".join(f"{n}, {n % 2 * 9}" for n in range(corners))
    polygon = node("Shape", "CollisionPolygon2D", name, f"polygon = PackedVector2Array({points})")
    return f"{node(name, kind, values=values)}\n{polygon}"


def tscn_tiles(*corners: int) -> str:
    """A TileMap with a cell at each of these places along its diagonal."""
    cells = ", ".join(f"{n * 65_537}, 0, 0" for n in corners)
    resources = (
        '[sub_resource type="TileSetAtlasSource" id="a"]\n0:0/0 = 0\n'
        '[sub_resource type="TileSet" id="t"]\nsources/0 = SubResource("a")'
    )
    values = f'tile_set = SubResource("t")\nlayer_0/tile_data = PackedInt32Array({cells})'
    return tscn(node("Tiles", "TileMap", values=values), resources=resources)


def of_each_format(name: str, tiles: Callable[[], Any]) -> dict[str, Callable[[], str]]:
    formats = ("text.txt", "table.csv", "zlib.tmx", "csv.tmx", "array.tmj", "intgrid.ldtk")
    return {f"{name} {each}": lambda each=each: WRITERS[each](tiles()) for each in formats}


def distinct() -> Any:
    return np.random.default_rng(0).permutation(66_000).astype(np.uint32).reshape(66, -1)


FILES: dict[str, Callable[[], str]] = {
    "file size.tmx": lambda: " " * (64 * 2**20 + 1),
    "side.toml": lambda: "size = [1000001, 400]\nspawn = [9, 9]",
    "side.txt": lambda: "#" * (1_000_000 // TILE + 1),
    **of_each_format("tiles", lambda: np.ones((4000, 4001), np.uint32)),
    "tiles.toml": lambda: 'map = """\n' + ("#" * 4001 + "\n") * 4000 + '"""',
    "tiles in all.tmx": lambda: tmx_with(
        5 * f'<layer width="4000" height="4000">{packed(bytes(64_000_000))}</layer>'
    ),
    "different tiles.tmx": lambda: WRITERS["zlib.tmx"](distinct()),
    "different tiles.csv": lambda: "\n".join(",".join(map(str, row)) for row in distinct()),
    "different tiles.ldtk": lambda: WRITERS["intgrid.ldtk"](distinct()),
    **of_each_format("boxes", lambda: checkered(1002, 1000)),
    "boxes in the largest map.tmx": lambda: WRITERS["zlib.tmx"](checkered(4000, 4000)),
    "boxes.toml": lambda: BARE + BOX * 500_001,
    "boxes of part tiles.tmx": lambda: tmx_with(
        shaped('<object width="8" height="8"/>'), np.ones((501, 1000), np.uint32)
    ),
    "enemies.txt": lambda: "E" * 2001 + "\n" + "#" * 2001,
    "lifts.toml": lambda: BARE + f"{BOX}path = [[9, 0]]\n" * 2001,
    "launchers.toml": lambda: BARE + LAUNCHER * 2001,
    "many launchers.toml": lambda: BARE + LAUNCHER * 500_000,
    "keys.toml": lambda: (
        BARE + "".join(f'{BOX}name = "{n}"\n' for n in range(17)).replace("solid", "key")
    ),
    "stomped enemies.toml": lambda: (
        f'tuning = "smb-stomp"\n{BARE}' + BOX.replace("solid", "enemy") * 1025
    ),
    "selectors.toml": lambda: f'map = "S"\nsolid = {list(range(10_001))}',
    "path.toml": lambda: f"{BARE}{BOX}path = {[[9, 0]] * 257}",
    "objects.tmx": lambda: tmx_with(f"<objectgroup>{'<object />' * 100_001}</objectgroup>"),
    "objects.tmj": lambda: tmj_objects(100_001),
    "objects.ldtk": lambda: ldtk_with(
        entityInstances=[{"__identifier": "Coin", "px": [1, 1]}] * 100_001
    ),
    "corners.tmx": lambda: line("0,0 " * 2001),
    "boxes of one line.tmx": lambda: line(" ".join(f"{n % 2 * 300},{n * 900}" for n in range(999))),
    "groups.tmx": lambda: tmx_with("<group>" * 33 + "<objectgroup/>" + "</group>" * 33),
    "parts of a tile.tmx": lambda: tmx_with(
        shaped(*(f'<object name="{n}" width="8" height="8"/>' for n in range(17)))
    ),
    "stack.ldtk": lambda: ldtk_with(
        gridTiles=[{"px": [0, 0], "t": n} for n in range(65)], **{"__type": "Tiles"}
    ),
    "swelling layer.tmx": lambda: tmx((10, 10), packed(bytes(200_000_000))),
    "file size.tscn": lambda: tscn(" " * 32 * 2**20),
    "values.tscn": lambda: tscn(f"many = {[1] * 500_001}"),
    "nested values.tscn": lambda: tscn("deep = " + "[" * 66 + "]" * 66),
    "nodes.tscn": lambda: tscn(*map(node, range(100_000))),
    "nested nodes.tscn": lambda: tscn(*(node("N", parent="./" + "N/" * n) for n in range(65))),
    "corners.tscn": lambda: tscn(tscn_body("Ground", "StaticBody2D", 2001)),
    "tiles.tscn": lambda: tscn_tiles(0, 4000),
    "script.tscn": lambda: tscn(
        tscn_body("Ground", "StaticBody2D"),
        tscn_body("Player", "CharacterBody2D", values='script = SubResource("s")'),
        resources=f'[sub_resource type="GDScript" id="s"]\nscript/source = "{"#" * 500_001}"',
    ),
    "entities.tmx": lambda: '<!DOCTYPE map [<!ENTITY a "b">]><map>&a;</map>',
}


def load_here(path: str) -> int:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    start, cpu_start = time.perf_counter(), time.process_time()
    try:
        load_level(path, spawn=(1, 1), tile_size=TILE)
        message = ""
    except InputError as error:
        message = str(error).removeprefix(f"{path}: ")
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    print(f"{seconds:5.2f} s {cpu_seconds:5.2f} s {peak:4.0f} MB  {message[:70] or 'NOT REFUSED'}")
    return int(not message or seconds > MOST_SECONDS)


def main(wanted: str) -> int:
    print(f"{'':32}{'wall':>7} {'CPU':>7} {'peak':>7}")
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in FILES if wanted in name):
            path = Path(folder, name)
            path.write_text(FILES[name]())
            print(f"{name:32}", end="", flush=True)
            # Through a shell: on Linux a child starts with its parent's peak memory as its own.
            command = ["sh", "-c", '"$@"; exit $?', "sh", sys.executable, __file__, "--load", path]
            failures += bool(subprocess.run(command, check=False).returncode)
            path.unlink()
    print(f"{failures} not refused within {MOST_SECONDS:g} s and {MOST_BYTES // 2**20:,} MB")
    return int(failures > 0)


if __name__ == "__main__":
    arguments = [*sys.argv[1:], ""]
    sys.exit(load_here(arguments[1]) if arguments[0] == "--load" else main(arguments[0]))
