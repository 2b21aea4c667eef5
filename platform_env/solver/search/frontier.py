"""The search's two containers: the heap of waiting nodes, and the table of those seen."""

from platform_env.sim.jit.compiling import inlined
from platform_env.sim.records import Array
from platform_env.solver.search.records import Counts


@inlined
def push(heap: Array, counts: Counts, priority: float, node: int) -> None:
    slot = counts.waiting
    counts.waiting += 1
    while slot and heap[(slot - 1) // 2].priority > priority:
        heap[slot] = heap[(slot - 1) // 2]
        slot = (slot - 1) // 2
    heap[slot].priority, heap[slot].node = priority, node


@inlined
def pop(heap: Array, counts: Counts) -> int:
    node = int(heap[0].node)
    counts.waiting -= 1
    last, slot, child = counts.waiting, 0, 1
    while child < last:
        child += heap[child + 1].priority < heap[child].priority
        if heap[last].priority <= heap[child].priority:
            break
        heap[slot] = heap[child]
        slot, child = child, 2 * child + 1
    heap[slot] = heap[last]
    return node


@inlined
def slot_of(table: Array, nodes: Array, state_hash: int) -> int:
    """Where that state_hash is, or would go. The table's length is a power of two."""
    mask = len(table) - 1
    slot = (state_hash >> 32) & mask
    while table[slot] and nodes[table[slot] - 1].state_hash != state_hash:
        slot = (slot + 1) & mask
    return slot
