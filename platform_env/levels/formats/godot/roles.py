"""The marks of a node or a tile, by which its role is guessed: its names, and how it is met."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import NamedTuple

from platform_env.errors import located
from platform_env.levels.formats.godot import naming
from platform_env.levels.formats.godot.geometry import Transform
from platform_env.levels.formats.godot.loaded import LoadedScene
from platform_env.levels.formats.godot.parsing.scenes import Node
from platform_env.levels.formats.godot.player import Player
from platform_env.levels.interpret import guessing, vocabulary
from platform_env.levels.interpret.vocabulary import Meaning
from platform_env.levels.model import Point
from platform_env.levels.source_map import Labels, Marks, Role, Trait

BODY_TYPES = ("StaticBody2D", "AnimatableBody2D", "CharacterBody2D", "RigidBody2D")
OBJECT_TYPES = (*BODY_TYPES, "Area2D")
SWITCHES = ("monitoring", "monitorable")
MAX_PARTS = 8  # an instance with more bodies and areas than this is a part of the level
UPRIGHT = 0.7  # of a one-way shape's direction, the least that is downward: about 45°
GROUND: tuple[Meaning, ...] = ("platform", "ground", "collision", "one_way")
SPECIAL: tuple[Meaning, ...] = ("leave_out", "ladder", "checkpoint")
HURTS = ("script", "hurts")  # the property of a thing that takes only some health
# Further selectors for the outcomes of a touch.
ALIASES = {"wins": ("script=changes_scene",), "kills": ("script=reloads_scene",)}


class Contact(NamedTuple):
    """How the player meets a thing, whatever its name."""

    kind: str  # solid, one_way, sideways, touch, none, marker or player
    layer_names: tuple[str, ...] = ()
    harms: tuple[str, ...] = ()  # of a tile, by the player's script: kills, and perhaps only hurts

    @property
    def properties(self) -> tuple[tuple[str, str], ...]:
        layers = (("layer", name) for name in self.layer_names)
        return ("collision", self.kind), *layers, *(("script", harm) for harm in self.harms)

    @property
    def traits(self) -> set[Trait]:
        if self.kind in ("solid", "one_way", "sideways"):
            return {"body"} if self.kind == "sideways" else {"body", "ground"}
        return {"area"} if self.kind == "touch" else {"apart"}

    def one_way(self, place: Transform, direction: Point = (0.0, 1.0)) -> "Contact":
        across, down = place.vector(direction)
        kind = "one_way" if down >= UPRIGHT * abs(complex(across, down)) else "sideways"
        return self._replace(kind=kind) if self.kind == "solid" else self


def likeliest(marks: Marks) -> Role:
    return next(iter(guessing.likely_roles(marks)), "leave_out")


def is_ground(marks: Marks) -> bool:
    return "ground" in marks.traits


class Marker:
    """Gives the things of a scene their marks."""

    def __init__(self, scene: LoadedScene, player: Player) -> None:
        self._scene, self._player = scene, player
        self.outcomes: dict[Node, str] = {}  # of a touch, where its scripts were traced
        self.hurting = set[Node]()  # a touch of these leaves the player alive
        world = scene.world
        scripts = {
            world.script_of(n) for n in world.scripted([scene.root, *world.autoloads.values()])
        }
        # Any script may arm an area that starts off.
        self._switches = {key for key in SWITCHES for s in scripts if s and s.mentions(key)}
        objects = [node for node in scene.nodes if node.type in OBJECT_TYPES]
        self._parts = Counter(above for node in objects for above in node.lineage())
        # The names of the level and of its large parts, such as LavaCave, say nothing of a thing.
        large = [scene.root, player.node or scene.root, *(each.node for each in scene.tile_layers)]
        self._levels = {above for node in large for above in node.lineage()}

    def enable_shapes(self, is_switched: Callable[[Node], object]) -> None:
        """An exit with disabled shapes, or a thing that a script switches on, is read as on."""
        for node in self._scene.nodes:
            if node.type not in OBJECT_TYPES or self._scene.holders(node):
                continue
            names = (n for each in self.up_to_whole(node) for n in self._scene.labels(each).names)
            is_door = "door" in map(vocabulary.suggestion, names)
            is_exit = node.type == "Area2D" and (is_door or self.is_named(node, ("goal",)))
            if is_exit or any(map(is_switched, node.children.values())):
                for holder in (each for each in node.children.values() if each.flag("disabled")):
                    self._scene.world.state.put(holder, "disabled", True)
                    holder.values = holder.values | {"disabled": False}

    def wholes(self) -> dict[Node, list[Node]]:
        """The bodies and areas of each thing but the player, its main one first."""
        own = set(self._player.node.walk()) if self._player.node else set()
        found: dict[Node, list[Node]] = defaultdict(list)
        for node in self._scene.nodes:
            if node.type in OBJECT_TYPES and node not in own and self._scene.holders(node):
                found[self.whole(node)].append(node)
        return {w: sorted(parts, key=lambda n: n.type == "Area2D") for w, parts in found.items()}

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
        looks, shows = (node.flag(key, True) or key in self._switches for key in SWITCHES)
        is_seen = shows and layer & self._player.senses
        is_met = is_seen or (looks and mask & self._player.layers)
        return Contact("touch" if is_met else "none", self._layer_names(layer))

    def contact_on(self, layer: int) -> Contact:
        """With a body or a tile on these collision layers."""
        kind = "touch" if layer & self._player.senses else "none"
        is_solid = layer & self._player.stands_on
        return Contact("solid" if is_solid else kind, self._layer_names(layer))

    def role(self, node: Node) -> Role:
        return likeliest(self.mark_object(node, self.contact(node)))

    def is_named(self, node: Node, meanings: tuple[Meaning, ...]) -> bool:
        labels = map(self._scene.labels, self.up_to_whole(node))
        return any(m in meanings for each in labels for m in vocabulary.meanings(each, moves=True))

    def mark_object(self, node: Node, contact: Contact) -> Marks:
        traits, is_named_ground = contact.traits, self.is_named(node, GROUND)
        if node.type != "StaticBody2D" and not is_named_ground:
            traits.add("lively")
        walks = node.type == "CharacterBody2D" and node.flag("script") and not is_named_ground
        if walks or (node.type == "RigidBody2D" and not node.flag("freeze")):
            traits.discard("ground")
        above = self._below_levels(node)[len(self._namesakes(node)) :]
        if "body" in traits and "lively" not in traits:  # ground goes by no distant name
            above = [each for each in above if each.depth >= self.whole(node).depth - 1]
        marks = self._marks(node, contact)
        return marks._replace(traits=frozenset(traits), kin=tuple(map(self._scene.labels, above)))

    def mark_place(self, node: Node, kind: str, *traits: Trait) -> Marks:
        """The player's node, or a marker."""
        return self._marks(node, Contact(kind))._replace(traits=frozenset({"apart", *traits}))

    def mark_remark(self, what: str) -> Marks:
        layers = (self._scene.labels(self._scene.root),)
        return Marks("outline", layers, Labels((what,)), is_remark=True, traits=frozenset())

    def mark_deadly(self, name: str, *, only_hurts: bool = False) -> Marks:
        """Of what a script makes deadly, and the scene has no node for."""
        own = Labels((name,), (("script", "kills"), *[HURTS] * only_hurts))
        return Marks(
            "outline", (self._scene.labels(self._scene.root),), own, traits=frozenset({"area"})
        )

    def mark_tile(self, plain: Marks, contact: Contact) -> Marks:
        """`plain` has the tile's custom data as its own labels."""
        own = naming.telling(Labels((), (*plain.own.properties, *contact.properties)))
        traits = contact.traits
        traits.discard("area")
        traits.add("tile")
        if "body" not in traits:
            traits.add("open tile")
        return plain._replace(own=own, kin=plain.layers[:1], traits=frozenset(traits))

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
        aliases = [
            *(alias for each in labels for alias in each.aliases),
            node.type,
            f"./{node.path}",
        ]
        if outcome := self.outcomes.get(node):
            properties.append(("script", outcome))
            aliases += ALIASES.get(outcome, ())
        properties += [HURTS] * (node in self.hurting)
        own = Labels(tuple(names), tuple(properties), tuple(aliases))
        return Marks("outline", scene.layers(node.parent or node), own)
