"""The Numba decorators that all compiled code uses."""

import logging
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.compiler_lock import global_compiler_lock

from platform_env.sim.jit.cache import KernelCache
from platform_env.sim.jit.callees import callee

F = TypeVar("F", bound=Callable[..., Any])

# Without reference counts (_nrt), passing arrays costs nothing, and allocating is an error.
_PLAIN = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def inlined(function: F) -> F:
    """For code that only compiled code calls."""
    return cast(F, callee(function, forceinline=True, **_PLAIN))


def outlined(function: F) -> F:
    """As `inlined`, for code that is large or seldom run, and so better kept as a call."""
    # Left unsaid, `forceinline` is inherited from the function's first caller.
    return cast(F, callee(function, forceinline=False, **_PLAIN))


def kernel(function: F) -> F:
    """For code that Python calls. It is cached on disk, and can't allocate."""
    return _cached(function, nogil=True, **_PLAIN)


def allocating_kernel(function: F) -> F:
    return _cached(function, nogil=True, error_model="numpy")


def parallel_kernel(function: F) -> F:
    return _cached(function, nogil=True, parallel=True)


def without_dispatch(function: F) -> F:
    """The kernel, minus the cost of checking its arguments: all calls must give the same types."""

    def first_call(*arguments: Any) -> Any:
        compiled = cast(Any, function).compile(tuple(map(numba.typeof, arguments)))
        # Later calls pass through no Python frame, which is a twentieth of one environment's step.
        call.__setstate__((compiled, (), None, None))
        return compiled(*arguments)

    call: Any = partial(first_call)
    return cast(F, call)


def _cached(function: F, **options: Any) -> F:
    dispatcher = numba.njit(**options)(function)
    dispatcher._cache = cache = KernelCache(dispatcher)
    load_or_compile = dispatcher.compile

    def compile_once(signature: tuple[Any, ...]) -> Any:
        with global_compiler_lock, cache.locked(signature):
            return load_or_compile(signature)

    dispatcher.compile = compile_once
    return cast(F, dispatcher)


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    told = False

    def on_start(self, started: Any) -> None:
        if not self.told and started.data["dispatcher"].py_func.__module__.startswith(
            "platform_env"
        ):
            self.told = True
            logging.getLogger("platform_env").warning(
                "platform-env is compiling. This takes some seconds, and is kept for next time."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
