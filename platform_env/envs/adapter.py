"""What the Env, the VectorEnv and the SB3 VecEnv have in common."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from gymnasium import spaces
from gymnasium.envs.registration import EnvSpec

from platform_env.envs.action_space import action_space
from platform_env.envs.config import VERSIONS, EnvConfig, is_procedural
from platform_env.envs.level_function import LevelFunction, ask
from platform_env.envs.plain_data import plain_data
from platform_env.errors import InputError, unknown
from platform_env.levels import Level, LevelLike, load_level
from platform_env.notes import report_notes
from platform_env.sim.batch import Batch, Snapshot
from platform_env.sim.options import Options, options_for, widest
from platform_env.sim.records import Array
from platform_env.tuning import load_tuning

if TYPE_CHECKING:
    from platform_env.render import Viewer

RENDER_MODES = ["human", "rgb_array", "ansi"]


class FrameskipError(InputError, TypeError):
    """TorchRL offers every environment `frameskip`, and does without only on Python's own error."""


class Adapter:
    """Owns a batch, its infos and its viewers."""

    _spec: EnvSpec | None = None
    _level_function: LevelFunction | None

    def __init__(self, size: int, render_mode: str | None, arguments: Mapping[str, Any]) -> None:
        self._viewers: dict[int, Viewer] = {}  # first, as Gymnasium 1.2 closes a refused batch
        if render_mode is not None and render_mode not in RENDER_MODES:
            raise unknown("render_mode", render_mode, RENDER_MODES)
        if "frameskip" in arguments:
            raise FrameskipError(
                "unexpected keyword argument 'frameskip'. Did you mean 'frame_skip'?"
            )
        self.render_mode = render_mode
        arguments, self._level_function = dict(arguments), None
        if callable(arguments.get("level")):
            function = arguments.pop("level")
            self._level_function = None if arguments.get("split") == "test" else function
            if not is_procedural(arguments):  # one level, to tell which actions are needed
                arguments["level"] = ask(function, np.random.default_rng(0), False)
        self._config = config = EnvConfig.parse(arguments)
        version = VERSIONS[config.version]
        self._batch = batch = config.make_batch(size, with_progress=version.measures_progress)
        indexed = 0 if self._level_function else len(config.levels)
        self._infos = version.infos(batch, None if config.procedural else indexed)
        if self._level_function:
            batch.level_function = self._next_level
        self._before_step: Snapshot | None = None  # kept only with a level function
        self._reported: set[str] = set()
        self._report_lacks(config)

    @property
    def spec(self) -> EnvSpec | None:
        return self._spec

    @spec.setter
    def spec(self, spec: EnvSpec | None) -> None:
        """Gymnasium sets this. With plain data for Levels and Tunings, it goes to JSON and back."""
        self._spec = spec and dataclasses.replace(spec, kwargs=plain_data(spec.kwargs))

    @property
    def observation_names(self) -> tuple[str, ...]:
        """The name of each value of an observation. Pixels have none."""
        observer = self._batch.observer
        return () if observer.is_pixels else observer.names

    def check_level(self, level: LevelLike) -> Level:
        """The level, loaded. Raises the InputError that `reset` would, and changes nothing."""
        loaded = load_level(level)
        self._batch.check_options(self._loaded({"level": [loaded]}))
        return loaded

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_viewers": {}}

    def _reset(self, envs: Array, options: Any, count: int | None = None) -> None:
        """Each option has one value, or one for each of `count`, which is the batch's size."""
        batch = self._batch
        if options:
            which = envs if count is None else np.arange(len(envs))
            options = self._loaded(options_for(options, which, count or batch.size, batch.settings))
        batch.reset(envs, options)
        self._infos.refresh(envs)

    def _step(self, actions: Any) -> tuple[Array, Array, Array]:
        """`Batch.step`, for a batch that goes on to `_restart` those that have ended."""
        if self._level_function:
            self._before_step = self._batch.snapshot()
        step = self._step_showing_every_frame if self.render_mode == "human" else self._batch.step
        return step(actions)

    def _restart(self, envs: Array, observations: Array) -> None:
        """If the level function fails, the step is undone, since its results never arrive."""
        try:
            self._batch.restart(envs, observations)
        except Exception:
            if self._before_step:
                self._restore(self._before_step)
            raise
        self._infos.refresh(envs)

    def _restore(self, state: Snapshot, envs: Array | None = None) -> None:
        self._batch.restore(state, envs)
        self._infos.refresh(self._batch.everyone)

    def _next_level(self, random: np.random.Generator) -> Level | int:
        assert self._level_function
        level = ask(self._level_function, random, bool(self._config.procedural))
        self._loaded({"level": [level]})
        return level

    def _loaded(self, options: Options) -> Options:
        """With their levels and tunings loaded, and refused if they need more actions."""
        loaded, changes = dict(options), dict[str, Any]()
        if "level" in options and not self._config.procedural:
            loaded["level"] = [
                x if isinstance(x, int | np.integer) else load_level(x) for x in options["level"]
            ]
            changes["level"] = [each for each in loaded["level"] if isinstance(each, Level)]
        if "tuning" in options:
            changes["tuning"] = loaded["tuning"] = list(map(load_tuning, options["tuning"]))
        if "tuning_ranges" in options:
            changes["tuning_ranges"] = widest(options["tuning_ranges"])
        if changes := {key: changes[key] for key in changes if changes[key]}:
            self._report_lacks(EnvConfig.parse(self._config.arguments() | changes))
        return loaded

    def _report_lacks(self, config: EnvConfig) -> None:
        notes = config.version_notes() + config.reward_notes()
        new = [note for note in dict.fromkeys(notes) if note not in self._reported]
        self._reported.update(report_notes(new))

    def _observation_space(self) -> spaces.Box:
        observer = self._batch.observer
        if observer.is_pixels:
            return spaces.Box(0, 255, observer.shape, np.uint8)
        return spaces.Box(*observer.bounds.T.copy(), dtype=np.float32)

    def _action_space(self) -> spaces.Discrete[Any]:
        arguments = self._config.to_dict()
        if self._level_function:
            arguments.pop("level", None)  # which is only its first answer
        return action_space(self._config.actions, arguments)

    def _metadata(self) -> dict[str, Any]:
        fps = self._batch.tunings[0]["fps"]
        shown = 1 if self.render_mode == "human" else self._batch.settings.frame_skip
        return {"render_modes": RENDER_MODES, "render_fps": max(round(fps / shown), 1)}

    def _render(self, env: int) -> Any:
        if self.render_mode is None:
            return None
        if env not in self._viewers:
            from platform_env.render import Viewer  # pygame is slow to import

            self._viewers[env] = Viewer(self.render_mode)
        return self._viewers[env].render(self._batch.scene(env))

    def _step_showing_every_frame(self, actions: Any) -> tuple[Any, Any, Any]:
        """`Batch.step`, with the first environment in the window."""
        total: Any = 0.0
        for _ in range(self._batch.settings.frame_skip):
            observations, rewards, outcomes = self._batch.step(actions, frames=1)
            total = total + rewards
            self._render(0)
        return observations, total, outcomes

    def _close_viewers(self) -> None:
        while self._viewers:
            self._viewers.popitem()[1].close()


def batch_of(env: Any) -> Batch:
    """The batch under one of our environments and its wrappers."""
    inner = getattr(env, "unwrapped", env)
    if not isinstance(inner, Adapter):
        raise InputError(
            "this needs an environment from gym.make, or a native batch from gym.make_vec or "
            f"make_sb3_env, and not {type(inner).__name__}."
        )
    return inner._batch


def stream_from(generator: np.random.Generator) -> np.uint64:
    """The seed of one environment's compiled random numbers."""
    return generator.integers(2**64, dtype=np.uint64)


def streams_from(seeds: Sequence[int | None]) -> list[Any]:
    """As an Env would draw them after `reset(seed=...)`."""
    return [stream_from(np.random.default_rng(seed)) for seed in seeds]
