"""From GDScript to our syntax tree, by way of tree-sitter's."""

import re
from collections import deque
from collections.abc import Iterator
from functools import cache, reduce

import tree_sitter
import tree_sitter_gdscript
from tree_sitter import Node

from platform_env.levels.formats.godot.scripts import tree
from platform_env.levels.formats.godot.scripts.tree import Block, Constant, Expression, Name, Script
from platform_env.levels.formats.godot.scripts.values import UNKNOWN

# Godot's order, from the loosest. The grammar's differs: it reads `not a == b` as `(not a) == b`.
LEVELS = ("as", "or", "and", "not", "in", "< > == != <= >=", "|", "^", "&", "<< >>", "+ -", "* / %")
PRECEDENCE = {
    operator: rank
    for rank, operators in enumerate((*LEVELS, "sign", "**", "is"))
    for operator in operators.split()
}
SPELLINGS = {"&&": "and", "||": "or", "!": "not"}
WORDS = {"true": True, "false": False, "null": None}
SUFFIXED = ("call", "subscript", "attribute")
SUBJECT = Name("the subject of match")


@cache
def _language() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_gdscript.language())


def parse(text: str, script: Script) -> Node:
    """Fill the script in, and return tree-sitter's root."""
    # The grammar would end a block at a comment that is indented less, and Godot doesn't.
    text = re.sub(r"(?m)^[ \t]*+(#.*)?$", "", text)
    root = tree_sitter.Parser(_language()).parse(f"{text}\n".encode()).root_node
    _read_class(root, script)
    return root


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def parts_of(node: Node | None) -> list[Node]:
    return [part for part in node.named_children if not part.is_extra] if node else []


def _read_class(body: Node, script: Script) -> None:
    is_late = False
    for node in parts_of(body):
        get = node.child_by_field_name
        name = text_of(get("name"))
        match node.type:
            case "annotation" | "annotations":
                is_late |= "@onready" in text_of(node)
            case "extends_statement" | "class_name_statement":
                base = node if node.type == "extends_statement" else get("extends")
                script.extends = "".join(map(text_of, parts_of(base))) or script.extends
            case "signal_statement":
                script.signals.add(name)
            case "enum_definition":
                members = map(parts_of, parts_of(get("body")))
                pairs = [(text_of(m[0]), _expression(m[1]) if m[1:] else None) for m in members]
                script.add_enum(name, pairs)
            case "function_definition":
                script.functions[name] = _function(node)
            case "constructor_definition":
                script.functions["_init"] = _function(node)
            case "const_statement" | "variable_statement":
                is_late |= "@onready" in text_of(parts_of(node)[0])
                script.fields[name], is_late = _variable(node)._replace(is_late=is_late), False


def _variable(node: Node) -> tree.Variable:
    get = node.child_by_field_name
    kind, value = get("type"), get("value")
    accessors: dict[str, tree.Function | str] = {
        part.type[:3]: _function(part) if part.type.endswith("body") else text_of(part)
        for part in parts_of(get("setget"))
    }
    return tree.Variable(
        text_of(get("name") or next(iter(parts_of(node)), node)),
        tree.INFERRED if kind and kind.type == "inferred_type" else text_of(kind).partition("[")[0],
        value and _expression(value),
        is_shared=node.type == "const_statement" or get("static") is not None,
        getter=accessors.get("get"),
        setter=accessors.get("set"),
    )


def _function(node: Node) -> tree.Function:
    listed = next((part for part in parts_of(node) if part.type == "parameters"), None)
    returns = text_of(node.child_by_field_name("return_type"))
    return tree.Function(tuple(map(_variable, parts_of(listed))), _body(node), returns)


def _body(node: Node) -> Block:
    parts = parts_of(node.child_by_field_name("body"))
    return tuple(statement for part in parts for statement in _statements(part))


def _statements(node: Node) -> Iterator[tree.Statement]:
    get, parts = node.child_by_field_name, parts_of(node)
    match node.type:
        case "expression_statement":
            yield from _statements(parts[0])
        case "await_expression":
            yield tree.Await(_expression(parts[0]))
        case "variable_statement" | "const_statement":
            yield _variable(node)
        case "assignment" | "augmented_assignment":
            target, value = _expression(get("left")), _expression(get("right"))
            if operator := text_of(node.children[1])[:-1]:
                value = tree.Operation(operator, target, value)
            yield tree.Assign(target, value, node.start_point[0])
        case "if_statement":
            rest: Block = ()
            for clause in reversed([node, *node.children_by_field_name("alternative")]):
                test = clause.child_by_field_name("condition")
                body, line = _body(clause), clause.start_point[0]
                rest = (tree.If(_expression(test), body, rest, line),) if test else body
            yield from rest
        case "match_statement":
            yield tree.Variable(SUBJECT.name, value=_expression(get("value")))
            yield from reduce(_with_case, reversed(parts_of(get("body"))), tuple[tree.Statement]())
        case "while_statement":
            yield tree.While(_expression(get("condition")), _body(node))
        case "for_statement":
            yield tree.For(text_of(get("left")), _expression(get("right")), _body(node))
        case "return_statement" | "break_statement" | "continue_statement":
            yield tree.Leave(node.type.partition("_")[0], *map(_expression, parts[:1]))
        case "pass_statement" | "breakpoint_statement" | "annotation":
            pass
        case _:
            yield _expression(node)


def _with_case(rest: Block, case: Node) -> Block:
    """One case of a `match`, as an `if` with the later cases as its `else`."""
    bound: list[tree.Statement] = []
    test: Expression = Constant(False)
    for pattern in parts_of(case)[:-1]:
        if pattern.type == "pattern_guard":
            test = tree.Operation("and", test, _expression(parts_of(pattern)[0]))
        elif pattern.type == "pattern_binding" or text_of(pattern) == "_":
            bound += [tree.Variable(text_of(name), value=SUBJECT) for name in parts_of(pattern)]
            test = Constant(True)
        else:
            test = tree.Operation("or", test, tree.Operation("==", SUBJECT, _expression(pattern)))
    return *bound, tree.If(test, _body(case), rest, case.start_point[0])


def _expression(node: Node | None) -> Expression:
    if node is None:
        return Constant(UNKNOWN)
    if _is_formula(node):
        return _grouped(deque(_tokens(node)), 0)
    parts = parts_of(node)
    match node.type:
        case "identifier":
            return Name(text_of(node))
        case "true" | "false" | "null":
            return Constant(WORDS[node.type])
        case "integer" | "float":
            return Constant(number_of(text_of(node)))
        case "string" | "string_name" | "node_path":
            return Constant(text_of(node).lstrip("&^r").strip("\"'"))
        case "get_node":
            return tree.call(
                "get_node", Constant(text_of(node).lstrip("$").replace('"', "").strip("'"))
            )
        case "array":
            return tree.call("[]", *map(_expression, parts))
        case "dictionary":
            return tree.call("{}", *(side for pair in parts for side in _pair(pair)))
        case "parenthesized_expression" | "await_expression":
            return _expression(parts[0])
        case "conditional_expression":
            then, condition, otherwise = map(_expression, parts)
            return tree.Choice(condition, then, otherwise)
        case "call" | "subscript" | "attribute":
            return _suffixed(_expression(parts[0]), node)
        case "lambda":
            return _function(node)
    return Constant(UNKNOWN)


def number_of(text: str) -> float:
    digits = text.replace("_", "").lower()[:40]
    if digits.startswith(("0x", "0b")):
        return int(digits, 0)
    return int(digits) if digits.isdigit() else float(digits.rstrip("fdmul"))


def _pair(pair: Node) -> tuple[Expression, Expression]:
    key, value = pair.children[0], pair.children[-1]
    is_bare = text_of(pair.children[1]) == "=" and key.type == "identifier"
    return Constant(text_of(key)) if is_bare else _expression(key), _expression(value)


def _suffixed(first: Expression, node: Node) -> Expression:
    """`first` with the call, the index or the members that follow it in that node."""
    parts = parts_of(node)
    if node.type == "attribute":
        return reduce(_member, parts[1:], first)
    arguments = tuple(map(_expression, parts_of(parts[-1])))
    return tree.Call(first, arguments) if node.type == "call" else tree.Index(first, arguments[0])


def _is_formula(node: Node) -> bool:
    """The grammar reads `a - b.c.d` as `(a - b.c).d`, so such a member is a formula too."""
    while node.type in SUFFIXED:
        node = parts_of(node)[0]
    return node.type in ("binary_operator", "unary_operator")


def _member(owner: Expression, node: Node) -> Expression:
    if node.type == "identifier":
        return tree.Member(owner, text_of(node))
    name, *_, inside = parts_of(node)
    member, arguments = tree.Member(owner, text_of(name)), tuple(map(_expression, parts_of(inside)))
    is_call = node.type == "attribute_call"
    return tree.Call(member, arguments) if is_call else tree.Index(member, arguments[0])


def _tokens(node: Node) -> Iterator[Expression | str]:
    """The operands and operators of a formula, in the order in which they are written."""
    if node.type in SUFFIXED:
        *earlier, last = _tokens(parts_of(node)[0])
        yield from (*earlier, last if isinstance(last, str) else _suffixed(last, node))
        return
    for part in (part for part in node.children if not part.is_extra):
        if _is_formula(part):
            yield from _tokens(part)
        elif part.is_named:
            yield _expression(part)
        else:
            yield from (SPELLINGS.get(word, word) for word in text_of(part).split())


def _grouped(tokens: deque[Expression | str], loosest: int) -> Expression:
    """Precedence climbing."""
    left = tokens.popleft()
    if left == "not":
        left = tree.call("not", _grouped(tokens, PRECEDENCE["not"]))
    elif isinstance(left, str):
        operand = _grouped(tokens, PRECEDENCE["sign"])
        left = {"+": operand, "-": tree.negative(operand)}.get(left, Constant(UNKNOWN))
    while tokens and PRECEDENCE[operator := str(tokens[tokens[0] == "not"])] >= loosest:
        is_negated = tokens[0] == "not" or (operator == "is" and tokens[1] == "not")
        for _ in range(1 + is_negated):  # `not in` and `is not` are two words
            tokens.popleft()
        left = tree.Operation(operator, left, _grouped(tokens, PRECEDENCE[operator] + 1))
        left = tree.call("not", left) if is_negated else left
    return left
