"""Deciding how to train: the environment, the settings, the first weights and the guide."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from platform_env import files
from platform_env.agents.agent import check_observation, load_run, playing_defaults
from platform_env.agents.policy import Features, Policy
from platform_env.agents.rollouts import Purpose, seeded
from platform_env.agents.runs import Check, Run
from platform_env.agents.training.features import choose_features
from platform_env.agents.training.guide import Demonstrations, Guide, find_routes
from platform_env.agents.training.settings import TrainingSettings, load_settings
from platform_env.envs.arguments import (
    is_procedural,
    make_batch,
    overridden,
    resolved,
    to_plain_data,
    warn_of_caveats,
)
from platform_env.errors import InputError
from platform_env.levels import Level


@dataclass(frozen=True)
class Plan:
    arguments: dict[str, Any]  # the environment's, resolved
    settings: TrainingSettings
    seed: int
    learner_seed: int
    start: Policy | Features  # weights to go on from, or only what a new network is fed
    guide: Guide | None
    curve: list[Check]  # of the run that is resumed

    @property
    def name(self) -> str:
        levels: list[Level] = self.arguments.get("level", [])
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
    parent = resumed or (None if start_from is None else load_run(start_from))
    defaults = {} if parent is None else playing_defaults(start_from, parent)
    if resumed:
        defaults = resumed.environment
        seed, guide, settings = _resumed_choices(resumed, seed, guide, settings)
    arguments = overridden(defaults, given)
    if settings is None:
        settings = "procedural" if is_procedural(arguments) else "default"
    chosen = load_settings(settings)
    arguments, routes = _prepare(arguments, solver_seconds, guide=guide)
    if resumed and to_plain_data(arguments) != to_plain_data(resumed.environment):
        raise InputError("--resume keeps the run's level and tuning. To change them, use --from.")
    if parent:
        check_observation(
            str(start_from), parent.policy, parent.environment, make_batch(1, arguments)
        )

    curve = resumed.curve if resumed else []
    random = np.random.default_rng(seeded(seed, Purpose.TRAINING).spawn(len(curve) + 1)[-1])
    return Plan(
        arguments,
        chosen,
        seed,
        int(random.integers(2**31)),
        parent.policy if parent else choose_features(arguments, random),
        Guide(routes, chosen.guided_share, random) if routes else None,
        curve,
    )


def _resumed_choices(run: Run, seed: int, guide: bool, settings: Any) -> tuple[int, bool, Any]:
    with files.undamaged("run"):
        own_seed, own_guide, own = (run.training[key] for key in ("seed", "guide", "settings"))
    for flag, differs in {
        "--seed": seed not in (0, own_seed),
        "--no-guide": own_guide and not guide,
        "--settings": settings is not None and load_settings(settings) != load_settings(own),
    }.items():
        if differs:
            raise InputError(f"--resume keeps the run's own choices. For {flag}, use --from.")
    return own_seed, own_guide, own


def _prepare(
    given: Mapping[str, Any], solver_seconds: float, *, guide: bool
) -> tuple[dict[str, Any], Demonstrations]:
    """The environment's arguments with training's defaults, and the guide's routes."""
    arguments = resolved(given)
    levels: list[Level] = arguments.get("level", [])
    for level in levels:
        if not level.has_goal:
            raise InputError(f"{level.name} has no goal to train for. Add a 'G', or give --goal.")
    # On one level the position says it all. On several, the agent has to see the terrain.
    arguments.setdefault("observation", "state" if len(levels) == 1 else "sensors")
    arguments.setdefault("reward", "shaped")
    if arguments["observation"] == "pixels":
        raise InputError("train takes state or sensors. For pixels, use SB3's own CnnPolicy.")
    batch = make_batch(1, arguments)
    warn_of_caveats(arguments)
    arguments |= {
        "frame_skip": batch.settings.frame_skip,
        "observe_tuning": batch.settings.observe_tuning,
    }
    if not guide or is_procedural(arguments):
        return arguments, {}
    routes, skip = find_routes(batch, levels, solver_seconds)
    if skip < arguments["frame_skip"]:
        logging.getLogger("platform_env").warning(
            "No route was found at frame skip %d, so training uses %d.",
            arguments["frame_skip"],
            skip,
        )
    return arguments | {"frame_skip": skip}, routes
