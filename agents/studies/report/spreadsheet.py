"""Cells as CSV, one on each row."""

import csv
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.agents.studies.measurement import Cell, Measurement
from platform_env.expert.blame import IN_WORDS
from platform_env.sim.records import OUTCOMES
from platform_env.text import printable

FIELDS = ("verdict", "exact", "mark", "still_learning", "tightest_window", "success_rate")
# Where a formula could start. In many countries Excel splits a row at semicolons.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')


def write_rows(path: Path, rows: Sequence[Mapping[str, Any]]) -> None:
    """The first row's keys are the columns. Excel reads UTF-8 only after a byte order mark."""
    rows = [{key: _inert(value) for key, value in row.items()} for row in rows]
    with files.replacing(path) as draft, draft.open("w", -1, "utf-8-sig", "replace", "") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def cell_columns(cell: Cell, errors_ms: Sequence[float]) -> dict[str, Any]:
    columns = {name: getattr(cell, name) for name in FIELDS}
    columns["interval_low"], columns["interval_high"] = cell.interval or (None, None)
    clean_rates = {"clean_rate": cell.clean_rate}
    for ms in errors_ms:
        rate = cell.rates.get(ms) if cell.state == "measured" else None
        own = {
            "success_rate": rate.success_rate if rate else cell.success_rate,
            "interval_low": rate and rate.interval[0],
            "interval_high": rate and rate.interval[1],
            "seconds_to_goal": rate and rate.seconds_to_goal,
            **{outcome: rate and rate.outcomes[outcome] for outcome in OUTCOMES},
        }
        columns |= {f"{name}_{ms:g}ms": value for name, value in own.items()}
        clean_rates[f"clean_rate_{ms:g}ms"] = rate.clean_rate if rate else cell.clean_rate
    columns |= {"seed_rates": " ".join(map(str, cell.seed_rates)), "reason": cell.reason}
    # New columns go last, since spreadsheets refer to the others by their letters.
    return columns | {"cause": cell.cause} | clean_rates | expert_columns(cell)


def expert_columns(measured: Measurement) -> dict[str, Any]:
    """A newcomer's rate, and the share of the expert's attempts that were lost each way."""
    danger = next(iter(measured.first_try_places), None)
    absent = 0.0 if measured.causes_by_error else None
    return {
        "first_try_rate": measured.first_try_rate,
        "first_try_place": danger and danger.place,
        **{f"lost_{cause}": measured.causes.get(cause, absent) for cause in IN_WORDS},
    }


def _inert(value: Any) -> Any:
    """Text on one line, which a spreadsheet won't run and a terminal won't obey."""
    if not isinstance(value, str):
        return value
    return _FORMULA.sub(r"\1'", re.sub("[\t\n]", " ", printable(value)))
