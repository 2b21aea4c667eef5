"""`check --target`: each edit is the least, is told truly, and does what it says."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from levels.editors import item, object_layer, save, tile_layer, tiled_map
from support.checking import EASY, HARSH, QUICK, TOO_WIDE, drawn, pits, write

from platform_env import load_level, solve
from platform_env.agents import check, evaluate
from platform_env.agents.studies.check import rects
from platform_env.agents.studies.check.advice.trials import Trials
from platform_env.levels import Box

TARGET = 0.9
WALL = ["......##..."] * 5
CASES = {
    "harsh pit": (pits(EASY, HARSH, EASY), "lengthen", 1),
    "wide pit": (pits(TOO_WIDE), "lengthen", TOO_WIDE - HARSH + 1),
    "two wide pits": (pits(HARSH + 1, HARSH + 1), "lengthen", 4),
    "spikes": (drawn(".S...^^^^^^^....G", "#" * 17), "remove", 3),
    "high wall": (drawn(*WALL[1:], ".S....##..G", "#" * 11), "lower", 2),
    "low ceiling": ("\n".join(["#" * 13, "." * 13, ".S....^.....G", "#" * 13]), "remove", 1),
    "sealed": ("\n".join(["#" * 9, "....#....", ".S..#...G", "#" * 9]), "open_wall", 2),
}


def follow(text, changes):
    """Do to a text map what the advice says, by its columns and rows alone."""
    grid = np.array([list(row) for row in text.splitlines()])
    for change in changes:
        (left, right), (top, bottom) = change["columns"], change["rows"]
        is_painted = change["kind"] in ("lengthen", "add_platform")
        grid[top - 1 : bottom, left - 1 : right] = "#" if is_painted else "."
    return "\n".join(map("".join, grid))


@pytest.mark.parametrize("case", CASES)
def test_a_designer_who_follows_the_advice_reaches_the_target(case):
    text, kind, tiles = CASES[case]
    write(".", {"level.txt": text})
    (level,) = check("level.txt", target=TARGET, **QUICK).levels
    edit = level.edits[0]
    assert level.success_rate < TARGET <= edit.success_rate
    assert {change["kind"] for change in edit.changes} == {kind}
    assert edit.reaches_target and edit.tiles == tiles
    assert Path("level.txt").read_text() == text
    for edited in ({"map": follow(text, edit.changes)}, edit.level):
        rate = evaluate("expert", level=edited, timing_error_ms=61, episodes=300, seed=99)
        assert rate.success_rate == pytest.approx(edit.success_rate, abs=0.07)


def test_no_two_spikes_would_have_done():
    for first in range(6):
        row = ".S..." + "^" * first + ".." + "^" * (5 - first) + "....G"
        assert check({"map": drawn(row, "#" * 17)}, **QUICK).under(TARGET)


def test_advice_for_tiled_names_the_layer_and_counts_from_0():
    floor = [1] * 8 + [0] * HARSH + [1] * 8
    marks = object_layer("Marks", item(16, 112, name="spawn"), item(320, 96, 16, 16, name="goal"))
    layers = tile_layer("Ground", [[0] * len(floor)] * 7 + [floor]), marks
    save(Path("cave.tmx"), tiled_map(*layers, columns=len(floor), rows=8))
    result = check("cave.tmx", "classic", target=TARGET, level_keys={"tile_size": 40}, **QUICK)
    assert {edit.description for edit in result.levels[0].edits} == {
        "Lengthen the ledge by 1 tile to the right: add ground at layer 'Ground', column 8, row 7.",
        "Lengthen the ledge by 1 tile to the left: add ground at layer 'Ground', column 13, row 7.",
    }


def test_a_level_without_tiles_is_told_in_pixels():
    floors = [{"kind": "solid", "rect": rect} for rect in ([0, 310, 205, 50], [430, 310, 265, 50])]
    level = {"size": [695, 360], "spawn": [30, 310], "goal": [660, 310], "boxes": floors}
    edit = check(level, target=TARGET, **QUICK).levels[0].edits[0]
    assert edit.reaches_target and edit.tiles < 1
    assert f"by {edit.tiles * 40:g} px" in edit.description


def test_the_rate_shown_is_from_episodes_that_chose_nothing(monkeypatch):
    rates, play = {}, Trials._play

    def noted(self, trial, seed, *rest, **options):
        played = play(self, trial, seed, *rest, **options)
        rates.setdefault(trial.changes, []).append((tuple(seed.generate_state(2)), played.rate))
        return played

    monkeypatch.setattr(Trials, "_play", noted)
    edits = check({"map": pits(HARSH)}, target=TARGET, **QUICK).levels[0].edits
    choosing = {seed for seed, _ in rates.pop(())} | {own[0][0] for own in rates.values()}
    confirming = [each for own in rates.values() for each in own[1:]]
    assert not choosing & {seed for seed, _ in confirming}
    assert [edit.success_rate for edit in edits] == [rate for _, rate in confirming] != []


def test_the_edited_level_carries_the_tuning_and_is_no_part_of_the_game():
    write(".", {"a.txt": pits(HARSH)})
    slow = {"tuning_keys": {"jump_speed": 9}, "target": 0.5, "out": "out"}
    result = check(".", **slow, **QUICK)
    edited = load_level(result.levels[0].edits[0].level)
    assert result.levels[0].verdict == "no_route"
    assert edited.tuning["jump_speed"] == 9 and solve(edited).verdict == "beatable"
    assert check(".", **slow, **QUICK) == result


def test_nothing_is_offered_where_nothing_is_needed_or_would_help():
    late = {"name": "late", "map": drawn(".S" + "." * 20 + "G", "#" * 23), "time_limit_seconds": 1}
    result = check([{"name": "fine", "map": pits(EASY)}, late], target=TARGET, budget=0.05, **QUICK)
    assert [level.edits for level in result.levels] == [[], []]
    assert result.summary[-1] == "No edit was found that brings late up to the target of 90%."


@pytest.mark.parametrize(("spikes", "verdict"), [(1, "beatable"), (2, "no_route")])
def test_spikes_where_the_last_wall_jump_lands_are_found(spikes, verdict):
    """With only the first spike, a route remains that is too tight for the expert to plan."""
    sound, row = load_level("wall-jump"), (640 - 40 * spikes, 120, 40 * spikes, 40)
    spoilt = replace(sound, spawn=(640, 560), boxes=(*sound.boxes, Box("hazard", row)))
    (level,) = check(spoilt, target=0.95, episodes=300, workers=1).levels
    assert level.verdict == verdict and not level.success_rate
    (change,) = level.edits[0].changes
    assert (change["kind"], tuple(change["rect"])) == ("remove", row)
    assert level.edits[0].reaches_target


def test_the_verdict_comes_first_and_the_search_ends_with_its_budget():
    sound, heard = load_level("stomp"), []
    spoilt = replace(sound, boxes=(*sound.boxes, Box("hazard", (560, 200, 120, 40))))
    (level,) = check(
        spoilt,
        target=TARGET,
        budget=0.01,
        before_advice=lambda rated: heard.append(rated.report.exists()),
        callback=lambda *told: heard.append(told),
        **QUICK,
    ).levels
    assert heard[:4] == [("Checking", 0, 1), ("Checking", 1, 1), True, ("Advising", 0, 100)]
    assert heard[3:] == sorted(heard[3:]) and heard[-1] == ("Advising", 100, 100)
    assert level.advice_note.startswith("The search for an edit ran out of budget. A larger")


def test_a_change_that_a_later_one_makes_needless_is_dropped():
    high = "." * 14 + "##......"
    text = drawn(high, "S.....^^......##.....G", "##########....##...###")
    flags = {"tuning_keys": {"jump_speed": 10.5}, "target": TARGET, "workers": 1}
    (level,) = check({"map": text}, **flags).levels
    assert [change["kind"] for change in level.edits[0].changes] == ["lengthen"]
    assert level.edits[0].tiles == 1


def test_the_wall_over_a_door_is_no_landing_to_lower():
    wall = ["." * 11 + "#...."] * 3
    rows = [".K.........#....", ".#.........#....", *wall, "." * 11 + "D....", "S..........D...G"]
    (level,) = check({"map": "\n".join([*rows, "#" * 16])}, target=TARGET, **QUICK).levels
    assert {edit.tiles for edit in level.edits} == {1}
    assert "add_platform" in {edit.changes[0]["kind"] for edit in level.edits}


def test_cutting_a_hole_leaves_exactly_the_rest():
    def cells(*parts):
        grid = np.zeros((16, 16), int)
        for x, y, width, height in parts:
            grid[y : y + height, x : x + width] += 1
        return grid

    for rect, hole in np.random.default_rng(0).integers(1, 8, (300, 2, 4)).tolist():
        assert (cells(*rects.without(rect, hole)) == cells(rect) * (1 - cells(hole))).all()
