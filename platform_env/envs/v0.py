"""All that makes version 0 of the environment differ. It is released, and never changes."""

import dataclasses
from typing import Any

import numpy as np

from platform_env.envs.infos import ALL, masked
from platform_env.envs.needs import OBJECTS, Needs
from platform_env.envs.v1 import Version
from platform_env.errors import InputError
from platform_env.sim.actions import ACTION_COUNT
from platform_env.sim.batch import Batch
from platform_env.sim.records import OUTCOMES, RUNNING, WON, Array
from platform_env.sim.settings import Settings


class Version0(Version):
    """Six actions, a sparse reward, the first part of each observation, and few infos."""

    default_reward = "sparse"
    most_actions = ACTION_COUNT
    measures_progress = False
    knows_jump = False

    def settings(self, settings: Settings) -> Settings:
        return dataclasses.replace(settings, shows_mechanics=False, keeps_levels=True)

    def action_count(self, given: Any, needs: Needs) -> int:
        if given not in (None, ACTION_COUNT):
            raise InputError("version 0 has six actions. For more, use PlatformEnv-v1 (version=1).")
        return ACTION_COUNT

    def infos(self, batch: Batch, indexed_levels: int | None) -> "EndingInfos":
        return EndingInfos(batch)

    def notes(self, needs: Needs) -> list[str]:
        unseen = " or ".join(needs.names(OBJECTS))
        lacks = [f"has no buttons for {needs.buttons}"] if needs.buttons else []
        lacks += [f"shows an agent nothing of {unseen}"] if unseen else []
        note = (
            f"Version 0 of the environment {', and '.join(lacks)}. Use PlatformEnv-v1 (version=1), "
            "and an agent that was trained on it."
        )
        return [note] if lacks else []


class EndingInfos:
    """Nothing until an episode's last step."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def refresh(self, envs: Array) -> None:
        """Call when these environments have begun other episodes."""

    def single(self, outcome: int) -> dict[str, Any]:
        """For a batch of one that only `reset` restarts."""
        return {} if outcome == RUNNING else self._ending(0, outcome)

    def listed(self, outcomes: Array, envs: Array | slice = ALL) -> list[dict[str, Any]]:
        envs, outcomes = self._batch.everyone[envs], outcomes[envs]
        infos: list[dict[str, Any]] = [{} for _ in range(len(outcomes))]
        for row in np.flatnonzero(outcomes != RUNNING).tolist():
            infos[row] = self._ending(envs[row], int(outcomes[row]))
        return infos

    def arrays(self, outcomes: Array, *, only_ended: bool = False) -> dict[str, Any]:
        """As a VectorEnv gives them, each with its mask."""
        batch = self._batch
        if not len(batch.ended):
            return {}
        ended, levels = outcomes != RUNNING, np.zeros(batch.size, np.int64)
        levels[batch.ended] = batch.level_ids[batch.ended]
        infos: dict[str, Any] = {
            "is_success": outcomes == WON,
            "outcome": outcomes,
            "level": levels,
        }
        if ranges := batch.settings.tuning_ranges:
            drawn = dict(zip(ranges, batch.ranged_values.T.copy(), strict=True))
            infos["tuning"] = masked(drawn, ended)
        return masked(infos, ended)

    def at_reset(self) -> dict[str, Any]:
        return {}

    def _ending(self, env: int, outcome: int) -> dict[str, Any]:
        batch = self._batch
        info = {
            "is_success": outcome == WON,
            "outcome": OUTCOMES[outcome],
            "level": int(batch.level_ids[env]),
        }
        return info | {"tuning": batch.drawn_values(env)} if batch.settings.tuning_ranges else info
