"""Optional dependencies."""

from collections.abc import Iterator
from contextlib import contextmanager

from platform_env.errors import InputError


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"this needs the '{extra}' extra, as {error.name} is not installed. "
            f'Install it with: pip install "platform-env[{extra}]"'
        ) from None
