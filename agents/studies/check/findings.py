"""A check in words: its summary, and its table for the terminal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest
from typing import Any

from platform_env.agents.studies.check.results import CheckedLevel, Section
from platform_env.agents.studies.measurement import Jump
from platform_env.agents.studies.report.wording import counted, listed, percent, points, window
from platform_env.text import table

NAMES_SHOWN = 5
STEEP_DROP = 0.2  # of the rate, from one level to the next


def summary(
    levels: Sequence[CheckedLevel], settings: dict[str, Any], gone: Sequence[str] | None
) -> list[str]:
    """`gone` names the levels that only the earlier check has. It is None without one."""
    error_ms, target = settings["timing_error_ms"], settings["target"]
    sentences = list(
        _of_one(levels[0], error_ms) if len(levels) == 1 else _of_game(levels, error_ms)
    )
    if gone is not None:
        sentences += _differences(levels, gone)
    return sentences if target is None else [*sentences, *_of_advice(levels, target)]


def grouped_notes(levels: Sequence[CheckedLevel]) -> list[str]:
    """Each note once, with the levels that it is about."""
    about, valid = defaultdict(list), sum(level.verdict != "invalid" for level in levels)
    for level in levels:
        for note in level.notes:
            about[note].append(level.name)
    return [
        f"{'every level' if len(names) >= valid > 1 else _names(names)}: {note}"
        for note, names in about.items()
    ]


def result(level: CheckedLevel | Section) -> str:
    """The rate and its interval, or why there is none."""
    if level.verdict != "beatable":
        return level.verdict.replace("_", " ")
    if level.success_rate is None or level.interval is None:
        return "no plan"
    return "{} ({} to {})".format(percent(level.success_rate), *map(percent, level.interval))


def change(level: CheckedLevel) -> str:
    """In points, with a star if it is more than chance."""
    if level.before is None:
        return "new"
    difference = level.before.difference
    return ("–" if difference is None else points(difference)) + "*" * bool(
        level.before.description
    )


def as_text(levels: Sequence[CheckedLevel], is_against: bool) -> str:
    words = ["level", "verdict", "success", *["change"] * is_against, "hardest jumps"]
    rows = [[*words, "window", "deaths"]]
    for level in levels:
        own: list[tuple[str, str, CheckedLevel | Section]] = [
            (level.name, level.verdict, level),
            *((f"  {s.name}", s.verdict, s) for s in level.sections),
        ]
        for part, jump in zip_longest(own, level.hardest_jumps):
            name, verdict, rated = part or ("", "", None)
            rate = result(rated) if rated and verdict == "beatable" else ""
            changed = [change(level) if rated is level else ""] * is_against
            rows.append([name, verdict, rate, *changed, *_jump_columns(jump)])
    parts = [table(rows, left=len(words)), *filter(None, map(_details, levels))]
    return "\n\n".join(parts)


def _jump_columns(jump: Jump | None) -> list[str]:
    if jump is None:
        return ["", "", ""]
    return [jump.place, window(jump), "–" if jump.deaths is None else percent(jump.deaths)]


def _details(level: CheckedLevel) -> str:
    has_rate = level.verdict == "beatable" and level.success_rate is not None
    lines = [] if has_rate else [f"{level.name}: {level.reason}"]
    for number, edit in enumerate(level.edits):
        if number:
            lines.append(f"Or, for {percent(edit.success_rate)}:")
        else:
            short = "" if edit.reaches_target else ", which is the nearest found to the target"
            lines.append(f"To bring {level.name} to {percent(edit.success_rate)}{short}:")
        lines += [f"  {change['description']}" for change in edit.changes]
        lines.append(f"  The edited level is {edit.level}.")
    return "\n".join(lines)


def _of_one(level: CheckedLevel, error_ms: float) -> Iterator[str]:
    if level.verdict == "no_route":
        yield f"{level.name} has no route."
    elif level.verdict != "beatable":
        yield f"Whether {level.name} can be beaten is unknown."
    elif level.success_rate is None:
        yield f"{level.name} can be beaten, but the expert found no plan for it."
    else:
        yield f"{level.name} can be beaten, and {_wins(level, error_ms)}."
        yield from _deadliest(level)


def _of_game(levels: Sequence[CheckedLevel], error_ms: float) -> Iterator[str]:
    beatable = [level for level in levels if level.verdict == "beatable"]
    count = f"{len(beatable):,} of {counted(len(levels), 'level')}"
    if len(beatable) == len(levels):
        count = "Both levels" if len(levels) == 2 else f"All {len(levels):,} levels"
    answer = f"{count} can be beaten."
    rated = [level for level in beatable if level.success_rate is not None]
    hardest = min(rated, key=lambda level: level.success_rate or 0, default=None)
    if hardest and hardest.success_rate == 1:
        yield f"{answer} Every attempt at those wins at {error_ms:g} ms of timing error."
    elif hardest:
        which = "of those " * (len(beatable) < len(levels))
        yield f"{answer} The hardest {which}is {hardest.name}, where {_wins(hardest, error_ms)}."
        yield from _deadliest(hardest)
    else:
        yield answer
    for verdict, words in (
        ("no_route", "There is no route through {}."),
        ("unknown", "Whether {} can be beaten is unknown."),
        ("invalid", "{} could not be checked."),
    ):
        if names := [level.name for level in levels if level.verdict == verdict]:
            yield words.format(_names(names))
    drops = [((a.success_rate or 0) - (b.success_rate or 0), a, b) for a, b in pairwise(rated)]
    if len(drops) > 1 and (steepest := max(drops, key=lambda each: each[0]))[0] >= STEEP_DROP:
        ends = (f"{level.name} ({percent(level.success_rate or 0)})" for level in steepest[1:])
        yield "Difficulty rises most sharply from {} to {}.".format(*ends)


def _wins(level: CheckedLevel, error_ms: float) -> str:
    return f"{percent(level.success_rate or 0)} of attempts win at {error_ms:g} ms of timing error"


def _deadliest(level: CheckedLevel) -> Iterator[str]:
    for jump in level.hardest_jumps[:1]:
        if jump.deaths:
            yield (
                f"The deadliest jump in {level.name} is from {jump.place}, and ends "
                f"{percent(jump.deaths)} of attempts."
            )


def _differences(levels: Sequence[CheckedLevel], gone: Sequence[str]) -> Iterator[str]:
    changed = [level.before for level in levels if level.before and level.before.description]
    changed.sort(key=lambda before: before.difference or 0)
    yield from (before.description or "" for before in changed[:NAMES_SHOWN])
    if len(changed) > NAMES_SHOWN:
        yield f"{counted(len(changed) - NAMES_SHOWN, 'more level')} changed."
    if not changed and any(level.before for level in levels):
        yield "No verdict changed, and no rate by more than chance."
    if new := [level.name for level in levels if not level.before]:
        yield f"New since the earlier check: {_names(new)}."
    if gone:
        yield f"Only in the earlier check: {_names(gone)}."


def _of_advice(levels: Sequence[CheckedLevel], target: float) -> Iterator[str]:
    under = [level for level in levels if level.success_rate is not None and level.is_under(target)]
    fixed = [level.name for level in under if any(edit.reaches_target for edit in level.edits)]
    goal = f"the target of {percent(target)}"
    if fixed:
        yield f"Edits bring {_names(fixed)} up to {goal}."
    if stuck := [level.name for level in under if level.name not in fixed]:
        yield f"No edit was found that brings {_names(stuck)} up to {goal}."
    unrated = [level for level in levels if level.success_rate is None]
    if names := [level.name for level in unrated if level.verdict != "invalid"]:
        yield f"Without a rate, there is no advice for {_names(names)}."
    if not (under or unrated):
        yield f"Nothing needs to change to reach {goal}."


def _names(names: Sequence[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return listed(names if more < 2 else [*names[:NAMES_SHOWN], f"{more:,} more"])
