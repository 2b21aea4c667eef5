"""Keys, pickups, doors, enemies and the like: whatever may change during an episode."""

from collections.abc import Iterable, Sequence, Set

import numpy as np
import pygame
from pygame import Surface

from platform_env.levels import Level
from platform_env.levels.model import Move
from platform_env.render import colours
from platform_env.render.frames import actors, sprites, tiles
from platform_env.render.frames.camera import Camera
from platform_env.sim.scene import MovingBox

KINDS = ("checkpoint", "door", "goal", "key", "pickup", "enemy")  # in the order of drawing
_LARGEST_KEY = 64  # px
_KEY_COLOURS = {
    "gold": colours.GOLD,
    "red": colours.RED,
    "blue": colours.BLUE,
    "green": colours.GREEN,
    "purple": colours.PURPLE,
    "orange": colours.ORANGE,
    "white": colours.WHITE,
    "silver": colours.STEEL,
    "yellow": colours.GOLD,
}
_MOVE_COLOURS: dict[Move, colours.Colour] = {
    "jump": colours.GREEN,
    "air_jump": colours.PURPLE,
    "dash": colours.ORANGE,
    "wall_jump": colours.BLUE,
}


def key_colours(level: Level) -> dict[str, colours.Colour]:
    return _coloured(level.key_names, _KEY_COLOURS.values())


def pickup_colours(level: Level) -> dict[str, colours.Colour]:
    names = dict.fromkeys([*level.needed_names, *(pickup.name for pickup in level.pickups)])
    return _coloured(list(names), (colours.GREEN, *_KEY_COLOURS.values()))


def pickup_sprite(side: int, colour: colours.Colour, gives: Move | None) -> Surface:
    if gives:
        return sprites.power(side, _MOVE_COLOURS[gives], is_sideways=gives == "dash")
    return sprites.gem(side, colour)


def _coloured(names: Sequence[str], palette: Iterable[colours.Colour]) -> dict[str, colours.Colour]:
    """A thing named for a colour has it. The others take those left over, in turn."""
    named = {
        name: colour
        for name in names
        for word, colour in _KEY_COLOURS.items()
        if word in name.lower()
    }
    every = list(dict.fromkeys(palette))
    spare = [colour for colour in every if colour not in named.values()] or every
    others = [name for name in names if name not in named]
    return named | {name: spare[turn % len(spare)] for turn, name in enumerate(others)}


class ItemPainter:
    def __init__(self, level: Level, tile: float) -> None:
        """`tile` is in the picture's pixels."""
        self._level, self._tile, self.key_colours = level, tile, key_colours(level)
        self.pickup_colours, boxes = pickup_colours(level), level.boxes
        self._needed: dict[str, set[int]] = {name: set() for name in level.needed_names}
        for index, box in enumerate(boxes):
            if box.kind == "pickup" and box.name in self._needed:
                self._needed[box.name].add(index)
        still = [index for index, box in enumerate(boxes) if box.kind in KINDS and not box.moves]
        self._indices = np.array(sorted(still, key=lambda i: KINDS.index(boxes[i].kind)), int)
        self._rects = np.array([boxes[index].rect for index in self._indices]).reshape(-1, 4).T

    def draw(
        self,
        surface: Surface,
        camera: Camera,
        watched_x: float,
        removed: Set[int] = frozenset(),
        checkpoint: int | None = None,
    ) -> None:
        """`removed` and `checkpoint` are indices of the level's boxes, as a Scene gives them."""
        x, y, width, height = self._rects * camera.scale
        view = surface.get_rect().move(camera.left, camera.top).inflate(64, 64)
        seen = (x < view.right) & (x + width > view.left)
        seen &= (y < view.bottom) & (y + height > view.top)
        for index in self._indices[seen].tolist():
            box = self._level.boxes[index]
            thing = MovingBox(box.kind, box.rect, is_projectile=False, box=index)
            self.draw_thing(surface, camera, thing, watched_x, removed, checkpoint)

    def draw_thing(
        self,
        surface: Surface,
        camera: Camera,
        thing: MovingBox,
        watched_x: float,
        removed: Set[int] = frozenset(),
        checkpoint: int | None = None,
    ) -> None:
        if thing.is_projectile or not (thing.is_there or thing.box in removed):
            actors.draw_thing(surface, camera, thing, self._tile, watched_x)
            return
        box, rect = self._level.boxes[thing.box], camera.rect(thing.rect)
        if thing.kind == "door":
            colour = self.key_colours[box.name]
            tiles.door(surface, rect, self._tile, colour, is_open=thing.box in removed)
        elif thing.box in removed:
            return
        elif thing.kind == "checkpoint":
            tiles.flag(surface, rect, self._tile, is_raised=thing.box == checkpoint)
        elif thing.kind == "key":
            self._key(surface, rect, box.name)
        elif thing.kind == "pickup":
            side = min(max(*rect.size, 10), _LARGEST_KEY)
            sprite = pickup_sprite(side, self.pickup_colours[box.name], box.gives)
            surface.blit(sprite, sprite.get_rect(center=rect.center))
        elif thing.kind == "goal":
            tiles.goal(surface, rect, self._tile)
            if box.needs and not self._needed[box.needs] <= removed:
                tiles.bars(surface, rect, self._tile)
        elif thing.kind == "hazard" and not (box.path or box.track):
            tiles.spikes(surface, rect, self._tile)
        else:
            actors.draw_thing(surface, camera, thing, self._tile, watched_x)
            if box.surface_speed:
                tiles.belt(surface, rect, self._tile, box.surface_speed)

    def _key(self, surface: Surface, rect: pygame.Rect, name: str) -> None:
        key = sprites.key(min(max(*rect.size, 14), _LARGEST_KEY), self.key_colours[name])
        surface.blit(key, key.get_rect(center=rect.center))
