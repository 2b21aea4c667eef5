"""The text format of .tscn, .tres and project.godot: sections of `key = value` lines."""

import math
import re
from typing import Any, NamedTuple

from platform_env.errors import InputError
from platform_env.levels import limits

_QUOTED = r'"((?:[^"\\]++|\\.)*+)"'
BLANK = re.compile(r"(?:\s++|;[^\n]*+)*+")
TAG = re.compile(r"\[([^\s\]]++)")
KEY = re.compile(rf'(?:{_QUOTED}|([^\s=\["]++))[ \t]*+=', re.DOTALL)
VALUE = re.compile(
    rf"[&^]?{_QUOTED}"
    r"|([-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)"
    r"|(\w++)\(([-+\d.eE,\s]*+)\)"
    r"|(-?\w++)(?:\[[^\[\]\n]*+\])?(\()?"  # the brackets hold a typed array's type
    r"|([\[{])",
    re.DOTALL | re.ASCII,
)
UNCOUNTED = re.compile(r'"(?:[^"\\]++|\\.)*+"?|;[^\n]*+|\([-+\d.eE,\s]*+\)', re.DOTALL)
ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
WORDS = {"true": True, "false": False, "null": None, "nil": None, "nan": math.nan}
WORDS |= {"inf": math.inf, "-inf": -math.inf, "inf_neg": -math.inf}
CONFLICT_MARKS = ("<<<<<<<", "=======", ">>>>>>>")


class Call(NamedTuple):
    """`Vector2(3, 4)` or `ExtResource("1")`. Plain numbers stay text until they are needed."""

    name: str
    arguments: list[Any] | str


class Section(NamedTuple):
    tag: str
    header: dict[str, Any]
    values: dict[str, Any]


class Parser:
    """One parser reads all the files of a scene, so that its limit covers them together."""

    def __init__(self) -> None:
        self._text, self._at, self._count = "", 0, 0

    def parse(self, text: str) -> list[Section]:
        """Lines before the first header make a section with no tag."""
        self._text, self._at = text, 0
        if len(text) > limits.SCENE_VALUES.most:  # counting values is much quicker than parsing
            commas_and_equals = sum(map(UNCOUNTED.sub("", text).count, "=,"))
            limits.SCENE_VALUES.check(self._count + commas_and_equals)
        sections = [Section("", {}, {})]
        while self._skip_blank() < len(text):
            if tag := self._take(TAG):
                self._count_one()
                sections.append(Section(tag[1], {}, {}))
                while not self._ends_with("]"):
                    self._read_pair(sections[-1].header)
            else:
                self._read_pair(sections[-1].values)
        return sections if sections[0].values else sections[1:]

    def _read_pair(self, pairs: dict[str, Any]) -> None:
        key = self._take(KEY)
        if key is None:
            raise self._error("key = value")
        pairs[key[2] or _unescaped(key[1])] = self._value(0)

    def _value(self, depth: int) -> Any:
        self._count_one()
        limits.SCENE_NESTING.check(depth)
        self._skip_blank()
        found = self._take(VALUE)
        if found is None:
            raise self._error("a value")
        quoted, number, packed, numbers, word, parenthesis, bracket = found.groups()
        if quoted is not None:
            return _unescaped(quoted)
        if number:
            return float(number)
        if packed:
            return Call(packed, numbers)
        if word and not parenthesis:
            if word not in WORDS and not depth:  # Object(Class, ...) has a bare word inside it
                self._at = found.start()
                raise self._error("a value")
            return WORDS.get(word, word)
        items = self._items(")" if word else {"[": "]", "{": "}"}[bracket], depth + 1)
        if word in ("Array", "Dictionary") and len(items) == 1:
            return items[0]
        if bracket == "{":
            pairs = zip(items[::2], items[1::2], strict=False)
            return {key: value for key, value in pairs if isinstance(key, str)}
        return Call(word, items) if word else items

    def _items(self, closer: str, depth: int) -> list[Any]:
        items = []
        while not self._ends_with(closer):
            items.append(self._value(depth))
            if self._text.startswith((",", ":"), self._skip_blank()):
                self._at += 1
            elif not self._text.startswith(closer, self._at):
                raise self._error(f"a comma or {closer}")
        return items

    def _ends_with(self, closer: str) -> bool:
        found = self._text.startswith(closer, self._skip_blank())
        self._at += found
        return found

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _skip_blank(self) -> int:
        self._take(BLANK)
        return self._at

    def _count_one(self) -> None:
        self._count += 1
        limits.SCENE_VALUES.check(self._count)

    def _line(self) -> int:
        return self._text.count("\n", 0, self._at) + 1

    def _error(self, wanted: str) -> InputError:
        rest = self._text[self._at : self._at + 30].partition("\n")[0]
        if rest.startswith(CONFLICT_MARKS):
            return InputError(f"line {self._line()} is part of a merge conflict. Resolve it.")
        found = f"found {rest!r}" if rest else "the file is cut off"
        return InputError(
            f"line {self._line()}: expected {wanted}, but {found}. "
            "Open it in Godot and save it again."
        )


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        if len(code) == 1:
            return ESCAPES.get(code, code)
        return chr(int(code[1:], 16)).encode(errors="replace").decode()

    return ESCAPE.sub(character, text) if "\\" in text else text
