"""A batch of environments. Every adapter, command and replay steps one of these."""

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from platform_env.errors import InputError
from platform_env.levels import Level
from platform_env.levels.model import KINDS
from platform_env.sim import kernels, needed_kernels, reset
from platform_env.sim.actions import ACTION_COUNT, ACTIONS
from platform_env.sim.catalog import Catalog
from platform_env.sim.jit.ahead import compile_ahead
from platform_env.sim.jit.compiling import without_dispatch
from platform_env.sim.jit.threads import by_size
from platform_env.sim.observations.observer import Observer
from platform_env.sim.options import NO_OVERRIDES, Options
from platform_env.sim.player_state import PlayerView
from platform_env.sim.records import (
    EPISODE,
    OUTCOMES,
    PHYSICS,
    PLAYER,
    RUNNING,
    Array,
    EnvArrays,
    World,
)
from platform_env.sim.reward import FULL_PROGRESS
from platform_env.sim.scene import MovingBox, Scene
from platform_env.sim.settings import Settings
from platform_env.sim.timing_error import EMPTY, QUEUE_FRAMES
from platform_env.sim.world.geometry import ABSENT
from platform_env.sim.world.kinds import ENEMY
from platform_env.sim.world.level_sets import LevelList, LevelSet
from platform_env.tuning import Tuning
from platform_env.validation import whole_number

MAX_SIZE = 10_000_000
SPARE_LEVELS = 64  # beyond two for each environment, before those that none plays are dropped
_NO_VECTORS = np.empty((0, 0), np.float32)

_step_alone = without_dispatch(kernels.step_alone)
_step_all = by_size(kernels.step_range, kernels.step_in_parallel)
_step_and_sense = by_size(kernels.step_and_sense, kernels.step_and_sense_in_parallel)
_draw_levels = without_dispatch(reset.draw_levels)
_begin_episodes = without_dispatch(reset.begin_episodes)


class Snapshot(NamedTuple):
    """Opaque, and not for storage."""

    identity: object
    catalog: Catalog | None  # where `reset` added levels or tunings
    arrays: tuple[Array, ...]


class Batch:
    """An ended environment stands still until `restart`.

    `arrays`, `catalog`, `overrides` and `drawn` are for `sim/` alone. Other code reads the
    properties, which are live, read-only views with a row for each environment.
    """

    def __init__(self, size: int, levels: LevelSet, settings: Settings) -> None:
        self.size = size = whole_number("num_envs", size, 1, MAX_SIZE)
        self.settings = settings
        self.action_count = ACTION_COUNT  # larger actions are refused
        self.observer = Observer(settings)
        self.catalog = self._first_catalog = Catalog.first(levels, settings)
        self.everyone = np.arange(size)
        self.arrays = EnvArrays(
            np.zeros(size, PLAYER),
            np.zeros(size, EPISODE),
            np.zeros(size, PHYSICS),
            np.zeros((size, QUEUE_FRAMES if any(settings.timing_errors_ms) else 0), np.int8),
        )
        self.overrides = np.full(size, NO_OVERRIDES)
        self.drawn = np.zeros((size, len(settings.tuning_ranges)))
        self._range_ends = np.full((*self.drawn.shape, 2), math.nan)
        # Asked for the level of each episode for which `reset` has named none.
        self.level_function: Callable[[np.random.Generator], Level | int] | None = None
        self.restore_counts = np.zeros(size, np.int64)  # tells who follows an episode of a break
        self._outcomes = np.full(size, RUNNING, np.int8)  # the episodes' own, close together
        self._ended: Array | None = None  # worked out from those when asked for
        self.restart(self.everyone)  # so that compiled code never meets an empty record

    @property
    def ended(self) -> Array:
        """The environments that `step` has ended, and that have not been restarted since."""
        if self._ended is None:
            self._ended = (self._outcomes != RUNNING).nonzero()[0]
        return self._ended

    @classmethod
    def of(cls, level: Level, tuning: Tuning | None = None, size: int = 1, **more: Any) -> "Batch":
        """Players on one level, seeded with 0 to size − 1 and reset. The reward is sparse."""
        more.setdefault("reward", "sparse")
        settings = Settings.check(tuning=tuning, **more)
        compile_ahead(*needed_kernels.to_start(with_distances=settings.shaped))
        batch = cls(size, LevelList([level], settings.shaped), settings)
        batch.action_count = len(ACTIONS)
        batch.start(batch.everyone)
        return batch

    @property
    def players(self) -> Array:
        """Player records."""
        return _read_only(self.arrays.players)

    @property
    def physics(self) -> Array:
        """Physics records."""
        return _read_only(self.arrays.physics)

    @property
    def outcomes(self) -> Array:
        return _read_only(self.arrays.episodes["outcome"])

    @property
    def lives(self) -> Array:
        return _read_only(self.arrays.episodes["lives"])

    @property
    def sent_actions(self) -> Array:
        """What the agent last chose."""
        return _read_only(self.arrays.episodes["action_sent"])

    @property
    def landed_actions(self) -> Array:
        """What reached the game on the last frame, which timing error may have delayed."""
        return _read_only(self.arrays.episodes["action_landed"])

    @property
    def frame_limits(self) -> Array:
        return _read_only(self.arrays.episodes["frame_limit"])

    @property
    def level_ids(self) -> Array:
        """Indices into the user's levels, or procedural seeds."""
        return _read_only(self.arrays.episodes["level_id"])

    @property
    def tuning_ids(self) -> Array:
        """Indices into `tunings`."""
        return _read_only(self.arrays.episodes["tuning_id"])

    @property
    def ranged_values(self) -> Array:
        """What each episode drew from the `tuning_ranges`, (environments, ranges)."""
        return _read_only(self.drawn)

    @property
    def tunings(self) -> Sequence[Tuning]:
        return self.catalog.tunings

    @property
    def has_had_timing_error(self) -> bool:
        return self.arrays.pending.size > 0

    @property
    def level_count(self) -> int:
        """How many levels episodes are drawn from."""
        return len(self.catalog.levels.ids)

    @property
    def world(self) -> World:
        return self.catalog.levels.world

    def centres(self) -> Array:
        """The middle of each body, (environments, 2)."""
        return self._points(0.5)

    def feet(self) -> Array:
        """The point under the middle of each body's feet, (environments, 2)."""
        return self._points(1.0)

    def timing_errors_ms(self, envs: Array) -> Array:
        frames, fps = self.arrays.episodes["timing_error"], self.arrays.physics["fps"]
        return np.asarray((frames[envs] * 1000 / fps[envs]).round(9))

    def seconds(self) -> Array:
        """Each episode's game time so far."""
        return np.asarray(self.arrays.players["frame"] / self.arrays.physics["fps"])

    def progress(self) -> Array:
        """0 at the spawn and about 1 at the goal. Always 0 in a world with no distance field."""
        progress: Array = self.arrays.episodes["progress"] / FULL_PROGRESS
        progress[np.isnan(progress)] = 0
        return progress

    def progress_of(self, env: int) -> float:
        """`progress` for one environment, with less overhead."""
        progress: float = self.arrays.episodes["progress"].item(env)
        return 0.0 if math.isnan(progress) else progress / FULL_PROGRESS

    def start(self, streams: Array | Sequence[int]) -> None:
        """Seed and restart every environment."""
        self.seed(self.everyone, streams)
        self.restart(self.everyone)

    def pin_levels(self, turns: Array) -> None:
        """Give each environment the level whose turn that is, until the next `reset`."""
        levels, turns = self.catalog.levels, turns % self.level_count
        has_list = len(levels.listed) > 0
        self.overrides["level_id"] = levels.listed[turns] if has_list else levels.ids.start + turns

    def set_frame_limits(self, envs: Array, frames: Array | int) -> None:
        """Move the time limit of these episodes."""
        self.arrays.episodes["frame_limit"][envs] = frames

    def seed(self, envs: Array, streams: Array | Sequence[int]) -> None:
        self.arrays.episodes["stream"][envs] = streams

    def reset(self, envs: Array, options: Options | None = None) -> None:
        """Start new episodes. The options hold for these environments until the next `reset`."""
        catalog = self._first_catalog if len(envs) == self.size else self.catalog
        overrides: Array = NO_OVERRIDES
        ends: Any = math.nan
        if options:
            overrides = np.full(len(envs), NO_OVERRIDES)
            catalog = catalog.override(options, overrides)
            if self.drawn.size and "tuning_ranges" in options:  # without their signs, as keys are
                ends = np.sort(np.abs([list(each.values()) for each in options["tuning_ranges"]]))
            if (overrides["timing_error_ms"] > 0).any():
                self._make_queues()
        # Nothing changes until the user's function has answered, since it may raise.
        catalog, asked = self._ask_for_levels(catalog, envs, overrides)
        self.overrides[envs] = overrides
        if self.drawn.size:
            self._range_ends[envs] = ends
        self._begin(catalog, envs, asked)

    def check_options(self, options: Options) -> None:
        """Raise the InputError that `reset` would for one environment."""
        self._first_catalog.override(options, np.full(1, NO_OVERRIDES))

    def restart(self, envs: Array, observations: Array | None = None) -> None:
        """Start new episodes, and put their first observations in these rows, if given."""
        catalog, asked = self._ask_for_levels(self.catalog, envs, None)
        self._begin(catalog, envs, asked)
        if observations is not None:
            self.observe_into(observations, envs)

    def place(self, envs: Array, players: Array) -> None:
        """Move newly started episodes to these Player records, as from a route."""
        self.arrays.players[envs] = players
        reset.resume_episodes(self.catalog.levels.world, self.arrays, envs)

    def step(self, actions: Any, frames: int | None = None) -> tuple[Array, Array, Array]:
        """Returns fresh observations, rewards, and outcomes (RUNNING, or an index of OUTCOMES)."""
        vectors = np.empty((self.size, self.observer.vector_size), np.float32)
        rewards, outcomes = self.advance(actions, frames, vectors)
        world = self.catalog.levels.world
        seen = self.observer.complete(world, self.arrays, self.everyone, vectors, sensed=True)
        return seen, rewards, outcomes

    def advance(
        self, actions: Any, frames: int | None = None, vectors: Array = _NO_VECTORS
    ) -> tuple[Array, Array]:
        """`step` without observations."""
        world = self.catalog.levels.world
        actions = checked_actions(actions, self.size, self.action_count)
        rewards, outcomes, self._ended = np.empty(self.size), self._outcomes, None
        frames, shaped = frames or self.settings.frame_skip, self.settings.shaped
        firsts = self.observer.mechanics_first, self.observer.added_sensors_first
        step = kernels.Step(frames, shaped, vectors, *firsts, rewards, outcomes)
        kernel = _step_and_sense if self.observer.sensors_first and len(vectors) else _step_all
        kernel(self.size)(world, self.arrays, actions, step, 0, self.size)
        return rewards, outcomes.copy()

    def step_alone(self, action: int, frames: int) -> tuple[Array, float, int]:
        """`step` for a batch of one, with less overhead."""
        if not 0 <= action < self.action_count:
            raise action_error(action, self.action_count)
        world, observer = self.catalog.levels.world, self.observer
        vector = np.empty(observer.vector_size, np.float32)
        shaped = self.settings.shaped
        reward, outcome = _step_alone(
            world, self.arrays, action, frames, shaped, vector, observer.mechanics_first
        )
        if observer.is_state_alone:
            return vector, reward, outcome
        observations = observer.complete(world, self.arrays, self.everyone, vector[None])
        return observations[0] if observer.is_pixels else vector, reward, outcome

    def observe(self, observer: Observer | None = None) -> Array:
        observer = observer or self.observer
        observations = np.empty((self.size, *observer.shape), observer.dtype)
        observer.fill(self.catalog.levels.world, self.arrays, self.everyone, observations)
        return observations

    def observe_into(self, observations: Array, envs: Array) -> None:
        self.observer.fill(self.catalog.levels.world, self.arrays, envs, observations)

    def snapshot(self, env: int | None = None) -> Snapshot:
        """Of every environment, or of one."""
        catalog = None if self.catalog is self._first_catalog else self.catalog
        rows = slice(None) if env is None else slice(env, env + 1)
        arrays = tuple(array[rows].copy() for array in self._all_arrays())
        return Snapshot(self._identity(), catalog, arrays)

    def restore(self, snapshot: Snapshot, envs: Array | None = None) -> None:
        """A snapshot of one environment goes into each of `envs`, or into all."""
        if not isinstance(snapshot, Snapshot) or snapshot.identity != self._identity():
            raise InputError("this is not a snapshot of an environment with the same arguments.")
        count = len(snapshot.arrays[0])
        if count != 1 and (count != self.size or envs is not None):
            raise InputError(
                f"a snapshot of {count} environments fits only a whole batch with the same "
                "arguments and size. For one of them, use get_state(index)."
            )
        if snapshot.arrays[EnvArrays._fields.index("pending")].size:
            self._make_queues()
        rows = slice(None) if envs is None else envs
        for array, saved in zip(self._all_arrays(), snapshot.arrays, strict=True):
            if saved.size:  # one without queues has nothing on its way
                array[rows] = saved
        source, self._ended = self._first_catalog.adopting(snapshot.catalog), None
        self.restore_counts[rows] += 1
        if envs is None:
            self.catalog = source
        elif len(envs) and source is not self.catalog:
            self._renumber(envs, source)
        self.catalog.levels.prepare(self.arrays.episodes, self.everyone[rows])

    def game_keys(self, envs: Array) -> list[Hashable]:
        """Equal for episodes with the same level, tuning, time limit and timing error."""
        episodes, catalog = self.arrays.episodes, self.catalog
        numbers = [episodes[name][envs] for name in ("difficulty", "frame_limit", "timing_error")]
        levels: list[Any] = episodes["level_id"][envs].tolist()
        if isinstance(catalog.levels, LevelList):  # whose ids change as levels are dropped
            levels = [catalog.levels.levels[row] for row in levels]
        tunings = [catalog.tunings[row] for row in episodes["tuning_id"][envs].tolist()]
        rest = map(tuple, np.column_stack([*numbers, self.drawn[envs]]).tolist())
        return list(zip(levels, tunings, rest, strict=True))

    def coming_actions(self, env: int, frames: int) -> Array:
        """What will reach the game on each of the next frames, if nothing more is sent."""
        slots = (self.arrays.players["frame"][env] + np.arange(frames)) % QUEUE_FRAMES
        actions = np.full(frames, self.landed_actions[env])
        for frame, action in enumerate(self.arrays.pending[env, slots].tolist()):
            if action != EMPTY:
                actions[frame:] = action
        return actions

    def level(self, env: int) -> Level:
        return self.catalog.levels.level(self.arrays.episodes[env])

    def tuning(self, env: int) -> Tuning:
        """The episode's tuning, with the values that it drew from the ranges."""
        tuning = self.catalog.tunings[self.arrays.episodes[env]["tuning_id"]]
        return Tuning(tuning, **self.drawn_values(env))

    def drawn_values(self, env: int) -> dict[str, float]:
        return dict(zip(self.settings.tuning_ranges, self.drawn[env].tolist(), strict=True))

    def player(self, env: int) -> PlayerView:
        return PlayerView.of(self.arrays.players[env])

    def scene(self, env: int) -> Scene:
        episode, physics = self.arrays.episodes[env], self.arrays.physics[env]
        level = self.level(env)
        return Scene(
            level,
            self.player(env),
            (float(physics["width"]), float(physics["height"])),
            int(physics["fps"]),
            int(episode["lives"]),
            None if episode["outcome"] == RUNNING else OUTCOMES[episode["outcome"]],
            self._things(env, level),
            int(physics["hit_points"]),
        )

    def _make_queues(self) -> None:
        """For actions on their way, which a batch without timing error does without."""
        if not self.arrays.pending.size:
            self.arrays = self.arrays._replace(pending=np.zeros((self.size, QUEUE_FRAMES), np.int8))

    def _ask_for_levels(
        self, catalog: Catalog, envs: Array, new_overrides: Array | None
    ) -> tuple[Catalog, Array | None]:
        """With a level function: a catalog that has its answers, and overrides that name them."""
        if self.level_function is None:
            return catalog, None
        overrides = self.overrides.copy()
        if new_overrides is not None:
            overrides[envs] = new_overrides
        if len(asking := envs[overrides["level_id"][envs] < 0]):
            streams, own = self.arrays.episodes["stream"][asking].tolist(), overrides[asking]
            levels = [self.level_function(np.random.default_rng(stream)) for stream in streams]
            catalog = catalog.override({"level": levels}, own)
            overrides[asking] = own
        return catalog, overrides

    def _begin(self, catalog: Catalog, envs: Array, asked: Array | None) -> None:
        envs, episodes = np.ascontiguousarray(envs, np.int64), self.arrays.episodes
        overrides = self.overrides if asked is None else asked
        levels, table, has_grown = catalog.levels, catalog.reset_table, catalog is not self.catalog
        self.catalog = catalog
        _draw_levels(episodes, overrides, envs, levels.ids.start, len(levels.ids), levels.listed)
        levels.prepare(episodes, envs)
        fields = self.arrays.physics.view(np.float64).reshape(self.size, -1)
        ranges = (self._range_ends, self.drawn)
        _begin_episodes(levels.world, self.arrays, table, overrides, envs, fields, *ranges)
        self._outcomes[envs], self._ended = RUNNING, None
        if has_grown:
            self._drop_unplayed_levels()

    def _renumber(self, envs: Array, source: Catalog) -> None:
        """Give copies of an episode from another catalog the ids of its level and tuning here."""
        episodes = self.arrays.episodes
        self.catalog, level_id, tuning_id = self.catalog.including(source, episodes[envs[0]])
        episodes["level"][envs] = level_id if isinstance(source.levels, LevelList) else envs
        for records in (episodes, self.overrides):
            for name, number in (("level_id", level_id), ("tuning_id", tuning_id)):
                records[name][envs[records[name][envs] >= 0]] = number
        self._drop_unplayed_levels()

    def _drop_unplayed_levels(self) -> None:
        """So that memory stays flat while new levels keep coming."""
        levels, episodes = self.catalog.levels, self.arrays.episodes
        if self.settings.keeps_levels and not self.level_function:
            return
        if len(levels.world.levels) <= len(levels.ids) + 2 * self.size + SPARE_LEVELS:
            return
        self.catalog, new_levels, new_tunings = self.catalog.keeping(
            episodes["level_id"], episodes["tuning_id"]
        )
        for records in (episodes, self.overrides):
            records["level_id"] = new_levels[records["level_id"]]
            records["tuning_id"] = new_tunings[records["tuning_id"]]
        episodes["level"] = episodes["level_id"]

    def _things(self, env: int, level: Level) -> tuple[MovingBox, ...]:
        world = self.catalog.levels.world
        layout = world.levels[self.arrays.episodes[env]["level"]]
        motions = world.motions[layout["motion_first"] : layout["motion_stop"]]
        places = np.empty((len(motions), 3))
        kernels.locate_moving_things(world, self.arrays, env, places)
        vanishes = world.arcs["x"][motions["arc_stop"] - 1] == ABSENT
        stomped = np.unpackbits(self.arrays.players[env]["stomped"], bitorder="little").nonzero()
        places[(motions["kind"] == ENEMY) & np.isin(motions["number"], stomped), 0] = ABSENT
        boxes = np.full(len(motions), -1)
        boxes[~vanishes] = level.moving_boxes
        sizes: list[tuple[float, float]] = motions[["width", "height"]].tolist()
        kinds = motions["kind"].tolist()
        return tuple(
            MovingBox(KINDS[kinds[row]], (x, y, *sizes[row]), box < 0, bool(is_there), row, box)
            for row, ((x, y, is_there), box) in enumerate(
                zip(places.tolist(), boxes.tolist(), strict=True)
            )
            if x != ABSENT
        )

    def _points(self, share_of_height: float) -> Array:
        players, physics = self.arrays.players, self.arrays.physics
        y = players["y"] + share_of_height * physics["height"]
        return np.stack([players["x"] + physics["width"] / 2, y], axis=1)

    def _all_arrays(self) -> tuple[Array, ...]:
        return (*self.arrays, self.overrides, self._range_ends, self.drawn, self._outcomes)

    def _identity(self) -> object:
        return self.settings, self._first_catalog.levels.identity


def _read_only(array: Array) -> Array:
    view = array.view()
    view.flags.writeable = False
    return view


def checked_actions(actions: Any, count: int, action_count: int = ACTION_COUNT) -> Array:
    array = np.asarray(actions)
    if array.shape != (count,) or array.dtype.kind not in "iu":
        raise InputError(
            f"actions must be {count} whole numbers, one for each environment, "
            f"not {array.dtype} of shape {array.shape}."
        )
    array = np.ascontiguousarray(array, np.int64)
    unsigned = array.view(np.uint64)  # so that one comparison catches negatives too
    if unsigned.max() >= action_count:
        raise action_error(int(array[unsigned.argmax()]), action_count)
    return array


def action_error(action: object, action_count: int = ACTION_COUNT) -> InputError:
    more = " Add 6 for up, or 12 for down." * (action_count > ACTION_COUNT)
    more += " Add 18 for a dash." * (action_count == len(ACTIONS))
    return InputError(
        f"the action {action!r} is outside Discrete({action_count}): 0 nothing, 1 left, "
        f"2 right, 3 jump, 4 left and jump, 5 right and jump.{more}"
    )
