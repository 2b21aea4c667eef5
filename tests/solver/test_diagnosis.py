"""What the solver says of a level that has no route."""

import itertools
import json
import time
import tomllib
from functools import partial
from pathlib import Path

import pytest
from support.playing import box
from support.solving import FLOOR, ledge

from platform_env import load_level, solve
from platform_env.expert import Analysis
from platform_env.sim.actions import JUMP, NOTHING, RIGHT
from platform_env.solver.game import Game
from platform_env.solver.route import Route
from platform_env.tuning import Tuning

FAULTS = Path(__file__).with_name("faults")


def test_a_miss_is_not_measured_through_a_wall():
    solution = solve(FAULTS / "miss-through-wall.toml")
    miss = solution.nearest_miss
    assert (solution.verdict, miss.what) == ("no_route", "hazard")
    # From the floor at 512 the feet rise 152 px, and the spikes' top is at 320.
    assert 768 - 25 / 2 - 32 <= miss.x <= 768 - 25 / 2
    assert miss.pixels == pytest.approx(512 - 152.1 - 320, abs=0.1)
    assert "px too low to clear it." in solution.reason
    assert solution.barrier.name.startswith("the hazard at ")


def test_a_goal_behind_a_wall_is_no_near_miss():
    solution = solve({"map": "..###\nS.#G#\n#####", "ceiling": True}, {"height": 30})
    assert (solution.verdict, solution.nearest_miss) == ("no_route", None)


def test_a_ledge_under_a_one_way_floor_is_no_near_miss():
    boxes = [box("one_way", 0, 200, 400, 10), box("solid", 200, 230, 40, 10)]
    level = {"size": [400, 300], "spawn": [20, 200], "boxes": [*boxes, box("goal", 200, 280, 9, 9)]}
    assert solve(level).nearest_miss is None


def test_a_bed_of_spikes_is_missed_where_the_jump_comes_down():
    boxes = [box("solid", 0, FLOOR, 900, 40), box("hazard", 300, FLOOR - 40, 200, 40)]
    level = {"size": [900, 440], "spawn": [20, FLOOR], "boxes": boxes, "goal": [850, FLOOR]}
    miss = solve(level).nearest_miss
    # The feet are over 40 px up for 40 frames at 5 px, and the body has 240 px to cross.
    assert miss.what == "ledge"
    assert 35 <= miss.pixels <= 50


def over(things, floor, *above, **keys):
    """The spawn is at column 2, and the floor is the last row of eight."""
    sky = ["." * len(floor)] * (6 - len(above))
    row = f".S{things}".ljust(len(floor) - 1, ".") + "G"
    return {
        "map": "\n".join([*sky, *(each.ljust(len(floor), ".") for each in above), row, floor])
    } | keys


@pytest.mark.parametrize(
    ("level", "name"),
    [
        (over("", "#####..........#####........###"), "the ledge at column 16, row 8"),
        (over("", "#####" + "." * 25 + "###"), "the gap at column 6, row 8"),
        (over("...." + "^" * 14, "#" * 34), "the hazard at column 7, row 7"),
        (over("..#", "######.........##", *["....#"] * 5), "the ledge at column 5, row 2"),
        (over("..#", "#" * 9, *["....#"] * 6, ceiling=True), "the wall at column 5, row 7"),
        (over("", "#" * 40, time_limit_seconds=1), "the time limit of 1 s"),
        (
            {"map": "...G\n" + "....\n" * 6 + "S...\n####"},
            "the height of the goal at column 4, row 1",
        ),
    ],
)
def test_the_first_thing_in_the_way_is_named_as_the_editor_counts(level, name):
    solution = solve(level)
    assert solution.barrier.name == solution.to_dict()["barrier"]["name"] == name
    assert f"The first thing in the way is {name}." in solution.reason
    assert "misses the goal" not in solution.reason  # by the length of the level


@pytest.mark.parametrize(("over_by", "words"), [(0.001, "under 0.01"), (0.25, "0.25")])
def test_no_miss_is_by_nothing(over_by, words):
    assert f"misses it by {words} px." in solve(ledge(138 + over_by)).reason


def test_a_body_too_wide_for_a_shaft():
    solution = solve(FAULTS / "body-too-wide.toml")
    assert (solution.verdict, solution.exact) == ("no_route", True)
    assert (
        "the 40 px gap at column 6, row 4: the body is 44 px wide, and doesn't" in solution.reason
    )
    assert "jump" not in solution.reason
    assert (solution.nearest_miss.what, solution.nearest_miss.pixels) == ("gap", 4)
    assert solve(FAULTS / "body-too-wide.toml", {"width": 39, "height": 39}).verdict == "beatable"


def test_a_body_too_high_for_a_tunnel():
    level = {"map": "....##...\n" * 6 + ".S......G\n#########"}
    assert "the 40 px gap at column 5, row 7: the body is 60 px high" in solve(level).reason
    assert solve(level, {"height": 40}).verdict == "beatable"


def test_a_gap_that_leads_nowhere_is_not_blamed():
    level = {"map": "........G\n" + ".....####\n" * 4 + ".S.....##\n#########"}
    reason = solve(level).reason
    assert "gap" not in reason
    assert "no jump is high or long enough" in reason


def test_a_spawn_that_touches_a_hazard():
    solution = solve(load_level(FAULTS / "spawn-on-spikes.toml", spawn=[140.5, 120]))
    assert (solution.verdict, solution.exact, solution.nearest_miss) == ("no_route", True, None)
    assert "the spawn at column 4, row 4 touches a hazard" in solution.reason
    assert solve(load_level(FAULTS / "spawn-on-spikes.toml", spawn=[140, 120])).actions


def too_high(*things):
    return ledge(200, ignored=[{"what": what, "rect": rect} for what, rect in things])


def test_something_left_out_within_reach_makes_the_verdict_unknown():
    plain = solve(too_high())
    solution = solve(too_high(("rope", [0, 300, 9, 9]), ("pad", [240, 380, 40, 20])))
    assert (plain.verdict, plain.cause, plain.left_out) == ("no_route", None, ())
    assert (solution.verdict, solution.exact, solution.cause) == ("unknown", False, "left_out")
    assert (solution.reach, solution.nearest_miss) == (plain.reach, plain.nearest_miss)
    assert [(each.what, each.x, each.y) for each in solution.left_out] == [
        ("pad", 240, 380),
        ("rope", 0, 300),
    ]
    line = solution.left_out[0].recipe_line
    assert [each["what"] for each in tomllib.loads(line)["ignored"]] == ["rope"]
    assert "pad at (240, 380)" in solution.reason
    assert "take it out of the level's ignored list" in solution.reason
    assert json.loads(json.dumps(solution.to_dict()))["left_out"][0]["recipe_line"] == line


@pytest.mark.parametrize(
    "thing",
    [("pad", [400, 180, 40, 20]), ("pad", [100, 100, 40, 20]), ("enemy", [99, 380, 20, 20])],
)
def test_an_enemy_or_something_out_of_reach_leaves_the_proof(thing):
    solution = solve(too_high(thing))
    assert (solution.verdict, solution.exact, solution.cause) == ("no_route", True, None)


def test_a_route_stands_whatever_is_left_out():
    solution = solve(ledge(100, ignored=[{"what": "pad", "rect": [240, 380, 40, 20]}]))
    assert (solution.verdict, solution.cause, solution.left_out) == ("beatable", None, ())


def test_the_budget_counts_work_and_never_reads_the_clock(monkeypatch):
    answers, weak = [], Tuning(jump_speed=10)
    for hours in (0, 1):  # between any two readings
        ticks = itertools.count(0, 3600 * hours)
        for clock in ("monotonic", "perf_counter", "process_time", "time"):
            monkeypatch.setattr(time, clock, partial(next, ticks))
        answers.append([solve("gaps", weak, seconds=seconds) for seconds in (0.002, 60)])
    assert answers[0] == answers[1]
    assert [each.cause for each in answers[0]] == ["budget", None]


def test_a_frame_among_many_boxes_counts_as_more_work():
    lifts = [box("one_way", 0, 0, 8, 8, path=[[0, 20]], speed=30)] * 200
    crowded = load_level(ledge(100), boxes=[*ledge(100).to_dict()["boxes"], *lifts])
    spent = []
    for analysis in map(Analysis, (ledge(100), crowded)):
        assert analysis.found.verdict == "beatable"
        spent.append(analysis.seconds_spent)
    assert spent[1] > 5 * spent[0]


def test_two_jumps_from_one_place_have_two_names():
    game = Game(load_level({"map": "......\n" * 5 + ".S...G\n######"}), Tuning("classic"))
    hops = [*[JUMP, *[NOTHING] * 60] * 2, *[RIGHT] * 60]
    actions = hops[: len(game.play(hops).players) - 1]
    jumps = Route(game, actions).solution(1, 0).jumps
    assert [jump.place for jump in jumps] == ["column 2, row 7", "column 2, row 7 (pass 2)"]


def test_a_miss_is_not_told_as_if_made_from_the_floor_of_the_pit():
    rows = [*["." * 20] * 3, "S..................G", *["######.......#######"] * 5, "#" * 20]
    reason = solve({"map": "\n".join(rows)}, windows=False).reason
    assert "The player misses it by" in reason
    assert "row 10" not in reason


def test_spikes_on_a_flat_floor_are_named_and_not_the_floor_beyond_them():
    rows = ["#" * 12, "." * 12, "." * 12, "S....^^....G", "#" * 12]
    solution = solve({"map": "\n".join(rows)}, windows=False)
    assert solution.barrier.name.startswith("the hazard at column 6")


def test_a_place_at_the_brink_is_named_by_the_tile_that_is_stood_on():
    def over_a_gap(tiles):
        rows = ["", "", "", "S" + "." * (tiles + 7) + "G", "#" * 6 + "." * tiles + "###"]
        return solve({"map": "\n".join(row or "." for row in rows)}, Tuning(coyote_frames=6))

    (jump,) = over_a_gap(7).jumps
    assert jump.x > 6 * 40
    assert jump.place == "column 6, row 5"
    assert "as far as column 6, row 5" in over_a_gap(12).reason
