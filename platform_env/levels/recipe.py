"""Writing the guesses about a foreign level as a recipe to edit."""

import json
import os
from pathlib import Path
from typing import Any


def recipe_text(
    level_path: str | os.PathLike[str], recipe_path: str | os.PathLike[str], /, **keys: Any
) -> str:
    source = Path(os.path.relpath(level_path, Path(recipe_path).parent)).as_posix()
    return "".join(f"{k} = {json.dumps(v)}\n" for k, v in {"source": source, **keys}.items())
