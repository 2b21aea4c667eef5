"""Deciding how to train: the environment, the settings, the first weights and the guide."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from platform_env.agents.loading import load_trained
from platform_env.agents.pictures import PictureFeatures
from platform_env.agents.policy import Features, Policy
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.runs import Check, Run
from platform_env.agents.trained import TrainedAgent
from platform_env.agents.training.features import choose_features, choose_picture_features
from platform_env.agents.training.guide import Demonstrations, Guide, find_routes
from platform_env.agents.training.imitation import can_imitate
from platform_env.agents.training.settings import TrainingSettings, load_settings
from platform_env.agents.training.widening import widened
from platform_env.envs.config import EnvConfig, overridden
from platform_env.errors import InputError
from platform_env.notes import report_notes
from platform_env.sim.observations.observer import Observer

# Weights to go on from, or only what a new network is fed.
Start: TypeAlias = Policy | Features | PictureFeatures


@dataclass(frozen=True)
class Plan:
    config: EnvConfig
    settings: TrainingSettings
    seed: int
    learner_seed: int
    start: Start
    guide: Guide | None
    curve: Sequence[Check] = ()  # of the run that is resumed

    @classmethod
    def of(
        cls,
        config: EnvConfig,
        settings: TrainingSettings,
        routes: Demonstrations,
        seed: int,
        number: int = 0,
        parent: Policy | None = None,
    ) -> "Plan":
        """Each `number` draws other random numbers from the seed."""
        random = np.random.default_rng(seeded(seed, Purpose.TRAINING).spawn(number + 1)[-1])
        learner_seed = int(random.integers(2**31))
        if parent:
            start: Start = widened(parent, config, random)
        elif config.settings.observation == "pixels":
            start = choose_picture_features(config)
        else:
            start = choose_features(config, random, settings.tuning_spread)
        guide = Guide(routes, settings.guided_share, random) if routes else None
        return cls(config, settings, seed, learner_seed, start, guide)

    @property
    def imitates(self) -> bool:
        """Only a new network for vectors does. The expert's pictures would take gigabytes."""
        is_new, wanted = isinstance(self.start, Features), self.settings.imitation_updates > 0
        return is_new and wanted and self.guide is not None and can_imitate(self.config)

    @property
    def name(self) -> str:
        levels = self.config.levels
        return levels[0].name if len(levels) == 1 else "levels" if levels else "procedural"

    def description(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "learner_seed": self.learner_seed,
            "guide": self.guide is not None,
            "settings": self.settings.model_dump(),
        }


def make_plan(
    given: Mapping[str, Any],
    settings: str | os.PathLike[str] | Mapping[str, Any] | None,
    seed: int,
    guide: bool,
    start_from: str | os.PathLike[str] | None,
    resumed: Run | None,
    solver_seconds: float,
) -> Plan:
    """All that can be refused is refused here, before anything is written."""
    parent, defaults = None, {}
    if resumed:
        defaults = resumed.config.arguments()
        parent = TrainedAgent("to resume", resumed.policy, defaults)
        seed, guide, settings = _resumed_choices(resumed, seed, guide, settings)
    elif start_from is not None:
        parent = load_trained(start_from)
        defaults = inherited_arguments(parent)
    config = _training_config(overridden(defaults, given))
    if settings is None:
        settings = "procedural" if config.procedural else "default"
        settings = "pixels" if config.settings.observation == "pixels" else settings
    chosen = load_settings(settings)
    config.make_batch(1)  # which checks the spawns
    if resumed and config != resumed.config:
        raise InputError("--resume keeps the run's level and tuning. To change them, use --from.")
    if parent:
        config = _with_room_for(parent, config)
    report_notes(config.notes() + config.reward_notes())
    config, routes = _with_routes(config, solver_seconds) if guide else (config, {})

    curve = resumed.curve if resumed else []
    plan = Plan.of(config, chosen, routes, seed, len(curve), parent.policy if parent else None)
    return replace(plan, curve=curve)


def inherited_arguments(parent: TrainedAgent) -> dict[str, Any]:
    """What fine-tuning keeps of an agent's environment. It moves on to the default version."""
    return {key: value for key, value in parent.defaults.items() if key != "version"}


def _with_room_for(parent: TrainedAgent, config: EnvConfig) -> EnvConfig:
    """With at least the agent's actions. Its network can gain inputs and actions, but lose none."""
    as_trained = parent.adapt(config)
    parent.check_fits(as_trained.make_batch(1))
    if parent.policy.features.shape > Observer(config.settings).shape:
        raise InputError(f"the agent {parent.name} needs version={as_trained.version}.")
    return config.replace(actions=max(config.actions, parent.policy.action_count))


def _resumed_choices(run: Run, seed: int, guide: bool, settings: Any) -> tuple[int, bool, Any]:
    own_seed, own_guide, own = (run.training[key] for key in ("seed", "guide", "settings"))
    for flag, differs in {
        "--seed": seed not in (0, own_seed),
        "--no-guide": own_guide and not guide,
        "--settings": settings is not None and load_settings(settings) != load_settings(own),
    }.items():
        if differs:
            raise InputError(f"--resume keeps the run's own choices. For {flag}, use --from.")
    return own_seed, own_guide, own


def _training_config(arguments: Mapping[str, Any]) -> EnvConfig:
    """The environment, with training's own defaults."""
    config = EnvConfig.parse({"reward": "shaped", **arguments})
    for level in config.levels:
        if not level.has_goal:
            raise InputError(f"{level.name} has no goal to train for. Add a 'G', or give --goal.")
    # On one level the position says it all. On several, the agent has to see the terrain.
    if "observation" not in arguments and len(config.levels) != 1:
        config = config.replace(observation="sensors")
    # A run keeps its tuning when it is later given another level.
    tunings = {config.tunings_of(level) for level in config.levels}
    if len(tunings) == 1:
        config = config.replace(tuning=tunings.pop(), tuning_ranges=config.settings.tuning_ranges)
    return config


def _with_routes(config: EnvConfig, solver_seconds: float) -> tuple[EnvConfig, Demonstrations]:
    """The guide's routes, and the environment at a frame skip that has them."""
    routes, skip = find_routes(config, solver_seconds)
    if skip < (given := config.settings.frame_skip):
        report_notes([f"No route was found at frame skip {given}, so training uses {skip}."])
    return config.replace(frame_skip=skip), routes
