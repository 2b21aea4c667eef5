"""The assumptions behind a level from another tool, whatever its format."""

from collections.abc import Iterator, Sequence
from itertools import islice

from platform_env.levels.assumptions import Assumption, Reading, not_simulated
from platform_env.levels.interpret import grids, places
from platform_env.levels.interpret.selection import listing
from platform_env.levels.interpret.shapes import gap
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.interpret.vocabulary import meanings, suggestion
from platform_env.levels.model import SHOOTER, Box, Point, Rect
from platform_env.levels.recipe_lines import toml_line
from platform_env.levels.schema import LevelKeys

CANDIDATES_SHOWN = 4
ROUNDING_PIXELS = 2.0  # a miss this small may be down to how an engine rounds
CORNER_SHARE = 0.3  # of its radius, by which a round foot on a corner at 45° is lower than a box
SPIKE_MARGIN_TILES = 0.25  # on each side: most pictures of spikes fill half of their tile


def assumptions_of(
    terrain: Terrain, keys: LevelKeys, boxes: Sequence[Box], spawn: Point
) -> Iterator[Assumption]:
    yield from terrain.assumptions
    if not terrain.is_foreign:
        return
    if shooters := tuple(rect for what, rect in terrain.ignored if what == SHOOTER):
        yield Assumption(
            "shooters", "open", not_simulated(SHOOTER), rects=shooters, subject=SHOOTER
        )
    if terrain.has_own_rules:
        return
    if terrain.tuning is None and keys.tuning is None:
        what = "The map doesn't say how the player runs and jumps. Give a preset, or your numbers."
        yield Assumption("tuning", "missing", what, 'tuning = "classic"', keys=("jump_speed",))
    yield _rounding(terrain.foot_radius)
    if not (keys.collect or terrain.collect):
        yield from _goal(terrain, boxes, spawn)
    if terrain.guessed.get("spawn") == "left":
        yield _spawn(terrain, boxes, spawn)
    yield from _whole_tile_hazards(terrain, keys)


def _rounding(foot_radius: float) -> Assumption:
    what, pixels = "Your engine may round places otherwise than we do.", ROUNDING_PIXELS
    if foot_radius:
        what = "The player's round foot may get on to a corner that our box misses."
        pixels += CORNER_SHARE * foot_radius
    return Assumption("rounding", "helpful", what, pixels=pixels)


def _goal(terrain: Terrain, boxes: Sequence[Box], spawn: Point) -> Iterator[Assumption]:
    goals = tuple(box.rect for box in boxes if box.kind == "goal")
    if goals and terrain.guessed.get("goal") != "right":
        return
    candidates = _likely_goals(terrain, spawn)
    others = f" It may be {listing(list(candidates))}." if candidates else ""
    if goals:
        what = f"Nothing marks a goal, so the right edge is taken as one.{others}"
        yield Assumption("goal", "open", what, toml_line("goal", "right"), goals)
        return
    corner = [round(terrain.size[0] - terrain.tile_size), round(spawn[1])]
    fix = toml_line("goal", next(iter(candidates), corner))
    what = f"Nothing marks a goal.{others or ' Give its place.'}"
    yield Assumption("goal", "missing", what, fix, tuple(candidates.values()))


def _likely_goals(terrain: Terrain, spawn: Point) -> dict[str, Rect]:
    """Named things that are neither ground nor a danger: doors, then rare ones, then far ones."""
    found: dict[str, list[Rect]] = {}
    for element in terrain.source_map.objects if terrain.source_map else ():
        marks = element.marks
        is_spare = terrain.rules[marks].role in ("empty", "leave_out")
        is_spare &= "spawn" not in meanings(marks.own)
        is_spare &= "Node2D" not in marks.own.aliases  # which holds a script, and marks no place
        if is_spare and marks.own.names and marks.form != "tile" and not marks.is_remark:
            found.setdefault(marks.own.names[0], []).append(element.bounds(terrain.tile_size))

    def rank(name: str) -> tuple[bool, int, float]:
        rects = found[name]
        return suggestion(name) != "door", len(rects), -gap(rects[0], (*spawn, 0, 0))

    return {name: found[name][0] for name in sorted(found, key=rank)[:CANDIDATES_SHOWN]}


def _spawn(terrain: Terrain, boxes: Sequence[Box], spawn: Point) -> Assumption:
    """The other floors above and below it are as likely."""
    floors = places.Ground(boxes, terrain.size).standing_places(spawn[0], terrain.tile_size)
    readings = tuple(
        Reading(f"it is at {terrain.ruler.name(place)}", spawn=place)
        for place in islice(floors, CANDIDATES_SHOWN)
        if place != spawn
    )
    what = "Nothing marks a spawn, so the first standing place is taken as one."
    fix = toml_line("spawn", [round(side, 3) for side in spawn])
    return Assumption("spawn", "open", what, fix, ((*spawn, 0.0, 0.0),), readings)


def _whole_tile_hazards(terrain: Terrain, keys: LevelKeys) -> Iterator[Assumption]:
    sized = {str(what) for entry in keys.hazard or () if entry.rect for what in entry.what}
    rects = set[Rect]()
    for grid in terrain.source_map.grids if terrain.source_map else ():
        shapeless = [
            index
            for index, tile in enumerate(grid.tiles)
            if tile and not tile.shapes
            if (rule := terrain.rules[tile.marks]).role == "hazard" and rule.selector not in sized
        ]
        rects.update(grids.merged(grid, shapeless))
    whole = tuple(box for box in terrain.boxes if box.kind == "hazard" and box.rect in rects)
    if not whole:
        return
    margin = SPIKE_MARGIN_TILES * min(min(box.rect[2:]) for box in whole)
    smaller = tuple(
        Box("hazard", (x + margin, y + margin, width - 2 * margin, height - 2 * margin))
        for x, y, width, height in (box.rect for box in whole)
    )
    yield Assumption(
        "hazards",
        "tested",
        "Deadly tiles have no shape, so they fill their cells. A hazard's rect makes it smaller.",
        rects=tuple(box.rect for box in whole),
        readings=(Reading("they are half as wide and high", smaller, whole, is_easier=True),),
    )
