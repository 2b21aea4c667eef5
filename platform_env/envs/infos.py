"""What `info` holds, in each version."""

import hashlib
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from platform_env.envs.config import plain_data
from platform_env.sim.batch import Batch
from platform_env.sim.records import OUTCOMES, RUNNING, WON, Array

FIRST_HASHED = 2**32  # above any index


class EndingInfos:
    """Version 0: nothing until an episode's last step."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch

    def refresh(self) -> None:
        """Call after the batch's `reset` or `restore`."""

    def single(self, outcome: int) -> dict[str, Any]:
        """For a batch of one that only `reset` restarts."""
        return {} if outcome == RUNNING else self._ending(0, outcome)

    def listed(self, outcomes: Array) -> list[dict[str, Any]]:
        infos: list[dict[str, Any]] = [{} for _ in range(len(outcomes))]
        for env in np.flatnonzero(outcomes != RUNNING).tolist():
            infos[env] = self._ending(env, int(outcomes[env]))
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


class StepInfos:
    """Version 1: the same numeric keys at reset and on every step."""

    def __init__(self, batch: Batch, has_level_list: bool) -> None:
        self._batch = batch
        self._listed_levels = len(batch.level_range) if has_level_list else None
        given = batch.settings.tunings or batch.tunings
        self._tuning_indices = np.array([given.index(tuning) for tuning in batch.tunings])
        self.refresh()

    def refresh(self) -> None:
        """Call after the batch's `reset` or `restore`: what `reset` chose holds until the next."""
        batch, listed = self._batch, self._listed_levels
        self._hashed_levels = (listed and _hashed(batch.level_ids, listed, batch.level)) or {}
        self._hashed_tunings = _hashed(
            batch.tuning_ids,
            len(self._tuning_indices),
            lambda env: batch.tunings[batch.tuning_ids[env]],
        )
        self._first = self.listed(batch.outcomes)[0] if batch.size == 1 else {}

    def single(self, outcome: int) -> dict[str, Any]:
        won = outcome == WON
        progress = 1.0 if won else self._batch.progress_of(0)
        return self._first | {"progress": progress, "is_success": won, "outcome": outcome}

    def listed(self, outcomes: Array) -> list[dict[str, Any]]:
        columns = self._columns(outcomes)
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        return [dict(zip(columns, row, strict=True)) for row in rows]

    def arrays(self, outcomes: Array, *, only_ended: bool = False) -> dict[str, Any]:
        columns = self._columns(outcomes)
        if not only_ended:
            return masked(columns, np.ones(len(outcomes), bool))
        running = outcomes == RUNNING
        for column in columns.values():
            column[running] = 0
        return masked(columns, ~running)

    def at_reset(self) -> dict[str, Any]:
        return self.arrays(self._batch.outcomes)

    def _columns(self, outcomes: Array) -> dict[str, Array]:
        batch, won = self._batch, outcomes == WON
        levels = batch.level_ids.copy()
        tunings = self._tuning_indices.take(batch.tuning_ids, mode="clip")
        for numbers, hashed in ((levels, self._hashed_levels), (tunings, self._hashed_tunings)):
            numbers[list(hashed)] = list(hashed.values())
        progress = batch.progress()
        progress[won] = 1
        drawn = zip(batch.settings.tuning_ranges, batch.ranged_values.T.copy(), strict=True)
        return {
            "level": levels,
            "tuning": tunings,
            **{f"tuning_{key}": values for key, values in drawn},
            "timing_error_ms": batch.timing_errors_ms,
            "progress": progress,
            "is_success": won,
            "outcome": outcomes.astype(np.int64),
        }


def masked(infos: dict[str, Any], mask: Array) -> dict[str, Any]:
    return infos | {f"_{key}": mask.copy() for key in infos}


def _hashed(ids: Array, listed: int, find: Callable[[int], Any]) -> dict[int, int]:
    """By environment, a number for each level or tuning that only `reset` has named.

    It follows from the content, so it is the same in every episode, environment and process.
    """
    envs = np.flatnonzero(ids >= listed).tolist()
    numbers = {}
    for each, env in {ids[env]: env for env in envs}.items():
        content = {key: value for key, value in plain_data(find(env)).items() if key != "name"}
        digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode()).digest()
        numbers[each] = FIRST_HASHED + int.from_bytes(digest[:6])
    return {env: numbers[ids[env]] for env in envs}
