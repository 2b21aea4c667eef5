import re
from pathlib import Path

import pytest
from support.playing import ending, started

from platform_env import Tuning, files, load_level
from platform_env.expert import solve

LEVEL, TUNING = Path("my-game/level.toml"), Path("my-game/tuning.toml")


@pytest.mark.parametrize("preset", files.bundled("tuning"))
def test_the_files_hold_the_preset_and_a_level_that_it_can_beat(cli, preset):
    assert cli("new", "--like", preset).status == 0
    level = load_level(LEVEL)
    assert level.tuning == Tuning(preset)
    route = solve(level, level.tuning, windows=False).actions
    assert ending(started(env_id="PlatformEnv-v1", level=LEVEL, frame_skip=1), route)[1] == "goal"


@pytest.mark.parametrize(("preset", "fall_speed"), [("classic", 20), ("godot", 20 * 60)])
def test_the_lines_that_are_commented_out_work(cli, preset, fall_speed):
    cli("new", "--like", preset)
    for path in (LEVEL, TUNING):
        text = re.sub(
            r"^# (?=\w+ = \S+( +#|$)|\w+ = \[[\[\d]|\[\[)", "", path.read_text(), flags=re.M
        )
        path.write_text(re.sub(r"^deceleration_share.*", "", text, flags=re.M))
    level = load_level(LEVEL)
    assert (level.tuning["air_jumps"], level.tuning["whole_pixels"]) == (1, True)
    assert level.tuning["max_fall_speed"] == fall_speed
    assert [box.kind for box in level.boxes if box.path] == ["hazard"]


@pytest.mark.parametrize("existing", [LEVEL, TUNING])
def test_nothing_is_written_where_either_file_exists(cli, existing):
    files.write_text(existing, "mine")
    refused = cli("new")
    assert refused.status == 2
    assert "--out" in refused.err
    assert [path.read_text() for path in existing.parent.iterdir()] == ["mine"]


def test_an_unknown_preset_gets_the_nearest_name(cli):
    assert "'celeste'" in cli("new", "--like", "celest").err
    assert not LEVEL.parent.exists()
