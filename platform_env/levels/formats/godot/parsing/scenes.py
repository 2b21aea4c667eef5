"""A scene's tree of nodes, with the scenes that it instances or inherits filled in."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from platform_env.errors import InputError, located
from platform_env.levels import limits
from platform_env.levels.formats.godot.parsing.resources import Link, Project, Resource
from platform_env.levels.formats.godot.parsing.syntax import Call, Section

MODEL_SUFFIXES = (".glb", ".gltf", ".blend", ".fbx", ".dae")  # 3D, and so only scenery


@dataclass(eq=False, repr=False)
class Node(Resource):
    name: str = ""
    groups: tuple[str, ...] = ()
    files: tuple[Path, ...] = ()  # the scene that it is the root of, and those that this inherits
    parent: "Node | None" = None
    children: dict[str, "Node"] = field(default_factory=dict)
    depth: int = 0
    ids: tuple[float, ...] = ()  # its `unique_id` in each scene that has it
    node_paths: tuple[str, ...] = ()  # the exported variables that hold nodes
    # Of the scenes that it is the root of: a signal, from, to, the method, and further arguments.
    connections: tuple[tuple[Any, ...], ...] = ()

    @property
    def scenes(self) -> tuple[str, ...]:
        return tuple(path.stem for path in self.files)

    @cached_property
    def path(self) -> str:
        """From the scene's root, as the editor shows it."""
        return "/".join(reversed([node.name for node in self.lineage()][:-1])) or self.name

    def lineage(self) -> Iterator["Node"]:
        """This node, its parent, and so on up to the root."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def walk(self) -> Iterator["Node"]:
        """Parents first. Children that are added to a node as it is visited are visited too."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting += reversed(node.children.values())

    def find(self, path: str) -> "Node | None":
        node: Node | None = self
        for name in path.split("/"):
            if node is None or name in ("", "."):
                continue
            if name.startswith(
                "%"
            ):  # a name that is unique in its scene, or in that which holds it
                owners = [above for above in node.lineage() if above.scenes or not above.parent]
                known = (each._unique_nodes for each in owners[: 1 + (owners[0] is node)])
                node = next((nodes[name[1:]] for nodes in known if name[1:] in nodes), None)
            else:
                node = node.parent if name == ".." else node.children.get(name)
        return node

    def adopt(self, child: "Node") -> None:
        self.children[self.place_for(child)] = child

    def place_for(self, child: "Node") -> str:
        """Make this its parent, and return a name under which it can go in `children`."""
        while child.name in self.children:
            child.name += f"@{len(self.children)}"
        child.parent = self
        for node in child.walk():
            node.depth = node.parent.depth + 1 if node.parent else 0
            limits.SCENE_NESTING.check(node.depth)
        return child.name

    def with_id(self, unique_id: float) -> "Node | None":
        return next(
            (node for node in self.walk() if node is not self and unique_id in node.ids), None
        )

    @cached_property
    def _unique_nodes(self) -> dict[str, "Node"]:
        nodes = reversed(list(self.walk()))
        return {node.name: node for node in nodes if node.flag("unique_name_in_owner")}


class Scenes:
    """Builds each scene of a project once, and hands out copies."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.notes: list[str] = []
        self._built: dict[Path, Node] = {}
        self._building: list[Path] = []
        self._count = 0

    def build(self, path: Path) -> Node:
        if path in self._building:
            circle = [*self._building[self._building.index(path) :], path]
            raise instances_itself([self.project.name_of(each) for each in circle])
        limits.SCENE_NESTING.check(len(self._building) + 1)
        if path not in self._built:
            self._building.append(path)
            try:
                self._built[path] = self._tree(self.project.sections(path, "scene"), path)
            finally:
                self._building.pop()
        return self._built[path]

    def instance(self, link: Any) -> Node:
        if not isinstance(link, Link):
            raise InputError("a scene is built into this one. Save it as a file of its own.")
        if link.path.lower().endswith(MODEL_SUFFIXES):
            return Node("Node3D")
        path = self.project.require(link, "scene")
        with located(link.path):
            return self._copy(self.build(path))

    def _tree(self, sections: list[Section], path: Path) -> Node:
        entries = [section for section in sections if section.tag == "node"]
        self._count_nodes(len(entries))
        if not entries:
            raise InputError("the scene has no nodes.")
        root = self._node(entries[0], None) or Node("Node")
        root.files = (path, *root.files)
        for entry in entries[1:]:
            # Godot drops the changes to a node that its scene no longer has, and so do we.
            if parent := _parent(root, Resource("", entry.header)):
                self._node(entry, parent)
        headers = (Resource("", each.header) for each in sections if each.tag == "connection")
        root.connections += tuple(
            (*map(header.text, ("signal", "from", "to", "method")), *header.items("binds"))
            for header in headers
        )
        return root

    def _node(self, entry: Section, parent: Node | None) -> Node | None:
        """Add the node that a section describes, or change one that an instance brought."""
        header = Resource("", entry.header)
        name = header.text("name")
        if "instance_placeholder" in header.values:
            self.notes.append(f"{name} is a placeholder that a script loads, so it is left out.")
        if "instance" in header.values:
            node: Node | None = self.instance(header.values["instance"])
        elif "type" in header.values:
            node = Node(header.text("type"))
        else:
            node = parent and (parent.children.get(name) or _renamed(parent, header))
        if node is None:
            return None
        node.groups += tuple(map(str, header.items("groups")))
        node.ids += (header.number("unique_id"),) * ("unique_id" in header.values)
        if isinstance(listed := header.values.get("node_paths"), Call):
            node.node_paths += tuple(map(str, listed.arguments))
        node.values = node.values | entry.values  # copies share the old dictionary
        if node.parent is None:
            node.name = name
            if parent:
                parent.adopt(node)
        return node

    def _copy(self, original: Node, parent: Node | None = None) -> Node:
        self._count_nodes(1)
        node = replace(original, parent=parent)
        node.children = {name: self._copy(each, node) for name, each in original.children.items()}
        return node

    def _count_nodes(self, count: int) -> None:
        self._count += count
        limits.NODES.check(self._count)


def _parent(root: Node, header: Resource) -> Node | None:
    """Since 4.6, Godot finds one that has been renamed by the ids on the way to it."""
    found = root.find(header.text("parent"))
    if found is None and "parent_id_path" in header.values:
        found = root
        for unique_id in header.numbers("parent_id_path").tolist():
            found = found and found.with_id(unique_id)
    return found


def _renamed(parent: Node, header: Resource) -> Node | None:
    return parent.with_id(header.number("unique_id")) if "unique_id" in header.values else None


def instances_itself(names: list[str]) -> InputError:
    return InputError(f"the scene instances itself: {' > '.join(names)}. Remove that instance.")
