"""What a scene's scripts and animations may do that the level doesn't, as assumptions."""

from collections.abc import Iterator
from typing import NamedTuple

from platform_env.levels.assumptions import Assumption, Bearing, Reading, boxes_at
from platform_env.levels.formats.godot.movement import Movement
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.touching import Effect
from platform_env.levels.formats.godot.tuning.tracing import quoted
from platform_env.levels.interpret.shapes import gap
from platform_env.levels.interpret.terrain import Terrain
from platform_env.levels.source_map import Role

NAMES_SHOWN = 3
FLOORS = ("solid", "one_way")


class Caveat(NamedTuple):
    what: str  # as it is listed among the things left out
    sentence: str = ""  # with none, it is tried as a hazard and as a wall
    bearing: Bearing = "open"
    roams: bool = False  # it may be anywhere
    is_false_floor: bool = False  # so it is tried as absent
    is_shut_exit: bool = False  # and so is this


def of_touch(name: str, role: Role, effect: Effect) -> Caveat | None:
    what = name if role == "leave_out" else f"the script of {name}"
    bearing: Bearing = "bounded" if role == "leave_out" else "open"
    if effect.outcome == "teleports" and role != "hazard":
        return Caveat(what, f"{name} takes the player elsewhere.", bearing)
    if effect.changes and role not in ("goal", "hazard"):
        sentence = f"A touch of {name} moves or switches {_listed(effect.changes)}."
        return Caveat(what, sentence, bearing)
    if effect.changes_moves and role not in ("goal", "hazard", "ladder"):
        return Caveat(what, f"{name} changes how the player moves.", bearing)
    if effect.is_conditional and role == "goal":
        lines = [(guard.script, guard.line) for guard in effect.guards if guard.line >= 0]
        where = f": {quoted(lines)}" if lines else ""
        sentence = f"{name} ends the level only on a condition that we can't meet{where}."
        return Caveat(what, sentence, "tested", is_shut_exit=True)
    if effect.is_conditional and role == "hazard":
        return Caveat(what, f"{name} kills only on a condition, which is taken to hold.", "helpful")
    return None


def of_movement(name: str, role: Role, body: Node, movement: Movement) -> Caveat | None:
    what = f"the {movement.missed or 'movement'} of {name}"
    if role == "hazard" and movement.missed and movement.reach:
        return Caveat(what)
    if movement.missed:
        sentence = f"The {movement.missed} of {name} may move or switch it in a way of its own."
        is_bounded = movement.missed == "animation" and movement.reach
        return Caveat(what, sentence, "bounded" if is_bounded else "open", role == "hazard")
    if role in FLOORS and body.type == "StaticBody2D" and len({p[1] for p in movement.track}) > 1:
        sentence = f"{name} is a StaticBody2D, which in Godot slides from under its rider."
        return Caveat(what, sentence, is_false_floor=True)
    return None


def assumptions(caveats: dict[str, Caveat], terrain: Terrain) -> Iterator[Assumption]:
    """For those that a recipe has not settled."""
    for caveat in (caveat for caveat in caveats.values() if caveat.sentence):
        if not (rects := tuple(rect for what, rect in terrain.ignored if what == caveat.what)):
            continue
        corners = {rect[:2] for rect in rects}
        floors = tuple(box for box in terrain.boxes if box.track and box.rect[:2] in corners)
        readings = [Reading("it is no floor", removed=floors)] * caveat.is_false_floor
        if caveat.is_shut_exit:
            goals = (box for box in terrain.boxes if box.kind == "goal")
            shut = tuple(box for box in goals if any(gap(box.rect, r) <= 0 for r in rects))
            readings.append(Reading("it never opens", removed=shut))
        if caveat.bearing == "bounded":
            readings.append(Reading("the player must keep off it", boxes_at("hazard", rects)))
        yield Assumption(
            "exit" if caveat.is_shut_exit else "scripts",
            caveat.bearing,
            caveat.sentence,
            rects=rects,
            readings=tuple(readings),
            subject=caveat.what,
            roams=caveat.roams or caveat.is_false_floor,
        )


def _listed(nodes: tuple[Node, ...]) -> str:
    names = list(dict.fromkeys(node.path for node in nodes))
    return ", ".join(names[:NAMES_SHOWN]) + " and more" * (len(names) > NAMES_SHOWN)
