"""A study's folder. Whatever is finished is kept there, so that the same command resumes."""

import hashlib
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from platform_env import files
from platform_env.agents.policy import Policy
from platform_env.agents.runs import folder_name
from platform_env.agents.studies.cells import Cell
from platform_env.agents.studies.training import Trained
from platform_env.errors import InputError, located

FORMAT = 1
SETTINGS, WORK = "settings.json", "work"
PAGE, SHEET, DATA = "report.html", "cells.csv", "result.json"


def digest(document: Any) -> str:
    return hashlib.sha256(json.dumps(document, sort_keys=True).encode()).hexdigest()[:16]


class Store:
    def __init__(
        self, out: str | os.PathLike[str] | None, name: str, settings: Mapping[str, Any]
    ) -> None:
        """Without `out`, the settings name the folder."""
        default = Path("runs", f"{folder_name(name)}-{digest(settings)[:8]}")
        self.folder = folder = default if out is None else Path(out)
        if folder.is_file() or folder.suffix.lower() in (".html", ".csv", ".json"):
            raise InputError(f"{folder} names a file. Give a folder for --out.")
        if (folder / SETTINGS).exists():
            self._check_same(json.loads(json.dumps(settings)))
        else:
            for own in (name for name in (PAGE, SHEET, DATA) if (folder / name).exists()):
                raise InputError(f"this would overwrite {folder / own}. Choose another --out.")
            files.write_stored(folder / SETTINGS, "study", FORMAT, {"settings": settings})

    def cell(self, name: str) -> Cell | None:
        path = self.folder / WORK / f"{name}.json"
        if not path.exists():
            return None
        with located(f"{path} (delete it to measure it again)"), files.undamaged("cell"):
            return Cell.from_dict(files.read_stored(path, "cell", FORMAT)["cell"])

    def keep_cell(self, name: str, cell: Cell) -> None:
        content = {"cell": cell.to_dict() | {"sights": cell.sights}}
        files.write_stored(self.folder / WORK / f"{name}.json", "cell", FORMAT, content)

    def agent(self, name: str) -> Trained | None:
        path = self.folder / WORK / f"{name}.json"
        if not path.exists():
            return None
        with located(f"{path} (delete it to train again)"), files.undamaged("agent"):
            stored = files.read_stored(path, "agent", FORMAT)
            return Trained(
                Policy.load(path.with_suffix(".npz")), stored["steps"], stored["settled"]
            )

    def keep_agent(self, name: str, agent: Trained) -> None:
        agent.policy.save(self.folder / WORK / f"{name}.npz")
        content = {"steps": agent.steps, "settled": agent.settled}
        files.write_stored(self.folder / WORK / f"{name}.json", "agent", FORMAT, content)

    def _check_same(self, settings: Mapping[str, Any]) -> None:
        with located(self.folder / SETTINGS), files.undamaged("study"):
            earlier = {**files.read_stored(self.folder / SETTINGS, "study", FORMAT)["settings"]}
        changed = [key for key in {**earlier, **settings} if earlier.get(key) != settings.get(key)]
        if changed:
            raise InputError(
                f"{self.folder} holds a study with other settings ({', '.join(changed)}), and "
                "their cells can't be mixed. Choose another --out, or delete that folder."
            )
