"""Checking the parts that we read of another tool's files."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from platform_env import files
from platform_env.errors import InputError
from platform_env.levels import limits
from platform_env.levels.model import MAX_SIDE

PAIR = 2
LAYER_START = re.compile(r'"(?:data|intGridCsv)"\s*:\s*\[')
Pixels = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
Extent = Annotated[float, Field(ge=0, le=MAX_SIDE)]
Count = Annotated[int, Field(ge=0, le=2**32 - 1)]
TileSide = Annotated[float, Field(ge=1, le=1024)]


class Document(BaseModel):
    """Keys that we have no use for are passed over."""

    model_config = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True)

    @classmethod
    def check(cls, document: Any) -> Self:
        try:
            return cls.model_validate(document)
        except ValidationError as error:
            problem = error.errors(include_url=False, include_input=False)[0]
        place = ".".join(map(str, problem["loc"])) or "the top"
        fault = "Input should be an object" if problem["type"] == "model_type" else problem["msg"]
        fault = fault.replace("tuple", "list").replace("Tuple", "List")
        if problem["type"] == "too_long" and (most := problem["ctx"]["max_length"]) > PAIR:
            raise InputError(f"at {place}: there are over {most:,} entries, the limit.")
        raise InputError(f"at {place}: {fault}. Open the file in its editor and save it again.")


def parse_json(text: str) -> Any:
    """An editor's JSON. A layer with too many tiles is refused before they are parsed."""
    end = 0
    while layer := LAYER_START.search(text, end):
        if (end := text.find("]", layer.end())) < 0:
            break
        limits.TILES.check(text.count(",", layer.end(), end) + 1)
    return files.parse_json(text)


def companion(what: str, name: str, folder: Path) -> Path:
    """A file that a map refers to."""
    path = folder / name.replace("\\", "/")
    if not os.path.isfile(path):  # noqa: PTH113 (Path's raises on an overlong name)
        files.record(path)
        raise InputError(
            f"the {what} {name!r} is missing. Put it at {str(path)!r}, or correct its path in the "
            "editor."
        )
    return path
