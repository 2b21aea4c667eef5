"""How many hits the player takes, what a hit does to it, and which part of it can be hit."""

from collections.abc import Sequence

from platform_env.levels.formats.godot.judging import End, Judge
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.scripts.state import Event
from platform_env.levels.formats.godot.scripts.values import is_known
from platform_env.levels.formats.godot.touching import Thing, Touching
from platform_env.levels.formats.godot.tuning.trials import NOTHING, Trials

MOST_HITS = 12  # that are counted
LONGEST_GRACE_SECONDS, GRACE_STEP = 4, 0.1


class Health:
    """Use it while the player stands."""

    def __init__(self, trials: Trials, touching: Touching, judge: Judge) -> None:
        self._trials, self._touching, self._judge = trials, touching, judge
        self._grace: int | None = None  # frames. It is the player's, so one thing tells it

    def keys(self, thing: Thing) -> dict[str, float]:
        """Those of a tuning, for a thing that hurts. `hit_points` is 1 if it kills after all."""
        trials = self._trials
        with trials.aside():
            hits = next((n for n in range(1, MOST_HITS) if self._is_fatal(thing)), MOST_HITS)
        with trials.aside():
            events = self._hit(thing)
            with trials.world.state.watching() as later:
                trials.tried((NOTHING, 2))
            self._grace = self._grace_after(thing) if self._grace is None else self._grace
        pushes = [e.value[1] for e in events + later if self._judge.is_players(e, "velocity")]
        speeds = (max(abs(push.x), -push.y) for push in pushes if is_known(push))
        keys = {"hit_points": hits, "invulnerable_frames": self._grace}
        return keys | ({"knockback_speed": speed} if (speed := max(speeds, default=0)) > 0 else {})

    def hurt_parts(self, thing: Thing) -> frozenset[Node]:
        """Of the player's body and its areas, those through which the thing harms it."""

        def harms(part: Node) -> bool:
            with self._trials.aside():
                return self._end(self._touching.touch(thing, by=part), thing) in ("kills", "hurts")

        return frozenset(filter(harms, (self._trials.player, *self._touching.sensors)))

    def _end(self, events: Sequence[Event], thing: Thing) -> End:
        return self._judge.end([event for event in events if event.is_sure], thing.whole)

    def _hit(self, thing: Thing) -> list[Event]:
        events = self._touching.touch(thing, leaves=False)
        self._trials.world.room.overlapping = {}
        return [event for event in events if event.is_sure]

    def _is_fatal(self, thing: Thing) -> bool:
        """The player's own frames go on meanwhile, since they may count its grace down."""
        world, events = self._trials.world, self._touching.touch(thing)
        with world.state.watching() as later:
            for _ in range(2 * LONGEST_GRACE_SECONDS):
                world.tick(self._trials.active, 0.5)
        is_frozen = world.state.values.get((self._trials.player, "physics_process")) is False
        return is_frozen or self._end(events + later, thing) == "kills"

    def _grace_after(self, thing: Thing) -> int:
        """The frames after a hit for which no other lands, rounded down."""
        trials, own = self._trials, set(thing.whole.walk())
        step, longest = trials.frames(GRACE_STEP), trials.frames(LONGEST_GRACE_SECONDS)
        for frames in range(0, longest, step):
            with trials.world.state.watching():
                trials.play(NOTHING, step)
            with trials.aside():
                if any(self._judge.is_injury(event, own) for event in self._hit(thing)):
                    return frames
        return longest
