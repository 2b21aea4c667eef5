"""Comparing our reading of a scene with what the engine recorded. Places are Godot's."""

import base64
import math

import numpy as np

from platform_env.levels import load_level
from platform_env.levels.schema import LevelKeys
from platform_env.levels.sources import read_terrain
from platform_env.sim.batch import Batch
from platform_env.sim.world.trajectories import trajectory_of

# One point in each pixel of this square, off the places where edges tend to lie.
SIDE, FIRST = 128, (-63.63, -63.39)
XS, YS = np.meshgrid(FIRST[0] + np.arange(SIDE), FIRST[1] + np.arange(SIDE))


def source_map(path):
    return read_terrain(LevelKeys(source=path.name), path).source_map


def recorded_points(encoded):
    bits = np.unpackbits(np.frombuffer(base64.b64decode(encoded), np.uint8))
    return bits.reshape(SIDE, SIDE).astype(bool)


def outline_points(path):
    """The points inside the shapes that the reader found, before they become boxes."""
    terrain = read_terrain(LevelKeys(source=path.name), path)
    found = terrain.source_map
    placed = [(element, 0, 0) for element in found.objects]
    for grid in found.grids:
        for row, column in np.argwhere(grid.cells):
            corner = np.add(grid.origin, np.multiply((column, row), grid.cell_size))
            placed.append((grid.tiles[grid.cells[row, column]], *corner))
    inside = np.zeros(XS.shape, bool)
    for element, dx, dy in placed:
        if element and terrain.rules[element.marks].role in ("solid", "one_way"):
            for shape in element.shapes:
                inside |= _inside(shape.moved(dx - found.origin[0], dy - found.origin[1]))
    return inside


def _inside(shape):
    """By the count of edges that lie above each point."""
    odd = np.zeros(XS.shape, bool)
    for (x0, y0), (x1, y1) in shape.segments():
        if x0 != x1:
            odd ^= ((x0 < XS) != (x1 < XS)) & (y0 + (XS - x0) * (y1 - y0) / (x1 - x0) < YS)
    return odd


def box_points(path):
    """The points inside the boxes and slopes that are simulated."""
    dx, dy = source_map(path).origin
    inside = np.zeros(XS.shape, bool)
    for box in load_level(path).boxes:
        if box.kind in ("solid", "one_way"):
            x, y, width, height = box.rect
            across, down = (XS + dx - x) / width, (YS + dy - y) / height
            top = {None: 0, "up": 1 - across, "down": across}[box.slope]
            inside |= (across > 0) & (across < 1) & (down > top) & (down < 1)
    return inside


def farthest(points, others):
    """How far the farthest of `points` is from any of `others`, to the nearest sample."""
    stray, targets = np.argwhere(points & ~others), np.argwhere(others)
    if not len(targets):
        return math.inf if len(stray) else 0.0
    return max((float(np.hypot(*(targets - point).T).min()) for point in stray), default=0.0)


def platform_gap(path, places):
    """The farthest that the scene's one moving box is from these places, one for each frame."""
    (box,) = (box for box in load_level(path).boxes if box.moves)
    trip = trajectory_of(box)
    arcs = np.array(trip.arcs)
    times = (np.arange(len(places)) / 60 - trip.delays[0]) % trip.cycle
    arc = arcs[np.searchsorted(arcs[:, 0], times, side="right") - 1]
    corners = arc[:, 1:3] + arc[:, 3:5] * (times - arc[:, 0])[:, None]
    centres = corners + np.divide(box.rect[2:], 2) - source_map(path).origin
    is_jump = (
        np.hypot(*np.diff(places, axis=0).T) > 20
    )  # back to the start, a frame sooner or later
    is_clear = np.convolve(np.append(is_jump, False), np.ones(7), "same") == 0
    return float(np.hypot(*(centres - places).T)[is_clear].max())


def _played(path, actions):
    """The centre of the body after each action, and whether it stands on something."""
    level = load_level(path)
    batch, centres, grounded = Batch.of(level, level.tuning), [], []
    for action in actions:
        batch.step_alone(action, 1)
        centres.append(batch.centres()[0].copy())
        grounded.append(bool(batch.players["grounded"][0]))
    return np.array(centres), np.array(grounded)


def route_places(path, actions):
    return _played(path, actions)[0] - source_map(path).origin


def frames_on_slopes(path, actions):
    centres, grounded = _played(path, actions[:-1])
    return int((grounded[1:] & grounded[:-1] & (np.diff(centres[:, 1]) != 0)).sum())


def route_gap(ours, theirs):
    return max(map(math.dist, ours, theirs))
