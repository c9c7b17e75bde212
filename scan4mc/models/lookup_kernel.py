"""The lookup network's arithmetic, in portable LLVM vector types.

numba does not vectorise loops over table rows, so the two inner steps are intrinsics. Everything is an
integer, which makes a level the same on every CPU. The intrinsics do not check bounds.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, WINDOW, Codes, G, Scores
from scan4mc.core.jit import inline, kernel
from scan4mc.genome.sites import Positions

UNITS = 32
HIDDEN_UNITS = 16
MAX_LEVEL = 8191
INT16_MAX = 32767

# The k-mer codes of a block stay in the first-level cache.
_BLOCK_BASES = 1024
_BLOCK_SITES = 256

_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
_ROW = ir.VectorType(_I16, UNITS)


def _data(context: Any, builder: Any, signature: Any, args: Any, index: int) -> Any:
    return context.make_array(signature.args[index])(context, builder, args[index])


def _element(builder: Any, array: Any, element: Any, index: Any) -> Any:
    """A pointer to the index-th `element` in an array's memory."""
    index = _I64(index) if isinstance(index, int) else index
    return builder.gep(builder.bitcast(array.data, element.as_pointer()), [index])


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    vector = operands[0].type
    function_type = ir.FunctionType(result, [operand.type for operand in operands])
    full_name = f"llvm.{name}.v{vector.count}i{vector.element.width}"
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, full_name), operands)


def _shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(lanes))(list(lanes)))


def _splat(builder: Any, value: Any, count: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, _I32(0))
    return _shuffle(builder, single, [0] * count)


def _dot_pairs(builder: Any, left: Any, right: Any) -> Any:
    """int16 products summed in neighbouring pairs, spelt as LLVM needs to emit one instruction."""
    count = left.type.count
    wide = ir.VectorType(_I32, count)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    even, odd = (_shuffle(builder, products, range(first, count, 2)) for first in (0, 1))
    return builder.add(even, odd)


@intrinsic
def _first_layer(
    typing_context: Any, tables: Any, steps: Any, kmers: Any, start: Any, units: Any, slot: Any
) -> Any:
    """units[slot] = relu(sum of tables[row + kmers[start + offset]] for offset, row in steps)"""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        tables, steps, kmers, units = (_data(context, builder, signature, args, i) for i in (0, 1, 2, 4))
        window = builder.gep(kmers.data, [args[3]])
        total = cgutils.alloca_once_value(builder, _ROW(None))
        with cgutils.for_range(builder, steps.nitems) as loop:
            kmer = builder.load(builder.gep(window, [builder.load(builder.gep(steps.data, [loop.index]))]))
            table = builder.mul(loop.index, builder.extract_value(tables.shape, 1))
            row = _element(builder, tables, _ROW, builder.add(table, builder.zext(kmer, _I64)))
            builder.store(builder.add(builder.load(total), builder.load(row, align=2)), total)
        active = _call(builder, "smax", _ROW, builder.load(total), _ROW(None))
        builder.store(active, _element(builder, units, _ROW, args[5]), align=2)

    return types.none(tables, steps, kmers, types.int64, units, types.int64), generate


@intrinsic
def _head(
    typing_context: Any, units: Any, slot: Any, weights: Any, bias: Any, shift: Any, output: Any
) -> Any:
    """output . clip((units[slot] @ weights + bias) >> shift, 0, 32767), with weights stored by pairs of rows"""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        units, weights, bias, output = (_data(context, builder, signature, args, i) for i in (0, 2, 3, 5))
        wide, narrow = ir.VectorType(_I32, HIDDEN_UNITS), ir.VectorType(_I16, HIDDEN_UNITS)
        paired = ir.VectorType(_I16, 2 * HIDDEN_UNITS)
        pairs = builder.bitcast(_element(builder, units, _ROW, args[1]), _I32.as_pointer())
        total = builder.load(_element(builder, bias, wide, 0), align=4)
        for pair in range(UNITS // 2):
            inputs = _splat(builder, builder.load(builder.gep(pairs, [_I64(pair)]), align=2), HIDDEN_UNITS)
            row = builder.load(_element(builder, weights, paired, pair), align=2)
            products = _dot_pairs(builder, builder.bitcast(inputs, paired), row)
            total = builder.add(total, products)
        total = builder.ashr(total, _splat(builder, args[4], HIDDEN_UNITS))
        total = _call(builder, "smax", wide, total, wide(None))
        total = _call(builder, "smin", wide, total, wide([INT16_MAX] * HIDDEN_UNITS))
        last = builder.load(_element(builder, output, narrow, 0), align=2)
        return _call(
            builder, "vector.reduce.add", _I32, _dot_pairs(builder, builder.trunc(total, narrow), last)
        )

    return types.int32(units, types.int64, weights, bias, types.int32, output), generate


@inline
def _fill_kmers(codes: Codes, k: int, forward: NDArray[np.uint16], reverse: NDArray[np.uint16]) -> None:
    """The k-mer at each position of both strands, each read from its own 5' end."""
    length = len(codes)
    count = length - k + 1
    for index in range(count):
        forward[index] = 0
        reverse[index] = 0
    mirrored = reverse[_BLOCK_BASES : _BLOCK_BASES + length]
    for index in range(length):
        mirrored[index] = ~codes[np.uint64(length - 1 - index)] & 3
    for letter in range(k):
        ahead, behind = codes[letter:], mirrored[letter:]
        for index in range(count):
            forward[index] = (forward[index] << 2) | (ahead[index] & 3)
        for index in range(count):
            reverse[index] = (reverse[index] << 2) | behind[index]


@kernel
def score_sites(
    codes: Codes,
    sites: Positions,
    k: int,
    offsets: NDArray[np.int64],
    tables: NDArray[np.int16],
    hidden_weights: NDArray[np.int16],
    hidden_bias: NDArray[np.int32],
    hidden_shift: int,
    output_weights: NDArray[np.int16],
    output_bias: int,
    output_shift: int,
    score_of_level: Scores,
) -> Scores:
    """Sites are ascending positions in `codes`, each with its whole window there."""
    scores = np.empty(len(sites), np.float32)
    kmers = np.empty(3 * _BLOCK_BASES, np.uint16)
    units = np.empty((_BLOCK_SITES, UNITS), np.int16)
    done = 0
    while done < len(sites):
        first = sites[done] - FLANK
        block = codes[first : first + _BLOCK_BASES]
        _fill_kmers(block, k, kmers, kmers[_BLOCK_BASES:])
        count = np.searchsorted(sites[done : done + _BLOCK_SITES], first + len(block) - FLANK)
        block_sites, block_scores = sites[done : done + count], scores[done : done + count]
        for slot in range(count):
            start = block_sites[slot] - first - FLANK
            mirrored_start = _BLOCK_BASES + len(block) - WINDOW - start
            on_minus = block[np.uint64(start + FLANK)] == G
            _first_layer(tables, offsets, kmers, start + on_minus * (mirrored_start - start), units, slot)
        for slot in range(count):
            total = _head(units, slot, hidden_weights, hidden_bias, hidden_shift, output_weights)
            level = min(max((total + output_bias) >> output_shift, -MAX_LEVEL), MAX_LEVEL)
            block_scores[slot] = score_of_level[np.uint64(level + MAX_LEVEL)]
        done += max(count, 1)
    return scores
