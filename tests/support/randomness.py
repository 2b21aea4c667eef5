"""Random tunings, levels and buttons for property tests."""

import itertools

import numpy as np

from support.playing import box

SIZE = (800, 600)
SPAWN = (400, 300)

# The range of each optional key. Integer ends give whole numbers.
MECHANICS = {
    "acceleration": (0.05, 3.0),
    "deceleration": (0.0, 3.0),
    "acceleration_share": (0.05, 1.0),
    "deceleration_share": (0.0, 1.0),
    "air_speed": (0.0, 20.0),
    "air_acceleration": (0.0, 2.0),
    "max_fall_speed": (1.0, 60.0),
    "fall_gravity_scale": (0.5, 4.0),
    "release_gravity_scale": (0.5, 4.0),
    "jump_cut": (0.0, 1.0),
    "jump_hold_frames": (0, 9),
    "apex_speed": (0.0, 4.0),
    "apex_gravity_scale": (0.2, 2.0),
    "run_jump_bonus": (0.0, 5.0),
    "coyote_frames": (0, 30),
    "jump_buffer_frames": (0, 30),
    "corner_correction": (0.0, 30.0),
    "jump_repeats": (0, 1),
    "air_jumps": (0, 8),
    "air_jump_speed": (0.0, 30.0),
    "wall_jump_speed": (0.0, 30.0),
    "wall_jump_push": (0.0, 30.0),
    "wall_jump_lock_frames": (0, 30),
    "wall_slide_speed": (0.0, 5.0),
    "ceiling_bounce": (0.0, 30.0),
    "whole_pixels": (0, 1),
    "gravity_on_takeoff": (0, 1),
    "climb_speed": (0.0, 30.0),
    "drop_through": (0, 1),
    "stomp_speed": (0.0, 30.0),
    "dash_speed": (0.0, 100.0),
    "dash_frames": (1, 20),
    "dashes": (0, 3),
    "air_deceleration": (0.0, 2.0),
    "jump_cut_speed": (0.0, 9.0),
    "dash_cooldown_frames": (0, 30),
    "platform_momentum": (0.0, 1.0),
    "ground_steering_on_takeoff": (0, 1),
    "floor_snap": (0.0, 9.0),
    "hurt_width": (1.0, 60.0),
    "hurt_height": (1.0, 60.0),
    "hit_points": (1, 4),
    "invulnerable_frames": (0, 30),
    "knockback_speed": (0.0, 30.0),
    "dash_deceleration": (0.0, 5.0),
    "moves_in_order": (0, 1),
}
MOVE_KEYS = {
    "jump": "jump_speed",
    "air_jump": "air_jumps",
    "dash": "dash_speed",
    "wall_jump": "wall_jump_speed",
}


def between(rng, low, high):
    return int(rng.integers(low, high + 1)) if isinstance(low, int) else rng.uniform(low, high)


def random_tuning(rng):
    """Its body is at most 60×60 px in a `random_level`."""
    fastest = rng.choice([12.0, 100.0])
    tuning = {name: between(rng, *ends) for name, ends in MECHANICS.items() if rng.random() < 0.5}
    for name in ("acceleration", "deceleration"):
        if name in tuning:
            tuning.pop(f"{name}_share", None)
    tuning |= {"dash_directions": int(rng.choice([2, 8]))}
    tuning |= {"width": rng.uniform(1, 60), "height": rng.uniform(1, 60)}
    tuning |= {"run_speed": rng.uniform(0, fastest), "fps": int(rng.choice([30, 60, 144]))}
    if rng.random() < 0.3:
        tuning["tile_size"] = rng.uniform(40, 80)
    if rng.random() < 0.3:
        return tuning | {"jump_height": between(rng, 60, 300), "apex_frames": between(rng, 10, 40)}
    return tuning | {"gravity": rng.uniform(0.1, 3), "jump_speed": rng.uniform(0, fastest)}


def random_level(rng, moving):
    """Boxes of every kind, some 1 px thin. None is ever at the spawn, but projectiles may be."""
    boxes = [box("solid", 60, 580, 740, 1), box("goal", 770, 0, 30, 30)]
    while len(boxes) < 25:
        width, height = rng.choice([1, *rng.uniform(1, 200, 2)], 2).tolist()
        x, y, to_x, to_y = rng.uniform(0, [SIZE[0] - width, SIZE[1] - height] * 2).tolist()
        moves = moving and rng.random() < 0.3
        if not moves:
            to_x, to_y = x, y
        clear_x = max(x, to_x) + width < SPAWN[0] - 32 or min(x, to_x) > SPAWN[0] + 32
        clear_y = max(y, to_y) + height < SPAWN[1] - 62 or min(y, to_y) > SPAWN[1] + 2
        if clear_x or clear_y:
            kind = str(rng.choice(["solid", "one_way", "hazard"], p=[0.7, 0.25, 0.05]))
            motion = {"path": [[to_x - x, to_y - y]], "speed": rng.uniform(10, 600)}
            boxes.append(box(kind, x, y, width, height, **(motion if moves else {})))
    launcher = {"position": [20, 20], "velocity": rng.uniform(0, 500, 2).tolist(), "bounces": 4}
    return {
        "size": SIZE,
        "spawn": SPAWN,
        "boxes": boxes,
        "launchers": [launcher | {"gravity": 600}] * moving,
        "ceiling": bool(rng.integers(2)),
        "lives": between(rng, 1, 3),
        "time_limit_seconds": 3,
    }


def random_extended_level(rng, moving):
    """A `random_level` with every other kind of box, and with slopes, tracks and conveyors."""
    level = random_level(rng, moving)
    floor, goal, *others = level["boxes"]
    for each in others:
        kinds = ["spring", "enemy"] + ["slope", "slope", "ladder", "door"] * ("path" not in each)
        kind = str(rng.choice(kinds)) if rng.random() < 0.6 else each["kind"]
        if kind != "slope":
            each["kind"] = kind
        elif each["kind"] != "hazard":
            each["slope"] = str(rng.choice(["up", "down"]))
        if kind == "spring":
            speeds = rng.uniform(-1, 1, 2) * rng.choice([900, 6000])
            each["launch"] = (speeds * rng.choice([(0, 1), (1, 0), (1, 1)])).tolist()
        if kind == "door":
            each["name"] = str(rng.choice(["red", "blue"]))
        if "slope" not in each:
            each |= random_timing(rng, each)
    anywhere = [
        box(kind, *rng.uniform(0, [700, 400]).tolist(), *rng.uniform(1, 100, 2).tolist(), **more)
        for kind, more in [("key", {"name": "red"}), ("key", {"name": "blue"})]
        + [("checkpoint", {}), ("ladder", {})] * 3
    ]
    hills = random_hills(rng, 60, 580, 24)
    goal |= {"needs": "gem"}
    return level | {"boxes": [floor, goal, *others, *anywhere, *hills, *random_pickups(rng)]}


def random_pickups(rng):
    """Near the spawn: two gems, a coin, and two that give moves. `able` makes a tuning fit them."""
    moves = rng.choice(list(MOVE_KEYS), 2).tolist()
    keys = [{"name": "gem"}, {"name": "gem"}, {"name": "coin"}]
    keys += [{"gives": move, "uses": between(rng, 0, 3)} for move in moves]
    corners = rng.uniform(-60, 0, (len(keys), 2)) + SPAWN
    return [
        box("pickup", *corner, *rng.uniform(1, 60, 2).tolist(), **more)
        for corner, more in zip(corners.tolist(), keys, strict=True)
    ]


def able(tuning, *levels):
    """A tuning's keys, with each move that a pickup of these levels gives."""
    moves = {pickup.gives for level in levels for pickup in level.pickups}
    keys = (MOVE_KEYS[move] for move in moves - {None, "jump"})
    return tuning | {key: tuning.get(key) or 2 for key in keys}


def random_timing(rng, box):
    """Now and then a track in place of its path, a time for which it is away, or a belt."""
    keys = {}
    if "path" in box and rng.random() < 0.5:
        (end,), (pause, there, back) = box.pop("path"), rng.uniform(0.1, 1, 3).cumsum().tolist()
        del box["speed"]
        track = [[0, 0, 0], [pause, 0, 0], [there, *end], [back, 0, 0]]
        keys["track"] = track[: rng.choice([3, 4])]
    if rng.random() < 0.2:
        *span, period = np.sort(rng.uniform(0.02, 2, 3)).tolist()
        keys |= {"period_seconds": period, "active": [span]}
    if box["kind"] in ("solid", "one_way") and rng.random() < 0.3:
        keys["surface_speed"] = rng.uniform(-900, 900)
    return keys


def random_hills(rng, left, floor, count):
    """Slopes and flats, end to end, up to 150 px high and 30 px long, that start and end level."""
    xs = left + np.cumsum([0, *rng.choice([1, 16, *rng.uniform(1, 30, 4)], count)])
    ys = floor - np.array([0, *rng.choice([0, 32, *rng.uniform(1, 150, 4)], count - 1), 0])
    boxes, kind = [], str(rng.choice(["solid", "one_way"]))
    for (x, start), (to_x, end) in itertools.pairwise(np.stack([xs, ys], 1).tolist()):
        slope = {"slope": "up" if end < start else "down"} if start != end else {}
        boxes.append(box(kind, x, min(start, end), to_x - x, abs(end - start) or 9, **slope))
    return boxes


def random_buttons(rng, steps, players=(), count=6):
    """Actions of shape (steps, *players), each held for a few steps."""
    actions = rng.integers(count, size=(steps, *np.atleast_1d(players).astype(int)))
    for step in range(1, steps):
        actions[step] = np.where(rng.random(actions.shape[1:]) < 0.8, *actions[step - 1 : step + 1])
    return actions


def random_arguments(rng):
    """An environment's arguments, with every source of chance switched on."""
    return {
        "level": [random_level(rng, moving) for moving in (False, True, True)],
        "tuning": [random_tuning(rng) for _ in range(4)],
        "tuning_ranges": {"run_speed": [3, 9], "coyote_frames": [0, 6]},
        "timing_error_ms": [0, 36, 61],
        "observation": "sensors",
        "observe_tuning": True,
        "reward": "shaped",
    }
