"""What a frame and a GIF cost, on a small level and on a huge one. The camera moves in both."""

import tempfile
import time
from pathlib import Path

from platform_env import Level, Tuning
from platform_env.levels import Box
from platform_env.render import Viewer, show_replays
from platform_env.replay import Replay
from platform_env.sim.actions import RIGHT_JUMP

SECONDS = 10


def run_across(columns: int, rows: int) -> Replay:
    """A run over a floor, with rows of separate blocks beneath it."""
    width, height = 80.0 * columns, 80.0 * rows + 400
    blocks = [
        Box("solid", (80.0 * column, 440 + 80.0 * row, 40, 40))
        for column in range(columns)
        for row in range(rows)
    ]
    level = Level((width, height), (20, 360), (Box("solid", (0, 360, width, 40)), *blocks))
    return Replay(level, Tuning("classic"), bytes([RIGHT_JUMP] * 60 * SECONDS))


def main() -> None:
    for replay in (run_across(50, 2), run_across(2000, 200)):
        scenes, viewer = list(replay.scenes()), Viewer("rgb_array")
        start = time.perf_counter()
        viewer.render(scenes[0])
        ready = time.perf_counter()
        for scene in scenes:
            viewer.render(scene)
        frame_ms = 1000 * (time.perf_counter() - ready) / len(scenes)
        with tempfile.TemporaryDirectory() as folder:
            gif = Path(folder, "run.gif")
            show_replays([replay], gif)
            kilobytes = gif.stat().st_size / 1000 / SECONDS
        print(
            f"{len(replay.level.boxes):>7,} boxes: first frame {ready - start:.2f} s, "
            f"then {frame_ms:.1f} ms each; GIF {kilobytes:.0f} kB for each second"
        )


if __name__ == "__main__":
    main()
