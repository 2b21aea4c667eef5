"""Finding the player's node, and reading its body, its layers and its numbers."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

from platform_env.errors import InputError
from platform_env.levels.formats.godot import naming
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.resources import Link, Resource
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.parsing.scripts import Program
from platform_env.levels.formats.godot.tuning.guess import Number
from platform_env.levels.formats.godot.tuning.guessing import (
    GuessedTuning,
    guess_tuning,
    project_gravity,
)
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
# The nodes and resources that may hold part of the player's movement.
PART_NAME = re.compile(
    r"\b(state|move|movement|jump|fall|air|run|walk|dash|velocity|physics|controller|platformer|"
    r"stat|data|config|setting)s?\b"
)
MAX_PARTS = 32


class Player(NamedTuple):
    node: Node | None = None
    is_placed: bool = False  # it is in the level, and not only in a scene of its own
    rect: Rect | None = None  # around its shapes
    is_box: bool = True
    stands_on: int = ALL_LAYERS
    layers: int = ALL_LAYERS  # its own and its areas'
    senses: int = 0  # what its areas and rays look for


def find_player(scene: LoadedScene, spawn_names: Collection[str]) -> Node | None:
    """The likeliest body: by a recipe's `spawn`, by its name, by its camera, or by its script."""
    bodies = [node for node in scene.nodes if node.type in BODY_TYPES]
    characters = [node for node in bodies if node.type == "CharacterBody2D"]
    signs = (
        (bodies, lambda node: any(name in spawn_names for name in scene.labels(node).names)),
        (bodies, lambda node: _is_named_player(scene, node)),
        (bodies, lambda node: any(each.type == "Camera2D" for each in node.children.values())),
        (characters, lambda node: any("Input." in each.text for each in scene.scripts.of(node))),
    )
    for candidates, fits in signs:
        if found := list(filter(fits, candidates)):
            return found[0]
    return None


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
    is_box = len(body) == 1 and all(a[0] == b[0] or a[1] == b[1] for a, b in body[0].segments())
    rect = shapes.extent(body) if body else None
    return Player(
        node, is_placed, rect, is_box, int(node.number("collision_mask", 1)), layers, senses
    )


def _projects_player(scene: LoadedScene) -> Node | None:
    for path in scene.project.search(".tscn"):
        if PLAYER_NAME.fullmatch(words_of(path.stem)):
            with suppress(InputError):  # it is no part of this level
                root = scene.scenes.build(path)
                if body := next((n for n in root.walk() if n.type in BODY_TYPES), None):
                    scene.notes.append(
                        f"The scene has no player, so the one in {scene.project.name_of(path)} "
                        "is used."
                    )
                    return body
    return None


def tuning_of(player: Player, scene: LoadedScene, tile_size: float) -> GuessedTuning:
    node, settings = player.node, scene.project.settings
    if node and player.rect:
        shape = "the shape" if player.is_box else "a box around the shape"
        size, source = player.rect[2:], f"{shape} of {node.name}"
    else:
        size, source = (0.75 * tile_size, tile_size), "the size of a tile, as a fallback"
    body = {"width": Number(size[0], source), "height": Number(size[1], source)}

    parts = _parts(node, scene) if node else []
    overrides: dict[str, float] = {}
    sources: dict[str, str] = {}
    for name, part in reversed(parts):
        given = naming.settings_of(part)
        overrides |= given
        sources |= dict.fromkeys(given, name)
    scripts = [source for _, part in parts for source in scene.scripts.of(part)]
    for timer in node.walk() if node else ():
        if timer.type == "Timer" and "wait_time" in timer.values and _times_a_move(timer):
            overrides.setdefault(timer.name, timer.number("wait_time"))
            sources.setdefault(timer.name, "the player's scene")
    program = Program(list(dict.fromkeys(scripts)), overrides, project_gravity(settings))
    guessed = guess_tuning(program, settings, body, sources)
    script = node and node.values.get("script")
    if node and isinstance(script, Link) and not scene.scripts.of(node):
        guessed.notes.insert(0, f"The player's script {script.path} is not there to read.")
    if source.endswith("fallback"):
        guessed.fallbacks.update({key: guessed.keys[key] for key in body if key in guessed.keys})
    return guessed


def _times_a_move(timer: Node) -> bool:
    return bool(re.search(r"coyote|jump|dash", timer.name, re.IGNORECASE))


def _parts(node: Node, scene: LoadedScene) -> list[tuple[str, Resource]]:
    """The player, and those of its resources and nodes that seem to be about moving."""
    parts: list[tuple[str, Resource]] = [("the player's scene", node)]
    for key, value in node.values.items():
        is_text = isinstance(value, Resource) or (
            isinstance(value, Link) and value.path.endswith(".tres") and scene.project.find(value)
        )
        if is_text and PART_NAME.search(words_of(key)) and "material" not in key:
            parts.append((key, scene.project.resource(node, key) or Resource("")))
    below = (each for each in node.walk() if each is not node and "script" in each.values)
    parts += [(each.name, each) for each in below if PART_NAME.search(words_of(each.name))]
    return parts[:MAX_PARTS]
