"""What a release wrote still opens, whole."""

from pathlib import Path

from platform_env import Tuning, load_level, solve
from platform_env.replay import Replay

FILES = Path(__file__).with_name("files")


def test_a_replay_plays_to_its_goal():
    replay = Replay.load(FILES / "ferry.replay")
    assert replay.last_scene().outcome == "goal"


def test_the_level_and_tuning_from_new_are_beatable():
    level, tuning = load_level(FILES / "new/level.toml"), Tuning(FILES / "new/tuning.toml")
    assert solve(level, tuning, windows=False).verdict == "beatable"
