"""Telling a game's levels from its menus, base scenes and parts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from platform_env.errors import InputError
from platform_env.files import is_toml
from platform_env.levels.formats.godot import player
from platform_env.levels.formats.godot.elements import MARKER_TYPES
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.resources import PROJECT_FILE, uid_of
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.roles import BODY_TYPES
from platform_env.levels.formats.reader import SourceFile
from platform_env.levels.interpret.vocabulary import meanings, words_of

MENU = re.compile(r"\b(menu|title|credits|splash|(start|win|lose|end) screen|game over|select)\b")
BASE = re.compile(r"\b(base|parent|template)\b")


def recognises(file: SourceFile) -> bool:
    """A level has tiles, or ground and a place to start."""
    scene = LoadedScene(file.path)
    if any(tile and tile.polygons for layer in scene.tile_layers for tile in layer.tiles):
        return True
    hero = player.find_player(scene, ())
    return hero is not scene.root and _has_start(scene) and any(_ground(scene))


def sift(paths: list[Path]) -> list[Path]:
    """A scene that can't be read stays, so that loading it says why."""
    own = [path for path in paths if path.suffix.lower() == ".tscn"]
    menus = [path for path in own if MENU.search(words_of(path.stem))]
    scenes: dict[Path, LoadedScene] = {}
    for path in (path for path in own if path not in menus):
        with suppress(InputError):
            scenes[path.resolve()] = LoadedScene(path)
    # Beside a project's scenes, another tool's maps are its assets.
    projects = {scene.project.folder for scene in scenes.values() if scene.project.has_settings}
    maps = (path for path in paths if path not in own and not is_toml(path))
    assets = [path for path in maps if projects.intersection(path.resolve().parents)]
    others = {path.resolve() for path in (*menus, *assets)}
    for outer, scene in scenes.items():
        ground = set(_ground(scene))
        for node in scene.nodes:
            for inner in (path for path in node.files if path in scenes and path != outer):
                if node is scene.root:
                    others.update([inner] if _is_only_a_base(inner, scene) else [])
                else:  # a frame around a whole level, or else a level and one of its parts
                    is_frame = _has_start(scenes[inner]) and ground <= set(node.walk())
                    others.add(outer if is_frame else inner)
    return [path for path in paths if path.resolve() not in others]


def _has_start(scene: LoadedScene) -> bool:
    markers = (scene.labels(node) for node in scene.nodes if node.type in MARKER_TYPES)
    return bool(player.find_player(scene, ())) or any("spawn" in meanings(m) for m in markers)


def _ground(scene: LoadedScene) -> Iterator[Node]:
    hero = player.find_player(scene, ())
    yield from (layer.node for layer in scene.tile_layers)
    yield from (
        n for n in scene.nodes if n.type in BODY_TYPES and n is not hero and scene.holders(n)
    )


def _is_only_a_base(path: Path, heir: LoadedScene) -> bool:
    """Later levels may inherit the first, which has a number, or else something that loads it."""
    if BASE.search(words_of(path.stem)):
        return True
    project = heir.project
    files = [*project.search(".gd", ".cs"), *[project.folder / PROJECT_FILE] * project.has_settings]
    names = [path.name, *filter(None, [uid_of(path)])]
    with suppress(InputError):
        is_loaded = any(name in project.text(file) for file in files for name in names)
        return not (is_loaded or re.search(r"\d", path.stem))
    return False
