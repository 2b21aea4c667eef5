"""Cells as CSV, one on each row."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.agents.studies.cells import Cell
from platform_env.sim.records import OUTCOMES

FORMULA_STARTS = ("=", "+", "-", "@")
FIELDS = ("verdict", "exact", "mark", "still_learning", "tightest_window", "success_rate")


def write_csv(
    path: Path, labelled: Sequence[tuple[dict[str, Any], Cell]], errors_ms: Sequence[float]
) -> None:
    """Each cell comes with the columns that tell it from the others."""
    rows = [{"level": cell.level} | label | _columns(cell, errors_ms) for label, cell in labelled]
    # Excel reads UTF-8 only after a byte order mark, which plain ASCII is better without.
    encoding = "utf-8" if str(rows).isascii() else "utf-8-sig"
    with files.replacing(path) as draft, draft.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows({key: _inert(value) for key, value in row.items()} for row in rows)


def _columns(cell: Cell, errors_ms: Sequence[float]) -> dict[str, Any]:
    columns = {name: getattr(cell, name) for name in FIELDS}
    columns["interval_low"], columns["interval_high"] = cell.interval or (None, None)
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
    return columns | {"seed_rates": " ".join(map(str, cell.seed_rates)), "reason": cell.reason}


def _inert(value: Any) -> Any:
    """A spreadsheet would run text that starts as a formula does."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value
