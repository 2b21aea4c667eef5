"""All that a traced game has changed, kept so that a trial can be undone."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

ABSENT: Any = object()
Slot: TypeAlias = tuple[Any, str]  # an object, and the name of one of its properties


class Guard(NamedTuple):
    """A condition of a script, with the value that leads to some statement."""

    script: Any
    line: int
    holds: bool | None  # None if we can't work the condition out


class Event(NamedTuple):
    kind: str  # write, call, scene, or the like
    owner: Any
    name: str = ""
    value: Any = None
    guards: tuple[Guard, ...] = ()  # the conditions above it that are unknown, or weren't met

    @property
    def is_sure(self) -> bool:
        return not self.guards


@dataclass
class State:
    values: dict[Slot, Any] = field(default_factory=dict)
    events: list[Event] = field(default_factory=list)  # these outlast an inner trial
    unsure: tuple[Guard, ...] = ()  # such conditions above the present statement
    _undo: list[tuple[Any, Any, Any]] = field(default_factory=list)

    def put(self, owner: Any, name: str, value: Any) -> None:
        self.change(self.values, (owner, name), value)

    def change(self, table: dict[Any, Any], key: Any, value: Any) -> None:
        self._undo.append((table, key, table.get(key, ABSENT)))
        _set(table, key, value)

    def save(self, items: list[Any]) -> None:
        """Before an array is edited in place."""
        self._undo.append((items, slice(None), items.copy()))

    def restore(self, table: Any, items: Any) -> None:
        """Give an array or a dictionary the items of a copy."""
        if isinstance(table, list):
            self.save(table)
            table[:] = items
        else:
            for key, value in items.items():
                self.change(table, key, value)

    def note(self, kind: str, owner: Any, name: str = "", value: Any = None) -> None:
        self.events.append(Event(kind, owner, name, value, self.unsure))

    @contextmanager
    def trial(self) -> Iterator[None]:
        mark = len(self._undo)
        try:
            yield
        finally:
            for table, key, old in reversed(self._undo[mark:]):
                _set(table, key, old)
            del self._undo[mark:]

    @contextmanager
    def watching(self) -> Iterator[list[Event]]:
        """A list that the events go to, and to no other."""
        outer, self.events = self.events, []
        try:
            yield self.events
        finally:
            self.events = outer

    @contextmanager
    def in_doubt(self, guard: Guard) -> Iterator[None]:
        self.unsure += (guard,)
        try:
            yield
        finally:
            self.unsure = self.unsure[:-1]


def _set(table: Any, key: Any, value: Any) -> None:
    if value is ABSENT:
        table.pop(key, None)
    else:
        table[key] = value
