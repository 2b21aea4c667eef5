"""The player, and the things that move."""

import pygame
from pygame import Surface

from platform_env.levels.model import Level, Point
from platform_env.render import colours
from platform_env.render.frames import sprites, tiles
from platform_env.render.frames.camera import Camera
from platform_env.sim.scene import MovingBox, Scene

_SQUASH, _STRETCH = 0.3, -0.16  # shares of the height that are lost
_SQUASH_SECONDS, _STRETCH_SECONDS = 0.16, 0.2
_BLINKS_PER_SECOND = 3  # of a player who can't be hurt
_LARGEST_FIGURE = 200  # px; a larger hazard is drawn as spikes


def draw_player(
    frame: Surface, camera: Camera, scene: Scene, colour: colours.Colour, opacity: int = 255
) -> None:
    player, squash = scene.player, _squash(scene)
    box = camera.rect((player.x, player.y, *scene.body))
    if not box.colliderect(frame.get_rect()):
        return
    size = (round(box.width * (1 + 0.7 * squash)), max(round(box.height * (1 - squash)), 1))
    sprite = sprites.player(size, player.facing, _mood(scene), _stride(scene), colour)
    if player.dash_left:
        _draw_dash(frame, camera, scene, sprite)
    if player.invulnerable_left and player.frame * _BLINKS_PER_SECOND * 2 // scene.fps % 2:
        opacity //= 3
    if opacity < 255:
        sprite = sprite.copy()
        sprite.set_alpha(opacity)
    frame.blit(sprite, sprite.get_rect(midbottom=box.midbottom))


def _draw_dash(frame: Surface, camera: Camera, scene: Scene, sprite: Surface) -> None:
    """Fading copies of the player, where the dash has just been."""
    player, echo = scene.player, sprite.copy()
    for frames, opacity in ((3.0, 50), (1.5, 110)):
        box = camera.rect(
            (player.x - frames * player.vx, player.y - frames * player.vy, *scene.body)
        )
        echo.set_alpha(opacity)
        frame.blit(echo, echo.get_rect(midbottom=box.midbottom))


def draw_thing(
    frame: Surface, camera: Camera, thing: MovingBox, tile: float, watched_x: float
) -> None:
    """Enemies look toward `watched_x`. `tile` is in the picture's pixels."""
    rect = camera.rect(thing.rect)
    if not rect.colliderect(frame.get_rect()):
        return
    short, long = sorted(rect.size)
    if not thing.is_there:
        colour = colours.RED if thing.kind in ("hazard", "enemy") else colours.GREY
        pygame.draw.rect(frame, colour, rect.clip(frame.get_rect().inflate(8, 8)), 1)
    elif thing.kind == "spring":
        tiles.spring(frame, rect, tile)
    elif thing.kind not in ("hazard", "enemy"):
        paint = {"solid": tiles.girder, "one_way": tiles.plank, "ladder": tiles.ladder}
        paint[thing.kind](frame, rect, tile)
    elif long > min(2.5 * short, _LARGEST_FIGURE) and (
        thing.kind == "hazard" or long > _LARGEST_FIGURE
    ):
        tiles.spikes(frame, rect, tile)
    elif thing.is_projectile:
        frame.blit(sprites.projectile(rect.size), rect)
    else:
        facing = 1 if watched_x > thing.rect[0] else -1
        frame.blit(sprites.enemy(rect.size, facing, has_spikes=thing.kind == "hazard"), rect)


def draw_loss(frame: Surface, camera: Camera, level: Level, place: Point) -> None:
    """A cross where a life was lost, or at the mouth of the pit."""
    x, y = camera.point(place)
    y = min(y, camera.point(level.size)[1] - 12)
    for shade, reach, width in ((colours.WHITE, 7, 7), (colours.RED, 6, 4)):
        for slant in (-reach, reach):
            pygame.draw.line(frame, shade, (x - reach, y - slant), (x + reach, y + slant), width)


def _squash(scene: Scene) -> float:
    player = scene.player
    if player.grounded:
        share, seconds, since = _SQUASH, _SQUASH_SECONDS, player.landed_frame
    else:
        share, seconds = _STRETCH, _STRETCH_SECONDS
        since = max(player.jumped_frame, player.bounced_frame)
    return share * max(1 - (player.frame - since) / scene.fps / seconds, 0)


def _mood(scene: Scene) -> sprites.Mood:
    if scene.outcome:
        return "happy" if scene.outcome == "goal" else "hurt"
    if scene.player.grounded or scene.player.climbing or scene.player.dash_left:
        return "calm"
    return "rising" if scene.player.vy < 0 else "falling"


def _stride(scene: Scene) -> int:
    """The feet keep time with the ground covered."""
    if scene.player.climbing:
        return abs(int(scene.player.y / scene.body[0] * 5) % 6 - 3)
    if not scene.player.grounded:
        return 2
    return abs(int(scene.player.x / scene.body[0] * 5) % 6 - 3) if scene.player.vx else 0
