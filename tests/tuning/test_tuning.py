import math
import pickle

import numpy as np
import pytest
from pytest import approx
from support.randomness import random_tuning

from platform_env import InputError, Tuning, files
from platform_env.tuning.keys import KEYS, Unit

CLASSIC = {"gravity": 0.5, "jump_speed": 12, "run_speed": 5, "width": 40, "height": 60}
REPEATING = CLASSIC | {"jump_repeats": True}
BALL = CLASSIC | {"jump_speed": 13, "run_speed": 4, "height": 40, "ceiling_bounce": 2}
SCRATCH = REPEATING | {"fps": 30, "gravity": 1, "run_speed": 4, "height": 40}
PER_SECOND = CLASSIC | {"time_unit": "second"}
PRESETS = {
    "classic": REPEATING,
    "short-hop": REPEATING | {"jump_speed": 10},
    "floaty": REPEATING | {"gravity": 0.3, "jump_speed": 10},
    "heavy": REPEATING | {"gravity": 1.5, "jump_speed": 20},
    "ball": BALL,
    "double-jump": BALL | {"air_jumps": 1},
    "scratch": SCRATCH,
    "scratch-floaty": SCRATCH | {"gravity": 0.8, "jump_speed": 10},
    "scratch-snappy": SCRATCH | {"gravity": 1.5, "jump_speed": 15},
    "forgiving": PER_SECOND | {
        "gravity": 900, "jump_speed": 420, "run_speed": 220, "width": 32, "height": 48,
        "coyote_frames": 5, "jump_buffer_frames": 7,
    },
    "godot": PER_SECOND | {
        "gravity": 980, "jump_speed": 400, "run_speed": 300, "gravity_on_takeoff": False,
    },
    "celeste": PER_SECOND | {
        "tile_size": 8, "gravity": 900, "jump_speed": 105, "jump_hold_frames": 12, "apex_speed": 40,
        "apex_gravity_scale": 0.5, "max_fall_speed": 160, "run_speed": 90, "acceleration": 1000,
        "deceleration": 1000, "air_acceleration": 650, "coyote_frames": 6, "jump_buffer_frames": 5,
        "corner_correction": 4, "width": 8, "height": 11,
    },
    "smb": {
        "tile_size": 16, "gravity": 0.125, "release_gravity_scale": 3.5, "fall_gravity_scale": 3.5,
        "jump_speed": 4.125, "run_jump_bonus": 0.47, "max_fall_speed": 4.5, "run_speed": 2.5,
        "acceleration": 0.056, "deceleration": 0.056, "width": 12, "height": 15,
    },
}  # fmt: skip


def values(tuning, *names):
    return [tuning.get(name) for name in names]


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_has_its_numbers(name):
    assert dict(Tuning(name)) == {"time_unit": "frame", "fps": 60} | PRESETS[name]


def test_unnamed_essentials_are_classic_s_and_mechanics_are_off():
    assert dict(Tuning()) == {"time_unit": "frame", "fps": 60} | CLASSIC


def test_inherited_values_are_converted_before_own_keys_apply():
    tuning = Tuning("ball", time_unit="second", jump_speed=600)
    assert values(tuning, "gravity", "jump_speed", "ceiling_bounce", "width") == [
        1800,
        600,
        120,
        40,
    ]
    tuning = Tuning("forgiving", time_unit="frame")
    assert values(tuning, "gravity", "jump_speed", "coyote_frames") == approx([0.25, 7, 5])


def test_another_frame_rate_keeps_the_inherited_feel():
    tuning = Tuning({"coyote_frames": 5, "acceleration_share": 0.5}, fps=30)
    names = "gravity", "jump_speed", "coyote_frames", "acceleration_share"
    assert values(tuning, *names) == [2, 24, 3, 0.75]
    assert values(Tuning("forgiving", fps=120), "gravity", "coyote_frames") == [900, 10]


def test_another_tile_size_scales_the_inherited_lengths():
    tuning = Tuning("smb", tile_size=32, width=20)
    assert values(tuning, "gravity", "height", "width", "fall_gravity_scale") == [0.25, 30, 20, 3.5]
    assert Tuning("classic", tile_size=16)["gravity"] == 0.5


@pytest.mark.parametrize("name", [name for name in KEYS if name.endswith("_frames")])
@pytest.mark.parametrize(("seconds", "frames"), [(0.1, 5), (0.049, 2), (0.05, 3)])
def test_every_key_in_frames_has_a_twin_in_seconds(name, seconds, frames):
    assert Tuning(fps=50, **{name.replace("frames", "seconds"): seconds})[name] == frames


def test_one_way_of_giving_a_quantity_replaces_the_inherited_way():
    names = "gravity", "jump_speed", "jump_height", "apex_frames"
    designed = Tuning("classic", jump_height=100, apex_frames=20)
    assert values(designed, *names) == [None, None, 100, 20]
    assert values(Tuning(designed, gravity=1, jump_speed=9), *names) == [1, 9, None, None]
    tuning = Tuning("smb", acceleration_share=0.5)
    assert values(tuning, "acceleration", "acceleration_share", "deceleration") == [
        None,
        0.5,
        0.056,
    ]


def test_half_of_a_way_keeps_the_other_half_of_the_inherited_jump():
    assert Tuning("classic", jump_height=100)["apex_frames"] == 23
    assert Tuning("classic", apex_frames=10)["jump_height"] == 138
    assert Tuning("godot", apex_frames=10)["jump_height"] == approx(85, abs=0.05)
    # Speeds of 9.5, 8.5 ... 0.5 rise 50 px in 10 frames.
    assert Tuning({"jump_height": 50, "apex_frames": 10}, gravity=2)["jump_speed"] == approx(10.5)


def test_off_drops_an_inherited_mechanic():
    tuning = Tuning("celeste", coyote_frames="off", jump_buffer_seconds="off", tile_size="off")
    assert not {"coyote_frames", "jump_buffer_frames", "tile_size"} & tuning.keys()
    assert "acceleration" not in Tuning("celeste", acceleration_share="off")
    assert Tuning("smb", acceleration="off", acceleration_share=0.5)["acceleration_share"] == 0.5


def test_a_flag_that_is_off_is_false():
    assert Tuning(gravity_on_takeoff="off")["gravity_on_takeoff"] is False
    assert not Tuning("classic", jump_repeats="off").get("jump_repeats")


def test_a_base_is_found_beside_the_file_that_names_it(tmp_path):
    (tmp_path / "a.toml").write_text('base = "ball"\ngravity = 1\n')
    (tmp_path / "b.toml").write_text('base = "a.toml"\nrun_speed = 2\n')
    assert Tuning(tmp_path / "b.toml") == Tuning("ball", gravity=1, run_speed=2)


@pytest.mark.parametrize("seed", range(20))
def test_a_tuning_survives_a_file_a_dict_a_pickle_and_other_units(seed, tmp_path):
    tuning = Tuning(random_tuning(np.random.default_rng(seed)) | {"fps": 50})
    tuning.save(tmp_path / "saved.toml")
    copies = (
        Tuning(tmp_path / "saved.toml"),
        Tuning(dict(tuning)),
        pickle.loads(pickle.dumps(tuning)),
    )
    assert {tuning, *copies} == {tuning}
    assert dict(Tuning(Tuning(tuning, time_unit="second"), time_unit="frame")) == approx(
        dict(tuning)
    )


@pytest.mark.parametrize("name", [name for name in KEYS if KEYS[name].unit is not Unit.FLAG])
def test_a_key_takes_its_limits_and_nothing_beyond(name):
    key = KEYS[name]
    assert [Tuning(**{name: end})[name] for end in (key.low, key.high)] == [key.low, key.high]
    below = [key.low / 2] if key.low else [] if key.either_sign else [-1]
    for value in (*below, key.high + 1, math.nan, math.inf, 10**400, "5", True, [1], None):
        with pytest.raises(InputError, match=name):
            Tuning(**{name: value})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"gravty": 1}, "Did you mean 'gravity'"),
        ({"base": "celest"}, "Did you mean 'celeste'"),
        ({"base": "lost.toml"}, "no tuning file lost.toml"),
        ({"base": 7}, "a preset's name, a path or a dict"),
        ({"gravity": 900}, 'set time_unit = "second"'),
        ({"jump_speed": -420}, 'set time_unit = "second"'),
        ({"base": "godot", "gravity": 0.5}, 'set time_unit = "frame"'),
        ({"time_unit": "seconds"}, "Did you mean 'second'"),
        ({"fps": 59.94}, "whole number"),
        ({"fps": 0}, "fps = 0 is out of range"),
        ({"tile_size": 0}, "tile_size = 0 is out of range"),
        ({"coyote_frames": 0.1}, "coyote_seconds"),
        ({"jump_repeats": "yes"}, "true or false"),
        ({"gravity": "off"}, "gravity must be a finite number"),
        ({"apex_seconds": "off"}, "must be a finite number"),
        ({"gravity": 1, "jump_height": 99}, "gravity and jump_height contradict"),
        ({"jump_speed": 9, "apex_seconds": 1}, "jump_speed and apex_.* contradict"),
        ({"acceleration": 1, "acceleration_share": 1}, "contradict"),
        ({"coyote_frames": 6, "coyote_seconds": 0.1}, "contradict"),
        ({"base": "celeste", "apex_frames": 12}, "jump_hold_frames = 12"),
        ({"jump_height": 9, "apex_frames": 10, "whole_pixels": True}, "whole_pixels"),
        ({"format": 4}, "Upgrade"),
        ({"dash_directions": 4}, "must be 2 or 8"),
    ],
    ids=str,
)
def test_bad_keys_are_refused_with_the_cause(keys, message):
    with pytest.raises(InputError, match=message):
        Tuning(keys)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'base = "mine.toml"', "leads back to mine.toml"),
        (b'base = "other.toml"', "leads back to mine.toml"),
        (b"gravity = 0,5", "not valid TOML.*line 1"),
        (b"gravity = nan", "finite"),
        (b"", "no keys"),
        ("gravity = 1".encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    (tmp_path / "other.toml").write_text('base = "mine.toml"')
    (tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(InputError, match=f"mine.toml: .*{message}"):
        Tuning(tmp_path / "mine.toml")


def test_a_dict_that_is_its_own_base_is_refused():
    keys = {}
    keys["base"] = keys
    with pytest.raises(InputError, match="refers to itself"):
        Tuning(keys)


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    text = files.bundled("tuning")["smb"].read_text()
    (tmp_path / "smb.toml").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert Tuning(tmp_path / "smb.toml") == Tuning("smb")


@pytest.mark.parametrize("preset", ["celeste-dash", "smb"])
def test_a_tuning_is_saved_with_its_format(preset, tmp_path):
    Tuning(preset).save(tmp_path / "saved.toml")
    assert (tmp_path / "saved.toml").read_text().startswith("format = 2\n")
    assert Tuning(tmp_path / "saved.toml") == Tuning(preset)
