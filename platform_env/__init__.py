"""A Gymnasium environment for platform games. Importing this registers the environments.

The public interface is what this module and `platform_env.agents` list in `__all__`.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import gymnasium

from platform_env import suite
from platform_env.errors import InputError

if TYPE_CHECKING:
    from platform_env.expert import solve
    from platform_env.generator import generate_level, mutate_level
    from platform_env.levels import Level, load_level
    from platform_env.sim.records import OUTCOMES
    from platform_env.solver.solution import Solution
    from platform_env.tuning import Tuning

__all__ = [
    "OUTCOMES",
    "InputError",
    "Level",
    "Solution",
    "Tuning",
    "generate_level",
    "load_level",
    "mutate_level",
    "solve",
]

# Python that starts in a clone imports this file, with agents/ and configs/ beside its folder.
if not Path(__file__).with_name("configs").exists():
    __path__.append(str(Path(__file__).parent.parent))

# Imported on first use, so that `--help` and registration don't wait for Numba.
_HOMES = {
    "Level": "levels",
    "load_level": "levels",
    "generate_level": "generator",
    "mutate_level": "generator",
    "Tuning": "tuning",
    "OUTCOMES": "sim.records",
    "Solution": "solver.solution",
    "solve": "expert",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


_ARGUMENTS: dict[str, dict[str, Any]] = {
    "PlatformEnv-v0": {"version": 0},
    "PlatformEnv-v1": {"version": 1},
    "PlatformEnv-Procedural-v0": {"difficulty": "easy", "version": 0},
    "PlatformEnv-Procedural-v1": {"difficulty": "easy", "version": 1, "observation": "sensors"},
    **{suite.task_id(name): suite.task_arguments(name) for name in suite.TASKS},
}
for _id, _arguments in _ARGUMENTS.items():
    gymnasium.register(
        _id,
        entry_point="platform_env.envs.single:PlatformEnv",
        vector_entry_point="platform_env.envs.vector:PlatformVectorEnv",
        kwargs=_arguments,
    )
