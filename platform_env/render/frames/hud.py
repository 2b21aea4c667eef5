"""What is written over a frame: lives, keys, the clock, captions, the outcome and the overlay."""

import math
from collections import Counter
from collections.abc import Mapping

import pygame
from pygame import Surface

from platform_env.render import colours
from platform_env.render.frames import sprites
from platform_env.render.frames.camera import HEIGHT, WIDTH, Camera, centre
from platform_env.render.frames.items import pickup_sprite
from platform_env.render.lettering import plaque, text
from platform_env.sim.scene import Scene

MARGIN = 10
BANNERS = {
    "goal": ("Goal!", colours.GREEN),
    "fell": ("Fell", colours.RED),
    "hazard": ("Ouch!", colours.RED),
    "timeout": ("Out of time", colours.BEYOND),
}
_SECOND_ROW, _PANEL_WIDTH = 40, 196  # px
_BAR_WIDTH = 120  # px
_MOST_HEARTS = 5
_ARROW_SECONDS = 0.15  # the velocity's arrow reaches where the player would be by then


def draw_status(frame: Surface, scene: Scene, caption: str) -> None:
    if caption:
        frame.blit(plaque(caption, max_width=WIDTH - 240), (MARGIN, MARGIN))
    clock = plaque(f"{scene.player.frame / scene.fps:.1f} s")
    frame.blit(clock, clock.get_rect(topright=(WIDTH - MARGIN, MARGIN)))
    lives, right = scene.level.lives, WIDTH - MARGIN - 70
    if lives > _MOST_HEARTS:
        frame.blit(sprites.heart(colours.RED), (right - 62, MARGIN))
        frame.blit(plaque(str(scene.lives)), (right - 34, MARGIN))
    elif lives > 1:
        for life in range(lives):
            heart = sprites.heart(colours.RED if life < scene.lives else colours.STEEL)
            frame.blit(heart, (right - 26 * (lives - life), MARGIN))


def draw_health(frame: Surface, scene: Scene) -> None:
    """A bar in the bottom right corner, with a part for each hit point."""
    if scene.hit_points > 1:
        bar = pygame.Rect(WIDTH - MARGIN - _BAR_WIDTH, HEIGHT - MARGIN - 14, _BAR_WIDTH, 14)
        left = scene.hit_points - scene.player.damage if scene.lives else 0
        pygame.draw.rect(frame, colours.INK, bar.inflate(4, 4), border_radius=4)
        for point in range(scene.hit_points):
            width = bar.width / scene.hit_points
            part = (bar.left + point * width + 1, bar.top, max(width - 2, 1), bar.height)
            frame.fill(colours.RED if point < left else colours.STEEL, part)


def draw_keys(frame: Surface, held: list[colours.Colour]) -> None:
    """The keys that the player holds, along the bottom."""
    if held:
        plate = pygame.Rect(MARGIN, HEIGHT - MARGIN - 28, 32 * len(held) + 6, 28)
        pygame.draw.rect(frame, colours.WHITE, plate, border_radius=7)
        for column, colour in enumerate(held):
            frame.blit(sprites.key(26, colour), (plate.left + 6 + 32 * column, plate.top))


def draw_pickups(frame: Surface, scene: Scene, shades: Mapping[str, colours.Colour]) -> None:
    """Above the keys: how many of each needed name are taken, and the moves that are held."""
    totals = Counter(pickup.name for pickup in scene.level.pickups)
    rows = [
        (pickup_sprite(24, shades[name], None), f"{totals[name] - left} / {totals[name]}")
        for name, left in scene.lacking.items()
    ]
    rows += [
        (
            pickup_sprite(24, colours.WHITE, move),
            move.replace("_", " ") + f" ×{uses}" * (uses < math.inf),
        )
        for move, uses in scene.moves.items()
        if uses
    ]
    for row, (icon, words) in enumerate(rows, 1 + bool(scene.level.key_names)):
        y = HEIGHT - MARGIN - 30 * row
        frame.blit(icon, (MARGIN, y + 2))
        frame.blit(plaque(words), (MARGIN + 28, y + 2))


def draw_banner(frame: Surface, camera: Camera, scene: Scene) -> None:
    """The outcome, in whichever half of the frame the player isn't."""
    if scene.outcome:
        words, colour = BANNERS[scene.outcome]
        banner = plaque(words, 56, colour)
        place = banner.get_rect(center=(WIDTH // 2, HEIGHT // 3))
        if place.inflate(80, 80).collidepoint(camera.point(centre(scene))):
            place.centery = HEIGHT * 2 // 3
        frame.blit(banner, place)


def draw_message(frame: Surface, words: str, colour: colours.Colour) -> None:
    """Under a caption of one line, and beside the overlay."""
    frame.blit(plaque(words, 20, colour, WIDTH - 3 * MARGIN - _PANEL_WIDTH), (MARGIN, _SECOND_ROW))


def draw_overlay(frame: Surface, camera: Camera, scene: Scene) -> None:
    """The true boxes, the velocity as an arrow, and a panel of numbers and buttons."""
    player = scene.player
    for thing in scene.things:
        outline = camera.rect(thing.rect).clip(frame.get_rect().inflate(4, 4))
        pygame.draw.rect(frame, colours.RED, outline, 1)
    box = camera.rect((player.x, player.y, *scene.body))
    pygame.draw.rect(frame, colours.GREEN if player.grounded else colours.ORANGE, box, 2)
    reach = pygame.Vector2(player.vx, player.vy) * scene.fps * _ARROW_SECONDS * camera.scale
    if reach.length() > 4:
        tip, barb = reach + box.center, reach.normalize() * -9
        pygame.draw.line(frame, colours.INK, box.center, tip, 2)
        pygame.draw.polygon(
            frame, colours.INK, [tip, tip + barb.rotate(28), tip + barb.rotate(-28)]
        )

    _draw_panel(frame, scene)


def _draw_panel(frame: Surface, scene: Scene) -> None:
    player, rows = scene.player, _readings(scene)
    panel = pygame.Rect(
        WIDTH - MARGIN - _PANEL_WIDTH, _SECOND_ROW, _PANEL_WIDTH, 17 * len(rows) + 67
    )
    glass = Surface(panel.size, pygame.SRCALPHA)
    pygame.draw.rect(glass, (*colours.INK, 200), glass.get_rect(), border_radius=7)
    frame.blit(glass, panel)
    for row, (name, value) in enumerate(rows.items()):
        y, shown = panel.top + 8 + 17 * row, text(value, 19)
        frame.blit(text(name, 19, colours.STEEL), (panel.left + 9, y))
        frame.blit(shown, shown.get_rect(topright=(panel.right - 9, y)))
    buttons = {
        "left": player.direction < 0,
        "jump": player.jump_down,
        "right": player.direction > 0,
        "up": player.vertical < 0,
        "dash": player.dash_down,
        "down": player.vertical > 0,
    }
    for index, (name, is_down) in enumerate(buttons.items()):
        row, column = divmod(index, 3)
        key = pygame.Rect(panel.left + 9 + 61 * column, panel.bottom - 54 + 25 * row, 56, 21)
        pygame.draw.rect(frame, colours.GOLD if is_down else colours.BEYOND, key, border_radius=5)
        label = text(name, 19, colours.INK if is_down else colours.STEEL)
        frame.blit(label, label.get_rect(center=key.center))


def _readings(scene: Scene) -> dict[str, str]:
    player = scene.player
    return {
        "frame": str(player.frame),
        "x, y": f"{player.x:.1f}, {player.y:.1f}",
        "vx, vy": f"{player.vx:z.2f}, {player.vy:z.2f}",
        "grounded": "climbing" if player.climbing else "yes" if player.grounded else "no",
        "wall": ("none", "right", "left")[player.wall],
        "coyote": str(player.coyote_left),
        "buffer": str(player.buffer_left),
        "hold": str(player.hold_left),
        "steering lock": str(player.lock_left),
        "air jumps": str(player.air_jumps_left),
        "dash, dashes": f"{player.dash_left}, {player.dashes_left}",
    }
