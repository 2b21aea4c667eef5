import json
import math

import numpy as np
import pytest
from support.playing import box
from support.randomness import random_level, random_tuning
from support.solving import FLOOR, RUNWAY, TINY, can_be_won, gap, ledge, winning_presses, wins

from platform_env import InputError, Tuning, load_level, solve
from platform_env.sim.jump_card import measure_jump

MECHANICS = [
    {},
    {"jump_repeats": True},
    {"coyote_frames": 2, "jump_buffer_frames": 2},
    {"air_jumps": 1, "jump_speed": 5},
    {"wall_jump_speed": 5, "wall_jump_push": 2, "wall_jump_lock_frames": 2},
    {"jump_cut": 0.5, "max_fall_speed": 4},
    {"jump_hold_frames": 2, "jump_speed": 4, "corner_correction": 2},
    {"whole_pixels": True, "gravity": 0.75, "run_speed": 1.5},
]


def tiny_level(random, moving=False):
    cells = random.choice(list(".#=^"), (5, 7), p=[0.68, 0.19, 0.05, 0.08])
    cells[-1] = random.choice(list(".#"), 7, p=[0.45, 0.55])
    cells[-2:, 0] = "S", "#"
    cells[random.integers(4), random.integers(3, 7)] = "G"
    kind = random.choice(["hazard", "one_way", "solid"])
    return load_level(
        {
            "map": "\n".join(map("".join, cells)),
            "tile_size": 10,
            "ceiling": bool(random.integers(2)),
            "time_limit_seconds": 0.8 if moving else random.choice([0.9, 10]),
            "boxes": [box(kind, 20, 35, 10, 4, path=[[20, 0]], speed=30)] * moving,
        }
    )


@pytest.mark.parametrize(
    ("keys", "moving", "frame_skip"),
    [
        ({}, False, 1),
        ({"acceleration": 1, "deceleration": 1}, False, 1),
        ({}, True, 1),
        ({"acceleration": 0.5, "deceleration": 0.5}, False, 3),
    ],
    ids=["instant", "accelerating", "moving", "frame skip"],
)
def test_verdict_equals_an_exhaustive_search(keys, moving, frame_skip):
    random, verdicts = np.random.default_rng(1), []
    for mechanic in MECHANICS * 2:
        level, tuning = tiny_level(random, moving), Tuning(TINY | mechanic | keys)
        solution = solve(level, tuning, frame_skip=frame_skip)
        expected = "beatable" if can_be_won(level, tuning, frame_skip) else "no_route"
        assert (solution.verdict, solution.exact) == (expected, True), (level.to_dict(), tuning)
        assert wins(level, tuning, solution.actions) == (expected == "beatable")
        verdicts.append(expected)
    assert 3 <= verdicts.count("beatable") <= 13


@pytest.mark.parametrize("name", ["classic", "forgiving", "godot", "ball", "smb"])
def test_a_ledge_half_a_pixel_either_side_of_the_peak(name):
    peak = measure_jump(Tuning(name)).height
    low, high = ledge(peak - 0.5), ledge(peak + 0.5)
    assert wins(low, name, solve(low, name).actions)
    solution = solve(high, name)
    assert (solution.verdict, solution.exact) == ("no_route", True)
    assert solution.nearest_miss.pixels == pytest.approx(0.5, abs=1e-3)
    assert "rounding" in solution.reason


def test_two_jumps_reach_twice_the_peak_and_no_more():
    assert solve(ledge(2 * 162.5 - 0.5), "double-jump").verdict == "beatable"
    solution = solve(ledge(2 * 162.5 + 0.5), "double-jump")
    assert (solution.verdict, solution.exact) == ("no_route", True)


@pytest.mark.parametrize(
    "keys", [{}, {"acceleration": 0.25, "deceleration": 0.25, "air_acceleration": 0}]
)
def test_a_gap_one_run_step_either_side_of_the_widest(keys):
    # The body takes off with its last step on the runway, and makes 48 more before it is too low.
    widest, tuning = 40 - 5 + 48 * 5, Tuning("classic", **keys)
    narrow, wide = gap(widest - 5), gap(widest + 5.01)
    assert winning_presses(narrow, tuning)
    assert wins(narrow, tuning, solve(narrow, tuning).actions)
    solution = solve(wide, tuning)
    assert (solution.verdict, solution.exact) == ("no_route", True)
    assert 0 < solution.nearest_miss.pixels < 5.02


def test_no_route_says_how_far_the_player_gets():
    solution = solve(ledge(160))
    reach, miss = solution.reach, solution.nearest_miss
    assert (reach.left, reach.right, reach.top, reach.bottom) == (20, 280, FLOOR - 138, FLOOR)
    assert (miss.what, miss.x, miss.y, miss.dx, miss.dy) == ("ledge", 280, FLOOR - 138, 0, -22)
    assert "22 px" in solution.reason
    assert "rounding" not in solution.reason
    assert solution.actions == solution.jumps == ()


def test_the_nearest_miss_is_of_a_ledge_that_leads_on():
    def miss_with_shelf(x):
        shelf = box("one_way", x, FLOOR - 140, 40, 10)
        boxes = [box("solid", 0, FLOOR, 1000, 40), box("solid", 800, FLOOR - 200, 200, 200), shelf]
        level = {"size": [1000, 440], "spawn": [400, FLOOR], "boxes": boxes, "goal": [950, 180]}
        return solve(level).nearest_miss.pixels

    assert (miss_with_shelf(600), miss_with_shelf(0)) == (140 - 138, 200 - 138)


@pytest.mark.parametrize("stopped", [0, 1])
def test_ferry_needs_each_platform_to_move(stopped):
    document = load_level("ferry").to_dict()
    platform = [each for each in document["boxes"] if "path" in each][stopped]
    del platform["path"], platform["speed"], platform["phase"]
    assert solve(document).verdict == "no_route"


def test_the_route_waits_for_a_slow_lift():
    lift = box("one_way", 200, 60, 100, 10, path=[[0, 330]], speed=30)
    level = load_level(
        ledge(340), boxes=[*ledge(340).to_dict()["boxes"], lift], time_limit_seconds=60
    )
    actions = solve(level).actions
    assert wins(level, None, actions)
    assert len(actions) > 10 * 60


def test_the_time_limit_is_kept_to_the_frame():
    goal_left, body_right = 19 * 40, 100 + 20
    frames = math.ceil((goal_left - body_right) / 5) + 1
    in_time = load_level("flat", time_limit_seconds=frames / 60)
    assert wins(in_time, None, solve(in_time).actions)
    late = solve(load_level("flat", time_limit_seconds=(frames - 1) / 60))
    assert (late.verdict, late.exact) == ("no_route", True)
    assert "time limit" in late.reason


def test_no_proof_is_claimed_where_another_life_could_matter():
    boxes = [
        box("solid", 0, 20, 60, 5),
        box("hazard", 25, 0, 10, 20, path=[[1, 0]], speed=30),
        box("goal", 50, 0, 10, 20),
    ]
    level = {"size": [60, 25], "spawn": [5, 20], "boxes": boxes, "ceiling": True}
    level |= {"time_limit_seconds": 2, "tile_size": 10}
    one, two = (solve(level | {"lives": lives}, TINY) for lives in (1, 2))
    assert (one.verdict, one.exact, two.verdict, two.exact) == ("no_route", True, "no_route", False)


@pytest.mark.parametrize("frame_skip", [2, 4, 7])
def test_actions_change_only_on_multiples_of_the_frame_skip(frame_skip):
    for name in ("tower", "double-jump", "dodge"):
        actions = solve(name, frame_skip=frame_skip).actions
        assert not ((np.flatnonzero(np.diff(actions)) + 1) % frame_skip).any()
        assert wins(name, None, actions)


def test_a_route_may_exist_only_at_a_finer_frame_skip():
    tuning = Tuning(jump_repeats=False)
    assert solve(gap(270), tuning).verdict == "beatable"
    coarse = solve(gap(270), tuning, frame_skip=9)
    assert (coarse.verdict, coarse.exact) == ("no_route", True)
    assert "frame skip of 9" in coarse.reason


def test_the_same_question_gets_the_same_answer():
    assert solve("jumper") == solve("jumper")
    assert solve(ledge(160)) == solve(ledge(160))


@pytest.mark.parametrize("level", ["steps", ledge(160)])
def test_to_dict_is_json(level):
    document = json.loads(json.dumps(solve(level).to_dict(), allow_nan=False))
    assert {"verdict", "exact", "actions", "jumps", "reason", "nearest_miss"} <= document.keys()


@pytest.mark.parametrize(
    ("budget", "named"), [({"memory_mb": 1}, "1 MB"), ({"seconds": 0.001}, "0.001 s")]
)
def test_a_level_too_large_for_the_budget_is_unknown(budget, named):
    boxes = [box("solid", 0, FLOOR, 900_000, 40), box("goal", 899_000, 0, 40, FLOOR)]
    level = {"size": [900_000, 440], "spawn": [RUNWAY, FLOOR], "boxes": boxes}
    solution = solve(level, **budget)
    assert (solution.verdict, solution.exact) == ("unknown", False)
    assert solution.cause == "budget"
    assert named in solution.reason
    assert solve(level, windows=False).verdict == "beatable"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"level": {"map": "S.\n##\n", "spawn": [20, 40]}}, "no goal"),
        ({"frame_skip": 0}, "frame_skip"),
        ({"frame_skip": 1.5}, "frame_skip"),
        ({"seconds": -1}, "seconds"),
        ({"seconds": math.nan}, "seconds"),
        ({"memory_mb": 0}, "memory_mb"),
        ({"tuning": {"height": 900}, "level": "tower"}, "inside a wall"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        solve(**{"level": "flat"} | arguments)


@pytest.mark.parametrize("seed", range(16))
def test_any_route_wins_and_holds_its_presses_in_their_windows(seed):
    random = np.random.default_rng(seed)
    level, tuning = load_level(random_level(random, seed % 2)), random_tuning(random)
    frame_skip = int(random.choice([1, 4]))
    solution = solve(level, tuning, frame_skip=frame_skip, seconds=2, memory_mb=10)
    assert wins(level, tuning, solution.actions) == (solution.verdict == "beatable")
    assert not ((np.flatnonzero(np.diff(solution.actions)) + 1) % frame_skip).any()
    for jump in solution.jumps:
        assert jump.window_start <= jump.frame < jump.window_start + jump.window_frames
