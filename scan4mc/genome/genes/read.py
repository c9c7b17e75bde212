"""Reading an annotation file, whose format is known by its content."""

import re
from collections.abc import Mapping
from typing import BinaryIO

from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath, as_text, display_name, first_bytes, open_binary
from scan4mc.genome.genbank_records import is_genbank
from scan4mc.genome.genes.annotation import Annotation
from scan4mc.genome.genes.features import assemble
from scan4mc.genome.genes.genbank import read_genbank_features
from scan4mc.genome.genes.gff import read_gff_features
from scan4mc.genome.genome import Genome
from scan4mc.genome.record_names import RecordNames

# In a BED row the second and third columns are numbers. Here the third is a word.
_GFF_START = re.compile(
    rb'##gff-version|(?:^|\r)[^#\s][^\t\r\n]*\t[^\t\r\n]*\t"?[A-Za-z][^\t\r\n]*\t\d+\t\d+\t[^\t\r\n]*\t"?[-+.?]"?\t',
    re.MULTILINE,
)


def is_annotation(head: bytes) -> bool:
    """Whether a file that starts with these bytes is GFF3, GTF or GenBank."""
    return is_genbank(head) or bool(_GFF_START.search(head))


def read_annotation(path: StrPath, lengths: Mapping[str, int] | None = None) -> Annotation:
    """Read GFF3, GTF or GenBank, compressed or not.

    `lengths` are the genome's, by record, as far as they are known. A file of another assembly is refused.
    """
    with open_binary(path) as stream:
        return read_annotation_stream(stream, display_name(path), lengths)


def read_annotation_stream(
    stream: BinaryIO, source: str, lengths: Mapping[str, int] | None = None
) -> Annotation:
    """`stream` comes from `open_binary`."""
    head = first_bytes(stream)
    if is_genbank(head):
        return assemble(read_genbank_features(stream, source), lengths or {})
    if head.lstrip().startswith(b">") or b"\0" in head:
        raise InputError("is not GFF3, GTF or GenBank in plain text (UTF-8)", source)
    lines = as_text(stream)
    return assemble(read_gff_features(lines, source), lengths or {})


def gene_spans(genome: Genome, stream: BinaryIO, source: str) -> list[tuple[int, int, int]]:
    """The record, start and end of each gene. Genes on records that the genome lacks are left out."""
    lengths = genome.lengths_by_name()
    annotation = read_annotation_stream(stream, source, lengths)
    if strangers := [name for name in annotation.lengths if name not in lengths]:
        unannotated = RecordNames((name for name in lengths if name not in annotation.lengths), genome.source)
        for name in strangers:
            unannotated.refuse_restyled(name, source)
    spans = [
        (genome.record_of_name[gene.chrom], start, end)
        for gene in annotation.genes
        if gene.chrom in lengths
        for start, end in annotation.pieces(gene)
    ]
    if not spans:
        annotated = dict.fromkeys(gene.chrom for gene in annotation.genes)
        raise RecordNames(genome.names, genome.source).mismatch(annotated, source)
    return spans
