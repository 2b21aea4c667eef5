"""What happens when the player meets a thing: its signals are sent, and their effects judged."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

from platform_env.levels.formats.godot.judging import Judge
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.resources import Resource
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts import nodes
from platform_env.levels.formats.godot.scripts.classes import inherits
from platform_env.levels.formats.godot.scripts.evaluator import Signal
from platform_env.levels.formats.godot.scripts.room import ANY
from platform_env.levels.formats.godot.scripts.state import Event, Guard
from platform_env.levels.formats.godot.scripts.values import UNKNOWN, Vector, is_known, type_of
from platform_env.levels.formats.godot.timelines import LONGEST_CLOCK_SECONDS
from platform_env.levels.formats.godot.tuning.tracing import Tracing
from platform_env.levels.formats.godot.tuning.trials import NOTHING, Button
from platform_env.levels.interpret.shapes import Shape, extent
from platform_env.levels.model import Move, Point

Outcome: TypeAlias = Literal[
    "unknown",
    "wins",
    "kills",
    "launches",
    "teleports",
    "acts",
    "gives",
    "is_needed",
    "is_key",
    "is_door",
    "is_taken",
    "nothing",
]
AFTERMATH_SECONDS, AFTERMATH_STEP = 4, 0.25  # in which timers and tweens play out
EXPIRY_STEPS = 4
LANDING_SECONDS = 1.5
WATCHED = (0, 6)  # the steps of that after which the watchers look


class Thing(NamedTuple):
    part: Node  # the body or area that is touched
    whole: Node
    is_pressed: bool = False  # it answers only when a button is pressed as well


class _Others(NamedTuple):
    """Scripts that get a frame after a touch."""

    active: Sequence[Node]
    held: Button
    usual: set[tuple[Any, ...]]  # what they do with no touch


class Effect(NamedTuple):
    outcome: Outcome = "unknown"
    launch: Point | None = None
    spares: bool = False  # it hurts, and one hit leaves the player alive
    changes: tuple[Node, ...] = ()  # the parts of the level that it moves or switches
    changes_moves: bool = False
    is_conditional: bool = False  # it has that outcome only on a condition that didn't hold
    guards: tuple[Guard, ...] = ()  # that condition, where a script has it
    is_pressed: bool = False
    is_gone: bool = False  # afterwards
    gives: Move | None = None
    uses: int = 0
    name: str = ""  # of a pickup that is needed
    needs: str = ""
    scene: str = ""  # to which a win leads, if we can tell


class Touching:
    """Use it while the player of `tracing` stands."""

    def __init__(
        self, scene: LoadedScene, tracing: Tracing, judge: Judge, watchers: Sequence[Node]
    ) -> None:
        """`watchers` look in every frame for something that a touch may bring about."""
        self._scene, self._tracing, self._world, self._judge = scene, tracing, scene.world, judge
        self._trials, self._player = tracing.trials, tracing.trials.player
        self.sensors = [n for n in self._player.walk() if n.type == "Area2D" and scene.holders(n)]
        self._polls = self._mention(self._player.walk(), "overlap")
        self._watchers, self.is_watched = self._others(watchers, NOTHING), bool(watchers)
        scripted = self._world.scripted([*self._world.autoloads.values(), scene.root])
        self._listening = [node for node in scripted if self._mention([node], "Input")]

    def effect(self, thing: Thing) -> Effect:
        effect = self._effect(thing)
        is_plain = effect.outcome in ("kills", "wins") and not effect.is_conditional
        if is_plain or effect.is_gone or not self._listening:
            return effect
        pressed = self._effect(thing._replace(is_pressed=True))._replace(is_pressed=True)
        # The buttons themselves may change how the player moves, as one that pauses does.
        is_seen = pressed.is_gone or pressed.changes or pressed.outcome in ("teleports", "launches")
        is_news = effect.outcome in ("nothing", "unknown") and is_seen
        return pressed if is_news or pressed.outcome == "wins" else effect

    def _effect(self, thing: Thing) -> Effect:
        part, whole, judge = thing.part, thing.whole, self._judge
        with self._trials.aside():
            events = self.touch(thing)
            effect = self._judged([event for event in events if event.is_sure], whole)
            if effect.outcome == "kills":  # so that the statements for a death are seen to run
                with self._world.state.watching():
                    self._trials.play(NOTHING, 2)
        is_answered = any(map(self._is_scripts, events)) or self._is_idle(thing)
        if part.flag("gravity_space_override") or not is_answered:
            return Effect()
        if part.type == "Area2D" and self._is_off(part) and self._hears(part):
            return effect._replace(is_conditional=True)
        may_also_win = thing.is_pressed and effect.outcome == "kills"  # as a wrong answer does
        if effect.outcome not in ("nothing", "is_taken") and not may_also_win:
            return effect
        with self._trials.aside(), self._world.trying_all_branches():
            events = self.touch(thing)
        is_gone = effect.is_gone
        if win := next((e for e in events if judge.end([e], whole) == "wins"), None):
            outcome: Outcome = "is_taken" if is_gone else "wins"
            return effect._replace(outcome=outcome, is_conditional=True, guards=win.guards)
        moves = any(judge.is_players(event, "velocity", "position") for event in events)
        if (
            moves
            and not is_gone
            and not self._changed(events, whole)
            and (speed := self.bounce(thing))
        ):
            return Effect("launches", (0.0, -speed))  # a spring that wants a fall on to it
        harms = not is_gone and judge.end(events, whole)
        if (changes := self._changed(events, whole)) or (moves and not harms):
            return effect._replace(outcome="acts", changes=changes, changes_moves=moves)
        if harms:
            return Effect("kills", is_conditional=True)
        leads_out = any(judge.leaves_the_scene(event) for event in events)
        return Effect() if leads_out and not is_gone else effect

    def take(self, thing: Thing) -> list[Event]:
        """Touch it, with lasting effect."""
        return [] if self._is_off(thing.part) else [e for e in self.touch(thing) if e.is_sure]

    def leave(self, thing: Thing) -> None:
        """After a touch. A pressure plate then shuts its gate again."""
        for area, other in self._overlaps(thing.part):
            nodes.emit(self._world, area, f"{_kind_of(other)}_exited", other)
        self._world.end_frame()

    def touches_to_win(self, things: Sequence[Thing]) -> int:
        """How many of these must be touched in turn. 0 if that never wins."""
        with self._trials.aside():
            ends = (self._judge.end(self.take(thing), thing.whole) for thing in things)
            return next((count for count, end in enumerate(ends, 1) if end == "wins"), 0)

    def expire(self, things: Sequence[Thing]) -> bool:
        """Whether touches that win do so no longer after a wait, which a button may start."""
        world, active = self._world, self._world.scripted(thing.whole for thing in things)
        with self._trials.aside(), world.state.watching():
            for button in [n for n in self._scene.nodes if inherits(n.type, "BaseButton")]:
                nodes.emit(world, button, "pressed")
            if not self.touches_to_win(things):
                return False
            for _ in range(EXPIRY_STEPS):
                world.tick(active, LONGEST_CLOCK_SECONDS / EXPIRY_STEPS)
            return not self.touches_to_win(things)

    def harm(self, tiles: Thing) -> Effect:
        """All that we ask of tiles is whether they kill or hurt."""
        with self._trials.aside():
            events = [event for event in self.touch(tiles) if event.is_sure]
            return (
                self._judged(events, tiles.whole)
                if self._judge.end(events, tiles.whole)
                else Effect()
            )

    def bounce(self, thing: Thing) -> float:
        """The speed at which a fall on to an enemy throws the player up unhurt, or 0."""
        with self._trials.aside():
            self._trials.remove_floor()
            self._trials.play(NOTHING, self._trials.frames(0.2))
            self._trials.put_floor()
            events = [event for event in self.touch(thing, from_above=True) if event.is_sure]
        launch = self._launch(events)
        is_hurt = any(self._judge.is_injury(event, set(thing.whole.walk())) for event in events)
        return -launch[1] if launch and not is_hurt else 0.0

    def climb_speed(self, ladder: Thing) -> float:
        with self._trials.aside():
            self.touch(ladder, leaves=False)
            return self._tracing.climb_speed()

    def touch(
        self, thing: Thing, *, leaves: bool = True, by: Node | None = None, from_above: bool = False
    ) -> list[Event]:
        """With `by`, only that part of the player meets it."""
        world, part = self._world, thing.part
        self._bring(thing, from_above=from_above)
        others = [self._others(world.scripted([thing.whole]), NOTHING)]
        others += [self._pressing] if thing.is_pressed else []
        with world.state.watching() as events:
            pairs = [pair for pair in self._overlaps(part) if by in (None, *pair)]
            world.room.overlapping = {a: [b for each, b in pairs if each is a] for a, _ in pairs}
            is_bumped = part.type != "Area2D" and by in (None, self._player)
            if is_bumped or self._polls:
                events += self._meet(part if is_bumped else world.room.ground)
            for area, other in pairs:
                kind = _kind_of(other)
                nodes.emit(world, area, f"{kind}_entered", other)
                nodes.emit(world, area, f"{kind}_shape_entered", UNKNOWN, other, 0, 0)
            world.end_frame()
            for each in others:
                events += self._beyond_the_usual(each)
            if leaves:
                world.room.overlapping = {}
                for step in range(round(AFTERMATH_SECONDS / AFTERMATH_STEP)):
                    world.tick((), AFTERMATH_STEP)
                    events += self._beyond_the_usual(self._watchers) if step in WATCHED else []
        if thing.is_pressed and leaves:  # the player has jumped, among other things
            with world.state.watching():
                self._trials.play(NOTHING, self._trials.frames(LANDING_SECONDS))
        return events

    def _bring(self, thing: Thing, *, from_above: bool) -> None:
        """To the player's side, or under its feet, for scripts that compare their places."""
        scene, world, whole = self._scene, self._world, thing.whole
        outlines = (each for part in scene.holders(thing.part) for each in scene.outlines(part))
        bounded = [outline for outline in outlines if isinstance(outline, Shape)]
        if not bounded or whole in self._player.lineage():
            return
        x, y, width, height = extent(bounded)
        corner = world.get(self._player, "global_position") + self._trials.corner
        meeting = Vector(x + width / 2, y) if from_above else Vector(x, y + height)
        with world.state.watching():
            world.set(whole, "global_position", corner - meeting + Vector(*scene.place(whole)[4:]))

    @cached_property
    def _pressing(self) -> "_Others":
        return self._others(self._listening, frozenset({ANY}))

    def _others(self, active: Sequence[Node], held: Button) -> "_Others":
        others = _Others(active, held, set())
        for branches in (nullcontext(), self._world.trying_all_branches()):
            with self._trials.aside(), branches:
                others.usual.update(map(_signature, self._beyond_the_usual(others)))
        return others

    def _beyond_the_usual(self, others: "_Others") -> list[Event]:
        """A frame of their scripts. What they do anyway is not the touch's."""
        world, room = self._world, self._world.room
        if not others.active:
            return []
        asked, room.asked, room.was_held, room.held = room.asked, {}, NOTHING, others.held
        with world.state.watching() as events:
            world.tick(others.active)
        room.asked, room.held = asked, NOTHING
        return [e for e in events if e.kind == "edit" or _signature(e) not in others.usual]

    def _mention(self, owners: Iterable[Node], word: str) -> bool:
        return any(
            script.mentions(word) for script in filter(None, map(self._world.script_of, owners))
        )

    def _is_off(self, area: Node) -> bool:
        get, holders = self._world.get, self._scene.holders(area)
        return not get(area, "monitoring") or all(get(each, "disabled") for each in holders)

    def _hears(self, area: Node) -> bool:
        signals = ("body_entered", "area_entered")
        return any(nodes.listeners(self._world, area, signal) for signal in signals)

    def _is_idle(self, thing: Thing) -> bool:
        """An area that has scripts around it, all of which we can read, and none of which looks."""
        around = (*thing.whole.walk(), *thing.whole.lineage())
        faults = (script.fault for script in filter(None, map(self._world.script_of, around)))
        is_scripted = thing.part.type == "Area2D" and bool(self._world.scripted([thing.whole]))
        return is_scripted and not (any(faults) or self._mention(around, "verlap"))

    def _meet(self, thing: Node) -> list[Event]:
        """What the player's script does on it or in it, beyond what it does on plain ground."""
        world = self._world
        with self._trials.aside(), world.state.watching() as anyway:
            world.room.overlapping = {}
            self._trials.play(NOTHING, 2)
        ground = world.room.ground
        world.room.ground = thing
        with world.state.watching() as now:
            self._trials.play(NOTHING, 2)
        world.room.ground, usual = ground, set(map(_signature, anyway))
        return [event for event in now if _signature(event) not in usual]

    def _overlaps(self, thing: Node) -> Iterator[tuple[Node, Node]]:
        """Each area that notices the meeting, with what it notices."""
        get = self._world.get
        for own in (self._player, *self.sensors):
            for area, other in ((thing, own), (own, thing)):
                bits = get(area, "collision_mask"), get(other, "collision_layer")
                if (
                    area.type == "Area2D"
                    and all(map(type_of, bits))
                    and int(bits[0]) & int(bits[1])
                ):
                    yield area, other

    def _judged(self, events: list[Event], whole: Node) -> Effect:
        if end := self._judge.end(events, whole):
            is_moved = any(self._judge.is_players(event, "position") for event in events)
            scene = next((e.name for e in events if e.kind == "scene" and end == "wins"), "")
            return (
                Effect("kills", spares=not is_moved) if end == "hurts" else Effect(end, scene=scene)
            )
        if any(self._judge.is_players(event, "position") for event in events):
            return Effect("teleports", changes_moves=True)
        changes = self._changed(events, whole)
        if launch := self._launch(events):
            return Effect("launches", launch, changes=changes)
        own = set(whole.walk())
        is_told = any(
            e.kind == "edit" or (e.kind == "write" and e.owner not in own) for e in events
        )
        changes_moves = is_told and self._tracing.has_changed()
        is_gone = any(each in own for each in self._scene.changed_by(events))
        if changes or changes_moves:
            return Effect("acts", changes=changes, changes_moves=changes_moves, is_gone=is_gone)
        return Effect("is_taken" if is_gone else "nothing", is_gone=is_gone)

    def _is_scripts(self, event: Event) -> bool:
        """Whether a script that we could read has answered."""
        script = self._world.script_of(event.owner) if event.kind == "call" else None
        return event.kind != "call" or bool(script and not script.fault)

    def _launch(self, events: Sequence[Event]) -> Point | None:
        written = [event.value[1] for event in events if self._judge.is_players(event, "velocity")]
        upward = [speed for speed in written if is_known(speed) and speed.y < 0]
        fastest = min(upward, key=lambda speed: speed.y, default=None)
        return fastest and (fastest.x, fastest.y)

    def _changed(self, events: Sequence[Event], whole: Node) -> tuple[Node, ...]:
        """An area that switches itself off, or goes, changes nothing that the player needs."""
        own, parts = set(whole.walk()), self._trials.parts
        return tuple(
            node
            for node in self._scene.changed_by(events)
            if node not in parts and (node not in own or self._scene.has_ground(node))
        )


def _kind_of(other: Node) -> str:
    """As the names of an area's signals have it."""
    return "area" if other.type == "Area2D" else "body"


def _signature(event: Event) -> tuple[Any, ...]:
    kind, owner, name, value, guards = event
    owner = owner.owner if isinstance(owner, Signal) else owner
    lasting = owner if isinstance(owner, Resource) else type(owner)
    return kind, lasting, name, value[2] if kind == "write" else None, guards
