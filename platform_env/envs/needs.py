"""Which mechanics some levels and tunings use, and how many actions those need."""

from collections.abc import Sequence
from typing import NamedTuple

from platform_env.levels import Level
from platform_env.levels.model import KINDS
from platform_env.sim.actions import actions_needed
from platform_env.sim.records import Physics
from platform_env.sim.world.kinds import PLAIN, are_among
from platform_env.tuning import Tuning
from platform_env.tuning.keys import SECONDS_TWINS

# Mechanics in words, by the kind of box or the tuning key that brings each in.
BUTTONS = {"ladder": "ladders", "dash_speed": "dashing", "drop_through": "dropping through floors"}
OBJECTS = {"spring": "springs", "key": "keys and doors", "stomp_speed": "stomping"}
OBJECTS |= {"surface_speed": "conveyors", "pickup": "pickups"}
_WORDS = BUTTONS | OBJECTS | {"slope": "slopes", "checkpoint": "checkpoints"}
_WORDS |= {"active": "boxes that come and go", "hit_points": "hit points"}
_KINDS = [kind for number, kind in enumerate(KINDS) if not are_among(number, PLAIN)]
_PARTS = ("door", "dashes")  # of a mechanic that another kind or key brings in
# All that the plain frame lacks. One that has no words goes by its key.
MECHANICS = {key: key for key in (*_KINDS, *Physics.__annotations__) if key not in _PARTS} | _WORDS
_NO_LEVEL = Level((1.0, 1.0), (0.0, 0.0), ())


class Needs(NamedTuple):
    used: frozenset[str]  # kinds of box, and tuning keys
    actions: int

    @classmethod
    def of(cls, levels: Sequence[Level], tunings: Sequence[Tuning]) -> "Needs":
        """For any of the levels with any of the tunings."""
        used = {"slope" if box.slope else box.kind for level in levels for box in level.boxes}
        for key in ("active", "surface_speed"):
            used |= {key for level in levels for box in level.boxes if getattr(box, key)}
        used |= {SECONDS_TWINS.get(key, key) for each in tunings for key in each if each[key]}
        # A level's buttons and a tuning's are independent, so not every pair need be tried.
        pairs = [(level, tunings[0]) for level in levels] + [(_NO_LEVEL, each) for each in tunings]
        actions = max(actions_needed(*pair) for pair in pairs)
        return cls(frozenset(used), actions)

    def names(self, among: dict[str, str] = MECHANICS) -> list[str]:
        return [name for key, name in among.items() if key in self.used]

    @property
    def buttons(self) -> str:
        """What the actions beyond the first six are for."""
        return " and ".join(self.names(BUTTONS))
