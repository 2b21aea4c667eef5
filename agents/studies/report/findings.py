"""A sweep's answer, in sentences."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from platform_env.agents.studies.axes import Axis, Values, distance
from platform_env.agents.studies.measurement import Cell
from platform_env.agents.studies.report import wording

DEADLY = 0.01  # a share of attempts
MOST_LISTED = 4


def sweep_findings(
    cells: Sequence[Cell], axes: Sequence[Axis], own: Values, error_ms: float
) -> list[str]:
    """For one level's cells at that error. `own` has the values of the user's own tuning."""
    level, error = cells[0].level, f"at {error_ms:g} ms of timing error"
    varied = [axis for axis in reversed(axes) if len(axis.values) > 1] or [axes[-1]]
    if len(grades := set(map(wording.grade, cells))) == 1:
        ranges = [f"{axis.key} {_some(axis, [axis.values])}" for axis in axes]
        sentences = [f"On {level}, {error}, it is {grades.pop()} with {wording.listed(ranges)}."]
    else:
        (held, first), *others = (_along(cells, axis, axes, own) for axis in varied)
        sentences = [f"On {level}{' with ' * bool(held)}{held}, {error}, {first}."]
        sentences += [f"With {held}, {words}." for held, words in others]
    return [*sentences, *_extremes(cells), *_deadliest(cells)]


def most_telling(cells: Sequence[Cell]) -> int:
    """The index of the cell with the deadliest jump, or else of the hardest that has a rate."""

    def interest(index: int) -> tuple[bool, float, float]:
        cell = cells[index]
        deaths = max((jump.deaths or 0 for jump in cell.jumps), default=0)
        return cell.state == "measured", deaths, -(cell.success_rate or 0)

    return max(range(len(cells)), key=interest)


def _along(cells: Sequence[Cell], axis: Axis, axes: Sequence[Axis], own: Values) -> tuple[str, str]:
    """The values held, and how one key changes the game with them.

    They are those nearest the user's own, among those with which the key makes a difference.
    """
    others, lines = [other for other in axes if other is not axis], dict[str, list[Cell]]()
    for cell in cells:
        held = wording.setting({other.key: cell.values[other.key] for other in others})
        lines.setdefault(held, []).append(cell)

    def dullness(held: str) -> tuple[bool, float]:
        line = lines[held]
        return len(set(map(wording.grade, line))) == 1, distance(others, line[0].values, own)

    held, runs = min(lines, key=dullness), dict[str, list[list[float]]]()
    for grade, run in groupby(lines[held], wording.grade):
        runs.setdefault(grade, []).append([cell.values[axis.key] for cell in run])
    parts = [
        f"{grade} with {f'{axis.key} ' * (not number)}{_some(axis, runs[grade])}"
        for number, grade in enumerate(runs)
    ]
    return held, f"it is {wording.listed(parts)}"


def _some(axis: Axis, runs: Sequence[Sequence[float]]) -> str:
    """Runs of neighbouring values of an axis."""
    is_ordered = axis.is_numeric and axis.values == sorted(axis.values)
    ends = [(run[0], run[-1]) for run in runs] if is_ordered else [(v, v) for r in runs for v in r]
    parts = [" to ".join(dict.fromkeys(map(wording.value, pair))) for pair in ends]
    if len(parts) > MOST_LISTED:
        parts[MOST_LISTED - 1 :] = [f"some values up to {wording.value(ends[-1][1])}"]
    return wording.listed(parts, "or")


def _extremes(cells: Sequence[Cell]) -> Iterator[str]:
    measured = [cell for cell in cells if cell.state == "measured"]
    ranked = sorted(measured, key=lambda cell: cell.success_rate or 0)
    if ranked and ranked[0].success_rate != ranked[-1].success_rate:
        hardest, easiest = (
            f"{wording.setting(cell.values)} ({wording.result(cell)})"
            for cell in (ranked[0], ranked[-1])
        )
        yield f"The hardest that has a rate is {hardest}, and the easiest {easiest}."


def _deadliest(cells: Sequence[Cell]) -> Iterator[str]:
    cell = cells[most_telling(cells)]
    jump = max(cell.jumps, key=lambda jump: jump.deaths or 0, default=None)
    if jump and jump.deaths and jump.deaths >= DEADLY:
        yield (
            f"The deadliest is the {wording.jump(jump)}: it ends {wording.percent(jump.deaths)} of "
            f"attempts with {wording.setting(cell.values)}."
        )
