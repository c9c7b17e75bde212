"""The lookup network's arithmetic, in portable LLVM vector types.

numba does not vectorise loops over table rows, so the two inner steps are intrinsics. Everything is an
integer, which makes a level the same on every CPU. The intrinsics do not check bounds.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK, WINDOW, C, Codes, Scores
from scan4mc.core.jit import inline, intrinsic, kernel
from scan4mc.genome.sites import Positions

UNITS = 32
HIDDEN_UNITS = 16
MAX_LEVEL = 8191
INT16_MAX = 32767

# The k-mer codes of a block stay in the first-level cache.
_BLOCK_BASES = 1024
# Sites go in groups, which share each load of an offset or a weight. Their sums just fit in registers.
_GROUP = 4
# A k-mer is kept as its row's place in 8-byte words, which an x86 address can scale for free.
_WORDS_PER_ROW = UNITS * 2 // 8

_I16, _I32, _I64 = ir.IntType(16), ir.IntType(32), ir.IntType(64)
_ROW = ir.VectorType(_I16, UNITS)
_PAIRED = ir.VectorType(_I16, 2 * HIDDEN_UNITS)
_NARROW = ir.VectorType(_I16, HIDDEN_UNITS)
_WIDE = ir.VectorType(_I32, HIDDEN_UNITS)


def _arrays(context: Any, builder: Any, signature: Any, args: Any) -> list[Any]:
    typed = zip(signature.args, args, strict=True)
    return [
        context.make_array(kind)(context, builder, arg)
        for kind, arg in typed
        if isinstance(kind, types.Array)
    ]


def _at(builder: Any, pointer: Any, element: Any, index: Any) -> Any:
    """The address of the index-th `element` from `pointer`."""
    return builder.gep(builder.bitcast(pointer, element.as_pointer()), [index])


def _load(builder: Any, pointer: Any, element: Any, index: Any = None) -> Any:
    return builder.load(_at(builder, pointer, element, index or _I64(0)), align=2)


def _call(builder: Any, name: str, result: Any, *operands: Any) -> Any:
    vector = operands[0].type
    function_type = ir.FunctionType(result, [operand.type for operand in operands])
    full_name = f"llvm.{name}.v{vector.count}i{vector.element.width}"
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, full_name), operands)


def _shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(lanes))(list(lanes)))


def _splat(builder: Any, value: Any) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, 1)(None), value, _I32(0))
    return _shuffle(builder, single, [0] * HIDDEN_UNITS)


def _dot_pairs(builder: Any, left: Any, right: Any) -> Any:
    """int16 products summed in neighbouring pairs, spelt as LLVM needs to emit one instruction."""
    count = left.type.count
    wide = ir.VectorType(_I32, count)
    products = builder.mul(builder.sext(left, wide), builder.sext(right, wide))
    even, odd = (_shuffle(builder, products, range(first, count, 2)) for first in (0, 1))
    return builder.add(even, odd)


@intrinsic
def _first_layer(
    typing_context: Any, tables: Any, offsets: Any, kmers: Any, starts: Any, units: Any, slot: Any
) -> Any:
    """For a group of slots: units[slot] = relu(sum over p of tables[p, kmers[starts[slot] + offsets[p]]])."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        tables, offsets, kmers, starts, units = _arrays(context, builder, signature, args)
        slots = [builder.add(args[-1], _I64(member)) for member in range(_GROUP)]
        windows = [builder.gep(kmers.data, [_load(builder, starts.data, _I64, slot)]) for slot in slots]
        totals = [cgutils.alloca_once_value(builder, _ROW(None)) for _ in slots]
        with cgutils.for_range(builder, offsets.nitems) as loop:
            offset = _load(builder, offsets.data, _I64, loop.index)
            table = _at(
                builder, tables.data, _ROW, builder.mul(loop.index, builder.extract_value(tables.shape, 1))
            )
            for window, total in zip(windows, totals, strict=True):
                word = builder.zext(_load(builder, window, _I16, offset), _I64)
                row = _load(builder, _at(builder, table, _I64, word), _ROW)
                builder.store(builder.add(builder.load(total), row), total)
        for slot, total in zip(slots, totals, strict=True):
            active = _call(builder, "smax", _ROW, builder.load(total), _ROW(None))
            builder.store(active, _at(builder, units.data, _ROW, slot), align=2)

    return types.none(tables, offsets, kmers, starts, units, types.int64), generate


@intrinsic
def _head(
    typing_context: Any, units: Any, weights: Any, bias: Any, output: Any, sums: Any, shift: Any, slot: Any
) -> Any:
    """For a group of slots: sums[slot] = clip((units[slot] @ weights + bias) >> shift, 0, 32767) @ output."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> None:
        units, weights, bias, output, sums = _arrays(context, builder, signature, args)
        slots = [builder.add(args[-1], _I64(member)) for member in range(_GROUP)]
        totals = [cgutils.alloca_once_value(builder, _load(builder, bias.data, _WIDE)) for _ in slots]
        with cgutils.for_range(builder, _I64(UNITS // 2)) as pair:
            row = _load(builder, weights.data, _PAIRED, pair.index)
            for slot, total in zip(slots, totals, strict=True):
                two_units = _load(builder, _at(builder, units.data, _ROW, slot), _I32, pair.index)
                inputs = builder.bitcast(_splat(builder, two_units), _PAIRED)
                builder.store(builder.add(builder.load(total), _dot_pairs(builder, inputs, row)), total)
        for slot, total in zip(slots, totals, strict=True):
            hidden = builder.ashr(builder.load(total), _splat(builder, args[-2]))
            hidden = _call(builder, "smax", _WIDE, hidden, _WIDE(None))
            hidden = _call(builder, "smin", _WIDE, hidden, _WIDE([INT16_MAX] * HIDDEN_UNITS))
            products = _dot_pairs(
                builder, builder.trunc(hidden, _NARROW), _load(builder, output.data, _NARROW)
            )
            builder.store(
                _call(builder, "vector.reduce.add", _I32, products), _at(builder, sums.data, _I32, slot)
            )

    return types.none(units, weights, bias, output, sums, types.int32, types.int64), generate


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
            forward[index] = (forward[index] << 2) | ((ahead[index] & 3) * _WORDS_PER_ROW)
        for index in range(count):
            reverse[index] = (reverse[index] << 2) | (behind[index] * _WORDS_PER_ROW)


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
    starts = np.empty(_BLOCK_BASES, np.int64)
    sums = np.empty(_BLOCK_BASES, np.int32)
    units = np.empty((_BLOCK_BASES, UNITS), np.int16)
    done = 0
    while done < len(sites):
        first = sites[done] - FLANK
        block = codes[first : first + _BLOCK_BASES]
        _fill_kmers(block, k, kmers, kmers[_BLOCK_BASES:])
        count = np.searchsorted(sites[done : done + _BLOCK_BASES - _GROUP], first + len(block) - FLANK)
        block_sites, block_scores = sites[done : done + count], scores[done : done + count]
        for slot in range(count):
            start = block_sites[slot] - first - FLANK
            mirrored_start = _BLOCK_BASES + len(block) - WINDOW - start
            # Arithmetic, since a branch on the strand would be mispredicted every other time.
            on_minus = block[np.uint64(start + FLANK)] - C
            starts[slot] = start + on_minus * (mirrored_start - start)
        starts[count : count + _GROUP] = 0
        for slot in range(0, count, _GROUP):
            _first_layer(tables, offsets, kmers, starts, units, slot)
        for slot in range(0, count, _GROUP):
            _head(units, hidden_weights, hidden_bias, output_weights, sums, hidden_shift, slot)
        for slot in range(count):
            level = min(max((sums[slot] + output_bias) >> output_shift, -MAX_LEVEL), MAX_LEVEL)
            block_scores[slot] = score_of_level[np.uint64(level + MAX_LEVEL)]
        done += max(count, 1)
    return scores
