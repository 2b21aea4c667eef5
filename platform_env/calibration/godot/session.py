"""A game that is open in the user's Godot: its measured levels, their file, and routes to try."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.calibration.godot import engine
from platform_env.calibration.godot.confirming import winning_play
from platform_env.calibration.godot.evidence import doubts_after
from platform_env.calibration.godot.measuring import Measured, Progress, measure_game
from platform_env.errors import InputError
from platform_env.levels import Level, loading, sources
from platform_env.levels.formats import measured
from platform_env.levels.formats.godot.parsing.resources import PROJECT_FILE
from platform_env.levels.formats.measured_sources import Sources
from platform_env.levels.listing import find_levels
from platform_env.levels.recipe_lines import toml_line
from platform_env.solver.route import Route
from platform_env.solver.solution import Doubt

RECIPE_HELP = '# Measuring again keeps this file. Add lines such as empty = ["Sign"] to it.\n'


class Session:
    def __init__(
        self, godot: engine.Engine, sources: Sources, found: Mapping[Path, Measured | str]
    ) -> None:
        self.godot, self._sources = godot, sources
        self.levels = {scene: each for scene, each in found.items() if isinstance(each, Measured)}
        self.problems = {scene: each for scene, each in found.items() if isinstance(each, str)}

    def name_of(self, scene: Path) -> str:
        """In the saved file: its own name, with its folders if another level has that too."""
        is_shared = sum(each.stem == scene.stem for each in self.levels) > 1
        whole = self.levels[scene].survey.scene.removeprefix("res://").removesuffix(".tscn")
        return whole if is_shared else scene.stem

    def save(self, path: Path, sources: Sources | None = None) -> None:
        levels = {self.name_of(scene): each.level for scene, each in self.levels.items()}
        measured.write(path, levels, sources)

    def save_recipe(self, path: Path) -> None:
        """The measurements go beside it. A recipe that is there already stays as it is."""
        self.save(beside := _measurements_of(path), self._sources)
        if not path.exists():
            lines = ["format = 3", f"{toml_line('source', beside.name)}  # as measured in Godot"]
            files.write_text(path, "\n".join([*lines, RECIPE_HELP]))

    def confirm(
        self, scene: Path, level: Level, routes: Iterator[Route], doubts: Sequence[Doubt]
    ) -> tuple[bool | None, list[Doubt]]:
        """Whether a route wins in the game, if one can be tried, and the doubts that are left."""
        if not self.levels[scene].roles.can_see_a_win or (first := next(routes, None)) is None:
            return None, list(doubts)
        win = winning_play(self.godot, self.levels[scene], chain([first], routes))
        return win is not None, doubts_after(win, self.levels[scene], level, doubts)


def check_recipe(path: Path) -> None:
    """Refuses to replace a file that isn't the recipe of an earlier measurement."""
    if path.exists() and loading.read_document(path).get("source") != _measurements_of(path).name:
        raise InputError(f"{path} is there already, and holds no measured game. Give another name.")


def _measurements_of(recipe: Path) -> Path:
    return recipe.with_name(recipe.stem + measured.SUFFIX)


def scenes_in(game: Path) -> list[Path]:
    """The levels of a project's folder or file, a folder within it, a scene or a recipe."""
    listed = find_levels([game.parent if game.name == PROJECT_FILE else game])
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
            f"{len(projects) or 'none'}. Give the folder that has {PROJECT_FILE}."
        )
    as_copied = Sources.of(project := projects.pop())
    with engine.started(program, project) as godot:
        yield Session(godot, as_copied, measure_game(godot, project, scenes, progress))
