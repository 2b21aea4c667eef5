"""The syntax tree that GDScript and C# are both read into. Few forms keep tracing short."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias


class Constant(NamedTuple):
    value: Any


class Name(NamedTuple):
    name: str


class Member(NamedTuple):
    owner: "Expression"
    name: str


class Index(NamedTuple):
    owner: "Expression"
    key: "Expression"


class Call(NamedTuple):
    function: "Expression"
    arguments: "tuple[Expression, ...]" = ()


class Operation(NamedTuple):
    operator: str
    left: "Expression"
    right: "Expression"


class Choice(NamedTuple):
    condition: "Expression"
    then: "Expression"
    otherwise: "Expression"


class Variable(NamedTuple):
    """A parameter, a local variable, or a field of a script."""

    name: str
    type: str = ""  # INFERRED if it takes its first value's
    value: "Expression | None" = None
    is_late: bool = False  # @onready
    is_shared: bool = False  # a constant, or static
    getter: "Function | str | None" = None
    setter: "Function | str | None" = None


class Function(NamedTuple):
    parameters: tuple[Variable, ...]
    body: "Block"
    returns: str = ""


class Assign(NamedTuple):
    target: "Expression"
    value: "Expression"
    line: int


class If(NamedTuple):
    condition: "Expression"
    then: "Block"
    otherwise: "Block" = ()
    line: int = -1  # if it is written as one


class While(NamedTuple):
    condition: "Expression"
    body: "Block"


class For(NamedTuple):
    name: str
    items: "Expression"
    body: "Block"


class Leave(NamedTuple):
    how: str  # return, break or continue
    value: "Expression" = Constant(None)


class Await(NamedTuple):
    signal: "Expression"


Expression: TypeAlias = Constant | Name | Member | Index | Call | Operation | Choice | Function
Statement: TypeAlias = Expression | Variable | Assign | If | While | For | Leave | Await
Block: TypeAlias = tuple[Statement, ...]

INFERRED = ":="
SELF = Name("self")


@dataclass(eq=False)
class Script:
    name: str  # its file's, for messages
    lines: list[str] = field(default_factory=list)
    path: Path | None = None
    extends: str = ""  # a class or a path
    base: "Script | None" = None
    fields: dict[str, Variable] = field(default_factory=dict)
    functions: dict[str, Function] = field(default_factory=dict)
    signals: set[str] = field(default_factory=set)
    fault: str = ""  # why it can't be traced in full

    def lineage(self) -> Iterator["Script"]:
        script: Script | None = self
        while script:
            yield script
            script = script.base

    def mentions(self, word: str) -> bool:
        return any(word in line for script in self.lineage() for line in script.lines)

    def add_enum(self, name: str, members: list[tuple[str, Expression | None]]) -> None:
        """A named one is a dictionary. The members of one with no name are constants."""
        pairs: list[Expression] = []
        start: Expression = Constant(0)
        count = 0
        for member, given in members:
            start, count = (given, 0) if given else (start, count)
            value = Operation("+", start, Constant(count))
            pairs += [Constant(member), value]
            count += 1
            if not name:
                self.fields[member] = Variable(member, value=value, is_shared=True)
        if name:
            self.fields[name] = Variable(name, value=call("{}", *pairs), is_shared=True)


def call(name: str, *arguments: Expression) -> Call:
    """Of a built-in function. `[]` makes an array, `{}` a dictionary, and `not` negates."""
    return Call(Name(name), arguments)


def negative(value: Expression) -> Operation:
    return Operation("*", value, Constant(-1))


def walk(part: Any) -> Iterator[Any]:
    """A statement or an expression, and all that are inside it."""
    waiting = [part]
    while waiting:
        yield (part := waiting.pop())
        if isinstance(part, tuple) and not isinstance(part, Constant):
            waiting += reversed(part)
