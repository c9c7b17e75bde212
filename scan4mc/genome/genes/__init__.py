"""The genes of a GFF3, GTF or GenBank file."""

from scan4mc.genome.genes.annotation import AnnotatedGene, Annotation
from scan4mc.genome.genes.read import gene_spans, is_annotation, read_annotation, read_annotation_stream

__all__ = [
    "AnnotatedGene",
    "Annotation",
    "gene_spans",
    "is_annotation",
    "read_annotation",
    "read_annotation_stream",
]
