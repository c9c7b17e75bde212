"""Parquet's encodings of whole numbers: bit-packed codes, runs of one code, and packed differences.

Positions are stored as differences, which are small. In each block of 128 the smallest difference is
subtracted, and each 32 are then packed in as many bits as their largest needs. So 100 101 104 106 becomes
the first value 100, the smallest difference 1, and 0 2 1 in two bits each.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.jit import kernel
from scan4mc.outputs.lines import Bytes
from scan4mc.outputs.parquet.thrift import signed_varint, varint

Numbers = NDArray[np.int64]

_BLOCK, _MINIBLOCK = 128, 32
_MINIBLOCKS = _BLOCK // _MINIBLOCK
_MAX_BLOCK_BYTES = 10 + _MINIBLOCKS + 8 * _BLOCK
# The packer always stores a whole 64-bit word.
_SPARE_BYTES = 8


def plain_texts(texts: Iterable[bytes]) -> bytes:
    """The body of a dictionary page of texts."""
    return b"".join([len(text).to_bytes(4, "little") + text for text in texts])


def packed_codes(codes: NDArray[np.int32] | NDArray[np.bool_], highest: int) -> bytes:
    """The body of a page of dictionary codes, each in as many bits as the highest needs."""
    width, groups = max(highest.bit_length(), 1), -(-len(codes) // 8)
    # Codes come in groups of eight, and the last is filled with zeros.
    if width == 1:
        out = np.packbits(codes, bitorder="little")
    else:
        out = np.zeros(groups * width + _SPARE_BYTES, np.uint8)
        _pack(codes, 0, len(codes), width, out, 0)
    return b"".join([bytes([width]), varint(groups << 1 | 1), out.data[: groups * width]])


def counted_runs(lengths: Numbers) -> bytes:
    """The body of a page in which code 0 comes `lengths[0]` times, then code 1, and so on."""
    width = max((len(lengths) - 1).bit_length(), 1)
    # A run is the varint of twice its length, and then its code in whole bytes.
    sevens = 2 * lengths[:, None] >> np.arange(0, 35, 7)
    varints = np.where(sevens > 0x7F, sevens | 0x80, sevens)
    codes = np.arange(len(lengths))[:, None] >> np.arange(0, width, 8)
    is_written = np.hstack([sevens > 0, np.ones(codes.shape, np.bool_)])
    return bytes([width]) + np.hstack([varints, codes])[is_written].astype(np.uint8).tobytes()


def packed_differences(values: Numbers) -> bytes:
    """What follows `differences_head` in a page. Adding a constant to the values does not change it."""
    out = np.empty((len(values) // _BLOCK + 1) * _MAX_BLOCK_BYTES + _SPARE_BYTES, np.uint8)
    return out[: _pack_differences(values, np.empty(_BLOCK, np.int64), out)].tobytes()


def differences_head(count: int, first: int) -> bytes:
    return varint(_BLOCK) + varint(_MINIBLOCKS) + varint(count) + signed_varint(first)


@kernel
def _pack(values: NDArray[Any], first: int, last: int, width: int, out: Bytes, offset: int) -> None:
    """Write `values[first:last]` from `out[offset]` on, lowest bits first. The width is at most 56."""
    # Unsigned indices spare numba's check for negative ones, and the eight stores then become one.
    at, word, bits = np.uint64(offset), np.uint64(0), np.uint64(0)
    for index in range(first, last):
        word |= np.uint64(values[np.uint64(index)]) << bits
        bits += np.uint64(width)
        for byte in range(8):
            out[at + np.uint64(byte)] = word >> np.uint64(8 * byte)
        at += bits >> np.uint64(3)
        word >>= bits & np.uint64(56)
        bits &= np.uint64(7)


@kernel
def _pack_differences(values: Numbers, block: Numbers, out: Bytes) -> int:
    """Return the number of bytes written."""
    at = 0
    for first in range(1, len(values), _BLOCK):
        count = min(_BLOCK, len(values) - first)
        smallest = values[first] - values[first - 1]
        for index in range(count):
            block[index] = values[np.uint64(first + index)] - values[np.uint64(first + index - 1)]
            smallest = min(smallest, block[index])
        for index in range(_BLOCK):
            block[index] = block[index] - smallest if index < count else 0

        number = (smallest << 1) ^ (smallest >> 63)
        while number > 0x7F:
            out[at] = number | 0x80
            number >>= 7
            at += 1
        out[at] = number
        widths_at = at + 1
        at = widths_at + _MINIBLOCKS

        for miniblock in range(_MINIBLOCKS):
            begin = miniblock * _MINIBLOCK
            all_bits = width = 0
            for index in range(_MINIBLOCK):
                all_bits |= block[begin + index]
            while all_bits >> width:
                width += 1
            out[widths_at + miniblock] = width
            _pack(block, begin, begin + _MINIBLOCK, width, out, at)
            at += width * _MINIBLOCK // 8
    return at
