"""Best-first search over the simulation's own frames."""

from platform_env.sim.actions import ACTION_COUNT, DIRECTION, HOLDS_JUMP, WITH_JUMP, WITHOUT_JUMP
from platform_env.sim.jit.compiling import inlined, kernel
from platform_env.sim.records import (
    RUNNING,
    WON,
    Array,
    Array1,
    Array2,
    Byte,
    Float,
    Int,
    Physics,
    Player,
    World,
)
from platform_env.sim.rules.frame import advance_frame
from platform_env.solver.search.choices import jump_matters, nearest_to, worth_trying
from platform_env.solver.search.frontier import pop, push, slot_of
from platform_env.solver.search.records import (
    EVERY_FRAME,
    EXHAUSTED,
    FOUND,
    PAUSED,
    TAKE_OFF_WAYPOINT,
    Node,
    Resolution,
    Tree,
    Waypoint,
)
from platform_env.solver.search.state_hash import hash_state, mixed
from platform_env.solver.search.waypoints import frames_to, has_reached

SPARE_ROWS = 2  # what one expansion may write beyond a row for each action
MAX_HOLD_FRAMES = 240
NODE_WORK = 2  # of copying, hashing and queueing a node, in frames that take as long

# Prices, in seconds, which make a route plain: it runs where it can, and pauses between jumps.
JUMP_PRICE, HASTY_JUMP_PRICE, CHANGE_PRICE = 0.5, 0.5, 0.02
BRAKE_PRICE = 1.0  # so that a jump which came too late is tried sooner, rather than slower
HIT_PRICE = 3.0  # so that a route takes no hit that it could easily avoid
HASTY_SECONDS = 0.2  # after a landing
WAYPOINT_BONUS = 600.0  # so that nodes past a stop are all searched first

_DEAD, _LATE, _ALIVE, _DONE = range(4)


@kernel
def explore(
    world: World,
    physics: Physics,
    actions: Array1[Byte],
    tree: Tree,
    resolution: Resolution,
    waypoints: Array1[Waypoint],
    no_jump_zones: Array2[Float],
    node_limit: int,
    expansions: int,
) -> int:
    """Expand that many nodes, or until the tree holds `node_limit`.

    After FOUND, the last node ends the waypoints.
    No jump starts from the ground inside the (left, top, right, bottom) rows of `no_jump_zones`.
    """
    level, counts, nodes, players = world.levels[0], tree.counts[0], tree.nodes, tree.players
    turns = max(ACTION_COUNT, actions[-1] + 1)
    while counts.waiting:
        if counts.nodes + len(actions) + SPARE_ROWS > node_limit or not expansions:
            return PAUSED
        expansions -= 1
        parent = pop(tree.waiting, counts)
        must_press = waypoints[nodes[parent].waypoint].kind == TAKE_OFF_WAYPOINT
        may_press = must_press or resolution.every_action or jump_matters(players[parent], physics)
        same, chosen = int(nodes[parent].action), (1 << ACTION_COUNT) - 1
        if len(actions) > ACTION_COUNT:
            chosen = worth_trying(actions, players[parent], physics, world, level, resolution)
            same = nearest_to(same, chosen)
        same = WITH_JUMP[same] if must_press else same if may_press else WITHOUT_JUMP[same]
        # Of states that merge the first is kept, so the buttons that are down go first.
        for turn in range(turns):
            row, action = counts.nodes, same - turn + turns * (turn > same)
            if not chosen >> action & 1 or (not may_press if HOLDS_JUMP[action] else must_press):
                continue
            node, player = nodes[row], players[row]
            nodes[row], players[row] = nodes[parent], players[parent]
            node.parent, node.action = parent, action
            node.steady &= action == same
            node.cost += CHANGE_PRICE * physics.fps * (action != same)
            result = _hold(world, physics, tree, resolution, waypoints, no_jump_zones, row)
            counts.work += node.frames + NODE_WORK
            if result == _DONE:
                counts.nodes += 1
                return FOUND
            if result == _ALIVE and _admit(tree, resolution, row):
                left = frames_to(waypoints[node.waypoint], player, physics, world, level)
                spent = player.frame if resolution.earliest_first else node.cost
                ahead = WAYPOINT_BONUS * physics.fps * node.waypoint
                push(tree.waiting, counts, spent + resolution.heuristic_weight * left - ahead, row)
                counts.nodes += 1
    return EXHAUSTED


@kernel
def fill_table(table: Array1[Int], nodes: Array1[Node], count: int) -> None:
    for row in range(1, count):
        table[slot_of(table, nodes, nodes[row].state_hash)] = row + 1


@kernel
def play(
    world: World, physics: Physics, players: Array1[Player], actions: Array1[Byte]
) -> tuple[int, int]:
    """Fill `players` on from its first row, to the first ending. Returns the frames and outcome."""
    for frame in range(len(actions)):
        players[frame + 1] = players[frame]
        outcome = advance_frame(
            players[frame + 1], physics, world, world.levels[0], int(actions[frame])
        )
        if outcome != RUNNING:
            return frame + 1, outcome
    return len(actions), RUNNING


@inlined
def _admit(tree: Tree, resolution: Resolution, row: int) -> bool:
    """Whether a node is worth keeping. If so, it goes in the table.

    A steady flight is never merged away: it goes highest and farthest, if only by a pixel.
    """
    node, player = tree.nodes[row], tree.players[row]
    slot = slot_of(tree.table, tree.nodes, node.state_hash)
    rival = tree.table[slot] - 1
    sooner = rival >= 0 and resolution.earliest_first and player.frame < tree.players[rival].frame
    before = tree.players[node.parent]
    bounced = player.bounced_frame > before.frame  # that ends a flight, or one could last for ever
    node.steady &= not bounced
    kept = rival < 0 or sooner or (node.steady and resolution.clock != EVERY_FRAME)
    jumped = (player.jumped_frame > before.frame) & HOLDS_JUMP[node.action]
    took_off = jumped | bounced | (player.dashes_left < before.dashes_left)
    leaps = took_off & (DIRECTION[node.action] != 0)
    node.steady = (node.steady | leaps) & (not (player.grounded | player.climbing))
    if kept:
        tree.table[slot] = row + 1
    return kept


@inlined
def _hold(
    world: World,
    physics: Physics,
    tree: Tree,
    resolution: Resolution,
    waypoints: Array,
    no_jump_zones: Array,
    row: int,
) -> int:
    """Hold a node's action to its next decision, and on while it would merge with its parent.

    Otherwise slow changes, such as speeding up or waiting for a platform, would never add up.
    """
    level, players = world.levels[0], tree.players
    node, player, parent = tree.nodes[row], players[row], tree.nodes[tree.nodes[row].parent]
    node.frames = 0
    while node.frames < MAX_HOLD_FRAMES:
        players[row + 1], tree.nodes[row + 1] = player, node
        before = players[row + 1]
        for _ in range(resolution.frame_skip):
            result = _advance(world, physics, resolution, waypoints, no_jump_zones, player, node)
            if result != _ALIVE:
                tree.counts[0].ran_late |= result == _LATE
                return result
        if node.waypoint == len(waypoints):
            return _DONE
        # The last chance to jump from a ledge is always a decision, however coarse the resolution.
        lost_footing = _has_footing(before) and not _has_footing(player)
        if lost_footing and not HOLDS_JUMP[node.action] and tree.nodes[row + 1].frames:
            players[row], tree.nodes[row] = before, tree.nodes[row + 1]
            at_brink = hash_state(player, physics, world, level, resolution, node.waypoint)
            node.state_hash = mixed(at_brink, node.action + 1)
            return _ALIVE
        if node.frames >= resolution.hold or (player.grounded and not before.grounded):
            node.state_hash = hash_state(player, physics, world, level, resolution, node.waypoint)
            if player.jumped_frame > players[node.parent].frame:
                node.state_hash = mixed(node.state_hash, node.action + 1)
            if node.state_hash != parent.state_hash:
                return _ALIVE
            still = player.x == before.x and player.y == before.y and player.vx == before.vx
            if still and (player.grounded or player.climbing) and node.frames >= resolution.phase:
                break
    return _DEAD


@inlined
def _advance(
    world: World,
    physics: Physics,
    resolution: Resolution,
    waypoints: Array,
    no_jump_zones: Array,
    player: Player,
    node: Node,
) -> int:
    """One frame, with its price and what it does for the waypoints."""
    waypoint: Waypoint = waypoints[min(node.waypoint, len(waypoints) - 1)]
    x, y, had_footing = player.x, player.y, _has_footing(player)
    since_landing = (player.frame - player.landed_frame) / physics.fps
    heading, dash_left, damage = player.direction * had_footing, player.dash_left, player.damage
    outcome = advance_frame(player, physics, world, world.levels[0], int(node.action))
    node.frames += 1
    node.cost += 1 + BRAKE_PRICE * physics.fps * (heading != 0 and player.direction != heading)
    node.cost += HIT_PRICE * physics.fps * (player.damage - damage)
    if player.dash_left > dash_left:
        node.cost += resolution.dash_price
    if player.jumped_frame == player.frame:
        haste = max(1 - since_landing / HASTY_SECONDS, 0.0)
        node.cost += (JUMP_PRICE + HASTY_JUMP_PRICE * haste) * physics.fps
        if had_footing and (not waypoint.may_jump or _is_inside(no_jump_zones, x, y)):
            return _DEAD
    if outcome != RUNNING:
        may_win = waypoint.kind != TAKE_OFF_WAYPOINT or player.jumped_frame == player.frame
        return _DONE if outcome == WON and may_win else _DEAD
    for row in range(
        node.waypoint, node.waypoint + 1 if waypoint.kind == TAKE_OFF_WAYPOINT else len(waypoints)
    ):
        if has_reached(waypoints[row], player, physics, world):
            node.waypoint = row + 1
    return (
        _ALIVE
        if player.frame < waypoints[min(node.waypoint, len(waypoints) - 1)].deadline
        else _LATE
    )


@inlined
def _has_footing(player: Player) -> bool:
    return player.grounded or player.coyote_left > 0 or player.climbing


@inlined
def _is_inside(areas: Array, x: float, y: float) -> bool:
    for row in range(len(areas)):
        if areas[row, 0] <= x <= areas[row, 2] and areas[row, 1] <= y <= areas[row, 3]:
            return True
    return False
