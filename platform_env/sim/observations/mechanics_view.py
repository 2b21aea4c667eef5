"""What version 1 appends to `state`. Its length, order and scales never change."""

import numpy as np

from platform_env.levels.model import MAX_KEY_NAMES
from platform_env.sim.actions import HOLDS_DASH, VERTICAL
from platform_env.sim.jit.compiling import inlined
from platform_env.sim.observations.slots import Slot, flag, rightward, signed
from platform_env.sim.observations.state_view import TIMER_UNIT
from platform_env.sim.records import Array, EnvArrays, World

PLAYER_SLOTS = [
    rightward("facing", 1),
    flag("can_cut"),
    flag("climbing"),
    Slot("dash_left", 0, 2),
    Slot("dashes_left", 0, 5),
    flag("has_checkpoint"),
    signed("vertical_down", 1),
    flag("dash_down"),
    signed("vertical_sent", 1),
    flag("dash_sent"),
]
SLOTS = [*PLAYER_SLOTS, *(flag(f"holds_key_{bit}") for bit in range(MAX_KEY_NAMES))]
KEYS_HELD = len(PLAYER_SLOTS)


@inlined
def observe_mechanics(world: World, arrays: EnvArrays, env: int, out: Array) -> None:
    """`out` begins at the first of SLOTS."""
    player, episode, physics = arrays.players[env], arrays.episodes[env], arrays.physics[env]
    per_timer = 1 / (TIMER_UNIT * physics.fps)

    out[0] = player.facing
    out[1] = player.can_cut
    out[2] = player.climbing
    out[3] = min(player.dash_left * per_timer, 2.0)
    out[4] = min(player.dashes_left, 5)
    out[5] = player.checkpoint > 0
    out[6] = player.vertical
    out[7] = player.dash_down
    out[8] = VERTICAL[episode.action_sent]
    out[9] = HOLDS_DASH[episode.action_sent]
    for bit in range(MAX_KEY_NAMES):
        out[np.uint64(KEYS_HELD + bit)] = player.keys >> bit & 1
