"""The suite's tasks. Each is the procedural environment, with arguments that test one thing."""

from typing import Any

TRAINING_LEVELS = 200

TASKS: dict[str, dict[str, Any]] = {
    "Precision": {
        "obstacles": ["gaps"],
        "length": 8,
        "gap_size": [0.7, 0.9],
        "ledge_size": [1, 2.5],
        "timing_error_ms": 36,
    },
    "Climbing": {
        "obstacles": ["towers", "cliffs", "ladders", "springs"],
        "length": 4,
        "difficulty": "hard",
    },
    "Timing": {"obstacles": ["moving_platforms", "projectiles", "enemies"], "length": 3},
    # The shaped reward would show the way, which is what these two ask an agent to find.
    "Keys": {"obstacles": ["keys"], "length": [1, 3], "reward": "sparse"},
    "Detours": {"obstacles": ["detours"], "length": [1, 2], "reward": "sparse"},
    "Dash": {
        "obstacles": ["dashes", "gaps"],
        "length": 8,
        "difficulty": "hard",
        "ledge_size": [1, 2.5],
        "level_tuning": "celeste-dash",
    },
    "HiddenPhysics": {
        "obstacles": ["gaps", "gaps", "stairs", "pillars", "spikes"],
        "length": 10,
        "gap_size": [0.6, 0.85],
        "ledge_size": [1, 2.5],
        "level_tuning": {"base": "classic", "gravity": 0.7, "run_speed": 4},
        "tuning_ranges": {"gravity": [0.3, 0.7], "run_speed": [4, 7]},
    },
    "Pixels": {"observation": "pixels", "palette": "varied"},
    "Caves": {
        "layout": "maze",
        "obstacles": ["gaps", "spikes", "enemies"],
        "length": [9, 14],
    },
    "Collect": {
        "layout": "braided_maze",
        "obstacles": ["pickups", "timed_traps"],
        "length": [7, 10],
    },
}


def task_id(name: str) -> str:
    return f"PlatformEnv-{name}-v1"


def task_arguments(name: str) -> dict[str, Any]:
    return {"version": 1, "observation": "sensors", "num_levels": TRAINING_LEVELS} | TASKS[name]
