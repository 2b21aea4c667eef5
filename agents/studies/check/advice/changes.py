"""A change to one place of a level, and making it."""

import math
from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias, get_args

from platform_env.agents.studies.check import rects
from platform_env.levels import Box, Launcher, Level
from platform_env.levels.model import Rect

# Of two changes that are as small and as good, the earlier kind is offered first.
ChangeKind: TypeAlias = Literal[
    "remove", "lengthen", "lower", "raise_ceiling", "move_down", "open_wall", "add_platform"
]
CHANGE_KINDS: tuple[ChangeKind, ...] = get_args(ChangeKind)


class Change(NamedTuple):
    kind: ChangeKind
    what: str  # the kind of box that it adds or takes away, or "launcher"
    rect: Rect  # what is painted, erased or moved
    tiles: float  # its size: how many tiles it paints, erases or moves. A moving thing is one
    erases: tuple[str, ...] = ()  # kinds of still box that are cut out of `rect`
    drops: Box | Launcher | None = None  # a thing that goes whole
    adds: Box | None = None
    side: int = 0  # -1 or 1, where a ledge grows to the left or the right


def changed(level: Level, changes: Iterable[Change]) -> Level:
    """Raises InputError if the result is no level, as when a moving platform would leave it."""
    boxes, launchers = list(level.boxes), list(level.launchers)
    for change in changes:
        launchers = [launcher for launcher in launchers if launcher != change.drops]
        boxes = [part for box in boxes if box != change.drops for part in _left_of(box, change)]
        if change.adds:
            boxes.append(change.adds)
    return replace(level, boxes=tuple(boxes), launchers=tuple(launchers))


def preference(change: Change) -> tuple[float, int]:
    return change.tiles, CHANGE_KINDS.index(change.kind)


def size_of(changes: Iterable[Change]) -> float:
    return round(sum(change.tiles for change in changes), 6)


def adjoins(first: Change, second: Change) -> bool:
    """Whether one goes on from the other, as when a ledge grows twice."""
    reach = rects.grown(first.rect, 4 * rects.SEAM)
    return first.kind == second.kind and rects.overlap(reach, second.rect)


def merged(changes: Iterable[Change]) -> list[Change]:
    """For telling: a ledge that grows by a tile, twice, grows by two."""
    result: list[Change] = []
    for change in changes:
        earlier = next((each for each in result if _continues(each, change)), None)
        if earlier is None:
            result.append(change)
        else:
            rect, tiles = rects.around([earlier.rect, change.rect]), earlier.tiles + change.tiles
            adds = earlier.adds and earlier.adds._replace(rect=rect)
            result[result.index(earlier)] = earlier._replace(rect=rect, tiles=tiles, adds=adds)
    return result


def _left_of(box: Box, change: Change) -> list[Box]:
    if box.kind not in change.erases or box.moves or box.slope:
        return [box]
    return [box._replace(rect=part) for part in rects.without(box.rect, change.rect)]


def _continues(first: Change, second: Change) -> bool:
    """Whether the two are of one kind, and together cover a rectangle."""
    areas = [rect[2] * rect[3] for rect in (first.rect, second.rect)]
    whole = rects.around([first.rect, second.rect])
    return (
        (first.kind, first.what, first.side) == (second.kind, second.what, second.side)
        and not first.drops
        and not (isinstance(second.drops, Box) and second.drops.moves)
        and math.isclose(sum(areas), whole[2] * whole[3])
    )
