"""From what was seen of a level to its entry in a measured game's file."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from platform_env.calibration.godot.motions import Motion, motions_of
from platform_env.calibration.godot.player import Player
from platform_env.calibration.godot.roles import Finding, Roles
from platform_env.calibration.godot.survey import WATCHED_SECONDS, Survey, Thing
from platform_env.levels.formats.measured import MeasuredLevel, MeasuredThing
from platform_env.levels.interpret import shapes
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.model import Point
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import Units

SAFE_MARGIN = 0.1  # px; Godot keeps a body this far above its floor
DORMANT_ROLES = ("goal", "leave_out", "empty")
TIMING_KEYS = ("track", "period_seconds", "active")
UNREPEATED = f"isn't seen to repeat itself in {WATCHED_SECONDS} s, and is simulated as if it did"
VISITS = "appears while the game runs, and isn't simulated"
PAD_THICKNESS = 1.0  # px, of the spring on ground that launches


def described(survey: Survey, player: Player, roles: Roles, fps: int) -> MeasuredLevel:
    things = [
        part
        for index, finding in enumerate(roles.findings)
        for part in _parts(survey, index, finding, fps)
    ]
    for visitor in survey.result["visitors"]:
        outline = [Shape.rectangle(*visitor["rect"]).points]
        things.append(
            MeasuredThing(names=[visitor["name"]], role="leave_out", shapes=outline, doubt=VISITS)
        )
    remarks = about_the_route(survey, player)
    if survey.result["has_ended"]:
        remarks.append(f"The level ends by itself after {survey.result['frames'] / fps:.0f} s.")
    angle = survey.result["settings"].get("floor_max_angle", math.pi / 4)
    return MeasuredLevel(
        scene=survey.scene,
        tile_size=_tile_size(survey),
        spawn=_spawn(survey, things),
        steepest_slope=round(math.tan(min(abs(angle) + 0.01, 1.5)), 4),
        tuning=dict(_tuning(survey, player.fitted.tuning, roles.findings)),
        error_px=player.fitted.error_px,
        is_rough=player.is_rough,
        foot_radius=round(survey.result["settings"].get("foot_radius", 0.0), 3),
        moves=tuple(player.unexplained),
        remarks=tuple(remarks),
        collect=roles.collect,
        things=things,
    )


def about_the_route(survey: Survey, player: Player) -> list[str]:
    """The doubts about the whole level that a win in the game would settle."""
    doubts = [f"A script fails: {error}" for error in survey.result["errors"]]
    if player.inexact and not player.is_rough:
        doubts.append(f"The tuning isn't always true of {', or '.join(player.inexact)}.")
    return doubts


def _spawn(survey: Survey, things: Sequence[MeasuredThing]) -> Point:
    """A rider is a frame apart from its lift, so it is put on top of that."""
    x, y, width, height = survey.body
    feet = y + height + SAFE_MARGIN
    for lift in (each for each in things if each.track and each.role in ("solid", "one_way")):
        left, top, length, _ = shapes.extent(
            Shape(p).moved(*lift.track[0][1:]) for p in lift.shapes
        )
        if left < x + width and x < left + length and abs(top - feet) < height / 2:
            feet = top
    return round(x + width / 2, 3), round(feet, 3)


def _tuning(survey: Survey, fitted: Tuning, findings: Sequence[Finding]) -> Tuning:
    """With what the engine's settings and the level's enemies add."""
    keys, settings = {}, survey.result["settings"]
    if settings:
        keys["floor_snap"] = min(settings["floor_snap_length"], 100)
        keys["platform_momentum"] = int(settings["keeps_momentum"])
    if stomps := [each.stomp_speed for each in findings if each.stomp_speed]:
        units = Units.of(fitted)
        keys["stomp_speed"] = round(
            min(stomps) / units.fps * units.per_frame_divisor("stomp_speed"), 2
        )
    return Tuning(fitted, **keys)


def _tile_size(survey: Survey) -> float:
    """That of the layer with the most ground, or else about the player's size."""
    counts = Counter[float]()
    for thing in survey.things:
        counts[thing.tile_size] += len(thing.shapes) * (thing.tile_size > 0 and thing.is_blocking)
    side = max(+counts, key=counts.__getitem__, default=0.0)
    return min(max(round(side, 3) or 2.0 ** round(math.log2(max(*survey.body[2:], 1))), 1), 1024)


def _parts(survey: Survey, index: int, finding: Finding, fps: int) -> Iterator[MeasuredThing]:
    thing, doubt = survey.things[index], finding.doubt
    motions = motions_of(survey.states(index), fps)
    if not motions.parts and thing.form == "area" and thing.is_scripted:  # it may be switched on
        motions = motions._replace(parts=[Motion()] * (finding.role in DORMANT_ROLES))
    if finding.role not in ("empty", "leave_out", "pickup") and not doubt:
        if not motions.repeats:
            doubt = UNREPEATED
        elif motions.is_rough:
            doubt = "turns or changes its size, and is simulated as the room that it sweeps"
    keys: dict[str, Any] = {
        key: getattr(finding, key)
        for key in (
            "role",
            "surface_speed",
            "only_hurts",
            "is_by_name",
            "is_shut",
            "name",
            "needs",
            "gives",
            "uses",
        )
    }
    keys |= {"names": list(dict.fromkeys(thing.names)), "path": thing.path, "doubt": doubt}
    keys |= {
        "is_stompable": finding.stomp_speed > 0,
        "may_open": thing.is_blocking and thing.has_own_script,
    }
    for motion in motions.parts[: 1 if finding.role in ("empty", "leave_out") else None]:
        outline = [Shape.rectangle(*motion.rect)] if motion.rect else _outline(thing, motion.offset)
        timing = {key: getattr(motion, key) for key in TIMING_KEYS if getattr(motion, key)}
        part = MeasuredThing(shapes=[shape.points for shape in outline], **keys, **timing)
        if finding.launch and thing.is_blocking:
            yield part
            part = part.model_copy(update={"role": "spring", "shapes": list(map(_pad, outline))})
        yield part.model_copy(update={"launch": finding.launch})


def _outline(thing: Thing, offset: Point) -> list[Shape]:
    """Its rectangles are joined into rows, and then, unless it is one-way, into blocks."""
    rects, others = [], []
    for points in thing.shapes:
        shape = Shape(tuple((x, y) for x, y in points)).moved(*offset).rounded(3)
        rect = shapes.extent([shape])
        if len(points) == 4 and set(Shape.rectangle(*rect).rounded(3).points) == set(shape.points):
            rects.append(rect)
        else:
            others.append(shape)
    rects = shapes.joined(rects)
    if not thing.is_one_way:
        columns = shapes.joined((y, x, height, width) for x, y, width, height in rects)
        rects = [(x, y, width, height) for y, x, height, width in columns]
    return [Shape.rectangle(*rect).rounded(3) for rect in rects] + others


def _pad(shape: Shape) -> tuple[Point, ...]:
    x, y, width, _ = shapes.extent([shape])
    return Shape.rectangle(x, y - PAD_THICKNESS, width, PAD_THICKNESS).points
