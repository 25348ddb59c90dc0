"""Arithmetic on sixteen floats at a time, so that sums for many classes stay in registers.

LLVM lowers a vector to what the processor has: one AVX-512 register, two AVX or four NEON.
This uses only numba's documented `intrinsic` and llvmlite's IR builder. Pointers are not checked
against an array's bounds, and don't keep it alive: it must be an argument, or be used later.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

# Its declared type counts the typing context as an argument, which callers do not pass.
intrinsic: Any = extending.intrinsic

LANES = 16
_POINTER = types.CPointer(types.float32)
_INT, _FLOAT = ir.IntType(32), ir.FloatType()
_VECTOR = ir.VectorType(_FLOAT, LANES)


def padded_zeros(rows: int, columns: int) -> np.ndarray:
    """Float32 zeros whose rows are whole vectors and start on a cache line."""
    width = -(-max(columns, 1) // LANES) * LANES
    flat = np.zeros(rows * width + LANES, dtype=np.float32)
    skip = -flat.ctypes.data // flat.itemsize % LANES
    return flat[skip : skip + rows * width].reshape(rows, width)


def _load(builder: ir.IRBuilder, address: ir.Value) -> ir.Value:
    return builder.load(builder.bitcast(address, _VECTOR.as_pointer()), align=4)


def _store(builder: ir.IRBuilder, address: ir.Value, vector: ir.Value) -> None:
    builder.store(vector, builder.bitcast(address, _VECTOR.as_pointer()), align=4)


@intrinsic
def pointer(typing: Any, address: Any) -> Any:
    """A pointer to four-byte items, from `array.ctypes.data`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], _FLOAT.as_pointer())

    return _POINTER(types.uintp), generate


@intrinsic
def untyped_pointer(typing: Any, address: Any) -> Any:
    """A pointer for `numba.carray`, from `array.ctypes.data`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], ir.IntType(8).as_pointer())

    return types.voidptr(types.uintp), generate


@intrinsic
def at(typing: Any, start: Any, offset: Any) -> Any:
    """The pointer `offset` items after `start`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        return builder.gep(arguments[0], [arguments[1]])

    return _POINTER(_POINTER, types.intp), generate


@intrinsic
def zeros(typing: Any) -> Any:
    """A pointer to a vector of zeros on the stack, which LLVM then keeps in a register."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            address = builder.bitcast(builder.alloca(_VECTOR), _FLOAT.as_pointer())
        _store(builder, address, _VECTOR(None))
        return address

    return _POINTER(), generate


@intrinsic
def copy(typing: Any, target: Any, source: Any) -> Any:
    """`target[:16] = source[:16]`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        _store(builder, arguments[0], _load(builder, arguments[1]))

    return types.void(_POINTER, _POINTER), generate


@intrinsic
def add_scaled(typing: Any, target: Any, scale: Any, source: Any) -> Any:
    """`target[:16] += scale * source[:16]`."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        target, scale, source = arguments
        first = builder.insert_element(_VECTOR(None), scale, _INT(0))
        scales = builder.shuffle_vector(first, first, ir.VectorType(_INT, LANES)(None))
        product = builder.fmul(scales, _load(builder, source), flags=("contract",))
        _store(builder, target, builder.fadd(_load(builder, target), product, flags=("contract",)))

    return types.void(_POINTER, types.float32, _POINTER), generate


@intrinsic
def prefetch(typing: Any, address: Any) -> Any:
    """Start bringing the memory at a pointer into the cache. Any address is safe."""

    def generate(context: Any, builder: ir.IRBuilder, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [arguments[0].type, _INT, _INT, _INT])
        function = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
        read, keep_close, is_data = map(_INT, (0, 3, 1))
        builder.call(function, [arguments[0], read, keep_close, is_data])

    return types.void(_POINTER), generate
