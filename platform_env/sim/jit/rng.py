"""Random numbers (SplitMix64), from the `stream` field of any record."""

import math
from typing import Any

import numpy as np

from platform_env.sim.jit.compiling import inlined

# As uint64, since Numba turns uint64 + int64 into another type.
_STEP = np.uint64(0x9E3779B97F4A7C15)
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)


@inlined
def uniform(owner: Any) -> float:
    """In [0, 1)."""
    owner.stream += _STEP
    bits = owner.stream
    bits = (bits ^ (bits >> np.uint64(30))) * _MIX_1
    bits = (bits ^ (bits >> np.uint64(27))) * _MIX_2
    bits ^= bits >> np.uint64(31)
    return float(bits >> np.uint64(11)) * 2.0**-53


@inlined
def below(owner: Any, count: int) -> int:
    return int(uniform(owner) * count)


@inlined
def normal(owner: Any) -> float:
    radius = math.sqrt(-2 * math.log(1 - uniform(owner)))
    return radius * math.cos(2 * math.pi * uniform(owner))
