"""Fitting tunings to controllers that share no code with the simulation."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import controllers
from support.controllers import CONTROLLERS, error_on_other_buttons, mashing, path_of, record, table

from platform_env import InputError, Tuning
from platform_env.calibration.fitting import fit
from platform_env.calibration.recording import Recording, actions_of, read_recording
from platform_env.cli import main
from platform_env.tuning.inheritance import Units

PER_FRAME = ("pygame_tutorial", "wall_jumper", "rounded_for_drawing")


def run(capsys, *arguments):
    with pytest.raises(SystemExit) as stop:
        main(["measure", *map(str, arguments)])
    return stop.value.code, *capsys.readouterr()


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("pygame_tutorial", {"gravity": 0.75, "jump_speed": 11, "whole_pixels": 1}),
        ("lerp_and_cut", {"gravity": 1500, "acceleration_share": 0.2, "jump_cut": 0.45}),
        ("unity_better_jump", {"fall_gravity_scale": 2.5, "release_gravity_scale": 2}),
        ("double_jumper", {"air_jumps": 1, "air_jump_speed": 270, "jump_buffer_frames": 6}),
        ("wall_jumper", {"wall_jump_speed": 8.5, "wall_jump_push": 5.5, "wall_slide_speed": 1.5}),
        ("dasher", {"dash_speed": 620, "dash_frames": 10}),
        ("rounded_for_drawing", {"gravity": 0.31, "run_speed": 3.4}),
    ],
)
def test_a_fit_finds_the_games_own_numbers_and_follows_other_buttons(name, keys):
    fitted = fit([record(name, 40, seed=0)], CONTROLLERS[name].fps)
    units = Units.of(fitted.tuning)  # whichever gives the shorter numbers
    own = units._replace(time_unit="frame" if name in PER_FRAME else "second")
    found = {
        k: fitted.tuning[k] / units.per_frame_divisor(k) * own.per_frame_divisor(k) for k in keys
    }
    assert found == pytest.approx(keys, rel=0.005)
    assert error_on_other_buttons(name, fitted, seed=1) < 2


@pytest.mark.parametrize(
    "name",
    [
        "ball-ceiling-bounce",
        "ball-fall-and-held-jump",
        "classic-held-jump-and-edges",
        "classic-walk-and-jump",
        "forgiving-arc",
        "scratch-arc",
    ],
)
def test_a_trace_of_another_engine_gives_its_run_and_jump(name):
    trace = json.loads((Path(__file__).parents[1] / "traces" / f"{name}.json").read_text())
    true, (x, y) = Tuning(trace["tuning"]), trace["level"]["spawn"]
    path = [(x - true["width"] / 2, y - true["height"]), *(row[:2] for row in trace["frames"])]
    fitted = fit([Recording.of(np.array([0, *trace["actions"]]), np.array(path))], true["fps"])
    assert fitted.error_px < 0.1
    for key in ("gravity", "jump_speed", "run_speed"):
        found, own = (t[key] / Units.of(t).per_frame_divisor(key) for t in (fitted.tuning, true))
        assert found == pytest.approx(own, rel=0.001)


def test_the_command_saves_the_fewest_keys_and_says_what_was_not_shown(tmp_path, capsys):
    (tmp_path / "play.csv").write_text(table())
    out = tmp_path / "tuning.toml"
    status, printed, _ = run(capsys, tmp_path / "play.csv", "--out", out, "--set=width=9", "--json")
    result = json.loads(printed)
    assert status == 0
    assert Tuning(out) == Tuning(result["tuning"]) == Tuning("godot", width=9)
    assert result["error_px"] < 0.1
    assert {"coyote_frames", "dash_speed", "max_fall_speed"} <= set(result["not_shown"])
    assert not {"air_jumps", "jump_cut", "acceleration"} & set(result["not_shown"])


def test_a_row_written_before_the_move_is_a_late_answer():
    held = mashing(900, 0)
    path = path_of(controllers.godot_template, held)
    fitted = fit([Recording.of(actions_of(held)[1:], path[:-1])])
    assert (fitted.tuning, fitted.delays) == (Tuning("godot"), {"jump": 1, "run": 1})


def test_play_that_no_tuning_explains_gets_the_frame_and_no_file(tmp_path, capsys):
    def with_teleport():
        player, place = controllers.godot_template(), None
        next(player)
        for frame in range(1, 1000):
            x, y = player.send((yield place))
            place = x + 60 * (frame >= 150), y

    (tmp_path / "play.csv").write_text(table(with_teleport, 280))
    status, _, error = run(capsys, tmp_path / "play.csv", "--out", tmp_path / "tuning.toml")
    assert status == 2
    assert "parts from it at frame 150" in error
    assert not (tmp_path / "tuning.toml").exists()


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace(",", ";").replace(".", ",").replace("\n", "\r\n"),
        lambda text: "\ufeffMy game\n\n" + text.upper().replace(",", "\t") + "\t\t\n",
        lambda text: text.replace("\n0,", "\nFalse,").replace("\n1,", "\n1.00,"),
        lambda text: "".join(f"{n},{row}\n" for n, row in enumerate(text.split())),
    ],
)
def test_a_recording_reads_the_same_as_spreadsheets_save_it(tmp_path, save):
    (tmp_path / "clean.csv").write_text(table())
    (tmp_path / "saved.csv").write_bytes(save(table()).encode())
    clean, saved = (read_recording(tmp_path / name) for name in ("clean.csv", "saved.csv"))
    assert np.array_equal(clean.actions, saved.actions)
    assert np.array_equal(clean.path, saved.path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("left,right,x,y\n", "no row names the columns"),
        ("left,right,jump,x,y\n", "0 frames, which is too short"),
        ("left,right,jump,x,y\n0,0,held,1,1\n", "line 2: jump is 'held'"),
        ("left,right,jump,x,y\n0,0,0,nan,1\n", "line 2: x is 'nan'"),
        ("left,right,jump,x,y\n0,0,0,1,5,1,5\n", "decimal commas"),
        ("left,right,jump,x,y\n" + "0,0,0,1,1\n" * 50, "never jumps"),
        (table(controllers.unity_better_jump), "--scale"),
    ],
    ids=range(7),
)
def test_a_bad_recording_gets_its_cause(tmp_path, text, message):
    (tmp_path / "play.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        fit([read_recording(tmp_path / "play.csv")])


@pytest.mark.parametrize("cell", ["1,400.25", "1.400,25", "1\N{NO-BREAK SPACE}400,25", "1'400.25"])
def test_a_number_may_group_its_thousands(tmp_path, cell):
    (file := tmp_path / "play.csv").write_text(
        "left;right;jump;x;y\n" + f"0;0;0;{cell};5\n" * 30, encoding="utf-8"
    )
    assert set(read_recording(file).path[:, 0]) == {1400.25}
