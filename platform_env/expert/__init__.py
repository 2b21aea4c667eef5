"""Timing windows, and plans for the expert."""

import platform_env.solver  # noqa: F401  # it imports this package, so it must load first
