"""The safest way through a level for a player with timing error, and its jumps' windows."""

from platform_env.expert.analysis import Analysis, NoPlanError, solve
from platform_env.expert.stored import StoredPlan

__all__ = ["Analysis", "NoPlanError", "StoredPlan", "solve"]
