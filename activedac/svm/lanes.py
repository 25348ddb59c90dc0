"""Sixteen floats as one numba value, so that sums across classes stay in vector registers.

LLVM lowers the type to whatever the processor has: one AVX-512 register, two AVX, four NEON.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import models, register_model

# Its declared type counts the typing context as an argument, which callers do not pass.
intrinsic: Any = extending.intrinsic

LANES = 16
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__(name="Lanes")


@register_model(_Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _VECTOR)


_lanes = _Lanes()


def padded_zeros(rows: int, columns: int) -> np.ndarray:
    """Float32 zeros whose rows are whole vectors and start on a cache line."""
    width = -(-max(columns, 1) // LANES) * LANES
    flat = np.zeros(rows * width + LANES, dtype=np.float32)
    skip = -flat.ctypes.data // flat.itemsize % LANES
    return flat[skip : skip + rows * width].reshape(rows, width)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), _VECTOR.as_pointer())


@intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    """The sixteen floats from flat position `offset` of a C-ordered array."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return _lanes(array, types.intp), generate


@intrinsic
def store(typing: Any, array: Any, offset: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return types.void(array, types.intp, _lanes), generate


@intrinsic
def add_scaled(typing: Any, total: Any, scale: Any, vector: Any) -> Any:
    """`total + scale * vector`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(
            cgutils.get_null_value(_VECTOR), arguments[1], ir.IntType(32)(0)
        )
        everywhere = cgutils.get_null_value(ir.VectorType(ir.IntType(32), LANES))
        scales = builder.shuffle_vector(first, first, everywhere)
        product = builder.fmul(scales, arguments[2], flags=("contract",))
        return builder.fadd(arguments[0], product, flags=("contract",))

    return _lanes(_lanes, types.float32, _lanes), generate


@intrinsic
def zeros(typing: Any) -> Any:
    return _lanes(), lambda *_: cgutils.get_null_value(_VECTOR)


@intrinsic
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """Start bringing a position of the array into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(
            _address(context, builder, signature, arguments), cgutils.voidptr_t
        )
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read, keep_close, is_data = map(cgutils.int32_t, (0, 3, 1))
        builder.call(function, [address, read, keep_close, is_data])

    return types.void(array, types.intp), generate
