"""The crossings from Python into a step: for one environment, some, or all on every core."""

from typing import NamedTuple

from numba import prange

from platform_env.sim.episode import step
from platform_env.sim.jit.compiling import inlined, kernel, parallel_kernel
from platform_env.sim.jit.references import by_reference
from platform_env.sim.jit.threads import CHUNK
from platform_env.sim.lookahead import fetch_for_step
from platform_env.sim.observations.mechanics_view import observe_mechanics
from platform_env.sim.observations.sensor_view import observe_terrain
from platform_env.sim.observations.state_view import observe_state
from platform_env.sim.records import (
    Array1,
    Array2,
    Byte,
    Edges,
    EnvArrays,
    Float,
    Float32,
    Long,
    ReadOnly,
    World,
)
from platform_env.sim.rules.frame import advance_frame, advance_frame_inlined
from platform_env.sim.world.geometry import ABSENT, moving_edges, presence, travel

SENSED_TOGETHER = 8  # environments; few enough that their levels are still in the processor's cache


@by_reference
class Step(NamedTuple):
    """How a batch is stepped, and where the results go."""

    frames: int
    shaped: bool
    vectors: Array2[Float32]  # empty for no observations
    mechanics_first: int  # as an Observer has these two
    added_sensors_first: int
    rewards: Array1[Float]
    outcomes: Array1[Byte]


@kernel
def step_range(
    world: World, arrays: EnvArrays, actions: ReadOnly[Long], it: Step, first: int, stop: int
) -> None:
    """Of the vectors, it fills the `state` slots."""
    for env in range(max(first, 0), stop):  # with no negative index, Numba need not test for one
        fetch_for_step(world, arrays, env)
        action = actions[env]
        it.rewards[env] = step(
            advance_frame_inlined, world, arrays, env, action, it.frames, it.shaped
        )
        it.outcomes[env] = arrays.episodes[env].outcome
        if len(it.vectors):
            _observe(world, arrays, env, it.vectors[env], it.mechanics_first)


@kernel
def step_and_sense(
    world: World, arrays: EnvArrays, actions: ReadOnly[Long], it: Step, first: int, stop: int
) -> None:
    """`step_range`, and the `sensors` slots."""
    for low in range(first, stop, SENSED_TOGETHER):
        high = min(low + SENSED_TOGETHER, stop)
        step_range(world, arrays, actions, it, low, high)
        for env in range(low, high):
            observe_terrain(world, arrays, env, it.vectors, it.added_sensors_first)


@parallel_kernel
def step_in_parallel(
    world: World, arrays: EnvArrays, actions: ReadOnly[Long], it: Step, first: int, stop: int
) -> None:
    for chunk in prange((stop - first + CHUNK - 1) // CHUNK):
        low = first + chunk * CHUNK
        step_range(world, arrays, actions, it, low, min(low + CHUNK, stop))


@parallel_kernel
def step_and_sense_in_parallel(
    world: World, arrays: EnvArrays, actions: ReadOnly[Long], it: Step, first: int, stop: int
) -> None:
    for chunk in prange((stop - first + CHUNK - 1) // CHUNK):
        low = first + chunk * CHUNK
        step_and_sense(world, arrays, actions, it, low, min(low + CHUNK, stop))


@kernel
def step_alone(
    world: World,
    arrays: EnvArrays,
    action: int,
    frames: int,
    shaped: bool,
    state: Array1[Float32],
    mechanics_first: int,
) -> tuple[float, int]:
    reward = step(advance_frame, world, arrays, 0, action, frames, shaped)
    _observe_one(world, arrays, 0, state, mechanics_first)
    return reward, arrays.episodes[0].outcome


@kernel
def observe_states(
    world: World,
    arrays: EnvArrays,
    envs: Array1[Long],
    states: Array2[Float32],
    mechanics_first: int,
) -> None:
    for env in envs:
        _observe_one(world, arrays, env, states[env], mechanics_first)


@kernel
def _observe_one(
    world: World, arrays: EnvArrays, env: int, out: Array1[Float32], mechanics_first: int
) -> None:
    _observe(world, arrays, env, out, mechanics_first)


@inlined
def _observe(
    world: World, arrays: EnvArrays, env: int, out: Array1[Float32], mechanics_first: int
) -> None:
    """The `state` slots. Those of the mechanics begin at `mechanics_first`, unless that is 0."""
    enemies = observe_state(world, arrays, env, out)
    if mechanics_first:
        observe_mechanics(world, arrays, env, enemies, out[mechanics_first:])


@kernel
def starting_edges(world: World, row: int) -> Edges:
    motion = world.motions[row]
    x, y, _, _ = travel(world.arcs, motion, 0.0)
    if motion.period and not presence(world.arcs, motion, 0.0)[0]:
        x = ABSENT
    return x, y, x + motion.width, y + motion.height


@kernel
def locate_moving_things(world: World, arrays: EnvArrays, env: int, places: Array2[Float]) -> None:
    """`places` receives each moving thing's left, top, and 1 if it is there: (things, 3)."""
    physics, frame = arrays.physics[env], arrays.players[env].frame
    first = world.levels[arrays.episodes[env].level].motion_first
    for index in range(len(places)):
        motion = world.motions[first + index]
        left, top, _, _ = moving_edges(world, motion, physics, frame)
        places[index, 2] = left != ABSENT
        if left == ABSENT:
            left = travel(world.arcs, motion, frame / physics.fps)[0]
        places[index, 0], places[index, 1] = left, top
