"""bgzip (BGZF): gzip in blocks that stand alone, so that each worker compresses its own.

Every gzip reader takes the blocks end to end as one file. The SAM specification describes them.
"""

import struct
from typing import NamedTuple

import deflate
import numpy as np
from numpy.typing import NDArray

from scan4mc.core.files import BGZIP_END
from scan4mc.outputs.base import DEFLATE_LEVEL, Encoder, Sites
from scan4mc.outputs.lines import Buffer, as_view
from scan4mc.outputs.text import LineEncoder

# It leaves room for text that does not compress, since a whole block may not pass 64 kB.
_TEXT_PER_BLOCK = 0xFF00
# Every block starts with these bytes, and then its own size less one.
_BLOCK_START = bytes.fromhex("1f8b08040000000000ff060042430200")
_HEADER_SIZE = len(_BLOCK_START) + 2
_PLAIN_HEADER_SIZE = 10

END_OF_FILE = BGZIP_END
MIN_ROWS = 512


class BgzipBlocks(NamedTuple):
    data: bytes
    starts: NDArray[np.int64]

    def virtual_offsets(self, text_offsets: NDArray[np.int64]) -> NDArray[np.int64]:
        """An index points at text by its block's offset, shifted up 16 bits, plus its place in the block."""
        block, within = np.divmod(text_offsets, _TEXT_PER_BLOCK)
        return (self.starts[block] << 16) | within


def compress(text: Buffer) -> BgzipBlocks:
    view = as_view(text)
    parts: list[bytes | memoryview] = []
    starts, size = [], 0
    for at in range(0, len(view), _TEXT_PER_BLOCK):
        member = deflate.gzip_compress(view[at : at + _TEXT_PER_BLOCK], DEFLATE_LEVEL)
        body = memoryview(member)[_PLAIN_HEADER_SIZE:]
        parts += [_BLOCK_START, struct.pack("<H", _HEADER_SIZE + len(body) - 1), body]
        starts.append(size)
        size += _HEADER_SIZE + len(body)
    return BgzipBlocks(b"".join(parts), np.array(starts, np.int64))


class BgzipEncoder(Encoder[Sites, bytes]):
    min_rows = MIN_ROWS

    def __init__(self, lines: LineEncoder[Sites]) -> None:
        self._lines = lines

    def encode(self, rows: Sites) -> bytes:
        return compress(self._lines.encode(rows)).data
