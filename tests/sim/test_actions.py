"""What must follow the table of actions when it grows."""

import pytest
from support.playing import PLAIN, box, room

from platform_env import Tuning, load_level
from platform_env.sim import actions


def test_actions_are_the_released_six_plus_6_for_up_12_for_down_and_18_for_a_dash():
    released = [(0, False), (-1, False), (1, False), (0, True), (-1, True), (1, True)]
    assert len(actions.ACTIONS) == 36
    for action, buttons in enumerate(actions.ACTIONS):
        assert buttons == (*released[action % 6], [0, -1, 1][action // 6 % 3], action >= 18)


@pytest.mark.parametrize("count", actions.ACTION_COUNTS)
def test_each_action_space_has_the_mirror_image_of_its_actions(count):
    mirrored = actions.MIRRORED[:count]
    assert sorted(mirrored) == list(range(count))
    assert (actions.DIRECTION[mirrored] == -actions.DIRECTION[:count]).all()


@pytest.mark.parametrize(
    ("boxes", "keys", "useful", "needed"),
    [
        ([], {}, 6, 6),
        ([], {"climb_speed": 3, "stomp_speed": 5, "dashes": 2, "dash_directions": 8}, 6, 6),
        ([], {"dash_speed": 9, "dashes": 0}, 6, 6),
        ([], {"drop_through": True}, 12, 18),
        ([box("ladder", 0, 0, 40, 40)], {}, 18, 18),
        ([], {"dash_speed": 9}, 12, 36),
        ([], {"dash_speed": 9, "dash_directions": 8}, 24, 36),
        ([box("ladder", 0, 0, 40, 40)], {"dash_speed": 9}, 36, 36),
    ],
)
def test_a_game_needs_only_the_buttons_that_do_something_in_it(boxes, keys, useful, needed):
    level, tuning = load_level(room(*boxes)), Tuning(PLAIN, **keys)
    assert len(actions.useful_actions(level, tuning)) == useful
    assert actions.actions_needed(level, tuning) == needed
