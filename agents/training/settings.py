"""Training settings, from configs/training or the user's own file."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from platform_env import files
from platform_env.errors import located
from platform_env.levels.schema import Keys

Count = Annotated[int, Field(ge=1, le=1_000_000)]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=1000)]


class TrainingSettings(Keys):
    """configs/training/default.toml explains each of these."""

    num_envs: Count
    rollout_steps: Annotated[int, Field(ge=2, le=100_000)]
    batch_size: Annotated[int, Field(ge=2, le=1_000_000)]
    epochs: Count
    layers: Annotated[list[Annotated[int, Field(ge=1, le=4096)]], Field(min_length=1, max_length=8)]
    learning_rate: Share
    entropy: Amount
    halving_steps: Annotated[int, Field(ge=1)]
    gamma: Share
    gae_lambda: Share
    clip_range: Share
    death_penalty: Amount
    fading: Share
    tuning_spread: Amount
    patience_seconds: Amount
    guided_share: Share
    imitation_after: Annotated[int, Field(ge=0)]
    imitation_updates: Annotated[int, Field(ge=0, le=1_000_000)]
    check_episodes: Count
    check_steps: Annotated[int, Field(ge=0)]
    averaging: Annotated[float, Field(gt=0, le=1)]


def load_settings(source: str | os.PathLike[str] | Mapping[str, Any]) -> TrainingSettings:
    """A bundled name, a file or a dict. Keys that it leaves out keep their defaults."""
    defaults = files.read_toml(files.find("training", "default", Path()))
    if isinstance(source, Mapping):
        return TrainingSettings.check({**defaults, **source})
    path = files.find("training", source, Path())
    with located(path):
        return TrainingSettings.check(defaults | files.read_toml(path))
