"""The decorators that all compiled code uses."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler import Compiler
from numba.core.types.misc import unliteral

from platform_env.errors import InputError
from platform_env.sim.jit.kernel import Kernel
from platform_env.sim.jit.pipeline import CalleeCompiler, KernelCompiler

F = TypeVar("F", bound=Callable[..., Any])

_ALLOCATING = {"error_model": "numpy", "no_cfunc_wrapper": True}
# Without reference counts (_nrt), passing arrays costs nothing, and allocating is an error.
_PLAIN = {"_nrt": False, **_ALLOCATING}

if numba.config.DISABLE_JIT:
    raise InputError(
        "platform-env can't run with NUMBA_DISABLE_JIT=1, because its simulation needs records and "
        "64-bit arithmetic that only compiled code has. Unset that variable."
    )


def inlined(function: F) -> F:
    """For code that only compiled code calls. Each kernel that does gets a copy."""
    return _callee(function, forceinline=True)


def outlined(function: F) -> F:
    """As `inlined`, for code that is large or seldom run, and so better kept as a call."""
    # Left unsaid, `forceinline` is inherited from the function's first caller.
    return _callee(function, forceinline=False)


def kernel(function: F) -> F:
    """For code that Python calls, or that several kernels share. It can't allocate."""
    return cast(F, Kernel(function, KernelCompiler, nogil=True, **_PLAIN))


def allocating_kernel(function: F) -> F:
    return cast(F, Kernel(function, KernelCompiler, nogil=True, **_ALLOCATING))


def parallel_kernel(function: F) -> F:
    """For a `prange` loop that calls a kernel."""
    return cast(F, Kernel(function, Compiler, nogil=True, parallel=True, **_ALLOCATING))


def without_dispatch(function: F) -> F:
    """The kernel, minus the cost of checking its arguments' types after the first call."""

    def first_call(*arguments: Any) -> Any:
        result = function(*arguments)
        # Later calls pass through no Python frame, which is a twentieth of one environment's step.
        call.__setstate__((cast(Kernel, function).load(), (), None, None))
        return result

    call: Any = partial(first_call)
    return cast(F, call)


def _callee(function: F, **options: Any) -> F:
    """Numba would compile it again for each constant that it is called with."""
    options |= {"no_cpython_wrapper": True, "pipeline_class": CalleeCompiler, **_PLAIN}
    dispatcher = numba.njit(**options)(function)
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: template(tuple(map(unliteral, args)), kws)
    return cast(F, dispatcher)
