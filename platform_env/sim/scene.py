"""One moment of one environment, as plain values for drawing and reporting."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from platform_env.levels import Level
from platform_env.levels.model import Kind, Move, Rect
from platform_env.sim.player_state import PlayerView
from platform_env.sim.rules.pickups import uses_by_move


class MovingBox(NamedTuple):
    kind: Kind
    rect: Rect
    is_projectile: bool
    is_there: bool = True  # a box that comes and goes may be away
    motion: int = -1  # which of the level's moving things it is
    box: int = -1  # its index in `level.boxes`; a projectile has none


@dataclass(frozen=True)
class Scene:
    level: Level
    player: PlayerView
    body: tuple[float, float]  # width and height, at the level's scale
    fps: int
    lives: int
    outcome: str | None
    things: tuple[MovingBox, ...]  # whatever moves, where it is now; but no stomped enemy
    hit_points: int = 1  # of a whole life

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The names of the keys that the player holds."""
        names = self.level.key_names if self.player.keys else ()
        return tuple(name for bit, name in enumerate(names) if self.player.keys >> bit & 1)

    @cached_property
    def removed(self) -> frozenset[int]:
        """The indices in `level.boxes` of taken keys and pickups, open doors, stomped enemies."""
        locks = self._indices("key", "door") if self.keys else []
        others = self._indices("enemy") + self._indices("pickup") if self.player.stomped else []
        return frozenset(
            [index for index in locks if self.level.boxes[index].name in self.keys]
            + [index for bit, index in enumerate(others) if self.player.stomped >> bit & 1]
        )

    @cached_property
    def lacking(self) -> dict[str, int]:
        """For each name that a goal needs, how many pickups are left. At 0 that goal is open."""
        boxes = self.level.boxes
        taken = Counter(boxes[each].name for each in self.removed if boxes[each].kind == "pickup")
        left = Counter(pickup.name for pickup in self.level.pickups) - taken
        return {name: left[name] for name in self.level.needed_names}

    @cached_property
    def moves(self) -> dict[Move, float]:
        """For each move that a pickup of the level gives, the uses left. That may be inf."""
        given = {pickup.gives for pickup in self.level.pickups}
        uses = uses_by_move(self.player.move_uses)
        return {move: uses[move] for move in uses if move in given}

    @cached_property
    def checkpoint(self) -> int | None:
        """The index in `level.boxes` of the checkpoint at which the next life starts."""
        number = self.player.checkpoint
        return self._indices("checkpoint")[number - 1] if number else None

    def _indices(self, *kinds: Kind) -> list[int]:
        return [index for index, box in enumerate(self.level.boxes) if box.kind in kinds]
