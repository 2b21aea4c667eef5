import subprocess
import sys
from pathlib import Path

import numpy as np
import pygame
import pytest
from levels import editors
from support.playing import JUMP, LEFT, LEFT_JUMP, NOTHING, RIGHT, RIGHT_JUMP
from support.screens import use_display, virtual_display, wait_until

from platform_env import Tuning, load_level
from platform_env.cli.options import GameFlags
from platform_env.cli.play import reloading
from platform_env.cli.play.buttons import Buttons
from platform_env.cli.play.keyboard import KeyboardGame
from platform_env.render.outputs import sound
from platform_env.replay import Replay
from platform_env.sim.actions import DOWN, UP, action_of, useful_actions

# The wall takes a jump, and the goal fills the way beyond it.
HURDLE = "......G\n" * 6 + "S..#..G\n#######"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(reloading, "CHECK_SECONDS", 0)
    Path("map.txt").write_text(HURDLE)
    Path("base.toml").write_text("gravity = 0.5")
    Path("jump.toml").write_text('base = "base.toml"')
    Path("level.toml").write_text('source = "map.txt"\ntuning = "jump.toml"')


@pytest.fixture
def game():
    return KeyboardGame(GameFlags(level=["level.toml"]), Path("last.replay"))


def press(game, *keys, frames=0):
    return game.update(keys, (), frames)


def test_real_key_presses_win_and_the_replay_ends_on_the_same_pixel(monkeypatch):
    Path("jump.toml").write_text('base = "classic"')
    command = [sys.executable, "-m", "platform_env", "play", "--level", "level.toml", "--mute"]
    log = Path("log")

    def xdotool(*words):
        subprocess.run(["xdotool", *words], check=True, timeout=60, capture_output=True)

    with virtual_display() as display, log.open("w") as errors:
        use_display(monkeypatch, display)
        with subprocess.Popen([*command, "--out", "won.replay"], stderr=errors) as process:
            try:
                wait_until(lambda: "Esc: quit" in log.read_text() or process.poll() is not None)
                xdotool("search", "--sync", "--class", ".", "windowfocus", "--sync")
                xdotool("key", "r", "keydown", "Right", "keydown", "space")
                wait_until(Path("won.replay").exists)
                xdotool("keyup", "Right", "keyup", "space", "key", "Escape")
                assert process.wait(60) == 0
            finally:
                process.kill()
    replay = Replay.load("won.replay")
    end = replay.last_scene().player
    assert f"goal on frame {end.frame}, at x {end.x:g}, y {end.y:g}" in log.read_text()
    assert RIGHT_JUMP in replay.actions


@pytest.mark.parametrize(
    ("held", "action"),
    [
        ([], NOTHING),
        (["left"], LEFT),
        (["d"], RIGHT),
        (["left", "right"], NOTHING),
        (["up"], JUMP),
        (["a", "w"], LEFT_JUMP),
        (["right", "space"], RIGHT_JUMP),
    ],
)
def test_keys_become_actions(held, action):
    assert Buttons().action(held) == action


@pytest.mark.parametrize(
    ("keys", "held", "buttons"),
    [
        ({}, ["down", "x", "right"], {"direction": 1}),
        ({"drop_through": True}, ["s", "up"], {"vertical": DOWN, "jump": True}),
        ({"dash_speed": 9}, ["left shift", "a", "down"], {"direction": -1, "dash": True}),
        ({"dash_speed": 9, "dash_directions": 8}, ["x", "up"], {"vertical": UP, "dash": True}),
        ({"dash_speed": 9, "dash_directions": 8}, ["z", "up"], {"jump": True}),
    ],
)
def test_a_game_has_the_buttons_that_its_tuning_needs(keys, held, buttons):
    useful = useful_actions(load_level("flat"), Tuning(**keys))
    assert Buttons(useful).action(held) == action_of(**buttons)
    assert ("dash" in Buttons(useful).help()) == ("dash_speed" in keys)


def test_up_climbs_and_does_not_jump_where_there_are_ladders():
    buttons = Buttons(useful_actions(load_level({"map": "..H\nS.H\n###"}), Tuning()))
    assert [buttons.action([key]) for key in ("w", "z")] == [action_of(vertical=UP), JUMP]


def test_presses_between_frames_are_not_lost():
    buttons = Buttons()
    buttons.press(["space", "right"])
    assert [buttons.action([]), buttons.action([])] == [RIGHT_JUMP, NOTHING]
    assert buttons.action(["space"]) == JUMP
    buttons.press(["space"])
    assert [buttons.action(["space"]), buttons.action(["space"])] == [NOTHING, JUMP]


def test_pause_step_and_restart(game):
    frames = []
    for keys in ([], ["p"], ["n"], [], ["p"], ["n"], ["r"]):
        press(game, *keys, frames=3)
        frames.append(game.scene.player.frame)
    assert frames == [3, 3, 4, 4, 7, 8, 0]


def test_the_overlay_and_the_help_toggle(game):
    assert "Esc" in game.message()
    press(game, "tab", "h")
    assert (game.overlay, game.message()) == (True, "")


@pytest.mark.parametrize(
    ("down", "up", "name", "raised"),
    [("1", "2", "gravity", 0.52), ("3", "4", "jump_speed", 12.5), ("5", "6", "run_speed", 5.2)],
)
def test_a_number_key_changes_the_tuning_and_restarts(game, down, up, name, raised):
    start = game.tuning
    press(game, frames=5)
    press(game, up)
    assert (game.tuning, game.scene.player.frame) == (Tuning(start, **{name: raised}), 0)
    press(game, down)
    assert game.tuning == start


def test_a_dial_stops_at_its_limit(game):
    press(game, *"1" * 30, *"3" * 30)
    assert (game.tuning["gravity"], game.tuning["jump_speed"]) == (0.02, 0)
    press(game, "1")
    assert "out of range" in game.message()


def test_a_jump_given_by_height_is_changed_in_those_terms():
    game = KeyboardGame(GameFlags(set=["jump_height=100", "apex_frames=20"]))
    press(game, "2", "4")
    assert (game.tuning["apex_frames"], game.tuning["jump_height"]) == (19, 105)


def test_saving_never_overwrites(game):
    press(game, "t", "2", "t")
    assert [Tuning(f"tuning-{n}.toml")["gravity"] for n in (1, 2)] == [0.5, 0.52]
    press(game, "space", frames=9)
    press(game, "v")
    assert Replay.load("episode-1.replay").last_scene() == game.scene


def test_an_idle_episode_does_not_replace_the_saved_one(game):
    game.update([], ["right"], 30)
    game.update([], ["right", "space"], 200)
    press(game, "r", frames=10_000)
    assert game.scene.outcome == "timeout"
    assert Replay.load("last.replay").last_scene().outcome == "goal"


def test_a_save_that_fails_does_not_end_the_game(game):
    Path("last.replay").mkdir()
    press(game, "right", frames=10_000)
    assert "Couldn't save last.replay" in game.message()


def test_saving_any_of_the_files_reloads(game):
    press(game, "6", frames=5)
    Path("map.txt").write_text(HURDLE.replace("G", "..G"))
    press(game)
    assert (game.scene.level.size[0], game.scene.player.frame) == (360, 0)
    assert game.tuning["run_speed"] == 5.2
    Path("base.toml").write_text("gravity = 0.75")
    press(game)
    assert (game.tuning["gravity"], game.tuning["run_speed"]) == (0.75, 5)


@pytest.mark.parametrize("suffix", [".tsx", ".tsj"])
def test_saving_a_tileset_reloads(suffix):
    def save_tileset(kind):
        editors.save(Path(f"set{suffix}"), editors.tileset({"id": 1, "type": kind}))

    save_tileset("spikes")
    ground = editors.tile_layer("Ground", [[0] * 8] * 3 + [[1] * 7 + [2]])
    sets = [{"firstgid": 1, "source": f"set{suffix}"}]
    editors.save(Path("a.tmx"), editors.tiled_map(ground, tilesets=sets))
    game = KeyboardGame(GameFlags(level=["a.tmx"], tuning="celeste"))
    assert editors.rects(game.scene.level, "hazard")
    save_tileset("one_way")
    press(game)
    assert not editors.rects(game.scene.level, "hazard")


@pytest.mark.parametrize(
    ("name", "broken", "cause"),
    [
        ("level.toml", "source = ", "not valid TOML"),
        ("base.toml", "gravty = 1", "Did you mean 'gravity'"),
        ("map.txt", "###\n#S#\n###", "spawn"),
        ("jump.toml", None, "jump.toml"),
    ],
)
def test_a_file_saved_with_an_error_shows_it_and_keeps_the_game(game, name, broken, cause):
    good, level = Path(name).read_text(), game.scene.level
    press(game, frames=5)
    Path(name).write_text(broken) if broken else Path(name).unlink()
    press(game, frames=1)
    assert cause in game.message()
    assert (game.scene.level, game.scene.player.frame) == (level, 6)
    Path(name).write_text(good)
    press(game)
    assert cause not in game.message()


def test_a_jump_and_a_win_each_make_one_sound(game):
    assert game.update([], ["right"], 30) == []
    assert game.update([], ["right", "space"], 200) == ["jump", "goal"]


def test_the_jump_sound_rises_in_pitch():
    first, second = np.array_split(sound.chirp(*sound.CHIRPS["jump"]) > 0, 2)
    assert np.diff(second).sum() > 1.3 * np.diff(first).sum()


@pytest.mark.parametrize(
    ("driver", "mute", "is_heard"),
    [("dummy", False, True), ("dummy", True, False), ("none", False, False)],
)
def test_sound_needs_a_device_and_no_mute(driver, mute, is_heard, monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", driver)
    speaker = sound.Speaker(mute)
    speaker.play("goal")
    assert bool(pygame.mixer.get_init()) == is_heard
    speaker.close()
    assert not pygame.mixer.get_init()


@pytest.mark.parametrize(
    ("arguments", "cause"), [([], "no display"), (["--out", "level.toml"], ".replay")]
)
def test_bad_input(cli, arguments, cause, monkeypatch):
    use_display(monkeypatch, None)
    refused = cli("play", *arguments)
    assert refused.status == 2
    assert cause in refused.err
