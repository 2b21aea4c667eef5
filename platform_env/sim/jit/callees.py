"""Compiling, as cheaply as possible, the functions that only compiled code calls.

Numba would optimise each, together with all that it calls, and make machine code of it; and again
for each constant that it is called with. None of that is ever run, since a kernel links in its own
copy. So here a callee is only translated, once, and the kernel's optimisation does the rest.
"""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.types.misc import unliteral


def callee(function: Callable[..., Any], **options: Any) -> Any:
    dispatcher = numba.njit(no_cpython_wrapper=True, pipeline_class=_Compiler, **options)(function)
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: template(tuple(map(unliteral, args)), kws)
    return dispatcher


class _Compiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        self.state.library = _Library(self.state.targetctx.codegen(), "callee")
        return super().define_pipelines()


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """Code that is linked into kernels, and never loaded by itself."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> "_Library":
        """Numba asks for this only to call `set_env`, which writes to loaded code."""
        return self

    def set_env(self, name: str, env: Any) -> None:
        pass
