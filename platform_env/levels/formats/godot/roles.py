"""The roles that a node or a tile may have: by its collision layers, and then by its names."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from platform_env.errors import located
from platform_env.levels.formats.godot import naming
from platform_env.levels.formats.godot.geometry import Transform
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.player import Player
from platform_env.levels.interpret.guessing import PLAIN_ROLES
from platform_env.levels.interpret.selection import Rule
from platform_env.levels.interpret.vocabulary import Meaning
from platform_env.levels.model import Point
from platform_env.levels.source_map import Labels, Marks, Role, SourceMap

BODY_TYPES = ("StaticBody2D", "AnimatableBody2D", "CharacterBody2D", "RigidBody2D")
OBJECT_TYPES = (*BODY_TYPES, "Area2D")
MAX_PARTS = 8  # an instance with more bodies and areas than this is a part of the level
UPRIGHT = 0.7  # of a one-way shape's direction, the least that is downward: about 45°

Meanings = tuple[Meaning, ...]
ENEMY: Meanings = ("enemy",)
HAZARD: Meanings = ("hazard",)
ONE_WAY: Meanings = ("one_way",)
SPECIAL: Meanings = ("leave_out", "ladder", "checkpoint")
GROUND: Meanings = ("platform", "ground", "collision", "one_way")
OF_TILES: Meanings = (*HAZARD, *SPECIAL, "goal")
OF_AREAS: Meanings = (*OF_TILES, *ENEMY, "scenery", "pickup")
# Calls in an area's script that say what it is, where its name doesn't.
SCRIPT_SIGNS: dict[str, tuple[Role, tuple[str, ...]]] = {
    "changes_scene": ("goal", ("change_scene_to", "ChangeSceneTo")),
    "reloads_scene": ("hazard", ("reload_current_scene", "ReloadCurrentScene")),
}


class Contact(NamedTuple):
    """How the player meets a thing, whatever its name."""

    kind: str  # solid, one_way, sideways, touch, none, marker or player
    layer_names: tuple[str, ...] = ()

    @property
    def properties(self) -> tuple[tuple[str, str], ...]:
        return ("collision", self.kind), *(("layer", name) for name in self.layer_names)

    def rule(self, role: Role) -> Rule:
        return Rule(role, f"collision={self.kind}")

    def one_way(self, place: Transform, direction: Point = (0.0, 1.0)) -> "Contact":
        across, down = place.vector(direction)
        kind = "one_way" if down >= UPRIGHT * abs(complex(across, down)) else "sideways"
        return self._replace(kind=kind) if self.kind == "solid" else self


class Roles:
    """Gives things their marks, and keeps for each the roles that it may have, likeliest first."""

    def __init__(self, scene: LoadedScene, player: Player) -> None:
        self._scene, self._player = scene, player
        self._clues: dict[Marks, list[Rule]] = {}
        objects = (node for node in scene.nodes if node.type in OBJECT_TYPES)
        self._parts = Counter(above for node in objects for above in node.lineage())
        # The names of the level and of its large parts, such as LavaCave, say nothing of a thing.
        large = [scene.root, player.node or scene.root, *(each.node for each in scene.tile_layers)]
        self._levels = {above for node in large for above in node.lineage()}

    def guess(self, source_map: SourceMap, settled: Collection[Role]) -> dict[Marks, Rule]:
        """What collides is no guess, so naming a solid thing in a recipe only adds to that."""
        closed = set(settled) - {"solid", "one_way"}
        return {
            marks: next(rule for rule in self._clues[marks] if rule.role not in closed)
            for marks in source_map.marks()
        }

    def likeliest(self, marks: Marks) -> Role:
        return self._clues[marks][0].role

    def is_ground(self, marks: Marks) -> bool:
        return any(rule.role in ("solid", "one_way") for rule in self._clues[marks])

    def whole(self, node: Node) -> Node:
        """What a body or an area is a part of, such as the Slime of Slime/Hitbox."""
        wholes = [
            above
            for above in self._below_levels(node)
            if self._parts[above] <= MAX_PARTS and (above.scenes or above.type in OBJECT_TYPES)
        ]
        return wholes[-1] if wholes else node

    def up_to_whole(self, node: Node) -> list[Node]:
        top = self.whole(node).depth
        return [above for above in node.lineage() if above.depth >= top]

    def contact(self, node: Node) -> Contact:
        with located(f"node {node.path!r}"):
            layer, mask = (int(node.number(f"collision_{key}", 1)) for key in ("layer", "mask"))
        if node.type != "Area2D":
            return self.contact_on(layer)
        is_met = mask & self._player.layers or layer & self._player.senses
        return Contact("touch" if is_met else "none", self._layer_names(layer))

    def contact_on(self, layer: int) -> Contact:
        """With a body or a tile on these collision layers."""
        kind = "touch" if layer & self._player.senses else "none"
        is_solid = layer & self._player.stands_on
        return Contact("solid" if is_solid else kind, self._layer_names(layer))

    def is_enemy(self, node: Node) -> bool:
        return any(self._enemy_clues(node))

    def is_special(self, node: Node) -> bool:
        """Whether it is named as a spring, a conveyor or the like."""
        return any(self._name_clues(node, self.up_to_whole(node), SPECIAL))

    def mark_object(self, node: Node, contact: Contact) -> Marks:
        marks = self._marks(node, contact)
        last = Rule("leave_out", marks.own.names[0])
        self._clues[marks] = [*self._enemy_clues(node), *self._object_clues(node, contact), last]
        return marks

    def mark_place(self, node: Node, kind: str, meanings: Meanings = ()) -> Marks:
        """The player's node, or a marker whose name may have one of these meanings."""
        contact = Contact(kind)
        marks = self._marks(node, contact)
        strongest = list(naming.meanings(self._scene.labels(node)).items())[:1]
        clues = [Rule(PLAIN_ROLES[each], name) for each, name in strongest if each in meanings]
        self._clues[marks] = [contact.rule("spawn")] if kind == "player" else clues
        self._clues[marks].append(contact.rule("empty"))
        return marks

    def mark_left_out(self, what: str) -> Marks:
        marks = Marks(
            "outline", (self._scene.labels(self._scene.root),), Labels((what,)), is_remark=True
        )
        self._clues[marks] = [Rule("leave_out", what)]
        return marks

    def mark_tile(self, plain: Marks, contact: Contact) -> Marks:
        """`plain` has the tile's custom data as its own labels."""
        marks = plain._replace(own=Labels((), (*plain.own.properties, *contact.properties)))
        is_solid = contact.kind in ("solid", "one_way")
        meanings = HAZARD if is_solid else OF_TILES
        clues = [*_clues(plain.own, meanings), *_clues(plain.layers[0], meanings, is_own=False)]
        if contact.kind == "none":
            clues.append(contact.rule("empty"))
        else:
            clues += _layer_clues(contact, meanings)
            clues.append(_ground(contact) if is_solid else Rule("leave_out", marks.value))
        self._clues[marks] = clues
        return marks

    def _enemy_clues(self, node: Node) -> Iterator[Rule]:
        if node.type != "StaticBody2D" and not self._is_named_ground(node):
            yield from self._name_clues(node, self._below_levels(node), ENEMY)
            yield from _layer_clues(self.contact(node), ENEMY)

    def _object_clues(self, node: Node, contact: Contact) -> Iterator[Rule]:
        named, near = self._below_levels(node) or [node], self.up_to_whole(node)
        if contact.kind == "none":
            yield contact.rule("empty")
        elif contact.kind == "touch":
            yield from self._name_clues(node, named, OF_AREAS)
            yield from _layer_clues(contact, (*HAZARD, *SPECIAL))
            yield from (Rule(SCRIPT_SIGNS[sign][0], f"script={sign}") for sign in self._signs(node))
        else:
            yield from self._name_clues(node, named[: len(near) + 1], HAZARD)
            if contact.kind != "sideways" and not self._is_loose(node):
                for above in near:  # an exported one_way, with which a script sets the shape's
                    flags = Labels((), self._scene.labels(above).properties)
                    yield from _clues(flags, ONE_WAY, is_own=above in self._namesakes(node))
                yield _ground(contact)

    def _name_clues(self, thing: Node, nodes: Iterable[Node], meanings: Meanings) -> Iterator[Rule]:
        own = self._namesakes(thing)
        for node in nodes:
            yield from _clues(self._scene.labels(node), meanings, is_own=node in own)

    def _is_loose(self, node: Node) -> bool:
        """Whether a body falls or walks, so that it is no ground."""
        if node.type == "RigidBody2D":
            return not node.flag("freeze")
        walks = node.type == "CharacterBody2D" and node.flag("script")
        return walks and not self._is_named_ground(node)

    def _is_named_ground(self, node: Node) -> bool:
        labels = map(self._scene.labels, self.up_to_whole(node))
        return any(meaning in GROUND for each in labels for meaning in naming.meanings(each))

    def _signs(self, node: Node) -> list[str]:
        text = "".join(source.text for source in self._scene.scripts.of(node)[:1])
        return [sign for sign, (_, calls) in SCRIPT_SIGNS.items() if any(c in text for c in calls)]

    def _layer_names(self, layer: int) -> tuple[str, ...]:
        """Layer 1 is left out: everything is on it until someone moves it."""
        settings = self._scene.project.settings
        bits = (bit for bit in range(1, min(layer.bit_length(), 32)) if layer >> bit & 1)
        names = (settings.text(f"layer_names/2d_physics/layer_{bit + 1}") for bit in bits)
        return tuple(filter(None, names))

    def _below_levels(self, node: Node) -> list[Node]:
        return [above for above in node.lineage() if above not in self._levels]

    def _namesakes(self, node: Node) -> list[Node]:
        """The node, and those above it as far as the first that has a name of its own."""
        if node.parent and naming.is_unnamed(node) and node.parent not in self._levels:
            return [node, *self._namesakes(node.parent)]
        return [node]

    def _marks(self, node: Node, contact: Contact) -> Marks:
        scene, namesakes = self._scene, self._namesakes(node)
        labels = [scene.labels(each) for each in reversed(namesakes)]
        names = [name for each in labels for name in each.names]
        if node.type == "Area2D" and any(each.type in BODY_TYPES for each in namesakes):
            names.insert(0, f"the area of {names[0]}")
        properties = [*(pair for each in labels for pair in each.properties), *contact.properties]
        if contact.kind == "touch":
            properties += [("script", sign) for sign in self._signs(node)]
        own = Labels(tuple(names), tuple(properties), (node.type, f"./{node.path}"))
        return Marks("outline", scene.layers(node.parent or node), own)


def _clues(labels: Labels, meanings: Meanings, *, is_own: bool = True) -> Iterator[Rule]:
    for meaning, selector in naming.meanings(labels).items():
        if meaning in meanings:
            yield Rule(PLAIN_ROLES[meaning], selector, is_own)


def _layer_clues(contact: Contact, meanings: Meanings) -> Iterator[Rule]:
    for name in contact.layer_names:
        yield from (Rule(rule.role, f"layer={name}") for rule in _clues(Labels((name,)), meanings))


def _ground(contact: Contact) -> Rule:
    return contact.rule("one_way" if contact.kind == "one_way" else "solid")
