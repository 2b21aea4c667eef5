"""Writing Godot scenes as its editor does, for the tests and for benchmarks/levels/godot.py."""

import base64
import json
import struct
from pathlib import Path

import numpy as np

FLIP_ACROSS, FLIP_DOWN, TRANSPOSE = 4096, 8192, 16384
SQUARE = [(-8, -8), (8, -8), (8, 8), (-8, 8)]
RAMP = [(-8, 8), (8, -8), (8, 8)]
SHELF = [(-8, -8), (8, -8), (8, -4), (-8, -4)]
PLAYER = """extends CharacterBody2D
var speed = 130
var health = 3
var score = 0
func _physics_process(delta):
	velocity += get_gravity() * delta
	if Input.is_action_just_pressed("jump") and is_on_floor():
		velocity.y = -300
	velocity.x = Input.get_axis("left", "right") * speed
	move_and_slide()
"""


class Raw(str):
    """Text that goes into a scene as it is."""


def spelt(value):
    if isinstance(value, Raw):
        return value
    if isinstance(value, tuple):
        return f"Vector2({value[0]}, {value[1]})"
    if isinstance(value, list):
        return f"[{', '.join(map(spelt, value))}]"
    if isinstance(value, dict):
        return "{\n" + ",\n".join(f'"{key}": {spelt(value[key])}' for key in value) + "\n}"
    return json.dumps(value, ensure_ascii=False)


def packed(kind, numbers):
    return Raw(f"Packed{kind}Array({', '.join(map(str, np.ravel(numbers).tolist()))})")


def cell_bytes(cells):
    """Each cell is a column, a row, an x in the atlas, and perhaps an alternative and a source."""
    full = ((*cell, 0, 0)[:5] for cell in cells)
    return b"".join(
        struct.pack("<hhHHHH", c, r, source, x, 0, alt) for c, r, x, alt, source in full
    )


class Scene:
    def __init__(self, name="Level", type="Node2D", **more):
        self._links, self._resources, self._nodes = [], [], []
        self.node(name, type, parent=None, **more)

    def text(self, version=4):
        parts = [f"[gd_scene format={version}]\n", *self._links, *self._resources, *self._nodes]
        return "\n".join(parts)

    def save(self, path):
        path = Path(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(self.text(), encoding="utf-8")
        return path

    def link(self, path):
        kinds = {"tscn": "PackedScene", "gd": "Script", "cs": "Script", "png": "Texture2D"}
        kind, key = kinds.get(path.rpartition(".")[2], "Resource"), len(self._links) + 1
        self._links.append(f'[ext_resource type="{kind}" path="res://{path}" id="{key}_a"]\n')
        return Raw(f'ExtResource("{key}_a")')

    def resource(self, type, values=(), **more):
        key = f"{type}_{len(self._resources)}"
        lines = _lines(dict(values) | more)
        self._resources.append(f'[sub_resource type="{type}" id="{key}"]\n{lines}')
        return Raw(f'SubResource("{key}")')

    def node(self, name, type=None, parent=".", *, values=(), groups=None, **more):
        """`type` is a class, a scene to instance, or None to change a node of an instance."""
        header = {"name": name, "type": type, "parent": parent, "groups": groups}
        if type and type.endswith("scn"):
            header |= {"type": None, "instance": self.link(type)}
        if "script" in more and not isinstance(more["script"], Raw):
            more["script"] = self.link(more["script"])
        pairs = " ".join(f"{key}={spelt(value)}" for key, value in header.items() if value)
        self._nodes.append(f"[node {pairs}]\n{_lines(dict(values) | more)}")
        return name if parent == "." else f"{parent}/{name}"

    def connect(self, source, signal, target, method):
        ends = f'from="{source}" to="{target}"'
        self._nodes.append(f'[connection signal="{signal}" {ends} method="{method}"]\n')

    def shape(self, parent, size=(16, 16), name="Shape", **more):
        shape = size if isinstance(size, Raw) else self.resource("RectangleShape2D", size=size)
        return self.node(name, "CollisionShape2D", parent, shape=shape, **more)

    def body(self, name, position, size=(16, 16), type="StaticBody2D", one_way=False, **more):
        path = self.node(name, type, position=position, **more)
        self.shape(path, size, **{"one_way_collision": True} if one_way else {})
        return path

    def area(self, name, position, size=(16, 16), **more):
        return self.body(name, position, size, "Area2D", **more)

    def player(self, position=(8, -7), size=(10, 14), **more):
        return self.body("Player", position, size, "CharacterBody2D", **more)

    def tile_set(self, *polygons, one_way=(), scenes=(), atlas=(), **more):
        """Tile x of source 0 has the polygon x, and source 1 holds the scenes, counted from 1."""
        values = {"texture": self.resource("PlaceholderTexture2D", size=(1024, 64))}
        for x, polygon in enumerate(polygons):
            values[f"{x}:0/0"] = 0
            if polygon:
                values[f"{x}:0/0/physics_layer_0/polygon_0/points"] = packed("Vector2", polygon)
            if x in one_way:
                values[f"{x}:0/0/physics_layer_0/polygon_0/one_way"] = True
        values = {"sources/0": self.resource("TileSetAtlasSource", values | dict(atlas))}
        if scenes:
            listed = {f"scenes/{i}/scene": self.link(path) for i, path in enumerate(scenes, 1)}
            values["sources/1"] = self.resource("TileSetScenesCollectionSource", listed)
        return self.resource("TileSet", {"physics_layer_0/collision_layer": 1} | more | values)

    def tiles(self, cells, tile_set=None, name="Tiles", **more):
        data = base64.b64encode(b"\0\0" + cell_bytes(cells)).decode()
        return self.node(
            name,
            "TileMapLayer",
            tile_map_data=Raw(f'PackedByteArray("{data}")'),
            tile_set=tile_set or self.tile_set(SQUARE),
            **more,
        )

    def old_tiles(self, layers, tile_set, **more):
        """A TileMap, as before Godot 4.3."""
        values = {"tile_set": tile_set, "format": 2}
        for index, (name, cells) in enumerate(layers.items()):
            numbers = np.frombuffer(cell_bytes(cells), "<i4")
            values[f"layer_{index}/name"] = name
            values[f"layer_{index}/tile_data"] = packed("Int32", numbers)
        return self.node("TileMap", "TileMap", values=values, **more)

    def animate(
        self,
        parent,
        keys,
        track=".:position",
        *,
        length=None,
        loop_mode=1,
        interp=1,
        transition=1,
        **more,
    ):
        """`keys` has a value for each time."""
        data = {"times": packed("Float32", list(keys))}
        data |= {"transitions": packed("Float32", [transition] * len(keys)), "update": 0}
        values = {"length": length or max(keys), "loop_mode": loop_mode, "tracks/0/type": "value"}
        values |= {"tracks/0/path": Raw(f'NodePath("{track}")'), "tracks/0/interp": interp}
        values |= {"tracks/0/keys": data | {"values": list(keys.values())}}
        animations = {"move": self.resource("Animation", values)}
        libraries = {"": self.resource("AnimationLibrary", _data=animations)}
        more = {"callback_mode_process": 0, "libraries": libraries, "autoplay": "move"} | more
        return self.node("AnimationPlayer", "AnimationPlayer", parent, **more)


def _lines(values):
    return "".join(f"{key} = {spelt(value)}\n" for key, value in values.items())


def write_project(folder, settings="", files=()):
    for name, text in {"project.godot": f"config_version=5\n{settings}\n", **dict(files)}.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text if isinstance(text, str) else text.text(), encoding="utf-8")
    return Path(folder)
