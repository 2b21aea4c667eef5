"""What follows from the declarations of `Player`'s fields."""

from collections import namedtuple
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from platform_env.sim.jit.fields import field_getter, field_setter
from platform_env.sim.records import PLAYER, Array, Compared, Player, State

STATES: dict[str, State] = {name: getattr(Player, name, State()) for name in Player.__annotations__}

# For compiled code.
start_episode = field_setter({name: each.start for name, each in STATES.items() if each.lasts})
start_life = field_setter({name: each.start for name, each in STATES.items() if not each.lasts})


def fields_compared(how: Compared) -> Any:
    return field_getter(name for name, state in STATES.items() if state.compared == how)


def at_rest(players: Array) -> Array:
    """Copies that stand still, with no button down."""
    still = players.copy()
    for name, state in STATES.items():
        if state.rests:
            still[name] = state.start
    return still


if TYPE_CHECKING:

    class _Fields(Player):
        def _replace(self, **changes: Any) -> Self: ...

else:
    _Fields = namedtuple("_Fields", STATES)


class PlayerView(_Fields):
    """The fields of a Player as plain values, in their order. Speeds are pixels per frame."""

    __slots__ = ()

    @classmethod
    def of(cls, player: np.void) -> Self:
        return cls(*map(_plain, _IN_DECLARED_ORDER(player.item())))


_IN_DECLARED_ORDER = itemgetter(*map((PLAYER.names or ()).index, STATES))


def _plain(value: Any) -> Any:
    return int.from_bytes(value.tobytes(), "little") if type(value) is np.ndarray else value
