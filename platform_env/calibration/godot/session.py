"""A game that is open in the user's Godot: its measured levels, their file, and routes to try."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.calibration.godot import engine
from platform_env.calibration.godot.confirming import wins_in_game
from platform_env.calibration.godot.measuring import Measured, Progress, measure_game
from platform_env.errors import InputError
from platform_env.levels import loading, sources
from platform_env.levels.formats import measured
from platform_env.levels.listing import find_levels
from platform_env.levels.recipe_lines import toml_line
from platform_env.solver.route import Route

RECIPE_HELP = '# Measuring again keeps this file. Add lines such as empty = ["Sign"] to it.\n'


class Session:
    def __init__(self, godot: engine.Engine, found: Mapping[Path, Measured | str]) -> None:
        self._godot = godot
        self.levels = {scene: each for scene, each in found.items() if isinstance(each, Measured)}
        self.problems = {scene: each for scene, each in found.items() if isinstance(each, str)}

    def name_of(self, scene: Path) -> str:
        """In the saved file: its own name, with its folders if another level has that too."""
        is_shared = sum(each.stem == scene.stem for each in self.levels) > 1
        whole = self.levels[scene].survey.scene.removeprefix("res://").removesuffix(".tscn")
        return whole if is_shared else scene.stem

    def save(self, path: Path) -> None:
        measured.write(path, {self.name_of(s): each.level for s, each in self.levels.items()})

    def save_recipe(self, path: Path) -> None:
        """The measurements go beside it. A recipe that is there already stays as it is."""
        self.save(beside := _measurements_of(path))
        if not path.exists():
            lines = ["format = 3", f"{toml_line('source', beside.name)}  # as measured in Godot"]
            files.write_text(path, "\n".join([*lines, RECIPE_HELP]))

    def wins(self, scene: Path, route: Route) -> bool:
        return wins_in_game(self._godot, self.levels[scene], route)


def check_recipe(path: Path) -> None:
    """Refuses to replace a file that isn't the recipe of an earlier measurement."""
    if path.exists() and loading.read_document(path).get("source") != _measurements_of(path).name:
        raise InputError(f"{path} is there already, and holds no measured game. Give another name.")


def _measurements_of(recipe: Path) -> Path:
    return recipe.with_name(recipe.stem + measured.SUFFIX)


def scenes_in(game: Path) -> list[Path]:
    """The levels of a project's folder or file, a folder within it, a scene or a recipe."""
    listed = find_levels([game.parent if game.name == engine.PROJECT_FILE else game])
    return list(dict.fromkeys(filter(None, (scene_of(each.path, each.keys) for each in listed))))


def scene_of(level: object, keys: Mapping[str, Any]) -> Path | None:
    """The Godot scene that `load_level(level, **keys)` would read, if it is one."""
    if not isinstance(level, Path):
        return None
    with loading.opened(level, keys) as (document, path):
        source = document.get("source")
        is_scene = isinstance(source, str) and source.lower().endswith(".tscn")
        return sources.source_path(str(source), path.parent).resolve() if is_scene else None


@contextmanager
def opened(
    program: Path, scenes: Sequence[Path], progress: Progress | None = None
) -> Iterator[Session]:
    """Runs the game's own code, on a copy."""
    projects = {engine.project_of(scene) for scene in scenes}
    if len(projects) != 1:
        raise InputError(
            f"--godot measures the scenes of one Godot project, and these levels are of "
            f"{len(projects) or 'none'}. Give the folder that has {engine.PROJECT_FILE}."
        )
    with engine.started(program, project := projects.pop()) as godot:
        yield Session(godot, measure_game(godot, project, scenes, progress))
