"""bigWig, with the values of the bedGraph."""

import struct
from typing import BinaryIO

import numpy as np

from scan4mc.outputs.base import Encoder, ScanHeader, Stages
from scan4mc.outputs.big.blocks import MIN_ROWS, compress_blocks
from scan4mc.outputs.big.writer import BigKind, BigPiece, BigWriter, RecordList
from scan4mc.outputs.big.zoom import reductions_for, zoom
from scan4mc.outputs.intervals import Intervals, signal_stages

# A block starts with its record, start and end, a step, its items' common length, their kind and their count.
_BLOCK_HEAD = struct.Struct("<5IBxH")
_WITH_ENDS, _OF_ONE_LENGTH = 1, 2
_BIN = np.dtype([("start", "<u4"), ("end", "<u4"), ("value", "<f4")])
_SITE = np.dtype([("start", "<u4"), ("value", "<f4")])

BIGWIG = BigKind("bigWig", 0x888FFC26, empty_block=_BLOCK_HEAD.pack(0, 0, 0, 0, 1, _OF_ONE_LENGTH, 0))


class BigWigEncoder(Encoder[Intervals, BigPiece]):
    min_rows = MIN_ROWS

    def __init__(self, records: RecordList, reductions: list[int], has_bins: bool) -> None:
        self._number_of_record, self._reductions = records.number_of_record, reductions
        self._has_bins = has_bins

    def encode(self, rows: Intervals) -> BigPiece:
        rows = rows._replace(record=self._number_of_record.take(rows.record))
        items = np.empty(len(rows.start), _BIN if self._has_bins else _SITE)
        items["start"], items["value"] = rows.start, rows.value
        if self._has_bins:
            items["end"] = rows.end
        length, kind = (0, _WITH_ENDS) if self._has_bins else (1, _OF_ONE_LENGTH)

        def body_of(first: int, stop: int) -> bytes:
            place = rows.record.item(first), rows.start.item(first), rows.end.item(stop - 1)
            return _BLOCK_HEAD.pack(*place, 0, length, kind, stop - first) + items[first:stop].tobytes()

        blocks = compress_blocks(rows.record, rows.start, rows.end, body_of)
        return BigPiece(blocks, zoom(rows, self._reductions))


def open_bigwig(file: BinaryIO, header: ScanHeader) -> Stages:
    records, reductions = RecordList(header, BIGWIG), reductions_for(header.bin_size)
    encoder = BigWigEncoder(records, reductions, has_bins=header.bin_size is not None)
    return signal_stages(header, encoder, BigWriter(file, BIGWIG, records, reductions))
