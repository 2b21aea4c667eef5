"""The error for input that the user can correct."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Bad input. The message names the place and the cure."""


def unknown(kind: str, name: object, known: Iterable[str]) -> InputError:
    """The error for a name that isn't among `known`, with the nearest one that is."""
    names = sorted(known)
    nearest = get_close_matches(str(name).lower(), names, n=1)
    cure = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
    return InputError(f"unknown {kind} {name!r}. {cure}")


@contextmanager
def located(place: object) -> Iterator[None]:
    """Put `place`, usually a file, in front of any InputError raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
