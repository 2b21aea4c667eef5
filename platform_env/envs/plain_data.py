"""Arguments as JSON can hold them."""

import os
from collections.abc import Mapping
from enum import Enum
from typing import Any

import numpy as np

from platform_env.levels import Level


def plain_data(value: Any) -> Any:
    if isinstance(value, Level):
        return plain_data(value.to_dict())
    if isinstance(value, np.ndarray | np.generic):
        return plain_data(value.tolist())
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Enum):
        return value.value
    if isinstance(value, Mapping):
        return {key: plain_data(each) for key, each in value.items()}
    return list(map(plain_data, value)) if isinstance(value, list | tuple | range) else value
