"""Projects from the LDtk editor."""

from pathlib import Path

from pydantic.alias_generators import to_camel

from platform_env import files
from platform_env.errors import InputError, located
from platform_env.levels import limits
from platform_env.levels.formats.documents import companion, parse_json
from platform_env.levels.formats.ldtk.layers import entities_of, grids_of
from platform_env.levels.formats.ldtk.schema import Definitions, Level, ListedLevel, Project
from platform_env.levels.formats.reader import Reader, SourceFile, assign_roles, interpret
from platform_env.levels.interpret.selection import listing
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import SourceMap


def recognises(file: SourceFile) -> bool:
    return file.suffix == ".ldtk" or '"defs"' in file.text


def read(file: SourceFile, keys: LevelKeys) -> Terrain:
    project = Project.check(parse_json(file.text))
    levels = _levels_by_name(project)
    name = _choose(levels, None if keys.level is None else str(keys.level))
    with located(f"level {name!r}"):
        level = _with_layers(levels[name], file.path.parent)
        source_map = _source_map(level, project.defs)
    if keys.level is None and len(levels) > 1:
        source_map.notes.append(
            f"The levels are {listing(list(levels))}. Choose one with --level-set level=NAME."
        )
    source_map.tile_size = _size_of_ground(source_map, level, keys)
    terrain = interpret(source_map, keys)
    if keys.level is None:
        terrain.guessed = {"level": name} | terrain.guessed
    return terrain


def level_names(file: SourceFile) -> list[str]:
    return list(_levels_by_name(Project.check(parse_json(file.text))))


READER = Reader("an LDtk project", (".ldtk", ".json"), recognises, read, level_names)


def _levels_by_name(project: Project) -> dict[str, ListedLevel]:
    """A level's name has its world's in front where the project has several."""
    worlds = [world for world in (project, *project.worlds) if world.levels]
    return {
        f"{world.identifier}/{level.identifier}" if len(worlds) > 1 else level.identifier: level
        for world in worlds
        for level in world.levels
    }


def _choose(levels: dict[str, ListedLevel], wanted: str | None) -> str:
    if not levels:
        raise InputError("the project has no levels. Add one in LDtk.")
    if wanted is None:
        return next(iter(levels))
    fits = [name for name, level in levels.items() if wanted in (name, level.identifier)]
    if len(fits) != 1:
        fault = f"several levels are named {wanted!r}" if fits else f"unknown level {wanted!r}"
        raise InputError(f"level: {fault}. Choose from: {listing(fits or list(levels))}.")
    return fits[0]


def _with_layers(level: ListedLevel, folder: Path) -> Level:
    if level.layer_instances is not None or not level.external_rel_path:
        return Level.check({to_camel(key): value for key, value in level})
    path = companion("level file", level.external_rel_path, folder)
    with located(level.external_rel_path):
        return Level.check(parse_json(files.read_text(path)))


def _source_map(level: Level, definitions: Definitions) -> SourceMap:
    # An AutoLayer is artwork that LDtk paints from an IntGrid layer.
    layers = [layer for layer in level.layer_instances or () if layer.type != "AutoLayer"]
    if not layers:
        raise InputError("it has no IntGrid, Tiles or Entities layer. Add one in LDtk.")
    grids = [layer for layer in layers if layer.type in ("IntGrid", "Tiles")]
    limits.TILES_IN_ALL.check(sum(layer.rows * layer.columns for layer in grids))
    limits.OBJECTS.check(sum(len(layer.entity_instances) for layer in layers))
    tile_size = min(layers, key=lambda layer: layer.type != "IntGrid").grid_size
    source_map = SourceMap((level.px_wid, level.px_hei), tile_size)
    source_map.layers = [layer.identifier for layer in layers]
    source_map.spare_names = definitions.names()
    cell_count = 0
    for layer in layers:
        with located(f"layer {layer.identifier!r}"):
            source_map.objects += entities_of(layer, definitions)
            for grid in grids_of(layer, definitions):
                source_map.grids.append(grid)
                cell_count += grid.cells.size
                limits.TILES_IN_ALL.check(cell_count)
    return source_map


def _size_of_ground(source_map: SourceMap, level: Level, keys: LevelKeys) -> float:
    """Each layer has a grid of its own. A tuning scales to that of the one with the most ground."""
    sides = {layer.identifier: layer.grid_size for layer in level.layer_instances or ()}
    if len(set(sides.values())) == 1:
        return source_map.tile_size
    rules, _ = assign_roles(source_map, keys)
    ground = {marks for marks, rule in rules.items() if rule.role in ("solid", "one_way")}
    # Ground made of entities counts only where there is no other.
    layers = (item.marks.layers[0].names[0] for item in source_map.objects if item.marks in ground)
    areas = {sides[name]: 0.0 for name in layers if name in sides}
    for grid in source_map.grids:
        if count := int(grid.holds(ground.__contains__).sum()):
            side = grid.cell_size[0]
            areas[side] = areas.get(side, 0.0) + count * side**2
    return max(areas, key=areas.__getitem__, default=source_map.tile_size)
