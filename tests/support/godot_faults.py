"""The small Godot projects that were once misread."""

import shutil
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "levels/godot/faults"


def copied_faults(folder):
    """Whole projects in that folder. One with no player's script of its own gets the usual one."""
    shutil.copytree(SOURCE, folder, dirs_exist_ok=True)
    for project in (path.parent for path in folder.rglob("project.godot")):
        if not any((project / name).exists() for name in ("player.gd", "Player.cs", "code")):
            shutil.copy(SOURCE / "player.gd", project)
    return folder
