import tracemalloc

import numpy as np
import pygame
import pytest
from PIL import Image, ImageSequence
from support.playing import LEFT, NOTHING, RIGHT, RIGHT_JUMP
from support.screens import use_display, virtual_display, wait_until

from platform_env import InputError, Tuning, load_level
from platform_env.render import LiveWindow, Viewer, check_output, colours, show_replays
from platform_env.render.outputs import pacing, playback
from platform_env.replay import Replay

LEDGE = {"map": "....................\n" * 10 + ".....S...G..........\n....################"}


def attempt(actions, level=LEDGE, **keys):
    return Replay(load_level(level), Tuning("classic", **keys), bytes(actions))


def gif_seconds(path):
    with Image.open(path) as gif:
        return sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif)) / 1000


def gif_frame(path, number):
    with Image.open(path) as gif:
        gif.seek(number % gif.n_frames)
        return np.array(gif.convert("RGB"), int)


def has_colour(frame, colour):
    return (np.abs(frame - colour).max(axis=2) <= 3).sum() > 20


@pytest.fixture(scope="module")
def display():
    with virtual_display() as name:
        yield name


@pytest.mark.parametrize("fps", [24, 60, 144])
def test_a_gif_runs_in_real_time(fps, tmp_path):
    show_replays([attempt([NOTHING] * fps, fps=fps)] * 2, tmp_path / "a.gif")
    assert gif_seconds(tmp_path / "a.gif") == pytest.approx(2 * (1 + 1), abs=0.15)


def test_a_gif_holds_the_frames_that_were_drawn_while_the_camera_moves(tmp_path):
    replay = attempt([RIGHT_JUMP] * 120, {"map": ("." * 60 + "\n") * 11 + "S\n" + "##=" * 20})
    show_replays([replay], tmp_path / "a.gif")
    viewer = Viewer("rgb_array")
    *_, last = (viewer.render(scene) for scene in replay.scenes(30))
    errors = np.abs(gif_frame(tmp_path / "a.gif", -1) - last).max(axis=2)
    assert (errors > 8).mean() < 0.01
    assert errors.max() < 64


def test_a_long_gif_does_not_keep_its_frames(tmp_path):
    replay = attempt(([RIGHT] * 5 + [LEFT] * 5) * 30)
    replay.last_scene()  # loads the compiled code
    tracemalloc.start()
    show_replays([replay], tmp_path / "a.gif")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 150 * 800 * 480 / 4


def test_ghosts_play_at_once_in_the_colour_of_their_ending(tmp_path):
    winner, loser = attempt([RIGHT] * 200), attempt([LEFT] * 200)
    show_replays([loser, winner], tmp_path / "a.gif", ghosts=True)
    longest = max(replay.last_scene().player.frame for replay in (winner, loser))
    assert gif_seconds(tmp_path / "a.gif") == pytest.approx(longest / 60 + 2, abs=0.1)
    parting = gif_frame(tmp_path / "a.gif", 6)[380:420]
    red, _, blue = parting.transpose(2, 0, 1)
    assert np.nonzero(red > blue + 80)[1].mean() < 220 < np.nonzero(blue > red + 80)[1].mean()
    assert has_colour(gif_frame(tmp_path / "a.gif", -1)[450:, :170], colours.RED)


def test_ghosts_of_different_levels_take_turns(tmp_path):
    replays = [attempt([NOTHING] * 30, level) for level in (LEDGE, "flat", LEDGE)]
    show_replays(replays, tmp_path / "a.gif", ghosts=True)
    assert gif_seconds(tmp_path / "a.gif") == pytest.approx(2 * (0.5 + 2), abs=0.1)


def test_any_caption_is_written(tmp_path):
    show_replays([attempt([])], tmp_path / "a.gif", captions=["\0é漢🙂 " * 2000])
    assert has_colour(gif_frame(tmp_path / "a.gif", 0)[:30, :100], colours.INK)


def test_an_mp4_has_every_frame(tmp_path):
    ffmpeg = pytest.importorskip("imageio_ffmpeg")
    show_replays([attempt([LEFT] * 10)], tmp_path / "a.mp4")
    assert ffmpeg.count_frames_and_secs(tmp_path / "a.mp4")[0] == 1 + 10 + 60


@pytest.mark.parametrize(
    ("out", "cause"),
    [
        (None, "--out"),
        ("a.avi", r"\.gif or \.mp4"),
        ("a.mp4", r"platform-env\[video\]"),
        ("folder.gif", "is a folder"),
        ("file/deeper/a.gif", "is a file"),
    ],
)
def test_an_output_that_cannot_work_is_refused_up_front(out, cause, tmp_path, monkeypatch):
    use_display(monkeypatch, None)
    monkeypatch.setattr(playback, "find_spec", lambda name: None)
    (tmp_path / "folder.gif").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=cause):
        check_output(out and tmp_path / out)


def test_without_a_display_the_human_mode_says_so_and_goes_on(monkeypatch, caplog):
    use_display(monkeypatch, None)
    assert Viewer("human").render(attempt([]).last_scene()) is None
    assert "no display" in caplog.text
    with pytest.raises(InputError, match="--watch"):
        LiveWindow()


def test_the_window_shows_the_frame_until_its_last_viewer_closes(display, monkeypatch):
    use_display(monkeypatch, display)
    first, second, scene = Viewer("human"), Viewer("human"), attempt([]).last_scene()
    first.close()
    first.close()
    second.render(scene)
    shown = pygame.surfarray.array3d(pygame.display.get_surface()).swapaxes(0, 1)
    assert np.array_equal(shown, Viewer("rgb_array").render(scene))
    second.close()
    assert not pygame.display.get_init()


def test_a_live_window_plays_on_ticks_and_may_be_closed_by_the_user(display, monkeypatch):
    use_display(monkeypatch, display)
    window = LiveWindow()
    window.tick()
    window.show(attempt([RIGHT] * 200), "early")

    def shows_the_win():
        window.tick()
        return has_colour(pygame.surfarray.array3d(pygame.display.get_surface()), colours.GREEN)

    wait_until(shows_the_win)
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    wait_until(lambda: window.tick() or not pygame.display.get_init())
    window.tick()
    window.close()


class Clock:
    now = 0.0

    def perf_counter(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds + 0.001


@pytest.mark.parametrize("drawing_seconds", [0.001, 0.04])
def test_fast_and_slow_machines_keep_the_frame_rate(drawing_seconds, monkeypatch):
    monkeypatch.setattr(pacing, "time", clock := Clock())
    pacer, frames = pacing.Pacer(), 0
    while clock.now < 10:
        frames += pacer.wait(60)
        clock.now += drawing_seconds
    assert frames == pytest.approx(600, abs=3)


def test_a_stall_is_not_made_up_for(monkeypatch):
    monkeypatch.setattr(pacing, "time", clock := Clock())
    pacer = pacing.Pacer()
    pacer.wait(60)
    clock.now += 5
    assert [pacer.due(60), pacer.due(60)] == [1, 0]


def test_a_window_plays_in_real_time_and_closes(display, monkeypatch):
    use_display(monkeypatch, display)
    monkeypatch.setattr(pacing, "time", clock := Clock())
    show_replays([attempt([NOTHING] * 15, fps=30)])
    assert clock.now == pytest.approx(0.5 + 1, abs=0.05)
    assert not pygame.display.get_init()
