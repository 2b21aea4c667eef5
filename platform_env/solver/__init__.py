"""Search over the simulation: whether a level can be beaten, by what route, and how tightly."""

from platform_env.solver.solution import Solution
from platform_env.solver.solve import solve

__all__ = ["Solution", "solve"]
