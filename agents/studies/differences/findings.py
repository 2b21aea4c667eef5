"""A comparison's answer, in sentences and tables."""

import math
from collections.abc import Iterator, Sequence

from platform_env.agents.studies.differences.contrasts import SIDES, Contrast, Effect, JumpPair
from platform_env.agents.studies.differences.intervals import Interval, is_clear
from platform_env.agents.studies.measurement import Cell, Jump
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.report.writing import Table
from platform_env.levels import Level

NOTICEABLE_DEATHS = 0.01  # a share of attempts


def findings(
    contrast: Contrast, level: Level, names: tuple[str, str], error_ms: float
) -> Iterator[str]:
    a, b, start = contrast.a, contrast.b, f"On {contrast.level}, "
    sides = list(zip(SIDES, names, (a, b), strict=True))
    rates = f"{wording.result(b)} against {wording.result(a)} at {error_ms:g} ms of timing error"
    change = _change(contrast.difference, contrast.interval)
    if a.verdict == b.verdict == "no_route":
        yield f"{start}there is no clear difference: neither tuning has a route."
    elif "no_route" in (a.verdict, b.verdict) and "measured" in (a.state, b.state):
        (_, barred, lost), (_, name, cell) = sides if a.verdict == "no_route" else sides[::-1]
        rate = f"{wording.rate_and_interval(cell)} at {error_ms:g} ms of timing error"
        yield f"{start}{barred} makes the level {wording.grade(lost)}, and {name} gives {rate}."
    elif contrast.difference is None:
        yield f"{start}the rates can't be compared: {names[1]} gives {rates}."
    elif contrast.is_clear:
        way = "easier" if contrast.difference > 0 else "harder"
        yield f"{start}{names[1]} is {way} than {names[0]}: {rates}, a difference of {change}."
    else:
        yield f"{start}there is no clear difference: {names[1]} gives {rates}, or {change}."
    if row := differing_jump(a, b, contrast.jumps):
        yield _of_differing_jump(row, contrast, names)
    for _, name, cell in sides:
        if cell.state != "measured" or cell.mark:
            yield f"With {name}: {cell.reason}"
    if a.state == b.state == "measured":
        first, second = (f"{_halving(contrast, side)} with {name}" for side, name, _ in sides)
        yield f"The timing error that halves the rate is {first}, and {second}."
    if a.seconds_to_goal and b.seconds_to_goal:
        first, second = (f"{cell.seconds_to_goal:.1f} s with {name}" for _, name, cell in sides)
        yield f"A win takes {first}, and {second}."
    clear = [each for each in contrast.effects if each.interval and is_clear(each.interval)]
    if clear and len(contrast.effects) > 1:
        most = max(clear, key=lambda each: abs(each.difference or 0))
        rate = wording.result(most.cell)
        effect = "the rate" if most.cell.state == "measured" else "the level"
        yield f"The change that does most alone is {change_alone(most)}: it makes {effect} {rate}."
    for side, name, _ in sides:
        if ledges := contrast.only_reached_by[side]:
            where = "; ".join(level.place_name((each["x"], each["y"])) for each in ledges)
            yield f"Only {name} reaches the ledge{'s' * (len(ledges) > 1)} at {where}."


def tables(contrast: Contrast, names: tuple[str, str]) -> Iterator[Table]:
    cells = contrast.a, contrast.b
    first_tries = [cell.first_try_rate for cell in cells]
    errors = sorted({ms for cell in cells if cell.state == "measured" for ms in cell.rates})
    yield Table(
        contrast.level,
        [
            ["", *names],
            ["success", *map(wording.rate_and_interval, cells)],
            *([f"at {ms:g} ms", *(_rate_at(cell, ms) for cell in cells)] for ms in errors),
            ["halves at", *(_halving(contrast, side) for side in SIDES)],
            ["first try", *("–" if r is None else wording.percent(r) for r in first_tries)],
            ["tightest window", *(wording.window(wording.tightest(c), c) for c in cells)],
            ["time to the goal", *(wording.or_dash(c.seconds_to_goal, "{:.1f} s") for c in cells)],
        ],
    )
    if contrast.jumps:
        rows = [list(map(_jump, (row.a, row.b), cells)) for row in contrast.jumps]
        yield Table("Jump by jump: window, and attempts that die", [[*names], *rows], (0, 1))
    if contrast.effects:
        rows = [
            [
                change_alone(each),
                wording.result(each.cell),
                _change(each.difference, each.interval),
            ]
            for each in contrast.effects
        ]
        yield Table(f"Each change alone, on {names[0]}", [["", "success", "difference"], *rows])


def differing_jump(a: Cell, b: Cell, jumps: Sequence[JumpPair]) -> JumpPair | None:
    """The row of `jumps` that differs most: in deaths, or else in its window.

    Where one tuning has no route, it is the other's jump from nearest to where that one stops.
    """
    cells = dict(zip(SIDES, (a, b), strict=True))
    if not jumps or "invalid" in (a.verdict, b.verdict):
        return None
    for cell in cells.values():
        if cell.verdict != "beatable":
            if not (cell.verdict == "no_route" and cell.sights and (stop := cell.sights.furthest)):
                return None
            return min(jumps, key=lambda row: math.dist((row.x, row.y), stop))

    def deaths_apart(row: JumpPair) -> float:
        return abs(row.deaths[0] - row.deaths[1])

    def windows_apart(row: JumpPair) -> float:
        """As a ratio of their times: two frames matter more to a tight window."""
        if not all(row[side] and row[side].window_frames for side in SIDES):
            return 1.0
        seconds = [row[side].window_frames / cells[side].tuning["fps"] for side in SIDES]
        return float(max(seconds) / min(seconds))

    if deaths_apart(row := max(jumps, key=deaths_apart)) >= NOTICEABLE_DEATHS:
        return row
    return row if windows_apart(row := max(jumps, key=windows_apart)) > 1 else None


def _of_differing_jump(row: JumpPair, contrast: Contrast, names: tuple[str, str]) -> str:
    """It goes by its name on the side where it ends more attempts."""
    sides = [jump for jump in (row.a, row.b) if jump]
    parts, subject = [], wording.jump(max(sides, key=lambda jump: jump.deaths or 0))
    for side, name, cell in zip(SIDES, names, (contrast.a, contrast.b), strict=True):
        if jump := row[side]:
            ends = f" and ends {wording.percent(jump.deaths or 0)} of attempts"
            window = wording.window(jump, cell)
            it = "it" if wording.jump(jump) == subject else f"it is the {wording.jump(jump)}, which"
            parts.append(f"with {name} {it} has {window}{ends * (jump.deaths is not None)}")
        else:
            how = (
                "the route does without it" if cell.verdict == "beatable" else "the way ends there"
            )
            parts.append(f"with {name} {how}")
    return f"The {subject} differs most: {'; '.join(parts)}."


def _change(difference: float | None, interval: Interval | None) -> str:
    if difference is None or interval is None:
        return "–"
    return "{} points ({} to {})".format(*map(wording.points, (difference, *interval)))


def change_alone(effect: Effect) -> str:
    before = "set" if effect.a is None else wording.value(effect.a)
    return f"{effect.key} {before} to {wording.value(effect.b)}"


def _halving(contrast: Contrast, side: str) -> str:
    if getattr(contrast, side).state != "measured":
        return "–"
    error = contrast.halving_error_ms[side]
    return f"over {max(getattr(contrast, side).rates):g} ms" if error is None else f"{error:.0f} ms"


def _rate_at(cell: Cell, ms: float) -> str:
    return wording.percent(cell.rates[ms].success_rate) if cell.state == "measured" else "–"


def _jump(jump: Jump | None, cell: Cell) -> str:
    if jump is None:
        return "–"
    deaths = "" if jump.deaths is None else f", {wording.percent(jump.deaths)}"
    cause = next((f" ({cause})" for cause in jump.causes), "")
    return f"{wording.jump(jump)}: {wording.window(jump, cell)}{deaths}" + cause
