"""GFF3 in the shape of PacBio's modifications.gff."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from scan4mc.outputs.base import Sites
from scan4mc.outputs.columns import chrom_column, context_column, strand_column
from scan4mc.outputs.text import TextWriter, join_columns


def escape_seqid(name: str) -> str:
    """GFF3 allows letters, digits and .:^*$@!+_?-| alone."""
    return quote(name, safe=":^*$@!+?|").replace("~", "%7E")


class Gff3Writer(TextWriter):
    def preamble(self) -> str:
        return "##gff-version 3\n"

    def columns(self, sites: Sites) -> Sequence[Any]:
        seqid, position = chrom_column(sites, self.header.names, escape_seqid), sites.start + 1
        attributes = join_columns(["context=", context_column(sites), ";pvalue=", sites.pvalue], "")
        return [
            seqid,
            "scan4mc",
            "m4C",
            position,
            position,
            sites.score,
            strand_column(sites),
            ".",
            attributes,
        ]
