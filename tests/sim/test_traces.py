import json
from pathlib import Path

import numpy as np
import pytest
from support.playing import play, started

TRACES = sorted((Path(__file__).parent.parent / "traces").glob("*.json"))

# Every mechanic, named with the value at which it does nothing.
NEUTRAL = {
    "acceleration_share": 1,
    "deceleration_share": 1,
    "fall_gravity_scale": 1,
    "release_gravity_scale": 1,
    "jump_cut": 1,
    "jump_hold_frames": 0,
    "apex_speed": 0,
    "apex_gravity_scale": 1,
    "run_jump_bonus": 0,
    "coyote_frames": 0,
    "jump_buffer_frames": 0,
    "corner_correction": 0,
    "jump_repeats": False,
    "air_jumps": 0,
    "air_jump_speed": 7,
    "wall_jump_speed": 0,
    "wall_jump_push": 0,
    "wall_jump_lock_frames": 0,
    "ceiling_bounce": 0,
    "whole_pixels": False,
    "gravity_on_takeoff": True,
    "tile_size": 40,
}
SWITCHED_OFF = dict.fromkeys(
    {*NEUTRAL, "air_speed", "air_acceleration", "max_fall_speed", "wall_slide_speed"}
    - {"gravity_on_takeoff"},
    "off",
)


def test_the_traces_are_there():
    assert len(TRACES) == 8


@pytest.mark.parametrize("others", [{}, NEUTRAL, SWITCHED_OFF], ids=["unnamed", "neutral", "off"])
@pytest.mark.parametrize("path", TRACES, ids=lambda path: path.stem)
def test_a_recorded_game_is_matched_on_every_frame(path, others):
    trace = json.loads(path.read_text())
    env = started(level=trace["level"], tuning=others | trace["tuning"], frame_skip=1)
    frames = [(player.x, player.y, player.grounded) for player in play(env, trace["actions"])]
    np.testing.assert_allclose(frames, np.array(trace["frames"], float), rtol=0, atol=1e-6)
