"""The records that compiled code works on.

Each class names the fields of a NumPy structured dtype, and is never instantiated.
Lengths are pixels, speeds are per frame unless said, and y grows downward.
"""

from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar, get_type_hints

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeAliasType

from platform_env.sim.jit.references import by_reference

T = TypeVar("T")
Array: TypeAlias = NDArray[Any]
# What a kernel takes: contiguous arrays of 1 to 3 dimensions, such as Array1[Player].
Array1 = TypeAliasType("Array1", Array, type_params=(T,))
Array2 = TypeAliasType("Array2", Array, type_params=(T,))
Array3 = TypeAliasType("Array3", Array, type_params=(T,))
ReadOnly = TypeAliasType("ReadOnly", Array, type_params=(T,))  # an Array1 that may be a view

Float: TypeAlias = Annotated[float, np.float64]
Float32: TypeAlias = Annotated[float, np.float32]
Int: TypeAlias = Annotated[int, np.int32]
Index: TypeAlias = Annotated[int, np.uint32]
Short: TypeAlias = Annotated[int, np.int16]
Byte: TypeAlias = Annotated[int, np.int8]
Channel: TypeAlias = Annotated[int, np.uint8]  # of a colour
Long: TypeAlias = Annotated[int, np.int64]
Flag: TypeAlias = Annotated[bool, np.bool_]
Edges: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom

EPSILON = 1e-7  # px; edges this close touch, and don't overlap

OUTCOMES = ("goal", "fell", "hazard", "timeout")
WON, FELL, KILLED, TIMED_OUT = range(4)
RUNNING = -1


def dtype_of(record: type) -> np.dtype[np.void]:
    hints = get_type_hints(record, include_extras=True)
    return np.dtype([(name, hint.__metadata__[0]) for name, hint in hints.items()], align=True)


class Player:
    """All that one frame of physics reads and writes."""

    x: Float  # the top-left corner
    y: Float
    vx: Float
    vy: Float
    stomped: Long  # a bit for each of the level's enemies, in the order of its boxes
    keys: Int  # a bit for each of the level's `key_names` that has been taken
    checkpoint: Int  # the last one touched, counting from 1 in the order of the boxes; or 0
    frame: Int  # frames since the reset; it places everything that moves
    jumped_frame: Int  # the last take-off, landing and bounce; none affects the physics
    landed_frame: Int
    bounced_frame: Int  # off a spring or an enemy
    coyote_left: Short  # frames, as are the next four
    buffer_left: Short
    hold_left: Short
    lock_left: Short  # of no steering, after a wall jump or a sideways spring
    dash_left: Short  # counting the frame just played
    air_jumps_left: Byte
    dashes_left: Byte
    wall: Byte  # the side that touches a wall, -1 or 1; always 0 without wall moves
    direction: Byte  # the button down: -1 left, 1 right
    vertical: Byte  # -1 up, 1 down; this and `dash_down` are 0 in a game that needs neither
    facing: Byte
    jump_down: Flag
    dash_down: Flag
    can_cut: Flag  # jump has been down since take-off
    grounded: Flag
    climbing: Flag
    dropping: Flag  # one-way floors let the player through on this frame


class Physics:
    """A tuning, per frame and at its level's scale. All floats, so a range can set any field."""

    fps: Float
    width: Float
    height: Float
    gravity: Float
    jump_speed: Float
    run_speed: Float
    acceleration: Float
    deceleration: Float
    acceleration_share: Float
    deceleration_share: Float
    air_speed: Float
    air_acceleration: Float  # negative: as on the ground
    max_fall_speed: Float
    fall_gravity_scale: Float
    release_gravity_scale: Float
    jump_cut: Float
    jump_hold_frames: Float
    apex_speed: Float
    apex_gravity_scale: Float
    run_jump_bonus: Float
    coyote_frames: Float
    jump_buffer_frames: Float
    jump_repeats: Float
    air_jumps: Float
    dashes: Float  # 0 without a dash
    drop_through: Float
    extended: Float  # not 0 with a dash, `drop_through` or `stomp_speed`
    wall_jump_speed: Float
    wall_slide_speed: Float
    whole_pixels: Float
    gravity_on_takeoff: Float
    corner_correction: Float
    air_jump_speed: Float
    wall_jump_push: Float
    wall_jump_lock_frames: Float
    ceiling_bounce: Float
    climb_speed: Float
    stomp_speed: Float
    dash_speed: Float
    dash_frames: Float
    dash_directions: Float
    jump_height: Float  # of a held jump from standing
    apex_frames: Float
    tile_size: Float


class Episode:
    """What surrounds the physics: chance, lives, the clock, the reward and late buttons."""

    stream: Annotated[int, np.uint64]  # the state of this environment's random numbers
    timing_error: Float  # frames
    progress: Float  # shaped reward paid so far, plus that of the starting place
    progress_floor: Float  # `progress` when the last life was lost
    level: Int  # a row of World.levels
    frame_limit: Int
    direction_sent_frame: Int
    jump_sent_frame: Int
    last_due_frame: Int  # when the newest change of action lands
    outcome: Byte
    lives: Byte
    action_sent: Byte
    action_landed: Byte
    spawn_x: Float  # under the middle of the feet
    spawn_y: Float
    level_id: Long  # an index into the user's levels, or a seed
    tuning_id: Int
    vertical_sent_frame: Int
    dash_sent_frame: Int
    difficulty: Byte  # of a procedural level, if `reset` has fixed it; or -1


class ResetOverrides:
    """What `reset`'s options have fixed for an environment. -1 or NaN leaves it to be drawn."""

    level_id: Long
    tuning_id: Int
    spawn_x: Float
    spawn_y: Float
    timing_error_ms: Float
    difficulty: Byte  # an index of DIFFICULTIES


class Box:
    left: Float  # of a moving box, these bound its whole trajectory
    top: Float
    right: Float
    bottom: Float
    kind: Byte
    slope: Byte  # the side to which the top rises, -1 or 1; 0 if it is flat
    # A key's or door's bit of Player.keys, an enemy's of Player.stomped, a checkpoint's value of
    # Player.checkpoint, or a spring's row of World.arcs, counted from Layout.launch_first.
    number: Short
    motion: Int  # a row of World.motions, or -1


class Motion:
    width: Float
    height: Float
    cycle: Float  # seconds
    delay: Float  # seconds before it first appears; negative starts it part-way
    arc_first: Int
    arc_stop: Int
    kind: Int  # these two are its box's
    number: Int


class Arc:
    """One leg of a trajectory, from `start` seconds into the cycle, or a spring's launch.

    Speeds are per second.
    """

    start: Float
    x: Float
    y: Float
    vx: Float
    vy: Float
    gravity: Float


class Layout:
    """A level: its numbers, and which rows of the World's tables are its own."""

    width: Float
    height: Float
    top: Float  # 0 under a ceiling, else -inf
    tile_size: Float
    cell_size: Float  # of the fine grid
    columns: Int
    rows: Int
    cell_first: Int
    entry_first: Int
    box_first: Int  # goals come first, then keys, then checkpoints
    goal_stop: Int
    box_stop: Int
    motion_first: Int
    motion_stop: Int
    lives: Int
    has_platforms: Flag  # some solid or one-way box moves
    has_slopes: Flag
    has_ladders: Flag
    extended: Flag  # it has slopes, springs, ladders, keys or checkpoints
    spawn_x: Float
    spawn_y: Float
    time_limit_seconds: Float
    default_tuning: Int
    field_first: Int
    field_columns: Int
    field_rows: Int
    field_keys: Int  # the bits of Player.keys that it has layers for
    field_cell_size: Float
    spawn_distance: Float  # cells from the spawn to the goal
    spawn_distance_dropping: Float  # the same, with `drop_through`
    field_drops: Flag  # it has layers for `drop_through`
    field_limits_jumps: Flag
    key_stop: Int
    checkpoint_stop: Int
    launch_first: Int
    key_names: Int  # how many the level has, as is the next
    enemies: Int


PLAYER, PHYSICS, EPISODE, RESET_OVERRIDES, BOX, MOTION, ARC, LAYOUT = map(
    dtype_of, (Player, Physics, Episode, ResetOverrides, Box, Motion, Arc, Layout)
)


@by_reference
class World(NamedTuple):
    """Any number of levels, in shared tables."""

    levels: Array1[Layout]
    boxes: Array1[Box]
    motions: Array1[Motion]
    arcs: Array1[Arc]
    cells: Array1[Index]  # where each grid cell's entries begin
    entries: Array1[Index]  # rows of `boxes`
    distance_field: Array1[Float32]  # cells to the goal, for the shaped reward


@by_reference
class EnvArrays(NamedTuple):
    """One row for each environment."""

    players: Array1[Player]
    episodes: Array1[Episode]
    physics: Array1[Physics]
    pending: Array2[Byte]  # QUEUE_FRAMES of actions that are on their way
