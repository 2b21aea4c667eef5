"""A level's boxes as the body's top-left corner sees them: edges, grown by the body's size."""

import numpy as np

from platform_env.sim.records import Array, Edges
from platform_env.sim.world.kinds import DOOR, FLOORS, SOLID, are_among
from platform_env.solver.game import Game

SLACK = 1e-6  # px, by which obstacles are shrunk and reach is grown: more than any rounding
STEP_TILES = 0.25  # the height of the parts into which a slope is cut
MOST_STEPS = 16


def corner_areas(game: Game, boxes: Array) -> Array:
    """Where the corner is when the body overlaps each box."""
    width, height = game.body
    edges = boxes["left"] - width, boxes["top"] - height, boxes["right"], boxes["bottom"]
    areas = np.stack(edges, axis=1).round(9)
    areas[:, ::2] += SLACK, -SLACK
    return areas


def as_edges(areas: Array) -> list[Edges]:
    return [(left, top, right, bottom) for left, top, right, bottom in areas.tolist()]


def walls(game: Game, keys: int) -> Array:
    """Where the corner can't be while it holds only those keys. Of a slope, the steps inside it."""
    boxes = _flat_and_still(game)
    is_shut = (boxes["kind"] == DOOR) & ((keys >> boxes["number"].clip(0, 31).astype(int)) & 1 == 0)
    steps = _steps(game)
    steps = steps[(steps["kind"] == SOLID) & (steps["bottom"] < steps["base"])]
    inside = {
        "left": np.where(steps["slope"] > 0, steps["left"], steps["high_side"]),
        "right": np.where(steps["slope"] > 0, steps["high_side"], steps["right"]),
        "top": steps["bottom"],
        "bottom": steps["base"],
    }
    whole = corner_areas(game, boxes[(boxes["kind"] == SOLID) | is_shut])
    return np.concatenate([whole, corner_areas(game, _records(inside))])


def floors(game: Game) -> Array:
    """The boxes whose tops are level and still, and can be stood on."""
    boxes = _flat_and_still(game)
    return corner_areas(game, boxes[are_among(boxes["kind"], FLOORS)])


def ramps(game: Game) -> Array:
    """Small areas that hold every place where the player stands on a slope."""
    steps, (width, height) = _steps(game), game.body
    rises = steps["slope"] > 0  # then the body's right corner bears it, until the tip does
    left = steps["left"] - width * (rises | steps["is_last"])
    right = steps["right"] - width * (rises & ~steps["is_last"])
    areas = np.stack([left, steps["top"] - height, right, steps["bottom"] - height], axis=1)
    return np.asarray(areas + np.array([-2, -2, 2, 2]) * SLACK)


def _flat_and_still(game: Game) -> Array:
    boxes = game.world.boxes
    return np.asarray(boxes[(boxes["motion"] < 0) & (boxes["slope"] == 0)])


def _steps(game: Game) -> Array:
    """The slopes' tops, cut up. Each row has the edges round one part; the last is the highest."""
    slopes = game.world.boxes[game.world.boxes["slope"] != 0]
    counts = np.ceil((slopes["bottom"] - slopes["top"]) / (STEP_TILES * game.level.tile_size))
    counts = counts.clip(1, MOST_STEPS).astype(int)
    boxes, count = slopes.repeat(counts), counts.repeat(counts)
    index = np.arange(len(boxes)) - (counts.cumsum() - counts).repeat(counts)
    rises = boxes["slope"] > 0
    low_side = np.where(rises, boxes["left"], boxes["right"])
    high_side = np.where(rises, boxes["right"], boxes["left"])
    shares = np.stack([index, index + 1]) / count
    x = low_side + (high_side - low_side) * shares
    y = boxes["bottom"] + (boxes["top"] - boxes["bottom"]) * shares
    columns = {
        "left": x.min(axis=0),
        "top": y[1],
        "right": x.max(axis=0),
        "bottom": y[0],
        "base": boxes["bottom"],
        "high_side": high_side,
        "is_last": index == count - 1,
        "kind": boxes["kind"],
        "slope": boxes["slope"],
    }
    return _records(columns)


def _records(columns: dict[str, Array]) -> Array:
    fields = [(name, column.dtype) for name, column in columns.items()]
    return np.rec.fromarrays(list(columns.values()), fields)
