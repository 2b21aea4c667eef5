"""What the number at the end of an id decides. This is the default, which v0.py departs from."""

import dataclasses
from typing import Any

import numpy as np

from platform_env.envs.infos import StepInfos
from platform_env.envs.needs import Needs
from platform_env.errors import InputError
from platform_env.sim.actions import ACTION_COUNTS
from platform_env.sim.batch import Batch
from platform_env.sim.settings import Settings


class Version:
    default_reward = "shaped"
    most_actions = ACTION_COUNTS[-1]
    measures_progress = True  # for `info`, even when the reward is sparse
    knows_jump = True  # the way to a given level's goal rises and crosses only as the tuning can

    def settings(self, settings: Settings) -> Settings:
        return dataclasses.replace(settings, shows_mechanics=True, keeps_levels=False)

    def action_count(self, given: Any, needs: Needs) -> int:
        if given is None:
            return needs.actions
        if not isinstance(given, int | np.integer) or given not in ACTION_COUNTS:
            raise InputError(
                f"actions must be 6, 18 (with up and down) or 36 (with a dash too), not {given!r}."
            )
        if given < needs.actions:
            raise InputError(
                f"the environment has {given} actions, but needs {needs.actions} for "
                f"{needs.buttons}. Make it with actions={needs.actions}."
            )
        return int(given)

    def infos(self, batch: Batch, indexed_levels: int | None) -> Any:
        """An object with the methods of StepInfos."""
        return StepInfos(batch, indexed_levels)

    def notes(self, needs: Needs) -> list[str]:
        """What it lacks for these needs."""
        return []
