"""Which jump a lost attempt is charged to, and how it was lost."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias

import numpy as np

from platform_env.expert.cues import is_due, look
from platform_env.expert.following import Stint
from platform_env.expert.kernels import NOT_KEPT, attempt, copy_row, play_step, send
from platform_env.expert.plan import Plan
from platform_env.expert.records import ARRIVED, NEVER, Cloud, Ledge, Pace, Step
from platform_env.expert.rehearsal import cloud_of, empty_cloud
from platform_env.expert.strategy import Strategy
from platform_env.levels.model import Point
from platform_env.sim.actions import HOLDS_JUMP, NOTHING
from platform_env.sim.jit.compiling import inlined, kernel
from platform_env.sim.records import (
    KILLED,
    RUNNING,
    Array,
    Array1,
    Array2,
    Byte,
    Flag,
    Float,
    Int,
    Long,
    Physics,
    Player,
    World,
    dtype_of,
)
from platform_env.sim.rules.frame import advance_frame
from platform_env.sim.world.geometry import body, edges, is_gone, overlap
from platform_env.sim.world.grid import nearby
from platform_env.sim.world.kinds import ENEMY

Cause: TypeAlias = Literal[
    "early", "late", "overshot", "steering", "enemy", "trapped", "out_of_time"
]
IN_WORDS: dict[Cause, str] = {
    "early": "pressed jump too early",
    "late": "pressed jump too late",
    "overshot": "overshot the landing",
    "steering": "mistimed a turn, a release or a dash",
    "enemy": "hit an enemy",
    "trapped": "missed, and was left where nothing leads on",
    "out_of_time": "was still on its way when the time ran out",
}
SAME_JUMP_TILES = 4  # another plan's take-off counts as the nearest jump within this
SUSPECTS = 12  # the last changes before a failure


class Placed(Protocol):
    @property
    def x(self) -> float: ...
    @property
    def y(self) -> float: ...


class Fault(NamedTuple):
    take_off: Point | None  # of the jump that is to blame
    cause: Cause


class Part:
    """What a step of a plan is part of."""

    jump: Int  # the index in the plan's `players` of that jump's take-off, or -1
    is_press: Flag  # of that jump
    heading: Float  # from its take-off to its landing, across
    landing_x: Float
    landing_y: Float


class Case:
    """One lost attempt. `_investigate` writes the fields from `step` on."""

    episode: Int
    leg: Int  # that it was heading for
    stop: Int  # the frame on which it failed
    step: Int  # the most mistimed of the jump that is to blame, or -1 if none was sent
    lateness: Int  # of that step, in frames
    overshot: Flag
    hit_enemy: Flag


def blame(strategy: Strategy, stints: dict[int, Stint], landed: Array) -> dict[int, Fault]:
    """For each episode, where the jump behind its stint's failure takes off, and the cause.

    `landed` is (episodes, frames): the actions that reached the game.
    """
    game, faults = strategy.game, {}
    for plan in {id(stint.plan): stint.plan for stint in stints.values()}.values():
        own = {episode: stint for episode, stint in stints.items() if stint.plan is plan}
        cases, parts = np.zeros(len(own), dtype_of(Case)), _parts(plan, strategy.timing.lag)
        cases[["episode", "leg", "stop"]] = [(n, each.leg, each.stop) for n, each in own.items()]
        starts = cloud_of(np.array([stint.start for stint in own.values()]))
        clouds = starts, empty_cloud(1), empty_cloud(SUSPECTS)
        delays = np.full(len(plan.steps), strategy.timing.lag)
        tables = plan.steps, plan.ledges.copy(), parts, delays, landed, cases
        _investigate(game.world, game.physics, strategy.pace, *clouds, *tables)
        take_offs = [game.feet(*plan.players[["x", "y"]][jump]) for jump in parts["jump"]]
        for episode, _, _, step, lateness, overshot, hit_enemy in cases.tolist():
            cause: Cause = "late" if lateness > 0 else "early"
            cause = cause if parts["is_press"][step] else "steering"
            cause = "enemy" if hit_enemy else "overshot" if overshot else cause
            faults[episode] = Fault(take_offs[step] if parts["jump"][step] >= 0 else None, cause)
    return faults


def nearest_jumps(places: Array, jumps: Sequence[Placed], tile_size: float) -> Array:
    """For each (x, y), an index of `jumps`, or -1 if it is NaN or far from them all."""
    if not jumps:
        return np.full(len(places), -1)
    take_offs = np.array([(jump.x, jump.y) for jump in jumps])
    apart = np.nan_to_num(np.linalg.norm(places[:, None] - take_offs, axis=2), nan=np.inf)
    return np.where(apart.min(axis=1) <= SAME_JUMP_TILES * tile_size, apart.argmin(axis=1), -1)


def _parts(plan: Plan, lag: int) -> Array:
    """A change in a jump's flight is part of it. Any other is part of its leg's next jump.

    So is one just before a press, such as the release for an air jump, as it can hold that back.
    """
    players, steps = plan.players, plan.steps
    jumps = np.flatnonzero(players["jumped_frame"][1:] == players["frame"][1:])
    lands = np.minimum(steps["frame"] + lag - players["frame"][0], len(players) - 1)
    holds = HOLDS_JUMP[np.append(NOTHING, steps["action"])]
    parts, then = np.zeros(len(steps), dtype_of(Part)), players[lands]
    parts["is_press"] = holds[1:] & ~holds[:-1]
    is_in_flight = (then["jumped_frame"] > then["landed_frame"]) & ~parts["is_press"]
    is_in_flight[:-1] &= ~(parts["is_press"][1:] & (np.diff(steps["frame"]) < lag))
    jump = np.append(jumps, -1)[jumps.searchsorted(lands) - is_in_flight]
    leg_ends = plan.arrivals[steps["leg"].clip(max=len(plan.ledges) - 1)]
    is_its_own = (jump < leg_ends) | parts["is_press"]
    parts["jump"] = np.where(is_its_own & (steps["cue"] != NEVER), jump, -1)
    landings = players[plan.arrivals[plan.arrivals.searchsorted(jump, "right")]]
    parts["heading"] = np.sign(landings["x"] - players["x"][jump]) * (parts["jump"] >= 0)
    parts["landing_x"], parts["landing_y"] = landings["x"], landings["y"]
    return parts


@kernel
def _investigate(
    world: World,
    physics: Physics,
    pace: Pace,
    starts: Cloud,
    copy: Cloud,
    history: Cloud,
    steps: Array1[Step],
    ledges: Array1[Ledge],
    parts: Array1[Part],
    delays: Array1[Long],
    landed: Array2[Byte],
    cases: Array1[Case],
) -> None:
    """The jump to blame is that of the last change from which mean delays would have saved it."""
    mean = delays[-1:]  # the last step is never sent
    for row in range(len(cases)):
        case, actions = cases[row], landed[cases[row].episode]
        copy_row(starts, row, copy, 0)
        sent = _replay(world, physics, pace, copy, history, steps, ledges, delays, actions, case)
        first, culprit = max(sent - SUSPECTS, 0), sent - 1
        way = ledges[: min(max(case.leg, steps[max(culprit, 0)].leg) + 1, len(ledges))]
        while culprit > first:
            copy_row(history, culprit % SUSPECTS, copy, 0)
            if attempt(world, physics, pace, copy, steps, way, mean, copy, NOT_KEPT)[0] == ARRIVED:
                break
            culprit -= 1
        case.step = culprit
        for step in range(culprit - 1, first - 1, -1):
            if parts[step + 1].is_press:  # its cue has made up for whatever came before
                break
            is_worse = abs(delays[step] - pace.lag) > abs(delays[case.step] - pace.lag)
            if is_worse and parts[step].jump == parts[culprit].jump:
                case.step = step
        case.lateness = delays[case.step] - pace.lag
        player = history.players[culprit % SUSPECTS] if sent else starts.players[row]
        _watch_the_end(world, physics, player, actions, parts[culprit], case)


@inlined
def _replay(
    world: World,
    physics: Physics,
    pace: Pace,
    copy: Cloud,
    history: Cloud,
    steps: Array,
    ledges: Array,
    delays: Array,
    actions: Array,
    case: Case,
) -> int:
    """Fill `delays`, and `history` with the copy before each change. Returns how many were sent."""
    player, follower, outcome, landing = copy.players[0], copy.followers[0], RUNNING, -1
    while outcome == RUNNING and player.frame < case.stop:
        look(follower, player, copy.episodes[0].action_landed, physics, world, steps, ledges, pace)
        step = steps[follower.step]
        if is_due(step, follower, player, pace):
            landing = max(landing + 1, player.frame)
            while landing < case.stop and actions[landing] != step.action:
                landing += 1
            least = pace.lag * (landing >= case.stop)  # for one that had not landed by then
            delays[follower.step] = max(landing - player.frame, least)
            copy_row(copy, 0, history, follower.step % SUSPECTS)
            send(copy, step, delays[follower.step])
        outcome = play_step(world, physics, pace, copy)
    return int(follower.step)


@inlined
def _watch_the_end(
    world: World, physics: Physics, player: Player, actions: Array, part: Part, case: Case
) -> None:
    """It overshot if it was past the landing when it was last as high as that."""
    outcome = RUNNING
    while outcome == RUNNING and player.frame < case.stop:
        outcome = advance_frame(player, physics, world, world.levels[0], int(actions[player.frame]))
        if player.y <= part.landing_y + 1:
            case.overshot = part.heading * (player.x - part.landing_x) > 0
    case.hit_enemy = outcome == KILLED and _is_at_an_enemy(world, physics, player)


@inlined
def _is_at_an_enemy(world: World, physics: Physics, player: Player) -> bool:
    """It may have met one anywhere along the frame's move."""
    left, top, right, bottom = body(player, physics)
    reach = abs(player.vx) + abs(player.vy) + physics.tile_size / 8
    around = (left - reach, top - reach, right + reach, bottom + reach)
    for entry in nearby(world, world.levels[0], *around):
        box = world.boxes[world.entries[entry]]
        is_near = overlap(around, edges(world, box, physics, player.frame))
        if box.kind == ENEMY and is_near and not is_gone(player, box):
            return True
    return False
