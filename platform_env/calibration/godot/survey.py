"""Opening each level in the engine, and what it holds."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from platform_env.calibration.godot.engine import Engine, Job, Result
from platform_env.levels.model import Point, Rect
from platform_env.sim.records import Array

WATCHED_SECONDS = 40  # so a motion is seen to repeat if it takes up to about 25
QUIET_SECONDS = 10  # with no change, after which the watch ends
NO_PLAYER = "no player"  # how that problem begins


class Thing(NamedTuple):
    """One shape of an object, or a layer's tiles of one kind, as scripts/things.gd describes it."""

    names: list[str]  # the most telling first
    path: str
    kind: str  # the same for things with the same scripts, settings and connections
    form: str  # ground, area, or body: one that moves by itself
    whole: str  # the path of the creature or small scene that it is part of
    is_creature: bool
    is_blocking: bool
    is_rigid: bool
    is_scripted: bool  # it or a near parent has a script, or something listens to it
    has_own_script: bool  # one that does more than set it up
    is_one_way: bool
    is_upright: bool
    rotation: float
    tile_size: float  # 0 unless it is tiles
    shapes: list[list[Point]]  # as they lie on the first frame
    changes: list[list[float]]  # each is a frame, and the state from then on


@dataclass(frozen=True)
class Survey:
    scene: str
    host: dict[str, str] | None  # see `open` in scripts/stage.gd
    start: dict[str, int]  # likewise
    result: Result

    @cached_property
    def things(self) -> list[Thing]:
        """An animation is no part of a kind, so one that moves is told from one that doesn't."""
        things = (Thing(**thing) for thing in self.result["things"])
        return [
            each._replace(kind=each.kind + " moving" * (len(each.changes) > 1)) for each in things
        ]

    @property
    def body(self) -> Rect:
        """The player's, at rest."""
        x, y, width, height = self.result["body"]
        return x, y, width, height

    def job(self, kind: str, **details: Any) -> Job:
        return {
            "kind": kind,
            "scene": self.scene,
            "host": self.host,
            "start": self.start,
            **details,
        }

    def states(self, index: int) -> Array:
        """(frames, 5): a thing's bounds, and 1 while it can be met. All are 0 once it is gone."""
        changes = np.array(self.things[index].changes, float)
        latest = np.searchsorted(changes[:, 0], np.arange(self.result["frames"]), side="right") - 1
        return np.asarray(changes[latest, 1:])

    def state(self, index: int, frame: int) -> list[float]:
        return next(
            state for since, *state in reversed(self.things[index].changes) if since <= frame
        )

    def bounds(self, index: int, frame: int) -> Rect:
        x, y, width, height, _ = self.state(index, frame)
        return x, y, width, height

    def is_ever_live(self, index: int) -> bool:
        return any(change[-1] for change in self.things[index].changes)


def survey_levels(
    engine: Engine, levels: Sequence[str], others: Sequence[str]
) -> dict[str, Survey | str]:
    """Each level, or why it can't be played. Scenes that prove to be no level are left out.

    `others` are the project's remaining scenes, of which one may hold the player and load levels.
    """
    found = {scene: _survey(engine, scene, None) for scene in levels}
    played = [each for each in found.values() if isinstance(each, Survey)]
    parts = {part for each in played for part in each.result["parts"]}
    empty = [s for s, each in found.items() if isinstance(each, str) and each.startswith(NO_PLAYER)]
    found = {scene: each for scene, each in found.items() if scene not in parts & {*empty}}
    if orphans := [scene for scene in empty if scene not in parts]:
        hosts = _hosts(engine, [*(each.scene for each in played), *others], orphans)
        if host := next(hosts, None):
            found.pop(host["scene"], None)
            found |= {scene: _survey(engine, scene, host) for scene in orphans}
    return found


def _survey(engine: Engine, scene: str, host: dict[str, str] | None) -> Survey | str:
    frames = {"frames": WATCHED_SECONDS * engine.fps, "quiet_frames": QUIET_SECONDS * engine.fps}
    start: dict[str, int] = {}
    for clicks in ({}, {"clicks": 1}):
        woken = engine.run(Survey(scene, host, clicks, {}).job("wake"))
        if woken.get("frames") is not None:
            start = clicks | {"frames": woken["frames"]}
        if start or "problem" in woken:
            break
    result = engine.run(Survey(scene, host, start, {}).job("survey", **frames))
    return result.get("problem") or Survey(scene, host, start, result)


def _hosts(
    engine: Engine, scenes: Sequence[str], levels: Sequence[str]
) -> Iterator[dict[str, str]]:
    """The scenes with a player whose scripts load one of the levels, or one beside them."""
    folders = {level.rpartition("/")[0] for level in levels}
    for scene in scenes:
        for loaded in engine.run({"kind": "contents", "scene": scene}).get("loaded", ()):
            if loaded.rpartition("/")[0] in folders:
                yield {"scene": scene, "slot": loaded}
