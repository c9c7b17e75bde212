"""The compressed blocks that hold a file's rows or summaries, and where each lies in the genome."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from isal import igzip_lib
from numpy.typing import NDArray

from scan4mc.outputs.base import run_starts

# A leaf of the index. Readers find a block by the first four fields, and fetch it by the last two.
BLOCK_ENTRY = np.dtype(
    [
        ("chrom", "<u4"),
        ("start", "<u4"),
        ("end_chrom", "<u4"),
        ("end", "<u4"),
        ("offset", "<u8"),
        ("size", "<u8"),
    ]
)
# A block must be long enough to repay its Huffman tables, and a reader inflates all of it for one row.
ITEMS_PER_BLOCK = 4096
MIN_ROWS = 512

_LEVEL = 2
# Level 0 spares the making of Huffman tables, which is most of the cost of a contig with few rows.
_LEVEL_0_BYTES = 128


class BigBlocks(NamedTuple):
    data: bytes
    entries: NDArray[np.void]
    """Their offsets count from the start of `data`."""
    items: int
    longest: int
    """The size of the largest block before compression, for which readers set a buffer aside."""


class BlockPlan:
    """Cuts items into blocks. No block has two records, whose numbers follow their names and not the scan."""

    def __init__(self, chrom: NDArray[Any], start: NDArray[Any], end: NDArray[Any]) -> None:
        record_firsts = run_starts(chrom).tolist()
        bounds = zip(record_firsts, [*record_firsts[1:], len(chrom)], strict=True)
        self.firsts = [first for begin, stop in bounds for first in range(begin, stop, ITEMS_PER_BLOCK)]
        self.stops = [*self.firsts[1:], len(chrom)]
        firsts = np.array(self.firsts)
        self.entries = np.empty(len(firsts), BLOCK_ENTRY)
        self.entries["chrom"] = self.entries["end_chrom"] = chrom[firsts]
        self.entries["start"], self.entries["end"] = start[firsts], end[np.subtract(self.stops, 1)]

    def slices(self) -> Iterable[slice]:
        return map(slice, self.firsts, self.stops)

    def compress(self, bodies: Iterable[bytes | memoryview]) -> BigBlocks:
        blocks, longest = [], 0
        for body in bodies:
            level = _LEVEL if len(body) > _LEVEL_0_BYTES else 0
            blocks.append(igzip_lib.compress(body, level, igzip_lib.COMP_ZLIB))
            longest = max(longest, len(body))
        sizes = np.array([len(block) for block in blocks])
        self.entries["size"], self.entries["offset"] = sizes, np.cumsum(sizes) - sizes
        return BigBlocks(b"".join(blocks), self.entries, self.stops[-1], longest)


def unreachable_block(records: int, body: bytes) -> BigBlocks:
    """IGV fails on an index with no leaf. So a file with no rows has a block past its last record."""
    nowhere = np.zeros(1, np.uint32)
    return BlockPlan(nowhere + records, nowhere, nowhere).compress([body])._replace(items=0)
