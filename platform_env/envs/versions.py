"""What some levels and tunings need of the environment: which version, and how many actions."""

from collections.abc import Sequence
from typing import NamedTuple

from platform_env.levels import Level
from platform_env.sim.actions import actions_needed
from platform_env.tuning import Tuning

# What version 1 added, by the kind of box or the tuning key that brings it in.
_BUTTONS = {"ladder": "ladders", "dash_speed": "dashing", "drop_through": "dropping through floors"}
_SHOWN = {"spring": "springs", "key": "keys and doors", "stomp_speed": "stomping"}
_MINOR = {"slope": "slopes", "checkpoint": "checkpoints"}  # version 0 gets by without showing these
_NAMES = _BUTTONS | _SHOWN | _MINOR
_NO_LEVEL = Level((1.0, 1.0), (0.0, 0.0), ())


class Needs(NamedTuple):
    mechanics: frozenset[str]  # those that version 1 added
    actions: int

    @classmethod
    def of(cls, levels: Sequence[Level], tunings: Sequence[Tuning]) -> "Needs":
        """For any of the levels with any of the tunings."""
        used = {"slope" if box.slope else box.kind for level in levels for box in level.boxes}
        used |= {key for tuning in tunings for key in tuning if tuning[key]}
        # A level's buttons and a tuning's are independent, so not every pair need be tried.
        pairs = [(level, tunings[0]) for level in levels] + [(_NO_LEVEL, each) for each in tunings]
        actions = max(actions_needed(*pair) for pair in pairs)
        return cls(frozenset(used & _NAMES.keys()), actions)

    @property
    def version(self) -> int:
        return 1 if self.mechanics else 0

    @property
    def names(self) -> list[str]:
        return [_NAMES[key] for key in _NAMES if key in self.mechanics]

    @property
    def buttons(self) -> str:
        """What the actions beyond the first six are for."""
        return " and ".join(_BUTTONS[key] for key in _BUTTONS if key in self.mechanics)

    def version_0_notes(self) -> list[str]:
        unseen = " or ".join(_SHOWN[key] for key in _SHOWN if key in self.mechanics)
        lacks = [f"has no buttons for {self.buttons}"] if self.buttons else []
        lacks += [f"shows an agent nothing of {unseen}"] if unseen else []
        note = (
            f"Version 0 of the environment {', and '.join(lacks)}. Use PlatformEnv-v1 (version=1), "
            "and an agent that was trained on it."
        )
        return [note] if lacks else []
