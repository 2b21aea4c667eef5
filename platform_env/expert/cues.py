"""Following a plan: what the expert sees, and when it sends each change."""

import math

from platform_env.expert.records import (
    AHEAD_X,
    AHEAD_Y,
    BOUNCE,
    CLOCK,
    SINCE_LANDED,
    SINCE_SENT,
    SINCE_TOUCHDOWN,
    STATIC,
    Follower,
    Ledge,
    Pace,
    Step,
)
from platform_env.sim.jit.compiling import inlined, outlined
from platform_env.sim.records import Array, Physics, Player, World
from platform_env.sim.world.geometry import body, moving_edges, overlap_x

UNSEEN = -math.inf  # the value of a cue that says nothing yet
LEGS_AHEAD = 3  # a ledge may be passed over, so this many are looked for at once
TOUCHING = 1e-6  # px


@inlined
def is_on(ledge: Ledge, player: Player, physics: Physics, world: World, frames: int) -> bool:
    """A bounce counts for that many frames."""
    is_inside = (ledge.left <= player.x) & (player.x <= ledge.right)
    is_inside &= (ledge.top <= player.y) & (player.y <= ledge.bottom)
    if not is_inside or player.keys & ledge.keys != ledge.keys:
        return False
    if player.damage > ledge.damage or (ledge.needs_pickups and _lacks_pickups(ledge, player)):
        return False
    if ledge.motion == BOUNCE:
        return player.frame - player.bounced_frame < frames
    if ledge.motion < 0:
        return player.grounded and ledge.motion == STATIC
    return player.grounded and _rides(ledge, player, physics, world)


@outlined
def _lacks_pickups(ledge: Ledge, player: Player) -> bool:
    lacking = 0
    for byte in range(len(ledge.pickups)):
        lacking |= ledge.pickups[byte] & ~player.stomped[byte]
    return lacking != 0


@outlined
def _rides(ledge: Ledge, player: Player, physics: Physics, world: World) -> bool:
    platform = moving_edges(world, world.motions[ledge.motion], physics, player.frame)
    me = body(player, physics)
    return overlap_x(me, platform) and abs(me[3] - platform[1]) < TOUCHING


@inlined
def look(
    follower: Follower,
    player: Player,
    landed_action: int,
    physics: Physics,
    world: World,
    steps: Array,
    ledges: Array,
    pace: Pace,
) -> None:
    """Take in what has happened since the last decision."""
    if follower.landed_frame < 0:
        follower.differed |= landed_action != follower.action
        surely = player.frame - follower.sent_frame > 2 * pace.lag
        if landed_action == follower.action and (follower.differed or surely):
            follower.landed_frame = player.frame
    if player.grounded or player.frame - player.bounced_frame < pace.frame_skip:
        _find_its_place(follower, player, physics, world, steps, ledges, pace)


@inlined
def _find_its_place(
    follower: Follower,
    player: Player,
    physics: Physics,
    world: World,
    steps: Array,
    ledges: Array,
    pace: Pace,
) -> None:
    """It arrives on a ledge once all that leg's changes are sent."""
    has_touched_down = player.grounded and player.landed_frame != follower.touchdown_frame
    follower.touchdown_frame = player.landed_frame
    for leg in range(follower.leg, min(follower.leg + LEGS_AHEAD, len(ledges))):
        ledge = ledges[leg]
        may_arrive = steps[follower.step].leg > leg
        may_arrive &= not ledge.by_landing or player.landed_frame > follower.arrived_frame
        if (may_arrive or has_touched_down) and is_on(
            ledge, player, physics, world, pace.frame_skip
        ):
            if may_arrive:
                follower.leg, follower.arrived_frame = leg + 1, player.frame
            return
    follower.strayed |= has_touched_down


@inlined
def cue_value(cue: int, sign: int, follower: Follower, player: Player, lag: int) -> float:
    if cue == AHEAD_X:
        return sign * (player.x + lag * player.vx) if sign * player.vx >= 0 else UNSEEN
    if cue == AHEAD_Y:
        is_seen = sign * player.vy >= 0 and not player.grounded
        return sign * (player.y + lag * player.vy) if is_seen else UNSEEN
    if cue == SINCE_SENT:
        return player.frame - follower.sent_frame
    if cue == SINCE_LANDED:
        return player.frame - follower.landed_frame if follower.landed_frame >= 0 else UNSEEN
    if cue == SINCE_TOUCHDOWN:
        touchdown = max(player.landed_frame, follower.start_frame)
        return player.frame - touchdown if player.grounded else UNSEEN
    return player.frame if cue == CLOCK else UNSEEN


@inlined
def is_due(step: Step, follower: Follower, player: Player, pace: Pace) -> bool:
    return cue_value(step.cue, step.sign, follower, player, pace.lag) >= step.threshold


@inlined
def is_overdue(step: Step, follower: Follower, player: Player, pace: Pace) -> bool:
    return step.cue != CLOCK and player.frame - follower.sent_frame > step.wait + pace.slack


@inlined
def note_sent(follower: Follower, action: int, frame: int) -> None:
    follower.action, follower.sent_frame, follower.landed_frame = action, frame, -1
    follower.differed = False
    follower.step += 1
    follower.sends += 1
