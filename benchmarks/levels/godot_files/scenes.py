"""The scenes that benchmarks/levels/godot.py gives to the engine and to our reader."""

import itertools
import math
import random

from support.godot import (
    FLIP_ACROSS,
    FLIP_DOWN,
    RAMP,
    SHELF,
    SQUARE,
    TRANSPOSE,
    Raw,
    Scene,
    packed,
)

HOOK = [(-8, -8), (5, -8), (5, -3), (-2, -3), (-2, 7), (-8, 7)]  # no flip leaves it the same
FLIPS = [sum(each) for each in itertools.product((0, FLIP_ACROSS), (0, FLIP_DOWN), (0, TRANSPOSE))]
SHAPES = {
    "rectangle": ("RectangleShape2D", {"size": (44, 18)}),
    "default-rectangle": ("RectangleShape2D", {}),
    "circle": ("CircleShape2D", {"radius": 24.0}),
    "capsule": ("CapsuleShape2D", {"radius": 12.0, "height": 56.0}),
    "default-capsule": ("CapsuleShape2D", {}),
    "convex": ("ConvexPolygonShape2D", {"points": packed("Vector2", [(-24, 9), (8, -7), (20, 9)])}),
    "boundary": ("WorldBoundaryShape2D", {"distance": -9.0}),
    "polygon": (
        "CollisionPolygon2D",
        {"polygon": packed("Vector2", [(3 * x, 2 * y) for x, y in HOOK])},
    ),
    "line-segment": ("SegmentShape2D", {"a": (-20, 4), "b": (25, -6)}),
    "line-concave": (
        "ConcavePolygonShape2D",
        {"segments": packed("Vector2", [(-20, 0), (10, 0), (10, 0), (10, 20)])},
    ),
    "line-hollow": ("CollisionPolygon2D", {"build_mode": 1, "polygon": packed("Vector2", HOOK)}),
}
TRANSFORMS = {
    "moved": {"position": (7.5, -11)},
    "quarter-turn": {"position": (3, 2), "rotation": 1.5708},
    "mirrored": {"position": (-4, 6), "scale": (-1.5, 0.75)},
    "turned": {"position": (2, -3), "rotation": -0.4},
    "skewed": {"rotation": 2.5, "scale": (1.25, -1), "skew": 0.3},
}


def _stage():
    """The level must take in all the points that are asked about, so two markers span them."""
    scene = Scene()
    scene.tiles([(40, 0, 0)], name="Far")  # it sets the size of a tile
    scene.node("A", "Marker2D", position=(-64, -64))
    scene.node("B", "Marker2D", position=(64, 64))
    scene.player((648, -7), collision_layer=2)
    return scene


def area_scenes():
    """Scenes by name. A name that begins with "line" has shapes with no inside."""
    for (name, (kind, values)), (moved, transform) in itertools.product(
        SHAPES.items(), TRANSFORMS.items()
    ):
        scene = _stage()
        body = scene.node("Body", "StaticBody2D", **transform)
        if kind == "CollisionPolygon2D":
            scene.node("Shape", kind, body, position=(2, 1), **values)
        else:
            scene.shape(body, scene.resource(kind, values), position=(2, 1))
        yield f"{name}-{moved}", scene
    flipped = [(2 * (i % 4) - 4, 2 * (i // 4) - 2, 0, flip) for i, flip in enumerate(FLIPS)]
    for name, polygon in {"hook": HOOK, "ramp": RAMP}.items():
        for moved, transform in (
            {"plain": {}, "scaled": {"scale": (1.5, 1.25)}} | TRANSFORMS
        ).items():
            scene = _stage()
            scene.tiles(flipped, scene.tile_set(polygon), **transform)
            yield f"tiles-{name}-{moved}", scene
        scene = _stage()
        scene.old_tiles({"A": flipped[:4], "B": flipped[4:]}, scene.tile_set(polygon))
        yield f"tilemap-{name}", scene
    scene = _stage()
    wide = [(3 * x, y + 5) for x, y in HOOK]  # it reaches into the cells around its own
    second = {"0:0/0/physics_layer_0/polygon_1/points": packed("Vector2", SHELF)}
    cells = [(3 * (i % 3) - 3, 3 * (i // 3) - 3, 0, flip) for i, flip in enumerate(FLIPS)]
    scene.tiles(cells, scene.tile_set(wide, atlas=second), position=(-8, -8))
    yield "large-tiles", scene
    yield from _structured_scenes()


def part_scenes():
    part = Scene("Part", "StaticBody2D", position=(3, -2))
    part.node("Shape", "CollisionPolygon2D", polygon=packed("Vector2", HOOK), position=(1, 2))
    heir = Scene("Heir", "part.tscn", scale=(1, 1.5))
    heir.node("Shape", position=(-5, 0))
    heir.shape(".", (6, 4), "Extra", position=(12, 9))
    return {"part.tscn": part, "heir.tscn": heir}


def _structured_scenes():
    scene = _stage()
    group = scene.node("Group", "Node2D", position=(-20, 10), rotation=math.pi, scale=(2, 1))
    scene.node("One", "part.tscn", group, position=(4, 20))
    scene.node("Two", "heir.tscn", position=(30, 20))
    scene.node("Extra", parent="Two", disabled=True)
    scene.node("Three", "heir.tscn", position=(30, -30))
    scene.node("Four", "part.tscn", scene.node("Plain", "Node", group), position=(-40, 40))
    scene.node("Five", "part.tscn", group, position=(0, 45), top_level=True)
    scene.node("Six", "part.tscn", scene.node("Panel", "Control", offset_left=-50, offset_top=-50))
    yield "instances", scene

    scene = _stage()
    cells = [(2 * (i % 4) - 4, 2 * (i // 4) - 3, 0, 1 + flip, 1) for i, flip in enumerate(FLIPS)]
    cells += [(2 * (i % 4) - 4, 2 * (i // 4) + 1, 0, 2 + flip, 1) for i, flip in enumerate(FLIPS)]
    scene.tiles(cells, scene.tile_set(scenes=part_scenes()), position=(9, 4))
    yield "scene-tiles", scene

    scene = _stage()
    atlas = {"0:0/1": 1, "0:0/1/flip_h": True, "0:0/2": 2, "0:0/2/flip_v": True}
    atlas["0:0/2/physics_layer_0/polygon_0/points"] = packed("Vector2", SHELF)
    atlas["0:0/0/physics_layer_1/polygon_0/points"] = packed("Vector2", SQUARE)
    other = {"physics_layer_1/collision_layer": 4, "tile_size": Raw("Vector2i(20, 12)")}
    tile_set = scene.tile_set(HOOK, atlas=atlas, **other)
    scene.tiles([(-2, -3, 0), (0, -3, 0, 1), (1, -3, 0, 2), (2, -3, 7), (2, -1, 0, 0, 5)], tile_set)
    scene.tiles([(-2, 0, 0)], tile_set, "Off", enabled=False)
    scene.tiles([(0, 0, 0)], tile_set, "Picture", collision_enabled=False)
    scene.tiles([(-2, 3, 0)], tile_set, "Hidden", visible=False)
    scene.body("Other", (0, 40), collision_layer=4)
    scene.body("Paused", (20, 40), process_mode=4)
    scene.body("Frozen", (45, 40), type="RigidBody2D", freeze=True)
    scene.shape(scene.node("Between", "Node2D", scene.node("Deep", "StaticBody2D")))
    yield "what-collides", scene


MOVERS = {
    "circle": """var time = 0.0
func _physics_process(delta):
	time += delta
	position = Vector2(30, 0).rotated(time * 2)
""",
    "patrol": """var way = 1
func _physics_process(delta):
	position.x += way * 45 * delta
	if abs(position.x) > 40.1: way = -way
""",
    "tween": """func _ready():
	var tween = create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	tween.tween_property(self, "position:y", -60, 1.0)
	tween.tween_interval(0.5)
	tween.tween_property(self, "position", position, 1.5).set_ease(Tween.EASE_OUT)
""",
}


def motion_scenes():
    """Platforms that animations and scripts move, to compare with the engine on every frame."""
    animations = {
        "ping-pong": {"keys": {0: (0, 0), 1.5: (90, -30)}, "loop_mode": 2},
        "loop": {"keys": {0: (0, 0), 1: (30, 0), 2: (30, -60), 3: (30, 0), 4: (0, 0)}},
        "wrapped": {"keys": {0: (0, 0), 1: (0, -50)}, "length": 2, "speed_scale": 0.75},
        "midway": {"keys": {0: 0.0, 1: 40.0, 3: -40.0, 4: 0.0}, "track": ".:position:x"},
        "eased": {"keys": {0: (0, 0), 1: (0, 0), 2.5: (80, 0)}, "loop_mode": 2, "transition": -2},
        "cubic": {"keys": {0: (0, 0), 1: (40, -30), 1.5: (80, 0)}, "length": 3, "interp": 2},
    }
    for name, animation in animations.items():
        scene = _stage()
        group = scene.node("Group", "Node2D", position=(10, 20), scale=(2, -1))
        scene.animate(
            scene.body("Lift", (0, 0), (32, 8), "AnimatableBody2D", parent=group), **animation
        )
        yield name, scene
    scene = _stage()
    knots = [(0, 0), (0, 0), (5, 5), (0, 0), (0, 0), (85, 5), (0, 0), (0, 0), (85, -35)]
    curve = scene.resource("Curve2D", _data={"points": packed("Vector2", knots)}, point_count=3)
    path = scene.node("Track", "Path2D", position=(-30, 10), curve=curve)
    follower = scene.node(
        "Follower", "PathFollow2D", path, position=(5, 5), rotates=False, loop=False
    )
    scene.node("Remote", "RemoteTransform2D", follower, remote_path=Raw('NodePath("../../Lift")'))
    scene.body("Lift", (0, 0), (32, 8), "AnimatableBody2D", parent=path, sync_to_physics=False)
    scene.animate(path, {0: 0.0, 2: 1.0}, "Follower:progress_ratio", loop_mode=2)
    yield "path", scene
    for name, text in MOVERS.items():
        scene = _stage()
        script = scene.resource("GDScript", {"script/source": f"extends AnimatableBody2D\n{text}"})
        scene.body(
            "Lift", (10, 0), (32, 8), "AnimatableBody2D", script=script, sync_to_physics=False
        )
        yield f"script-{name}", scene


def route_scene(seed, script, is_capsule=False, **player):
    """A run of pits, steps and spikes. Odd seeds have one-way tiles, and half have slopes."""
    rng = random.Random(seed)
    cells, spikes, column, row = [], [], 0, 0

    def floor(length):
        nonlocal column
        cells.extend((column + i, row + j, 0) for i in range(length) for j in range(8 - row))
        column += length

    features = ["pit", "pit", "step", "spike"] + ["shelf"] * (seed % 2)
    features += ["hill", "gentle hill"] * (seed % 4 >= 2)
    rng.shuffle(features)
    floor(6)
    for feature in features:
        if feature == "pit":
            column, row = column + rng.randint(3, 5), min(row + rng.randint(-1, 2), 4)
        elif feature == "step":
            row -= rng.randint(1, 2)
        elif feature == "spike":
            floor(2)
            spikes.append((16 * column + 8, 16 * row - 4))
        elif feature == "shelf":  # the only way up a wall that is too high to jump
            cells.extend((column + i, row - 2, 1) for i in range(3))
            floor(3)
            row -= 4
        else:
            pieces = [2] if feature == "hill" else [3, 4]
            for rise in (-1, -1, 1):
                row += min(rise, 0)
                for piece in pieces[::-rise]:
                    cells.append((column, row, piece, FLIP_ACROSS * (rise > 0)))
                    cells.extend((column, below, 0) for below in range(row + 1, 8))
                    column += 1
                row += max(rise, 0)
        floor(rng.randint(4, 6))

    scene = Scene()
    halves = [(-8, 8), (8, 0), (8, 8)], [(-8, 0), (8, -8), (8, 8), (-8, 8)]
    scene.tiles(cells, scene.tile_set(SQUARE, SHELF, RAMP, *halves, one_way=[1]))
    body = scene.resource("CapsuleShape2D", radius=5.0, height=14.0) if is_capsule else (10, 14)
    scene.player((24, -7), body, script=script, **player)
    scene.area("Goal", (16 * column - 24, 16 * row - 48), (16, 96))
    scene.area("Spikes", spikes[0], (12, 8))
    return scene
