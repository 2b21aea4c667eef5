"""A check's files: one page that needs nothing else, and the same data as CSV and JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from platform_env.agents.studies.check import findings, rects
from platform_env.agents.studies.check.advice.changes import Change, changed, merged
from platform_env.agents.studies.check.advice.search import Proposal
from platform_env.agents.studies.check.results import CheckedLevel
from platform_env.agents.studies.measurement import Measurement
from platform_env.agents.studies.records import Result, plain
from platform_env.agents.studies.report import scenery, writing
from platform_env.agents.studies.report.spreadsheet import expert_columns
from platform_env.agents.studies.store import Store
from platform_env.levels import Level

MOST_PICTURES = 100  # so that a thousand levels take no more memory, here or in the browser


class Picture(NamedTuple):
    level: Level
    measurement: Measurement
    proposals: Sequence[Proposal] = ()


def write_report(store: Store, title: str, result: Result, pictures: Mapping[int, Picture]) -> None:
    """`pictures` go by the index of their level."""
    levels: list[CheckedLevel] = result["levels"]
    data = {
        "headline": result.settings["timing_error_ms"],
        "target": result.settings["target"],
        "isAgainst": result["gone"] is not None,
        "mostPictures": MOST_PICTURES,
        "levels": [
            _shown(level) | {"drawn": _drawn(*pictures[index]) if index in pictures else None}
            for index, level in enumerate(levels)
        ],
    }
    rows = [row for level in levels for row in _rows(level)]
    writing.write_files(store, "check", result, rows, "check.html", title, data)


def _drawn(level: Level, cell: Measurement, proposals: Sequence[Proposal]) -> dict[str, Any]:
    places = [rects.centre(change.rect) for each in proposals for change in each.changes]
    places += [place for each in proposals for place in each.route]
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
    return replace(level, plans={}, content=None).to_dict() | {
        "jumps": plain(level.hardest_jumps),
        "result": findings.result(level),
        "change": findings.change(level),
        "sections": [vars(each) | {"result": findings.result(each)} for each in level.sections],
    }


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
    }
    for section in level.sections:
        yield {"level": level.name, "section": section.name, **rated(section)}
