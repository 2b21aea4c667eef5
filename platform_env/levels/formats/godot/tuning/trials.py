"""Pressing buttons for the player's script in an empty room, and seeing how it moves."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from platform_env.levels.formats.godot.parsing.resources import Resource
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.parsing.syntax import Call
from platform_env.levels.formats.godot.scripts import clock
from platform_env.levels.formats.godot.scripts.room import Room
from platform_env.levels.formats.godot.scripts.state import Event
from platform_env.levels.formats.godot.scripts.values import Vector, is_known
from platform_env.levels.formats.godot.scripts.world import World

Button: TypeAlias = frozenset[str]  # the actions that one key presses
NOTHING: Button = frozenset()
WARM_UP_SECONDS = 4  # for a countdown, or a grace at the start
HEIGHT = 20_000.0  # px above the spawn, so that no fall reaches a depth that kills
MAX_ACTIONS = 24
ARROW = 4194319  # the code of the left one. Up, right and down follow
DEFAULT_KEYS = {
    **{f"ui_{way}": {ARROW + step} for step, way in enumerate(("left", "up", "right", "down"))},
    "ui_accept": {32},
    "ui_select": {32},
}


@dataclass
class Controls:
    right: Button = NOTHING
    left: Button = NOTHING
    jump: Button = NOTHING
    dash: Button = NOTHING
    others: list[Button] = field(default_factory=list)  # all that neither run nor jump


class NotKnownError(Exception):
    """The player's speed came to depend on something that we can't work out."""


class Speeds(list[Vector]):
    """In px a second, for each frame."""

    @property
    def across(self) -> list[float]:
        return _known([speed.x for speed in self])

    @property
    def down(self) -> list[float]:
        return _known([speed.y for speed in self])


def _known(numbers: list[Any]) -> list[float]:
    if not all(map(is_known, numbers)):
        raise NotKnownError
    return numbers


class Trials:
    def __init__(self, world: World, player: Node, corner: Vector) -> None:
        self.world, self.player, self.corner = world, player, corner
        self.fps = round(1 / world.delta)
        self.parts = set(player.walk())
        self.settling: list[Event] = []  # what happened as it came to stand
        self.before_frame: Callable[[], None] = lambda: None
        self.active = world.scripted([player])

    @contextmanager
    def standing(self) -> Iterator[None]:
        """With the player at rest on the room's floor. All that happens meanwhile is undone."""
        world = self.world
        with self.aside():
            with world.state.watching():
                for _ in range(4 * WARM_UP_SECONDS):
                    world.tick((), 0.25)
            clock.keep_only(world, self.parts)
            world.room = Room(self.player, self.corner, floor=-HEIGHT)
            world.state.put(self.player, "position", Vector(0.0, -HEIGHT))
            with world.state.watching() as self.settling:
                self.play(NOTHING, self.frames(0.6))
            yield

    @contextmanager
    def aside(self) -> Iterator[None]:
        before, self.world.room = self.world.room, replace(self.world.room)
        try:
            with self.world.state.trial():
                yield
        finally:
            self.world.room = before

    def frames(self, seconds: float) -> int:
        return max(round(seconds * self.fps), 1)

    def play(self, held: Button, frames: int = 1) -> Speeds:
        world, speeds = self.world, Speeds()
        world.room.held = held
        for _ in range(frames):
            self.before_frame()
            before = self.position
            world.tick(self.active)
            speeds.append((self.position - before) * self.fps)
        return speeds

    def tried(self, *steps: tuple[Button, int]) -> Speeds:
        """Each button for its frames, and then all is undone."""
        with self.aside():
            return Speeds(speed for held, frames in steps for speed in self.play(held, frames))

    @property
    def position(self) -> Vector:
        return self.world.get(self.player, "position")  # type: ignore[no-any-return]

    def remove_floor(self) -> None:
        self.world.room.floor = None

    def put_floor(self) -> None:
        self.world.room.floor = self.position.y

    def put_wall(self) -> None:
        self.world.room.wall = self.position.x

    def buttons(self) -> list[Button]:
        """For each action that the script has asked about, it and those that share its keys."""
        asked = list(self.world.room.asked)[:MAX_ACTIONS]
        keys = {action: _keys(self.world.project.settings, action) for action in asked}
        groups = (
            frozenset({action, *(other for other in asked if key in keys[other])})
            for action in asked
            for key in sorted(keys[action]) or [None]
        )
        found = list(dict.fromkeys(groups))
        return [group for group in found if not any(group < other for other in found)]


def _keys(settings: Resource, action: str) -> set[Any]:
    entry = settings.values.get(f"input/{action}")
    if not isinstance(entry, dict):
        return DEFAULT_KEYS.get(action, set())
    events = (each for each in Resource("", entry).items("events") if isinstance(each, Call))
    return {
        code
        for event in events
        for name, code in zip(event.arguments[1::2], event.arguments[2::2], strict=False)
        if name in ("keycode", "physical_keycode") and isinstance(code, float) and code
    }


def name_of(button: Button) -> str:
    return min(button, key=lambda action: (action.startswith("ui_"), action))
