"""Levels from Godot 4's text scenes."""

import math
from collections.abc import Iterator

from platform_env.errors import InputError
from platform_env.levels.assumptions import Assumption
from platform_env.levels.formats.godot import bounds, caveats, geometry, harm, levels, player, roles
from platform_env.levels.formats.godot.behaviour import Behaviour
from platform_env.levels.formats.godot.elements import Elements
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.resources import PROJECT_FILE
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts.world import DEFAULT_TICKS, TICKS_SETTING
from platform_env.levels.formats.godot.tuning.guessing import GuessedTuning
from platform_env.levels.formats.reader import Reader, SourceFile, interpret
from platform_env.levels.interpret import shapes
from platform_env.levels.interpret.selection import listing
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import Rect
from platform_env.levels.recipe_lines import toml_line
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Element, Marks, SourceMap

DEFAULT_TILE_SIZE = 32.0
DEFAULT_FLOOR_ANGLE = math.radians(45)


def read(file: SourceFile, keys: LevelKeys) -> Terrain:
    scene = LoadedScene(file.path)
    scene.start()
    hero = player.player_of(scene, keys.selectors().get("spawn", ()))
    found = Elements(scene, hero)
    source_map = _source_map(scene, found, hero, has_right_margin=keys.goal != "right")
    terrain = interpret(source_map, keys)
    if not (keys.boxes or any(box.kind in ("solid", "one_way") for box in terrain.boxes)):
        raise _no_ground(hero)

    _settle_pickups(terrain, keys, found.behaviour.collect)
    given = keys.tuning if isinstance(keys.tuning, dict) else {}
    of_harm = [
        *harm.settle_health(found.behaviour, terrain, given),
        *harm.settle_hurtbox(scene, hero, found.behaviour, terrain),
    ]
    guessed = GuessedTuning(scene, hero, found.behaviour.found, source_map.tile_size)
    terrain.tuning = guessed.keys
    if terrain.tile_size != source_map.tile_size:
        terrain.tuning["tile_size"] = source_map.tile_size
    if keys.tuning is None or (isinstance(keys.tuning, dict) and "base" not in keys.tuning):
        terrain.notes += guessed.notes(given)
        terrain.assumptions += [*guessed.assumptions(given), *of_harm]
    if found.behaviour.seconds < math.inf and not keys.time_limit_seconds:
        terrain.time_limit_seconds = seconds = found.behaviour.seconds
        terrain.notes.append(
            f"A script ends a life after {seconds:g} s, so that is the time limit."
        )
    if found.behaviour.shots:
        what = "Shots are taken to go on for good, though the player may be able to stop them."
        terrain.assumptions.append(Assumption("scripts", "helpful", what))
    terrain.assumptions += _of_several_exits(keys, found.behaviour)
    terrain.assumptions += _of_spare_pickups(terrain, keys, found.behaviour.spare)
    terrain.assumptions += caveats.assumptions(found.caveats, terrain)
    terrain.assumptions += (
        Assumption("scripts", "open", f"{script.name} takes too many steps to be traced.")
        for script in scene.world.unfinished
    )
    if hero.is_placed and hero.node in scene.unsettled and keys.spawn_place is None:
        what = "A script may move the player at the start, to a place that we can't work out."
        terrain.assumptions.append(Assumption("spawn", "open", what))
    terrain.foot_radius = hero.foot_radius * terrain.tile_size / source_map.tile_size
    terrain.ruler = terrain.ruler._replace(cells=None)  # its rulers and Inspector count pixels
    terrain.is_tuning_guessed, terrain.has_edges = True, False
    return terrain


READER = Reader("a Godot scene", (".tscn",), levels.recognises, read, sift=levels.sift)


def _settle_pickups(terrain: Terrain, keys: LevelKeys, collect: str) -> None:
    """A recipe may have given the needed pickups another role, or the level another goal."""
    names = {box.name for box in terrain.boxes if box.kind == "pickup"}
    traced = {element.needs for element in terrain.source_map.objects} if terrain.source_map else ()
    terrain.boxes = [
        box._replace(needs="") if box.needs in traced and box.needs not in names else box
        for box in terrain.boxes
    ]
    kinds = {box.kind for box in terrain.boxes} | {box.kind for box in keys.boxes}
    has_goal = keys.goal is not None or "goal" in kinds
    if collect and collect in names and not has_goal:
        terrain.collect, terrain.guessed["goal"] = collect, {"collect": collect}


def _of_several_exits(keys: LevelKeys, behaviour: Behaviour) -> Iterator[Assumption]:
    """One of them may lead back, and lie beside the spawn."""
    if len(exits := behaviour.exits) > 1 and keys.goal is None:
        ways = listing([f"{part.path} to {scene}" for scene, part in exits.items()])
        what = f"Exits lead to different scenes, and any is taken as the goal: {ways}."
        *_, last = exits.values()
        yield Assumption("goal", "open", what, toml_line("goal", f"./{last.path}"))


def _of_spare_pickups(terrain: Terrain, keys: LevelKeys, spare: list[Node]) -> Iterator[Assumption]:
    needed = [box for box in terrain.boxes if box.kind == "pickup" and box.name]
    if spare and needed and "empty" not in keys.selectors():
        what = (
            f"The game asks for only {len(needed) - len(spare)} of its {len(needed)} pickups, and "
            "here all are needed. List under empty those that the player needn't take."
        )
        fix = toml_line("empty", [f"./{node.path}" for node in spare])
        yield Assumption("exit", "helpful", what, fix)


def _no_ground(hero: player.Player) -> InputError:
    mask = f" The collision_mask of {hero.node.name} is {hero.stands_on}." if hero.node else ""
    return InputError(
        "no tile or body in this scene is one that the player can stand on."
        f"{mask} Name the scene that holds the level."
    )


def _source_map(
    scene: LoadedScene, found: Elements, hero: player.Player, *, has_right_margin: bool
) -> SourceMap:
    tile = _tile_size(scene, found, hero)
    rects = list(_occupied(found, tile))
    if not rects:
        raise _no_ground(hero)
    xs, ys = ([r[axis] + side for r in rects for side in (0, r[axis + 2])] for axis in (0, 1))
    for element, ((x, y), (across, down)) in found.boundaries:
        if roles.is_ground(element.marks):  # an endless floor or wall, however far off
            xs += [] if down else [x]
            ys += [] if across else [y]
    body = hero.rect[2:] if hero.rect else ()
    left, top, *_ = area = bounds.area_around(xs, ys, tile, body, has_right_margin=has_right_margin)

    objects = [_cropped(element, area, tile) for element in found.objects]
    for element, plane in found.boundaries:
        objects.append(element._replace(shapes=geometry.clipped([Shape.rectangle(*area)], plane)))
    source_map = SourceMap(area[2:], tile, found.grids, [o for o in objects if o.shapes])
    marked = source_map.marks()
    source_map.layers = list(dict.fromkeys(m.layers[0].names[0] for m in marked))
    source_map.spare_names = found.spare_names
    source_map.notes = [*dict.fromkeys(scene.notes), *_project_notes(scene)]
    source_map.notes.append(f"The scene's (0, 0) is at ({0 - left:g}, {0 - top:g}) here.")
    floor_angle = hero.node.number("floor_max_angle", DEFAULT_FLOOR_ANGLE) if hero.node else None
    source_map.steepest_slope = math.tan(min(abs(floor_angle or DEFAULT_FLOOR_ANGLE) + 0.01, 1.5))
    source_map.steps_per_tile = bounds.STEPS_PER_TILE
    return source_map.moved(-left, -top)


def _tile_size(scene: LoadedScene, found: Elements, hero: player.Player) -> float:
    """That of the layer with the most ground, or else about the player's size."""
    counts = [(grid.holds(roles.is_ground).sum(), min(grid.cell_size)) for grid in found.grids]
    sides = [max(counts)[1]] if counts else [min(each.cell_size) for each in scene.tile_layers]
    if not sides and hero.rect:
        sides = [2.0 ** round(math.log2(max(*hero.rect[2:], 1)))]
    return min(max(next(iter(sides), DEFAULT_TILE_SIZE), 1.0), 1024.0)


def _occupied(found: Elements, tile: float) -> Iterator[Rect]:
    """What the level must take in: all but scenery and very wide areas."""

    def matters(marks: Marks) -> bool:
        return roles.likeliest(marks) != "empty"

    yield from filter(None, (grid.extent(matters) for grid in found.grids))
    for element in found.objects:
        x, y, width, height = shapes.extent(element.shapes)
        is_small = max(width, height) <= bounds.WIDEST_TILES * tile
        is_art = element.marks.form == "tile" and not matters(element.marks)
        if element.marks.is_remark or (
            element.active and roles.likeliest(element.marks) == "hazard"
        ):
            continue
        if element.track or roles.is_ground(element.marks) or (is_small and not is_art):
            stops = ((0, 0, 0), *element.track)
            yield from ((x + dx, y + dy, width, height) for _, dx, dy in stops)
        elif roles.likeliest(element.marks) == "goal":
            yield x + width / 2, y + height / 2, 0.0, 0.0


def _cropped(element: Element, area: Rect, tile: float) -> Element:
    """The part of a very wide area that lies in the level."""
    if element.track or max(shapes.extent(element.shapes)[2:]) <= bounds.WIDEST_TILES * tile:
        return element
    return element._replace(shapes=bounds.inside(area, element.shapes))


def _project_notes(scene: LoadedScene) -> Iterator[str]:
    if not scene.project.has_settings:
        yield f"There is no {PROJECT_FILE} above the scene, so Godot's defaults are used."
    if scene.project.settings.number(TICKS_SETTING, DEFAULT_TICKS) != round(1 / scene.world.delta):
        yield f"The project's tick rate is out of range, so {1 / scene.world.delta:g} is used."
    across, down = scene.project.settings.vector("physics/2d/default_gravity_vector", (0, 1))
    if across or down <= 0:
        yield "The project's gravity doesn't point down, and here it does."
