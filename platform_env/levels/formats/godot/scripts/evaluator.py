"""Following a script's statements, with values that may be unknown.

Where a condition is unknown we take its likelier branch, after trying and undoing the other.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from platform_env.levels.formats.godot.parsing.resources import Resource
from platform_env.levels.formats.godot.scripts import tree, values
from platform_env.levels.formats.godot.scripts.state import ABSENT, Guard, State
from platform_env.levels.formats.godot.scripts.tree import Block, Script
from platform_env.levels.formats.godot.scripts.values import UNKNOWN, Vector, attempt, is_known

MAX_STEPS = 1_500_000  # statements, for one level
MAX_DEPTH = 24  # of calls
MAX_TURNS = 5000  # of one loop
UNSURE_TURNS = 16  # of one that may not run at all, which are enough to show what it does


class TooLongError(Exception):
    """The scripts take more steps than we allow."""


@dataclass
class Frame:
    owner: Any  # `self`: a node, a resource, or in a static function the script
    script: Script
    name: str = ""  # the function's
    locals: dict[str, Any] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    other_results: list[Any] = field(default_factory=list)  # of branches that weren't taken


class Signal(NamedTuple):
    owner: Any
    name: str


class Method(NamedTuple):
    owner: Any
    name: str
    bound: tuple[Any, ...] = ()


class Closure(NamedTuple):
    function: tree.Function
    frame: Frame
    bound: tuple[Any, ...] = ()
    ends: Signal | None = None  # of the rest of a function that waits: emitted once that is done


class Exit(NamedTuple):
    how: str  # return, break, continue or await
    value: Any = None
    rest: Block = ()  # what is left to do after an await
    guard: Guard | None = None  # by which an `if` would pass it by, if we are to look there too


class Evaluator(ABC):
    """The language. A subclass supplies the engine."""

    def __init__(self) -> None:
        self.state, self.steps_left = State(), MAX_STEPS
        self._tries_all_branches = False
        self.ran = set[tuple[Script, int]]()  # the lines of the assignments that were surely made
        self.met = set[tuple[Script, int, bool]]()  # as a Guard, each that a run has surely met
        self.line: tuple[Script, int] | None = None  # of the latest
        self.unfinished: dict[Script, None] = {}  # those that ran out of steps
        self._callers: list[Any] = []
        self._accessing = set[tuple[Any, str]]()
        self._evaluators: dict[type, Callable[[Any, Frame], Any]] = {
            tree.Constant: lambda node, _: node.value,
            tree.Name: self._name,
            tree.Member: lambda node, frame: self.get(self.value(node.owner, frame), node.name),
            tree.Index: self._index,
            tree.Call: self._call,
            tree.Operation: self._operation,
            tree.Choice: self._choice,
            tree.Function: lambda node, frame: Closure(node, _copy(frame)),
        }
        self._performers: dict[type, Callable[[Any, Frame], Exit | None]] = {
            tree.Variable: self._declare,
            tree.Assign: self._assignment,
            tree.If: self._if,
            tree.While: self._while,
            tree.For: self._for,
            tree.Leave: lambda node, frame: Exit(node.how, self.value(node.value, frame)),
            tree.Await: lambda node, frame: Exit("await", self.value(node.signal, frame)),
        }

    @abstractmethod
    def script_of(self, owner: Any) -> Script | None: ...

    @abstractmethod
    def global_value(self, name: str) -> Any:
        """An autoload or a class, or else ABSENT."""

    @abstractmethod
    def engine_get(self, owner: Any, name: str) -> Any: ...

    @abstractmethod
    def engine_set(self, owner: Any, name: str, value: Any) -> None: ...

    @abstractmethod
    def engine_call(self, owner: Any, name: str, arguments: Sequence[Any]) -> Any: ...

    @abstractmethod
    def is_instance(self, value: Any, kind: Any) -> Any: ...

    @abstractmethod
    def resume_after(self, awaited: Any, rest: Closure) -> None: ...

    @contextmanager
    def trying_all_branches(self) -> Iterator[None]:
        """So that what the scripts might do shows too, as unsure events."""
        before, self._tries_all_branches = self._tries_all_branches, True
        try:
            yield
        finally:
            self._tries_all_branches = before

    # Objects

    @property
    def caller(self) -> Any:
        """The object whose function is running."""
        return self._callers[-1] if self._callers else None

    def get(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Vector):
            return getattr(owner, name) if name in ("x", "y") else UNKNOWN
        if isinstance(owner, dict):
            return owner.get(name, UNKNOWN)
        for script in self._lineage(owner):
            if variable := script.fields.get(name):
                return self._field(owner, script, variable)
            if name in script.functions:
                return Method(owner, name)
            if name in script.signals:
                return Signal(owner, name)
        return self.engine_get(owner, name)

    def set(self, owner: Any, name: str, value: Any) -> None:
        for script in self._lineage(owner):
            if variable := script.fields.get(name):
                holder = script if variable.is_shared else owner
                old = self.state.values.get((holder, name))
                is_inferred = variable.type == tree.INFERRED
                value = values.as_type(value, values.type_of(old) if is_inferred else variable.type)
                if self._access(owner, script, name, variable.setter, value) is ABSENT:
                    self.write(holder, name, value, old)
                return
        self.engine_set(owner, name, value)

    def write(self, owner: Any, name: str, value: Any, old: Any) -> None:
        self.state.put(owner, name, value)
        if isinstance(value, list | dict) or value != old:
            self.state.note("write", owner, name, (old, value, self.line))

    def call(self, owner: Any, name: str, *arguments: Any, above: Script | None = None) -> Any:
        """A method. With `above`, the one that this script inherits."""
        if type(owner) in values.METHODS:
            return self._call_on_value(owner, name, arguments)
        if isinstance(owner, Method | Closure) and name in ("call", "bind"):
            is_call = name == "call"
            return self.invoke(owner, *arguments) if is_call else owner._replace(bound=arguments)
        self.state.note("call", owner, name, arguments)
        for script in self._lineage(above.base if above else owner):
            if function := script.functions.get(name):
                return self._run_function(function, Frame(owner, script, name), arguments)
        return self.engine_call(owner, name, arguments)

    def invoke(self, callee: Any, *arguments: Any) -> Any:
        if isinstance(callee, Method):
            return self.call(callee.owner, callee.name, *arguments, *callee.bound)
        if not isinstance(callee, Closure):
            return UNKNOWN
        frame, given = _copy(callee.frame), (*arguments, *callee.bound)
        return self._run_function(callee.function, frame, given, callee.ends)

    def defines(self, owner: Any, name: str) -> bool:
        return any(name in script.functions for script in self._lineage(owner))

    def first_value(self, variable: tree.Variable, frame: Frame) -> Any:
        if variable.value is not None:
            return values.as_type(self.value(variable.value, frame), variable.type)
        if variable.type in values.EMPTY_VALUES:
            return values.EMPTY_VALUES[variable.type]()
        is_enum = any(variable.type in script.fields for script in frame.script.lineage())
        return 0 if is_enum or "." in variable.type else None

    def _lineage(self, owner: Any) -> Sequence[Script]:
        script = owner if isinstance(owner, Script) else self.script_of(owner)
        return () if script is None else tuple(script.lineage()) if script.base else (script,)

    def _field(self, owner: Any, script: Script, variable: tree.Variable) -> Any:
        name, holder = variable.name, script if variable.is_shared else owner
        if (found := self._access(owner, script, name, variable.getter)) is not ABSENT:
            return found
        if variable.is_shared and (holder, name) not in self.state.values:
            self.state.put(holder, name, UNKNOWN)  # for one that is made of itself
            self.state.put(holder, name, self.first_value(variable, Frame(script, script)))
        return self.state.values.get((holder, name), UNKNOWN)

    def _access(self, owner: Any, script: Script, name: str, accessor: Any, *arguments: Any) -> Any:
        """Through a getter or a setter. ABSENT if there is none, or we are inside it."""
        if accessor is None or (owner, name) in self._accessing:
            return ABSENT
        self._accessing.add((owner, name))
        try:
            if isinstance(accessor, str):
                return self.call(owner, accessor, *arguments)
            return self._run_function(accessor, Frame(owner, script), arguments)
        finally:
            self._accessing.discard((owner, name))

    def _call_on_value(self, owner: Any, name: str, arguments: Sequence[Any]) -> Any:
        if isinstance(owner, list) and name in values.ARRAY_EDITS:
            self.state.save(owner)
            self.state.note("edit", owner, name)
            return attempt(values.ARRAY_EDITS[name], owner, *arguments)
        if isinstance(owner, dict) and name in ("erase", "clear"):
            for key in arguments or list(owner):
                attempt(self.state.change, owner, key, ABSENT)
            self.state.note("edit", owner, name)
        method = values.METHODS[type(owner)].get(name)
        return attempt(method, owner, *arguments) if method else UNKNOWN

    # Statements

    def _run_function(
        self,
        function: tree.Function,
        frame: Frame,
        arguments: Sequence[Any],
        ends: Signal | None = None,
    ) -> Any:
        if len(self._callers) >= MAX_DEPTH:
            return UNKNOWN
        self._callers.append(frame.owner)
        try:
            for index, parameter in enumerate(function.parameters):
                is_given = index < len(arguments)
                given = (
                    parameter._replace(value=tree.Constant(arguments[index])) if is_given else None
                )
                self._declare(given or parameter, frame)
            end = self._run(function.body, frame, is_scope=False) or Exit("return")
        except (TooLongError, RecursionError):
            if len(self._callers) > 1:
                raise
            self.unfinished[frame.script] = None
            return UNKNOWN
        finally:
            self._callers.pop()
        if end.how == "await":
            ends = ends or Signal(Resource("Coroutine"), "completed")
            self.resume_after(end.value, Closure(tree.Function((), end.rest), frame, ends=ends))
            return ends
        if ends:
            self.engine_call(ends, "emit", ())
        if any(other != end.value for other in frame.other_results):
            return values.LIKELY if end.value is True else UNKNOWN
        return values.as_type(end.value, function.returns)

    def _run(self, block: Block, frame: Frame, *, is_scope: bool = True) -> Exit | None:
        self.steps_left -= len(block) + 1
        if self.steps_left < 0:
            raise TooLongError
        end = None
        for index, statement in enumerate(block):
            if perform := self._performers.get(type(statement)):
                end = perform(statement, frame)
            else:
                self.value(statement, frame)
            if end and end.how == "await":
                return end._replace(rest=end.rest + block[index + 1 :])
            if end:
                if end.guard:
                    self._look_down(block[index + 1 :], _copy(frame), end.guard)
                break
        for statement in block if is_scope else ():
            if isinstance(statement, tree.Variable):
                frame.locals.pop(statement.name, None)
        return end

    def _declare(self, variable: tree.Variable, frame: Frame) -> None:
        frame.locals[variable.name] = value = self.first_value(variable, frame)
        is_inferred = variable.type == tree.INFERRED
        frame.types[variable.name] = values.type_of(value) if is_inferred else variable.type

    def _assignment(self, node: tree.Assign, frame: Frame) -> None:
        value = self.value(node.value, frame)
        self.line = frame.script, node.line
        if not self.state.unsure:
            self.ran.add(self.line)
        self._assign(node.target, value, frame)

    def _assign(self, target: tree.Expression, value: Any, frame: Frame) -> None:
        if isinstance(target, tree.Name) and target.name in frame.locals:
            frame.locals[target.name] = values.as_type(value, frame.types.get(target.name, ""))
        elif isinstance(target, tree.Name):
            self.set(frame.owner, target.name, value)
        elif isinstance(target, tree.Member | tree.Index):
            owner = self.value(target.owner, frame)
            key = target.name if isinstance(target, tree.Member) else self.value(target.key, frame)
            if isinstance(owner, Vector):  # it is a value, and so is replaced whole
                number = values.operate("+", value, 0.0)
                changed = Vector(number, owner.y) if key in ("x", 0) else Vector(owner.x, number)
                self._assign(target.owner, changed, frame)
            elif isinstance(owner, dict):
                attempt(self.state.change, owner, key, value)
                self.state.note("edit", owner)
            elif isinstance(owner, list):
                self.state.save(owner)
                attempt(owner.__setitem__, key, value)
                self.state.note("edit", owner)
            elif isinstance(key, str):
                self.set(owner, key, value)

    def _if(self, node: tree.If, frame: Frame) -> Exit | None:
        condition = self.value(node.condition, frame)
        taken, other = (node.then, node.otherwise) if condition else (node.otherwise, node.then)
        if is_known(condition):
            if not self.state.unsure:
                self.met.add((frame.script, node.line, bool(condition)))
            if not self._tries_all_branches:
                return self._run(taken, frame) if taken else None
            guard = Guard(frame.script, node.line, not condition)
            if other and not _reads_input(node.condition):
                self._look_down(other, _copy(frame), guard)
            end = self._run(taken, frame) if taken else None
            return end and end._replace(guard=guard)
        aside, events, guard = _copy(frame), self.state.events, Guard(frame.script, node.line, None)
        start = len(events)
        if (end := self._look_down(other, aside, guard)) and end.how == "return":
            frame.other_results.append(end.value)
        middle = len(events)
        with self.state.in_doubt(guard):
            end = self._run(taken, frame)
        halves = events[start:middle], events[middle:]
        if all(any(event.kind == "scene" for event in half) for half in halves):
            self.state.note("scene", None)  # it changes either way
        for name, value in frame.locals.items():
            if aside.locals.get(name) != value:
                frame.locals[name] = values.LIKELY if value is True else UNKNOWN
        return end

    def _look_down(self, branch: Block, frame: Frame, guard: Guard) -> Exit | None:
        with self.state.trial(), self.state.in_doubt(guard):
            end = self._run(branch, frame)
            return self._run(end.rest, frame) if end and end.how == "await" else end

    def _while(self, node: tree.While, frame: Frame) -> Exit | None:
        for turn in range(MAX_TURNS):
            if self.state.unsure and turn == UNSURE_TURNS:
                return None
            if not is_known(condition := self.value(node.condition, frame)):
                return self._if(tree.If(tree.Constant(UNKNOWN), node.body), frame)
            if not condition:
                return None
            if (end := self._run(node.body, frame)) and end.how != "continue":
                return _after_loop(end, node)
        raise TooLongError

    def _for(self, node: tree.For, frame: Frame) -> Exit | None:
        items = self.value(node.items, frame)
        items = attempt(values.FUNCTIONS["range"], items) if values.type_of(items) else items
        if not isinstance(items, list | dict):
            body = (tree.Variable(node.name, value=tree.Constant(UNKNOWN)), *node.body)
            return self._if(tree.If(tree.Constant(UNKNOWN), body), frame)
        for index, item in enumerate(
            listed := list(items)[: UNSURE_TURNS if self.state.unsure else None]
        ):
            frame.locals[node.name] = item
            if (end := self._run(node.body, frame)) and end.how != "continue":
                return _after_loop(end, node._replace(items=tree.Constant(listed[index + 1 :])))
        return None

    # Expressions

    def value(self, node: Any, frame: Frame) -> Any:
        return self._evaluators[type(node)](node, frame)

    def _name(self, node: tree.Name, frame: Frame) -> Any:
        if node.name in frame.locals:
            return frame.locals[node.name]
        if node.name == "self":
            return frame.owner
        is_own = any(node.name in script.fields for script in self._lineage(frame.owner))
        found = ABSENT if is_own else self.global_value(node.name)
        return self.get(frame.owner, node.name) if found is ABSENT else found

    def _index(self, node: tree.Index, frame: Frame) -> Any:
        owner, key = self.value(node.owner, frame), self.value(node.key, frame)
        return self.get(owner, key) if isinstance(key, str) else attempt(lambda: owner[key])

    def _call(self, node: tree.Call, frame: Frame) -> Any:
        function = node.function
        arguments = [self.value(argument, frame) for argument in node.arguments]
        if isinstance(function, tree.Member):
            if function.owner == ("super",):
                return self.call(frame.owner, function.name, *arguments, above=frame.script)
            return self.call(self.value(function.owner, frame), function.name, *arguments)
        if not isinstance(function, tree.Name):
            return UNKNOWN
        if function.name == "super":
            return self.call(frame.owner, frame.name, *arguments, above=frame.script)
        if function.name in values.FUNCTIONS and not self.defines(frame.owner, function.name):
            return attempt(values.FUNCTIONS[function.name], *arguments)
        return self.call(frame.owner, function.name, *arguments)

    def _operation(self, node: tree.Operation, frame: Frame) -> Any:
        sign, left = node.operator, self.value(node.left, frame)
        if sign in ("and", "or"):
            deciding = sign == "or"
            if is_known(left) and bool(left) == deciding:
                return deciding
            right = self.value(node.right, frame)
            if is_known(right) and (bool(right) == deciding or is_known(left)):
                return bool(right)
            return values.LIKELY if (left or right if deciding else left and right) else UNKNOWN
        if sign == "as" and node.right in (("int",), ("float",)):
            return values.as_type(left, str(node.right[0]))
        right = self.value(node.right, frame)
        if sign == "in" and isinstance(left, str) and (scripts := self._lineage(right)):
            return any(left in script.fields for script in scripts) or is_known(
                self.get(right, left)
            )
        if sign == "as":
            is_other = isinstance(left, Resource) and self.is_instance(left, right) is False
            return None if is_other else left
        return self.is_instance(left, right) if sign == "is" else values.operate(sign, left, right)

    def _choice(self, node: tree.Choice, frame: Frame) -> Any:
        condition = self.value(node.condition, frame)
        if is_known(condition):
            return self.value(node.then if condition else node.otherwise, frame)
        then = self.value(node.then, frame)
        return then if then == self.value(node.otherwise, frame) else UNKNOWN


def _reads_input(condition: tree.Expression) -> bool:
    """A key that restarts or pauses the game is nothing that the level may do."""
    return any(
        isinstance(part, tree.Name) and part.name == "Input" for part in tree.walk(condition)
    )


def _copy(frame: Frame) -> Frame:
    return replace(frame, locals=dict(frame.locals), other_results=[])


def _after_loop(end: Exit, rest: tree.Statement) -> Exit | None:
    return None if end.how == "break" else end._replace(rest=(*end.rest, rest))
