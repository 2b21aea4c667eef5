"""Numba's compiler, less the work that our code has no use for.

Numba would optimise each function, with all that it calls, and make machine code of it. None of
that is ever run, since a kernel links in its own copy. So here a callee is only translated, and the
kernel is optimised once. Passes for closures, array expressions and the like are left out.
"""

import copy
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from numba.core import typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import PassManager

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _KernelLibrary(JITCodeLibrary):  # type: ignore[misc]
    _linking_libraries: list[Any]
    callees: list[Any]

    def add_linking_library(self, library: Any) -> None:
        super().add_linking_library(library)
        if isinstance(library, _CalleeLibrary):
            self._linking_libraries = list(dict.fromkeys(self._linking_libraries + library.callees))

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == llvm.Linkage.linkonce_odr:  # a callee, which nothing else needs
                function.linkage = llvm.Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _CalleeLibrary(_KernelLibrary):
    """Code that is linked into kernels, and never loaded by itself."""

    def finalize(self) -> None:
        self.callees, self._finalized = self._linking_libraries, True
        # LLVM would inline an `outlined` function that has one caller, and optimise it again there.
        for function in self._final_module.functions:
            is_own = not function.is_declaration and function.linkage == llvm.Linkage.external
            if is_own and b"alwaysinline" not in b" ".join(function.attributes):
                function.add_function_attribute("noinline")

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    @property
    def codegen(self) -> "_CalleeLibrary":
        """Numba asks for this only to call `set_env`, which writes to loaded code."""
        return self

    def set_env(self, name: str, env: Any) -> None:
        pass


@cache
def _remembering(typing_context: Any) -> Any:
    """Numba would search its overloads again for each `+`, `min` or index of the same types."""
    resolve = cache(lambda function, args: typing_context.resolve_function_type(function, args, {}))

    def resolve_function_type(function: Any, args: Any, kws: Any) -> Any:
        if kws or any(isinstance(each, slice) for each in args):  # a constant slice has no hash
            return typing_context.resolve_function_type(function, args, kws)
        return resolve(function, tuple(args))

    remembering = copy.copy(typing_context)
    remembering.resolve_function_type = resolve_function_type
    return remembering


class KernelCompiler(CompilerBase):  # type: ignore[misc]
    library: type[_KernelLibrary] = _KernelLibrary

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = self.library(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.typingctx = _remembering(state.typingctx)
        passes = PassManager("nopython")
        passes._ENFORCING = False  # which analyses the function again after each pass
        for each in _PASSES:
            passes.add_pass(each, each.name())
        passes.finalize()
        return [passes]


class CalleeCompiler(KernelCompiler):
    library = _CalleeLibrary
