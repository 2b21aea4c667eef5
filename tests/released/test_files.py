"""What a release wrote still opens, whole."""

import json
import shutil
from pathlib import Path

import pytest

from platform_env import Tuning, load_level, solve
from platform_env.replay import Replay

FILES = Path(__file__).with_name("files")


def test_a_replay_plays_to_its_goal():
    replay = Replay.load(FILES / "ferry.replay")
    assert replay.last_scene().outcome == "goal"


def test_the_level_and_tuning_from_new_are_beatable():
    level, tuning = load_level(FILES / "new/level.toml"), Tuning(FILES / "new/tuning.toml")
    assert solve(level, tuning, windows=False).verdict == "beatable"


@pytest.mark.parametrize(
    ("folder", "flags"),
    [
        ("sweep-solver", "--level gaps --vary jump_speed=10,12 --agent solver"),
        ("sweep-trained", "--level flat --vary run_speed=4,5 --steps 20000"),
    ],
)
def test_a_sweep_opens_and_measures_nothing_again(cli, folder, flags):
    shutil.copytree(FILES / folder, folder)
    work = {path: path.read_bytes() for path in Path(folder, "work").iterdir()}
    result = cli("sweep", *flags.split(), "--episodes=50", "--workers=1", "--out", folder, "--json")
    assert result.status == 0, result.err
    assert {path: path.read_bytes() for path in Path(folder, "work").iterdir()} == work
    released = json.loads((FILES / folder / "result.json").read_text("utf-8"))
    for old, new in zip(released["cells"], result.json["cells"], strict=True):
        for key in ("values", "verdict", "success_rate", "interval", "outcomes", "mark"):
            assert new[key] == old[key]
