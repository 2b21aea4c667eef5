"""A planner's luck is no difference between rates that are set side by side."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from support.checking import EASY, HARSH, pits

from platform_env import InputError, Tuning, load_level
from platform_env.agents import check, compare, sweep, tune
from platform_env.agents.studies.axes import neighbours, read_axes
from platform_env.agents.studies.check import doubts
from platform_env.expert import Analysis, StoredPlan
from platform_env.levels.model import Ignored

FLAGS = {"episodes": 300, "workers": 1}
LEVEL = {"map": pits(HARSH), "tuning": {"base": "classic", "jump_speed": 12.5}}
UNLUCKY = 1  # frames of jump buffer, which change nothing on this level
STATUE = (0, 250, 10, 10)  # nor does this, in the ground under the spawn


def with_buffer(frames):
    return LEVEL | {"tuning": LEVEL["tuning"] | {"jump_buffer_frames": frames}}


@pytest.fixture
def bad_luck(monkeypatch):
    """In some games, the planner takes off far too early: it finds a stronger jumper's plan."""
    plan = Analysis._planned

    def unlucky(self, timing, effort):
        strategy = plan(self, timing, effort)
        is_unlucky = self.game.tuning.get("jump_buffer_frames") == UNLUCKY
        if not timing.lag or not (is_unlucky or STATUE in [b.rect for b in self.game.level.boxes]):
            return strategy
        stored, error_ms = strategy.stored(), 1000 * timing.error / self.game.fps
        first, *rest = stored.changes
        for frames in range(8, 0, -1):
            early = [c._replace(frame=c.frame - frames, threshold=-1e9) for c in rest]
            hasty = StoredPlan(stored.fps, stored.lag, (first, *early))
            if worse := self.borrow(hasty, error_ms):
                return worse

    monkeypatch.setattr(Analysis, "_planned", unlucky)


@pytest.mark.usefixtures("bad_luck")
@pytest.mark.parametrize(("old", "new"), [(0, UNLUCKY), (UNLUCKY, 0)])
def test_against_changes_the_difference_alone(old, new):
    (was,) = check(with_buffer(old), out="old", **FLAGS).levels
    (alone,) = check(with_buffer(new), **FLAGS).levels
    assert abs(was.success_rate - alone.success_rate) > 0.15
    for against in ("old", with_buffer(old)):
        (level,) = check(with_buffer(new), against=against, **FLAGS).levels
        assert level.success_rate == alone.success_rate
        assert level.before.success_rate == was.success_rate
        assert (level.before.difference, level.before.description) == (0, None)
        assert level.before.rates == (max(was.success_rate, alone.success_rate),) * 2


@pytest.mark.usefixtures("bad_luck")
def test_a_sweep_a_comparison_and_a_search_see_no_difference_either():
    result = sweep({"jump_buffer_frames": [0, UNLUCKY]}, level=LEVEL, **FLAGS)
    lucky, unlucky = result.cells
    assert unlucky.rates[36].success_rate == lucky.rates[36].success_rate
    assert unlucky.jumps == lucky.jumps
    assert sweep({"jump_buffer_frames": [0, UNLUCKY]}, level=LEVEL, **FLAGS) == result  # resumed
    a, b = (Tuning(with_buffer(frames)["tuning"]) for frames in (0, UNLUCKY))
    assert compare(a, b, level=LEVEL, **FLAGS).levels[0].difference == 0
    target, level = lucky.success_rate - 0.1, with_buffer(UNLUCKY)
    assert tune({"jump_buffer_frames": [0, UNLUCKY]}, target, level=level, **FLAGS).changes == {}


@pytest.mark.usefixtures("bad_luck")
def test_luck_with_another_reading_of_a_level_is_no_doubt(monkeypatch):
    level = replace(load_level(LEVEL), ignored=(Ignored("statue", STATUE),))
    assert check(level, **FLAGS).levels[0].doubts == []
    monkeypatch.setattr(doubts, "shared_rates", lambda *_: [])
    assert check(level, out="unshared", **FLAGS).levels[0].doubts


def boxes_level(tuning, **rects):
    boxes = [{"kind": kind, "rect": rect} for kind, own in rects.items() for rect in own]
    return {"size": [1080, 560], "spawn": [60, 400], "boxes": boxes, "tuning": tuning}


SMB = {
    "solid": [[0, 400, 120, 40], [320, 480, 40, 80], [560, 480, 160, 80], [960, 440, 120, 120]],
    "hazard": [[600, 440, 40, 40]],
    "goal": [[1000, 400, 40, 40]],
}
WALLS = {
    "solid": [[0, 400, 120, 160], [320, 440, 120, 40], [600, 480, 160, 80], [920, 480, 120, 80]],
    "hazard": [[360, 400, 40, 40], [680, 440, 40, 40]],
    "goal": [[960, 440, 40, 40]],
}
KICKS = {"base": "classic", "jump_repeats": False, "wall_jump_speed": 12, "wall_jump_push": 5}
HELPFUL_EDITS = {
    "coyote time": (
        boxes_level("smb", **SMB),
        boxes_level({"base": "smb", "coyote_frames": 4}, **SMB),
    ),
    "a longer ledge": (
        boxes_level(KICKS, **WALLS),
        boxes_level(KICKS, **WALLS, one_way=[[300, 440, 20, 10]]),
    ),
}


@pytest.mark.parametrize("edit", HELPFUL_EDITS)
def test_a_helpful_edit_is_not_called_harder(edit):
    old, new = HELPFUL_EDITS[edit]
    (level,) = check(new, against=old, workers=1).levels
    assert level.before.rates[0] < 0.99 and level.before.difference > -0.01


def test_no_rate_rises_with_the_timing_error_or_depends_on_the_workers():
    vary = {"jump_speed": [11, 11.5]}
    one, two = (sweep(vary, level="ferry", episodes=300, workers=n, out=str(n)) for n in (1, 2))
    assert one.cells == two.cells
    for cell in one.cells:
        assert cell.rates[61].success_rate <= cell.rates[36].success_rate + 0.01


def test_neighbours_are_a_step_apart_in_one_key_of_one_level():
    axes = read_axes({"gravity": [0.4, 0.6, 0.5], "jump_repeats": [True, False]})
    first = {(0, 4), (4, 2), (1, 5), (5, 3), (0, 1), (2, 3), (4, 5)}
    assert set(neighbours(axes, 2)) == first | {(a + 6, b + 6) for a, b in first}


def test_another_seed_makes_no_difference_to_the_same_level():
    check(LEVEL, out="old", **FLAGS)
    assert check(LEVEL, against="old", seed=1, **FLAGS).levels[0].before.difference == 0


def test_a_baseline_without_plans_is_compared_as_it_is_and_says_so():
    (was,) = check(LEVEL, out="old", **FLAGS).levels
    document = json.loads(Path("old/result.json").read_bytes())
    del document["levels"][0]["plans"], document["levels"][0]["content"]
    Path("old/result.json").write_text(json.dumps(document))
    (level,) = check(LEVEL | {"map": pits(EASY)}, against="old", **FLAGS).levels
    assert level.before.rates == (was.success_rate, level.success_rate)
    assert "the old rate is from an earlier version's expert" in level.before.description


@pytest.mark.parametrize("damage", ["plan", "level", "type"])
def test_a_damaged_baseline_is_compared_as_it_is_or_refused(damage):
    (was,) = check(LEVEL, out="old", **FLAGS).levels
    document = json.loads(Path("old/result.json").read_bytes())
    (stored,) = document["levels"]
    if damage == "level":
        stored["content"] = {"source": "elsewhere.txt"}
    else:
        stored["plans"]["36"]["plan"]["changes"][0][1] = 10**9 if damage == "plan" else "jump"
    Path("old/result.json").write_text(json.dumps(document))
    easier = LEVEL | {"map": pits(EASY)}
    if damage == "type":
        with pytest.raises(InputError, match="is damaged"):
            check(easier, against="old", **FLAGS)
    else:
        assert check(easier, against="old", **FLAGS).levels[0].before.rates[0] == was.success_rate
