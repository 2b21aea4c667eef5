"""A `level` argument that is a function, which is asked for a level for each episode."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from platform_env.errors import InputError, located
from platform_env.levels import Level, load_level

LevelFunction = Callable[[np.random.Generator], Any]


def ask(function: LevelFunction, random: np.random.Generator, procedural: bool) -> Level | int:
    answer = function(random)
    if procedural and isinstance(answer, int | np.integer):
        return int(answer)
    if not procedural and isinstance(answer, Level | Mapping | str | os.PathLike):
        with located("the level function's answer"):
            return load_level(answer)
    wanted = (
        "a seed, which is a whole number" if procedural else "a Level, a dict, a name or a path"
    )
    raise InputError(f"the level function must return {wanted}, but it returned {answer!r:.80}.")
