"""A check's files: one page that needs nothing else, and the same data as CSV and JSON."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from platform_env.agents.studies.check import findings, rects
from platform_env.agents.studies.check.advice.changes import Change, changed, merged
from platform_env.agents.studies.check.advice.search import Proposal
from platform_env.agents.studies.check.results import Before, CheckedLevel
from platform_env.agents.studies.measurement import Measurement
from platform_env.agents.studies.records import Result, plain
from platform_env.agents.studies.report import scenery, wording, writing
from platform_env.agents.studies.report.spreadsheet import expert_columns
from platform_env.agents.studies.store import Store
from platform_env.levels import Level

MOST_PICTURES = 100  # so that a thousand levels take no more memory, here or in the browser
SHOWN = (  # of a level's fields, whether it is drawn or not
    *("name", "verdict", "reason", "barrier", "success_rate", "interval", "first_try_rate"),
    *("edits", "advice_note", "doubts", "confirmed", "notes", "warnings"),
)


class Picture(NamedTuple):
    level: Level
    measurement: Measurement
    proposals: Sequence[Proposal] = ()


def write_report(store: Store, title: str, result: Result, pictures: Mapping[int, Picture]) -> None:
    """`pictures` go by the index of their level."""
    levels: list[CheckedLevel] = result["levels"]
    sentences = _sentences(result, levels)
    changed_level = sentences[0][1]
    data = {
        "headline": result.settings["timing_error_ms"],
        "target": result.settings["target"],
        "isAgainst": result["gone"] is not None,
        "mostPictures": MOST_PICTURES,
        "sentences": sentences,
        "opening": _neediest(levels, pictures) if changed_level is None else changed_level,
        "levels": [
            _shown(level) | {"drawn": _drawn(level, pictures[index]) if index in pictures else None}
            for index, level in enumerate(levels)
        ],
    }
    rows = [row for level in levels for row in _rows(level)]
    writing.write_files(store, "check", result, rows, "check.html", title, data)


def _sentences(result: Result, levels: Sequence[CheckedLevel]) -> list[tuple[str, int | None]]:
    """The summary, with what changed first. With each goes the level whose places it names."""
    about: dict[str | None, int] = {}
    for index, level in sorted(enumerate(levels), key=lambda each: each[1].success_rate or 0):
        change = level.before.description if level.before else None
        for sentence in (*findings.dangers(level), change):
            about.setdefault(sentence, index)
    first = [] if result["gone"] is None else list(findings.differences(levels, result["gone"]))
    return [(each, about.get(each)) for each in dict.fromkeys([*first, *result.summary])]


def _neediest(levels: Sequence[CheckedLevel], pictures: Mapping[int, Picture]) -> int:
    """A level with advice, or else the lowest rate."""

    def ease(index: int) -> tuple[bool, float]:
        rate = levels[index].success_rate
        return not levels[index].edits, 0.5 if rate is None else rate

    return min(sorted(pictures), key=ease, default=0)


def _drawn(checked: CheckedLevel, picture: Picture) -> dict[str, Any]:
    level, cell, proposals = picture
    places = [rects.centre(change.rect) for each in proposals for change in each.changes]
    places += [place for each in proposals for place in each.route]
    places += [rects.centre(rect) for doubt in checked.doubts for rect in doubt.rects]
    edits = [
        {
            "level": scenery.of_level(changed(level, each.changes), [cell], places),
            "route": each.route,
            "changes": list(map(_outlines, merged(each.changes))),
        }
        for each in proposals
    ]
    whole = scenery.of_level(level, [cell], places)
    return {"level": whole, "cell": writing.drawn_cell(cell), "edits": edits}


def _outlines(change: Change) -> dict[str, Any]:
    is_moved = change.kind == "move_down" and change.adds
    return {
        "before": change.rect,
        "after": change.adds.rect if is_moved and change.adds else change.rect,
    }


def _shown(level: CheckedLevel) -> dict[str, Any]:
    before = level.before
    told = (before and before.description) or ""
    changed_jumps = (
        n for n, jump in enumerate(level.jumps) if f"{wording.jump(jump)} ends" in told
    )
    return {name: plain(level[name]) for name in SHOWN} | {
        "hardest": list(map(writing.named_jump, level.hardest_jumps)),
        "result": findings.result(level),
        "change": findings.change(level),
        "difference": before and (told or level.verdict != "no_route") and _difference(before),
        "opening": next(changed_jumps, None),
        "sections": [vars(each) | {"result": findings.result(each)} for each in level.sections],
    }


def _difference(before: Before) -> str:
    """With its interval, whether it is clear or not."""
    if before.difference is None or before.interval is None:
        return before.description or "There are not two rates to compare."
    numbers = map(wording.points, (before.difference, *before.interval))
    change = "The change is {} points ({} to {})".format(*numbers)
    return (
        f"{before.description} {change}." if before.description else f"{change}: it may be chance."
    )


def _rows(level: CheckedLevel) -> Iterator[dict[str, Any]]:
    """One for the level, and one for each of its sections."""

    def rated(part: Any) -> dict[str, Any]:
        low, high = part.interval or (None, None)
        rate = {"success_rate": part.success_rate, "interval_low": low, "interval_high": high}
        return {"verdict": part.verdict, **rate}

    jump = next(iter(level.hardest_jumps), None)
    edit, before = next(iter(level.edits), None), level.before
    yield {
        "level": level.name,
        "section": None,
        **rated(level),
        **{
            key: getattr(level, key) for key in ("clean_rate", "seconds_to_goal", "tightest_window")
        },
        **{
            f"hardest_jump_{key}": jump and jump[key]
            for key in ("place", "x", "y", "window_frames", "deaths")
        },
        "success_rate_before": before and before.success_rate,
        "edit": edit and edit.description,
        "success_rate_edited": edit and edit.success_rate,
        "reason": level.reason,
        "file": level.file,
        "hardest_jump_cause": jump and next(iter(jump.causes), None),
        **expert_columns(level),
        "doubts": " ".join(f"{doubt.what} {doubt.effect}" for doubt in level.doubts),
        "confirmed": level.confirmed,
    }
    for section in level.sections:
        yield {"level": level.name, "section": section.name, **rated(section)}
