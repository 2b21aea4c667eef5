"""What a route passes that could kill: gaps, hazards and enemies."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from platform_env.levels import Level
from platform_env.levels.model import SHOOTER, Rect
from platform_env.render.stills.motions import flight_paths, starting_rect
from platform_env.sim.records import Array
from platform_env.solver.game import Game

# A hazard keeps still. Whatever moves or shoots counts as an enemy.
Cause: TypeAlias = Literal["gap", "hazard", "enemy"]

STEP_TILES = 0.25  # between the points of a passage
HEADROOM_TILES = 0.5  # what is this far above the head is passed too
FLOORS = ("solid", "one_way", "spring")
POINTS_AT_ONCE = 256
SEAM = 1e-6  # px


class Passage(NamedTuple):
    """A route as evenly spaced points. Each array has one value for each point."""

    x: Array
    ground: Array  # the y of the floor beneath, or over a gap that of the last foothold
    checkpoints: Array  # the one at which a new life would start
    passes: dict[Cause, Array]


def passage(game: Game, actions: Sequence[int]) -> Passage:
    level, (width, height) = game.level, game.body
    x, y, is_held, checkpoints = _evenly_spaced(game, actions)
    floors = np.where(is_held, y, _floors_beneath(level, x, y))
    # The space that the body takes, or would fall through, as left, top, right and bottom.
    top = y - height - HEADROOM_TILES * level.tile_size
    columns = np.column_stack([x - width / 2, top, x + width / 2, floors])
    hazards = _edges(box.rect for box in level.boxes if box.kind == "hazard" and not box.moves)
    passes: dict[Cause, Array] = {"hazard": _touching(columns, hazards)}
    passes["gap"] = np.isinf(floors) & ~passes["hazard"]
    passes["enemy"] = np.zeros(len(x), bool)
    for start, beat in _enemies(level):
        if (met := np.flatnonzero(_touching(columns, beat))).size:
            distances = np.hypot(*(start - np.clip(start, columns[met, :2], columns[met, 2:])).T)
            passes["enemy"][met[distances <= distances.min() + SEAM]] = True
    last_held = np.maximum.accumulate(np.where(is_held, np.arange(len(x)), 0))
    return Passage(x, np.where(np.isinf(floors), y[last_held], floors), checkpoints, passes)


def _evenly_spaced(game: Game, actions: Sequence[int]) -> tuple[Array, Array, Array, Array]:
    """The x and y of the feet, whether a floor or ladder holds them, and the checkpoint.

    A jump is as long as the way from its take-off to its landing, however high its arc.
    """
    players = game.play(actions).players
    x, y = players["x"] + game.body[0] / 2, players["y"] + game.body[1]
    is_held, frames = players["grounded"] | players["climbing"], np.arange(len(players))
    holds = np.union1d(np.flatnonzero(is_held), frames[[0, -1]])
    rises = np.diff(np.interp(frames, holds, y[holds]))
    tiles = np.append(0, np.maximum(abs(np.diff(x)), abs(rises)).cumsum()) / game.level.tile_size
    times = np.interp(np.arange(0, tiles[-1] + SEAM, STEP_TILES), tiles, frames)
    nearest = times.round().astype(int)
    between = (np.interp(times, frames, x), np.interp(times, frames, y))
    return *between, is_held[nearest], players["checkpoint"][nearest]


def _floors_beneath(level: Level, x: Array, y: Array) -> Array:
    """The y of the first floor that keeps still, or infinity."""
    floors = _edges(box.rect for box in level.boxes if box.kind in FLOORS and not box.moves)
    rays, found = np.column_stack([x - SEAM, y, x + SEAM, np.full(len(x), np.inf)]), []
    for near, overlaps in _overlaps(rays, floors):
        found.append(np.where(overlaps, near[:, 1], np.inf).min(axis=1, initial=np.inf))
    return np.asarray(np.maximum(np.concatenate(found), y))  # feet on a slope are inside its box


def _enemies(level: Level) -> Iterator[tuple[Array, Array]]:
    """For each, the point where it starts, and the edges of boxes that cover where it goes."""
    for box in level.boxes:
        if box.kind == "enemy" or (box.kind == "hazard" and box.moves):
            stops = np.add(box.rect[:2], box.offsets)
            x, y, width, height = starting_rect(box) if box.moves else box.rect
            yield np.array([x + width / 2, y + height / 2]), _swept(stops, (width, height))
    for launcher, path in zip(level.launchers, flight_paths(level), strict=True):
        corners = np.subtract([launcher.position, *path], launcher.size / 2)
        yield np.array(launcher.position), _swept(corners, (launcher.size, launcher.size))
    for what, (x, y, width, height) in level.ignored:
        if what == SHOOTER:  # its shots are not simulated, but people meet them
            yield np.array([x + width / 2, y]), _edges([(x, y - height, width, 2 * height)])


def _swept(corners: Array, size: tuple[float, float]) -> Array:
    starts, ends = corners[:-1], corners[1:]
    return np.hstack([np.minimum(starts, ends), np.maximum(starts, ends) + size])


def _edges(rects: Iterable[Rect]) -> Array:
    edges = np.array(list(rects), float).reshape(-1, 4)
    edges[:, 2:] += edges[:, :2]
    return edges


def _touching(columns: Array, boxes: Array) -> Array:
    return np.concatenate([overlaps.any(axis=1) for _, overlaps in _overlaps(columns, boxes)])


def _overlaps(columns: Array, boxes: Array) -> Iterator[tuple[Array, Array]]:
    """For a few columns at a time: the boxes near them, and which column overlaps which box."""
    for first in range(0, len(columns), POINTS_AT_ONCE):
        some = columns[first : first + POINTS_AT_ONCE, None]
        near = boxes[(boxes[:, 0] < some[..., 2].max()) & (boxes[:, 2] > some[..., 0].min())]
        yield near, ((some[..., :2] < near[:, 2:]) & (some[..., 2:] > near[:, :2])).all(axis=2)
