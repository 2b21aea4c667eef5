"""Levels that are won by collecting: their order, their verdicts, and the expert's play."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from support.playing import box
from support.solving import wins

from platform_env import Tuning, load_level, solve
from platform_env.agents import evaluate
from platform_env.expert.analysis import Analysis
from platform_env.expert.picture import picture_of
from platform_env.sim.world.shortest_path import shortest_order
from platform_env.solver.budget import Budget
from platform_env.solver.game import Game
from platform_env.solver.search.touring import Touring

GEMS = {"pickup": {"what": "o", "name": "gem", "rect": [10, 10, 20, 20]}}
EXIT = {"goal": {"what": "G", "needs": "gem"}}
COLLECT = {"goal": {"collect": "gem"}}
# There is no way up from the low ground, or out of the well.
DROP = """
..............
o...S.o.......
#######.......
#######.......
#######.......
#######.......
#######o..o..G
##############
"""
WELL = """
............
.S.......o.G
####..######
####..######
####..######
####..######
####o.######
############
"""
HIGH = """
..o.......o..
.............
.............
.............
.............
.............
.S..o...o...G
#############
"""


def level_of(drawing, goal=EXIT, **keys):
    return load_level({"map": drawing, **GEMS, **goal, **keys})


@pytest.mark.parametrize("seed", range(10))
def test_the_order_is_nearly_the_shortest_and_never_goes_where_there_is_no_way(seed):
    random = np.random.default_rng(seed)
    places, depths = random.uniform(0, 1000, (7, 2)), np.append(random.integers(3, size=6), 0)
    lengths = np.abs(places[:, None] - places).sum(axis=2)
    lengths[:, :-1][depths[:, None] > depths[:-1]] = np.inf

    def total(order):
        return lengths[[6, *order], [*order, 6]].sum()

    found = shortest_order(lengths, np.zeros((7, 7), bool))
    assert sorted(found) == list(range(6))
    assert total(found) <= 1.1 * min(map(total, permutations(range(6))))


@pytest.mark.parametrize("frame_skip", [1, 4])
@pytest.mark.parametrize(("drawing", "goal"), [(DROP, EXIT), (DROP, COLLECT), (WELL, COLLECT)])
def test_a_tour_leaves_what_has_no_way_back_until_last(drawing, goal, frame_skip):
    level = level_of(drawing, goal)
    assert wins(level, None, solve(level, frame_skip=frame_skip, windows=False).actions)


@pytest.mark.parametrize("order", [(2, 3, 1, 0), (1, 2, 0, 3), (0, 3, 2, 1)])
def test_an_order_that_cant_be_made_is_repaired(order):
    game = Game(level_of(DROP), None)
    game.tour = list(order)
    assert Touring(game, 1, Budget(60, 100)).run(thorough=True)


@pytest.mark.parametrize("goal", [EXIT, COLLECT])
def test_the_verdict_names_each_pickup_that_is_out_of_reach(goal):
    solution = solve(level_of(HIGH, goal))
    assert (solution.verdict, solution.exact) == ("no_route", True)
    assert [(each.x, each.y) for each in solution.out_of_reach] == [(100, 20), (420, 20)]
    assert solution.reason.startswith("The goal needs 2 pickups that are out of reach: the pickup")
    # The head rises from 220 by 138 px, and the gems end at 30.
    assert "by 52 px" in solution.reason and "the goal at" not in solution.reason


def test_the_verdict_names_a_pickup_from_which_no_way_leads_on():
    solution = solve(level_of(WELL), Tuning(fps=30, gravity=2, jump_speed=24, run_speed=10))
    assert solution.verdict == "no_route"
    assert [(each.x, each.y) for each in solution.out_of_reach] == [(180, 260)]


def test_a_goal_that_is_out_of_reach_is_not_blamed_on_its_pickups():
    solution = solve(
        level_of(HIGH.replace("..o.......o..", "..G..........").replace("o...G", "o...."))
    )
    assert (solution.verdict, solution.exact, solution.out_of_reach) == ("no_route", True, ())


def test_any_goal_that_can_be_opened_will_do():
    level = level_of(HIGH).to_dict()
    other = [box("goal", 0, 240, 9, 40, needs="coin"), box("pickup", 300, 250, 9, 9, name="coin")]
    level = load_level(level, boxes=[*level["boxes"], *other])
    assert wins(level, None, solve(level).actions)


def test_a_move_comes_before_the_pickups_that_need_it():
    boots = box("pickup", 440, 250, 20, 20, gives="air_jump")
    level = level_of(HIGH, boxes=[boots], tuning={"base": "classic", "air_jumps": 1})
    assert Game(level, None).tour[0] == level.pickups.index(level.boxes[-1])
    assert wins(level, None, solve(level, windows=False).actions)


def test_optional_pickups_that_are_out_of_reach_are_listed():
    note = Analysis(level_of(HIGH, {})).spare_pickups_out_of_reach
    assert note.startswith("The level is won without 2 pickups that are out of reach")
    assert Analysis(level_of(DROP, {})).spare_pickups_out_of_reach == ""


def test_the_default_time_limit_is_enough_for_a_long_tour():
    rows = ["o......" * 5 + "o", "=" * 36] * 5
    drawing = "\n".join(["." * 36, *rows, "S" + "." * 35, "#" * 36])
    bare, level = load_level({"map": drawing, **GEMS}), level_of(drawing, COLLECT)
    frames = len(solve(level, Tuning(run_speed=0.6, drop_through=True), windows=False).actions)
    assert bare.time_limit_seconds < frames / 60 < level.time_limit_seconds


@pytest.mark.parametrize("name", ["gems", "boots"])
def test_the_expert_makes_the_tour(name):
    assert evaluate("expert", level=name, timing_error_ms=36, episodes=200).success_rate >= 0.9


def test_the_picture_marks_the_pickups_that_are_out_of_reach():
    solution = solve(level := level_of(HIGH))
    unmarked = replace(solution, out_of_reach=())
    assert picture_of(solution, level).png() != picture_of(unmarked, level).png()
