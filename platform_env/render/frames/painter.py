"""From scenes to frames."""

from collections import deque
from collections.abc import Sequence

from pygame import Surface

from platform_env.levels.model import Point
from platform_env.render import colours
from platform_env.render.frames import actors, backdrop, hud, sprites
from platform_env.render.frames.camera import FRAME_SIZE, Camera, centre, follow
from platform_env.render.frames.ghosts import Ghost
from platform_env.render.frames.items import ItemPainter
from platform_env.render.frames.terrain import TerrainPainter
from platform_env.sim.scene import Scene

_TRAIL_SECONDS = 0.9
_TRAIL_DOTS_PER_SECOND = 30


class Painter:
    """Remembers what one scene can't tell: where the camera was, and the trail."""

    _scene: Scene | None = None
    _camera: Camera
    _terrain: TerrainPainter
    _items: ItemPainter

    def __init__(self) -> None:
        self._frame = Surface(FRAME_SIZE)
        self._trail: deque[tuple[float, Point]] = deque()  # seconds, and the place then

    def paint(
        self,
        scene: Scene,
        *,
        caption: str = "",
        overlay: bool = False,
        ghosts: Sequence[Ghost] = (),
    ) -> Surface:
        """The surface is drawn over by the next call. With ghosts, the scene is one of theirs."""
        self._move_on(scene)
        frame, camera = self._frame, self._camera
        backdrop.draw_sky(frame, camera, scene.level)
        self._terrain.draw(frame, camera)
        self._items.draw(frame, camera, scene.player.x, scene.removed, scene.checkpoint)
        for thing in scene.things:
            self._items.draw_thing(
                frame, camera, thing, scene.player.x, scene.removed, scene.checkpoint
            )
        backdrop.draw_walls(frame, camera, scene.level)
        for ghost in ghosts:
            ghost.draw_path(frame, camera)
        for ghost in ghosts:
            ghost.draw(frame, camera)
        if not ghosts:
            self._draw_trail(scene)
            actors.draw_player(frame, camera, scene, colours.BLUE)
            if scene.outcome == "fell":
                actors.draw_loss(frame, camera, scene.level, centre(scene))
            hud.draw_banner(frame, camera, scene)
        hud.draw_status(frame, scene, caption)
        hud.draw_health(frame, scene)
        hud.draw_keys(frame, [self._items.key_colours[name] for name in scene.keys])
        hud.draw_pickups(frame, scene, self._items.pickup_colours)
        if overlay:
            hud.draw_overlay(frame, camera, scene)
        return frame

    def _move_on(self, scene: Scene) -> None:
        before, self._scene = self._scene, scene
        same_level = before and (before.level is scene.level or before.level == scene.level)
        goes_on = before and same_level and before.player.frame <= scene.player.frame
        if before and goes_on and before.body == scene.body:
            self._camera = follow(scene, self._camera)
        else:
            camera = follow(scene)
            if not same_level or camera.scale != self._camera.scale:
                self._terrain = TerrainPainter(scene.level, camera.scale)
                self._items = ItemPainter(scene.level, self._terrain.tile)
            self._camera = camera
            self._trail.clear()

        now, trail = scene.player.frame / scene.fps, self._trail
        is_due = not trail or now - trail[-1][0] > 0.99 / _TRAIL_DOTS_PER_SECOND
        if is_due and not (scene.player.grounded or scene.player.climbing):
            trail.append((now, centre(scene)))
        while trail and now - trail[0][0] > _TRAIL_SECONDS:
            trail.popleft()

    def _draw_trail(self, scene: Scene) -> None:
        for seconds, place in self._trail:
            freshness = 1 - (scene.player.frame / scene.fps - seconds) / _TRAIL_SECONDS
            dot = sprites.dot(round(2 + 6 * freshness))
            self._frame.blit(dot, dot.get_rect(center=self._camera.point(place)))
