"""A change in words, and in the terms of the editor that made the level."""

from typing import Any

from platform_env.agents.studies.check.advice.changes import Change
from platform_env.agents.studies.check.inputs import Loaded
from platform_env.agents.studies.report import wording

_GROUND = {"solid": "ground", "one_way": "one-way platform"}


def describe(change: Change, loaded: Loaded) -> dict[str, Any]:
    place = loaded.editor.locate(change.rect, change.what)
    (x, y, width, height), ruler = change.rect, loaded.level.ruler
    if change.what == "launcher":
        place, where = place._replace(object=""), ruler.in_pixels((x + width / 2, y + height / 2))
    elif loaded.has_tiles:
        where = str(place)
    else:
        owner = ", ".join(filter(None, (place.layer and f"layer {place.layer!r}", place.object)))
        size = f"{width / ruler.scale:g}×{height / ruler.scale:g} px"
        where = f"the {size} from {ruler.in_pixels((x, y))}"
        where += f" ({owner})" if owner else ""
    return {
        "kind": change.kind,
        "description": _sentence(change, loaded, where),
        "tiles": change.tiles,
        "rect": change.rect,
        **place._asdict(),
    }


def _sentence(change: Change, loaded: Loaded, where: str) -> str:
    def length(pixels: float) -> str:
        tiles = pixels / loaded.level.tile_size
        is_whole = loaded.has_tiles and round(tiles, 3).is_integer()
        own = pixels / loaded.level.ruler.scale  # as the editor counts
        return wording.counted(round(tiles), "tile") if is_whole else f"{own:g} px"

    _, y, width, height = change.rect
    side = "right" if change.side > 0 else "left"
    match change.kind:
        case "remove" if change.drops or change.rect in (box.rect for box in loaded.level.boxes):
            return f"Remove the {change.what} at {where}."
        case "remove":
            return f"Shorten the {change.what} by {length(max(width, height))}: erase {where}."
        case "lengthen" if change.drops:
            return (
                f"Lengthen the moving platform by {length(width)} to the {side}, to cover {where}."
            )
        case "lengthen":
            ground = _GROUND[change.what]
            return f"Lengthen the ledge by {length(width)} to the {side}: add {ground} at {where}."
        case "lower":
            return f"Lower the landing by {length(height)}: erase {where}."
        case "move_down":
            assert change.adds
            what = "pickup" if change.what == "pickup" else "landing"
            return f"Lower the {what}: move {where} down by {length(change.adds.rect[1] - y)}."
        case "raise_ceiling":
            return f"Raise the ceiling by {length(height)}: erase {where}."
        case "open_wall":
            return f"Open the wall: erase {where}."
        case "add_platform":
            return f"Add a platform: add ground at {where}."
