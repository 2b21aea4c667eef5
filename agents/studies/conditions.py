"""What all the cells of a study have in common: who plays, how, and how often."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeAlias

from platform_env.agents.agent import Agent
from platform_env.agents.expert import Expert
from platform_env.agents.loading import AgentLike, load_agent
from platform_env.agents.rollouts import MAX_EPISODES
from platform_env.envs.config import EnvConfig, is_procedural, overridden
from platform_env.errors import InputError, unknown
from platform_env.levels import Level
from platform_env.tuning import Tuning
from platform_env.validation import number_within, whole_number

TRAINED = "trained"  # in place of an agent: train one
HUMAN_ERRORS_MS = (36.0, 61.0)
DEFAULT_SEEDS = 3
DEFAULT_STEPS = 6_000_000
MORE_BUDGET = "A larger --budget allows more."
_VIEW = ("version", "observation", "observe_tuning", "picture_size", "frame_skip")

Games: TypeAlias = list[tuple[Level, Tuning]]


@dataclass(frozen=True)
class Conditions:
    agent: Agent | None  # the expert or a fixed one; None to train
    seeds: int  # agents trained for each cell; 0 if a level's cells share one
    steps: int  # the most for one training
    episodes: int
    seed: int
    headline_ms: float
    errors_ms: tuple[float, ...]  # all that are measured, from 0 up
    view: dict[str, Any]  # the environment's arguments, but for level, tuning and error
    budget: float  # times the usual limits on work and memory
    changes: Mapping[str, Mapping[str, Any]]  # the flags' `level_keys` and `tuning_keys`, as made

    @property
    def frame_skip(self) -> int:
        return int(self.view["frame_skip"])

    @property
    def is_expert(self) -> bool:
        return isinstance(self.agent, Expert)

    @property
    def trains(self) -> bool:
        return self.agent is None

    @property
    def shares_agent(self) -> bool:
        return self.trains and not self.seeds

    @property
    def shown_errors_ms(self) -> list[float]:
        """Those in the report's menu. Without error there is nothing to see."""
        return [ms for ms in self.errors_ms if ms or ms == self.headline_ms]

    def config(self, level: Level, tuning: Any, error_ms: Any) -> EnvConfig:
        """The environment, for one tuning and timing error or a list of each."""
        own = {"level": level, "tuning": tuning, "timing_error_ms": error_ms}
        return EnvConfig.parse(self.view | own)

    def to_dict(self) -> dict[str, Any]:
        return {
            "agent": self.agent.name if self.agent else TRAINED,
            "retrain_seeds": self.seeds,
            "steps": self.steps,
            "episodes": self.episodes,
            "seed": self.seed,
            "timing_error_ms": self.headline_ms,
            "frame_skip": self.frame_skip,
            "budget": self.budget,
        }

    @cached_property
    def identity(self) -> dict[str, Any]:
        """Equal for two studies only if their cells may be mixed."""
        agent = self.agent.identity() if self.agent else TRAINED
        return self.to_dict() | self.view | {"agent": agent, "errors_ms": self.errors_ms}

    def check_can_play(self) -> None:
        if self.trains and not all(map(find_spec, ("torch", "stable_baselines3"))):
            raise InputError(
                "training an agent needs torch, which is not installed. Leave out --agent trained, "
                "--steps and --retrain to let the expert play, or install it with: "
                'pip install "platform-env[train]"'
            )

    def who_plays(self) -> str:
        if self.is_expert:
            return (
                "The expert played: a practised player who takes each jump at the first try. "
                "A stumble is a miss that it lives through, and a win after one counts."
            )
        if self.agent:
            return (
                f"The fixed agent '{self.agent.name}' played, so the rates measure its habits as "
                "well as the tuning."
            )
        if self.seeds == 1:
            who = "Each cell had its own agent, from one training seed."
        elif self.seeds:
            who = f"Each cell had its own agents, from {self.seeds} training seeds."
        else:
            who = "One agent for each level played, trained across these tunings and timing errors."
        covered = "the spread between seeds" if self.seeds > 1 else "chance in the episodes only"
        return (
            f"{who} Its rate is the best found by a player who backs off and retries. "
            f"The intervals cover {covered}."
        )


def read_conditions(
    *,
    agent: AgentLike = None,
    retrain: bool = False,
    seeds: int | None = None,
    steps: int | None = None,
    episodes: int = 1000,
    seed: int = 0,
    timing_error_ms: float | None = None,
    budget: float = 1,
    more_errors_ms: Sequence[float] = (),
    _changes: Mapping[str, Mapping[str, Any]] | None = None,
    **arguments: Any,
) -> tuple[Conditions, Games]:
    """Also returns each level, with the tuning that it would be played with."""
    player = _player(agent, retrain, seeds, steps)
    if player:
        player.check_arguments(arguments)
    games, view = _games(player.defaults if player else {}, arguments)
    given = HUMAN_ERRORS_MS[0] if timing_error_ms is None else timing_error_ms
    settings = EnvConfig.parse(view | {"timing_error_ms": [given]}).settings
    headline = settings.timing_errors_ms[0]
    conditions = Conditions(
        player,
        whole_number("seeds", DEFAULT_SEEDS if seeds is None else seeds, 1, 100) if retrain else 0,
        whole_number("steps", DEFAULT_STEPS if steps is None else steps, 1, 1e15),
        whole_number("episodes", episodes, 1, MAX_EPISODES),
        whole_number("seed", seed, 0, 2**63),
        headline,
        tuple(sorted({0.0, headline, *HUMAN_ERRORS_MS, *more_errors_ms})),
        view | {"frame_skip": settings.frame_skip} | ({} if player else {"observe_tuning": True}),
        float(number_within("budget", budget, 0.0025, 1000)),
        _changes or {},
    )
    return conditions, games


def means_training(agent: AgentLike) -> bool:
    """A run folder that happens to have that name is still a run folder."""
    return isinstance(agent, str) and agent == TRAINED and not Path(agent, "run.json").exists()


def _player(agent: AgentLike, retrain: bool, seeds: int | None, steps: int | None) -> Agent | None:
    """None for agents that the study trains."""
    if seeds is not None and not retrain:
        raise InputError("--seeds counts the agents of --retrain. Add that, or use --seed.")
    has_training_flags = retrain or steps is not None
    if agent is None and not has_training_flags:
        return Expert()
    if agent is not None and not means_training(agent):
        if has_training_flags:
            raise InputError(
                "that --agent plays as it is. Leave it out to use --retrain or --steps."
            )
        return load_agent(agent)
    return None


def _games(defaults: Mapping[str, Any], given: Mapping[str, Any]) -> tuple[Games, dict[str, Any]]:
    arguments = overridden(defaults, given)
    if is_procedural(arguments):
        raise InputError("this measures levels of your own, not procedural ones. Give --level.")
    for name in given.keys() - {"level", "tuning", *_VIEW}:
        raise unknown("argument", name, ["level", "tuning", *_VIEW])
    config, games = EnvConfig.parse(arguments), []
    for level in config.levels:
        if not level.has_goal:
            raise InputError(f"{level.name} has no goal to play for. Add a 'G', or give --goal.")
        tuning, *others = config.tunings_of(level)
        if others:
            raise InputError("there are several tunings to start from. Give one --tuning.")
        games.append((level, tuning))
    return games, {key: arguments[key] for key in _VIEW if key in arguments}
