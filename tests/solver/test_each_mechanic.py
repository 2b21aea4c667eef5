"""Verdicts on levels with each mechanic beyond running and jumping."""

import dataclasses

import numpy as np
import pytest
from support.playing import box
from support.solving import FLOOR, TINY, can_be_won, gap, ledge, wins

from platform_env import Tuning, load_level, solve

TUNINGS = {
    "ladders": {"climb_speed": 2},
    "dash": {"dash_speed": 4, "dash_frames": 3},
    "aimed dash": {"dash_speed": 4, "dash_frames": 2, "dash_directions": 8, "whole_pixels": True},
    "drop": {"drop_through": True},
    "stomp": {"stomp_speed": 7},
    "health": {"hit_points": 2, "invulnerable_frames": 8, "hurt_width": 3},
    "knockback": {"hit_points": 2, "invulnerable_frames": 3, "knockback_speed": 6},
    "cut": {"jump_cut_speed": 1, "air_deceleration": 1},
    "momentum": {"platform_momentum": 1},
    "snap": {"floor_snap": 1, "whole_pixels": True},  # or slides make ever new places
    "boots": {"air_jumps": 1},
}
MECHANICS = [
    "springs",
    "slopes",
    "keys",
    "tracks",
    "traps",
    "conveyors",
    "gems",
    "collect",
    "spent jumps",
    *TUNINGS,
]


def things(mechanic, random, places):
    """Three boxes of the mechanic, at those corners of 10 px tiles."""
    for index, (x, y) in enumerate(places):
        if mechanic == "springs":
            launch = [[0, -240], [0, -180], [120, -180], [-120, 0]][random.integers(4)]
            yield box("spring", x, y + 5, 10, 5, launch=launch)
        elif mechanic in ("slopes", "snap"):
            kind, slope = random.choice(["solid", "one_way"]), random.choice(["up", "down"])
            yield box(str(kind), x, y, 10, 10, slope=str(slope))
        elif mechanic == "ladders":
            yield box("ladder", x, max(y - 20, 0), 10, min(y + 10, 30))
        elif mechanic == "drop":
            yield box("one_way", 0, y, 60, 10)
        elif mechanic == "stomp":
            yield box("enemy", x, y + 4, 10, 6)
        elif mechanic in ("health", "knockback"):
            yield box("hazard", x, 0, 4, 50) if index == 1 else box("hazard", x, y + 6, 10, 4)
        elif mechanic in ("tracks", "momentum") and index == 1:
            track = [[0, 0, 0], [0.2, 0, 0], [0.4, 0, -12], [0.6, 0, 0]]
            yield box("one_way", x, y + 10, 10, 2, track=track[: random.choice([3, 4])])
        elif mechanic == "traps":
            kind = ["one_way", "hazard", "solid"][index]
            yield box(kind, x, y, 10, 10, period_seconds=0.6, active=[[0.1, 0.4]])
        elif mechanic == "conveyors":
            yield box("solid", x, y, 10, 10, surface_speed=float(random.choice([-90, 60])))
        elif mechanic in ("gems", "collect"):
            yield box("pickup", x + 3, y + 3, 4, 4, name="gem" if index else "coin")
        elif mechanic == "boots" and index:
            yield box("pickup", x + 3, y + 3, 4, 4, gives="air_jump", uses=index - 1)
        elif mechanic == "spent jumps":
            yield box("pickup", *((x, y) if index else (0, 40)), 9, 9, gives="jump", uses=1)
        elif mechanic == "keys":
            yield box("door", x, 0, 10, 50) if index == 1 else box("key", x, y, 10, 10)


def tiny_level(mechanic, random):
    cells = random.choice(list(".#^"), (6, 6), p=[0.84, 0.12, 0.04])
    cells[-1] = random.choice(list(".#"), 6, p=[0.4, 0.6])
    start, goal = (
        (0, 4) if mechanic == "drop" else (4, random.integers(2 + 3 * (mechanic == "keys")))
    )
    cells[start : start + 2, 0] = "S", "#"
    cells[goal, random.integers(3, 6)] = "G"
    rows, columns = np.nonzero(cells[:-1, 1:] == ".")
    places = [
        (10 * int(column) + 10, 10 * int(row)) for row, column in zip(rows, columns, strict=True)
    ]
    places = [place for place in places if place[1] >= 10 + 10 * (mechanic != "keys")]
    chosen = sorted(places[index] for index in random.choice(len(places), 3, replace=False))
    document = {"map": "\n".join(map("".join, cells)), "tile_size": 10, "ceiling": True}
    if mechanic in ("tracks", "momentum", "traps"):  # each frame is a new state
        document["time_limit_seconds"] = 1.2
    if mechanic in ("gems", "collect"):
        document["goal"] = (
            {"what": "G", "needs": "gem"} if mechanic == "gems" else {"collect": "gem"}
        )
    return load_level(document | {"boxes": list(things(mechanic, random, chosen))})


@pytest.mark.parametrize("mechanic", MECHANICS)
def test_verdict_equals_an_exhaustive_search(mechanic):
    random, verdicts = np.random.default_rng(0), []
    tuning = Tuning(TINY | TUNINGS.get(mechanic, {}))
    for _ in range(10):
        level = tiny_level(mechanic, random)
        solution = solve(level, tuning, windows=False)
        expected = "beatable" if can_be_won(level, tuning) else "no_route"
        assert (solution.verdict, solution.exact) == (expected, True), level.to_dict()
        assert wins(level, tuning, solution.actions) == (expected == "beatable")
        verdicts.append(expected)
    assert len(set(verdicts)) == 2


def plus(level, *boxes, **keys):
    return load_level(level, boxes=[*level.to_dict()["boxes"], *boxes], **keys)


def verdict(level, **keys):
    solution = solve(level, Tuning(**keys), windows=False)
    return solution.verdict, solution.exact


def test_a_spring_lifts_as_high_as_its_speed_and_no_higher():
    # From the spring's top at 16 px a frame: 15.5 + 15 + ... + 0.5.
    spring, height = box("spring", 240, FLOOR - 10, 40, 10, launch=[0, -960]), 10 + 248
    assert verdict(plus(ledge(height - 0.5), spring)) == ("beatable", True)
    assert verdict(plus(ledge(height + 20), spring)) == ("no_route", True)


def test_a_dash_adds_its_length_to_a_gap():
    # A dash halfway down also starts the fall anew: twice 16 frames in place of 23, or 45 px.
    dash = {"dash_speed": 20, "dash_frames": 10}
    assert verdict(gap(275 + 190)) == ("no_route", True)
    assert verdict(gap(275 + 200 + 35), **dash) == ("beatable", True)
    assert verdict(gap(275 + 200 + 70), **dash) == ("no_route", True)


def test_only_an_aimed_dash_gains_height():
    dash = {"dash_speed": 10, "dash_frames": 10}
    assert verdict(ledge(138 + 100), **dash) == ("no_route", True)
    assert verdict(ledge(138 + 100), dash_directions=8, **dash) == ("beatable", True)


def test_a_jump_off_a_ladder_is_called_that():
    roof = box("solid", 430, 0, 40, 240)  # or it could climb high and step off
    hanging = plus(gap(420), roof, box("ladder", 430, 240, 40, FLOOR - 300), ceiling=True)
    assert [jump.kind for jump in solve(hanging).jumps] == ["ground", "ladder"]


@pytest.mark.parametrize("jump_speed", [1, 12])
def test_a_route_does_not_jump_onto_a_ladder_that_it_can_walk_to(jump_speed):
    level = plus(ledge(300), box("ladder", 260, FLOOR - 300, 40, 300))
    assert solve(level, Tuning(jump_speed=jump_speed)).jumps == ()


def test_a_long_climb_after_a_jump_does_not_narrow_its_window():
    assert solve("ladders").tightest_window > 12


def test_a_route_does_not_dash_or_drop_where_running_will_do():
    tuning = Tuning(dash_speed=20, dash_directions=8, drop_through=True)
    assert max(solve("flat", tuning).actions) < 6


@pytest.mark.parametrize(("what", "details"), [("ladder", {}), ("spring", {"launch": [0, -900]})])
def test_the_miss_may_be_of_something_that_leads_on(what, details):
    # The head gets to 138 + 60 px above the floor.
    level = plus(ledge(380), box(what, 200, 20, 40, FLOOR - 20 - 198 - 7, **details))
    solution = solve(level)
    assert (solution.verdict, solution.exact) == ("no_route", True)
    assert (solution.nearest_miss.what, solution.nearest_miss.pixels) == (what, 7)
    assert solution.barrier.name.startswith(f"the {what} at ")
    assert "misses it by 7 px" in solution.reason


def test_a_slope_that_was_walked_is_no_near_miss():
    rows = [".........G", *["........##"] * 5, "..../#####", ".../######", "S./#######", "#" * 10]
    miss = solve({"map": "\n".join(rows)}, {"run_speed": 4.3}).nearest_miss
    assert (miss.what, miss.pixels) == ("ledge", 200 - 138)


def locked(key_height):
    key = box("key", 0, FLOOR - key_height - 10, 10, 10, name="red")
    return plus(ledge(40), key, box("door", 400, 0, 20, FLOOR - 40, name="red"), ceiling=True)


def test_a_door_whose_key_is_out_of_reach_is_named():
    assert verdict(locked(197)) == ("beatable", True)
    solution = solve(locked(203))
    assert (solution.verdict, solution.exact) == ("no_route", True)
    assert "the door 'red' at (400, 0), which stays shut" in solution.reason
    assert (solution.nearest_miss.what, solution.nearest_miss.pixels) == ("key", 5)


def test_a_key_behind_its_own_door_opens_nothing():
    level = locked(0)
    boxes = [
        each._replace(rect=(450, 340, 9, 9)) if each.kind == "key" else each for each in level.boxes
    ]
    assert verdict(dataclasses.replace(level, boxes=tuple(boxes))) == ("no_route", True)


@pytest.mark.parametrize(
    "rows",
    [
        ["...D.", ".S.DG", "#.###", "#.###", "#.###", "#K###"],  # the key is kept after the fall
        ["..#..", "..#..", "S.#..", "#.#.G", "#.###"],
    ],
    ids=["key", "checkpoint"],
)
def test_no_proof_is_claimed_where_losing_a_life_could_win(rows):
    level = {"map": "\n".join(rows), "tile_size": 10, "ceiling": True}
    if "K" not in rows[-1]:
        level["boxes"] = [box("checkpoint", 15, 20, 35, 20)]  # whose middle is past the wall
    one, two = (solve(level | {"lives": lives}, TINY) for lives in (1, 2))
    assert (one.verdict, one.exact, two.verdict, two.exact) == ("no_route", True, "no_route", False)
    assert "loses no life" in two.reason
