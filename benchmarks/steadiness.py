"""Whether a map gets the same rate when it is mirrored, or moved 50 px to the right.

python benchmarks/steadiness.py [--maps 60] [--first-seed 9030]

The planner was tuned on seeds below 120. Maps that rate over 99.5% are passed over.
"""

import argparse
import copy
import itertools
import random
import tempfile

import numpy as np

from platform_env import Tuning, load_level, solve
from platform_env.agents import check

TILE, ROWS, COLUMNS, LEDGES = 40, 14, 60, 4
SHIFT, TOO_EASY = 50, 0.995
WALLS = {"base": "classic", "jump_repeats": False, "wall_jump_speed": 12, "wall_jump_push": 5}
# A tuning, the things to draw from for each ledge, and whether gaps may be wider.
FAMILIES = {
    "gaps": ("classic", "^", False),
    "godot": ("godot", "^", False),
    "smb": ("smb", "^", False),
    "springs": ("forgiving", "^**//", True),
    "ladders": ("classic", "^HH", False),
    "stomp": ({"base": "godot", "stomp_speed": 350}, "^EEEE", False),
    "keys": ("short-hop", "^KK", False),
    "lifts": ("classic", "^", True),
    "walls": (WALLS, "^", False),
    "dash": ({"base": "classic", "dash_speed": 15, "dash_frames": 12}, "^", True),
}


def drawn(seed, family):
    """Four ledges of 1 to 4 tiles, with things on them and between them."""
    (tuning, things, is_wide), draw = FAMILIES[family], random.Random(seed)
    tiles, boxes, x, y = np.full((ROWS, COLUMNS), "."), [], 0, 10
    for number in range(LEDGES):
        is_end = number in (0, LEDGES - 1)
        width = 3 if is_end else draw.randint(1, 4)
        tiles[y : ROWS if draw.random() < 0.7 else y + 1, x : x + width] = "#"
        if is_end:
            tiles[y - 1, x + 1] = "SG"[number > 0]
        elif width > 1:
            thing, column = draw.choice(things), x + draw.randrange(width)
            tiles[y - (4 if thing == "H" else 1) : y, column] = thing
            if thing == "K":
                tiles[y - 1, column], tiles[y - 3, column] = "^", "K"
        gap = draw.randint(3, 6) + 2 * is_wide * draw.randint(0, 2)
        if family == "lifts" and number < LEDGES - 1 and gap > 5:
            rect = [(x + width + 2) * TILE, y * TILE, TILE, 10]
            boxes.append({"kind": "one_way", "rect": rect, "path": [[40, -80]], "speed": 100})
        end, x, y = x + width, x + width + gap, min(12, max(5, y + draw.randint(-3, 2)))
    if "K" in tiles:  # a door covers the goal
        top, left = (np.argwhere(tiles == "G")[0] * TILE).tolist()
        boxes.append({"kind": "door", "rect": [left - 5, top - 5, 50, 45]})
    springs = {"spring": {"what": "*", "launch": [0, -800]}} if "*" in tiles else {}
    text = "\n".join(map("".join, tiles[:, :end]))
    return load_level({"map": text, "boxes": boxes, "tuning": dict(Tuning(tuning)), **springs})


def maps(first_seed):
    """Each family in turn, as plain data. Ten seeds in thirty are left unused."""
    for seed in itertools.count(first_seed):
        if seed % 30 >= 10:
            family = list(FAMILIES)[seed % len(FAMILIES)]
            tries = (drawn(seed * 100 + number, family) for number in itertools.count())
            level = next(each for each in tries if solve(each, windows=False, seconds=0.05).actions)
            yield f"{family}-{seed}", level.to_dict()


def moved(level, sign, offset):
    level = copy.deepcopy(level)
    level["spawn"] = [sign * level["spawn"][0] + offset, level["spawn"][1]]
    for box in level["boxes"]:
        x, y, width, height = box["rect"]
        box["rect"] = [min(sign * x, sign * (x + width)) + offset, y, width, height]
        if "path" in box:
            box["path"] = [[sign * across, down] for across, down in box["path"]]
        if "slope" in box and sign < 0:
            box["slope"] = {"up": "down", "down": "up"}[box["slope"]]
    return level


def mirrored(level):
    return moved(level, -1, level["size"][0])


def shifted(level):
    """A wall stands where the left edge was."""
    (width, height), level = level["size"], moved(level, 1, SHIFT)
    wall = {"kind": "solid", "rect": [0, 0, SHIFT, height]}
    return level | {"size": [width + SHIFT, height], "boxes": [*level["boxes"], wall]}


def rated(level):
    """In points: the rate, and the ends of its interval."""
    with tempfile.TemporaryDirectory() as out:
        (result,) = check(level, out=out, workers=1).levels
    return 100 * np.array([result.success_rate or 0, *(result.interval or (0, 1))])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--maps", type=int, default=60)
    parser.add_argument("--first-seed", type=int, default=9030)
    options, pairs = parser.parse_args(), []
    for name, level in maps(options.first_seed):
        if (own := rated(level))[0] <= 100 * TOO_EASY:
            others = [rated(change(level)) for change in (mirrored, shifted)]
            pairs += [(own, other) for other in others]
            print(f"{name:<14}", *(f"{each[0]:5.1f}" for each in (own, *others)), flush=True)
        if len(pairs) == 2 * options.maps:
            break
    rates, lows, highs = np.transpose(pairs, (2, 0, 1))
    apart = np.ptp(rates, axis=1)
    print(f"Of {len(pairs)} pairs, {sum(apart > 3)} differ by over 3, {sum(apart > 10)} by over 10")
    print(f"{sum(lows.max(axis=1) <= highs.min(axis=1))} have intervals that overlap")
    print(f"The median interval is {np.median(highs - lows):.1f} points wide")


if __name__ == "__main__":
    main()
