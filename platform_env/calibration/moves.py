"""The moves that a fit may add to a plain run and jump, and where to look for their numbers."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from platform_env.calibration.playback import Values


class Span(NamedTuple):
    """Likely values of a key, as multiples of another key if `of` names one."""

    low: float
    high: float
    of: str = ""

    def at(self, share: float, values: Values) -> float:
        """Evenly spread on a logarithmic scale, as `share` goes from 0 to 1."""
        return float(self.low * (self.high / self.low) ** share) * values.get(self.of, 1.0)


class Move(NamedTuple):
    keys: Mapping[str, Span | Sequence[int]]  # a sequence lists every value worth trying
    shown_by: str = ""  # what a recording must hold for the move to be seen, or ruled out
    needs: str = ""  # a key without which these do nothing
    rivals: tuple[str, ...] = ()  # keys that can pass for these


RATE, SHARE = Span(0.005, 1.0, "run_speed"), Span(0.01, 0.9)
JUMP, FRAMES, DELAYS = Span(0.4, 1.6, "jump_speed"), range(1, 31), (1, 2, 3)
CUTS = ("jump_cut", "jump_cut_speed", "release_gravity_scale")
AIR = ("air_jumps", "air_jump_speed")
EARLY = ("jump_repeats", "jump_buffer_frames")
TAP, WALL_JUMP = "a jump let go early", "a jump off a wall"

MOVES = (
    Move({"jump_delay": DELAYS}),
    Move({"run_delay": DELAYS}),
    Move({"jump_repeats": (1,)}, "jump held through a landing", rivals=EARLY),
    Move({"air_jumps": (1, 2, 3, 100)}, "a press of jump in the air"),
    Move({"jump_buffer_frames": FRAMES}, "a press of jump just before a landing", rivals=EARLY),
    Move({"coyote_frames": FRAMES}, "a press of jump just after leaving a ledge", rivals=AIR),
    Move({"gravity_on_takeoff": (0,)}),
    Move({"whole_pixels": (1,)}),
    Move({"acceleration": RATE}, "a start from rest", rivals=("acceleration_share",)),
    Move({"acceleration_share": SHARE}, rivals=("acceleration",)),
    Move({"deceleration": RATE}, "a stop on the ground", rivals=("deceleration_share",)),
    Move({"deceleration_share": SHARE}, rivals=("deceleration",)),
    Move({"jump_cut": Span(0.02, 0.95)}, TAP, rivals=CUTS),
    Move({"jump_cut_speed": Span(0.05, 0.9, "jump_speed")}, rivals=CUTS),
    Move({"release_gravity_scale": Span(1.1, 8.0)}, rivals=CUTS),
    Move({"jump_hold_frames": FRAMES}, rivals=CUTS),
    Move({"fall_gravity_scale": Span(0.4, 4.0)}),
    Move({"max_fall_speed": Span(0.4, 4.0, "jump_speed")}, "a long fall"),
    Move({"dash_speed": Span(1.2, 8.0, "run_speed"), "dash_frames": FRAMES}, "a dash"),
    Move({"dash_delay": DELAYS}, needs="dash_speed"),
    Move({"dash_deceleration": Span(0.005, 0.2, "dash_speed")}, needs="dash_speed"),
    Move({"dash_directions": (8,)}, "a dash with up held", "dash_speed"),
    Move({"dashes": (2, 3, 100)}, "a second dash before landing", "dash_speed"),
    Move({"dash_cooldown_frames": range(1, 121)}, "a dash soon after another", "dash_speed"),
    Move({"wall_slide_speed": Span(0.02, 1.0, "jump_speed")}, "a fall along a wall"),
    Move({"wall_jump_speed": JUMP}, WALL_JUMP, rivals=AIR),
    Move(
        {
            "wall_jump_speed": JUMP,
            "wall_jump_push": Span(0.3, 4.0, "run_speed"),
            "wall_jump_lock_frames": range(25),
        }
    ),
    Move({"air_acceleration": RATE}, "steering in the air"),
    Move({"air_deceleration": Span(0.0005, 1.0, "run_speed")}),
    Move({"ground_steering_on_takeoff": (1,)}),
    Move({"air_speed": Span(0.4, 1.6, "run_speed")}),
    Move({"air_jump_speed": JUMP}, needs="air_jumps"),
    Move({"apex_speed": Span(0.05, 0.6, "jump_speed"), "apex_gravity_scale": Span(0.2, 0.9)}),
    Move({"run_jump_bonus": Span(0.02, 0.4, "jump_speed")}, "jumps both standing and running"),
    Move({"ceiling": (1,)}),
    Move({"ceiling_bounce": Span(0.02, 0.5, "jump_speed")}, needs="ceiling"),
)
# The keys that take only certain values.
CHOICES = {
    name: values
    for move in MOVES
    for name, values in move.keys.items()
    if not isinstance(values, Span)
}
