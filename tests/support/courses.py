"""Levels of any length that repeat one obstacle, and small maps such as a designer draws."""

import numpy as np

from platform_env import Tuning, load_level
from support.playing import box

TILE = 40
GROUND = "#" * 17 + "..."
SKY = 6  # rows


def lifts(count):
    boxes = [box("solid", 600 * n, 360, 200, 40) for n in range(count + 1)]
    ride = {"path": [[300, 0]], "speed": 120}
    for n in range(count):
        boxes.append(box("one_way", 600 * n + 200, 360, 100, 20, phase=0.37 * n % 1, **ride))
    width = 600 * count + 200
    keys = {"size": [width, 400], "spawn": [60, 360], "goal": [width - 50, 360]}
    return load_level({**keys, "boxes": boxes})


def walk(screens):
    width = 1000 * screens
    keys = {"size": [width, 400], "spawn": [60, 360], "goal": [width - 50, 360]}
    return load_level({**keys, "boxes": [box("solid", 0, 360, width, 40)]})


def enemies(islands):
    """Three walk on each island but the first."""
    row = ".S".ljust(20, ".") + "....E....E...E......" * (islands - 1)
    return _drawn([row[:-2] + "G.", (GROUND * islands)[:-3] + "###"])


def spare_keys(islands, keys_each):
    """Any key opens the door at the end. Each island has up to two, a jump above it."""
    keys = ("....." + "K.........K...."[: 1 + 10 * (keys_each > 1)]).ljust(20, ".")
    above = keys + (keys if keys_each else "." * 20) * (islands - 1)
    ground, door = GROUND * islands + "#" * 10, "..D......."
    rows = [*["." * 20 * islands + door] * 5, above + door, "." * 20 * islands + door]
    return _drawn(
        [*rows, ".S".ljust(20 * islands, ".") + "..D.....G.", ground], ceiling=True, sky=0
    )


def bounces(count, kind):
    """Springs or enemies over a pit, with no ground between, each about a bounce from the last."""
    launch = {"launch": [0, -720]} if kind == "spring" else {}
    far = 400 + 200 * count + 20
    boxes = [box("solid", 0, 400, 300, 40), box("solid", far, 400, 300, 40)]
    boxes += [box(kind, 420 + 200 * n, 400, 60, 20, **launch) for n in range(count)]
    keys = {"size": [far + 300, 440], "spawn": [20, 400], "goal": [far + 250, 400]}
    return load_level({**keys, "boxes": boxes, "tuning": {"base": "classic", "stomp_speed": 12}})


def _drawn(rows, sky=SKY, **keys):
    return load_level({"map": "\n".join(["." * len(rows[0])] * sky + rows), **keys})


MOVES = [
    {},
    {"air_jumps": 1},
    {"jump_repeats": False, "wall_jump_speed": 12, "wall_jump_push": 5, "wall_slide_speed": 2},
    {"dash_speed": 15, "dash_frames": 12, "dash_directions": 8, "dash_cooldown_frames": 20},
    {"acceleration": 0.3, "deceleration": 0.2, "jump_cut": 0.5, "platform_momentum": 1},
    {"coyote_frames": 6, "jump_buffer_frames": 6, "drop_through": True, "whole_pixels": True},
    {"hit_points": 2, "invulnerable_frames": 30, "knockback_speed": 4},
]
THINGS = ["^", "*", "H", "E", "K", "C", "/", "lift", "track", "blinking", "belt", "shots"]


def designed(seed):
    """Three ledges. Things and moves take turns by the seed, and the rest is drawn at random."""
    random, rows = np.random.default_rng(seed), np.full((12, 30), ".")
    things = {THINGS[seed % len(THINGS)], str(random.choice(THINGS))}
    x, y, ledges = 0, 9, []
    for _ in range(3):
        width = int(random.integers(3, 6))
        rows[y : random.choice([y + 1, 12]), x : x + width] = random.choice(["#", "#", "="])
        ledges.append((x, y, width))
        x, y = x + width + int(random.integers(2, 5)), min(y + int(random.integers(-2, 3)), 11)
    (_, first_y, first_width), (x, y, width), (last_x, last_y, last_width) = ledges
    rows[first_y - 1, 1], rows[last_y - 1, last_x + last_width - 1] = "S", "G"
    for column, thing in enumerate(sorted(things & set("^*HEKC/")), x + 1):
        rows[y - (3 if thing == "H" else 1) : y, column] = thing
    over_the_pit = first_width * TILE, first_y * TILE, TILE, 10
    boxes = {
        "K": box("door", (last_x + last_width - 1) * TILE - 5, (last_y - 1) * TILE - 5, 45, 45),
        "lift": box("solid", *over_the_pit, path=[[TILE, -TILE]], speed=60),
        "track": box("one_way", *over_the_pit, track=[[0, 0, 0], [1, 0, 0], [2, TILE, 0]]),
        "blinking": box("hazard", x * TILE, y * TILE - 9, 60, 9, period_seconds=2, active=[[0, 1]]),
        "belt": box("solid", x * TILE, y * TILE - 1, width * TILE, 1, surface_speed=-90),
    }
    shots = {"position": [(x + width) * TILE, y * TILE - 20], "velocity": [-150, 0]}
    tuning = Tuning("classic", stomp_speed=9, **MOVES[seed % len(MOVES)])
    level = {
        "map": "\n".join(map("".join, rows[:, : last_x + last_width])),
        "boxes": [boxes[thing] for thing in sorted(things & set(boxes))],
        "launchers": [shots] * ("shots" in things),
        "lives": 1 + ("C" in things),
        "tuning": dict(tuning),
    }
    springs = {"spring": {"what": "*", "launch": [0, -800]}} if "*" in things else {}
    return load_level(level | springs)
