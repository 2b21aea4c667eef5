"""From a map and the role of each thing in it to boxes, before the level's own keys apply."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from platform_env.errors import InputError
from platform_env.levels import limits
from platform_env.levels.assumptions import Assumption
from platform_env.levels.interpret import grids, left_out, motion, places, shapes
from platform_env.levels.interpret.hitboxes import FLOOR_KINDS, Hitboxes, as_marked
from platform_env.levels.interpret.selection import Rule
from platform_env.levels.model import (
    ENEMY,
    KINDS,
    MAX_SIDE,
    MOVABLE_KINDS,
    STEPPED_SLOPE,
    Box,
    Hint,
    Ignored,
    Point,
    Rect,
    check_size,
)
from platform_env.levels.ruler import Cells, Ruler
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Element, Grid, Marks, SourceMap

NOWHERE: Rect = (0.0, 0.0, 0.0, 0.0)


@dataclass
class Terrain:
    size: Point
    tile_size: float
    boxes: list[Box] = field(default_factory=list)
    spawn: Point | str | None = None  # a point, or "left"
    goal: str | None = None  # "right", where the file marks none
    collect: str = ""  # the pickups of which the last wins, where the file says so
    foot_radius: float = 0.0  # of a round player, whom we take as its box
    time_limit_seconds: float = 0.0  # where the file gives one
    ignored: list[Ignored] = field(default_factory=list)
    hints: dict[str, Hint] = field(default_factory=dict)
    guessed: dict[str, Any] = field(default_factory=dict)  # as recipe keys
    notes: list[str] = field(default_factory=list)
    tuning: dict[str, Any] | None = None  # a tuning's keys, where the file gives them
    is_tuning_guessed: bool = False  # so a recipe's `tuning` table corrects it, key by key
    assumptions: list[Assumption] = field(default_factory=list)  # those of its format alone
    has_own_rules: bool = False  # its format says where play starts and ends, and how it goes
    has_edges: bool = True  # a Godot scene has none, so its right edge is no goal
    ruler: Ruler = field(default_factory=Ruler)
    enemies: list[Box] = field(default_factory=list)  # the map's, which are in `boxes` too
    is_foreign: bool = False  # made for another game, so a missing spawn or goal is guessed
    source_map: SourceMap | None = None  # with `rules`, for finding a box in the editor
    rules: Mapping[Marks, Rule] = field(default_factory=dict)


def assemble(source_map: SourceMap, rules: Mapping[Marks, Rule], keys: LevelKeys) -> Terrain:
    check_size(source_map.size)
    terrain = Terrain(source_map.size, source_map.tile_size, notes=list(source_map.notes))
    terrain.source_map, terrain.rules = source_map, rules
    builder = _Builder(terrain, source_map, keys)
    for grid in source_map.grids:
        builder.add_grid(grid)
    for element in source_map.objects:
        builder.add_object(element)
    builder.add_actors()
    terrain.boxes = _with_whole_ladders(terrain.boxes)
    _check_range(terrain.boxes)
    terrain.ruler = Ruler(source_map.origin, source_map.scale, builder.ground_cells())
    terrain.hints = left_out.hints(source_map, rules, keys, terrain.ignored)
    return terrain


class _Builder:
    def __init__(self, terrain: Terrain, source_map: SourceMap, keys: LevelKeys) -> None:
        self._terrain, self._rules, self._keys = terrain, terrain.rules, keys
        self._tile_size, self._hitboxes = source_map.tile_size, Hitboxes(source_map, keys)
        # These are placed last, since they stand on the ground.
        roles = ["enemy", "moving"] if keys.spawn_place else ["enemy", "moving", "spawn"]
        self._actors: dict[str, list[Element]] = {role: [] for role in roles}
        self._ground: Counter[Cells] = Counter()  # boxes to stand on, by their layer's cells

    def ground_cells(self) -> Cells | None:
        """Those of the layer with the most ground, if any is drawn in tiles."""
        return max(self._ground, key=self._ground.__getitem__, default=None)

    def add_grid(self, grid: Grid) -> None:
        # Boxes that differ only in their place are merged. Each of these is by a box at NOWHERE.
        whole: dict[Box, list[int]] = defaultdict(list)  # indexes of tiles that fill their cell
        parts: dict[Box, dict[int, list[Rect]]] = defaultdict(dict)
        listed: dict[str, list[int]] = defaultdict(list)
        actors = []
        for index, tile in enumerate(grid.tiles):
            if tile is None:
                continue
            rule = self._rules[tile.marks]
            if what := left_out.description(tile.marks, rule):
                listed[what].append(index)
            if rule.role in self._actors:
                actors.append(index)
            elif rule.role in KINDS:
                boxes, is_stepped = self._hitboxes.boxes(tile, rule, grid.cell_size)
                outline = [(box.rect, box.slope) for box in boxes]
                if outline == [((0, 0, *grid.cell_size), None)] and rule.role != "pickup":
                    whole[boxes[0]._replace(rect=NOWHERE)].append(index)
                else:
                    for box in boxes:
                        parts[box._replace(rect=NOWHERE)].setdefault(index, []).append(box.rect)
                if is_stepped:
                    listed[STEPPED_SLOPE].append(index)

        terrain = self._terrain
        for box in sorted(whole | parts, key=lambda box: KINDS.index(box.kind)):
            # Each row of one-way tiles is a surface of its own.
            rects = grids.merged(grid, whole[box], stack=box.kind != "one_way")
            stamped = grids.stamped(grid, parts[box])
            rects += stamped if box.slope or box.kind == "pickup" else shapes.joined(stamped)
            terrain.boxes += [Box(box.kind, rect, *box[2:]) for rect in rects]
            limits.BOXES.check(len(terrain.boxes))
            if box.kind in FLOOR_KINDS:
                self._ground[Cells(grid.origin, grid.cell_size, grid.first_cell)] += len(rects)
        for what, indexes in listed.items():
            terrain.ignored += [Ignored(what, rect) for rect in grids.merged(grid, indexes)]
            limits.BOXES.check(len(terrain.ignored))
        for element in grids.placed(grid, actors):
            self._actors[self._rules[element.marks].role].append(element)

    def add_object(self, element: Element) -> None:
        terrain, rule = self._terrain, self._rules[element.marks]
        if rule.role in self._actors:
            self._actors[rule.role].append(element)
            return
        rect = shapes.bounds(element.shapes, self._tile_size)
        is_point = len(element.shapes[0].points) == 1  # a marker, even in a layer of walls
        if what := left_out.description(element.marks, rule, is_point=is_point):
            terrain.ignored.append(Ignored(what, rect))
        if rule.role == "goal":
            self._add_goal(element)
        elif rule.role in KINDS and not (is_point and rule.role in FLOOR_KINDS):
            travels = bool(element.track or (element.path and element.speed))
            travels = (travels and rule.role in MOVABLE_KINDS) or bool(element.active)
            boxes, is_stepped = self._hitboxes.boxes(element, rule, travels=travels)
            terrain.boxes += [motion.following(box, element) for box in boxes]
            if is_stepped:
                terrain.ignored.append(Ignored(STEPPED_SLOPE, rect))
            limits.BOXES.check(len(terrain.boxes))

    def add_actors(self) -> None:
        terrain, actors, tile_size = self._terrain, self._actors, self._tile_size
        if not self._keys.enemies:
            rects = (shapes.bounds(element.shapes, tile_size) for element in actors["enemy"])
            terrain.ignored += [Ignored(ENEMY, rect) for rect in rects]
            actors["enemy"] = []
        limits.MOVING_THINGS.check(len(actors["enemy"]) + len(actors["moving"]))
        if not any(actors.values()):
            return
        ground = places.Ground(terrain.boxes, terrain.size)
        for element in actors["enemy"]:
            table = self._hitboxes.tables(self._rules[element.marks])[0]
            box = motion.enemy_box(self._cropped(element), table, ground, tile_size)
            terrain.enemies.append(motion.kept_inside(box, terrain.size))
        terrain.boxes += terrain.enemies
        if spawns := actors.get("spawn"):
            feet = _only_spawn([self._cropped(element) for element in spawns], tile_size)
            terrain.spawn = ground.lifted(feet, tile_size)
        motions = {str(entry.what): entry for entry in self._keys.moving}
        for element in actors["moving"]:
            rule = self._rules[element.marks]
            entry = motions[rule.selector]
            part = self._hitboxes.cropped(element, rule, entry.rect)
            terrain.boxes.append(motion.moving_box(part, entry, tile_size))

    def _add_goal(self, element: Element) -> None:
        terrain = self._terrain
        rect = shapes.bounds(self._cropped(element).shapes, self._tile_size)
        reachable = places.within_reach(rect, terrain.size, self._tile_size)
        table = self._hitboxes.tables(self._rules[element.marks])[0]
        goal = table.named(as_marked(Box("goal", reachable), element))
        terrain.boxes.append(motion.following(table.timed(goal), element))
        if reachable != rect:
            terrain.notes.append(f"The goal at x = {rect[0]:g} is moved in to the level's edge.")

    def _cropped(self, element: Element) -> Element:
        return self._hitboxes.cropped(element, self._rules[element.marks])


def _with_whole_ladders(boxes: list[Box]) -> list[Box]:
    """A ladder drawn in pieces is one ladder, with one top to stand on."""
    pieces = [box.rect for box in boxes if box.kind == "ladder" and not box.moves]
    if not pieces:
        return boxes
    ladders = shapes.joined((y, x, height, width) for x, y, width, height in pieces)
    others = [box for box in boxes if box.kind != "ladder" or box.moves]
    return others + [Box("ladder", (x, y, width, height)) for y, x, height, width in ladders]


def _check_range(boxes: list[Box]) -> None:
    """Offsets, turns and scaling can take a box out of the range that a level file can hold."""
    for kind, (x, y, width, height), *_ in boxes:
        is_near = abs(x) <= MAX_SIDE and abs(y) <= MAX_SIDE
        if not (is_near and 0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            raise InputError(
                f"the {width:g}×{height:g} px {kind} box at ({x:g}, {y:g}) is out of range. "
                f"Keep places and sizes within {MAX_SIDE:,} px."
            )


def _only_spawn(spawns: list[Element], tile_size: float) -> Point:
    extents = (shapes.extent(element.shapes) for element in spawns)
    (x, y), *others = dict.fromkeys((x + width / 2, y + height) for x, y, width, height in extents)
    if others:
        first, second = (
            f"({x:g}, {y:g}), in row {y / tile_size:.0f}, column {x // tile_size + 1:.0f}"
            for x, y in ((x, y), others[0])
        )
        raise InputError(
            f"the map has a spawn at {first}, and another at {second}. Keep one, or choose with "
            f"--spawn {x:g},{y:g} or spawn = [{x:g}, {y:g}]."
        )
    return x, y
