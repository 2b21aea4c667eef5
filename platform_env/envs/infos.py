"""What `info` holds."""

from functools import lru_cache
from typing import Any

import numpy as np

from platform_env.content_id import content_id
from platform_env.sim.batch import Batch
from platform_env.sim.records import RUNNING, WON, Array
from platform_env.tuning import Tuning

ALL = slice(None)


class StepInfos:
    """The same numeric keys at reset and on every step."""

    def __init__(self, batch: Batch, indexed_levels: int | None) -> None:
        """The first `indexed_levels` are known by their index. With None, all are by their seed."""
        self._batch, self._indexed_levels = batch, indexed_levels
        given = batch.settings.tunings or batch.tunings
        self._tuning_indices = np.array([given.index(tuning) for tuning in batch.tunings])
        # These last for an episode, and are quicker to copy than to gather from the records.
        self._levels, self._tunings = np.zeros((2, batch.size), np.int64)
        self._errors_ms = np.zeros(batch.size)
        self._has_had_tunings = False
        self.refresh(batch.everyone)

    def refresh(self, envs: Array) -> None:
        batch = self._batch
        self._levels[envs] = levels = batch.level_ids[envs]
        if self._indexed_levels is not None and len(given := envs[levels >= self._indexed_levels]):
            self._levels[given] = [batch.level(env).id for env in given.tolist()]
        # A large batch comes here on every step, and most have one tuning and no timing error.
        self._has_had_tunings |= len(batch.tunings) > 1
        if self._has_had_tunings:
            tunings = batch.tuning_ids[envs]
            self._tunings[envs] = self._tuning_indices.take(tunings, mode="clip")
            given = envs[tunings >= len(self._tuning_indices)]
            self._tunings[given] = [_tuning_id(batch.tunings[it]) for it in batch.tuning_ids[given]]
        if batch.has_had_timing_error:
            self._errors_ms[envs] = batch.timing_errors_ms(envs)
        self._first = self.listed(batch.outcomes)[0] if batch.size == 1 else {}

    def single(self, outcome: int) -> dict[str, Any]:
        won = outcome == WON
        progress = 1.0 if won else self._batch.progress_of(0)
        return self._first | {"progress": progress, "is_success": won, "outcome": outcome}

    def listed(self, outcomes: Array, envs: Array | slice = ALL) -> list[dict[str, Any]]:
        columns = self._columns(outcomes)
        rows = zip(*(column[envs].tolist() for column in columns.values()), strict=True)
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
        progress = batch.progress()
        progress[won] = 1
        drawn = zip(batch.settings.tuning_ranges, batch.ranged_values.T.copy(), strict=True)
        return {
            "level": self._levels.copy(),
            "tuning": self._tunings.copy(),
            **{f"tuning_{key}": values for key, values in drawn},
            "timing_error_ms": self._errors_ms.copy(),
            "progress": progress,
            "is_success": won,
            "outcome": outcomes.astype(np.int64),
        }


def masked(infos: dict[str, Any], mask: Array) -> dict[str, Any]:
    return infos | {f"_{key}": mask.copy() for key in infos}


@lru_cache(maxsize=1024)
def _tuning_id(tuning: Tuning) -> int:
    return content_id(tuning)
