"""An editor's custom properties as labels, whichever format they came in."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from platform_env.levels import limits
from platform_env.levels.source_map import Labels

PARALLAX = ("parallax", "true")  # the property that we give a layer that scrolls at another speed
PATH_NAMES = ("path", "patrol", "route", "track")  # of a property that says where a thing travels
# The members of a property with such a name describe its owner: `physics.solid` is `solid`.
# Those of any other describe something else, as `whenBroken.solid` does.
OWN_GROUPS = {"physics", "body", "collision", "collider", "hitbox", "contact", "surface"}
OWN_GROUPS |= {"material", "tile", "data", "settings", "properties", "props"}


class Reference(str):
    """The id of another object. It says nothing of its owner, even if it is 1."""

    __slots__ = ()


def labels_of(names: Iterable[str | None], properties: Mapping[str, Any]) -> Labels:
    """A list gives its property once for each item, and a class one for each member."""
    own: dict[str, tuple[int, list[str]]] = {}  # the depth at which each name was met, and values
    aliases = []
    for path, value in _leaves(properties, ()):
        *groups, name = path
        text = _text(value)
        if groups or isinstance(value, Reference):
            aliases.append(f"{'.'.join(path)}={text}")
        if not isinstance(value, Reference) and OWN_GROUPS.issuperset(map(str.lower, groups)):
            if name not in own or len(groups) < own[name][0]:
                own[name] = len(groups), []
            if len(groups) == own[name][0]:
                own[name][1].append(text)
    pairs = dict.fromkeys((name, text) for name, (_, texts) in own.items() for text in texts)
    return Labels(Labels.of(*names).names, tuple(pairs), tuple(dict.fromkeys(aliases)))


def _leaves(
    value: Any, path: tuple[str, ...], depth: int = 0
) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, Mapping):
        limits.NESTING.check(depth)
        for name, member in value.items():
            yield from _leaves(member, (*path, name), depth + 1)
    elif isinstance(value, list):
        limits.NESTING.check(depth)
        for item in value:
            yield from _leaves(item, path, depth + 1)
    elif value is not None:
        yield path, value


def _text(value: object) -> str:
    """One spelling of a value, whether it came from XML or from JSON."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)
