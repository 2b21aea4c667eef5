"""`check --godot`: levels as the engine shows them, and their routes played in the game."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from platform_env.agents.studies.check.inputs import Loaded, Overrides, Source
from platform_env.agents.studies.check.results import CheckedLevel
from platform_env.agents.studies.conditions import Conditions
from platform_env.agents.studies.engine import Progress
from platform_env.agents.studies.measuring.plans import restored
from platform_env.agents.studies.solving import analysis_of
from platform_env.calibration.godot import session
from platform_env.errors import InputError
from platform_env.levels.assumptions import settled
from platform_env.levels.formats.measured import SUFFIX
from platform_env.solver.route import Route
from platform_env.solver.solution import Doubt

ROUGHLY = "A route won in the game. It has no rate, since no tuning explains the player."


class InGodot:
    def __init__(self, game: session.Session, file: Path, overrides: Overrides) -> None:
        self._game, self._file, self._overrides = game, file, overrides
        self._scenes: list[Path | None] = []
        self.sources: list[Source] = []

    def add(self, source: Source, scene: Path | None) -> None:
        """A level that wasn't measured is read from its files. Any other scene is dropped."""
        if scene in self._game.levels:
            own = {"source": str(self._file), "level": self._game.name_of(scene)}
            source = source._replace(keys={**source.keys, **own})
        elif scene and scene not in self._game.problems:
            return
        self.sources.append(source)
        self._scenes.append(scene)

    def confirmed(self, index: int, level: CheckedLevel, conditions: Conditions) -> CheckedLevel:
        """The level of that one of `sources`, once its route has been played in the game."""
        scene = self._scenes[index]
        if scene in self._game.problems:
            what = f"It couldn't be measured: {self._game.problems[scene]}."
            doubt = Doubt(what, "It was read from its files.", "# mend that, or leave out --godot")
            return replace(level, doubts=[doubt, *level.doubts])
        is_rough = level.cause == "tuning"
        if scene is None or not (level.verdict == "beatable" or is_rough):
            return level
        loaded = Loaded(self.sources[index], self._overrides)
        if loaded.level.section or not loaded.level.has_goal:  # the game starts or ends elsewhere
            return level
        loaded.level = settled(loaded.level, has_tuning=is_rough)
        routes = _routes(loaded, level, conditions)
        wins, doubts = self._game.confirm(scene, loaded.level, routes, level.doubts)
        if wins and is_rough:
            level = replace(level, verdict="beatable", exact=True, cause=None, reason=ROUGHLY)
        return replace(level, confirmed=wins, doubts=doubts)


@contextmanager
def in_godot(
    program: Path, sources: Sequence[Source], overrides: Overrides, progress: Progress | None
) -> Iterator[InGodot]:
    scenes = [_scene(source) for source in sources]
    with (
        session.opened(program, list(dict.fromkeys(filter(None, scenes))), progress) as game,
        tempfile.TemporaryDirectory(prefix="platform-env-") as folder,
    ):
        game.save(file := Path(folder, f"game{SUFFIX}"))
        measured = InGodot(game, file, overrides)
        for source, scene in zip(sources, scenes, strict=True):
            measured.add(source, scene)
        yield measured


def _scene(source: Source) -> Path | None:
    with suppress(InputError):  # loading it reports that
        return session.scene_of(source.level, source.keys)
    return None


def _routes(loaded: Loaded, level: CheckedLevel, conditions: Conditions) -> Iterator[Route]:
    """The expert's, which has the most room for error, and then the solver's."""
    analysis = analysis_of(loaded.level, loaded.tuning, conditions)
    for key, plan in level.plans.items():
        if strategy := restored(analysis, plan, float(key)):
            yield strategy.route()
    if analysis.found.actions:
        yield Route(analysis.game, analysis.found.actions)
