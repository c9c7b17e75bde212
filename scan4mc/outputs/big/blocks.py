"""The compressed blocks that hold a file's rows or summaries, and where each lies in the genome."""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

import deflate
import numpy as np
from numpy.typing import NDArray

from scan4mc.outputs.base import DEFLATE_LEVEL, run_starts

# A block must be long enough to repay its Huffman tables, and a reader inflates all of it for one row.
ITEMS_PER_BLOCK = 2048
MIN_ROWS = 512

BLOCK_PLACE = np.dtype([("chrom", "<u4"), ("start", "<u4"), ("end", "<u4"), ("size", "<u4")])
_BLOCK_PLACE = struct.Struct("<4I")


class BigBlocks(NamedTuple):
    data: bytes
    places: bytes
    """The BLOCK_PLACE of each block."""
    items: int
    longest: int
    """The size of the largest block before compression, for which readers set a buffer aside."""


def compress_blocks(
    chrom: NDArray[Any],
    start: NDArray[Any],
    end: NDArray[Any],
    body_of: Callable[[int, int], bytes | memoryview],
) -> BigBlocks:
    """Cut items into blocks. `body_of(first, stop)` gives the bytes of the block with that range of items.

    No block has two records, since their numbers follow their names and not the order of the scan.
    """
    record_firsts = [0] if chrom[0] == chrom[-1] else run_starts(chrom).tolist()
    blocks, places, longest = [], [], 0
    for record_first, record_stop in zip(record_firsts, [*record_firsts[1:], len(chrom)], strict=True):
        for first in range(record_first, record_stop, ITEMS_PER_BLOCK):
            stop = min(first + ITEMS_PER_BLOCK, record_stop)
            body = body_of(first, stop)
            block = deflate.zlib_compress(body, DEFLATE_LEVEL)
            blocks.append(block)
            places.append(
                _BLOCK_PLACE.pack(chrom.item(first), start.item(first), end.item(stop - 1), len(block))
            )
            longest = max(longest, len(body))
    return BigBlocks(b"".join(blocks), b"".join(places), len(chrom), longest)


def unreachable_block(records: int, body: bytes) -> BigBlocks:
    """IGV fails on an index with no leaf. So a file with no rows has a block past its last record."""
    block = deflate.zlib_compress(body, DEFLATE_LEVEL)
    # A longest block of 0 would say that the blocks are not compressed.
    return BigBlocks(
        bytes(block), _BLOCK_PLACE.pack(records, 0, 0, len(block)), items=0, longest=len(body) + 1
    )
