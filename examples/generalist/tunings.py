"""The tunings that the generalist trains on."""

from typing import Any

import numpy as np

from platform_env import Tuning, files
from platform_env.agents.generalist import LONGEST_RUN_UP_SECONDS, MOST_AIR_JUMPS, RANGES
from platform_env.levels.model import DEFAULT_TILE_SIZE as TILE

# A small, fast body that is slow to stop is the hardest to learn, and rare within RANGES.
SLIPPERY_RANGES = {
    "body width": (0.6, 1.0),
    "body height": (0.75, 1.3),
    "jump height": (3.0, 5.0),
    "time to the apex": (0.4, 0.65),
    "run speed": (7.0, 10.5),
}


def draw_tuning(random: np.random.Generator) -> Tuning:
    """A preset or a jump within RANGES, now and then with further moves."""
    choice = random.random()
    if choice < 0.4:
        presets = [*files.bundled("tuning"), *["classic"] * 6, *["smb"] * 5]
        jump = Tuning(str(random.choice(presets)))
    else:
        jump = _tuning({}, _jump(random, slippery=choice < 0.52))
    return _tuning(jump, _moves(random, jump))


def _jump(random: np.random.Generator, *, slippery: bool) -> dict[str, Any]:
    ranges = RANGES | SLIPPERY_RANGES if slippery else RANGES
    width, height, jump, apex, run = (random.uniform(*ends) for ends in ranges.values())
    run = max(run, 1.1 / apex)  # so that the jump crosses a tile or two
    speed, gravity = 2 * jump * TILE / apex, 2 * jump * TILE / apex**2
    keys: dict[str, Any] = {
        "time_unit": "second",
        "fps": 30 if random.random() < 0.08 else 60,
        "width": round(width * TILE),
        "height": round(height * TILE),
        "jump_height": round(jump * TILE),
        "apex_seconds": apex,
        "run_speed": round(run * TILE),
    }
    run_up = run * TILE / random.uniform(0.05, LONGEST_RUN_UP_SECONDS)
    weight = random.uniform(1.3, 4)
    for chance, mechanic in (
        (0.5, {"acceleration": run_up, "deceleration": run_up * max(1, random.uniform(0, 3))}),
        (0.12, {"air_acceleration": max(run_up * random.uniform(0.5, 1), 400)}),
        (0.2, {"fall_gravity_scale": weight, "release_gravity_scale": weight}),
        (0.12, {"fall_gravity_scale": random.uniform(1, 3)}),
        (0.1, {"jump_cut": random.uniform(0.2, 0.7)}),
        (0.12, {"jump_hold_seconds": apex * random.uniform(0.2, 0.65)}),
        (0.12, {"apex_speed": gravity * 0.045, "apex_gravity_scale": 0.5}),
        (0.35, {"max_fall_speed": speed * random.uniform(1, 2)}),
        (0.2, {"run_jump_bonus": speed * random.uniform(0.03, 0.15)}),
        (0.35, {"coyote_seconds": random.uniform(0, 0.15)}),
        (0.35, {"jump_buffer_seconds": random.uniform(0, 0.15)}),
        (0.1, {"corner_correction": random.uniform(4, 20)}),
        (0.35, {"jump_repeats": True}),
        (0.1, {"ceiling_bounce": 120}),
    ):
        keys |= mechanic if random.random() < chance else {}
    if slippery:
        slowly = run * TILE / random.uniform(0.45, LONGEST_RUN_UP_SECONDS)
        keys |= {"acceleration": slowly, "deceleration": slowly}
        keys |= {"fall_gravity_scale": weight, "release_gravity_scale": weight}
    return keys


def _moves(random: np.random.Generator, jump: Tuning) -> dict[str, Any]:
    """Their speeds are shares of the run's, and so in the tuning's own units."""
    run = jump["run_speed"]
    up = jump.get("jump_speed") or 2 * jump["jump_height"] * jump["fps"] / jump["apex_frames"]
    walls = {"wall_jump_speed": up * random.uniform(0.8, 1.1)}
    walls["wall_jump_push"] = run * random.uniform(0.8, 1.6)
    if random.random() < 0.7:
        walls["wall_slide_speed"] = up * random.uniform(0.1, 0.35)
    dash = {"dash_speed": run * random.uniform(2, 3.5), "dash_frames": int(random.integers(7, 14))}
    dash["dash_directions"] = int(random.choice([2, 8]))
    keys: dict[str, Any] = {}
    for chance, move in (
        (0.1, {"air_jumps": 1}),
        (0.02, {"air_jumps": MOST_AIR_JUMPS}),
        (0.12, walls),
        (0.08, dash),
        (0.15, {"stomp_speed": up * random.uniform(0.6, 1.1)}),
        (0.08, {"drop_through": True}),
        (0.15, {"climb_speed": run * random.uniform(0.4, 1)}),
        (0.04, {"hit_points": int(random.integers(2, 5))}),
    ):
        keys |= move if random.random() < chance else {}
    return keys


def _tuning(base: Tuning | dict[str, Any], keys: dict[str, Any]) -> Tuning:
    rounded = {key: round(v, 3) if isinstance(v, float) else v for key, v in keys.items()}
    return Tuning({**base, **rounded})
