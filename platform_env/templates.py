"""The commented level and tuning that `new` writes."""

from string import Template

import tomlkit

from platform_env import files
from platform_env.levels.model import DEFAULT_TILE_SIZE
from platform_env.sim.jump_card import measure_jump
from platform_env.tuning import Tuning
from platform_env.tuning.inheritance import Units

TEMPLATES = files.CONFIGS / "templates"
PYGAME_WINDOW, SCRATCH_STAGE = (800, 600), (480, 360)  # px


def tuning_text(tuning: Tuning) -> str:
    """The template with this tuning's values. What it doesn't use is commented out."""
    document = tomlkit.parse(files.read_text(TEMPLATES / "tuning.toml"))
    units, unused = Units.of(tuning), document.keys() - tuning.keys() - {"format"}
    scales = {key: units.per_frame_divisor(key) for key in unused}  # the examples are per frame
    examples = {key: document[key] * scale for key, scale in scales.items() if scale != 1}
    for key, value in (examples | dict(tuning)).items():
        document[key] = int(value) if isinstance(value, float) and value.is_integer() else value
    lines = document.as_string().splitlines(keepends=True)
    return "".join(f"# {line}" if line.partition(" ")[0] in unused else line for line in lines)


def level_text(tuning: Tuning, screen: tuple[int, int]) -> str:
    """Three platforms, each an easy jump from the last, with the goal too high for one jump."""
    tile = tuning.get("tile_size", DEFAULT_TILE_SIZE)
    jump = measure_jump(tuning, tile, running=False)
    rise = int(0.65 * jump.height)
    gap = int(0.3 * measure_jump(tuning, tile).distance)
    body = round(max(tuning["width"], tuning["height"]))
    length, thickness = 2 * body, max(round(tile / 2), 1)
    width = max(round(screen[0] * tile / DEFAULT_TILE_SIZE), body + 3 * (length + gap) + body)
    height = max(round(screen[1] * tile / DEFAULT_TILE_SIZE), 5 * rise + 2 * body + 2 * thickness)
    floor = height - 2 * thickness
    corners = [(2 * body + gap + n * (length + gap), floor - (n + 1) * rise) for n in range(3)]
    platforms = {f"platform_{n}": [*corners[n], length, thickness] for n in range(3)}
    (x, y), side = corners[-1], max(body * 2 // 3, 1)
    return Template(files.read_text(TEMPLATES / "level.toml")).substitute(
        platforms,
        size=[width, height],
        tile_size=f"{tile:g}",
        spawn=[body, floor],
        floor=[0, floor, width, 2 * thickness],
        goal=[x + (length - side) // 2, y - side, side, side],
        enemy=[width // 2, floor - side, side, side],
        walk=[[width // 4, 0]],
    )
