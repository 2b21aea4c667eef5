"""What an agent observes, drawn from the observation alone, for a panel beside the game."""

from collections.abc import Iterator, Mapping

import pygame
from pygame import Surface

from platform_env.render import colours
from platform_env.render.frames.camera import HEIGHT, WIDTH
from platform_env.render.lettering import plaque, text
from platform_env.sim.observations.observer import Observer
from platform_env.sim.observations.profiles import COLUMNS, REACH
from platform_env.sim.observations.sensor_view import FAR
from platform_env.sim.observations.state_view import DISTANCE_UNIT, THINGS
from platform_env.sim.records import Array

SIDE = HEIGHT  # px
_TILE = SIDE // COLUMNS  # px
_UNIT = DISTANCE_UNIT * _TILE  # px for 1 in an observation
_MARK = 4  # px
# Each profile's colour, and whether it measures down (1) or up (-1) from the feet.
_PROFILES = {
    "floor": (colours.STEEL, 1),
    "overhead": (colours.BLUE, -1),
    "ceiling": (colours.PURPLE, -1),
    "hazard": (colours.RED, 1),
    "spring": (colours.GOLD, 1),
    "ladder": (colours.EARTH, 1),
    "enemy": (colours.ORANGE, 1),
}
_PLACES = {"key": colours.GOLD, "door": colours.WOOD, "checkpoint": colours.GRASS}


def beside(game: Surface, observer: Observer, observation: Array) -> Surface:
    """The game's frame, and to its right the pixels or the sensors."""
    both = Surface((WIDTH + SIDE, HEIGHT))
    both.blit(game, (0, 0))
    panel = both.subsurface(WIDTH, 0, SIDE, SIDE)
    if observer.is_pixels:
        picture = pygame.surfarray.make_surface(observation.swapaxes(0, 1))
        pygame.transform.scale(picture, (SIDE, SIDE), panel)
    else:
        _draw_sensors(panel, dict(zip(observer.names, observation.tolist(), strict=True)))
    both.fill(colours.INK, (WIDTH - _MARK, 0, _MARK, HEIGHT))
    label = plaque("The agent's pixels" if observer.is_pixels else "The agent's sensors")
    panel.blit(label, label.get_rect(topright=(SIDE - 10, 10)))
    return both


def _draw_sensors(panel: Surface, seen: Mapping[str, float]) -> None:
    panel.fill(colours.INK)
    body = pygame.Rect(0, 0, seen["body_width"] * _UNIT, seen["body_height"] * _UNIT)
    body.midbottom = panel.get_rect().center
    for name, (colour, way) in _PROFILES.items():
        for x, height in _heights(seen, name):
            y = body.bottom + way * height * _UNIT
            if name == "floor":
                panel.fill(colours.BEYOND, (x, y, _TILE - 1, body.bottom + FAR * _UNIT - y))
            panel.fill(colour, (x, y - _MARK * (name == "ceiling"), _TILE - 1, _MARK))

    def place(name: str) -> tuple[float, float]:
        return body.centerx + seen[f"{name}_dx"] * _UNIT, body.centery + seen[f"{name}_dy"] * _UNIT

    for name in (f"thing_{number}" for number in range(THINGS)):
        if kind := seen[f"{name}_kind"]:
            thing = pygame.Rect(0, 0, seen[f"{name}_width"] * _UNIT, seen[f"{name}_height"] * _UNIT)
            thing.center = place(name)
            pygame.draw.rect(panel, colours.RED if kind < 0 else colours.BLUE, thing, 2)
    points = {name: _PLACES[name] for name in _PLACES if seen.get(f"{name}_seen")}
    if seen["near_goal_dx"] or seen["near_goal_dy"]:
        points["near_goal"] = colours.GREEN
    for name, colour in points.items():
        point = pygame.Vector2(place(name))
        label = text(name.removeprefix("near_"), 18, colour)
        pygame.draw.circle(panel, colour, point, 6)
        panel.blit(label, label.get_rect(midbottom=(point.x, point.y - 8)).clamp(panel.get_rect()))
    panel.fill(colours.WHITE, body)

    left = 10
    for name, (colour, _) in _PROFILES.items():
        if f"{name}_+0" in seen:
            left = panel.blit(text(name, 20, colour), (left, SIDE - 26)).right + 12


def _heights(seen: Mapping[str, float], profile: str) -> Iterator[tuple[int, float]]:
    """The left edge and the value of each column that has something in range."""
    for column in range(-REACH, REACH + 1):
        if (height := seen.get(f"{profile}_{column:+}", FAR)) < FAR:
            yield (SIDE - _TILE) // 2 + column * _TILE, height
