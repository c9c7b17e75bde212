"""BED in bgzip, with a tabix index that is gathered as the rows are written.

An index files each row under the smallest bin that holds it, in a tree of bins whose leaves are windows of
16,384 bases. Our rows are one base long, so each is in a leaf, and the rows of a window are adjacent. The
whole index therefore follows from where each window's first row is. The workers find those places within
their own blocks, and the writer adds the offset at which the blocks land.
"""

import struct
from itertools import groupby
from operator import itemgetter
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.errors import OutputError
from scan4mc.outputs import bgzip
from scan4mc.outputs.base import Encoder, Index, ScanHeader, Sites, Stages, Writer, run_starts
from scan4mc.outputs.bed import BedEncoder
from scan4mc.outputs.lines import format_lines

_WINDOW_BITS = 14
_TBI_DEPTH = 5
# Each level of the tree has eight times the bins of the one above.
MAX_TBI_LENGTH = 1 << (_WINDOW_BITS + 3 * _TBI_DEPTH)

# Positions count from 0, the name, start and end are in columns 1 to 3, and "#" starts a comment.
_BED_PRESET = struct.pack("<6i", 0x10000, 1, 2, 3, ord("#"), 0)
_RECORD, _WINDOW, _ROWS_BEFORE, _OFFSET = range(4)


class IndexedBlocks(NamedTuple):
    data: bytes
    rows: int
    windows: NDArray[np.int64]
    """Each window has its record, its number there, the rows before it, and its virtual offset."""


class IndexedBedEncoder(Encoder[Sites, IndexedBlocks]):
    min_rows = bgzip.MIN_ROWS

    def __init__(self, header: ScanHeader) -> None:
        self._bed = BedEncoder(header)

    def encode(self, rows: Sites) -> IndexedBlocks:
        lines = format_lines(self._bed.parts(rows))
        blocks = bgzip.compress(lines.data)
        window = rows.start >> _WINDOW_BITS
        firsts = run_starts(rows.record, window)
        offsets = blocks.virtual_offsets(lines.offsets[firsts])
        windows = np.column_stack([rows.record[firsts], window[firsts], firsts, offsets])
        return IndexedBlocks(blocks.data, len(rows), windows)


class IndexedBedWriter(Writer[IndexedBlocks]):
    def __init__(self, file: BinaryIO, header: ScanHeader) -> None:
        super().__init__(file)
        self._names = header.names
        self._longest = int(header.lengths[header.scanned_records].max(initial=0))
        self._windows = [np.empty((0, 4), np.int64)]
        self._rows = self._size = 0

    def append(self, encoded: IndexedBlocks) -> None:
        self.file.write(encoded.data)
        self._windows.append(np.add(encoded.windows, (0, 0, self._rows, self._size << 16)))
        self._rows += encoded.rows
        self._size += len(encoded.data)

    def finish(self, summary: dict[str, Any]) -> None:
        self.file.write(bgzip.END_OF_FILE)

    def index(self) -> Index:
        windows = np.concatenate(self._windows)
        # A window that two chunks share was reported by both.
        windows = windows[run_starts(windows[:, _RECORD], windows[:, _WINDOW])]
        ends = np.append(windows[:, [_ROWS_BEFORE, _OFFSET]], [(self._rows, self._size << 16)], axis=0)[1:]
        spans = zip(*windows.T.tolist(), *ends.T.tolist(), strict=True)

        is_csi, depth = self._longest > MAX_TBI_LENGTH, _TBI_DEPTH
        while self._longest > 8**depth << _WINDOW_BITS:
            depth += 1
        names, bins = [], []
        for record, own_spans in groupby(spans, itemgetter(_RECORD)):
            names.append(self._names[record].encode() + b"\0")
            bins.append(_record_index(list(own_spans), depth, is_csi))

        settings = _BED_PRESET + struct.pack("<i", sum(map(len, names))) + b"".join(names)
        count = struct.pack("<i", len(names))
        if is_csi:
            head = b"CSI\1" + struct.pack("<3i", _WINDOW_BITS, depth, len(settings)) + settings + count
        else:
            head = b"TBI\1" + count + settings
        data = bgzip.compress(head + b"".join(bins)).data + bgzip.END_OF_FILE
        return Index(".csi" if is_csi else ".tbi", data)


def _record_index(spans: list[tuple[int, ...]], depth: int, is_csi: bool) -> bytes:
    """A span is a row of `IndexedBlocks.windows`, and then the row count and the offset at its end."""

    def bin_head(number: int, first_offset: int, chunks: int) -> bytes:
        return (
            struct.pack("<IQi", number, first_offset, chunks)
            if is_csi
            else struct.pack("<Ii", number, chunks)
        )

    first_leaf, past_last_leaf = (8**depth - 1) // 7, (8 ** (depth + 1) - 1) // 7
    parts = [struct.pack("<i", len(spans) + 1)]
    offset_of_window: list[int] = []
    for _, window, _, begin, _, end in spans:
        parts += [bin_head(first_leaf + window, begin, 1), struct.pack("<QQ", begin, end)]
        offset_of_window += [begin] * (window + 1 - len(offset_of_window))

    # By htslib's convention, one more bin gives the record's extent and its number of rows.
    (*_, rows_before, begin, _, _), (*_, rows_after, end) = spans[0], spans[-1]
    parts += [bin_head(past_last_leaf + 1, 0, 2), struct.pack("<4Q", begin, end, rows_after - rows_before, 0)]
    if not is_csi:
        parts.append(struct.pack(f"<i{len(offset_of_window)}Q", len(offset_of_window), *offset_of_window))
    return b"".join(parts)


def open_indexed_bed(file: BinaryIO, header: ScanHeader) -> Stages:
    for record in header.scanned_records.tolist():
        if header.names[record].startswith("#"):
            raise OutputError(
                f"tabix would take the rows of {header.names[record]!r} for comments. "
                "Rename the record, or choose another format."
            )
    return Stages(IndexedBedEncoder(header), IndexedBedWriter(file, header))
