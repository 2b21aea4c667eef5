"""One of several attempts that are shown at once."""

from collections import deque

import numpy as np
import pygame
from pygame import Surface

from platform_env.levels.model import Point
from platform_env.render import colours
from platform_env.render.frames import actors
from platform_env.render.frames.camera import Camera, centre
from platform_env.replay import Replay
from platform_env.sim.scene import Scene

OPACITY = 170
_PATH_POINTS = 240


class Ghost:
    """Blue if it is going to win, and orange if not. It leaves a cross wherever it loses a life."""

    def __init__(self, replay: Replay, rate: int) -> None:
        self.ending = replay.last_scene()
        self._scenes = replay.scenes(rate)
        self.scene: Scene = next(self._scenes)
        self.is_over = False
        self._colour = colours.BLUE if self.ending.outcome == "goal" else colours.ORANGE
        self._path: deque[Point] = deque([centre(self.scene)], _PATH_POINTS)
        self._losses: list[Point] = []

    def advance(self) -> None:
        before, self.scene = self.scene, next(self._scenes, self.scene)
        self.is_over = self.scene.player.frame == self.ending.player.frame
        if self.scene.lives < before.lives:
            self._losses.append(centre(self.scene if self.is_over else before))
            if not self.is_over:
                self._path.clear()
        if not self._path or self._path[-1] != centre(self.scene):
            self._path.append(centre(self.scene))

    def draw_path(self, frame: Surface, camera: Camera) -> None:
        if len(self._path) > 1:
            points = np.rint(np.array(self._path) * camera.scale) - (camera.left, camera.top)
            pygame.draw.lines(
                frame, colours.mix(self._colour, colours.SKY, 1 / 3), False, points.tolist()
            )

    def draw(self, frame: Surface, camera: Camera) -> None:
        for place in self._losses:
            actors.draw_loss(frame, camera, self.scene.level, place)
        if self.scene.lives:
            actors.draw_player(frame, camera, self.scene, self._colour, OPACITY)
