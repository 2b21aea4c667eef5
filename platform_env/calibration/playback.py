"""Playing a recording's buttons in our own frame, with many tunings at once."""

import math
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from platform_env.calibration.recording import TOUCHING, Recording
from platform_env.errors import InputError
from platform_env.levels import Box, Level
from platform_env.levels.model import MAX_SIDE
from platform_env.sim.actions import BY_BUTTONS, DIRECTION, HOLDS_DASH, HOLDS_JUMP, VERTICAL
from platform_env.sim.batch import Batch
from platform_env.sim.jit.compiling import inlined, kernel
from platform_env.sim.records import (
    PHYSICS,
    PLAYER,
    Array,
    Array1,
    Array2,
    Array3,
    Byte,
    Float,
    Long,
    Physics,
    Player,
    World,
)
from platform_env.sim.rules.collision import land
from platform_env.sim.rules.frame import advance_frame, spawn
from platform_env.sim.rules.physics import COLUMNS, complete, per_frame_row
from platform_env.tuning import Tuning

# A tuning's keys, per frame, and any of CIRCUMSTANCES.
Values: TypeAlias = Mapping[str, float]
# What a recording may show that is no part of a tuning: the frames by which the game answers each
# kind of button late, and whether the highest point is a ceiling.
CIRCUMSTANCES = ("run_delay", "jump_delay", "dash_delay", "ceiling")
OPEN_SIDE = 5_000.0  # px of room beyond the path, where it shows no wall
STRETCH_SECONDS = 5.0  # our player is put back on the recorded path this often
FALLING = 1e-6  # px per frame; the least speed at which the gravity of a fall applies
ON_LANDING = -1.0  # a pull that puts it back whenever the recorded player stands, and only then


class Playback:
    def __init__(self, recording: Recording, fps: int) -> None:
        self.recording, self._fps = recording, fps
        self._tuning = Tuning(fps=fps)
        self._defaults = np.array(per_frame_row(self._tuning))
        self._rooms = [self._room(has and not recording.is_open) for has in (False, True)]
        self._actions: dict[tuple[int, ...], Array] = {}
        self._falls = recording.steps[:, 1].clip(FALLING)
        self._nudges = _nudges(recording)
        self._pulls: dict[float, Array] = {}

    def misses(self, candidates: Sequence[Values], pull: float) -> Array:
        """(candidates, frames, 2): our player's place after each frame, less the recorded one.

        After each frame, ours is moved by the share `pull` of the way to the recorded place. That
        keeps one wrong jump from spoiling all that follows it.
        """
        fields = np.tile(self._defaults, (len(candidates), 1))
        groups: dict[tuple[int, ...], list[int]] = {}
        for row, values in enumerate(candidates):
            for name, value in values.items():
                if name in COLUMNS:
                    fields[row, COLUMNS[name]] = value
            groups.setdefault(tuple(int(values.get(n, 0)) for n in CIRCUMSTANCES), []).append(row)
        misses = np.empty((len(candidates), *self.recording.path.shape))
        for (*delays, has_ceiling), rows in groups.items():
            (world, path), own = self._rooms[has_ceiling], fields[rows]
            script = (
                self._delayed(*delays),
                self.recording.lifts,
                self._falls,
                self._nudges,
                path,
                self._shares(pull),
            )
            scratch = np.zeros(1, PLAYER)
            _play(world, own.view(PHYSICS)[:, 0], own, scratch, *script, np.array(rows), misses)
        return misses

    def _room(self, has_ceiling: bool) -> tuple[World, Array]:
        """A level with the recording's walls for its edges, and the body's corner's path in it."""
        (x, y), (left, right) = self.recording.path.T, self.recording.walls
        width, height = self._tuning["width"], self._tuning["height"]
        left = math.floor(x.min()) - OPEN_SIDE if left is None else left
        right = x.max() + OPEN_SIDE if right is None else right
        size = (right - left + width, -y.min() + height + 1)
        if max(size) > MAX_SIDE:
            raise InputError(f"the path spans over {MAX_SIDE:,} px. Check its units.")
        floor = Box("solid", (0.0, size[1] - 1, size[0], 1.0))
        level = Level(size, (0.0, size[1] - 1), (floor,), ceiling=has_ceiling)
        y = np.where(self.recording.on_floor, 0.0, y)
        return Batch.of(level, self._tuning).world, np.column_stack([x - left, y - y.min()])

    def _delayed(self, *delays: int) -> Array:
        if delays not in self._actions:
            actions = self.recording.actions
            run, jump, dash = (actions[np.maximum(np.arange(len(actions)) - d, 0)] for d in delays)
            self._actions[delays] = BY_BUTTONS[
                DIRECTION[run] + 1, HOLDS_JUMP[jump] * 1, VERTICAL[dash] + 1, HOLDS_DASH[dash] * 1
            ]
        return self._actions[delays]

    def _shares(self, pull: float) -> Array:
        """(frames, 2). With any pull, our player touches what the recorded one does."""
        if pull not in self._pulls:
            shares = np.full(self.recording.path.shape, max(pull, 0.0))
            shares[:: round(STRETCH_SECONDS * self._fps)] = 1.0
            if pull == ON_LANDING:
                shares[self.recording.on_floor] = 1.0
            elif pull:
                shares[self.recording.on_floor, 1] = 1.0
                for wall in self.recording.walls:
                    if wall is not None:
                        shares[abs(self.recording.path[:, 0] - wall) < TOUCHING, 0] = 1.0
            self._pulls[pull] = shares
        return self._pulls[pull]


def _nudges(recording: Recording) -> Array:
    """Px down, before each frame. Within a hair of the floor, the game decides who has landed."""
    is_near = recording.path[:, 1] > -2 * TOUCHING
    arrives = is_near & ~np.roll(recording.on_floor, 1) & (np.arange(len(is_near)) > 0)
    return np.asarray(arrives * np.where(recording.on_floor, 1, -1) * TOUCHING / 2)


@kernel
def _play(
    world: World,
    tunings: Array1[Physics],
    fields: Array2[Float],
    scratch: Array1[Player],
    actions: Array1[Byte],
    lifts: Array1[Float],
    falls: Array1[Float],
    nudges: Array1[Float],
    path: Array2[Float],
    pulls: Array2[Float],
    rows: Array1[Long],
    misses: Array3[Float],
) -> None:
    """`fields` views `tunings`, each of which fills its one of `rows` in `misses`."""
    level, player = world.levels[0], scratch[0]
    for index in range(len(tunings)):
        physics, miss = tunings[index], misses[rows[index]]
        complete(physics, fields[index], level.tile_size, player)
        spawn(player, physics, world, level, path[0, 0] + physics.width / 2, level.spawn_y)
        player.jump_down, player.dash_down = HOLDS_JUMP[actions[0]], HOLDS_DASH[actions[0]]
        miss[0, 0] = miss[0, 1] = 0.0
        for frame in range(1, len(actions)):
            nudged = player.y + _pulled(physics, nudges[frame]) - lifts[frame]
            player.y = min(nudged, level.spawn_y - physics.height)
            advance_frame(player, physics, world, level, int(actions[frame]))
            if lifts[frame]:  # games differ in their gravity on the frame that leaves a ledge
                player.y, player.vy = path[frame, 1], falls[frame - 1]
            miss[frame, 0], miss[frame, 1] = player.x - path[frame, 0], player.y - path[frame, 1]
            player.x -= _pulled(physics, pulls[frame, 0] * miss[frame, 0])
            player.y -= _pulled(physics, pulls[frame, 1] * miss[frame, 1])
            if pulls[frame, 0] == 1 and player.vy > 0 and path[frame, 1] == path[0, 1]:
                land(player, physics, player.y)  # or it would miss a press on the next frame


@inlined
def _pulled(physics: Physics, distance: float) -> float:
    return float(round(distance)) if physics.whole_pixels else distance
