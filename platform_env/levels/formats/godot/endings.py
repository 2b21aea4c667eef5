"""Scripts that end a life with no touch: by a clock, by the depth of a fall, or we can't tell."""

import math
import re
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal

from platform_env.levels.formats.godot.judging import HEALTH, KILLS, WINS, Judge
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts import clock
from platform_env.levels.formats.godot.scripts.room import Room
from platform_env.levels.formats.godot.scripts.state import Event, Guard
from platform_env.levels.formats.godot.scripts.values import Vector, is_known
from platform_env.levels.formats.godot.timelines import (
    LONGEST_CLOCK_SECONDS,
    glance,
    leave_the_spawn,
)
from platform_env.levels.formats.godot.tuning.trials import Trials
from platform_env.levels.interpret.vocabulary import words_of

SHORTEST_CLOCK_SECONDS = 5  # what happens sooner is a part of the start
CLOCK_STEP = 1.0  # seconds
OVER = re.compile(r"\b(game ?over|lose|lost|player (died|dead|death))\b")
DEEPEST = 2**17  # px below the spawn


class Endings:
    def __init__(
        self,
        scene: LoadedScene,
        trials: Trials,
        judge: Judge,
        glances: Mapping[Node, Sequence[Event]],
        things: Collection[Node],
    ) -> None:
        """`glances` has what each script may do. Those of `things` are judged by their touch."""
        self._world, self._trials, self._judge = scene.world, trials, judge
        self.seconds = math.inf  # after which a life ends
        self.depth = math.inf  # the y at which the player's origin dies
        self._glances, self._unclear = glances, list[Node]()
        rules = [node for node in glances if node not in things and self._may_end(glances[node])]
        wakers = (
            n for n in glances if any(e.name in ("monitoring", "disabled") for e in glances[n])
        )
        self.watchers = list(dict.fromkeys([*rules, *wakers]))
        with trials.aside():
            leave_the_spawn(self._world, trials.player)
            self._world.room = Room(trials.player, floor=trials.position.y)
            is_mortal = self._may_end(glance(self._world, trials.active, trials.parts, CLOCK_STEP))
            for active in [[node] for node in rules] + [trials.active] * is_mortal:
                self._try_clock(active)
                self._try_fall(active)

    def unexplained(self, met: Collection[object]) -> Iterator[tuple[Node, str]]:
        """Each script with what it may do, under conditions of which no trial `met` all."""
        for node, events in self._glances.items():
            ends = [e for e in events if e.kind in ("reload", "scene")]
            moves = [e for e in events if self._judge.is_players(e, "position", "velocity")]
            pushes = any(e.is_sure and e.name == "velocity" for e in moves)
            moves = [event for event in moves if event.name == "position"]
            is_tried = node in self.watchers and node not in self._unclear
            if not _are_explained(ends, met if is_tried else None):
                yield node, "may end the level, by a clock or a condition"
            elif pushes or not _are_explained(moves, met if is_tried else None):
                yield node, "moves the player"
        if self._trials.player in self._unclear:
            yield self._trials.player, "may move it or end the level, by a clock or in a fall"

    def _may_end(self, events: Sequence[Event]) -> bool:
        ends = (self._judge.end([event], None) for event in events)
        return any(end in ("wins", "kills") for end in ends) or bool(self._moves(events))

    def _moves(self, events: Sequence[Event]) -> list[Event]:
        return [event for event in events if self._judge.is_players(event, "position")]

    def _end_of_tick(self, active: Sequence[Node], seconds: float) -> Literal["kills", "other", ""]:
        """It takes more than a word such as `respawn`, which may be an enemy's."""
        with self._world.state.watching() as noted:
            self._world.tick(active, seconds)
        events = [event for event in noted if event.is_sure and self._is_telling(event)]
        end, moves = self._judge.end(events, None), self._moves(events)
        # A fall that leads to the top of the screen keeps its x.
        is_sent_back = any(event.value[0].x != event.value[1].x for event in moves)
        if end == "kills" or (is_sent_back and end != "wins"):
            return "kills"
        return "other" if moves or end == "wins" else ""

    def _is_telling(self, event: Event) -> bool:
        names = (event.name, getattr(event.owner, "name", ""))
        is_said = any(OVER.search(words_of(n)) or WINS.search(words_of(n)) for n in names)
        return event.kind in ("reload", "scene") or event.owner is self._trials.player or is_said

    def _try_clock(self, active: Sequence[Node]) -> None:
        with self._trials.aside():
            clock.keep_only(self._world, active)
            for count in range(1, round(LONGEST_CLOCK_SECONDS / CLOCK_STEP) + 1):
                if end := self._end_of_tick(active, CLOCK_STEP):
                    is_late = count * CLOCK_STEP >= SHORTEST_CLOCK_SECONDS
                    if end == "kills" and is_late:
                        self.seconds = min(self.seconds, count * CLOCK_STEP)
                    elif is_late or active is not self._trials.active:
                        self._unclear.append(active[0])
                    return

    def _try_fall(self, active: Sequence[Node]) -> None:
        world, player = self._world, self._trials.player
        spawn = world.get(player, "global_position")

        def end_at(depth: int) -> str:
            with self._trials.aside():
                world.room.floor = None
                clock.keep_only(world, ())
                with world.state.watching():
                    world.set(player, "global_position", spawn + Vector(0.0, depth))
                waits = ((), CLOCK_STEP), ((), CLOCK_STEP)  # a death may take its time
                ends = (self._end_of_tick(*tick) for tick in ((active, world.delta), *waits))
                return next(filter(None, ends), "")

        if not is_known(spawn) or end_at(0) or not (end := end_at(DEEPEST)):
            return
        if end == "kills":
            depth = bisect_left(range(DEEPEST), True, key=lambda depth: bool(end_at(depth)))
            self.depth = min(self.depth, spawn.y + depth)
        else:
            self._unclear.append(active[0])


def _are_explained(events: Sequence[Event], met: Collection[object] | None) -> bool:
    """What follows from the same condition as an explained event is explained with it."""
    if met is None:
        return all(any(map(_is_of_health, event.guards)) for event in events)
    chains = {event.guards for event in events}
    seen = {chain for chain in chains if all(guard in met for guard in chain)}
    return all(
        chain in seen
        or any(map(_is_of_health, chain))
        or any(chain[: len(start)] == start for start in seen if start)
        for chain in chains
    )


def _is_of_health(guard: Guard) -> bool:
    """Such as `if lives <= 0`, which comes of the things that hurt."""
    words = words_of(guard.script.lines[guard.line]) if guard.line >= 0 else ""
    return (
        guard.holds is True
        and "not" not in words.split()
        and bool(HEALTH.search(words) or KILLS.search(words))
    )
