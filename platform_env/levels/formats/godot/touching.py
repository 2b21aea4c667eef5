"""What happens when the player meets a thing: its signals are sent, and their effects judged."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts import nodes
from platform_env.levels.formats.godot.scripts.evaluator import Signal
from platform_env.levels.formats.godot.scripts.room import ANY
from platform_env.levels.formats.godot.scripts.state import Event
from platform_env.levels.formats.godot.scripts.values import UNKNOWN, is_known, type_of
from platform_env.levels.formats.godot.scripts.world import METHODS
from platform_env.levels.formats.godot.tuning.tracing import Tracing
from platform_env.levels.formats.godot.tuning.trials import NOTHING
from platform_env.levels.interpret.vocabulary import words_of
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
    "is_taken",
    "nothing",
]
AFTERMATH_SECONDS, AFTERMATH_STEP = 4, 0.25  # in which timers and tweens play out
# Words in the names of what is called or emitted, for games whose ends lie outside the scene.
WINS = re.compile(
    r"\b(win|won|victory|next (level|stage)|goal reached|(complete|finish|end) (level|stage)|"
    r"(level|stage) (complete|completed|finished|cleared|changed|end|ended))\b"
)
KILLS = re.compile(
    r"\b(die|died|dead|death|kill|killed|game over|gameover|lose|lost|respawn|restart|"
    r"reset (level|player))\b"
)
HURTS = re.compile(r"\b(hurt|damage|damaged|take hit|player hit)\b")
HEALTH = re.compile(r"\b(health|hp|life|lives|hearts?|hit points)\b")
ONLY_LOOKS = re.compile(r"_|(check|is|has|can|get|set|update|add|save|play)_")


class Thing(NamedTuple):
    part: Node  # the body or area that is touched
    whole: Node


class Effect(NamedTuple):
    outcome: Outcome = "unknown"
    launch: Point | None = None
    spares: bool = False  # it hurts, and one hit leaves the player alive
    changes: tuple[Node, ...] = ()  # the parts of the level that it moves or switches
    changes_moves: bool = False
    is_conditional: bool = False  # it has that outcome only on a condition that didn't hold
    is_gone: bool = False  # afterwards
    gives: Move | None = None
    uses: int = 0
    name: str = ""  # of a pickup that is needed
    needs: str = ""


class Touching:
    """Use it while the player of `tracing` stands."""

    def __init__(self, scene: LoadedScene, tracing: Tracing) -> None:
        self._scene, self._tracing, self._world = scene, tracing, scene.world
        self._trials, self._player = tracing.trials, tracing.trials.player
        self._sensors = [n for n in self._player.walk() if n.type == "Area2D" and scene.holders(n)]
        scripts = filter(None, map(scene.scripts.of, self._player.walk()))
        self._polls = any(script.mentions("overlap") for script in scripts)

    def effect(self, thing: Node, whole: Node) -> Effect:
        with self._trials.aside():
            events = self._touch(thing, whole)
            effect = self._judged([event for event in events if event.is_sure], whole)
            if effect.outcome == "kills":  # so that the statements for a death are seen to run
                with self._world.state.watching():
                    self._trials.play(NOTHING, 2)
        if thing.flag("gravity_space_override") or not any(map(self._is_scripts, events)):
            return Effect()
        if thing.type == "Area2D" and not self._world.get(thing, "monitoring"):
            return effect._replace(is_conditional=True)
        if effect.outcome not in ("nothing", "is_taken"):
            return effect
        with self._trials.aside(), self._world.trying_all_branches():
            events = self._touch(thing, whole)
        is_gone = effect.is_gone
        if any(self._end([event], whole) == "wins" for event in events):
            return effect._replace(outcome="is_taken" if is_gone else "wins", is_conditional=True)
        moves = any(self._is_players(event, "velocity", "position") for event in events)
        if (changes := self._changed(events, whole)) or moves:
            return effect._replace(outcome="acts", changes=changes, changes_moves=moves)
        if not is_gone and self._end(events, whole):
            return Effect("kills", is_conditional=True)
        leads_out = any(self._leaves_the_scene(event) for event in events)
        return Effect() if leads_out and not is_gone else effect

    def kills(self, tiles: Node, collision_layer: int) -> bool:
        """Whether those of a tile map's tiles that are on these layers do."""
        with self._trials.aside():
            self._world.state.put(tiles, "collision_layer", collision_layer)
            events = [event for event in self._touch(tiles, tiles) if event.is_sure]
        return self._end(events, tiles) in ("kills", "hurts")

    def take(self, thing: Thing) -> list[Event]:
        """Touch it, with lasting effect."""
        is_off = self._world.get(thing.part, "monitoring") is False
        return [] if is_off else [event for event in self._touch(*thing) if event.is_sure]

    def wins_after(self, things: Sequence[Thing]) -> bool:
        """Whether touching these in turn wins with the last, and no sooner."""
        with self._trials.aside():
            *earlier, last = (self._end(self.take(each), each.whole) == "wins" for each in things)
        return last and not any(earlier)

    def bounce(self, part: Node, whole: Node) -> float:
        """The speed at which a fall on to an enemy throws the player up unhurt, or 0."""
        with self._trials.aside():
            self._trials.remove_floor()
            self._trials.play(NOTHING, self._trials.frames(0.2))
            self._trials.put_floor()
            events = [event for event in self._touch(part, whole) if event.is_sure]
        launch = self._launch(events)
        is_hurt = any(self._is_injury(event, set(whole.walk())) for event in events)
        return -launch[1] if launch and not is_hurt else 0.0

    def climb_speed(self, ladder: Node, whole: Node) -> float:
        with self._trials.aside():
            self._touch(ladder, whole, leaves=False)
            return self._tracing.climb_speed()

    def _touch(self, thing: Node, whole: Node, *, leaves: bool = True) -> list[Event]:
        world = self._world
        with world.state.watching() as events:
            pairs = list(self._overlaps(thing))
            world.room.overlapping = {a: [b for each, b in pairs if each is a] for a, _ in pairs}
            if thing.type != "Area2D" or self._polls:
                events += self._meet(thing)
            for area, other in pairs:
                kind = "area" if other.type == "Area2D" else "body"
                nodes.emit(world, area, f"{kind}_entered", other)
                nodes.emit(world, area, f"{kind}_shape_entered", UNKNOWN, other, 0, 0)
            world.end_frame()
            world.room.held = frozenset({ANY})  # a door may wait for a press
            self._tick_quietly(whole, events)
            world.room.held = NOTHING
            if leaves:
                world.room.overlapping = {}
                for _ in range(round(AFTERMATH_SECONDS / AFTERMATH_STEP)):
                    world.tick((), AFTERMATH_STEP)
        return events

    def _tick_quietly(self, whole: Node, events: list[Event]) -> None:
        """A frame of the thing's own scripts. What they do anyway is not the touch's."""
        world, active = self._world, self._world.scripted([whole])
        with self._trials.aside(), world.state.watching() as anyway:
            world.room.overlapping, world.room.held = {}, NOTHING
            world.tick(active)
        asked, world.room.asked = world.room.asked, {}
        with world.state.watching() as now:
            world.tick(active)
        world.room.asked = asked
        usual = {event[:3] for event in anyway if event.kind != "edit"}
        events += [event for event in now if event.kind == "edit" or event[:3] not in usual]

    def _meet(self, thing: Node) -> list[Event]:
        """What the player's script does on it or in it, beyond what it does on plain ground."""
        world = self._world
        with self._trials.aside(), world.state.watching() as anyway:
            world.room.overlapping = {}
            self._trials.play(NOTHING, 2)
        ground = world.room.ground
        world.room.ground = ground if thing.type == "Area2D" else thing
        with world.state.watching() as now:
            self._trials.play(NOTHING, 2)
        world.room.ground, usual = ground, set(map(_signature, anyway))
        return [event for event in now if _signature(event) not in usual]

    def _overlaps(self, thing: Node) -> Iterator[tuple[Node, Node]]:
        """Each area that notices the meeting, with what it notices."""
        get = self._world.get
        for own in (self._player, *self._sensors):
            for area, other in ((thing, own), (own, thing)):
                bits = get(area, "collision_mask"), get(other, "collision_layer")
                if (
                    area.type == "Area2D"
                    and all(map(type_of, bits))
                    and int(bits[0]) & int(bits[1])
                ):
                    yield area, other

    def _judged(self, events: list[Event], whole: Node) -> Effect:
        if end := self._end(events, whole):
            return Effect("kills", spares=True) if end == "hurts" else Effect(end)
        if any(self._is_players(event, "position") for event in events):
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

    def _end(self, events: Sequence[Event], whole: Node) -> Literal["wins", "kills", "hurts", ""]:
        own = set(whole.walk())
        said = ", ".join(words_of(name) for event in events for name in self._names(event, own))
        scenes = [event.name for event in events if event.kind == "scene"]
        is_same = self._scene.root.scenes[0] in scenes
        if KILLS.search(said) or any(KILLS.search(words_of(name)) for name in scenes):
            return "kills"
        if WINS.search(said):
            return "wins"
        if is_same or any(event.kind == "reload" or self._is_respawn(event) for event in events):
            return "kills"
        if HURTS.search(said) or any(self._is_injury(event, own) for event in events):
            return "hurts"
        if scenes:
            return "wins"
        return "kills" if any(e.kind == "freed" and e.owner is self._player for e in events) else ""

    def _names(self, event: Event, own: Collection[Any]) -> Iterator[str]:
        """What a thing does to itself, such as dying, says nothing of the player."""
        if event.kind == "call" and event.name in ("emit", "emit_signal", "print"):
            text = _signal_of(event).name
            # A print is a win in a game that has no ending yet, and no sign of anything else.
            if not any(word in text for word in ("enemy", "boss")):
                yield text if event.name != "print" or WINS.search(words_of(text)) else ""
        elif isinstance(event.owner, Node) and event.name in ("show", "visible"):
            is_shown = event.kind == "call" or event.value[1] is True
            yield event.owner.name if is_shown and event.owner not in own else ""
        elif (
            event.kind == "call" and event.name not in METHODS and not ONLY_LOOKS.match(event.name)
        ):
            if event.owner not in own or WINS.search(words_of(event.name)):
                yield event.name
        elif event.kind == "write" and event.value[1] is True and event.owner not in own:
            yield event.name

    def _leaves_the_scene(self, event: Event) -> bool:
        """Whether it tells something that we can't see, which may then do anything."""
        if event.kind != "call":
            return event.kind == "write" and event.name == "paused"
        if event.name in ("emit", "emit_signal"):
            return not nodes.listeners(self._world, *_signal_of(event))
        script = self._world.script_of(event.owner)
        is_unseen = not is_known(event.owner) or bool(script and script.fault)
        return is_unseen and event.name not in METHODS and not ONLY_LOOKS.match(event.name)

    def _is_respawn(self, event: Event) -> bool:
        place = event.value[1] if self._is_players(event, "position") else UNKNOWN
        spawn = self._trials.spawn
        return is_known(place) and is_known(spawn) and (place - spawn).length() < 32

    def _is_injury(self, event: Event, own: Collection[Any]) -> bool:
        if event.kind != "write" or event.owner in own or not HEALTH.search(words_of(event.name)):
            return False
        old, new, _ = event.value
        return bool(type_of(old) and type_of(new) and new < old)

    def _is_players(self, event: Event, *names: str) -> bool:
        return event.kind == "write" and event.owner is self._player and event.name in names

    def _is_scripts(self, event: Event) -> bool:
        """Whether a script that we could read has answered."""
        script = self._world.script_of(event.owner) if event.kind == "call" else None
        return event.kind != "call" or bool(script and not script.fault)

    def _launch(self, events: Sequence[Event]) -> Point | None:
        written = [event.value[1] for event in events if self._is_players(event, "velocity")]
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


def _signal_of(call: Event) -> Signal:
    if isinstance(call.owner, Signal):
        return call.owner
    name = next(iter(call.value), "")
    return Signal(call.owner, name if isinstance(name, str) else "")


def _signature(event: Event) -> tuple[Any, ...]:
    return (
        event.kind,
        id(event.owner),
        event.name,
        event.value[2] if event.kind == "write" else None,
    )
