"""Telling from what scripts do whether the player has won, died or been hurt."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal, TypeAlias

from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts import nodes
from platform_env.levels.formats.godot.scripts.evaluator import Signal
from platform_env.levels.formats.godot.scripts.state import Event
from platform_env.levels.formats.godot.scripts.values import UNKNOWN, is_known, type_of
from platform_env.levels.formats.godot.scripts.world import METHODS
from platform_env.levels.interpret.vocabulary import words_of

End: TypeAlias = Literal["wins", "kills", "hurts", ""]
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


class Judge:
    def __init__(self, scene: LoadedScene, player: Node) -> None:
        self._scene, self._world, self._player = scene, scene.world, player
        self._spawn = scene.world.get(player, "position")

    def end(self, events: Sequence[Event], whole: Node | None) -> End:
        """`whole` is the thing that was touched."""
        own = set(whole.walk() if whole else ())
        said = ", ".join(words_of(name) for event in events for name in self._names(event, own))
        scenes = [event.name for event in events if event.kind == "scene"]
        is_same = self._scene.root.scenes[0] in scenes
        if KILLS.search(said) or any(KILLS.search(words_of(name)) for name in scenes):
            return "kills"
        if WINS.search(said):
            return "wins"
        if is_same or any(event.kind == "reload" or self._is_respawn(event) for event in events):
            return "kills"
        if HURTS.search(said) or any(self.is_injury(event, own) for event in events):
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

    def _is_respawn(self, event: Event) -> bool:
        place = event.value[1] if self.is_players(event, "position") else UNKNOWN
        spawn = self._spawn
        return is_known(place) and is_known(spawn) and (place - spawn).length() < 32

    def is_injury(self, event: Event, own: Collection[Any]) -> bool:
        if event.kind != "write" or event.owner in own or not HEALTH.search(words_of(event.name)):
            return False
        old, new, _ = event.value
        return bool(type_of(old) and type_of(new) and new < old)

    def is_players(self, event: Event, *names: str) -> bool:
        return event.kind == "write" and event.owner is self._player and event.name in names

    def leaves_the_scene(self, event: Event) -> bool:
        """Whether it tells something that we can't see, which may then do anything."""
        if event.kind != "call":
            return event.kind == "write" and event.name == "paused"
        if event.name in ("emit", "emit_signal"):
            return not nodes.listeners(self._world, *_signal_of(event))
        script = self._world.script_of(event.owner)
        is_unseen = not is_known(event.owner) or bool(script and script.fault)
        return is_unseen and event.name not in METHODS and not ONLY_LOOKS.match(event.name)


def _signal_of(call: Event) -> Signal:
    if isinstance(call.owner, Signal):
        return call.owner
    name = next(iter(call.value), "")
    return Signal(call.owner, name if isinstance(name, str) else "")
