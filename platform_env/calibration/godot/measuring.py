"""Measuring a game's levels in turn, and sharing between them what was found."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from platform_env.calibration.godot.controls import basic_controls, is_same, sample
from platform_env.calibration.godot.describing import described
from platform_env.calibration.godot.engine import LAST_LINES, Engine, HangError
from platform_env.calibration.godot.gifts import Gifts
from platform_env.calibration.godot.meetings import Meetings
from platform_env.calibration.godot.player import Player
from platform_env.calibration.godot.roles import Finding, Roles
from platform_env.calibration.godot.room import Room
from platform_env.calibration.godot.survey import NO_PLAYER, Survey, survey_levels
from platform_env.errors import InputError
from platform_env.levels import load_level
from platform_env.levels.formats.measured import MeasuredLevel

Progress = Callable[[str, int, int], None]

STAGE = "Measuring in Godot"
MOST_HOSTS = 40  # scenes that are opened in search of one that holds the player


@dataclass(frozen=True)
class Measured:
    """One level: as its file holds it, and what it takes to play it in the game."""

    level: MeasuredLevel
    survey: Survey
    player: Player
    roles: Roles


def measure_game(
    engine: Engine, project: Path, scenes: Sequence[Path], progress: Progress | None = None
) -> dict[Path, Measured | str]:
    """Each level, or why it can't be measured. It is an error if none can be."""
    report = progress or (lambda *_: None)
    report(STAGE, 0, len(scenes))
    paths = {_resource_path(project, scene): scene for scene in scenes}
    surveys = survey_levels(engine, list(paths), _other_scenes(project, paths))
    game, found, errors = _Game(engine), dict[Path, Measured | str](), []
    for scene, survey in surveys.items():
        try:
            if isinstance(survey, str):
                raise engine.failure(f"{scene}: {survey}")
            found[paths[scene]] = measured = game.measure(survey)
            with suppress(InputError):  # a clock outlasts our watch, but reading may find it
                measured.level.time_limit_seconds = load_level(paths[scene]).time_limit_seconds
        except HangError:
            raise
        except InputError as error:
            errors.append(error)
            found[paths[scene]] = str(error).partition(LAST_LINES)[0]
        report(STAGE, len(found), len(surveys))
    if len(errors) == len(found):
        raise min(errors, key=lambda error: NO_PLAYER in str(error))  # parts have none either
    _doubt_carried_moves([each for each in found.values() if isinstance(each, Measured)])
    return found


class _Game:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._findings = engine, dict[str, Finding]()
        self._players: list[tuple[tuple[float, ...], Gifts]] = []  # each with its body's size

    def measure(self, survey: Survey) -> Measured:
        room = Room(self._engine, survey)
        known = self._known_player(room)
        meetings = Meetings(self._engine, survey, known.controls.run_buttons)
        findings = dict(self._findings)
        roles = Roles(meetings, known.controls.quiet, findings)
        player = _with_gifts(room._replace(taps=meetings.taps), known, roles)
        if not survey.result["has_ended"]:  # or its ending may have been blamed on a thing
            self._findings = findings
        return Measured(described(survey, player, roles, self._engine.fps), survey, player, roles)

    def _known_player(self, room: Room) -> Gifts:
        body = room.level.body[2:]
        for size, known in self._players:
            is_as_large = np.allclose(size, body, atol=0.1)
            if is_as_large and is_same(sample(room, known.controls), known.usual):
                return known
        controls = basic_controls(room)
        self._players.append((body, known := Gifts(controls, sample(room, controls))))
        return known


def _with_gifts(room: Room, known: Gifts, roles: Roles) -> Player:
    """Notes in `roles` what each pickup gives."""
    pickups = {room.level.things[n].kind: n for n in roles.one_of_each_kind(roles.having("pickup"))}
    player, gifts = known.player(room, pickups)
    for kind, gift in gifts.items():
        role = "leave_out" if gift.doubt else "pickup"
        roles.amend(roles.of_kind(pickups[kind]), role=role, **gift._asdict())
    return player


def _doubt_carried_moves(levels: Sequence[Measured]) -> None:
    """Each level is measured from a fresh start, but a game may let the player keep a move."""
    things = (thing for each in levels for thing in each.level.things)
    kept = {thing.gives for thing in things if thing.gives and not thing.uses}
    for each in levels:
        missing = kept - {thing.gives for thing in each.level.things}
        each.level.moves += tuple(
            f"the {move} that another level gives" for move in sorted(missing)
        )


def _resource_path(project: Path, scene: Path) -> str:
    return f"res://{scene.resolve().relative_to(project).as_posix()}"


def _other_scenes(project: Path, levels: Collection[str]) -> list[str]:
    """Those made of several others, the likeliest hosts first."""
    counts = {
        _resource_path(project, path): path.read_bytes().count(b"instance=")
        for path in sorted(project.rglob("*.tscn"))
        if not {"addons", ".godot"} & set(path.relative_to(project).parts) and not path.is_symlink()
    }
    scenes = [scene for scene, count in counts.items() if count and scene not in levels]
    return sorted(scenes, key=lambda scene: -counts[scene])[:MOST_HOSTS]
