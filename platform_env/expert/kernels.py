"""Rehearsing plans on copies of the player, and following them in real episodes."""

import math

from platform_env.expert.cues import (
    UNSEEN,
    cue_value,
    is_due,
    is_on,
    is_overdue,
    look,
    note_sent,
)
from platform_env.expert.records import (
    AHEAD_X,
    AHEAD_Y,
    ARRIVED,
    DETOURED,
    DIED,
    NEVER,
    SINCE_SENT,
    STUMBLED,
    Cloud,
    Follower,
    Ledge,
    Pace,
    Step,
)
from platform_env.sim.actions import NOTHING
from platform_env.sim.jit.compiling import inlined, kernel, outlined
from platform_env.sim.records import (
    RUNNING,
    WON,
    Array,
    Array1,
    Array2,
    Byte,
    Flag,
    Float,
    Long,
    Physics,
    Player,
    ReadOnly,
    World,
)
from platform_env.sim.rules.frame import advance_frame
from platform_env.sim.timing_error import delay_of, receive, schedule

RETRY_SHARE = 0.6  # of stumbles, trusted to give another try: some are traps
CRAMPED_LOSS = 0.004  # for arriving with no room at all, which only settles ties
LETTING_GO_SECONDS = 3.0
SMALLEST_RISE = 1e-6  # of a cue, in px or frames, that a threshold can tell


@kernel
def fill_delays(timing_error: float, deviations: Array1[Float], delays: Array1[Long]) -> None:
    for index in range(len(delays)):
        delays[index] = delay_of(timing_error, deviations[index])


@kernel
def rehearse(
    world: World,
    physics: Physics,
    pace: Pace,
    cloud: Cloud,
    kept: Cloud,
    steps: Array1[Step],
    ledges: Array1[Ledge],
    delays: Array2[Long],
    weights: Array1[Float],
    order: Array1[Long],
    ends: Array1[Byte],
    calibrate_until: int,
    bound: float,
) -> tuple[float, int]:
    """Play the steps on the copies in `order`. Returns the loss, and the frames played.

    It stops once the loss is over `bound`, and so that the next call may stop soon, copies that
    fail move up the order, to just after copy 0. `ends` receives how each copy fared.
    The last row of `kept` is where a copy plays; if it has more, they receive the copies as their
    last change goes.
    With `calibrate_until`, copy 0 sends each step on its frame and must arrive by that one, and
    the thresholds and waits are set to match.
    """
    died = stumbled = cramped = loss = 0.0
    frames = 0
    for turn in range(len(order)):
        row = order[turn]
        until = calibrate_until if row == 0 else 0
        end, room = _attempt(
            world, physics, pace, cloud, kept, steps, ledges, delays[row], row, until
        )
        ends[row] = end
        frames += kept.players[-1].frame - cloud.players[row].frame
        if end < STUMBLED:
            cramped += weights[row] * CRAMPED_LOSS * (1 - room / max(pace.room, 1))
        elif until:
            return math.inf, frames
        else:
            died += weights[row] * (end == DIED)
            stumbled += weights[row] * (end == STUMBLED)
            for later in range(turn, 1, -1):
                order[later], order[later - 1] = order[later - 1], row
        loss = risk_of(died, stumbled) + cramped
        if loss > bound:
            break
    return round(loss, 12), frames


@kernel
def risk_of(died: float, stumbled: float) -> float:
    """From the shares of copies. One that stumbles must make the same leg again."""
    return died + stumbled * (1 - RETRY_SHARE * (1 - died - stumbled))


@outlined
def _attempt(
    world: World,
    physics: Physics,
    pace: Pace,
    cloud: Cloud,
    kept: Cloud,
    steps: Array,
    ledges: Array,
    delays: Array,
    row: int,
    calibrate_until: int,
) -> tuple[int, int]:
    """How one copy ends, and the frames for which it then has room."""
    last = len(kept.players) - 1
    _copy(cloud, row, kept, last)
    player, follower = kept.players[last], kept.followers[last]
    episode, pending, level = kept.episodes[last], kept.pending[last], world.levels[0]
    to_keep, room, highest, lowest = last > 0, -1, UNSEEN, UNSEEN
    while room < pace.room:
        step = steps[follower.step]
        if room < 0:
            look(follower, player, episode.action_landed, physics, world, steps, ledges, pace)
            if follower.leg == len(ledges):
                room = 0
            elif calibrate_until:
                if player.frame > calibrate_until:
                    return STUMBLED, 0
            elif is_overdue(step, follower, player, pace):
                # To count a jump that was never made as less than a death would reward aborting.
                return _let_go(world, physics, pace, kept) if step.cue == NEVER else DIED, 0
        if step.cue == NEVER:
            if to_keep:
                to_keep = False
                _copy(kept, last, kept, row)
            if calibrate_until and room <= 0:
                step.frame, step.wait = player.frame, player.frame - follower.sent_frame
        elif calibrate_until and player.frame < step.frame:
            highest = max(highest, cue_value(step.cue, 1, follower, player, pace.lag))
            lowest = max(lowest, cue_value(step.cue, -1, follower, player, pace.lag))
        elif calibrate_until or is_due(step, follower, player, pace):
            if calibrate_until:
                _calibrate(steps, kept, pace, highest, lowest)
                highest = lowest = UNSEEN
            delay = delays[follower.sends % len(delays)]
            schedule(episode, pending, player.frame + delay, step.action)
            note_sent(follower, step.action, player.frame)
        for _ in range(pace.frame_skip):
            action = receive(episode, pending, player.frame)
            outcome = advance_frame(player, physics, world, level, action)
            if outcome == WON and room < 0:
                if calibrate_until:
                    step = steps[follower.step]
                    step.frame, step.wait = player.frame, player.frame - follower.sent_frame
                    step.cue = NEVER  # whatever was still to be sent is needless
                if to_keep:
                    _copy(kept, last, kept, row)
                return DETOURED if follower.strayed else ARRIVED, pace.room
            is_over = outcome != RUNNING or player.frame >= pace.frame_limit
            if is_over and room < 0:
                return DIED, 0
            if room >= 0 and (is_over or not player.grounded):
                room = pace.room if outcome == WON else room
                return DETOURED if follower.strayed else ARRIVED, room
            room += room >= 0
    return DETOURED if follower.strayed else ARRIVED, pace.room


@outlined
def _let_go(world: World, physics: Physics, pace: Pace, kept: Cloud) -> int:
    """Whether a copy that has lost its way comes to rest alive."""
    player, episode, pending = kept.players[-1], kept.episodes[-1], kept.pending[-1]
    schedule(episode, pending, player.frame + pace.lag, NOTHING)
    for _ in range(int(LETTING_GO_SECONDS * physics.fps)):
        action = receive(episode, pending, player.frame)
        outcome = advance_frame(player, physics, world, world.levels[0], action)
        if outcome != RUNNING:
            return STUMBLED if outcome == WON else DIED
        if action == NOTHING and player.grounded and not player.vx:
            break
    return STUMBLED


@outlined
def _calibrate(steps: Array, kept: Cloud, pace: Pace, highest: float, lowest: float) -> None:
    """Set the next step's threshold so that it is due now, and was not at any decision before."""
    player, follower = kept.players[-1], kept.followers[-1]
    step = steps[follower.step]
    speed = player.vx if step.cue == AHEAD_X else player.vy if step.cue == AHEAD_Y else 1.0
    step.sign = -1 if speed < 0 else 1
    before = lowest if speed < 0 else highest
    now = cue_value(step.cue, step.sign, follower, player, pace.lag)
    step.wait = player.frame - follower.sent_frame
    if not (speed and now > before + SMALLEST_RISE):
        step.cue, step.sign, step.threshold = SINCE_SENT, 1, step.wait
    else:
        step.threshold = max((now + before) / 2, now - abs(speed) * pace.frame_skip / 2)


@inlined
def _copy(source: Cloud, row: int, target: Cloud, to: int) -> None:
    target.players[to], target.followers[to] = source.players[row], source.followers[row]
    target.episodes[to] = source.episodes[row]
    theirs, ours = source.pending[row], target.pending[to]
    for slot in range(len(ours)):
        ours[slot] = theirs[slot]


@kernel
def fly(
    world: World,
    physics: Physics,
    players: Array1[Player],
    actions: Array2[Byte],
    ends: Array1[Byte],
) -> None:
    """Play each row of `actions` on its player, to a touchdown, a key or the end of the life.

    `ends` receives the outcome, which is RUNNING for the first two and if the actions run out.
    """
    for row in range(len(players)):
        player, outcome = players[row], RUNNING
        start, keys = player.frame, player.keys
        for action in actions[row]:
            outcome = advance_frame(player, physics, world, world.levels[0], int(action))
            has_arrived = player.landed_frame > start or player.keys != keys
            never_left = player.frame - start > physics.fps / 2
            if outcome != RUNNING or (player.grounded and (has_arrived or never_left)):
                break
        ends[row] = outcome


@kernel
def find_ledges(
    world: World,
    physics: Physics,
    ledges: Array1[Ledge],
    first: int,
    players: ReadOnly[Player],
    found: Array1[Long],
) -> None:
    """Where `found` is negative, put the player's row of `ledges`, looking from `first` on."""
    for row in range(len(players)):
        if found[row] < 0 and players[row].grounded:
            for ledge in range(first, len(ledges)):
                if is_on(ledges[ledge], players[row], physics, world):
                    found[row] = ledge
                    break


@kernel
def decide(
    world: World,
    physics: Physics,
    pace: Pace,
    steps: Array1[Step],
    ledges: Array1[Ledge],
    followers: Array1[Follower],
    players: ReadOnly[Player],
    landed_actions: ReadOnly[Byte],
    envs: Array1[Long],
    is_lost: Array1[Flag],
) -> int:
    """One decision in each of these real episodes. Returns how many have just stumbled."""
    stumbles = 0
    for env in envs:
        if is_lost[env]:
            continue
        follower, player = followers[env], players[env]
        heading_for = follower.leg
        look(follower, player, landed_actions[env], physics, world, steps, ledges, pace)
        step = steps[follower.step]
        has_strayed = follower.strayed and not ledges[heading_for].lenient
        follower.strayed = False
        if has_strayed or is_overdue(step, follower, player, pace):
            is_lost[env] = True
            stumbles += 1
        elif is_due(step, follower, player, pace):
            note_sent(follower, step.action, player.frame)
    return stumbles
