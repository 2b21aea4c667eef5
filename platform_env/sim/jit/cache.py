"""Compiled kernels on disk, keyed by content alone, so that clones, CI and workers share them."""

import hashlib
import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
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
    """One kernel's file. Where the folder can't be written, each process compiles for itself."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel

    @cached_property
    def path(self) -> Path:
        kernel = self._kernel
        key = (
            digest_of(kernel.py_func),
            digest_of_compiler(),
            sorted(kernel.targetoptions.items()),
            str(kernel.signature),
            kernel.targetctx.codegen().magic_tuple(),  # the processor
            (numba.__version__, sys.implementation.cache_tag, numba.config.BOUNDSCHECK),
        )
        digest = hashlib.sha256(repr(key).encode()).hexdigest()[:20]
        return cache_folder() / f"{kernel.__name__}-{digest}.nbc"

    @cached_property
    def lock(self) -> FileLock:
        """Held by the process that is compiling the kernel."""
        return FileLock(self.path.with_suffix(".lock"))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """A process that needs what another is compiling waits for it."""
        with ExitStack() as stack:
            if not self.path.exists():
                with suppress(OSError):
                    stack.enter_context(self.lock)
            yield

    def load_overload(self, signature: Any, context: Any) -> Any:
        context.refresh()
        try:
            state = pickle.loads(self.path.read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):  # absent, or cut short
            return None
        return CompileResult._rebuild(context, *state)

    def save_overload(self, signature: Any, result: Any) -> None:
        assert not result.library.has_dynamic_globals, "it holds this process's addresses"
        with suppress(OSError), replacing(self.path) as draft:
            draft.write_bytes(dumps(result._reduce()))
