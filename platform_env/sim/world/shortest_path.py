"""A short way through some places, where the way back may differ or not exist."""

import numpy as np

from platform_env.sim.records import Array

AVOIDED, NO_WAY = 1e8, 1e12  # lengths, each more than any sum of those below it
MOST_PASSES = 8


def shortest_order(lengths: Array, avoided: Array) -> list[int]:
    """By farthest insertion, then 2-opt and reinsertion until neither helps.

    `lengths[a, b]` leads from a to b. Its last row is from the start, and its last column is to
    the end. A step that is `avoided` is taken only if no way is found without it.
    """
    lengths = np.minimum(lengths.astype(float) + AVOIDED * avoided, NO_WAY)
    end = len(lengths) - 1
    path = [end, end]
    for place in np.argsort(-lengths[end, :end], kind="stable").tolist():
        _insert(lengths, path, place)
    for _ in range(MOST_PASSES):
        before = _total(lengths, path)
        for first in range(1, end):
            _reverse_from(lengths, path, first)
        for place in range(end):
            path.remove(place)
            _insert(lengths, path, place)
        if _total(lengths, path) > before - 1:
            break
    return path[1:-1]


def _total(lengths: Array, path: list[int]) -> float:
    return float(lengths[path[:-1], path[1:]].sum())


def _insert(lengths: Array, path: list[int], place: int) -> None:
    before, after = np.array(path[:-1]), np.array(path[1:])
    added = lengths[before, place] + lengths[place, after] - lengths[before, after]
    path.insert(int(added.argmin()) + 1, place)


def _reverse_from(lengths: Array, path: list[int], first: int) -> None:
    """Reverse the stretch from that index which gains the most, if any gains."""
    before, places = path[first - 1], np.array(path[first:])
    stretch, after = places[:-1], places[1:]
    forward = np.cumsum(lengths[stretch, after]) + lengths[before, places[0]]
    backward = np.cumsum(np.append(0, lengths[stretch[1:], stretch[:-1]]))
    gains = forward - backward - lengths[before, stretch] - lengths[places[0], after]
    if gains.max() > 1:
        stop = first + int(gains.argmax()) + 1
        path[first:stop] = path[first:stop][::-1]
