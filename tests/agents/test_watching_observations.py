"""`watch --show-observation`."""

import numpy as np
import pytest
from PIL import Image
from support.playing import RIGHT

from platform_env import InputError
from platform_env.agents import watch
from platform_env.render import colours
from platform_env.render.frames.camera import HEIGHT, WIDTH


def panel(path, number):
    with Image.open(path) as gif:
        gif.seek(number)
        assert gif.size == (WIDTH + HEIGHT, HEIGHT)
        return np.array(gif.convert("RGB"), int)[:, WIDTH:]


@pytest.mark.parametrize(
    "game", [{"env": "PlatformEnv-Pixels-v1"}, {"level": "ladders", "version": 0}]
)
def test_the_panel_has_the_pixels_that_the_agent_was_given(game, tmp_path):
    seen = []

    def agent(observation):
        seen.append(observation.copy())
        return RIGHT

    game = game | {"observation": "pixels", "picture_size": 48, "max_episode_steps": 4}
    watch(agent, tmp_path / "a.gif", show_observation=True, **game)
    assert not np.array_equal(seen[2], seen[3])
    for frame in (0, 4, 5, 6):  # two to a step
        shown = panel(tmp_path / "a.gif", frame)[5::10, 5::10]
        assert np.abs(shown - seen[frame // 2])[4:].max() <= 8  # below the label


def test_sensors_show_the_floor_and_a_pit_where_they_are(tmp_path):
    level = {"map": "S.......G\n###..####"}
    game = {"level": level, "observation": "sensors"}
    watch("runner", tmp_path / "a.gif", show_observation=True, max_episode_steps=1, **game)
    floor = panel(tmp_path / "a.gif", 0)[HEIGHT // 2 + 1, HEIGHT // 2 :: 22][:9]
    is_floor = np.abs(floor - colours.STEEL).max(axis=1) <= 8
    assert is_floor.tolist() == [tile == "#" for tile in "###..####"]


@pytest.mark.parametrize(
    ("out", "arguments", "message"),
    [
        ("a.gif", {}, "observes the state"),
        ("a.gif", {"observation": "pixels", "ghosts": True}, "one episode"),
        ("a.replay", {"observation": "pixels"}, "a video"),
    ],
)
def test_what_cannot_be_drawn_is_refused(out, arguments, message, tmp_path):
    with pytest.raises(InputError, match=message):
        watch("runner", tmp_path / out, show_observation=True, **arguments)
