"""The records that compiled code works on.

Each class names the fields of a NumPy structured dtype, and is never instantiated.
Lengths are pixels, speeds are per frame unless said, and y grows downward.
"""

import math
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypeVar, get_type_hints

import numpy as np
from numpy.typing import NDArray
from typing_extensions import TypeAliasType

from platform_env.levels.model import MAX_STOMPABLE_ENEMIES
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
Bits: TypeAlias = Annotated[Any, (np.uint8, MAX_STOMPABLE_ENEMIES // 8)]
Edges: TypeAlias = tuple[float, float, float, float]  # left, top, right, bottom

EPSILON = 1e-7  # px; edges this close touch, and don't overlap

OUTCOMES = ("goal", "fell", "hazard", "timeout")
WON, FELL, KILLED, TIMED_OUT = range(4)
RUNNING = -1
LONG_AGO = -(2**20)  # a frame


def dtype_of(record: type) -> np.dtype[np.void]:
    """Arrays go last, so that the other fields share as few cache lines as may be."""
    hints = get_type_hints(record, include_extras=True)
    fields = [(name, np.dtype(hint.__metadata__[0])) for name, hint in hints.items()]
    return np.dtype(sorted(fields, key=lambda field: field[1].ndim), align=True)


# How the solver tells two states apart by a field: by its value, as a timer that a coarse search
# rounds, by a rule of its own in state_hash.py, or not at all, since no frame depends on it.
Compared: TypeAlias = Literal["exactly", "as_timer", "specially", "never"]


class State(NamedTuple):
    """How a field of `Player` is treated. A field that gives none gets these defaults."""

    start: float = 0
    lasts: bool = False  # through the loss of a life; otherwise each life starts it afresh
    rests: bool = True  # it has its starting value whenever the player stands idle
    compared: Compared = "exactly"


def _state(**choices: Any) -> Any:
    return State(**choices)


class Player:
    """All that one frame of physics reads and writes.

    Users may unpack its view, so a new field goes last.
    """

    x: Float = _state(rests=False, compared="specially")  # the top-left corner
    y: Float = _state(rests=False, compared="specially")
    vx: Float = _state(compared="specially")
    vy: Float = _state(rests=False, compared="specially")
    # Frames since the reset, which place everything that moves; then the last take-off and landing.
    frame: Int = _state(lasts=True, rests=False, compared="specially")
    jumped_frame: Int = _state(start=LONG_AGO, rests=False, compared="never")
    landed_frame: Int = _state(start=LONG_AGO, rests=False, compared="never")
    coyote_left: Short = _state(rests=False, compared="as_timer")  # frames, as are all timers
    buffer_left: Short = _state(compared="as_timer")
    hold_left: Short = _state(compared="as_timer")
    # No steering, after a wall jump or a sideways spring.
    lock_left: Short = _state(compared="as_timer")
    air_jumps_left: Byte = _state(rests=False)
    # The side that touches a wall, -1 or 1; always 0 without wall moves.
    wall: Byte = _state(rests=False)
    direction: Byte = _state(lasts=True, compared="never")  # the button down: -1 left, 1 right
    facing: Byte = _state(start=1, rests=False, compared="specially")
    jump_down: Flag = _state(lasts=True)
    can_cut: Flag = _state(compared="specially")  # jump has been down since take-off
    grounded: Flag = _state(rests=False)
    # -1 up, 1 down. This and `dash_down` are 0 in a game that needs neither.
    vertical: Byte = _state(lasts=True, compared="never")
    dash_down: Flag = _state(lasts=True)
    climbing: Flag = _state(rests=False)
    dropping: Flag = _state(compared="specially")  # one-way floors let it through on this frame
    dash_left: Short = _state(compared="as_timer")  # counting the frame just played
    dashes_left: Byte = _state(rests=False)
    # The last bounce off a spring or an enemy.
    bounced_frame: Int = _state(start=LONG_AGO, rests=False, compared="never")
    # A bit for each of the level's `key_names` that has been taken.
    keys: Int = _state(lasts=True, rests=False)
    # A bit for each of the level's enemies, in the order of its boxes, and then for each pickup.
    stomped: Bits = _state(lasts=True, rests=False, compared="specially")
    # The last one touched, counting from 1 in the order of the boxes; or 0.
    checkpoint: Int = _state(lasts=True, rests=False, compared="never")
    dash_wait: Short = _state(compared="as_timer")  # until the next dash may start
    invulnerable_left: Short = _state(compared="as_timer")
    damage: Byte = _state(rests=False)  # the hit points that this life has lost
    # A bit for each of the level's `needed_names` whose pickups are all taken.
    collected: Int = _state(lasts=True, rests=False)
    # A byte for each of MOVES: the uses that pickups have given and that are left, or 255 for any.
    move_uses: Index = _state(lasts=True, rests=False)
    # With `moves_in_order`, an octal digit for each counted use, oldest lowest: its move, plus 1.
    move_queue: Index = _state(lasts=True, rests=False)


class PlainPhysics:
    """The part of `Physics` that never calls for the extended frame by itself."""

    fps: Float
    width: Float
    height: Float
    gravity: Float
    jump_speed: Float
    run_speed: Float
    acceleration: Float = math.nan
    deceleration: Float = math.nan
    acceleration_share: Float = 1.0
    deceleration_share: Float = 1.0
    air_speed: Float = math.nan
    air_acceleration: Float = -1.0  # negative: as on the ground
    air_deceleration: Float = math.nan
    max_fall_speed: Float = math.inf
    fall_gravity_scale: Float = 1.0
    release_gravity_scale: Float = 1.0
    jump_cut: Float = 1.0
    jump_cut_speed: Float = math.inf
    jump_hold_frames: Float
    apex_speed: Float
    apex_gravity_scale: Float = 1.0
    run_jump_bonus: Float
    coyote_frames: Float
    jump_buffer_frames: Float
    jump_repeats: Float
    air_jumps: Float
    extended: Float  # 1 if the tuning sets any field that `Physics` adds to these
    wall_jump_speed: Float
    wall_slide_speed: Float = math.inf
    whole_pixels: Float
    gravity_on_takeoff: Float = 1.0
    corner_correction: Float
    air_jump_speed: Float = math.nan
    wall_jump_push: Float
    wall_jump_lock_frames: Float = math.nan
    ceiling_bounce: Float
    climb_speed: Float = math.nan
    dash_speed: Float
    dash_frames: Float = math.nan
    dash_directions: Float = 2.0
    dash_cooldown_frames: Float
    dash_deceleration: Float
    moves_in_order: Float
    floor_snap: Float = math.inf
    invulnerable_frames: Float = math.nan
    knockback_speed: Float
    jump_height: Float  # of a held jump from standing
    apex_frames: Float
    tile_size: Float


class Physics(PlainPhysics):
    """A tuning, per frame and at its level's scale. All floats, so a range can set any field.

    A key that isn't given has the value written here, or else 0. `complete` works out each NaN.
    """

    dashes: Float = 1.0  # made 0 without a dash
    drop_through: Float
    stomp_speed: Float
    platform_momentum: Float
    ground_steering_on_takeoff: Float
    hurt_width: Float = math.inf
    hurt_height: Float = math.inf
    hit_points: Float = 1.0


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
    # A key's or door's bit of Player.keys, an enemy's or pickup's of Player.stomped, a checkpoint's
    # value of Player.checkpoint, or a spring's or conveyor's row of World.arcs, from
    # Layout.launch_first. A goal's is 1 more than the bit of Player.collected that opens it, or 0.
    number: Short
    motion: Int  # a row of World.motions, or -1


class Motion:
    """A box that moves, or comes and goes, or both."""

    width: Float
    height: Float
    cycle: Float  # seconds
    delay: Float  # seconds before it first appears; negative starts it part-way
    arc_first: Int
    arc_stop: Int
    kind: Int  # these two are its box's
    number: Int
    period: Float  # seconds in which it comes and goes; 0 if it is always there
    # Rows of World.arcs, whose `start`s are the times in a period at which it comes, goes, comes...
    switch_first: Int
    switch_stop: Int
    jumps_back: Flag  # its cycle ends in another place than it begins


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


class Pickup:
    """A level's rows are in the order of its boxes."""

    box: Int  # its row of World.boxes, from Layout.box_first
    name: Byte  # its bit of Player.collected, or -1 if no goal needs it
    gives: Byte  # an index of MOVES, or -1
    uses: Channel
    # A column of its own: row n has the pickup that the way to the goal takes nth.
    tour: Short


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
    has_platforms: Flag  # some floor moves, comes and goes, or is a conveyor
    has_conveyors: Flag
    has_slopes: Flag
    has_ladders: Flag
    extended: Flag  # it has slopes or conveyors, or a kind of box that isn't a PLAIN one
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
    # The jump that the way keeps to, as a FieldJump has it. All are 0 for a generous jump.
    field_jump_height: Float32
    field_jump_reach: Float32
    field_body_height: Float32
    field_off_walls: Flag
    field_off_enemies: Flag
    key_stop: Int
    checkpoint_stop: Int
    launch_first: Int
    key_names: Int  # how many the level has, as is the next
    enemies: Int
    pickups: Int
    pickup_first: Int
    stops: Int  # how many pickups the tour has
    field_stops: Int  # how many it may have: the field has layers for each
    field_collected: Int  # Player.collected at the end of the tour
    locked_moves: Byte  # a bit for each of MOVES that some pickup gives
    wins_by_collecting: Flag  # with the first of its needed names


PLAYER, PHYSICS, EPISODE, RESET_OVERRIDES, BOX, MOTION, ARC, PICKUP_ROW, LAYOUT = map(
    dtype_of, (Player, Physics, Episode, ResetOverrides, Box, Motion, Arc, Pickup, Layout)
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
    pickups: Array1[Pickup]


@by_reference
class EnvArrays(NamedTuple):
    """One row for each environment."""

    players: Array1[Player]
    episodes: Array1[Episode]
    physics: Array1[Physics]
    pending: Array2[Byte]  # QUEUE_FRAMES of actions that are on their way
