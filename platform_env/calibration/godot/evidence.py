"""What a play in the game shows about the doubts of its level."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from platform_env.calibration.godot.describing import UNREPEATED, VISITS, about_the_route
from platform_env.calibration.godot.engine import Result
from platform_env.calibration.godot.measuring import Measured
from platform_env.levels import Level
from platform_env.levels.formats.measured import UNDISTURBED, doubt_about
from platform_env.levels.interpret.shapes import gap
from platform_env.levels.model import Rect
from platform_env.solver import doubts
from platform_env.solver.solution import Doubt

LOST = Doubt(
    "Our route lost when it was played in the game.",
    "A script may do something that we didn't measure, or the route may only have drifted.",
    "# play the level yourself, and add to the recipe what the picture lacks",
)
ONLY_THE_RATE = "A route won in the game, so only the rate may depend on it."
MENDED = "In the game, the route needed a jump that ours lacks."
STRAYED_BODIES = 0.5
SWITCH_FRAMES = 3  # by which a thing may come sooner or later than it did
OBSTACLES = ("hazard", "enemy", "solid", "one_way")


def doubts_after(
    win: Result | None, measured: Measured, level: Level, before: Sequence[Doubt]
) -> list[Doubt]:
    """A win settles the verdict. It settles a doubt wholly if the thing was as we simulate it.

    It adds one for each thing near its way that the survey, with the player away, couldn't see.
    """
    if win is None:
        return [LOST, *before]
    strays = dict(_strays(win, measured))
    settled = set(_harmless(win, measured, strays))
    things, findings = measured.survey.things, measured.roles.findings
    exits = {doubt_about(things[n].names, findings[n].doubt) for n in measured.roles.having("goal")}
    kept = []
    for what, each in {each.what: each for each in before}.items():
        is_unchanged = each.success_rate is not None or what in exits  # it may be the wrong exit
        if what not in settled:
            kept.append(each if is_unchanged else replace(each, effect=ONLY_THE_RATE))
    kept += _surprises(win, measured, level, strays, {each.what for each in before})
    return kept + [replace(LOST, what=MENDED, effect=ONLY_THE_RATE)] * win.get("needs_a_jump", 0)


def _surprises(
    win: Result, measured: Measured, level: Level, strays: dict[int, Rect], shown: set[str]
) -> Iterator[Doubt]:
    survey, found = measured.survey, defaultdict[str, list[Rect]](list)
    assumed = {each.what: each for each in level.assumptions}
    for index in (index for index in strays if not measured.roles.findings[index].doubt):
        what = doubt_about(survey.things[index].names, "acts otherwise when the player comes by")
        found[what].append(strays[index])
    foreseen = {visitor["name"] for visitor in survey.result["visitors"]}
    for visitor in win["visitors"]:
        what = doubt_about([visitor["name"]], VISITS)
        if what in assumed or visitor["name"] not in foreseen:  # or else the recipe has settled it
            found[what].append(visitor["rect"])
    for what in (what for what in found if what not in shown and UNDISTURBED in assumed):
        places = (np.array(found[what]) * level.ruler.scale + (*level.ruler.origin, 0, 0)).tolist()
        assumption = assumed[UNDISTURBED]._replace(what=what)
        yield doubts.doubt(level, assumption, ONLY_THE_RATE, list(map(tuple, places)))


def _strays(win: Result, measured: Measured) -> Iterator[tuple[int, Rect]]:
    """The obstacles near the player that weren't where the survey saw them at that time."""
    survey, findings = measured.survey, measured.roles.findings
    tolerance = STRAYED_BODIES * max(survey.body[2:])
    for frame, index, x, y, width, height in win["near"]:
        is_still = len(survey.things[index].changes) == 1
        is_obstacle = findings[index].role in OBSTACLES or not survey.is_ever_live(index)
        if (
            is_obstacle
            and findings[index].role != "goal"
            and (is_still or frame < survey.result["frames"])
        ):
            frames = (max(frame + late, 0) for late in (-SWITCH_FRAMES, 0, SWITCH_FRAMES))
            states = np.array([survey.state(index, each) for each in frames])
            misses = abs(states[:, :4] - (x, y, width, height)).max(axis=1)
            if not (states[:, 4] * (misses < tolerance)).any():
                yield index, (x, y, width, height)


def _harmless(win: Result, measured: Measured, strays: dict[int, Rect]) -> Iterator[str]:
    """The doubts about movers that kept to their tracks, and areas that were passed through."""
    survey, findings = measured.survey, measured.roles.findings
    met = set()
    for frame, index, x, y, width, height in win["near"]:
        left, top = win["path"][frame - 1]
        if gap((left, top, survey.body[2], survey.body[3]), (x, y, width, height)) < 0:
            met.add(index)
    groups: dict[str, list[int]] = defaultdict(list)
    for index, finding in enumerate(findings):
        groups[doubt_about(survey.things[index].names, finding.doubt or UNREPEATED)].append(index)
    for what, group in groups.items():
        finding = findings[group[0]]
        if (finding.role == "enemy" or not finding.doubt) and not strays.keys() & {*group}:
            yield what
        if finding.role == "leave_out" and finding.is_passive and met & {*group}:
            yield what
    yield from about_the_route(survey, measured.player)
