"""From C# to our syntax tree: what a player's script needs. Any other expression is unknown."""

import re
from collections.abc import Iterator
from functools import cache

import tree_sitter
import tree_sitter_c_sharp
from tree_sitter import Node

from platform_env.levels.formats.godot.scripts import tree
from platform_env.levels.formats.godot.scripts.gdscript import (
    SPELLINGS,
    WORDS,
    number_of,
    parts_of,
    text_of,
)
from platform_env.levels.formats.godot.scripts.tree import Block, Constant, Expression, Name, Script
from platform_env.levels.formats.godot.scripts.values import UNKNOWN

MODULES = ("Mathf", "Math", "MathF", "GD")  # their functions are built into GDScript
CLASSES = ("Input", "Vector2", "ProjectSettings", "Time", "Engine")
TYPES = {"double": "float", "long": "int", "var": tree.INFERRED}
CASTS = {"as_single": "float", "as_double": "float", "as_int32": "int"}


@cache
def _language() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_c_sharp.language())


def parse(text: str, script: Script) -> Node:
    """Fill the script in from the file's first class, and return tree-sitter's root."""
    root = tree_sitter.Parser(_language()).parse(text.encode()).root_node
    nodes = list(descendants(root))
    if found := next((node for node in nodes if node.type == "class_declaration"), None):
        declaring = (
            n for n in nodes if n.type.endswith(("declarator", "declaration", "parameter"))
        )
        _Reader(script, {text_of(n.child_by_field_name("name")) for n in declaring}).read(found)
    return root


def descendants(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        yield (node := waiting.pop())
        waiting += reversed(node.children)


def _snake(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()


def _type(node: Node | None) -> str:
    return TYPES.get(text_of(node), text_of(node))


class _Reader:
    """Names that the file doesn't declare are the engine's, and get GDScript's spelling."""

    def __init__(self, script: Script, declared: set[str]) -> None:
        self._script, self._declared = script, declared

    def read(self, declaration: Node) -> None:
        script = self._script
        bases = (part for part in parts_of(declaration) if part.type == "base_list")
        script.extends = next((text_of(parts_of(part)[0]) for part in bases), "")
        for node in parts_of(declaration.child_by_field_name("body")):
            get, parts = node.child_by_field_name, parts_of(node)
            name = text_of(get("name"))
            match node.type:
                case "field_declaration":
                    is_shared = not {"const", "static"}.isdisjoint(map(text_of, parts))
                    for variable in self._variables(parts[-1]):
                        script.fields[variable.name] = variable._replace(is_shared=is_shared)
                case "property_declaration":
                    script.fields[name] = self._property(node)
                case "enum_declaration":
                    members = map(parts_of, parts_of(get("body")))
                    script.add_enum(name, [(text_of(m[0]), self._given(m[1:])) for m in members])
                case "method_declaration":
                    is_engines = "override" in map(text_of, parts) and name.startswith("_")
                    script.functions[_snake(name) if is_engines else name] = self._function(node)

    def _given(self, parts: list[Node]) -> Expression | None:
        return self._expression(parts[-1]) if parts else None

    def _variables(self, declaration: Node) -> Iterator[tree.Variable]:
        kind, *declarators = parts_of(declaration)
        for name, *value in map(parts_of, declarators):
            yield tree.Variable(text_of(name), _type(kind), self._given(value))

    def _property(self, node: Node) -> tree.Variable:
        get = node.child_by_field_name
        variable, value = tree.Variable(text_of(get("name")), _type(get("type"))), get("value")
        if value and value.type == "arrow_expression_clause":
            return variable._replace(getter=tree.Function((), self._block(value)))
        bodies = {
            text_of(each.child_by_field_name("name")): self._block(body)
            for each in parts_of(get("accessors"))
            if (body := each.child_by_field_name("body"))
        }
        getter, setter = bodies.get("get"), bodies.get("set")
        return variable._replace(
            value=value and self._expression(value),
            getter=tree.Function((), getter) if getter else None,
            setter=tree.Function((tree.Variable("value"),), setter) if setter else None,
        )

    def _function(self, node: Node) -> tree.Function:
        listed = parts_of(node.child_by_field_name("parameters"))
        names = (text_of(each.child_by_field_name("name")) for each in listed)
        body = self._block(node.child_by_field_name("body"))
        return tree.Function(tuple(map(tree.Variable, names)), body)

    def _block(self, node: Node | None) -> Block:
        return tuple(self._statements(node)) if node else ()

    def _statements(self, node: Node) -> Iterator[tree.Statement]:
        get, parts, line = node.child_by_field_name, parts_of(node), node.start_point[0]
        match node.type:
            case "block" | "expression_statement":
                yield from (statement for part in parts for statement in self._statements(part))
            case "local_declaration_statement":
                yield from self._variables(parts[-1])
            case "assignment_expression":
                target, value = self._expression(get("left")), self._expression(get("right"))
                if operator := text_of(node.children[1])[:-1]:
                    value = tree.Operation(operator, target, value)
                yield tree.Assign(target, value, line)
            case "postfix_unary_expression" | "prefix_unary_expression":
                target, operator = self._expression(parts[0]), "+" if "++" in text_of(node) else "-"
                yield tree.Assign(target, tree.Operation(operator, target, Constant(1)), line)
            case "if_statement":
                branches = self._block(get("consequence")), self._block(get("alternative"))
                yield tree.If(self._expression(get("condition")), *branches, line)
            case "return_statement" | "arrow_expression_clause":
                if parts and parts[0].type == "assignment_expression":
                    yield from self._statements(parts[0])
                else:
                    yield tree.Leave("return", *map(self._expression, parts[:1]))
            case kind if kind.endswith(("statement", "body", "section")):
                # A loop or a switch: any of its statements may run.
                yield from (tree.If(Constant(UNKNOWN), self._block(part)) for part in parts)
            case _:
                yield self._expression(node)

    def _expression(self, node: Node | None) -> Expression:
        if node is None:
            return Constant(UNKNOWN)
        get, parts, text = node.child_by_field_name, parts_of(node), text_of(node)
        match node.type:
            case "identifier" if text in self._declared or text in (*CLASSES, "value"):
                return Name(text)
            case "identifier" | "generic_name":
                return tree.Member(tree.SELF, _snake(text.partition("<")[0]))
            case "this" | "this_expression":
                return tree.SELF
            case "boolean_literal" | "null_literal":
                return Constant(WORDS[text])
            case "integer_literal" | "real_literal":
                return Constant(number_of(text))
            case "string_literal":
                return Constant(text.strip('"'))
            case "parenthesized_expression" | "argument":
                return self._expression(parts[-1] if parts else node.children[-1])
            case "cast_expression" if _type(get("type")) in ("float", "int"):
                return tree.call(_type(get("type")), self._expression(get("value")))
            case "prefix_unary_expression" if text[0] in "!-" and text[1] != "-":
                operand = self._expression(parts[0])
                return tree.call("not", operand) if text[0] == "!" else tree.negative(operand)
            case "binary_expression":
                operator = text_of(node.children[1])
                sides = self._expression(get("left")), self._expression(get("right"))
                return tree.Operation(SPELLINGS.get(operator, operator), *sides)
            case "conditional_expression":
                return tree.Choice(*map(self._expression, parts))
            case "member_access_expression":
                return self._member(node.children[0], text_of(get("name")).partition("<")[0])
            case "invocation_expression":
                function = self._expression(get("function"))
                if isinstance(function, tree.Member) and function.name in CASTS:
                    return tree.call(CASTS[function.name], function.owner)
                return tree.Call(function, tuple(map(self._expression, parts_of(parts[-1]))))
            case "object_creation_expression" if text_of(get("type")) == "Vector2":
                return tree.call("Vector2", *map(self._expression, parts_of(get("arguments"))))
        return Constant(UNKNOWN)

    def _member(self, owner: Node, name: str) -> Expression:
        if text_of(owner) in MODULES:
            return Name(_snake(name))
        if text_of(owner) == "Vector2":
            return tree.Member(Name("Vector2"), name.upper())
        return tree.Member(
            self._expression(owner), name if name in self._declared else _snake(name)
        )
