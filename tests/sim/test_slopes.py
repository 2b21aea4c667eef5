"""Slopes. PLAIN runs 5 px a frame with a 40×60 px body, whose bottom corner touches the slope."""

import pytest
from support.playing import FLOOR, LEFT, RIGHT, START_X, box, game, play, room


def hill(kind="solid"):
    """Up by 80 px from x = 600 to 760, flat to 840, and down by 80 px to 920."""
    return room(
        box(kind, 600, FLOOR - 80, 160, 80, slope="up"),
        box(kind, 760, FLOOR - 80, 80, 80),
        box(kind, 840, FLOOR - 80, 80, 80, slope="down"),
    )


def height_on_hill(x):
    return max(min((x + 40 - 600) / 2, 80, 920 - x), 0)


@pytest.mark.parametrize("kind", ["solid", "one_way"])
@pytest.mark.parametrize("speed", [0.7, 5, 33.3, 100])
def test_a_hill_is_walked_both_ways_at_full_speed_without_leaving_the_ground(kind, speed):
    frames = int(500 / speed)
    players = play(game(hill(kind), run_speed=speed), [RIGHT] * frames + [LEFT] * frames)
    steps = [*range(1, frames + 1), *range(frames - 1, -1, -1)]
    assert [player.x for player in players] == pytest.approx([START_X + speed * n for n in steps])
    assert [FLOOR - 60 - player.y for player in players] == pytest.approx(
        [height_on_hill(player.x) for player in players], abs=1e-6
    )
    assert all(player.grounded and player.landed_frame < 0 for player in players)
