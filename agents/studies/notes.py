"""What to bear in mind beside a study's rates."""

from collections.abc import Iterator

from platform_env.agents.studies.cells import Cell, CellSpec
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.store import Store
from platform_env.levels import Level
from platform_env.levels.notes import game_notes
from platform_env.tuning import Tuning


def of_study(conditions: Conditions, store: Store) -> Iterator[str]:
    yield from store.notes
    if store.is_outdated:
        yield (
            f"{store.folder} is from an earlier version, and its cells are shown as they were "
            "measured then. Give a new --out to measure them again"
            + (", by the expert unless you ask for --agent trained." if conditions.trains else ".")
        )
    if not conditions.headline_ms:
        yield "Without timing error every episode is alike, so a rate is all or nothing."


def of_level(
    conditions: Conditions, level: Level, tuning: Tuning, answered: list[tuple[CellSpec, Cell]]
) -> Iterator[str]:
    yield from game_notes(level, tuning)
    yield from _of_cells([cell for _, cell in answered], conditions.steps)
    tunings = [spec.tuning for spec, cell in answered if cell.rates]
    if conditions.agent and tunings:
        yield from conditions.agent.notes(conditions.config(level, tunings, conditions.errors_ms))


def _of_cells(cells: list[Cell], steps: int) -> Iterator[str]:
    if invalid := [cell for cell in cells if cell.verdict == "invalid"]:
        first = wording.setting(invalid[0].values)
        yield f"{first or 'A tuning'} is invalid: {invalid[0].reason}"
    if unproved := sum(cell.verdict == "no_route" and not cell.exact for cell in cells):
        yield (
            f"In {wording.counted(unproved, 'cell')}, impossible is likely but not proved. Each "
            "cell's reason says why."
        )
    for state in ("left_out", "unknown", "no_plan"):
        if unrated := [cell for cell in cells if cell.state == state]:
            count = wording.counted(len(unrated), "cell")
            if state == "left_out":  # its reason names the thing, and what would settle it
                yield f"There is no rate in {count}. {unrated[0].reason}"
            else:
                yield f"There is no rate in {count}: {wording.STATES[state].meaning}."
    if unsettled := sum(cell.still_learning for cell in cells):
        yield (
            f"An agent was still learning after {steps:,} steps, so the rate of "
            f"{wording.counted(unsettled, 'cell')} may be low. --steps allows more."
        )
