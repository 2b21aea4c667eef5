"""The player's health and hurtbox as keys of its tuning, where those fit the level."""

from collections.abc import Iterator, Mapping
from typing import Any

from platform_env.levels.assumptions import Assumption, Reading, only_hurting
from platform_env.levels.formats.godot.behaviour import Behaviour
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.player import Player
from platform_env.levels.formats.godot.roles import HURTS
from platform_env.levels.formats.godot.tuning.findings import CLOSE_PIXELS
from platform_env.levels.interpret import shapes
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.model import Rect
from platform_env.levels.source_map import Marks

HARMFUL = ("hazard", "enemy")
SHORTEST_GRACE_SECONDS = 0.2  # with less, a hit that the game counts once would here take all


def settle_health(
    behaviour: Behaviour, terrain: Terrain, given: Mapping[str, Any]
) -> Iterator[Assumption]:
    """Our hazards all take one point, so the keys don't fit where some things kill outright."""
    if not behaviour.hits or "hit_points" in given:
        return
    keys, found = min(behaviour.hits, key=lambda keys: keys["hit_points"]), behaviour.found
    hurting, killing = (list(_places(terrain, hurts=hurts)) for hurts in (True, False))
    floors = (box for box in terrain.boxes if box.kind in ("solid", "one_way"))
    lowest = max((box.rect[1] + dy for box in floors for _, dy in box.offsets), default=0)
    has_grace = keys["invulnerable_frames"] >= SHORTEST_GRACE_SECONDS * found.keys["fps"]
    if has_grace and all(rect[1] > lowest for rect in killing):  # down there, it falls anyway
        found.put(**keys)
        yield Assumption("hazards", "helpful", "A thing may hurt less often than it does here.")
        if "knockback_speed" in keys:
            what = "A hit throws the player back, perhaps otherwise than here."
            reading = Reading("the player must take no hit", keys=(("hit_points", 1),))
            yield Assumption("hazards", "bounded", what, readings=(reading,), keys=("hit_points",))
        return
    harms = (box for box in terrain.boxes if box.kind in HARMFUL)
    boxes = [b for b in harms if any(shapes.gap(b.sweep, rect) < 0 for rect in hurting)]
    if boxes:
        yield only_hurting(
            boxes, {**given, **(keys if has_grace else {"hit_points": keys["hit_points"]})}
        )


def settle_hurtbox(
    scene: LoadedScene, hero: Player, behaviour: Behaviour, terrain: Terrain
) -> Iterator[Assumption]:
    """Ours lies in the middle of the body, and is no larger than that."""
    holders = (holder for part in behaviour.hurt_parts for holder in scene.holders(part))
    outlines = [
        o for holder in holders for o in scene.outlines(holder) if isinstance(o, shapes.Shape)
    ]
    if not (outlines and hero.rect):
        return
    hurt, beyond, is_lopsided = shapes.extent(outlines), [0.0, 0.0], False
    for axis, key in enumerate(("hurt_width", "hurt_height")):
        size, middle = hero.rect[axis + 2], hero.rect[axis] + hero.rect[axis + 2] / 2
        covering = 2 * max(middle - hurt[axis], hurt[axis] + hurt[axis + 2] - middle)
        if covering < size - 1e-3:
            behaviour.found.put(**{key: covering})
        beyond[axis] = max(covering - size, 0.0) / 2
        is_lopsided |= min(covering, size) - hurt[axis + 2] > CLOSE_PIXELS
    if is_lopsided:
        yield Assumption("hazards", "helpful", "The player's hurtbox is off centre, and not here.")
    harms = tuple(box for box in terrain.boxes if box.kind in HARMFUL)
    if max(beyond) > CLOSE_PIXELS and harms:
        dx, dy = beyond
        grown = tuple(
            box._replace(rect=(x - dx, y - dy, width + 2 * dx, height + 2 * dy))
            for box in harms
            for x, y, width, height in [box.rect]
        )
        what = f"The player's hurtbox reaches {max(beyond):.0f} px beyond its body, and not here."
        reading = Reading("hazards are as much larger", grown, harms)
        yield Assumption("hazards", "bounded", what, "", tuple(b.sweep for b in harms), (reading,))


def _places(terrain: Terrain, *, hurts: bool) -> Iterator[Rect]:
    """Of the things that only hurt, or else of those that kill."""

    def fits(marks: Marks) -> bool:
        return terrain.rules[marks].role in HARMFUL and (HURTS in marks.own.properties) == hurts

    if source_map := terrain.source_map:
        yield from filter(None, (grid.extent(fits) for grid in source_map.grids))
        yield from (e.bounds(terrain.tile_size) for e in source_map.objects if fits(e.marks))
