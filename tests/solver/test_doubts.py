"""Each row of the table of doubts in docs/doubts.md."""

from pathlib import Path

import pytest

from platform_env import solve
from platform_env.agents import check

OPEN = ["0,0,0,0,0,0,0,0,0,0"] * 4
ENDS = "spawn = [20, 160]\ngoal = [380, 160]\n"
KNOWN = ENDS + 'tuning = "classic"\nsolid = [1]\nempty = [0]\n'
FLOOR = "1,1,1,1,1,1,1,1,1,1"


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def level(rows, recipe):
    Path("map.csv").write_text("\n".join(rows))
    Path("map.toml").write_text(f'source = "map.csv"\n{recipe}')
    return "map.toml"


def solved(rows, recipe):
    return solve(level(rows, recipe), windows=False)


def fixed(rows, recipe, doubt):
    key = doubt.fix.partition(" =")[0]
    kept = [line for line in recipe.splitlines() if not line.startswith(f"{key} =")]
    return solved(rows, "\n".join([*kept, doubt.fix]))


def test_a_map_without_a_tuning_has_no_verdict_until_it_is_given_one():
    rows = [*OPEN, FLOOR]
    solution = solved(rows, ENDS)
    assert (solution.verdict, solution.cause) == ("unknown", "tuning")
    assert solve("map.toml", "classic", windows=False).verdict == "beatable"
    (row,) = check("map.toml", workers=1).levels
    assert (row.verdict, row.cause, row.success_rate) == ("unknown", "tuning", None)
    cured = fixed(rows, ENDS, *solution.doubts)
    assert (cured.verdict, cured.doubts) == ("beatable", ())


def test_a_guessed_goal_and_spawn_stand_beside_a_route_and_forbid_ruling_one_out():
    recipe = 'tuning = "classic"'
    solution = solved([*OPEN, FLOOR], recipe)
    assert solution.verdict == "beatable"
    assert [doubt.fix for doubt in solution.doubts] == ['goal = "right"', "spawn = [20.0, 160.0]"]
    rows = [*["0,0,0,0,1,0,0,0,0,0"] * 9, FLOOR]
    walled = solved(rows, recipe)
    assert (walled.verdict, walled.cause, walled.exact) == ("unknown", "doubt", False)
    settled = "\n".join([recipe, *(doubt.fix for doubt in walled.doubts)])
    assert solved(rows, settled).verdict == "no_route"


def test_a_level_with_no_goal_is_one_row_with_a_doubt():
    level([*["0,0,0,0,0,0,0,0,0,1"] * 4, FLOOR], 'tuning = "classic"')
    (row,) = check("map.toml", workers=1).levels
    assert (row.verdict, row.cause) == ("unknown", "goal")
    assert row.doubts[0].fix.startswith("goal = ")


def test_a_thing_left_out_is_a_doubt_only_if_it_could_bar_the_way():
    aside = solved(["7,0,0,0,0,0,0,0,0,0", *OPEN[1:], FLOOR], KNOWN)
    assert (aside.verdict, aside.doubts) == ("beatable", ())
    rows = [*["0,0,0,0,7,0,0,0,0,0"] * 4, FLOOR]
    recipe = KNOWN + "ceiling = true"
    across = solved(rows, recipe)
    (doubt,) = across.doubts
    assert (across.verdict, across.cause, across.actions) == ("unknown", "doubt", ())
    assert (doubt.x, doubt.y, doubt.effect) == (160, 0, "If it kills, no route is found.")
    assert fixed(rows, recipe, doubt).verdict == "beatable"


def test_values_taken_as_solid_are_tried_as_scenery_and_as_deadly():
    recipe = ENDS + 'tuning = "classic"\nceiling = true'
    for rows, effect in (
        ([*["0,0,0,0,2,0,0,0,0,0"] * 4, FLOOR], "If they are scenery, there is a route."),
        ([*OPEN, "1,1,1,1,1,1,1,2,2,2"], None),
        ([*OPEN, "2,2,1,1,1,1,1,1,1,1"], "If they kill, no route is found."),
    ):
        solution = solved(rows, recipe)
        assert [doubt.effect for doubt in solution.doubts] == [effect] * bool(effect)
        assert solution.verdict == ("unknown" if effect else "beatable")


def test_spikes_that_bar_the_way_only_by_filling_their_tiles():
    rows = [*["0,0,0,0,1,0,0,0,0,0"] * 2, "0,0,0,0,0,0,0,0,0,0", "0,0,0,0,3,0,0,0,0,0", FLOOR]
    recipe = KNOWN.replace('"classic"', '{base = "classic", height = 44, width = 10}')
    recipe += "hazard = [3]\nceiling = true"
    doubt = solved(rows, recipe).doubts[-1]
    assert doubt.rects == ((160, 120, 40, 40),) and doubt.effect.endswith("there is a route.")
    assert solved(rows, f"{recipe}\naccept = ['hazards', 'rounding']").verdict == "no_route"


@pytest.mark.parametrize(("height", "verdict"), [(79, "unknown"), (70, "no_route")])
def test_a_miss_by_a_pixel_may_be_the_engines_rounding(height, verdict):
    rows = [*OPEN[:2], *["0,0,0,0,1,0,0,0,0,0"] * 2, FLOOR]
    jump = f'{{base = "classic", jump_height = {height}, apex_frames = 20}}'
    recipe = KNOWN.replace('"classic"', jump)
    assert solved(rows, recipe).verdict == verdict
    assert solved(rows, recipe + 'accept = "rounding"').verdict == "no_route"


def test_both_rates_are_shown_and_a_limit_between_them_is_in_doubt(cli):
    rows = [*OPEN[:3], "0,0,7,7,7,7,0,0,0,0", FLOOR]
    jump = '{base = "classic", jump_height = 110, apex_frames = 24, run_speed = 5.4}'
    level(rows, KNOWN.replace('"classic"', jump))
    finished = cli("check", "map.toml", "--fail-under", 0.97, "--workers", 1, "--json")
    (row,) = finished.json["levels"]
    (doubt,) = row["doubts"]
    assert (finished.status, row["verdict"], row["success_rate"]) == (3, "beatable", 1)
    assert doubt["success_rate"] < 0.95


@pytest.mark.parametrize("command", ["show", "solve"])
def test_commands_give_doubts(command, cli):
    arguments = (command, "--level", level([*OPEN, FLOOR], ENDS))
    assert cli(*arguments, "--json").json["doubts"][0]["fix"] == 'tuning = "classic"'
    assert 'fix: tuning = "classic"' in cli(*arguments).out
    assert cli(*arguments, "--tuning", "classic", "--json").json["doubts"] == []
