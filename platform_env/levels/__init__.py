"""The level model, and one reader for each file format."""

from platform_env.levels.loading import LevelLike, load_level
from platform_env.levels.model import Box, Ignored, Launcher, Level

__all__ = ["Box", "Ignored", "Launcher", "Level", "LevelLike", "load_level"]
