"""Boxes that move: the level's own, a recipe's moving objects, and patrolling enemies."""

from collections.abc import Sequence

import numpy as np

from platform_env.errors import InputError
from platform_env.levels.interpret import shapes
from platform_env.levels.interpret.places import Ground
from platform_env.levels.model import MOVABLE_KINDS, Box, Kind, Point, Rect
from platform_env.levels.recipe_lines import toml_line
from platform_env.levels.schema import MovingKeys, RoleKeys
from platform_env.levels.source_map import Element

PATH_TILES_PER_SECOND = 2.0
ENEMY_TILES_PER_SECOND = 1.5
ENEMY_SIDE_TILES = 0.75
PLATFORM_TILES = (2.0, 0.25)
BEAT_ASPECT = 3  # an enemy drawn this many times wider than tall marks the stretch that it walks
SHORTEST_PATH = 0.01  # px
SLOWEST = 0.01  # px per second


def travelling(kind: Kind, rect: Rect, path: Sequence[Point], speed: float) -> Box:
    """A moving box, or a still one if the path goes nowhere."""
    if max((abs(offset) for point in path for offset in point), default=0) < SHORTEST_PATH:
        return Box(kind, rect)
    return Box(kind, rect, tuple(path), speed)


def following(box: Box, element: Element) -> Box:
    """The box with what the file says that its object does, unless a recipe has said otherwise."""
    if not (box.active or box.slope):
        box = box._replace(period_seconds=element.period_seconds, active=element.active)
    if box.kind in ("solid", "one_way") and not (box.surface_speed or box.slope):
        box = box._replace(surface_speed=element.surface_speed)
    if box.path or box.track or box.kind not in MOVABLE_KINDS:
        return box
    if element.track:
        return box._replace(track=element.track, phase=element.phase)
    if not (element.speed and travelling(box.kind, box.rect, element.path, element.speed).path):
        return box
    return box._replace(path=element.path, speed=element.speed, phase=element.phase)


def moving_box(element: Element, keys: MovingKeys, tile_size: float) -> Box:
    if keys.track or (not keys.path and (element.track or keys.active or keys.surface_speed)):
        rect = shapes.bounds(element.shapes, tile_size)
        box = Box(keys.kind, _centred(_centre(rect), keys.size) if keys.size else rect)
    else:
        box = _moving_box(element, keys, tile_size)
    return keys.timed(keys.named(following(box, element)))._replace(launch=keys.launch)


def _moving_box(element: Element, keys: MovingKeys, tile_size: float) -> Box:
    speed = keys.speed or element.speed or PATH_TILES_PER_SECOND * tile_size
    rect = shapes.bounds(element.shapes, tile_size)
    line = element.shapes[0]
    if path := keys.path or element.path:
        rect = _centred(_centre(rect), keys.size) if keys.size else rect
        return travelling(keys.kind, rect, path, speed)
    if not line.closed and len(line.points) > 1:
        tiles = (ENEMY_SIDE_TILES,) * 2 if keys.kind in ("hazard", "enemy") else PLATFORM_TILES
        size = keys.size or (tiles[0] * tile_size, tiles[1] * tile_size)
        (x, y), *stops = line.points
        path = tuple((stop_x - x, stop_y - y) for stop_x, stop_y in stops)
        return travelling(keys.kind, _centred((x, y), size), path, speed)
    if keys.size:
        return _along(rect, keys.size, keys.kind, speed)
    line_of_recipe = toml_line("moving", [{"what": keys.what, "path": [[round(tile_size), 0]]}])
    raise InputError(
        f"moving: the file gives {keys.what!r} at ({rect[0]:g}, {rect[1]:g}) no path. Give the "
        f"offsets that it travels through, as in {line_of_recipe}, or size = [width, height] in "
        "place of path if the object is the track."
    )


def enemy_box(element: Element, keys: RoleKeys, ground: Ground, tile_size: float) -> Box:
    box = _enemy_box(element, keys, ground, tile_size)
    return keys.timed(box if keys.speed == 0 else following(box, element))


def _enemy_box(element: Element, keys: RoleKeys, ground: Ground, tile_size: float) -> Box:
    is_spiky = ("stompable", "false") in element.marks.own.properties
    kind: Kind = "enemy" if keys.stompable and not is_spiky else "hazard"
    speed = element.speed or ENEMY_TILES_PER_SECOND * tile_size
    speed = speed if keys.speed is None else keys.speed
    rect = shapes.bounds(element.shapes, ENEMY_SIDE_TILES * tile_size)
    if element.marks.form == "tile" and not keys.rect:  # it marks a place, and not a size
        side = ENEMY_SIDE_TILES * tile_size
        rect = (rect[0] + (rect[2] - side) / 2, rect[1] + rect[3] - side, side, side)
    x, y, width, height = rect
    if speed < SLOWEST or keys.track or element.track:
        return Box(kind, rect)
    if element.path:
        box = travelling(kind, rect, element.path, speed)
        return box._replace(phase=element.phase) if box.path else box
    if element.marks.form == "outline" and width >= BEAT_ASPECT * height and not keys.rect:
        return _along(rect, (height, height), kind, speed)

    # It walks its floor between walls, slopes and ledges. With no flat floor, it stays put.
    floor = ground.floor_under(x + width / 2, y + height, height, tile_size)
    if floor is None:
        return Box(kind, rect)
    left, right, top = floor
    margin = max(tile_size - width, 0) / 2
    start, length = left + margin, right - left - width - 2 * margin
    if length < SHORTEST_PATH:
        return Box(kind, (x, top - height, width, height))
    phase = min(max((x - start) / length, 0), 1) / 2
    return Box(kind, (start, top - height, width, height), ((length, 0.0),), speed, phase)


def kept_inside(box: Box, size: Point) -> Box:
    """Games let enemies stray over the edge. Here they turn there, or wait if they never enter."""
    stops = np.add(box.rect[:2], [(0.0, 0.0), *box.path])
    inside = stops.clip(0, np.subtract(size, box.rect[2:]))
    if not box.path or (inside == stops).all():
        return box
    never_enters = (stops.min(axis=0) >= size) | (stops.max(axis=0) + box.rect[2:] <= 0)
    if never_enters.any() or (inside < 0).any():  # the second is larger than the level
        return Box(box.kind, box.rect)
    (x, y), path = inside[0].tolist(), map(tuple, (inside[1:] - inside[0]).tolist())
    kept = travelling(box.kind, (x, y, *box.rect[2:]), list(path), box.speed)
    return kept._replace(phase=box.phase) if kept.path else kept


def _along(track: Rect, size: Point, kind: Kind, speed: float) -> Box:
    """A box that travels the long side of `track`, inside it."""
    x, y, width, height = track
    middle_x, middle_y, *_ = _centred(_centre(track), size)
    if width >= height:
        return travelling(kind, (x, middle_y, *size), [(max(width - size[0], 0.0), 0.0)], speed)
    return travelling(kind, (middle_x, y, *size), [(0.0, max(height - size[1], 0.0))], speed)


def _centre(rect: Rect) -> Point:
    return rect[0] + rect[2] / 2, rect[1] + rect[3] / 2


def _centred(centre: Point, size: Point) -> Rect:
    return centre[0] - size[0] / 2, centre[1] - size[1] / 2, *size
