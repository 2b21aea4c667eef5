import pytest
from support.godot import Scene, write_project
from support.godot_records import source_map

from platform_env.levels import load_level


class Project:
    """A Godot project whose level has a floor from x = 0 to 160, with its top at y = 0."""

    def __init__(self, folder):
        self.folder, self.path = folder, folder / "level.tscn"
        self.settings, self.files = "", {}
        self.scene = Scene()
        self.scene.tiles([(column, 0, 0) for column in range(10)], name="Floor")

    def load(self, **keys):
        write_project(self.folder, self.settings, self.files | {"level.tscn": self.scene})
        return load_level(self.path, **keys)

    def rects(self, level, kind):
        """In Godot's coordinates, and without the floor."""
        dx, dy = source_map(self.path).origin
        found = (box.rect for box in level.boxes if box.kind == kind)
        moved = ((x - dx, y - dy, width, height) for x, y, width, height in found)
        return sorted(rect for rect in moved if rect != (0, 0, 160, 16))

    def spawn(self, level):
        dx, dy = source_map(self.path).origin
        return level.spawn[0] - dx, level.spawn[1] - dy


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "game")
