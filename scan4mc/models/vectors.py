"""A 64-byte vector type for kernels, and the only place where they meet LLVM's vectors.

numba does not vectorise loops that index rows indirectly, so kernels spell their vectors out. For arrays of
float32, this scales 16 values and adds them to 16 others:

    store(sums, 0, load(sums, 0) + load(values, start) * 0.5)

LLVM splits a vector into whatever registers the CPU has. Each lane rounds as the scalar operation does, so
results are the same on any CPU. Nothing here checks bounds.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, overload, register_model

from scan4mc.core.jit import intrinsic

VECTOR_BYTES = 64

_I32 = ir.IntType(32)
# The names of each operation's instructions, for floats and for integers.
_INSTRUCTIONS = {
    operator.add: ("fadd", "add"),
    operator.sub: ("fsub", "sub"),
    operator.mul: ("fmul", "mul"),
    operator.truediv: ("fdiv", None),
    operator.and_: (None, "and_"),
    operator.or_: (None, "or_"),
    operator.xor: (None, "xor"),
    operator.lshift: (None, "shl"),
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


def _pointer(context: Any, builder: Any, array_type: Any, array: Any, start: Any, pointee: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), pointee.as_pointer())


@intrinsic
def load(typing_context: Any, array: Any, start: Any) -> Any:
    """The vector that starts at this element of a contiguous array's memory."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(_pointer(context, builder, array, args[0], args[1], vector), align=1)

    return Vector(array.dtype)(array, types.int64), generate


@intrinsic
def load_as(typing_context: Any, like: Any, array: Any, start: Any) -> Any:
    """A vector of the floats of `like`, widened from those that start at this element of the array."""
    vector = Vector(like.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        narrow = ir.VectorType(context.get_value_type(array.dtype), vector.lanes)
        loaded = builder.load(_pointer(context, builder, array, args[1], args[2], narrow), align=1)
        return loaded if array.dtype == like.dtype else builder.fpext(loaded, context.get_value_type(vector))

    return vector(like, array, types.int64), generate


@intrinsic
def store(typing_context: Any, array: Any, start: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, array, args[0], args[1], args[2].type), align=1)

    return types.none(array, types.int64, Vector(array.dtype)), generate


@intrinsic
def filled(typing_context: Any, array: Any, value: Any) -> Any:
    """A vector of an array's element type with this value in every lane."""
    vector = Vector(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _as_vector(context, builder, args[1], signature.args[1], vector)

    return vector(array, value), generate


def _of_two(emit: Callable[[Any, Any, Any, Any], Any], result: Vector | None = None) -> Any:
    """An intrinsic of two vectors, or of a vector and a scalar.

    `emit` writes its code, given the builder, the type of an element and the two vectors.
    """

    @intrinsic
    def apply(typing_context: Any, left: Any, right: Any) -> Any:
        vector = left if isinstance(left, Vector) else right

        def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            pairs = zip(args, signature.args, strict=True)
            operands = (_as_vector(context, builder, value, given, vector) for value, given in pairs)
            return emit(builder, vector.element, *operands)

        return (result or vector)(left, right), generate

    return apply


def _define(operation: Any, emit: Callable[[Any, Any, Any, Any], Any]) -> None:
    apply = _of_two(emit)

    @overload(operation)
    def for_vectors(left, right):  # type: ignore[no-untyped-def]
        if isinstance(left, Vector) or isinstance(right, Vector):
            return lambda left, right: apply(left, right)
        return None


def _arithmetic(operation: Any, builder: Any, element: Any, left: Any, right: Any) -> Any:
    for_floats, for_integers = _INSTRUCTIONS[operation]
    instruction = for_floats if isinstance(element, types.Float) else for_integers
    if instruction is None:
        raise TypeError(f"vectors of {element} have no {operation.__name__}")
    return getattr(builder, instruction)(left, right)


def _shift_right(builder: Any, element: Any, left: Any, right: Any) -> Any:
    return builder.ashr(left, right) if element.signed else builder.lshr(left, right)


def _compare(symbol: str, builder: Any, element: Any, left: Any, right: Any) -> Any:
    if isinstance(element, types.Float):
        return builder.fcmp_ordered(symbol, left, right)
    compare = builder.icmp_signed if element.signed else builder.icmp_unsigned
    return compare(symbol, left, right)


def _left_if(symbol: str, builder: Any, element: Any, left: Any, right: Any) -> Any:
    return builder.select(_compare(symbol, builder, element, left, right), left, right)


def _ones_if_greater(builder: Any, element: Any, left: Any, right: Any) -> Any:
    return builder.sext(_compare(">", builder, element, left, right), ir.VectorType(_I32, left.type.count))


def _dot_halves(builder: Any, element: Any, left: Any, right: Any) -> Any:
    """LLVM recognises this exact sequence, and makes one instruction of it."""
    count = 2 * left.type.count
    halves, wide = ir.VectorType(ir.IntType(16), count), ir.VectorType(_I32, count)
    products = builder.mul(*(builder.sext(builder.bitcast(each, halves), wide) for each in (left, right)))
    even, odd = (
        builder.shuffle_vector(products, products, left.type(list(range(first, count, 2))))
        for first in (0, 1)
    )
    return builder.add(even, odd)


for _operation in _INSTRUCTIONS:
    _define(_operation, partial(_arithmetic, _operation))
_define(operator.rshift, _shift_right)

# Where the first operand is NaN, both give the second.
maximum = _of_two(partial(_left_if, ">"))
minimum = _of_two(partial(_left_if, "<"))

exceeds = _of_two(_ones_if_greater, Vector(types.uint32))
"""For 32-bit elements: all ones in each lane where the first operand is greater, and 0 in the others."""

dot_halves = _of_two(_dot_halves)
"""For int32: each lane is read as two int16, and gets low * low + high * high."""


@intrinsic
def lane_sum(typing_context: Any, vector: Any) -> Any:
    """The sum of the lanes of an integer vector."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        name = f"llvm.vector.reduce.add.v{vector.lanes}i{vector.element.bitwidth}"
        function_type = ir.FunctionType(args[0].type.element, [args[0].type])
        return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), args)

    return vector.element(vector), generate
