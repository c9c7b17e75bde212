"""GFF3 in the shape of PacBio's modifications.gff, with the Sequence Ontology's terms as types."""

from typing import BinaryIO
from urllib.parse import quote

from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.outputs.base import ScanHeader, Sites, Stages
from scan4mc.outputs.fractions import fraction_texts
from scan4mc.outputs.lines import LinePart, TextTable, tab_separated
from scan4mc.outputs.text import LineEncoder, MotifTexts, PlainWriter, context_texts, strand_texts


def escape_seqid(name: str) -> str:
    """GFF3 allows letters, digits and .:^*$@!+_?-| alone."""
    return quote(name, safe=":^*$@!+?|").replace("~", "%7E")


class Gff3Encoder(LineEncoder[Sites]):
    def __init__(self, header: ScanHeader) -> None:
        self._names = TextTable.of(map(escape_seqid, header.names))
        self._types = MotifTexts(
            header,
            lambda motif: MODIFICATIONS[motif.modification].ontology_term,
            MODIFICATIONS[header.modification].ontology_term,
        )
        self._motifs = MotifTexts(header, lambda motif: f";motif={motif.letters}")

    def parts(self, rows: Sites) -> list[LinePart]:
        position = rows.start + 1
        return tab_separated(
            self._names.take(rows.record),
            "scan4mc",
            self._types.of(rows),
            position,
            position,
            fraction_texts(rows.score),
            strand_texts(rows),
            ".",
            ["context=", context_texts(rows), ";pvalue=", fraction_texts(rows.pvalue), self._motifs.of(rows)],
        )


def open_gff3(file: BinaryIO, header: ScanHeader) -> Stages:
    return Stages(Gff3Encoder(header), PlainWriter(file, b"##gff-version 3\n"))
