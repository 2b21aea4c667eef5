"""A function that is compiled once and kept on disk, for Python and for other compiled code."""

import ctypes
import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.typing.templates import make_concrete_template
from numba.extending import lower_builtin, typeof_impl

from platform_env.sim.jit.cache import KernelCache
from platform_env.sim.jit.digest import compiled_into, kernels_called_by
from platform_env.sim.jit.signatures import signature_of

_POINTER = ir.IntType(8).as_pointer()


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """It has one signature, which its annotations give.

    Compiled code calls it through its address. So its callers hold no copy of it, need not wait
    for it to be compiled, and stay compiled when it is edited.
    """

    def __init__(self, function: Callable[..., Any], compiler: type, **options: Any) -> None:
        super().__init__(function, {}, {"nopython": True, **options}, compiler)
        self.name = f"{function.__module__}:{function.__qualname__}"
        self.cache = self._cache = KernelCache(self)
        self._address = ctypes.c_void_p()
        llvm.add_symbol(self.name, ctypes.addressof(self._address))

    @cached_property
    def signature(self) -> Any:
        return signature_of(self.py_func)

    @cached_property
    def needs(self) -> list["Kernel"]:
        """Itself and the kernels that it calls, however deep."""
        called = sorted(kernels_called_by(self.py_func), key=lambda kernel: kernel.name)
        return list(dict.fromkeys([self, *(each for kernel in called for each in kernel.needs)]))

    @property
    def size(self) -> int:
        """Bytes of bytecode, which is a fair guide to how long it takes to compile."""
        return sum(len(function.__code__.co_code) for function in compiled_into(self.py_func))

    @property
    def is_compiled(self) -> bool:
        return bool(self._address) or self.cache.path.exists()

    def load(self) -> Any:
        """From the disk, or else by compiling. Returns a function that checks no argument."""
        for kernel in reversed(self.needs):
            kernel.load_alone()
        return self.overloads[self.signature.args].entry_point

    def load_alone(self) -> None:
        """Without the kernels that it calls."""
        with global_compiler_lock:
            if self._address:
                return
            with self.cache.locked(), _garbage_kept():
                self.compile(self.signature)
            result = self.overloads[self.signature.args]
            self._address.value = result.library.get_pointer_to_function(result.fndesc.mangled_name)

    def add_overload(self, result: Any) -> None:
        """Python must not reach it yet, since the kernels that it calls may have no address."""
        self.overloads[self.signature.args] = result

    def _compile_for_args(self, *arguments: Any) -> "Kernel":
        """Numba calls this when nothing compiled suits a call, and then calls what it returns."""
        self.load()
        super().add_overload(self.overloads[self.signature.args])
        self.disable_compile()
        return self

    @cached_property
    def function_type(self) -> Any:
        """What Numba takes it for in other compiled code."""
        key = object()
        lower_builtin(key, *self.signature.args)(self._emit_call)
        return types.Function(make_concrete_template(self.name, key, [self.signature]))

    def _emit_call(self, context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        module, convention = builder.module, context.call_conv
        address = module.globals.get(self.name) or ir.GlobalVariable(module, _POINTER, self.name)
        kinds = signature.return_type, signature.args
        pointer = convention.get_function_type(*kinds).as_pointer()
        function = builder.bitcast(builder.load(address), pointer)
        status, result = convention.call_function(builder, function, *kinds, arguments)
        with cgutils.if_unlikely(builder, status.is_error):
            convention.return_status_propagate(builder, status)
        return result


typeof_impl.register(Kernel)(lambda kernel, _: kernel.function_type)


@contextmanager
def _garbage_kept() -> Iterator[None]:
    """Compiling makes millions of objects, and looking through them takes a tenth of its time."""
    was_collected = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collected:
            gc.enable()
