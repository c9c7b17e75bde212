"""BED6, with the modification as each row's name."""

from typing import BinaryIO

import numpy as np

from scan4mc.outputs.base import ScanHeader, Sites, Stages
from scan4mc.outputs.lines import LinePart, TextTable, tab_separated
from scan4mc.outputs.text import LineEncoder, MotifTexts, PlainWriter, strand_texts


class BedFields:
    """The three fields after a row's place, which bigBed holds as text too."""

    def __init__(self, header: ScanHeader) -> None:
        self._modifications = MotifTexts(header, lambda motif: motif.modification, header.modification)

    def of(self, sites: Sites) -> list[LinePart]:
        scores = np.rint(sites.score.astype(np.float64) * 1000).astype(np.int16)
        return [self._modifications.of(sites), "\t", scores, "\t", strand_texts(sites)]


class BedEncoder(LineEncoder[Sites]):
    def __init__(self, header: ScanHeader) -> None:
        self._names = TextTable.of(header.names)
        self._fields = BedFields(header)

    def parts(self, rows: Sites) -> list[LinePart]:
        return tab_separated(self._names.take(rows.record), rows.start, rows.start + 1, self._fields.of(rows))


def open_bed(file: BinaryIO, header: ScanHeader) -> Stages:
    return Stages(BedEncoder(header), PlainWriter(file))
