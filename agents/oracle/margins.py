"""How likely timing error is to spoil a short plan, and a local search for a safer one.

A plan has an action for each step, and holds the last. It ends on a place to stand. Each change of
action has a margin: the most that it can come early, or late, while the others are on time.
"""

import math
from typing import Annotated, NamedTuple

import numpy as np

from platform_env.sim.actions import NOTHING, RUNNING_TOWARDS, WITH_DIRECTION
from platform_env.sim.jit.compiling import inlined, kernel, outlined
from platform_env.sim.jit.references import by_reference
from platform_env.sim.jit.rng import below, uniform
from platform_env.sim.records import (
    RUNNING,
    WON,
    Array,
    Array1,
    Byte,
    Float,
    Int,
    Long,
    Physics,
    Player,
    World,
)
from platform_env.sim.rules.frame import advance_frame
from platform_env.sim.world.geometry import has_removed

# Losses, as shares of an attempt.
DEATH = 1.0
OVERRUN = 0.5  # it arrives and can't stop, though a jump may yet save it
STUMBLE = 0.1  # it survives somewhere else
MISSED = 10.0  # of a plan that doesn't arrive even when it is on time
SAFE = 0.002  # a risk that is worth no search
CHANGE_PRICE, SECOND_PRICE = 0.0005, 0.002

OVERTIME_SECONDS = 0.4  # to arrive in, after the plan's last step
STANDING_SECONDS = 0.2  # for which it must survive after stopping
FALLING_SECONDS = 2.0  # after which a body that hasn't landed counts as lost
LONGEST_EDIT_SECONDS = 0.5
# The rows of `Trial.players`.
PRESENT, TARGET, COPY = range(3)


class Leg:
    stream: Annotated[int, np.uint64]
    left: Float  # where the body's corner is to stand
    right: Float
    top: Float
    bottom: Float
    error: Float  # frames, as are the next four
    lag: Int
    frame_skip: Int
    queued: Int  # until what has been sent has all landed
    arrival: Int  # from now, with mean delays; -1 if it doesn't arrive
    steps: Int  # of the plan
    risk: Float
    work: Long  # frames played


@by_reference
class Trial(NamedTuple):
    players: Array1[Player]
    coming: Array1[Byte]  # the action on each frame, if nothing more is sent
    plan: Array1[Byte]
    draft: Array1[Byte]  # an edit of the plan
    actions: Array1[Byte]  # that are of use in the game


@kernel
def improve(world: World, physics: Physics, leg: Leg, trial: Trial, work: int) -> None:
    """Measure the plan's risk and arrival, and try random edits until it is safe or work is out."""
    leg.work = 0
    cost = _cost(world, physics, leg, trial, trial.plan[: leg.steps], math.inf)
    risk, arrival = leg.risk, leg.arrival
    while risk > SAFE and leg.work < work and not 0 <= arrival <= leg.lag:
        steps = _edit(physics, leg, trial)
        other = _cost(world, physics, leg, trial, trial.draft[:steps], cost)
        if other < cost and leg.arrival >= 0:
            cost, risk, arrival, leg.steps = other, leg.risk, leg.arrival, steps
            for step in range(steps):
                trial.plan[step] = trial.draft[step]
    leg.risk, leg.arrival = risk, arrival


@outlined
def _cost(
    world: World, physics: Physics, leg: Leg, trial: Trial, plan: Array, most: float
) -> float:
    """The risk, with prices for time and changes. It stops counting at `most`."""
    base, leg.arrival = _play(world, physics, leg, trial, plan, -1, 0)
    leg.risk = base if leg.arrival >= 0 else MISSED
    price, sent = SECOND_PRICE * leg.arrival / physics.fps, trial.coming[leg.queued]
    for step in range(len(plan) if leg.arrival >= 0 else 0):
        if plan[step] != (plan[step - 1] if step else sent):
            price += CHANGE_PRICE
            for sign in range(-1, 2, 2):
                if leg.risk + price < most:
                    leg.risk += _mistiming_risk(world, physics, leg, trial, plan, step, sign, base)
    return leg.risk + price


@inlined
def _mistiming_risk(
    world: World,
    physics: Physics,
    leg: Leg,
    trial: Trial,
    plan: Array,
    step: int,
    sign: int,
    base: float,
) -> float:
    """Beyond the `base` loss of good timing. It finds the change's margin by bisection."""
    margin, failing, offset, worst = 0, leg.lag + 1, int(leg.lag), base
    while failing - margin > 1:
        loss = _play(world, physics, leg, trial, plan, step, sign * offset)[0]
        margin, failing = (margin, offset) if loss > base else (offset, failing)
        offset, worst = (margin + failing) // 2, max(worst, loss)
    return (worst - base) * math.erfc((margin + 0.5) / (leg.error * math.sqrt(2))) / 2


@outlined
def _play(
    world: World, physics: Physics, leg: Leg, trial: Trial, plan: Array, mistimed: int, offset: int
) -> tuple[float, int]:
    """With one step's change so many frames late. Returns the loss, and the frames to arrive."""
    trial.players[COPY] = trial.players[PRESENT]
    player, level = trial.players[COPY], world.levels[0]
    action, step, arrival = int(trial.coming[0]), 0, -1
    end = len(plan) * leg.frame_skip + leg.lag + int(OVERTIME_SECONDS * physics.fps)
    for frame in range(end + leg.frame_skip + leg.lag):
        if frame < leg.queued:
            action = int(trial.coming[frame])
        else:
            while step < len(plan) and plan[step] == action:
                step += 1
            due = step * leg.frame_skip + leg.lag + offset * (step == mistimed)
            action = int(plan[step]) if step < len(plan) and frame >= due else action
        leg.work += 1
        outcome = advance_frame(player, physics, world, level, action)
        if outcome != RUNNING:
            if outcome == WON:
                return 0.0, frame + leg.lag + 1  # so that the plan is kept to the end
            return (DEATH if arrival < 0 else OVERRUN), arrival
        if arrival < 0 and _has_arrived(world, leg, player, trial.players[TARGET]):
            # The next plan's first change lands up to a step later, and may be late.
            arrival, end = frame + 1, frame + leg.frame_skip + leg.lag // 2
        if frame >= end:
            break
    if _stops(world, physics, leg, player):
        return (STUMBLE if arrival < 0 else 0.0), arrival
    return (DEATH if arrival < 0 else OVERRUN), arrival


@inlined
def _has_arrived(world: World, leg: Leg, player: Player, target: Player) -> bool:
    is_there = leg.left <= player.x <= leg.right and leg.top <= player.y <= leg.bottom
    if not (is_there and (player.grounded or player.climbing)) or target.keys & ~player.keys:
        return False
    level = world.levels[0]
    for number in range(level.enemies, level.enemies + level.pickups):
        if has_removed(target, number) and not has_removed(player, number):
            return False
    return True


@inlined
def _stops(world: World, physics: Physics, leg: Leg, player: Player) -> bool:
    """Whether it survives letting go, and braking for as long as it slides on."""
    level, heading, action = world.levels[0], 2 * (player.vx > 0) - 1, NOTHING
    for frame in range(int(FALLING_SECONDS * physics.fps)):
        leg.work += 1
        outcome = advance_frame(player, physics, world, level, int(action))
        if outcome != RUNNING:
            return outcome == WON
        slides = player.vx * heading > 0
        action = RUNNING_TOWARDS[1 - heading * slides]
        has_waited = (
            frame >= STANDING_SECONDS * physics.fps or level.motion_stop == level.motion_first
        )
        if has_waited and (player.grounded or player.climbing) and not slides:
            return True
    return False


@inlined
def _edit(physics: Physics, leg: Leg, trial: Trial) -> int:
    """Make the draft: the plan with a few steps cut, added, both or changed. Returns its steps."""
    plan, draft, steps = trial.plan, trial.draft, leg.steps
    longest = max(LONGEST_EDIT_SECONDS * physics.fps / leg.frame_skip, 2.0)
    count, kind = int(longest ** uniform(leg)), uniform(leg)
    cut_at, add_at = below(leg, steps), below(leg, steps)
    cut, added, action, direction = count, count, int(plan[add_at]), -1
    if kind < 0.15:  # all that follows comes sooner
        added = 0
    elif kind < 0.3:  # or later
        cut = 0
    elif kind < 0.55:  # what lies between the two comes sooner or later
        pass
    elif kind < 0.65:  # a pause, or a step back
        cut, action = 0, int(WITH_DIRECTION[below(leg, 3), action])
    elif kind < 0.75:  # other buttons
        cut_at, action = add_at, int(trial.actions[below(leg, len(trial.actions))])
    else:  # other steering
        cut, added, direction = 0, 0, below(leg, 3)
        count = count if uniform(leg) < 0.5 else steps
    length = 0
    for step in range(steps):
        for _ in range(min(added, len(draft) - steps) if step == add_at else 0):
            draft[length], length = action, length + 1
        if not cut_at <= step < cut_at + cut or (step == steps - 1 and not length):
            steers = direction >= 0 and add_at <= step < add_at + count
            draft[length] = WITH_DIRECTION[direction, plan[step]] if steers else plan[step]
            length += 1
    return length
