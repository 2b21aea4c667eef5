"""The safest way through a level for a player with timing error, and its jumps' windows."""

from platform_env.expert.analysis import Analysis, NoPlanError, solve

__all__ = ["Analysis", "NoPlanError", "solve"]
