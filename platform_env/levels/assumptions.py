"""What we took for granted in reading a level. Those that change its answer become doubts."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeAlias

from platform_env.levels.model import ENEMY, SHOOTER, STEPPED_SLOPE, Box, Kind, Level, Point, Rect
from platform_env.levels.recipe_lines import toml_line
from platform_env.tuning import Tuning

# What a recipe's `accept` may list.
Acceptable: TypeAlias = Literal[
    "moves", "rounding", "spawn", "exit", "hazards", "scripts", "shooters"
]
Topic: TypeAlias = Acceptable | Literal["tuning", "goal", "solid", "left_out"]
# missing: there is no answer without it. helpful: it may open a route, and can't close one.
# open: it may do either, in ways that we can't try. tested: its readings are all that it may be.
# bounded: as open, but it is no worse than its one reading, so a route through that settles it.
Bearing: TypeAlias = Literal["missing", "helpful", "open", "bounded", "tested"]
TWIN_KEYS = {"jump_height": ("jump_speed", "gravity")}  # a key, and those that it settles too


class Reading(NamedTuple):
    """Another way in which a level may be meant."""

    words: str  # "it kills"
    added: tuple[Box, ...] = ()
    removed: tuple[Box, ...] = ()
    spawn: Point | None = None
    is_easier: bool = False  # so no route and no win is lost to it
    keys: tuple[tuple[str, float], ...] = ()  # of the level's own tuning, which it changes

    def of(self, level: Level) -> Level:
        removed = set(self.removed)
        boxes = (*(box for box in level.boxes if box not in removed), *self.added)
        return replace(level, boxes=boxes, spawn=self.spawn or level.spawn)

    def tuned(self, tuning: Tuning) -> Tuning:
        return Tuning(tuning, **dict(self.keys)) if self.keys else tuning


class Assumption(NamedTuple):
    topic: Topic
    bearing: Bearing
    what: str  # a sentence
    fix: str = ""  # the recipe line that settles it. Without one, `accept` does
    rects: tuple[Rect, ...] = ()
    readings: tuple[Reading, ...] = ()
    keys: tuple[str, ...] = ()  # of the tuning; giving them all settles it
    subject: str = ""  # the `what` of the things left out that it is about
    pixels: float = 0.0  # of rounding: the largest miss that it may explain
    roams: bool = False  # it may matter however far from `rects` the route is


def unaccepted(found: Iterable[Assumption], accepted: Collection[str]) -> tuple[Assumption, ...]:
    """Each with a fix. An accepted one about a thing left out stays, so that it isn't tried."""
    kept = []
    for each in found:
        if each.topic not in accepted:
            kept.append(each._replace(fix=each.fix or toml_line("accept", [*accepted, each.topic])))
        elif each.subject:
            kept.append(each._replace(bearing="tested", readings=()))
    return tuple(kept)


def settled(level: Level, *, has_tuning: bool, keys: Collection[str] = ()) -> Level:
    """The level, once the user has given it a whole tuning, or these keys of one."""
    given = {*keys, *(twin for key in keys for twin in TWIN_KEYS.get(key, ()))}
    kept = tuple(
        each
        for each in level.assumptions
        if not (each.topic in ("tuning", "moves") and has_tuning)
        and not (each.keys and given.issuperset(each.keys))
    )
    return level if kept == level.assumptions else replace(level, assumptions=kept)


def about_left_out(level: Level) -> Iterator[Assumption]:
    """One for each kind of thing left out, of which the reader knew nothing more. It has no fix."""
    known = {ENEMY, SHOOTER, STEPPED_SLOPE, *(each.subject for each in level.assumptions)}
    places: dict[str, list[Rect]] = defaultdict(list)
    for what, rect in level.ignored:
        if what not in known:
            places[what].append(rect)
    for what, rects in places.items():
        unknown = Assumption("left_out", "tested", not_simulated(what), subject=what)
        readings = (
            Reading("it kills", boxes_at("hazard", rects)),
            Reading("it is solid", boxes_at("solid", rects)),
        )
        yield unknown._replace(rects=tuple(rects), readings=readings)


def only_hurting(boxes: Sequence[Box], keys: Mapping[str, Any]) -> Assumption:
    """That these boxes kill, which the game's don't. `keys` would give the player its health."""
    return Assumption(
        "hazards",
        "tested",
        "Some things only hurt in the game, and kill here.",
        toml_line("tuning", dict(keys)),
        tuple(box.sweep for box in boxes),
        (Reading("the player takes the hits", removed=tuple(boxes), is_easier=True),),
        keys=("hit_points",),
    )


def not_simulated(what: str) -> str:
    return f"Not simulated: {what}."


def boxes_at(kind: Kind, rects: Iterable[Rect]) -> tuple[Box, ...]:
    return tuple(Box(kind, rect) for rect in rects if min(rect[2:]) > 0)
