"""Rehearsing plans on copies of the player, and following them in real episodes."""

from platform_env.expert.cues import UNSEEN, cue_value, is_due, is_overdue, look, note_sent
from platform_env.expert.records import (
    AHEAD_X,
    AHEAD_Y,
    ARRIVED,
    BOUNCE,
    DIED,
    NEVER,
    SINCE_LANDED,
    SINCE_SENT,
    STUMBLED,
    Cloud,
    Ending,
    Follower,
    Ledge,
    Pace,
    Step,
)
from platform_env.sim.actions import NOTHING
from platform_env.sim.jit.compiling import inlined, kernel, outlined
from platform_env.sim.records import (
    RUNNING,
    TIMED_OUT,
    WON,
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

CRAMPED_LOSS = 0.002  # for arriving with no room at all, which only settles ties
LETTING_GO_SECONDS = 3.0
SMALLEST_RISE = 1e-6  # of a cue, in px or frames, that a threshold can tell
NOT_KEPT = -1


@kernel
def fill_delays(timing_error: float, deviations: Array1[Float], delays: Array1[Long]) -> None:
    for index in range(len(delays)):
        delays[index] = delay_of(timing_error, deviations[index])


@kernel
def calibrate(
    world: World,
    physics: Physics,
    pace: Pace,
    cloud: Cloud,
    copy: Cloud,
    steps: Array1[Step],
    ledges: Array1[Ledge],
    deadline: int,
    by_cues: bool,
) -> int:
    """Play copy 0, and set each step's threshold and wait to match. `copy` has the row to play in.

    Each step is sent on its frame, or else `by_cues`, and then its frame is set too.
    Returns RUNNING if the copy reached the last ledge by the deadline, or else the outcome.
    """
    copy_row(cloud, 0, copy, 0)
    player, follower = copy.players[0], copy.followers[0]
    outcome, highest, lowest = RUNNING, UNSEEN, UNSEEN
    for ledge in ledges:
        ledge.reached = -1
    while outcome == RUNNING:
        step, leg = steps[follower.step], follower.leg
        look(follower, player, copy.episodes[0].action_landed, physics, world, steps, ledges, pace)
        if follower.leg > leg:
            ledges[follower.leg - 1].reached = player.frame
        if follower.leg == len(ledges):
            break
        if player.frame > deadline:
            return TIMED_OUT
        is_time = is_due(step, follower, player, pace) if by_cues else player.frame >= step.frame
        if is_time and step.cue != NEVER:
            _set_threshold(step, follower, player, pace, highest, lowest)
            send(copy, step, pace.lag)
            highest = lowest = UNSEEN
        else:
            highest = max(highest, cue_value(step.cue, 1, follower, player, pace.lag))
            lowest = max(lowest, cue_value(step.cue, -1, follower, player, pace.lag))
        outcome = play_step(world, physics, pace, copy)
    last = steps[follower.step]  # after a win, whatever was still to be sent is needless
    last.cue, last.frame, last.wait = NEVER, player.frame, player.frame - follower.sent_frame
    last.leg = len(ledges)
    return outcome


@inlined
def _set_threshold(
    step: Step, follower: Follower, player: Player, pace: Pace, highest: float, lowest: float
) -> None:
    """So that the step is due now, and was not at any decision since the last was sent.

    Where its cue can't tell this moment from those, a count of frames takes its place.
    """
    step.frame, step.wait = player.frame, player.frame - follower.sent_frame
    speed = player.vx if step.cue == AHEAD_X else player.vy if step.cue == AHEAD_Y else 1.0
    step.sign = -1 if speed < 0 else 1
    before = lowest if speed < 0 else highest
    now = cue_value(step.cue, step.sign, follower, player, pace.lag)
    if not (speed and now > before + SMALLEST_RISE):
        step.cue = SINCE_LANDED if follower.landed_frame >= 0 else SINCE_SENT
        step.sign, speed, before = 1, 1.0, UNSEEN
        now = cue_value(step.cue, 1, follower, player, pace.lag)
    step.threshold = max((now + before) / 2, now - abs(speed) * pace.frame_skip / 2)


@kernel
def rehearse(
    world: World,
    physics: Physics,
    pace: Pace,
    cloud: Cloud,
    copy: Cloud,
    kept: Cloud,
    steps: Array1[Step],
    ledges: Array1[Ledge],
    delays: Array2[Long],
    weights: Array1[Float],
    order: Array1[Long],
    endings: Array1[Ending],
    bound: float,
) -> tuple[float, int]:
    """Play the steps on the copies in `order`. Returns the loss, and the frames played.

    It stops once the loss is over `bound`, and so that the next call may stop soon, copies that
    fail move to the head of the order. Any rows of `kept` receive the copies for the next leg.
    """
    died = stumbled = cramped = loss = 0.0
    frames = 0
    for turn in range(len(order)):
        row = order[turn]
        copy_row(cloud, row, copy, 0)
        keep_in = row if len(kept.players) else NOT_KEPT
        how, room = attempt(world, physics, pace, copy, steps, ledges, delays[row], kept, keep_in)
        endings[row].how, endings[row].leg = how, copy.followers[0].leg
        frames += copy.players[0].frame - cloud.players[row].frame
        if how == ARRIVED:
            cramped += weights[row] * CRAMPED_LOSS * (1 - room / max(pace.room, 1))
        else:
            died += weights[row] * (how == DIED)
            stumbled += weights[row] * (how == STUMBLED)
            for later in range(turn, 0, -1):
                order[later], order[later - 1] = order[later - 1], row
        loss = risk_of(died, stumbled, pace.retry_share) + cramped
        if loss > bound:
            break
    return round(loss, 12), frames


@kernel
def coast(
    world: World,
    physics: Physics,
    pace: Pace,
    cloud: Cloud,
    copy: Cloud,
    steps: Array1[Step],
    ledges: Array1[Ledge],
    frames: int,
) -> None:
    """Play each copy but the first on, sending nothing. One that would not last stays behind."""
    player, follower, episode = copy.players[0], copy.followers[0], copy.episodes[0]
    for row in range(1, len(cloud.players)):
        copy_row(cloud, row, copy, 0)
        for _ in range(0, frames, pace.frame_skip):
            look(follower, player, episode.action_landed, physics, world, steps, ledges, pace)
            if play_step(world, physics, pace, copy) != RUNNING:
                break
        else:
            copy_row(copy, 0, cloud, row)


@kernel
def risk_of(died: float, stumbled: float, retry_share: float) -> float:
    """From the shares of copies. One that stumbles must make the same leg again."""
    return died + stumbled * (1 - retry_share * (1 - died - stumbled))


@kernel
def attempt(
    world: World,
    physics: Physics,
    pace: Pace,
    copy: Cloud,
    steps: Array1[Step],
    ledges: Array1[Ledge],
    delays: Array1[Long],
    kept: Cloud,
    keep_in: int,
) -> tuple[int, int]:
    """How one copy ends, and the frames for which it then has room.

    It is kept shortly before it should arrive. Copy 0 is kept as soon as it has sent its last
    change, since the next threshold depends on all that it sees from then on.
    """
    player, follower = copy.players[0], copy.followers[0]
    while True:
        step, heading_for = steps[follower.step], ledges[follower.leg]
        leg = follower.leg
        look(follower, player, copy.episodes[0].action_landed, physics, world, steps, ledges, pace)
        if follower.strayed and not heading_for.lenient:
            return _let_go(world, physics, pace, copy), 0
        if follower.leg > leg:
            heading_for.detoured |= follower.strayed
            follower.strayed = False
        has_arrived = follower.leg == len(ledges)
        is_near = has_arrived or player.frame - follower.sent_frame >= step.wait - pace.lead
        if keep_in != NOT_KEPT and step.cue == NEVER and (is_near or keep_in == 0):
            copy_row(copy, 0, kept, keep_in)
            keep_in = NOT_KEPT
        if has_arrived:
            is_bounce = ledges[-1].motion == BOUNCE
            return ARRIVED, pace.room if is_bounce else _room(world, physics, pace, copy)
        if is_overdue(step, follower, player, pace):
            # To count a jump that was never made as less than a death would reward aborting.
            has_tried = step.leg > follower.leg or follower.strayed
            return _let_go(world, physics, pace, copy) if has_tried else DIED, 0
        if is_due(step, follower, player, pace):
            send(copy, step, delays[follower.sends % len(delays)])
        outcome = play_step(world, physics, pace, copy)
        if outcome == WON:
            ledges[follower.leg].detoured |= follower.strayed
            return ARRIVED, pace.room
        if outcome != RUNNING:
            return DIED, 0


@inlined
def _room(world: World, physics: Physics, pace: Pace, copy: Cloud) -> int:
    """For how many frames a copy that has arrived stays alive on the ground."""
    for frames in range(0, pace.room, pace.frame_skip):
        outcome = play_step(world, physics, pace, copy)
        if outcome != RUNNING or not copy.players[0].grounded:
            return pace.room if outcome == WON else frames
    return pace.room


@outlined
def _let_go(world: World, physics: Physics, pace: Pace, copy: Cloud) -> int:
    """Whether a copy that has lost its way comes to rest alive."""
    player, episode = copy.players[0], copy.episodes[0]
    schedule(episode, copy.pending[0], player.frame + pace.lag, NOTHING)
    for _ in range(0, int(LETTING_GO_SECONDS * physics.fps), pace.frame_skip):
        outcome = play_step(world, physics, pace, copy)
        if outcome != RUNNING:
            return STUMBLED if outcome == WON else DIED
        if episode.action_landed == NOTHING and player.grounded and not player.vx:
            break
    return STUMBLED


@inlined
def send(copy: Cloud, step: Step, delay: int) -> None:
    frame = copy.players[0].frame
    schedule(copy.episodes[0], copy.pending[0], frame + delay, step.action)
    note_sent(copy.followers[0], step.action, frame)


@inlined
def play_step(world: World, physics: Physics, pace: Pace, copy: Cloud) -> int:
    """The frames up to the next decision. Returns the outcome."""
    player = copy.players[0]
    for _ in range(pace.frame_skip):
        action = receive(copy.episodes[0], copy.pending[0], player.frame)
        outcome = advance_frame(player, physics, world, world.levels[0], action)
        if outcome != RUNNING:
            return outcome
        if player.frame >= pace.frame_limit:
            return TIMED_OUT
    return RUNNING


@inlined
def copy_row(source: Cloud, row: int, target: Cloud, to: int) -> None:
    target.players[to], target.followers[to] = source.players[row], source.followers[row]
    target.episodes[to] = source.episodes[row]
    theirs, ours = source.pending[row], target.pending[to]
    for slot in range(len(ours)):
        ours[slot] = theirs[slot]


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
) -> None:
    """One decision in each of these real episodes. `is_lost` marks those that have stumbled."""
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
        elif is_due(step, follower, player, pace):
            note_sent(follower, step.action, player.frame)
