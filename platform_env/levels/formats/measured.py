"""A game as `measure --godot` saw it: each level's things, with what they were found to do."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from platform_env import files
from platform_env.errors import InputError, unknown
from platform_env.levels import limits
from platform_env.levels.assumptions import Assumption, Reading
from platform_env.levels.formats.godot import bounds
from platform_env.levels.formats.measured_sources import Sources
from platform_env.levels.formats.reader import Reader, SourceFile, interpret
from platform_env.levels.interpret import left_out, shapes
from platform_env.levels.interpret.selection import Rule, Selection, listing
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import Point, Rect
from platform_env.levels.recipe_lines import toml_line
from platform_env.levels.schema import Keys, LevelKeys, PickupKeys, PointKey, TimingKeys
from platform_env.levels.source_map import Element, Labels, Marks, Role, SourceMap
from platform_env.tuning import Tuning

KIND, FORMAT = "measured game", 1
SUFFIX = ".measured.json"
ENDLESS = 50_000.0  # px. A wider floor is a world boundary, and doesn't make the level larger
STILL = ((0.0, 0.0, 0.0), (1.0, 0.0, 0.0))  # an enemy with no track would be made to walk
BASIC_KEYS = ("gravity", "jump_speed", "run_speed")
UNDISTURBED = "Things act as they did while the player was away."  # a play in the game tests it
FLOORS = ("solid", "one_way")
ELEMENT_KEYS = (
    "track",
    "period_seconds",
    "active",
    "surface_speed",
    "launch",
    "name",
    "gives",
    "uses",
    "needs",
)

Outline = Annotated[tuple[PointKey, ...], Field(min_length=1, max_length=limits.CORNERS.most)]


class MeasuredThing(TimingKeys, PickupKeys):
    names: Annotated[list[str], Field(min_length=1)]
    path: str = ""  # of its node
    role: Role
    shapes: Annotated[list[Outline], Field(min_length=1)]  # in the scene's pixels
    launch: PointKey | None = None
    is_stompable: bool = False
    is_by_name: bool = False  # it has no script and did nothing, so its role is a guess
    is_shut: bool = False  # a goal that may never open
    only_hurts: bool = False  # the player outlives one touch
    may_open: bool = False  # ground with a script of its own, which we may not have set off
    doubt: str = ""  # what it does that we don't simulate, to follow its name


class MeasuredLevel(Keys):
    scene: str
    tile_size: Annotated[float, Field(ge=1, le=1024)]
    spawn: PointKey
    steepest_slope: Annotated[float, Field(ge=0)]
    tuning: dict[str, Any]
    error_px: float
    is_rough: bool = False  # no tuning explains the player's run and jump, and this is the nearest
    foot_radius: Annotated[float, Field(ge=0, le=1000)] = 0.0  # px, if the body is round
    time_limit_seconds: Annotated[float, Field(ge=0, le=3600)] = 0.0  # as its scripts were read
    moves: tuple[str, ...] = ()  # of the player, which the tuning lacks
    remarks: tuple[str, ...] = ()  # doubts about the whole level
    collect: str = ""  # the pickups that win it
    things: Annotated[list[MeasuredThing], Field(max_length=limits.OBJECTS.most)]


def doubt_about(names: Sequence[str], doubt: str) -> str:
    """The sentence, which Crab2 and Crab3 share."""
    return f"{names[0].rstrip('0123456789_ ') or names[0]} {doubt}."


def write(path: Path, levels: Mapping[str, MeasuredLevel], sources: Sources | None) -> None:
    plain = {name: level.model_dump(exclude_defaults=True) for name, level in levels.items()}
    known = {"sources": sources.seen_from(path.parent).model_dump()} if sources else {}
    files.write_stored(path, KIND, FORMAT, {"levels": plain, **known})


def read(file: SourceFile, keys: LevelKeys) -> Terrain:
    stored = _stored(file)
    level = _chosen(stored["levels"], keys.level)
    if "sources" in stored:
        scenes = [str(each.get("scene")) for each in stored["levels"].values()]
        Sources.check(stored["sources"]).refuse_edits(file.path.parent, level.scene, scenes)
    area = _area(level)
    things = {_marks(thing): thing for thing in level.things}
    spawn = Element(Marks("outline", own=Labels(("spawn",))), (Shape((level.spawn,), False),))
    elements = [_element(thing, area) for thing in level.things]
    source_map = SourceMap(
        area[2:], level.tile_size, objects=[spawn, *(e for e in elements if e.shapes)]
    )
    source_map.steepest_slope = level.steepest_slope
    source_map.steps_per_tile = bounds.STEPS_PER_TILE

    def measured_roles(found: SourceMap, settled: Collection[Role]) -> dict[Marks, Rule]:
        """A recipe that names another spawn or goal replaces ours. Its other roles add to ours."""
        roles: dict[Marks, Role] = {marks: thing.role for marks, thing in things.items()}
        roles[spawn.marks] = "spawn"
        replaced = {"spawn", "goal"} & set(settled)
        return {
            marks: Rule("empty" if roles[marks] in replaced else roles[marks], marks.own.names[0])
            for marks in found.marks()
        }

    terrain = interpret(source_map.moved(-area[0], -area[1]), keys, measured_roles)
    terrain.tuning = dict(level.tuning)
    terrain.time_limit_seconds = level.time_limit_seconds
    terrain.collect = level.collect if keys.goal is None else ""
    if terrain.tile_size != level.tile_size:
        terrain.tuning["tile_size"] = level.tile_size
    terrain.notes += _notes(level, terrain)
    terrain.assumptions += _assumptions(level, terrain, things, keys)
    terrain.guessed, terrain.is_tuning_guessed, terrain.has_edges = {}, True, False
    return terrain


def _stored(file: SourceFile) -> dict[str, Any]:
    stored = files.read_stored(file.path, KIND, FORMAT)
    levels = stored.get("levels")
    if not (
        isinstance(levels, dict) and levels and all(isinstance(n, dict) for n in levels.values())
    ):
        raise InputError(f"this {KIND} holds no levels. Measure the game again.")
    return stored


READER = Reader(
    "a measured game",
    (".json",),
    lambda file: file.path.name.lower().endswith(SUFFIX),
    read,
    lambda file: list(_stored(file)["levels"]),
)


def _chosen(levels: dict[str, Any], name: str | int | None) -> MeasuredLevel:
    if name is not None and str(name) not in levels:
        raise unknown("level", str(name), levels)
    return MeasuredLevel.check(levels[next(iter(levels)) if name is None else str(name)])


def _marks(thing: MeasuredThing) -> Marks:
    is_spiky = thing.role == "enemy" and not thing.is_stompable
    properties = (("measured", thing.role), *[("stompable", "false")] * is_spiky)
    return Marks("outline", own=Labels(tuple(thing.names), properties, (thing.path,)))


def _outline(thing: MeasuredThing) -> tuple[Shape, ...]:
    return tuple(Shape(points, closed=len(points) > 2) for points in thing.shapes)


def _element(thing: MeasuredThing, area: Rect) -> Element:
    """Only the part of a still thing that lies in the level."""
    parts = _outline(thing)
    if not thing.track and shapes.extent([*parts, Shape.rectangle(*area)]) != area:
        parts = bounds.inside(area, parts)
    element = Element(_marks(thing), parts, label=thing.path)
    element = element._replace(**{key: getattr(thing, key) for key in ELEMENT_KEYS})
    return element._replace(track=thing.track or STILL) if thing.role == "enemy" else element


def _area(level: MeasuredLevel) -> Rect:
    xs, ys = zip(level.spawn, *_corners(level), strict=True)
    tuning = Tuning(level.tuning)
    return bounds.area_around(xs, ys, level.tile_size, (tuning["width"], tuning["height"]))


def _corners(level: MeasuredLevel) -> Iterator[Point]:
    """Of what the level must take in: the ground, wherever it travels, and all that is small."""
    for thing in (thing for thing in level.things if thing.role not in ("empty", "leave_out")):
        x, y, width, height = shapes.extent(_outline(thing))
        is_floor = thing.role in FLOORS
        if max(width, height) <= (ENDLESS if is_floor else bounds.WIDEST_TILES * level.tile_size):
            stops = [(dx, dy) for _, dx, dy in thing.track if is_floor and not thing.doubt]
            for dx, dy in stops or [(0, 0)]:
                yield from ((x + dx, y + dy), (x + dx + width, y + dy + height))
        elif is_floor:  # a world boundary, whose edge comes first
            (x1, y1), (x2, y2) = thing.shapes[0][:2]
            yield (
                x1 if abs(x2 - x1) < 1 else level.spawn[0],
                y1 if abs(y2 - y1) < 1 else level.spawn[1],
            )
        elif thing.role == "goal" and max(width, height) <= ENDLESS:
            yield x + width / 2, y + height / 2


def _notes(level: MeasuredLevel, terrain: Terrain) -> Iterator[str]:
    yield f"The tuning was measured in the game, and follows it within {level.error_px:.1f} px."
    if level.time_limit_seconds:
        yield f"A script ends a life after {level.time_limit_seconds:g} s."
    if names := list(dict.fromkeys(each.names[0] for each in level.things if each.is_by_name)):
        yield f"Taken by name alone, as no script answers to them yet: {listing(names)}."
    for role, names in terrain.guessed.items():
        if role not in ("spawn", "solid"):
            yield f"Taken as {role}: {listing(names)}."


def _round_feet(level: MeasuredLevel) -> Assumption:
    """They stand on a corner as far up as their surface is no steeper than a floor."""
    rise = level.foot_radius * (1 - math.cos(math.atan(level.steepest_slope)))
    speed = math.sqrt(level.tuning["jump_speed"] ** 2 + 2 * level.tuning["gravity"] * rise)
    words = f"it gets onto a ledge {rise:.1f} px above its jump"
    reading = Reading(words, is_easier=True, keys=(("jump_speed", speed),))
    what = "The player's feet are round, and are simulated as square."
    return Assumption("rounding", "tested", what, readings=(reading,))


def _assumptions(
    level: MeasuredLevel, terrain: Terrain, things: Mapping[Marks, MeasuredThing], keys: LevelKeys
) -> Iterator[Assumption]:
    """Only about the things whose roles the recipe leaves to us."""
    yield Assumption("scripts", "tested", UNDISTURBED)
    if level.is_rough and keys.tuning is None:
        what = f"No tuning explains the player. The nearest strays {level.error_px:.0f} px."
        fix = toml_line("tuning", {key: level.tuning[key] for key in BASIC_KEYS})
        yield Assumption("tuning", "missing", what, fix, keys=BASIC_KEYS)
    if level.foot_radius and keys.tuning is None and level.tuning.get("jump_speed"):
        yield _round_feet(level)
    if moves := ", and ".join(level.moves):
        yield Assumption("moves", "helpful", f"The player's tuning lacks {moves}.")
    for remark in level.remarks:
        yield Assumption("scripts", "open", remark)
    if (source_map := terrain.source_map) is None:
        return
    named = Selection(source_map).choose(keys.selectors())
    doubted: dict[tuple[str, str, bool], list[Rect]] = defaultdict(list)
    hurting, scripted = [], {}
    for element in source_map.objects:
        if (thing := things.get(element.marks)) is None or element.marks in named:
            continue
        x, y, width, height = element.bounds(terrain.tile_size)
        swept = shapes.extent(
            Shape.rectangle(x + dx, y + dy, width, height) for _, dx, dy in element.track or STILL
        )
        subject = left_out.description(element.marks, terrain.rules[element.marks])
        if thing.is_shut:
            goals = (box for box in terrain.boxes if box.kind == "goal")
            shut = tuple(box for box in goals if shapes.gap(box.rect, swept) <= 0)
            what, never = doubt_about(thing.names, thing.doubt), Reading("it never opens", (), shut)
            yield Assumption("exit", "tested", what, "", (swept,), (never,), subject=subject)
        elif thing.doubt:
            doubted[doubt_about(thing.names, thing.doubt), subject, thing.role == "enemy"].append(
                swept
            )
        elif thing.may_open:
            scripted[thing.names[0]] = swept
        if thing.only_hurts:
            hurting.append((element.bounds(terrain.tile_size), swept))
    for (what, subject, roams), rects in doubted.items():
        yield Assumption("scripts", "open", what, rects=tuple(rects), subject=subject, roams=roams)
    if scripted:
        what = f"A script may move or remove {listing(list(scripted))}."
        yield Assumption("scripts", "helpful", what, rects=tuple(scripted.values()))
    if hurting:
        harms = (box for box in terrain.boxes if box.kind in ("hazard", "enemy"))
        boxes = tuple(
            box for box in harms if any(shapes.gap(box.rect, rect) < 0 for rect, _ in hurting)
        )
        reading = Reading("the player takes the hits", removed=boxes, is_easier=True)
        what = "Some things only hurt in the game, and kill here unless you give hit_points."
        yield Assumption(
            "hazards",
            "tested",
            what,
            rects=tuple(swept for _, swept in hurting),
            readings=(reading,),
            keys=("hit_points",),
        )
