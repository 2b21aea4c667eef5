"""The solver as a teacher, which answers from any state."""

from platform_env.agents.oracle.teacher import Oracle, OracleAgent

__all__ = ["Oracle", "OracleAgent"]
