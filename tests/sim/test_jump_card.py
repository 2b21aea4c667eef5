import numpy as np
import pytest
from pytest import approx
from support.playing import JUMP, box, play, room, started

from platform_env import InputError, Tuning, load_level
from platform_env.sim.jump_card import measure_jump, measure_moves


@pytest.mark.parametrize(
    ("preset", "tile_size", "running", "height"),
    [
        ("classic", 40, True, 138),
        ("ball", 40, True, 162.5),
        ("scratch", 40, True, 66),
        ("forgiving", 40, True, 94.5),
        ("godot", 40, True, approx(85, abs=0.05)),
        ("celeste", 8, True, 28.5),
        ("celeste", 40, True, 28.5 * 5),
        ("smb", 16, False, 66),
        ("smb", 16, True, approx(82, abs=0.5)),
    ],
)
def test_the_presets_jump_their_known_heights(preset, tile_size, running, height):
    assert measure_jump(Tuning(preset), tile_size, running=running).height == height


def test_the_card_of_classic():
    jump = measure_jump(Tuning("classic"))
    assert (jump.apex_frames, jump.air_frames, jump.distance) == (23, 47, 47 * 5)
    assert measure_jump(Tuning("classic"), running=False).distance == 0


def test_a_tap_is_one_frame():
    assert measure_jump(Tuning(jump_cut=0), held=False).height == 11.5


def test_engines_round_the_same_numbers_to_other_heights():
    assert measure_jump(Tuning(gravity=0.75, jump_speed=11)).height == 75.25
    assert measure_jump(Tuning(gravity=0.75, jump_speed=11, whole_pixels=True)).height == 81
    assert measure_jump(Tuning("godot", gravity_on_takeoff=True)).height == approx(78.3, abs=0.05)


def test_a_jump_that_never_lands_is_refused():
    with pytest.raises(InputError, match="Raise the gravity"):
        measure_jump(Tuning(gravity=0.001))


def moves(*launches, **keys):
    level = load_level(room(*(box("spring", 0, 0, 9, 9, launch=each) for each in launches)))
    arcs = measure_moves(Tuning("classic", **keys), level)
    return {name: (a.height, a.apex_frames, a.air_frames, a.distance) for name, a in arcs.items()}


def test_a_card_has_only_the_moves_of_its_game():
    assert moves() == moves([600, 0], [0, 600], dash_speed=9, dashes=0) == {}
    assert moves([0, -6000], gravity=0.01) == {}


def test_a_dash_adds_its_length_to_a_jump():
    """Frame 23 is the apex, and a fall of 138 px takes 23 frames."""
    card = moves(dash_speed=20, dash_frames=4, dash_directions=8)
    assert card["jump, dash at its apex"] == (138, 23, 50, 46 * 5 + 80)
    assert card["jump, dash up at its apex"][:2] == (138 + 80 + 22.5, 23 + 4 + 9)


@pytest.mark.parametrize("keys", [{}, {"air_jumps": 1}])
def test_a_bounce_rises_as_a_jump_of_its_speed(keys):
    assert moves([0, -720], [0, -720], [-600, -720], stomp_speed=12, **keys) == {
        "stomp": (138, 23, 47, 47 * 5),
        "spring (0, -720)": (138, 23, 47, 47 * 5),
        "spring (-600, -720)": (138, 23, 47, 9 * 10 + 38 * 5),
    }


def test_a_bounce_straight_up_ends_back_on_the_spring():
    assert moves(stomp_speed=12, run_speed=0) == {"stomp": (138, 23, 47, 0)}


def peak(env):
    """The height of a held jump, and the first frame at it."""
    start = env.player.y
    heights = np.round([start - player.y for player in play(env, [JUMP] * 70)], 6)
    return heights.max(), heights.argmax() + 1


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"gravity_on_takeoff": False},
        {"jump_hold_frames": 7},
        {"apex_speed": 2, "apex_gravity_scale": 0.5},
        {"apex_speed": 3, "apex_gravity_scale": 0.1},
        {"whole_pixels": True},
        {"whole_pixels": True, "jump_hold_frames": 4, "apex_speed": 1, "apex_gravity_scale": 0.6},
        {"time_unit": "second", "fps": 144, "fall_gravity_scale": 2, "jump_cut": 0.3},
        {"base": "celeste", "jump_hold_frames": 7},
        {"base": "smb"},
    ],
    ids=str,
)
def test_a_jump_peaks_at_jump_height_on_apex_frames(keys):
    rng = np.random.default_rng(0)
    for _ in range(25):
        height, frames = rng.uniform(70, 400), int(rng.integers(8, 60))
        height = round(height) if "whole_pixels" in keys else height
        tuning = keys | {"jump_height": height, "apex_frames": frames}
        scale = 40 / Tuning(tuning).get("tile_size", 40)
        env = started(level=room(), tuning=tuning, frame_skip=1)
        assert peak(env) == (approx(height * scale, abs=1e-5), frames)


@pytest.mark.parametrize("frames", [1, 2, 3])
@pytest.mark.parametrize("gravity_on_takeoff", [True, False])
def test_the_shortest_jumps_peak_where_asked(frames, gravity_on_takeoff):
    tuning = Tuning(jump_height=50, apex_frames=frames, gravity_on_takeoff=gravity_on_takeoff)
    assert peak(started(level=room(), tuning=tuning, frame_skip=1)) == (approx(50), frames)


def test_a_jump_drawn_from_ranges_peaks_where_the_info_says():
    ranges = {"jump_height": [40, 300], "apex_seconds": [0.1, 0.9]}
    env = started(level=room(), tuning={}, tuning_ranges=ranges, frame_skip=1)
    for seed in range(20):
        env.reset(seed=seed, options={"level": room(time_limit_seconds=70 / 60)})
        measured, drawn = peak(env), env.step(JUMP)[-1]["tuning"]
        assert measured == approx((drawn["jump_height"], drawn["apex_seconds"] * 60))
