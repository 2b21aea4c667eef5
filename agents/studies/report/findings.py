"""A sweep's answer, in sentences."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from platform_env.agents.studies.axes import Axis
from platform_env.agents.studies.cells import Cell
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.report import wording

HARSH_BELOW, TRIVIAL_FROM = 0.5, 0.95
NOTICEABLE = 0.05  # a change of rate
DEADLY = 0.01  # a share of attempts
KINDS = {
    "impossible": "impossible",
    "harsh": f"harsh (under {HARSH_BELOW:.0%} of attempts win)",
    "testing": "a fair test",
    "trivial": f"trivial ({TRIVIAL_FROM:.0%} or more win)",
    "finer_frame_skip": "beatable only at a finer frame skip",
    "agent_failure": "beatable, but not by the agent",
    "unknown": "unsettled, as the solver's budget ended",
    "invalid": "invalid",
}
MOST_LISTED = 4


def sweep_findings(cells: list[Cell], axes: Sequence[Axis], conditions: Conditions) -> list[str]:
    size, sentences = math.prod(len(axis.values) for axis in axes), []
    for first in range(0, len(cells), size):
        own = cells[first : first + size]
        start = f"On {own[0].level}, at {conditions.headline_ms:g} ms of timing error, "
        sentences.append(start + (_along(own, axes[0]) if len(axes) == 1 else _census(own)))
        if len(axes) > 1:
            sentences += _trends(own, axes)
        sentences += _extremes(own)
        sentences += _deadliest(own)
    return sentences


def _kind(cell: Cell) -> str:
    if cell.state != "measured" or cell.success_rate is None:
        return cell.state
    rate = wording.whole_percent(cell.success_rate) / 100  # as the reader sees it
    if cell.mark or rate < HARSH_BELOW:
        return cell.mark or "harsh"
    return "trivial" if rate >= TRIVIAL_FROM else "testing"


def _along(cells: list[Cell], axis: Axis) -> str:
    """Runs of values that play alike."""
    runs: list[tuple[str, list[str]]] = []
    for cell in cells:
        if not runs or runs[-1][0] != _kind(cell):
            runs.append((_kind(cell), []))
        runs[-1][1].append(wording.value(cell.values[axis.key]))
    if len(runs) > 2 * MOST_LISTED:
        return _census(cells)
    is_ordered = axis.is_numeric and axis.values == sorted(axis.values)
    parts = [
        f"{values[0]} to {values[-1]}" if is_ordered and len(values) > 1 else " or ".join(values)
        for _, values in runs
    ]
    said = (f"{part} is {KINDS[kind]}" for part, (kind, _) in zip(parts, runs, strict=True))
    return f"{axis.key} {'; '.join(said)}."


def _census(cells: list[Cell]) -> str:
    counts = Counter(map(_kind, cells))
    parts = [
        f"{counts[kind]} {'is' if counts[kind] == 1 else 'are'} {words}"
        for kind, words in KINDS.items()
        if counts[kind]
    ]
    return f"of {wording.counted(len(cells), 'tuning')}, {'; '.join(parts)}."


def _trends(cells: list[Cell], axes: Sequence[Axis]) -> Iterator[str]:
    for axis in (axis for axis in axes if len(axis.values) > 1):
        ends = axis.values[0], axis.values[-1]
        first, last = ([c.success_rate for c in cells if c.values[axis.key] == end] for end in ends)
        pairs = [
            (a, b) for a, b in zip(first, last, strict=True) if a is not None and b is not None
        ]
        if pairs:
            before, after = map(fmean, zip(*pairs, strict=True))
            change = "Taking {} from {} to {}".format(axis.key, *map(wording.value, ends))
            effect = "changes little" if abs(after - before) < NOTICEABLE else "makes it easier"
            effect = "makes it harder" if after <= before - NOTICEABLE else effect
            rates = f"{wording.percent(before)} to {wording.percent(after)}"
            yield f"{change} {effect}: {rates} on average, with the impossible counted as 0."


def _extremes(cells: list[Cell]) -> Iterator[str]:
    measured = [cell for cell in cells if cell.state == "measured"]
    ranked = sorted(measured, key=lambda cell: cell.success_rate or 0)
    if ranked and ranked[0].success_rate != ranked[-1].success_rate:
        hardest, easiest = (
            f"{wording.setting(cell.values)} ({wording.result(cell)})"
            for cell in (ranked[0], ranked[-1])
        )
        yield f"The hardest that was measured is {hardest}, and the easiest {easiest}."


def _deadliest(cells: list[Cell]) -> Iterator[str]:
    jumps = [(jump, cell) for cell in cells for jump in cell.jumps if jump["deaths"]]
    jump, cell = max(jumps, key=lambda pair: pair[0]["deaths"], default=({"deaths": 0}, cells[0]))
    if jump["deaths"] >= DEADLY:
        yield (
            f"The deadliest jump is from {wording.place(jump['x'], jump['y'])}: it ends "
            f"{wording.percent(jump['deaths'])} of attempts with {wording.setting(cell.values)}."
        )
