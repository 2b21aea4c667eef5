"""The numbers and statements in GDScript and C# files. They are read as text, and never run."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from platform_env.errors import located
from platform_env.levels import limits
from platform_env.levels.formats.godot.parsing.resources import Link, Project, Resource, opening

MAX_BASES = 16
MAX_LINE = 400  # characters; the rest of a longer statement is not looked at
MAX_DERIVATIONS = 12  # of numbers from other numbers

STRING_OR_COMMENT = {
    ".gd": re.compile(r'""".*?(?:"""|\Z)|("[^"\n]*+"|\'[^\'\n]*+\')|#[^\n]*+', re.DOTALL),
    ".cs": re.compile(r'("[^"\n]*+")|//[^\n]*+|/\*.*?(?:\*/|\Z)', re.DOTALL),
}
GDSCRIPT_FIELD = re.compile(
    r"(?P<marks>(?:@\w++(?:\(.*\))?\s*+)*+(?:static )?(?:const|var))\s++(?P<name>\w++)"
    r"\s*+(?::[^=:]*+)?(?:=(?P<value>[^:]*+))?"
)
CSHARP_FIELD = re.compile(
    r"(?P<marks>(?:\[.*\]\s*+)?(?:(?:public|private|protected|internal|static|readonly|const) )++)"
    r"(?:float|double|int|bool) (?P<name>\w++)\s*+(?:\{[^}]*+\}\s*+)?(?:=>?(?P<value>.*))?$"
)
FUNCTION = re.compile(r"(?:func|(?:public|private|protected) [\w ]*?) ?(\w++) ?\(")
EXTENDS = re.compile(r'^(?:class_name \w++ )?extends (?:"([^"\n]++)"|(\w++))', re.MULTILINE)
DEFAULT_GRAVITY = re.compile(
    r"ProjectSettings\.\w++\([^()]*default_gravity.\)(\.As\w++\(\))?|\b(get_g|GetG)ravity\(\)(\.[yY])?"
)
PROJECT_GRAVITY = "project_gravity"  # stands for either of those in a statement
NOISE = re.compile(r"(?<=\d)[fd]\b|\((?:float|double)\)|\bas (?:float|int)\b")
OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "pow": math.pow,
    "abs": abs,
    "absf": abs,
    "float": float,
}


class Statement(NamedTuple):
    text: str
    indent: int
    function: str  # "" outside any


class Field(NamedTuple):
    """A constant or a variable of the script's class."""

    expression: str
    source: str  # the file's name
    is_setting: bool  # a constant or an export, and not state that changes in play
    is_late: bool  # worked out after the scene's overrides are applied


class Source(NamedTuple):
    name: str
    text: str  # with no comments


class Scripts:
    """Finds and reads the scripts of a project."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._sources: dict[Link | Resource, list[Source]] = {}
        self._classes: dict[str, Path] | None = None

    def of(self, owner: Resource) -> list[Source]:
        """The script of a node or resource, then those that it extends. None may be there."""
        script = owner.values.get("script")
        if not isinstance(script, Link | Resource):
            return []
        if script not in self._sources:
            self._sources[script] = list(self._chain(script))
        return self._sources[script]

    def _chain(self, script: Link | Resource) -> Iterator[Source]:
        path, folder, seen = None, Path(), set[Path]()
        if isinstance(script, Resource):
            source = _source("the built-in script", script.text("script/source"))
            yield source
            path = self._base(source, folder)
        elif script.path.endswith(tuple(STRING_OR_COMMENT)):
            path = self._project.find(script)
        while path and path not in seen and len(seen) < MAX_BASES:
            seen.add(path)
            with located(self._project.name_of(path)):
                source = _source(path.name, self._project.text(path))
                yield source
                path = self._base(source, path.parent)

    def _base(self, source: Source, folder: Path) -> Path | None:
        found = EXTENDS.search(source.text)
        if found and found[1]:
            is_placed = folder.is_absolute() or found[1].startswith("res://")
            return self._project.find(Link(found[1], "", folder)) if is_placed else None
        if not found or found[2].endswith(("Body2D", "Area2D", "Node2D", "Node", "Resource")):
            return None
        if self._classes is None:
            heads = ((path, opening(path)) for path in self._project.search(".gd"))
            named = ((re.search(r"\bclass_name (\w+)", head), path) for path, head in heads)
            self._classes = {name[1]: path for name, path in named if name}
        return self._classes.get(found[2])


def _source(name: str, text: str) -> Source:
    limits.SCRIPT_LENGTH.check(len(text))
    pattern = STRING_OR_COMMENT[".cs" if name.endswith(".cs") else ".gd"]
    return Source(name, pattern.sub(lambda found: found[1] or "", text))


class Program:
    """The fields and statements of some scripts, with the values that a scene gives to them."""

    def __init__(self, sources: list[Source], overrides: Mapping[str, Any], gravity: float) -> None:
        self.fields: dict[str, Field] = {}
        self.statements: list[Statement] = []
        self.overrides, self._gravity = overrides, gravity
        self._values: dict[tuple[str, bool], float | None] = {}
        for source in sources:
            for statement in _statements(source.text):
                self._add(statement, source.name)
        for text, indent, function in self.statements:
            name, _, expression = (part.strip() for part in text.partition("="))
            is_startup = function.lower() == "_ready" and indent <= 8  # and in no `if`, mostly
            if is_startup and name in self.fields and not self.value(name):
                self.fields[name] = self.fields[name]._replace(expression=expression, is_late=True)
                self._values.clear()

    def value(self, name: str, *, is_late: bool = True, depth: int = 0) -> float | None:
        """None unless it is a plain number or flag, or arithmetic on those."""
        if name == PROJECT_GRAVITY:
            return self._gravity
        if is_late and name in self.overrides:
            return self.overrides[name]  # type: ignore[no-any-return]
        if (name, is_late) not in self._values and name in self.fields and depth < MAX_DERIVATIONS:
            field = self.fields[name]
            self._values[name, is_late] = None  # for one that is made of itself
            self._values[name, is_late] = _fold(
                field.expression,
                lambda inner: self.value(inner, is_late=field.is_late, depth=depth + 1),
            )
        return self._values.get((name, is_late))

    def fold(self, expression: str, **known: float) -> float | None:
        return _fold(expression, lambda name: known[name] if name in known else self.value(name))

    def names_in(self, expression: str) -> set[str]:
        """The fields that an expression is made of, and those that they are made of."""
        names, waiting = set[str](), [expression]
        while waiting:
            new = {
                name
                for name in re.findall(r"\w+", waiting.pop())
                if name not in names and (name in self.fields or name in self.overrides)
            }
            names |= new
            waiting += [self.fields[name].expression for name in new - self.overrides.keys()]
        return names

    def uses(self, name: str) -> list[str]:
        """The statements that use a field, or a local variable that is made from it."""
        direct = self._mentioning({name})
        made = (re.match(r"(?:var|float) (\w+)", text) for text in direct)
        return direct + self._mentioning({local[1] for local in made if local})

    def _mentioning(self, names: set[str]) -> list[str]:
        texts = (statement.text for statement in self.statements)
        return [text for text in texts if not names.isdisjoint(re.findall(r"\w+", text))]

    def _add(self, statement: Statement, source: str) -> None:
        is_csharp = source.endswith(".cs")
        found = (CSHARP_FIELD if is_csharp else GDSCRIPT_FIELD).match(statement.text)
        if found and (is_csharp or not statement.indent):
            marks = found["marks"].lower()
            is_setting = any(mark in marks for mark in ("const", "export", "readonly"))
            field = Field(found["value"] or "", source, is_setting, "onready" in marks)
            self.fields.setdefault(found["name"], field)
        elif statement.function:
            self.statements.append(statement)


def _statements(text: str) -> Iterator[Statement]:
    """One for each line, or for several where brackets stay open."""
    function, pending, indent = "", "", 0
    for line in text.expandtabs(4).splitlines():
        indent = indent if pending else len(line) - len(line.lstrip())
        pending = " ".join(f"{pending} {line[:MAX_LINE]}".split())
        is_open = pending.count("(") > pending.count(")") or pending.endswith("\\")
        is_mark = re.fullmatch(r"@export|@onready|\[Export\]", pending)
        if (is_open or is_mark) and len(pending) < MAX_LINE:
            pending = pending.removesuffix("\\")
            continue
        whole, pending = DEFAULT_GRAVITY.sub(PROJECT_GRAVITY, pending[:MAX_LINE].rstrip(";")), ""
        if header := FUNCTION.match(whole):
            function = header[1]
        elif whole:
            yield Statement(whole, indent, function)


def _fold(expression: str, value_of: Callable[[str], float | None]) -> float | None:
    """Arithmetic on numbers and names. Python's parser reads it, and nothing is executed."""
    expression = NOISE.sub("", expression).strip()
    if expression in ("true", "false"):
        return expression == "true"

    def fold(node: ast.expr) -> float:
        match node:
            case ast.Constant(int() | float() as number):
                return float(number)
            case ast.Name(name) | ast.Attribute(attr=name):
                return float(value_of(name))  # type: ignore[arg-type]
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)](fold(operand))
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](fold(left), fold(right))
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name), arguments):
                return FUNCTIONS[name.lower()](*map(fold, arguments))
        raise ValueError(expression)

    try:
        with warnings.catch_warnings(action="ignore"):
            number = fold(ast.parse(expression, mode="eval").body)
    except (SyntaxError, ValueError, TypeError, KeyError, ArithmeticError, RecursionError):
        return None
    return number if math.isfinite(number) else None
