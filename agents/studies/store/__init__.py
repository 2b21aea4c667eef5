"""A study's folder. Whatever is finished is kept there, so that the same command resumes."""

from platform_env.agents.studies.store.folder import (
    DATA,
    PAGE,
    SHEET,
    Store,
    as_played,
    digest,
    holds_released_training,
)

__all__ = ["DATA", "PAGE", "SHEET", "Store", "as_played", "digest", "holds_released_training"]
