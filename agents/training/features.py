"""Choosing what a new network is fed."""

import math
from collections.abc import Sequence

import numpy as np

from platform_env.agents.pictures import COLOUR_PLANES, OUTLINE_PLANES, PictureFeatures
from platform_env.agents.policy import Features
from platform_env.envs.config import EnvConfig
from platform_env.levels import Level
from platform_env.sim.observations import sensor_view
from platform_env.sim.observations.pixel_view import VIEW_TILES
from platform_env.sim.observations.state_view import DISTANCE_UNIT, PLAYER_SLOTS
from platform_env.sim.records import Array

RAMP_TILES = (1, 2, 4)
PROFILE_SCALE = 0.4  # else their 84 values drown the few that say when to jump
SHORTEST_WAVE_TILES = 2
CHANNELS = 16  # of each convolution
SECOND_WIDTH = 4  # patches


def choose_features(
    config: EnvConfig, random: np.random.Generator, tuning_spread: float = 0.0
) -> Features:
    batch = config.make_batch(256)
    batch.start(random.integers(2**63, size=batch.size))
    seen = [batch.step(random.integers(config.actions, size=batch.size))[0] for _ in range(30)]
    shift = np.asarray(np.mean(seen, axis=(0, 1), dtype=np.float32))
    # These are centred already, and random play stays near the spawn.
    shift[_slots("x", "y", "goal_dx", "goal_dy")] = 0
    scale, ramps = np.ones_like(shift), np.zeros((len(shift), 0), np.float32)
    scale[_slots("vx", "vy")] = 2
    if batch.settings.observation == "sensors":
        scale[sensor_view.FLOOR : sensor_view.LEDGE] = PROFILE_SCALE
        edges = np.eye(len(shift), dtype=np.float32)[:, sensor_view.LEDGE : sensor_view.NEXT_DROP]
        ramps = np.hstack([edges * DISTANCE_UNIT / tiles for tiles in RAMP_TILES])
    if tuning_spread:  # or a network would hardly notice a small range of one number
        slots = batch.observer.tuning_slots
        spread = seen[0][:, slots].std(axis=0, dtype=np.float64)
        scale[slots] = (spread > 0) * tuning_spread / np.maximum(spread, 1e-3)
    heading, mirror = np.zeros_like(shift), batch.observer.mirror()
    if config.procedural:
        heading[_slots("direction_sent", "vx", "goal_dx")] = 1, 0.1, 1e-4
        shift[mirror < 0] = 0
    waves = _waves(config.levels)
    return Features(shift, scale, heading, mirror, waves, ramps)


def choose_picture_features(config: EnvConfig) -> PictureFeatures:
    """The first convolution sees a tile at a time. The learner draws the weights."""
    side, has_colours = config.settings.picture_size, config.settings.palette == "fixed"
    planes, patch = OUTLINE_PLANES + COLOUR_PLANES * has_colours, math.ceil(side / VIEW_TILES)
    convolutions = [
        (np.zeros((CHANNELS, inputs, width, width), np.float32), np.zeros(CHANNELS, np.float32))
        for inputs, width in ((planes, patch), (CHANNELS, SECOND_WIDTH))
    ]
    return PictureFeatures(side, has_colours, config.procedural is not None, convolutions)


def _slots(*names: str) -> list[int]:
    return [[slot.name for slot in PLAYER_SLOTS].index(name) for name in names]


def _waves(levels: Sequence[Level]) -> Array:
    """Periods that double from SHORTEST_WAVE_TILES up to the largest level's width and height."""
    waves = []
    for axis in range(2):
        tiles = max((level.size[axis] / level.tile_size for level in levels), default=0)
        period = SHORTEST_WAVE_TILES
        while period <= tiles:
            waves.append(np.eye(2)[axis] * math.pi * tiles / period)  # a level spans 2 units
            period *= 2
    return np.array(waves, np.float32).reshape(-1, 2).T.copy()
