"""A check's files: one page that needs nothing else, and the same data as CSV and JSON."""

import heapq
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.agents.studies.check import findings, rects
from platform_env.agents.studies.check.advice.changes import Change, changed, merged
from platform_env.agents.studies.check.measuring import Work
from platform_env.agents.studies.check.results import CheckedLevel
from platform_env.agents.studies.report import scenery, writing
from platform_env.agents.studies.report.spreadsheet import write_rows
from platform_env.agents.studies.store import DATA, PAGE, SHEET
from platform_env.levels import Level

FORMAT = 1
MOST_PICTURES = 100  # so that a thousand levels take no more memory, here or in the browser


class Pictures:
    """What the page draws, for the levels with the lowest rates."""

    def __init__(self) -> None:
        self._kept: list[tuple[float, int, dict[str, Any]]] = []

    def offer(self, index: int, level: Level, work: Work) -> None:
        cell = work.cell
        if not cell or not cell.sights:
            return
        rank = (-(cell.success_rate or 0), -index)
        if len(self._kept) == MOST_PICTURES and rank < self._kept[0][:2]:
            return
        proposals = work.proposals or ()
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
        drawn = {
            "level": scenery.of_level(level, [cell], places),
            "cell": writing.drawn_cell(writing.Entry(cell, "")),
            "edits": edits,
        }
        push = heapq.heappushpop if len(self._kept) == MOST_PICTURES else heapq.heappush
        push(self._kept, (*rank, drawn))

    def by_index(self) -> dict[int, dict[str, Any]]:
        return {-index: drawn for _, index, drawn in self._kept}


def write_report(
    folder: Path,
    title: str,
    result: Mapping[str, Any],
    levels: Sequence[CheckedLevel],
    pictures: Pictures,
) -> None:
    files.write_stored(folder / DATA, "check", FORMAT, result)
    write_rows(folder / SHEET, [row for level in levels for row in _rows(level)])
    settings, drawn = result["settings"], pictures.by_index()
    is_against = result["gone"] is not None
    data = {
        "headline": settings["timing_error_ms"],
        "target": settings["target"],
        "isAgainst": is_against,
        "mostPictures": MOST_PICTURES,
        "levels": [
            _shown(level) | {"drawn": drawn.get(index)} for index, level in enumerate(levels)
        ],
    }
    page, episodes = folder / PAGE, settings["episodes"]
    writing.write_page(
        page, "check.html", title, episodes, data, __package__, summary=result["summary"]
    )


def _outlines(change: Change) -> dict[str, Any]:
    is_moved = change.kind == "move_down" and change.adds
    return {
        "before": change.rect,
        "after": change.adds.rect if is_moved and change.adds else change.rect,
    }


def _shown(level: CheckedLevel) -> dict[str, Any]:
    return level.to_dict() | {
        "jumps": level.hardest_jumps,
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

    jump = next(iter(level.hardest_jumps), {})
    edit, before = next(iter(level.edits), None), level.before
    yield {
        "level": level.name,
        "section": None,
        **rated(level),
        **{
            key: getattr(level, key) for key in ("clean_rate", "seconds_to_goal", "tightest_window")
        },
        **{
            f"hardest_jump_{key}": jump.get(key)
            for key in ("place", "x", "y", "window_frames", "deaths")
        },
        "success_rate_before": before and before.success_rate,
        "edit": edit and edit.description,
        "success_rate_edited": edit and edit.success_rate,
        "reason": level.reason,
        "file": level.file,
    }
    for section in level.sections:
        yield {"level": level.name, "section": section.name, **rated(section)}
