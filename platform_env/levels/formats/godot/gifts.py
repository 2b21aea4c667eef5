"""The pickups that give a move: which, for how many uses, and how those are kept."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import permutations
from typing import NamedTuple

from platform_env.levels.formats.godot.scripts.state import Event
from platform_env.levels.formats.godot.touching import Thing, Touching
from platform_env.levels.formats.godot.tuning.findings import Findings
from platform_env.levels.formats.godot.tuning.running import MOST_LAG
from platform_env.levels.formats.godot.tuning.tracing import MOTION, Tracing
from platform_env.levels.formats.godot.tuning.trials import (
    NOTHING,
    Controls,
    NotKnownError,
    Trials,
)
from platform_env.levels.model import Move

KEY_OF_MOVE: dict[Move, str] = {
    "jump": "jump_speed",
    "air_jump": "air_jumps",
    "dash": "dash_speed",
    "wall_jump": "wall_jump_speed",
}
MOST_USES = 10  # that are counted. More are taken as no limit
REST_SECONDS = 1.5  # in which the player lands
LASTING_SECONDS = 60  # a move that is still there after this is there for good


class Gift(NamedTuple):
    thing: Thing
    move: Move
    uses: int
    found: Findings  # of the player who has it
    controls: Controls


class Gifts:
    """Use it while the player of `plain` stands."""

    def __init__(self, touching: Touching, plain: Tracing) -> None:
        self._touching, self._plain, self._trials = touching, plain, plain.trials
        self._gifts: list[Gift] = []

    def of(self, thing: Thing) -> Gift | None:
        """None unless taking it adds one move, and leaves the others as they were."""
        with self._trials.aside(), suppress(NotKnownError):
            gift = self._traced(thing)
            self._gifts += filter(None, [gift])
            return gift
        return None

    def add_to(self, found: Findings, uses_in_all: int) -> None:
        """What the level's pickups, with so many counted uses, make of the player."""
        counted = list({gift.move: gift for gift in self._gifts if gift.uses}.values())
        with suppress(NotKnownError):
            self._find_order(counted, found)
            self._find_capacity(counted[:1], uses_in_all, found)
        if self._gifts and "jump_speed" not in {key for g in self._gifts for key in g.found.keys}:
            found.add(self._plain.jumpless)
            found.further.append("No button that we tried makes the player jump.")
        for gift in self._gifts:
            found.add(gift.found)

    def _traced(self, thing: Thing) -> Gift | None:
        trials, plain = self._trials, self._plain.found
        events = self._touching.take(thing)
        tracing = _trace(trials)
        keys = tracing.found.keys
        moves = [move for move, key in KEY_OF_MOVE.items() if key in keys and key not in plain.keys]
        is_alone = len(moves) == 1 or moves == ["jump", "air_jump"]  # which share their uses
        is_known = tracing.found.unknown.keys() <= plain.unknown.keys() - keys.keys()
        if not (is_alone and is_known and plain.keys.items() <= keys.items()):
            return None
        gift = Gift(thing, moves[0], 0, tracing.found, tracing.controls)
        with trials.aside():
            for _ in range(LASTING_SECONDS):
                trials.world.tick(trials.active, 1.0)
            if not self._makes(gift):
                return None
        if (uses := self._count(gift)) > MOST_USES:
            return gift
        with self._supplied(thing, events):
            return gift._replace(uses=uses, found=_trace(trials).found)

    @contextmanager
    def _supplied(self, thing: Thing, events: Sequence[Event]) -> Iterator[None]:
        """What the pickup gave is there again on every frame, so that the move can be repeated."""
        state, own = self._trials.world.state, set(thing.whole.walk())
        writes = (e for e in events if e.kind == "write" and e.name not in MOTION)
        slots = {(e.owner, e.name) for e in writes if e.owner not in own}
        values = {slot: state.values[slot] for slot in slots if slot in state.values}
        tables = [(event.owner, event.owner.copy()) for event in events if event.kind == "edit"]

        def refill() -> None:
            for slot, value in values.items():
                state.put(*slot, value)
            for table, items in tables:
                state.restore(table, items)

        usual, self._trials.before_frame = self._trials.before_frame, refill
        try:
            yield
        finally:
            self._trials.before_frame = usual

    def _makes(self, gift: Gift) -> bool:
        """Try the move once, and come to rest."""
        trials, controls = self._trials, gift.controls
        right = controls.right
        if gift.move in ("air_jump", "wall_jump"):
            trials.play(right | controls.jump, 8)
        if gift.move == "wall_jump":
            trials.put_wall()
        trials.play(right, 2)
        button = controls.dash if gift.move == "dash" else controls.jump
        without = trials.tried((right, 1 + MOST_LAG))
        path = trials.play(right | button, 1 + MOST_LAG)
        trials.world.room.wall = None
        trials.play(NOTHING, trials.frames(REST_SECONDS))
        if gift.move == "dash":
            return max(path.across) > max(without.across) + 1
        return any(a < min(b, 0) - 1 for a, b in zip(path.down, without.down, strict=True))

    def _count(self, gift: Gift) -> int:
        with self._trials.aside():
            return next((n for n in range(MOST_USES + 1) if not self._makes(gift)), MOST_USES + 1)

    def _find_order(self, gifts: Sequence[Gift], found: Findings) -> None:
        is_ready = set[tuple[bool, ...]]()  # the older of two, and the newer
        for pair in permutations(gifts, 2):
            with self._trials.aside():
                for gift in pair:
                    self._touching.take(gift.thing)
                is_ready.add(tuple(self._count(gift) > 0 for gift in pair))
        if is_ready == {(True, False)}:
            found.put(moves_in_order=True)
        elif is_ready - {(True, True)}:
            found.guessed.append("One pickup's move blocks another's, and here it doesn't.")

    def _find_capacity(self, gifts: Sequence[Gift], uses_in_all: int, found: Findings) -> None:
        for gift in gifts:
            count = min(uses_in_all, MOST_USES) // gift.uses
            with self._trials.aside():
                for _ in range(count):
                    self._touching.take(gift.thing)
                self._trials.play(NOTHING, self._trials.frames(REST_SECONDS))
                if (held := self._count(gift)) < count * gift.uses:
                    what = f"The player can hold only {held} of the moves that pickups give"
                    found.guessed.append(f"{what}, and here it can hold more.")


def _trace(trials: Trials) -> Tracing:
    tracing = Tracing(trials, Findings({"fps": trials.fps}))
    tracing.trace()
    return tracing
