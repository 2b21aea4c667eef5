"""What an environment's `render` returns."""

import numpy as np
import pygame

from platform_env.notes import LOGGER
from platform_env.render.frames.camera import HEIGHT, WIDTH
from platform_env.render.frames.painter import Painter
from platform_env.render.outputs.pacing import Pacer
from platform_env.render.outputs.window import Window, has_display
from platform_env.render.stills.ansi import TextMap
from platform_env.sim.records import Array
from platform_env.sim.scene import Scene


class Viewer:
    """Shows one environment's scenes. In a window, Tab turns the debug overlay on and off."""

    def __init__(self, render_mode: str, *, overlay: bool = False) -> None:
        self.render_mode, self.overlay = render_mode, overlay
        self._painter, self._pacer = Painter(), Pacer()
        self._text_map: TextMap | None = None
        self._window = Window() if render_mode == "human" and has_display() else None
        if render_mode == "human" and not self._window:
            LOGGER.warning(
                'There is no display, so render_mode="human" shows nothing. Use "rgb_array".'
            )

    def render(self, scene: Scene) -> Array | str | None:
        if self.render_mode == "ansi":
            if not self._text_map or self._text_map.level is not scene.level:
                self._text_map = TextMap(scene.level)
            return self._text_map.frame(scene)
        if self.render_mode == "rgb_array":
            pixels = pygame.image.tobytes(self._painter.paint(scene, overlay=self.overlay), "RGB")
            return np.frombuffer(pixels, np.uint8).reshape(HEIGHT, WIDTH, 3).copy()
        if self._window and self._window.is_open:
            self.overlay ^= "tab" in self._window.poll()
            frame = self._painter.paint(scene, overlay=self.overlay)
            self._pacer.wait(scene.fps)
            self._window.show(frame)
        return None

    def close(self) -> None:
        if self._window:
            self._window.close()
