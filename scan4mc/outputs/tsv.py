"""The Parquet columns and each site's window, as a table for people and spreadsheets."""

from typing import BinaryIO

from scan4mc.core.tables import spreadsheet_text
from scan4mc.outputs import bgzip
from scan4mc.outputs.base import MOTIF_COLUMNS, SITE_COLUMNS, ScanHeader, Sites, Stages
from scan4mc.outputs.fractions import fraction_texts
from scan4mc.outputs.lines import LinePart, TextTable, tab_separated
from scan4mc.outputs.text import LineEncoder, MotifTexts, PlainWriter, context_texts, strand_texts


class TsvEncoder(LineEncoder[Sites]):
    def __init__(self, header: ScanHeader) -> None:
        self._names = TextTable.of(map(spreadsheet_text, header.names))
        self._motif_fields = MotifTexts(header, lambda motif: f"\t{motif.modification}\t{motif.letters}")

    def parts(self, rows: Sites) -> list[LinePart]:
        return tab_separated(
            self._names.take(rows.record),
            rows.start,
            rows.start + 1,
            strand_texts(rows),
            fraction_texts(rows.score),
            fraction_texts(rows.pvalue),
            [context_texts(rows), self._motif_fields.of(rows)],
        )


def open_tsv(file: BinaryIO, header: ScanHeader) -> Stages:
    return Stages(TsvEncoder(header), PlainWriter(file, _heading(header)))


def open_compressed_tsv(file: BinaryIO, header: ScanHeader) -> Stages:
    heading = bgzip.compress(_heading(header)).data
    return Stages(bgzip.BgzipEncoder(TsvEncoder(header)), PlainWriter(file, heading, bgzip.END_OF_FILE))


def _heading(header: ScanHeader) -> bytes:
    names = [*SITE_COLUMNS, "context", *(() if header.motifs is None else MOTIF_COLUMNS)]
    return ("\t".join(names) + "\n").encode()
