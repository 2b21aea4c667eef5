"""Showing replays, in a window or a video."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from importlib.util import find_spec
from itertools import islice, repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pygame import Surface

from platform_env import files
from platform_env.errors import InputError
from platform_env.render.colours import Colour
from platform_env.render.frames.ghosts import Ghost
from platform_env.render.frames.observation import beside
from platform_env.render.frames.painter import Painter
from platform_env.render.outputs import video
from platform_env.render.outputs.pacing import Pacer
from platform_env.render.outputs.window import Window, has_display
from platform_env.replay import Replay
from platform_env.sim.observations.observer import Observer
from platform_env.sim.records import OUTCOMES, Array
from platform_env.sim.scene import Scene
from platform_env.sim.settings import Settings

ENDING_SECONDS = 1  # for which an episode's last frame stays


class Shot(NamedTuple):
    """What one frame shows."""

    scene: Scene
    caption: str = ""
    ghosts: Sequence[Ghost] = ()
    seen: tuple[Observer, Array] | None = None  # by the agent, at its last step

    def painted(self, painter: Painter, overlay: bool) -> Surface:
        caption = f"{self.caption}\n{_tally(self.ghosts)}".strip() if self.ghosts else self.caption
        game = painter.paint(self.scene, caption=caption, overlay=overlay, ghosts=self.ghosts)
        return beside(game, *self.seen) if self.seen else game


def check_output(out: str | os.PathLike[str] | None) -> None:
    """Raise the InputError that `show_replays` would, before any work is done."""
    if out is None:
        if not has_display():
            raise InputError(
                "there is no display to open a window on. Record instead, with --out FILE.gif."
            )
        return
    files.check_destination(Path(out), (".gif", ".mp4"))
    if Path(out).suffix.lower() == ".mp4" and not find_spec("imageio_ffmpeg"):
        raise InputError(
            f"{out}: MP4 needs the video extra: pip install 'platform-env[video]'. "
            "A .gif needs nothing more."
        )


def show_replays(
    replays: Sequence[Replay],
    out: str | os.PathLike[str] | None = None,
    *,
    ghosts: bool = False,
    overlay: bool = False,
    captions: Sequence[str] | None = None,
    observed: Settings | None = None,
) -> None:
    """Play replays in turn, in a window or into a .gif or .mp4 file. Each may have a caption.

    With `ghosts`, those on the same level play at once, under the caption of the first. Without,
    `observed` adds what an environment with those settings shows its agent.
    """
    check_output(out)
    if not replays:
        raise InputError("there are no episodes to show.")
    is_gif = out is not None and Path(out).suffix.lower() == ".gif"
    rate = video.GIF_RATE if is_gif else max(replay.tuning["fps"] for replay in replays)
    captioned = list(zip(replays, captions or [""] * len(replays), strict=True))
    shots = _together(captioned, rate) if ghosts else _in_turn(captioned, rate, observed)
    if out is None:
        replays[0].last_scene()  # compiles before a window can freeze
        _play_in_window(shots, rate, overlay)
        return
    painter = Painter()
    frames = (shot.painted(painter, overlay) for shot in shots)
    with files.replacing(Path(out)) as draft:
        if is_gif:
            themes = [replay.level.theme for replay in replays]
            video.write_gif(draft, frames, themes, _observed_colours(replays, observed))
        else:
            video.write_mp4(draft, frames, rate)


class LiveWindow:
    """Plays replays while other work goes on. Closing the window leaves that work running."""

    RATE = 30  # frames per second; each is time taken from the work

    def __init__(self, *, overlay: bool = False) -> None:
        if not has_display():
            raise InputError("there is no display to open a window on. Leave out --watch.")
        self._window, self._painter, self._pacer = Window(), Painter(), Pacer()
        self._overlay = overlay
        self._shots: Iterator[Shot] = iter(())
        self._newest: list[tuple[Replay, str]] = []

    def show(self, replay: Replay, caption: str = "") -> None:
        """Play this once the current replay is over, and repeat it until there is a newer one."""
        self._newest = [(replay, caption)]

    def tick(self) -> None:
        """Draw a frame if one is due. It never waits, so call it often."""
        due = self._pacer.due(self.RATE) if self._window.is_open else 0
        if not due:
            return
        self._overlay ^= "tab" in self._window.poll()
        if shots := list(islice(self._shots, due)):
            self._window.show(shots[-1].painted(self._painter, self._overlay))
        else:
            self._shots = _in_turn(self._newest, self.RATE)

    def close(self) -> None:
        self._window.close()


def _in_turn(
    captioned: Sequence[tuple[Replay, str]], rate: int, observed: Settings | None = None
) -> Iterator[Shot]:
    for replay, caption in captioned:
        shots = (Shot(scene, caption) for scene in replay.scenes(rate))
        for shot in _with_observations(shots, replay, observed) if observed else shots:
            yield shot
        yield from repeat(shot, ENDING_SECONDS * rate)


def _with_observations(shots: Iterator[Shot], replay: Replay, settings: Settings) -> Iterator[Shot]:
    observer, skip = Observer(settings), settings.frame_skip
    observations, step = replay.observations(observer, skip), -1
    for shot in shots:
        while step < shot.scene.player.frame // skip:
            observation, step = next(observations), step + 1
        yield shot._replace(seen=(observer, observation))


def _observed_colours(replays: Sequence[Replay], settings: Settings | None) -> list[Colour]:
    found: set[bytes] = set()
    if settings and (observer := Observer(settings)).is_pixels:
        for replay in replays:
            for picture in replay.observations(observer, settings.frame_skip):
                found.update(np.ascontiguousarray(picture).view("V3").ravel().tolist())
    return [(red, green, blue) for red, green, blue in sorted(found)]


def _together(captioned: Sequence[tuple[Replay, str]], rate: int) -> Iterator[Shot]:
    waiting = list(captioned)
    while waiting:
        level, caption = waiting[0][0].level, waiting[0][1]
        ghosts = [Ghost(replay, rate) for replay, _ in waiting if replay.level == level]
        waiting = [pair for pair in waiting if pair[0].level != level]
        # The camera follows the slowest winner, or else the attempt that lasts longest.
        ghosts.sort(
            key=lambda g: (g.ending.outcome == "goal", g.ending.player.frame / g.ending.fps)
        )
        followed = ghosts[-1]
        while running := [ghost for ghost in ghosts if not ghost.is_over]:
            followed = running[-1]
            yield Shot(followed.scene, caption, ghosts)
            for ghost in running:
                ghost.advance()
        yield from repeat(Shot(followed.scene, caption, ghosts), 2 * ENDING_SECONDS * rate)


def _tally(ghosts: Sequence[Ghost]) -> str:
    counts = Counter(ghost.scene.outcome for ghost in ghosts)
    ended = [f"{outcome} {counts[outcome]}" for outcome in OUTCOMES if counts[outcome]]
    return ",  ".join([f"attempts {len(ghosts)}", *ended])


def _play_in_window(shots: Iterator[Shot], rate: int, overlay: bool) -> None:
    painter, pacer, paused = Painter(), Pacer(), False
    shot = next(shots)
    with closing(Window(size=shot.painted(painter, overlay).get_size())) as window:
        while window.is_open:
            window.show(shot.painted(painter, overlay))
            due, keys = pacer.wait(rate), window.poll()
            overlay ^= "tab" in keys
            paused = "n" in keys or paused ^ ("p" in keys)
            for _ in range(keys.count("n") if paused else due):
                if (following := next(shots, None)) is None:
                    return
                shot = following
