"""Finding the player's node, and reading its body, its layers and its numbers."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from platform_env.errors import InputError
from platform_env.levels.formats.godot import naming
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.resources import Link
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.interpret import shapes
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.vocabulary import words_of
from platform_env.levels.model import Rect

BODY_TYPES = ("CharacterBody2D", "RigidBody2D")
SENSOR_TYPES = ("Area2D", "RayCast2D", "ShapeCast2D")
ALL_LAYERS = 2**32 - 1
PLAYER_NAME = re.compile(
    r"(main |the )?(player|hero|protagonist)( (character|body|one|controller))?( d)?"
)
CHARACTER_ROOT = re.compile(r'(?m)^\[node name="[^"]*" type="CharacterBody2D"(?! parent)')
PLAYER_WORD = re.compile(r"\b(player|hero|character|protagonist)\b")


class Player(NamedTuple):
    node: Node | None = None
    is_placed: bool = False  # it is in the level, and not only in a scene of its own
    rect: Rect | None = None  # around its shapes
    stands_on: int = ALL_LAYERS
    layers: int = ALL_LAYERS  # its own and its areas'
    senses: int = 0  # what its areas and rays look for
    foot_radius: float = 0.0  # if its body is round, or has corners cut off


def find_player(scene: LoadedScene, spawn_names: Collection[str]) -> Node | None:
    """The likeliest body: by a recipe's `spawn`, by its name, by its camera, or by its script."""
    bodies = [node for node in scene.nodes if node.type in BODY_TYPES]
    characters = [node for node in bodies if node.type == "CharacterBody2D"]
    signs = (
        (bodies, lambda node: any(name in spawn_names for name in scene.labels(node).names)),
        (bodies, lambda node: _is_named_player(scene, node)),
        (bodies, lambda node: any(each.type == "Camera2D" for each in node.children.values())),
        (characters, lambda node: _reads_input(scene, node)),
    )
    for candidates, fits in signs:
        if found := list(filter(fits, candidates)):
            return found[0]
    return None


def _reads_input(scene: LoadedScene, body: Node) -> bool:
    scripts = filter(None, map(scene.scripts.of, body.walk()))
    return any(script.mentions("Input.") for script in scripts)


def _is_named_player(scene: LoadedScene, node: Node) -> bool:
    named = node.parent if naming.is_unnamed(node) and node.parent else node
    names = (*scene.labels(node).names, named.name)
    return any(PLAYER_NAME.fullmatch(words_of(name).removesuffix("s")) for name in names)


def player_of(scene: LoadedScene, spawn_names: Collection[str]) -> Player:
    """Where a script adds the player to the level, the project's player.tscn is read."""
    node = find_player(scene, spawn_names)
    is_placed = node is not None
    node = node or _projects_player(scene)
    if node is None:
        return Player()
    outlines = [each for holder in scene.holders(node) for each in scene.outlines(holder)]
    body = [each for each in outlines if isinstance(each, Shape)]
    sensors = [each for each in node.walk() if each.type in SENSOR_TYPES]
    layers = senses = 0
    for each in (node, *sensors):
        layers |= int(each.number("collision_layer", int(each is node or each.type == "Area2D")))
        senses |= 0 if each is node else int(each.number("collision_mask", 1))
    rect = shapes.extent(body) if body else None
    radius = min(rect[2:]) / 2 if rect and any(len(each.points) > 4 for each in body) else 0.0
    return Player(
        node, is_placed, rect, int(node.number("collision_mask", 1)), layers, senses, radius
    )


def _projects_player(scene: LoadedScene) -> Node | None:
    """From a scene that is named as the player, or else is a character that reads input."""
    words = {path: words_of(path.stem) for path in scene.project.search(".tscn")}
    named = [path for path in words if PLAYER_NAME.fullmatch(words[path])]
    others = sorted(words, key=lambda path: not PLAYER_WORD.search(words[path]))
    for path in (*named, *others):
        with suppress(InputError):  # it is no part of this level
            is_likely = PLAYER_WORD.search(words[path])
            if not (is_likely or CHARACTER_ROOT.search(scene.project.text(path))):
                continue
            name = scene.project.name_of(path)
            root = scene.scenes.instance(Link(name, "", path.parent))
            body = next((node for node in root.walk() if node.type in BODY_TYPES), None)
            if body and (path in named or (body is root and _reads_input(scene, body))):
                scene.notes.append(f"The scene has no player, so the one in {name} is used.")
                scene.world.make(root)
                scene.world.call(scene.root, "add_child", root)
                return body
    return None
