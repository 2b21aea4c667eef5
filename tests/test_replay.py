import json

import numpy as np
import pytest
from support.playing import RIGHT, started

from platform_env import InputError, Tuning, load_level
from platform_env.replay import FORMAT, MAX_FRAMES, Replay


def walk(frames, **keys):
    return Replay(load_level("flat"), Tuning("classic", **keys), bytes([RIGHT] * frames))


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("level", "tuning"), [("dodge", "celeste"), ("ferry", "godot"), ("jumper", "scratch")]
)
def test_a_saved_replay_repeats_every_frame_of_the_environment(level, tuning, seed, tmp_path):
    env = started(level=level, tuning=tuning, frame_skip=1)
    actions, players = [], [env.player]
    for action in np.repeat(np.random.default_rng(seed).integers(6, size=40), 7).tolist():
        actions.append(action)
        *_, terminated, truncated, info = env.step(action)
        players.append(env.player)
        if terminated or truncated:
            break
    Replay(load_level(level), Tuning(tuning), bytes(actions)).save(tmp_path / "a.replay")
    replay = Replay.load(tmp_path / "a.replay")
    assert [scene.player for scene in replay.scenes()] == players
    assert replay.last_scene().player == players[-1]
    assert replay.last_scene().outcome == info.get("outcome")


@pytest.mark.parametrize(
    ("fps", "rate", "frames", "shown"),
    [
        (60, 30, 4, [0, 2, 4]),
        (60, 30, 5, [0, 2, 4, 5]),
        (30, 60, 2, [0, 0, 1, 1, 2, 2]),
        (60, 30, 0, [0]),
    ],
)
def test_scenes_at_another_rate_keep_time_and_the_end(fps, rate, frames, shown):
    assert [scene.player.frame for scene in walk(frames, fps=fps).scenes(rate)] == shown


def test_actions_after_the_end_are_not_played():
    scenes = list(walk(5000).scenes())
    assert [scene.outcome for scene in scenes] == [None] * (len(scenes) - 1) + ["goal"]


def test_a_held_button_costs_no_room(tmp_path):
    walk(100_000).save(tmp_path / "a.replay")
    assert (tmp_path / "a.replay").stat().st_size < 1000


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": FORMAT + 1}, "Upgrade"),
        ({"format": "1"}, "format number"),
        ({"kind": "run"}, "not a platform-env replay"),
        ({"actions": [[36, 1]]}, "an action"),
        ({"actions": [[1, -1]]}, "count of frames"),
        ({"actions": [[1, MAX_FRAMES], [2, 1]]}, "limit"),
        ({"actions": [1]}, "damaged"),
        ({"actions": None}, "damaged"),
        ({"level": "flat"}, "damaged"),
        ({"level": {"source": "map.txt"}}, "another file"),
        ({"level": {"map": "S\n#", "tuning": "classic"}}, "damaged"),
        ({"tuning": {"base": "classic"}}, "another file"),
        ({"tuning": {"gravity": float("nan")}}, "gravity"),
        ({"level": {"map": "###\n#S#\n###"}}, "spawn"),
    ],
)
def test_a_bad_replay_names_the_file_and_the_cause(change, cause, tmp_path):
    path = tmp_path / "bad.replay"
    walk(3).save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(InputError, match=rf"bad\.replay: .*{cause}"):
        Replay.load(path)


def test_a_replay_cut_off_anywhere_says_so(tmp_path):
    path = tmp_path / "cut.replay"
    walk(3).save(path)
    whole = path.read_text().strip()
    for length in range(0, len(whole), 7):
        path.write_text(whole[:length])
        with pytest.raises(InputError, match="cut off"):
            Replay.load(path)
