"""Named tuples of arrays that compiled functions pass by address.

Numba passes a tuple as all of its numbers, which for a `World` are 49. Copying those at each call
was half of the code that had to be compiled.
"""

from typing import Any, TypeVar

from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.core.typing.templates import AttributeTemplate
from numba.core.typing.typeof import typeof_impl
from numba.extending import (
    NativeValue,
    infer_getattr,
    lower_getattr_generic,
    models,
    register_model,
    unbox,
)

T = TypeVar("T", bound=type)


def by_reference(named_tuple: T) -> T:
    """Compiled code can then read its fields by name, but can't build or return one."""
    type_of_tuple = typeof_impl.dispatch(tuple)
    typeof_impl.register(named_tuple)(lambda *value: Reference(type_of_tuple(*value)))
    return named_tuple


class Reference(types.Type):  # type: ignore[misc]
    def __init__(self, target: Any) -> None:
        self.target = target
        super().__init__(f"Reference({target.fields}, {target})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.target.instance_class.__name__, ()


@register_model(Reference)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, reference: Reference) -> None:
        address = manager.lookup(reference.target).get_value_type().as_pointer()
        super().__init__(manager, reference, address)


@infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = Reference

    def generic_resolve(self, reference: Reference, name: str) -> Any:
        return dict(zip(reference.target.fields, reference.target, strict=True)).get(name)


@lower_getattr_generic(Reference)  # type: ignore[untyped-decorator]
def _read_field(context: Any, builder: Any, reference: Reference, address: Any, name: str) -> Any:
    index = reference.target.fields.index(name)
    value = builder.load(cgutils.gep_inbounds(builder, address, 0, index))
    return impl_ret_borrowed(context, builder, reference.target[index], value)


@unbox(Reference)  # type: ignore[untyped-decorator]
def _from_python(reference: Reference, value: Any, unboxing: Any) -> Any:
    """The tuple is put on the stack, where it lasts as long as the call."""
    target, builder = unboxing.unbox(reference.target, value), unboxing.builder

    def release() -> None:
        if unboxing.context.enable_nrt:
            unboxing.context.nrt.decref(builder, reference.target, target.value)

    return NativeValue(cgutils.alloca_once_value(builder, target.value), target.is_error, release)
