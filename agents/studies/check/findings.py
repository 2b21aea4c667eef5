"""A check in words: its summary, and its table for the terminal."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest
from textwrap import indent
from typing import Any

from platform_env.agents.studies.check.results import NOTABLE_DEATHS, CheckedLevel, Section
from platform_env.agents.studies.conditions import MORE_BUDGET
from platform_env.agents.studies.measurement import Jump
from platform_env.agents.studies.report import wording
from platform_env.agents.studies.report.wording import counted, listed, percent, points, window
from platform_env.expert.blame import IN_WORDS
from platform_env.text import table

NAMES_SHOWN = 5
STEEP_DROP = 0.2  # of the rate, from one level to the next
NOTABLE_HEADROOM = 0.05


def summary(
    levels: Sequence[CheckedLevel], settings: dict[str, Any], gone: Sequence[str] | None
) -> list[str]:
    """`gone` names the levels that only the earlier check has. It is None without one."""
    error_ms, target = settings["timing_error_ms"], settings["target"]
    sentences = list(
        _of_one(levels[0], error_ms) if len(levels) == 1 else _of_game(levels, error_ms)
    )
    if doubted := [level.name for level in levels if level.doubts and level.cause != "tuning"]:
        whose = "That" if len(levels) == 1 else f"The answer for {_names(doubted)}"
        sentences[0] += f" {whose} rests on something that was guessed or left out."
    sentences += _of_confirming(levels)
    if gone is not None:
        sentences[1:1] = differences(levels, gone)
    return sentences if target is None else [*sentences, *_of_advice(levels, target)]


def folded_notes(levels: Sequence[CheckedLevel]) -> list[str]:
    """For the terminal. The guesses that change an answer are beside it, as doubts."""
    warned = grouped_notes([replace(level, notes=level.warnings) for level in levels])
    count = len({note for level in levels for note in level.notes if note not in level.warnings})
    folded = f"The report and `show` have {counted(count, 'note')} on how the levels were read."
    return warned + [folded] * bool(count)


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
    if level.verdict == level.before.verdict == "no_route":
        return "–"
    difference = level.before.difference
    return ("–" if difference is None else points(difference)) + "*" * bool(
        level.before.description
    )


def as_text(levels: Sequence[CheckedLevel], is_against: bool) -> str:
    words = ["level", "verdict", "success", *["change"] * is_against, "first try", "hardest jumps"]
    rows = [[*words, "window", "deaths", "mostly"]]
    for level in levels:
        own: list[tuple[str, str, CheckedLevel | Section]] = [
            (level.name, level.verdict, level),
            *((f"  {s.name}", s.verdict, s) for s in level.sections),
        ]
        has_doubt = level.verdict == "beatable" and bool(level.doubts)
        for part, jump in zip_longest(own, level.hardest_jumps):
            name, verdict, rated = part or ("", "", None)
            rate = result(rated) if rated and verdict == "beatable" else ""
            changed = [change(level) if rated is level else ""] * is_against
            verdict += ", in doubt" * (rated is level and has_doubt)
            first_try = level.first_try_rate if rate and rated is level else None
            shown = "" if first_try is None else percent(first_try)
            rows.append([name, verdict, rate, *changed, shown, *_jump_columns(jump)])
    key = "\nThe change is in percentage points. A star marks one that is more than chance."
    parts = [table(rows, left=len(words)) + key * is_against, *filter(None, map(_details, levels))]
    return "\n\n".join(parts)


def as_line(level: CheckedLevel) -> str:
    outcome = "crash" if level.mark == "crash" else result(level)
    return f"{level.name}: {outcome}" + ", in doubt" * bool(level.doubts)


def advice(levels: Sequence[CheckedLevel]) -> Iterator[str]:
    """A paragraph for each level that has any."""
    for level in levels:
        lines = [f"{level.name}: {level.advice_note}"] if level.advice_note else []
        for number, edit in enumerate(level.edits):
            if number:
                lines.append(f"Or, for {percent(edit.success_rate)}:")
            else:
                short = "" if edit.reaches_target else ", which is the nearest found to the target"
                lines.append(f"To bring {level.name} to {percent(edit.success_rate)}{short}:")
            lines += [f"  {change['description']}" for change in edit.changes]
            lines.append(f"  The edited level is {edit.level}.")
        if lines:
            yield "\n".join(lines)


def _jump_columns(jump: Jump | None) -> list[str]:
    if jump is None:
        return ["", "", "", ""]
    deaths = "–" if jump.deaths is None else percent(jump.deaths)
    return [wording.jump(jump), window(jump), deaths, next(iter(jump.causes), "")]


def _details(level: CheckedLevel) -> str:
    return "\n".join([*_remarks(level), *(indent(str(doubt), "  ") for doubt in level.doubts)])


def _remarks(level: CheckedLevel) -> Iterator[str]:
    if level.verdict != "beatable" or level.success_rate is None:
        is_cut_short = level.cause == "budget" or level.mark == "no_plan"
        reason = level.reason.removeprefix(f"{level.name}: ")
        reason += " Give it with --tuning, or in a recipe." * (level.cause == "tuning")
        yield f"{level.name}: {reason}" + f" {MORE_BUDGET}" * is_cut_short
        return
    for cause, share in level.causes.items():
        if cause in ("trapped", "out_of_time") and share >= NOTABLE_DEATHS:
            yield f"{level.name}: in {percent(share)} of attempts the expert {IN_WORDS[cause]}."
    for jump in level.hardest_jumps:
        if jump.traps >= NOTABLE_DEATHS:
            yield f"{level.name}: The {wording.jump(jump)} traps {percent(jump.traps)} of attempts."
    if any(plan.headroom >= NOTABLE_HEADROOM for plan in level.plans.values()):
        yield f"{level.name}: The interval reaches high because the expert may miss a safer way."
    if level.doubts:
        yield f"{level.name}: Its rate rests on something that was guessed or left out."


def _of_one(level: CheckedLevel, error_ms: float) -> Iterator[str]:
    if level.verdict == "no_route":
        yield f"{level.name} has no route. The first thing in the way is {level.barrier}."
    elif level.verdict != "beatable":
        yield f"Whether {level.name} can be beaten is unknown."
    elif level.success_rate is None:
        yield f"{level.name} can be beaten, but the expert found no plan for it."
    else:
        yield f"{level.name} can be beaten, and {_wins(level, error_ms)}."
        yield from dangers(level)


def _of_game(levels: Sequence[CheckedLevel], error_ms: float) -> Iterator[str]:
    beatable = [level for level in levels if level.verdict == "beatable"]
    count = f"{len(beatable):,} of {counted(len(levels), 'level')}"
    if len(beatable) == len(levels):
        count = "Both levels" if len(levels) == 2 else f"All {len(levels):,} levels"
    answer = f"{count} can be beaten."
    if not beatable and any(level.verdict == "unknown" for level in levels):
        answer = "No level is known to be beatable."
    rated = [level for level in beatable if level.success_rate is not None]
    hardest = min(rated, key=lambda level: level.success_rate or 0, default=None)
    if hardest and hardest.success_rate == 1:
        those = "those" + " with a rate" * (len(rated) < len(beatable))
        yield f"{answer} Every attempt at {those} wins at {error_ms:g} ms of timing error."
    elif hardest:
        which = "of those " * (len(beatable) < len(levels))
        yield f"{answer} The hardest {which}is {hardest.name}, where {_wins(hardest, error_ms)}."
        yield from dangers(hardest)
    else:
        yield answer
    for verdict, words in (
        ("no_route", "There is no route through {}."),
        ("unknown", "Whether {} can be beaten is unknown."),
        ("invalid", "{} could not be checked."),
    ):
        if names := [level.name for level in levels if level.verdict == verdict]:
            yield words.format(_names(names))
    if names := [level.name for level in beatable if level.success_rate is None]:
        yield f"The expert found no plan for {_names(names)}, so there is no rate."
    drops = [((a.success_rate or 0) - (b.success_rate or 0), a, b) for a, b in pairwise(rated)]
    if len(drops) > 1 and (steepest := max(drops, key=lambda each: each[0]))[0] >= STEEP_DROP:
        ends = (f"{level.name} ({percent(level.success_rate or 0)})" for level in steepest[1:])
        yield "Difficulty rises most sharply from {} to {}.".format(*ends)


def _of_confirming(levels: Sequence[CheckedLevel]) -> Iterator[str]:
    if won := [level.name for level in levels if level.confirmed]:
        yield f"Confirmed in Godot, where the route wins: {_names(won)}."
    if lost := [level.name for level in levels if level.confirmed is False]:
        yield (
            f"Not confirmed: {_names(lost)}. The route lost in Godot, so the level may differ from "
            "ours, or only drift from it by some pixels."
        )


def _wins(level: CheckedLevel, error_ms: float) -> str:
    return f"{percent(level.success_rate or 0)} of attempts win at {error_ms:g} ms of timing error"


def dangers(level: CheckedLevel) -> Iterator[str]:
    jump = max(level.jumps, key=lambda jump: jump.deaths or 0, default=None)
    if jump and jump.deaths:
        yield (
            f"The deadliest jump in {level.name} is the {wording.jump(jump)}, which ends "
            f"{percent(jump.deaths)} of attempts.{_how(jump)}"
        )
    if (share := level.deaths_at_no_jump) >= NOTABLE_DEATHS:
        yield f"In {level.name}, deaths at no jump end {percent(share)} of attempts."
    for danger in level.first_try_places[:1]:
        yield (
            f"A newcomer wins about {percent(level.first_try_rate or 0)} of first tries at "
            f"{level.name}, and is likeliest to lapse at the {danger.cause} at {danger.place}."
        )


def _how(jump: Jump) -> str:
    lost = sum(jump.causes.values())
    parts = [f"{IN_WORDS[cause]} ({percent(share / lost)})" for cause, share in jump.causes.items()]
    return f" In those, the expert {listed(parts, 'or')}." if parts else ""


def differences(levels: Sequence[CheckedLevel], gone: Sequence[str]) -> Iterator[str]:
    """What got harder comes first, and the largest change before the others."""
    changed = [level.before for level in levels if level.before and level.before.description]
    changed.sort(key=lambda each: ((each.difference or 0) > 0, -abs(each.difference or 0)))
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
    under = [level for level in levels if level.needs_advice(target)]
    fixed = [level.name for level in under if any(edit.reaches_target for edit in level.edits)]
    goal = f"the target of {percent(target)}"
    if fixed:
        yield f"Edits bring {_names(fixed)} up to {goal}."
    if stuck := [level.name for level in under if level.name not in fixed]:
        yield f"No edit was found that brings {_names(stuck)} up to {goal}."
    unrated = [level for level in levels if level.success_rate is None and level not in under]
    if names := [level.name for level in unrated if level.verdict != "invalid"]:
        yield f"Without a rate, there is no advice for {_names(names)}."
    if not (under or unrated):
        yield f"Nothing needs to change to reach {goal}."


def _names(names: Sequence[str]) -> str:
    more = len(names) - NAMES_SHOWN
    return listed(names if more < 2 else [*names[:NAMES_SHOWN], f"{more:,} more"])
