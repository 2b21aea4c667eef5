"""Finding the player's buttons, and from its moves under them the tuning."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from textwrap import shorten
from typing import Any

from platform_env.levels.formats.godot.scripts import tree
from platform_env.levels.formats.godot.scripts.state import Event
from platform_env.levels.formats.godot.scripts.tree import Script
from platform_env.levels.formats.godot.scripts.values import is_known
from platform_env.levels.formats.godot.scripts.world import FRAME_CALLBACKS, INPUT_CALLBACKS
from platform_env.levels.formats.godot.tuning import running
from platform_env.levels.formats.godot.tuning.abilities import Abilities
from platform_env.levels.formats.godot.tuning.dashing import FurtherButton
from platform_env.levels.formats.godot.tuning.findings import Findings
from platform_env.levels.formats.godot.tuning.jumping import Jump, find_fall
from platform_env.levels.formats.godot.tuning.trials import (
    NOTHING,
    Button,
    Controls,
    NotKnownError,
    Speeds,
    Trials,
    name_of,
)

MOTION = ("velocity", "position", "global_position")
SPRINT_SECONDS = 10  # one that lasts this long has no end
MOST_TESTED = 12  # variables that are set under unknown conditions
SAME_SPEED = 1.0  # px a second
LINES_SHOWN = 3
ZEROS = (tree.Constant(0), tree.Member(tree.Name("Vector2"), "ZERO"))


class Tracing:
    """Use it while the player of `trials` stands."""

    def __init__(self, trials: Trials, found: Findings) -> None:
        self.trials, self.found = trials, found
        self.controls = Controls()
        self.jumpless = Findings()  # what else there is to know of a player who has no jump
        self._events: list[Event] = []

    def trace(self) -> None:
        with self.trials.world.state.watching() as self._events:
            self._find_buttons()
            self._find_moves()
        self.found.guessed += self._unsure_lines()
        _ = self._plain_path

    def has_changed(self) -> bool:
        """Whether the player now moves otherwise than it did, or looks at further buttons."""
        asked = len(self.trials.world.room.asked)
        pairs = zip(self._path(), self._plain_path, strict=True)
        differs = any(
            a != b and not (is_known(a - b) and (a - b).length() < SAME_SPEED) for a, b in pairs
        )
        return differs or len(self.trials.world.room.asked) > asked

    def tour(self) -> Speeds:
        """Each move in turn."""
        trials, right, jump = self.trials, self.controls.right, self.controls.jump
        steps = [(right, 8), (right | jump, 8), (right, 2), (right | jump, 4), (NOTHING, 3)]
        steps += [(right | button, 3) for button in self.controls.others]
        path = Speeds(speed for held, frames in steps for speed in trials.play(held, frames))
        trials.put_wall()
        path += [*trials.play(right, 4), *trials.play(right | jump, 3)]
        trials.world.room.wall = None
        return path

    def climb_speed(self) -> float:
        """With the player on a ladder: the steady rise that some button gives, or 0."""
        self.trials.play(NOTHING)
        rises = (self.trials.tried((each, 12))[-2:] for each in self.trials.buttons())
        return max((-a.y for a, b in rises if is_known(a) and abs(a.y - b.y) < 1e-3), default=0.0)

    def unseen_moves(self) -> Iterator[str]:
        """The statements that move the player, and that no trial or touch has come to."""
        world = self.trials.world
        owners = world.scripted([self.trials.player])
        scripts = [s for node in owners if (top := world.script_of(node)) for s in top.lineage()]
        own = set(scripts[0].lineage()) if owners and owners[0] is self.trials.player else set()
        unseen = [
            (script, part.line)
            for script, function in _reachable(dict.fromkeys(scripts))
            for part in tree.walk(function)
            if isinstance(part, tree.Assign) and (script, part.line) not in world.ran
            if _is_motion(part.target, script in own) and part.value not in ZEROS
        ]
        if unseen:
            yield f"No button that we tried comes to {quoted(unseen)}."

    def _find_buttons(self) -> None:
        trials, controls, frames = self.trials, self.controls, self.trials.frames(0.75)
        paths: dict[Button, Speeds] = {}
        while fresh := [button for button in trials.buttons() if button not in paths]:
            paths[fresh[0]] = trials.tried((fresh[0], frames))
        paths = {button: paths[button] for button in trials.buttons()}

        def best(score: Callable[[Speeds], Any]) -> Button:
            scores = {button: score(path) for button, path in paths.items()}
            fitting = [button for button, each in scores.items() if is_known(each) and each > 0]
            return max(fitting, key=scores.__getitem__, default=NOTHING)

        controls.right, controls.left = best(lambda p: p[-1].x), best(lambda p: -1 * p[-1].x)
        controls.jump = best(lambda path: -1 * (path[0].y + path[1].y + path[2].y))
        plain = [paths.get(button) for button in (controls.right, controls.left, controls.jump)]
        controls.others = [button for button, path in paths.items() if path not in plain]
        for button in controls.others:
            if controls.right and self._is_sprint(button):
                controls.right, controls.left = controls.right | button, controls.left | button

    def _is_sprint(self, button: Button) -> bool:
        def gain(seconds: float) -> bool:
            frames = self.trials.frames(seconds)
            plain, both = (
                self.trials.tried((self.controls.right | b, frames)) for b in (NOTHING, button)
            )
            gains = [b.x - a.x for a, b in zip(plain, both, strict=True)][frames // 2 :]
            return all(is_known(each) and each > 1 for each in gains)

        return gain(1) and gain(SPRINT_SECONDS)

    def _find_moves(self) -> None:
        trials, found, controls = self.trials, self.found, self.controls
        right, left = controls.right, controls.left
        ground: list[running.Easing] = []
        try:
            if right and left:
                ground = running.find_run(trials, right, left, found)
            if controls.jump:
                jump = Jump(trials, controls.jump, found)
                jump.find_arc()
            if not (controls.jump and found.keys.keys() >= {"run_speed", "jump_speed"}):
                raise NotKnownError
            running.find_steering(trials, right, controls.jump, ground, found)
            jump.find_running_bonus(right)
        except NotKnownError:
            cause = self._cause()
            needed = [
                key for key in ("run_speed", "jump_speed", "gravity") if key not in found.keys
            ]
            why = cause or "no button that we tried gives a plain run and jump"
            found.unknown |= dict.fromkeys(needed or ["run_speed", "jump_speed"], why)
            if cause or controls.jump or "run_speed" in needed:
                return
            self._further("A fall", self._find_fall, ground)
        else:
            abilities = Abilities(trials, right, jump, found)
            self._further("Letting go of jump", jump.find_release)
            self._further("A press of jump in the air", abilities.find_air_jumps)
            self._further("A late jump", abilities.find_coyote_time)
            self._further("An early jump", abilities.find_buffer)
            self._further("A wall", abilities.find_wall_moves)
        tried = {*controls.others, right, left, controls.jump}
        controls.others += [b for b in trials.buttons() if not any(b & other for other in tried)]
        for button in (button for button in controls.others if not button <= right):
            further = FurtherButton(trials, controls, button, found)
            self._further(f"The action {name_of(button)!r}", further.find_use)

    def _find_fall(self, ground: list[running.Easing]) -> None:
        self.jumpless.keys |= self.found.keys
        find_fall(self.trials, self.jumpless)
        running.find_steering(self.trials, self.controls.right, NOTHING, ground, self.jumpless)

    def _further(self, subject: str, find: Callable[..., None], *arguments: Any) -> None:
        with self.trials.world.state.watching() as events:
            try:
                find(*arguments)
                is_unsure = any(not event.is_sure and self._is_motion(event) for event in events)
            except NotKnownError:
                is_unsure = True
        if is_unsure and not any(self._is_motion(e) for e in self._events if not e.is_sure):
            self.found.further.append(f"{subject} may move the player in a way that is unknown.")

    def _is_motion(self, event: Event) -> bool:
        return event.kind == "write" and event.owner is self.trials.player and event.name in MOTION

    def _cause(self) -> str:
        events = (*self.trials.settling, *self._events)
        writes = (event.value for event in events if event.is_sure and self._is_motion(event))
        line = next((line for _, value, line in writes if line and not is_known(value)), None)
        return f"we can't work out {quoted([line])}" if line else ""

    def _unsure_lines(self) -> Iterator[str]:
        """Those that would change the plain moves, if a condition is otherwise than we took it."""
        state, lines = self.trials.world.state, []
        unsure = {
            (event.owner, event.name): event
            for event in self._events
            if event.kind == "write" and not event.is_sure and event.value[2]
        }
        for event in list(unsure.values())[:MOST_TESTED]:
            old, new, line = event.value
            with self.trials.aside():
                plain = state.values.get((event.owner, event.name), old)
                _ = self._plain_path
                state.put(event.owner, event.name, old if new == plain else new)
                if self._is_motion(event) or self.has_changed():
                    lines.append(line)
        self.trials.world.ran.update(lines)  # so that they are told once
        if lines:
            yield f"We can't tell when the player's script comes to {quoted(lines)}."
        elif any(event.kind in ("reload", "scene") for event in self._events if not event.is_sure):
            yield "The player's script ends the level on a condition that we can't work out."

    @cached_property
    def _plain_path(self) -> Speeds:
        return self._path()

    def _path(self) -> Speeds:
        with self.trials.aside(), self.trials.world.state.watching():
            return self.tour()


def _reachable(scripts: Iterable[Script]) -> Iterator[tuple[Script, tree.Function]]:
    """The functions that a frame may call, going by their names."""
    functions = [(s, name, function) for s in scripts for name, function in s.functions.items()]
    waiting = [*FRAME_CALLBACKS, *INPUT_CALLBACKS]
    seen = set(waiting)
    for wanted in waiting:
        for script, function in (
            (s, function) for s, name, function in functions if name == wanted
        ):
            yield script, function
            parts = (p for p in tree.walk(function) if isinstance(p, tree.Name | tree.Member))
            waiting += sorted(fresh := {part.name for part in parts} - seen)
            seen |= fresh


def _is_motion(target: tree.Expression, is_own: bool) -> bool:
    """In a script of one of the player's parts, only another node's velocity counts."""
    if isinstance(target, tree.Member) and target.name in ("x", "y"):
        target = target.owner
    if isinstance(target, tree.Member):
        return target.name in MOTION if target.owner == tree.SELF else target.name == "velocity"
    return is_own and isinstance(target, tree.Name) and target.name in MOTION


def quoted(lines: list[tuple[Script, int]]) -> str:
    distinct = list(dict.fromkeys(lines))
    shown = (
        f"line {number + 1} of {script.name} ({shorten(script.lines[number], 64, placeholder='…')})"
        for script, number in distinct[:LINES_SHOWN]
    )
    more = len(distinct) - LINES_SHOWN
    return ", ".join(shown) + f" and {more} more" * (more > 0)
