"""The user's own agent: a function of one observation, or a model that predicts for a batch."""

import inspect
import uuid
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from platform_env.agents.agent import Agent
from platform_env.agents.frame_stack import FrameStack, Shape
from platform_env.agents.rollouts import Chooser
from platform_env.envs.action_space import arguments_of
from platform_env.envs.config import EnvConfig, is_procedural, overridden
from platform_env.errors import InputError
from platform_env.sim.batch import Batch
from platform_env.sim.observations.observer import Observer
from platform_env.sim.records import Array


class OwnFunction(Agent):
    is_random = None
    is_portable = False  # another process could not import the user's function

    def __init__(self, agent: Any) -> None:
        self.name, self._agent = getattr(agent, "__name__", type(agent).__name__), agent

    def identity(self) -> str:
        return uuid.uuid4().hex  # there is no telling whether the user's code has changed

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        def choose(seen: Array, _: Array) -> Array:
            actions = np.array([self._agent(observation) for observation in seen])
            if actions.ndim > 1:
                raise InputError(
                    "a function is given one observation and returns one action, but "
                    f"{self.name} returned an array of shape {actions.shape[1:]}. For a batched "
                    "policy, give an object whose predict(observations) returns their actions."
                )
            return actions

        return choose


class OwnModel(OwnFunction):
    """Anything with `predict`. One with spaces, as SB3's have, was made for some environment."""

    def __init__(self, model: Any, sample: bool) -> None:
        super().__init__(model)
        self._sample = sample
        self._shape: Shape | None = getattr(getattr(model, "observation_space", 0), "shape", None)
        self._frame_shape: Shape | None = None  # of one observation of its own environment
        if stored := arguments_of(getattr(model, "env", None)) or arguments_of(model):
            has_levels = "level" in stored or is_procedural(stored)
            own = EnvConfig.parse(stored).held_out()
            left_out = ("actions",) if has_levels else ("actions", "level")
            self.defaults = {k: value for k, value in own.arguments().items() if k not in left_out}
            self._frame_shape = Observer(own.settings).shape

    def check_arguments(self, given: Mapping[str, Any]) -> None:
        arguments = overridden(self.defaults, given)
        if self._shape and "frame_skip" not in arguments:
            raise InputError(
                "this model doesn't say which environment it was made for. Give the frame_skip "
                "that it was trained with (4 unless you chose another), and that environment's "
                "other arguments."
            )
        if self.defaults and not ("level" in arguments or is_procedural(arguments)):
            raise InputError("this model's levels came from a function. Give a level, or a list.")

    def adapt(self, config: EnvConfig) -> EnvConfig:
        actions = getattr(getattr(self._agent, "action_space", None), "n", None)
        if not (self._shape and actions):
            return config
        is_pixels = config.settings.observation == "pixels"
        guessed = Observer(config.settings).shape if is_pixels else self._shape[-1:]
        return config.for_model(self._frame_shape or guessed, int(actions))

    def chooser(self, batch: Batch, random: np.random.Generator) -> Chooser:
        shape = batch.observer.shape
        stack = FrameStack.between(shape, self._shape or shape)
        if stack is None or self._frame_shape not in (None, shape):
            raise InputError(
                f"the model takes observations of shape {self._shape}, but the environment's are "
                f"{shape}. Give the observation and observe_tuning that it was trained with."
            )
        predict = _Predictor(self._agent.predict, deterministic=not self._sample)
        normaliser = getattr(self._agent, "get_vec_normalize_env", lambda: None)()
        if normaliser is None:
            return lambda seen, envs: predict(stack(seen, envs), envs)
        if normaliser.observation_space.shape == shape:  # it is under any stack
            return lambda seen, envs: predict(stack(normaliser.normalize_obs(seen), envs), envs)
        return lambda seen, envs: predict(normaliser.normalize_obs(stack(seen, envs)), envs)


class _Predictor:
    """Calls a model's `predict` through one batch of episodes, and carries its memory, if any."""

    def __init__(self, predict: Callable[..., Any], *, deterministic: bool) -> None:
        parameters = inspect.signature(predict).parameters
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        is_told = takes_any or "deterministic" in parameters
        self._predict, self._keywords = predict, {"deterministic": deterministic} if is_told else {}
        self._takes_state = "state" in parameters
        self._state: Any = None
        self._observations = np.empty(0)  # the last of every episode

    def __call__(self, observations: Array, envs: Array) -> Array:
        if self._state is None:
            answer = self._predict(observations, **self._keywords)
            actions, state = (*answer, None)[:2] if isinstance(answer, tuple) else (answer, None)
            if state is not None and self._takes_state:
                self._state, self._observations = state, observations.copy()
            return np.asarray(actions)
        # Only the model knows its state's layout, so episodes that have ended keep their rows.
        self._observations[envs] = observations
        starts = np.zeros(len(self._observations), bool)
        actions, self._state = self._predict(
            self._observations.copy(), state=self._state, episode_start=starts, **self._keywords
        )
        return np.asarray(actions)[envs]
