"""Small random edits of a level, for curricula that grow their own levels."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import Box, Level, LevelLike, load_level
from platform_env.levels.model import Kind
from platform_env.levels.spawning import body_size
from platform_env.sim.records import Edges
from platform_env.sim.world.level_sets import DEFAULT_TUNING
from platform_env.tuning import load_tuning
from platform_env.validation import whole_number

TRIES = 500
STEP_TILES = (-1.0, -0.5, 0.5, 1.0)  # by which a box or one of its sides moves
SPEED_SCALES = (0.8, 1.25)
THINNEST_TILES = 0.25
TERRAIN: tuple[Kind, ...] = ("solid", "one_way", "hazard", "ladder")  # which may change size
REMOVABLE: tuple[Kind, ...] = ("solid", "one_way", "hazard", "enemy")
FLOORS: tuple[Kind, ...] = ("solid", "one_way")
OBSTRUCTIONS: tuple[Kind, ...] = ("solid", "door", "hazard")

Random: TypeAlias = np.random.Generator
# From a box and the tile size to the boxes that take its place.
Edit: TypeAlias = Callable[[Box, float, Random], list[Box]]


def mutate_level(level: LevelLike, random: Random | int) -> Level:
    """A valid level in which one box is moved, resized, retimed, added or removed.

    The spawn stays as it was, and no goal or item is removed or covered. The result may have no
    route: `solve` tells. `random` is a NumPy Generator or a seed.
    """
    if not isinstance(random, np.random.Generator):
        random = np.random.default_rng(whole_number("the seed `random`", random, 0, 2**64))
    level = load_level(level)
    start = _around_spawn(level)
    for _ in range(TRIES if level.boxes else 0):
        index = int(random.integers(len(level.boxes)))
        box, edit = level.boxes[index], _EDITS[int(random.integers(len(_EDITS)))]
        new = edit(box, level.tile_size, random)
        others = level.boxes[:index], level.boxes[index + 1 :]
        keeps_start = _parts_within([box], start) == _parts_within(new, start)
        added = [each for each in new if each != box]
        if new != [box] and keeps_start and all(_fits(each, level, index) for each in added):
            with suppress(InputError):  # as when a path would leave the level
                # What was assumed in reading a file was about other boxes.
                unread = replace(level, guesses=(), assumptions=(), assumed_enemies=frozenset())
                return replace(unread, boxes=(*others[0], *new, *others[1]))
    raise InputError(f"{level.name} has no room for an edit that leaves its spawn as it is.")


def _move(box: Box, tile: float, random: Random) -> list[Box]:
    x, y, width, height = box.rect
    step = tile * float(random.choice(STEP_TILES))
    x, y = (x + step, y) if random.random() < 0.5 else (x, y + step)
    return [box._replace(rect=(x, y, width, height))]


def _resize(box: Box, tile: float, random: Random) -> list[Box]:
    edges = list(_edges(box))
    edges[random.integers(3)] += tile * float(random.choice(STEP_TILES))  # a bottom seldom matters
    left, top, right, bottom = edges
    sizes = (right - left, bottom - top)
    is_thin = any(
        new < min(old, THINNEST_TILES * tile) for new, old in zip(sizes, box.rect[2:], strict=True)
    )
    return [box if is_thin or box.kind not in TERRAIN else box._replace(rect=(left, top, *sizes))]


def _retime(box: Box, tile: float, random: Random) -> list[Box]:
    if box.path and random.random() < 0.5:
        return [box._replace(speed=box.speed * float(random.choice(SPEED_SCALES)))]
    return [box._replace(phase=(box.phase + 0.25) % 1) if box.path else box]


def _remove(box: Box, tile: float, random: Random) -> list[Box]:
    return [] if box.kind in REMOVABLE else [box]


def _add(box: Box, tile: float, random: Random) -> list[Box]:
    """A block or spikes on a floor, or a ledge above it."""
    left, top, width, _ = box.rect
    if box.kind not in FLOORS or box.slope or box.moves or width < tile:
        return [box]
    x = left + tile * int(random.integers(int(width // tile)))
    choices = (
        Box("solid", (x, top - tile, tile, tile)),
        Box("hazard", (x, top - tile / 2, tile, tile / 2)),
        Box("one_way", (x, top - 2 * tile, 2 * tile, THINNEST_TILES * tile)),
    )
    return [box, choices[int(random.integers(len(choices)))]]


_EDITS: tuple[Edit, ...] = (_move, _resize, _retime, _remove, _add)


def _fits(box: Box, level: Level, replaced: int) -> bool:
    """Whether it is inside the level, and neither covers an item nor is one that is covered."""
    left, top, right, bottom = edges = _edges(box)
    if left < 0 or top < 0 or right > level.size[0] or bottom > level.size[1]:
        return False
    others = (other for index, other in enumerate(level.boxes) if index != replaced)
    clashing = [each for each in others if _hides(box, each) or _hides(each, box) or each == box]
    return not _parts_within(clashing, edges)


def _hides(box: Box, other: Box) -> bool:
    return box.kind in OBSTRUCTIONS and other.kind not in (*TERRAIN, "door")


def _around_spawn(level: Level) -> Edges:
    """The body with a margin, and the way down to the top of the floor under it."""
    (x, y), margin = level.spawn, level.tile_size / 4
    width, height = body_size(load_tuning(level.tuning or DEFAULT_TUNING), level.tile_size)
    column = (x - width / 2, y, x + width / 2, level.size[1])
    floors = _parts_within([box for box in level.boxes if box.kind in FLOORS], column)
    floor = min((edges[1] for _, edges in floors), default=y)
    return x - width / 2 - margin, y - height - margin, x + width / 2 + margin, floor + margin


def _parts_within(boxes: list[Box], area: Edges) -> list[tuple[Box | Kind, Edges]]:
    """What each box puts in the area. Of a plain one only its kind and that part matter."""
    parts: list[tuple[Box | Kind, Edges]] = []
    for box in boxes:
        (left, top, right, bottom), (across, down) = _edges(box), zip(*box.offsets, strict=True)
        left, right = max(left + min(across), area[0]), min(right + max(across), area[2])
        top, bottom = max(top + min(down), area[1]), min(bottom + max(down), area[3])
        if left < right and top < bottom:
            parts.append((box if box.moves or box.slope else box.kind, (left, top, right, bottom)))
    return parts


def _edges(box: Box) -> Edges:
    x, y, width, height = box.rect
    return x, y, x + width, y + height
