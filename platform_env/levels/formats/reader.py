"""What every format's reader has in common."""

from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

from platform_env import files
from platform_env.levels.interpret import guessing, selection
from platform_env.levels.interpret.shapes import Shape
from platform_env.levels.interpret.terrain import Terrain, assemble
from platform_env.levels.schema import LevelKeys
from platform_env.levels.source_map import Marks, Role, SourceMap

Guesser: TypeAlias = Callable[[SourceMap, Collection[Role]], dict[Marks, selection.Rule]]


class SourceFile:
    """A level's file, which is read once however many readers look at it."""

    def __init__(self, path: Path) -> None:
        self.path, self.suffix = path, path.suffix.lower()

    @cached_property
    def text(self) -> str:
        return files.read_text(self.path)


class Reader(NamedTuple):
    """One format. It opens any further files through `files`, so that `play` watches them too."""

    description: str  # for messages: "a Tiled map"
    suffixes: tuple[str, ...]
    recognises: Callable[[SourceFile], bool]  # at a glance: a damaged level is still a level
    read: Callable[[SourceFile, LevelKeys], Terrain]
    level_names: Callable[[SourceFile], list[str]] | None = None  # if a file holds several
    # Of the levels found in a folder, those that it doesn't know to be something else.
    sift: Callable[[list[Path]], list[Path]] = list


def interpret(
    source_map: SourceMap, keys: LevelKeys, guess_roles: Guesser = guessing.guess_roles
) -> Terrain:
    """Boxes from another tool's map, by the recipe's selectors and then by guesses."""
    if keys.tile_size and keys.tile_size != source_map.tile_size:
        source_map = source_map.moved(scale=keys.tile_size / source_map.tile_size)
        source_map.tile_size = keys.tile_size  # exactly
    rules, guessed = assign_roles(source_map, keys, guess_roles)
    terrain = assemble(source_map, rules, keys)
    placed = {"spawn": keys.spawn_place, "goal": keys.goal_place}
    order = reversed(selection.ROLES)
    terrain.guessed = {r: guessed[r] for r in order if r in guessed and not placed.get(r)}
    terrain.is_foreign = True
    return terrain


def assign_roles(
    source_map: SourceMap, keys: LevelKeys, guess_roles: Guesser = guessing.guess_roles
) -> tuple[dict[Marks, selection.Rule], dict[Role, list[str]]]:
    """The rule for each of the map's marks, and selectors that would spell the guesses out."""
    selectors = keys.selectors()
    # Naming a role ends the guessing of it. These two only add to what is guessed.
    settled = selectors.keys() - {"empty", "leave_out"}
    return selection.assign(source_map, selectors, guess_roles(source_map, settled))


def tile_frame(side: float, *, across: bool, down: bool, diagonally: bool = False) -> Shape:
    """An Element's frame for a square tile with these flips, of which the diagonal comes first."""
    frame = Shape.rectangle(-side / 2, -side / 2, side, side)
    frame = frame.transposed() if diagonally else frame
    return frame.scaled(-1 if across else 1, -1 if down else 1).moved(side / 2, side / 2)
