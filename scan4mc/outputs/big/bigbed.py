"""bigBed, with the rows of the BED. Its zoom levels summarise how many rows each base has."""

from typing import BinaryIO

import numpy as np

from scan4mc.outputs.base import Encoder, ScanHeader, Sites, Stages, run_lengths, run_starts
from scan4mc.outputs.bed import BedFields
from scan4mc.outputs.big.blocks import MIN_ROWS, compress_blocks
from scan4mc.outputs.big.writer import BigKind, BigPiece, BigWriter, RecordList
from scan4mc.outputs.big.zoom import reductions_for, zoom
from scan4mc.outputs.intervals import Intervals
from scan4mc.outputs.lines import TextTable, as_view, format_lines

_AUTOSQL = b"""table bed6
"Predicted sites of DNA methylation"
(
string chrom;      "Record"
uint   chromStart; "Position of the modified base, from 0"
uint   chromEnd;   "One past that position"
string name;       "Modification"
uint   score;      "Model score, from 0 to 1000"
char[1] strand;    "Strand of the modified base"
)
\0"""

BIGBED = BigKind("bigBed", 0x8789F2EB, 6, _AUTOSQL)


class BigBedEncoder(Encoder[Sites, BigPiece]):
    min_rows = MIN_ROWS

    def __init__(self, header: ScanHeader, records: RecordList, reductions: list[int]) -> None:
        self._number_of_record, self._reductions = records.number_of_record, reductions
        self._fields = BedFields(header)

    def encode(self, rows: Sites) -> BigPiece:
        chrom, start, end = self._number_of_record.take(rows.record), rows.start, rows.start + 1
        # A row is its place in binary, and then its other fields as a text that ends with a zero byte.
        places = np.empty((len(rows), 3), "<u4")
        places[:, 0], places[:, 1], places[:, 2] = chrom, start, end
        items = format_lines(
            [TextTable.of_rows(places.view(np.uint8)).in_order(), *self._fields.of(rows), "\0"]
        )
        data, offsets = as_view(items.data), items.offsets
        blocks = compress_blocks(chrom, start, end, lambda first, stop: data[offsets[first] : offsets[stop]])

        firsts = run_starts(chrom, start)
        depths = Intervals(chrom[firsts], start[firsts], end[firsts], run_lengths(firsts, len(rows)))
        return BigPiece(blocks, zoom(depths, self._reductions))


def open_bigbed(file: BinaryIO, header: ScanHeader) -> Stages:
    records, reductions = RecordList(header, BIGBED), reductions_for(None)
    return Stages(BigBedEncoder(header, records, reductions), BigWriter(file, BIGBED, records, reductions))
