"""Compiled kernels on disk, keyed by content alone, so that clones, CI and workers share them."""

import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numba
from filelock import FileLock
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps
from platformdirs import user_cache_path

from platform_env.files import replacing
from platform_env.sim.jit.digest import digest_of, digest_of_compiler


def cache_folder() -> Path:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(chosen, "platform-env")
    return Path(user_cache_path("platform-env", appauthor=False))


class KernelCache(NullCache):  # type: ignore[misc]
    """One kernel's files. Where the folder can't be written, each process compiles for itself."""

    def __init__(self, dispatcher: Any) -> None:
        self._dispatcher = dispatcher

    def path(self, signature: tuple[Any, ...]) -> Path:
        function = self._dispatcher.py_func
        key = (
            digest_of(function),
            digest_of_compiler(),
            sorted(self._dispatcher.targetoptions.items()),
            [_described(argument) for argument in signature],
            self._dispatcher.targetctx.codegen().magic_tuple(),  # the processor
            (numba.__version__, sys.implementation.cache_tag, numba.config.BOUNDSCHECK),
        )
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:20]
        return cache_folder() / f"{function.__name__}-{digest}.nbc"

    @contextmanager
    def locked(self, signature: tuple[Any, ...]) -> Iterator[None]:
        """A process that needs what another is compiling waits for it."""
        path = self.path(signature)
        with ExitStack() as stack:
            if not path.exists():
                with suppress(OSError):
                    stack.enter_context(FileLock(path.with_suffix(".lock")))
            yield

    def load_overload(self, signature: tuple[Any, ...], context: Any) -> Any:
        context.refresh()
        try:
            state = pickle.loads(self.path(signature).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):  # absent, or cut short
            return None
        return CompileResult._rebuild(context, *state)

    def save_overload(self, signature: tuple[Any, ...], result: Any) -> None:
        assert not result.library.has_dynamic_globals, "it holds this process's addresses"
        with suppress(OSError), replacing(self.path(signature)) as draft:
            draft.write_bytes(dumps(result._reduce()))


def _described(argument: Any) -> Any:
    """A named tuple's type prints without its fields' names."""
    if isinstance(argument, numba.types.BaseNamedTuple):
        return argument.fields, [_described(member) for member in argument.types]
    return str(argument)
