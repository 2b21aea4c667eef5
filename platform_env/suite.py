"""The suite's tasks. Each is the procedural environment, with arguments that test one thing."""

from typing import Any

TRAINING_LEVELS = 200

TASKS: dict[str, dict[str, Any]] = {
    "Precision": {
        "obstacles": ["gaps"],
        "length": 4,
        "gap_size": [0.65, 0.85],
        "ledge_size": [2, 4],
        "timing_error_ms": 36,
    },
    "Climbing": {"obstacles": ["towers", "cliffs", "ladders", "springs"], "length": 3},
    "Timing": {"obstacles": ["moving_platforms", "projectiles", "enemies"], "length": 3},
    "Keys": {"obstacles": ["keys"], "length": [2, 3]},
    "Detours": {"obstacles": ["detours"], "length": [1, 2]},
    "Dash": {"obstacles": ["dashes", "gaps"], "length": 4, "level_tuning": "celeste-dash"},
    "HiddenPhysics": {
        "obstacles": ["gaps", "gaps", "stairs", "pillars", "spikes"],
        "length": 6,
        "gap_size": [0.5, 0.85],
        "level_tuning": {"base": "classic", "gravity": 0.7, "run_speed": 4},
        "tuning_ranges": {"gravity": [0.3, 0.7], "run_speed": [4, 7]},
    },
    "Pixels": {"observation": "pixels", "palette": "varied"},
}


def task_id(name: str) -> str:
    return f"PlatformEnv-{name}-v1"


def task_arguments(name: str) -> dict[str, Any]:
    return {"version": 1, "observation": "sensors", "num_levels": TRAINING_LEVELS} | TASKS[name]
