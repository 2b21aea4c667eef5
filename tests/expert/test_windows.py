from pathlib import Path

import numpy as np
import pytest
from support.playing import box
from support.solving import FLOOR, gap, winning_presses, wins

from platform_env import Tuning, load_level, solve
from platform_env.expert import windows
from platform_env.solver.budget import OutOfBudgetError

COMMITTED = Tuning(acceleration=0.25, deceleration=0.25, air_acceleration=0, jump_repeats=False)


def frames_of(jump):
    return list(range(jump.window_start, jump.window_start + jump.window_frames))


@pytest.mark.parametrize("tuning", [Tuning("classic"), COMMITTED], ids=["steered", "committed"])
@pytest.mark.parametrize("width", [270, 260, 250, 240, 230, 150])
def test_the_window_equals_the_count_from_trying_every_frame(width, tuning):
    (jump,) = solve(gap(width), tuning).jumps
    assert frames_of(jump) == winning_presses(gap(width), tuning)


@pytest.mark.parametrize("frames", [1, 3, 6])
def test_coyote_frames_widen_the_window_by_as_many(frames):
    (plain,), (kind,) = (solve(gap(240), Tuning(coyote_frames=n)).jumps for n in (0, frames))
    assert kind.window_start == plain.window_start
    assert kind.window_frames == plain.window_frames + frames


def test_a_jump_that_lands_before_the_spike_is_outside_the_window():
    boxes = [
        box("solid", 0, FLOOR, 1000, 40),
        box("hazard", 400, FLOOR - 30, 80, 30),
        box("goal", 720, FLOOR - 1, 40, 1),
    ]
    level = load_level({"size": [1000, 440], "spawn": [20, FLOOR], "boxes": boxes})
    (jump,) = solve(level, COMMITTED).jumps
    assert frames_of(jump) == winning_presses(level, COMMITTED)


@pytest.mark.parametrize("frame_skip", [1, 4])
def test_the_press_is_in_the_middle_of_its_window(frame_skip):
    (jump,) = solve(gap(200), frame_skip=frame_skip).jumps
    middle = jump.window_start + (jump.window_frames - 1) / 2
    assert abs(jump.frame - middle) <= frame_skip / 2
    assert (jump.x, jump.y, jump.kind) == (20 + 5 * jump.frame, FLOOR, "ground")


def test_a_long_gentle_way_is_preferred_to_a_short_harsh_one():
    # The pit can be cleared in one jump, just; or one can climb to the bridge, from behind.
    bridge = [box("one_way", 0, FLOOR - 130, 60, 10), box("solid", 140, FLOOR - 250, 400, 10)]
    harsh = gap(270, spawn=[150, FLOOR])
    level = load_level(harsh, boxes=harsh.to_dict()["boxes"] + bridge)
    assert solve(harsh).tightest_window <= 2
    solution = solve(level)
    assert solution.tightest_window >= 10
    assert wins(level, None, solution.actions)


def test_the_route_has_no_needless_jump():
    assert solve("flat").jumps == ()
    assert len(solve("steps").jumps) == 3


def test_jumps_are_told_apart():
    assert {jump.kind for jump in solve("double-jump").jumps} == {"ground", "air"}
    assert {jump.kind for jump in solve("wall-jump").jumps} == {"ground", "wall"}


def test_windows_can_be_left_uncounted():
    solution = solve("gaps", windows=False)
    assert [jump.window_frames for jump in solution.jumps] == [None] * 5
    assert solution.tightest_window is None
    assert solution.states == solve("gaps").states  # only the search for a route counts


def test_a_budget_that_ends_while_counting_keeps_the_route(monkeypatch):
    def out_of_time(*_):
        raise OutOfBudgetError("time budget")

    monkeypatch.setattr(windows._Presses, "window", out_of_time)
    solution = solve("gaps")
    assert wins("gaps", None, solution.actions)
    assert solution.tightest_window is None
    assert "budget ended" in solution.reason


def test_the_route_takes_no_jump_that_works_only_from_the_very_spawn():
    """A jump on the first frame would land on the step with under a pixel of the body."""
    tuning = Tuning("godot", width=10, height=14, run_speed=140, jump_speed=290)
    boxes = [box("solid", 0, 128, 96, 32), box("solid", 96, 96, 160, 64)]
    boxes.append(box("goal", 230, 0, 16, 96))
    level = {"size": [256, 160], "spawn": [24, 128], "boxes": boxes}
    actions = solve(load_level(level), tuning).actions
    behind = load_level(level | {"spawn": [23, 128]})
    assert wins(behind, tuning, actions) or wins(behind, tuning, [*actions, actions[-1]])


def test_the_route_takes_the_run_up_that_it_needs_wherever_the_spawn_is():
    path = Path(__file__).with_name("faults") / "window-by-spawn.toml"
    for x in (294, 90, 97):
        jumps = solve(load_level(path, spawn=[x, 576])).jumps
        assert min(jump.window_frames for jump in jumps) >= 10
        assert min(jump.window_start for jump in jumps) >= 0
        take_offs = [jump.x for jump in jumps if jump.kind == "ground"]
        ledges = np.searchsorted([160, 352], take_offs).tolist()  # parted by the spikes
        assert len(set(ledges)) == len(ledges)  # so each jump crosses something


def test_a_press_that_is_held_from_before_the_landing_is_in_the_window():
    rows = ["." * 26] * 4 + ["S...^....................G", "########.....#....##..####"]
    jumps = solve(load_level({"map": "\n".join(rows)})).jumps
    (off_the_pillar,) = (jump for jump in jumps if 500 < jump.x < 580)
    assert off_the_pillar.window_frames >= 30  # by moving that press alone


def test_a_long_floating_flight_has_its_whole_window():
    level = load_level(
        {"map": ("." * 20 + "\n") * 4 + "S..................G\n####..........######"}
    )
    (jump,) = solve(level, Tuning(apex_speed=1, apex_gravity_scale=0.03)).jumps
    assert jump.window_frames >= 32  # which a run has, by trying every press


def test_a_jump_that_stomps_has_its_window_even_if_no_search_finds_the_stomp(monkeypatch):
    boxes = [*gap(420).to_dict()["boxes"], box("enemy", 400, FLOOR, 100, 30)]
    level, tuning = load_level(gap(420), boxes=boxes), Tuning(stomp_speed=12)
    (found,) = solve(level, tuning).jumps
    monkeypatch.setattr(windows, "TRIAL_NODES", 40)
    (jump,) = solve(level, tuning).jumps
    assert 10 < jump.window_frames <= found.window_frames
