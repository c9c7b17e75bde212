"""bedGraph, without a track line."""

from typing import BinaryIO

from scan4mc.outputs.base import ScanHeader, Stages
from scan4mc.outputs.fractions import fraction_texts
from scan4mc.outputs.intervals import Intervals, signal_stages
from scan4mc.outputs.lines import LinePart, TextTable, tab_separated
from scan4mc.outputs.text import LineEncoder, PlainWriter


class BedGraphEncoder(LineEncoder[Intervals]):
    def __init__(self, header: ScanHeader) -> None:
        self._names = TextTable.of(header.names)

    def parts(self, rows: Intervals) -> list[LinePart]:
        values = fraction_texts(rows.value) if rows.value.dtype.kind == "f" else rows.value
        return tab_separated(self._names.take(rows.record), rows.start, rows.end, values)


def open_bedgraph(file: BinaryIO, header: ScanHeader) -> Stages:
    return signal_stages(header, BedGraphEncoder(header), PlainWriter(file))
