"""The start of an episode: drawing its level, tuning and timing error."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from platform_env.sim import timing_error
from platform_env.sim.actions import BY_BUTTONS
from platform_env.sim.jit.compiling import inlined, kernel
from platform_env.sim.jit.references import by_reference
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.player_state import start_episode
from platform_env.sim.records import (
    LONG_AGO,
    RUNNING,
    Array,
    Array1,
    Array2,
    Array3,
    EnvArrays,
    Episode,
    Flag,
    Float,
    Int,
    Long,
    Player,
    ResetOverrides,
    World,
    dtype_of,
)
from platform_env.sim.reward import progress_of
from platform_env.sim.rules.frame import spawn
from platform_env.sim.rules.physics import COLUMNS, complete, per_frame_row
from platform_env.sim.settings import Settings
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import Units
from platform_env.tuning.keys import KEYS, SECONDS_TWINS, WHOLE

NO_FRAME_LIMIT = 2**30
_TILE_SIZE = COLUMNS["tile_size"]


class Span:
    """One of `tuning_ranges`, for one tuning."""

    low: Float  # in the tuning's units, but frames for a key in seconds
    high: Float
    per_frame: Float  # the divisor that gives the Physics field
    per_reported: Float  # the divisor that gives the value as the user would write it
    field: Int
    whole: Flag


@by_reference
class ResetTable(NamedTuple):
    """What episodes are drawn from."""

    rows: Array2[Float]  # (tunings, Physics fields)
    completed: Array2[Float]  # the same rows as last completed, since fitting a jump can be slow
    spans: Array2[Span]  # (tunings, ranges)
    own_rows: Array1[Long]  # the row of each of the levels' own tunings
    drawn_rows: Array1[Long]  # the rows to draw from; empty for the level's own
    timing_errors_ms: Array1[Float]
    frame_limit: int


def at_range_end(tuning: Tuning, settings: Settings, end: int) -> Tuning:
    """The tuning with every range at its low (0) or high (1) end."""
    ends = {name: ends[end] for name, ends in settings.tuning_ranges.items()}
    return Tuning(tuning, **ends) if ends else tuning


def make_reset_table(
    tunings: Sequence[Tuning], own: Sequence[Tuning], settings: Settings
) -> ResetTable:
    spans = np.zeros((len(tunings), len(settings.tuning_ranges)), dtype_of(Span))
    rows = []
    for tuning, own_spans in zip(tunings, spans, strict=True):
        low, high = at_range_end(tuning, settings, 0), at_range_end(tuning, settings, 1)
        rows.append(per_frame_row(low))
        for index, given in enumerate(settings.tuning_ranges):
            name = SECONDS_TWINS.get(given, given)
            own_spans[index] = (
                *sorted((low[name], high[name])),
                Units.of(tuning).per_frame_divisor(name),
                tuning["fps"] if given in SECONDS_TWINS else 1,
                COLUMNS[name],
                KEYS[name].unit in WHOLE,
            )
    row_of = {tuning: row for row, tuning in enumerate(tunings)}
    return ResetTable(
        np.array(rows),
        np.zeros_like(rows),
        spans,
        np.array([row_of.get(tuning, -1) for tuning in own], np.int64),
        np.array([row_of[tuning] for tuning in settings.tunings], np.int64),
        np.array(settings.timing_errors_ms, float),
        min((settings.max_episode_steps or NO_FRAME_LIMIT) * settings.frame_skip, NO_FRAME_LIMIT),
    )


@kernel
def draw_levels(
    episodes: Array1[Episode],
    overrides: Array1[ResetOverrides],
    envs: Array1[Long],
    first: int,
    count: int,
    listed: Array1[Long],
) -> None:
    """Each draws one of `count` ids: those `listed`, or without any, those from `first` on."""
    for env in envs:
        episode, override = episodes[env], overrides[env]
        choice = below(episode, count)
        drawn = listed[choice] if len(listed) else first + choice
        episode.level_id = override.level_id if override.level_id >= 0 else drawn
        episode.level = episode.level_id  # unless the LevelSet prepares another row
        episode.difficulty = override.difficulty


@kernel
def begin_episodes(
    world: World,
    arrays: EnvArrays,
    table: ResetTable,
    overrides: Array1[ResetOverrides],
    envs: Array1[Long],
    fields: Array2[Float],
    range_ends: Array3[Float],
    drawn: Array2[Float],
) -> None:
    """`fields` views `arrays.physics` as floats. `drawn` receives the values from the ranges.

    `range_ends` is (environments, ranges, 2): the ends as `reset` was given them, or NaN.
    """
    for env in envs:
        player, episode, physics = arrays.players[env], arrays.episodes[env], arrays.physics[env]
        level, override = world.levels[episode.level], overrides[env]

        choice = below(episode, len(table.drawn_rows))
        if override.tuning_id >= 0:
            episode.tuning_id = override.tuning_id
        elif len(table.drawn_rows):
            episode.tuning_id = table.drawn_rows[choice]
        else:
            episode.tuning_id = table.own_rows[level.default_tuning]
        completed = table.completed[episode.tuning_id]
        if drawn.size or completed[_TILE_SIZE] != level.tile_size:
            _draw_tuning(episode, table, fields[env], range_ends[env], drawn[env])
            complete(physics, fields[env], level.tile_size, player)
            _copy(fields[env], completed)
        else:
            _copy(completed, fields[env])

        error_ms = table.timing_errors_ms[below(episode, len(table.timing_errors_ms))]
        error_ms = error_ms if math.isnan(override.timing_error_ms) else override.timing_error_ms
        episode.timing_error = error_ms * physics.fps / 1000
        own_limit = max(round(level.time_limit_seconds * physics.fps), 1)
        episode.frame_limit = min(own_limit, table.frame_limit)
        episode.lives = level.lives
        is_given = not math.isnan(override.spawn_x)
        episode.spawn_x = override.spawn_x if is_given else level.spawn_x
        episode.spawn_y = override.spawn_y if is_given else level.spawn_y

        start_episode(player)
        spawn(player, physics, world, level, episode.spawn_x, episode.spawn_y)
        _start_from_player(world, arrays, env)


@kernel
def resume_episodes(world: World, arrays: EnvArrays, envs: Array1[Long]) -> None:
    """After players were put somewhere else, with their buttons and clocks."""
    for env in envs:
        _start_from_player(world, arrays, env)


@inlined
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]


@inlined
def _draw_tuning(
    episode: Episode, table: ResetTable, fields: Array, ends: Array, drawn: Array
) -> None:
    _copy(table.rows[episode.tuning_id], fields)
    for index in range(len(drawn)):
        span = table.spans[episode.tuning_id, index]
        low, high = span.low, span.high
        if not math.isnan(ends[index, 0]):
            low, high = ends[index, 0] * span.per_reported, ends[index, 1] * span.per_reported
        if span.whole:
            low, high = math.floor(low + 0.5), math.floor(high + 0.5)  # as `keys.nearest_frame`
            value = low + below(episode, int(high - low) + 1)
        else:
            value = low + uniform(episode) * (high - low)
        fields[span.field], drawn[index] = value / span.per_frame, value / span.per_reported


@inlined
def _start_from_player(world: World, arrays: EnvArrays, env: int) -> None:
    player, episode = arrays.players[env], arrays.episodes[env]
    episode.outcome = RUNNING
    episode.action_sent = episode.action_landed = _action_down(player)
    episode.direction_sent_frame = episode.jump_sent_frame = episode.last_due_frame = LONG_AGO
    episode.vertical_sent_frame = episode.dash_sent_frame = LONG_AGO
    if episode.timing_error:
        for slot in range(timing_error.QUEUE_FRAMES):
            arrays.pending[env, slot] = timing_error.EMPTY
    if len(world.distance_field):
        level = world.levels[episode.level]
        episode.progress = progress_of(player, arrays.physics[env], world, level)
        episode.progress_floor = -math.inf


@inlined
def _action_down(player: Player) -> int:
    jump, dash = int(player.jump_down), int(player.dash_down)
    return int(BY_BUTTONS[player.direction + 1, jump, player.vertical + 1, dash])
