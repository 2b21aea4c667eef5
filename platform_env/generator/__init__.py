"""Procedural levels: each a function of a seed, some controls and the jump that it is sized to."""

from platform_env.generator.level_set import ProceduralLevels, generate_level
from platform_env.generator.mutation import mutate_level

__all__ = ["ProceduralLevels", "generate_level", "mutate_level"]
