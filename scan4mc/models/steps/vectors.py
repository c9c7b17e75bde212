"""A 64-byte vector type for kernels, as portable LLVM vectors.

numba does not vectorise loops that index rows indirectly, so kernels spell their vectors out. Every
operation acts on each lane alone and rounds as its scalar form does, which makes results the same on
any CPU. Nothing here checks bounds. numba's cache does not notice an edit to this file: after one,
delete this folder's __pycache__.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, overload, register_model

from scan4mc.core.jit import intrinsic

VECTOR_BYTES = 64

_I32 = ir.IntType(32)
_FLOAT_OPERATIONS = {
    operator.add: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
}
_BIT_OPERATIONS = {
    operator.and_: "and_",
    operator.or_: "or_",
    operator.xor: "xor",
    operator.lshift: "shl",
    operator.rshift: "lshr",
}


class Vector(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        self.lanes = 8 * VECTOR_BYTES // element.bitwidth
        super().__init__(f"Vector({element})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        element = manager.lookup(vector.element).get_value_type()
        super().__init__(manager, vector, ir.VectorType(element, vector.lanes))


def _as_vector(context: Any, builder: Any, value: Any, given: Any, vector: Vector) -> Any:
    """A scalar is cast to the vector's element and put in every lane."""
    if isinstance(given, Vector):
        return value
    scalar = context.cast(builder, value, given, vector.element)
    single = builder.insert_element(context.get_value_type(vector)(None), scalar, _I32(0))
    return builder.shuffle_vector(single, single, ir.VectorType(_I32, vector.lanes)(None))


def _pointer(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    vector = context.get_value_type(Vector(signature.args[0].dtype))
    return builder.bitcast(builder.gep(array.data, [args[1]]), vector.as_pointer())


@intrinsic
def load(typing_context: Any, array: Any, start: Any) -> Any:
    """The vector that starts at this element of a contiguous array's memory."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, args), align=1)

    return Vector(array.dtype)(array, types.int64), generate


@intrinsic
def store(typing_context: Any, array: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, signature, args), align=1)

    return types.none(array, types.int64, Vector(array.dtype)), generate


@intrinsic
def filled(typing_context: Any, array: Any, value: Any) -> Any:
    """A vector of an array's element type with this value in every lane."""
    vector = Vector(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_vector(context, builder, args[1], signature.args[1], vector)

    return vector(array, value), generate


def _lanewise(emit: Callable[[Any, Any, Any], Any], result: Vector | None = None) -> Any:
    """An intrinsic of two vectors, or of a vector and a scalar."""

    @intrinsic
    def apply(typing_context: Any, left: Any, right: Any) -> Any:
        vector = left if isinstance(left, Vector) else right

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pairs = zip(args, signature.args, strict=True)
            return emit(
                builder, *(_as_vector(context, builder, value, given, vector) for value, given in pairs)
            )

        return (result or vector)(left, right), generate

    return apply


def _define(operation: Any, instruction: str) -> None:
    apply = _lanewise(lambda builder, left, right: getattr(builder, instruction)(left, right))

    @overload(operation)
    def for_vectors(left, right):  # type: ignore[no-untyped-def]
        if isinstance(left, Vector) or isinstance(right, Vector):
            return lambda left, right: apply(left, right)
        return None


for _operation, _instruction in (_FLOAT_OPERATIONS | _BIT_OPERATIONS).items():
    _define(_operation, _instruction)

# Where the first operand is NaN, both give the second.
maximum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
minimum = _lanewise(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))

exceeds = _lanewise(
    lambda builder, a, b: builder.sext(builder.fcmp_ordered(">", a, b), ir.VectorType(_I32, a.type.count)),
    Vector(types.uint32),
)
"""For float32: all ones in each lane where the first operand is greater."""
