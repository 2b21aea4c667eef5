"""Springs, slopes, ladders, keys, doors, checkpoints and enemies in a level file."""

import json
import pickle
import tomllib

import pytest

from platform_env import InputError, load_level
from platform_env.levels import Box
from platform_env.levels.notes import hint

RECT = [40, 40, 20, 20]
BOXES = [
    {"kind": "spring", "launch": [0, -900]},
    {"kind": "solid", "slope": "up"},
    {"kind": "one_way", "slope": "down"},
    {"kind": "ladder"},
    {"kind": "key", "name": "red"},
    {"kind": "checkpoint"},
    {"kind": "enemy", "path": [[50, 0]]},
]


def level_with(*boxes, **keys):
    boxes = [{"rect": RECT, **box} for box in boxes]
    return load_level({"size": [400, 400], "spawn": [10, 100], "boxes": boxes}, **keys)


@pytest.mark.parametrize("box", BOXES)
def test_each_is_stored_in_format_2_and_reads_back(box):
    level = level_with(box)
    stored = json.loads(json.dumps(level.to_dict()))
    assert stored["format"] == 2
    assert stored["boxes"][0].items() >= box.items()
    assert load_level(stored) == pickle.loads(pickle.dumps(level)) == level


def test_a_door_goes_with_the_key_of_its_name():
    level = level_with({"kind": "door", "name": "red"}, *BOXES, {"kind": "key"})
    assert level.boxes[0] == Box("door", tuple(RECT), name="red")
    assert level.key_names == ("red", "")


@pytest.mark.parametrize(
    ("boxes", "cause"),
    [
        ([{"kind": "spring"}], "at .40, 40.: a spring needs a launch"),
        ([{"kind": "spring", "launch": [0, 0]}], "a spring needs a launch"),
        ([{"kind": "spring", "launch": 900}], r"launch: give \[x, y\]"),
        ([{"kind": "solid", "launch": [0, -9]}], "only a spring has a launch"),
        ([{"kind": "hazard", "slope": "up"}], "only a solid or one_way box has a slope"),
        ([{"kind": "solid", "slope": "left"}], 'slope: give "up"'),
        ([{"kind": "solid", "slope": "up", "path": [[9, 0]]}], "a slope can't move"),
        ([{"kind": "ladder", "path": [[9, 0]]}], "a ladder can't move"),
        ([{"kind": "goal", "name": "red"}], "only a key, a door or a pickup has a name"),
        ([{"kind": "door"}], r"the door at \(40, 40\) has no key"),
        ([{"kind": "door", "name": "Red"}, BOXES[4]], "named 'Red'.* names are: 'red'"),
        ([{"kind": "key", "name": str(n)} for n in range(17)], "17 different names.* 16"),
    ],
)
def test_a_bad_box_is_refused_with_its_cause(boxes, cause):
    with pytest.raises(InputError, match=cause):
        level_with(*boxes)


def test_the_limit_on_enemies_holds_only_for_stomping():
    level_with(*[{"kind": "enemy"}] * 1024).check_stompable()
    crowded = level_with(*[{"kind": "enemy"}] * 1025)
    with pytest.raises(InputError, match="1,025 enemies to stomp, over the limit of 1,024"):
        crowded.check_stompable()


def test_a_theme_is_stored():
    cave = level_with(theme="cave")
    assert load_level(cave.to_dict()).theme == "cave"
    with pytest.raises(InputError, match=r"theme: .*'meadow'"):
        level_with(theme="swamp")


def test_what_is_left_out_says_whether_it_may_lead_on_and_how_to_settle_it():
    level = level_with(ignored=[{"what": what, "rect": RECT} for what in ("enemy", 'a "rope"')])
    enemy, rope = level.ignored
    assert (enemy.may_lead_on, rope.may_lead_on) == (False, True)
    assert load_level(level, **tomllib.loads(hint(level, rope).line)).ignored == (enemy,)
