"""Genes, whatever file they came from."""

from dataclasses import dataclass
from typing import NamedTuple

from scan4mc.core.errors import InputError, suggest

Span = tuple[int, int]


class AnnotatedGene(NamedTuple):
    """Positions count from 0, and ends are exclusive.

    A gene that crosses the origin of a circle ends past its record's length, as in GFF3.
    """

    name: str
    """Its symbol, such as thrA, or else its locus tag or id."""
    chrom: str
    start: int
    end: int
    strand: str
    """It is "+", "-" or, if the file does not say, "."."""
    coding: tuple[Span, ...] = ()
    """The stretches that any of its transcripts translates, in order."""
    other_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Annotation:
    source: str
    genes: list[AnnotatedGene]
    """In the order of the records, and then by start."""
    lengths: dict[str, int | None]
    """Every record that the file names, with its length where that is known."""
    circular: frozenset[str]
    sequences: dict[str, bytearray]
    """The bases that the file itself holds, as GenBank and Prokka's GFF3 do."""

    def find(self, name: str) -> list[AnnotatedGene]:
        """The genes with this symbol, locus tag or id. Case matters only where it tells genes apart."""
        wanted = name.strip()
        found = [gene for gene in self.genes if wanted in (gene.name, *gene.other_names)] or [
            gene for gene in self.genes if wanted.lower() in map(str.lower, (gene.name, *gene.other_names))
        ]
        if not found:
            choice = suggest(wanted, dict.fromkeys(gene.name for gene in self.genes))
            raise InputError(f"has no gene named {wanted[:80]!r}. {choice}", self.source)
        return found

    def pieces(self, gene: AnnotatedGene) -> list[Span]:
        """Its span inside the record, which is in two pieces if it crosses the origin."""
        length = self.lengths[gene.chrom]
        if length is None or gene.end <= length:
            return [(gene.start, gene.end)]
        return [(gene.start, length), (0, gene.end - length)]
