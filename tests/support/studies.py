"""Levels on which a study is quick and its answer is known."""

import json

# The blind solver's route meets timing error here, so rates fall between 0 and 1.
LEAP = {
    "name": "leap",
    "size": [720, 400],
    "spawn": [20, 320],
    "time_limit_seconds": 2.5,
    "boxes": [
        {"kind": "solid", "rect": [0, 320, 240, 80]},
        {"kind": "solid", "rect": [500, 320, 220, 80]},
        {"kind": "goal", "rect": [500, 319, 220, 1]},
    ],
}
WALK = {"name": "walk", "map": "......\nS....G\n######", "time_limit_seconds": 3}
QUICK = {"level": LEAP, "agent": "solver", "episodes": 200, "workers": 1}


def toml_of(level):
    def plain(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{key} = {plain(each)}" for key, each in value.items()) + "}"
        return f"[{', '.join(map(plain, value))}]" if isinstance(value, list) else json.dumps(value)

    return "\n".join(f"{key} = {plain(value)}" for key, value in level.items())
