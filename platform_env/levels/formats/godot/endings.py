"""Scripts that end a life with no touch: by a clock, by the depth of a fall, or we can't tell."""

import math
from bisect import bisect_left
from collections.abc import Collection, Iterator, Mapping, Sequence

from platform_env.levels.formats.godot.judging import HEALTH, KILLS, End, Judge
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
        self._spawn = self._world.get(trials.player, "global_position")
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
            yield self._trials.player, "may end the level, by a clock or a condition"

    def _may_end(self, events: Sequence[Event]) -> bool:
        return any(self._end([event]) for event in events)

    def _end(self, events: Sequence[Event]) -> End:
        end = self._judge.end(events, None)
        moves = any(self._judge.is_players(event, "position") for event in events)
        return "kills" if moves and end in ("", "hurts") else "" if end == "hurts" else end

    def _end_of_tick(self, active: Sequence[Node], seconds: float) -> End:
        with self._world.state.watching() as events:
            self._world.tick(active, seconds)
        return self._end([event for event in events if event.is_sure])

    def _try_clock(self, active: Sequence[Node]) -> None:
        with self._trials.aside():
            clock.keep_only(self._world, active)
            for count in range(1, round(LONGEST_CLOCK_SECONDS / CLOCK_STEP) + 1):
                if end := self._end_of_tick(active, CLOCK_STEP):
                    if end == "kills" and count * CLOCK_STEP >= SHORTEST_CLOCK_SECONDS:
                        self.seconds = min(self.seconds, count * CLOCK_STEP)
                    elif active is not self._trials.active or count > SHORTEST_CLOCK_SECONDS:
                        self._unclear.append(active[0])
                    return

    def _try_fall(self, active: Sequence[Node]) -> None:
        world, player = self._world, self._trials.player

        def kills(depth: int) -> bool:
            with self._trials.aside():
                world.room.floor = None
                clock.keep_only(world, ())
                with world.state.watching():
                    world.set(player, "global_position", self._spawn + Vector(0.0, depth))
                steps = (world.delta, CLOCK_STEP, CLOCK_STEP)  # a death may take its time
                ends = (self._end_of_tick(() if n else active, s) for n, s in enumerate(steps))
                return "kills" in ends

        if is_known(self._spawn) and kills(DEEPEST) and not kills(0):
            self.depth = min(
                self.depth, self._spawn.y + bisect_left(range(DEEPEST), True, key=kills)
            )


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
