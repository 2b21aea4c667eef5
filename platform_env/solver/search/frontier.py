"""The search's two containers: the heap of waiting nodes, and the table of those seen."""

from platform_env.sim.jit.compiling import inlined
from platform_env.sim.records import Array
from platform_env.solver.search.records import Tally


@inlined
def push(heap: Array, tally: Tally, priority: float, node: int) -> None:
    slot = tally.waiting
    tally.waiting += 1
    while slot and heap[(slot - 1) // 2].priority > priority:
        heap[slot] = heap[(slot - 1) // 2]
        slot = (slot - 1) // 2
    heap[slot].priority, heap[slot].node = priority, node


@inlined
def pop(heap: Array, tally: Tally) -> int:
    node = int(heap[0].node)
    tally.waiting -= 1
    last, slot, child = tally.waiting, 0, 1
    while child < last:
        child += heap[child + 1].priority < heap[child].priority
        if heap[last].priority <= heap[child].priority:
            break
        heap[slot] = heap[child]
        slot, child = child, 2 * child + 1
    heap[slot] = heap[last]
    return node


@inlined
def slot_of(table: Array, nodes: Array, fingerprint: int) -> int:
    """Where that fingerprint is, or would go. The table's length is a power of two."""
    mask = len(table) - 1
    slot = (fingerprint >> 32) & mask
    while table[slot] and nodes[table[slot] - 1].fingerprint != fingerprint:
        slot = (slot + 1) & mask
    return slot
