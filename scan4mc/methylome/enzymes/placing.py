"""The genes of a batch in their records' coordinates, each with the open frames on either side of it."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from scan4mc.methylome.enzymes.batches import Batch, Segment
from scan4mc.methylome.enzymes.damage import assess_damage
from scan4mc.methylome.enzymes.genes import Gene, find_genes
from scan4mc.methylome.enzymes.known import METHYLASE_TYPES
from scan4mc.methylome.enzymes.model import EnzymeModel
from scan4mc.methylome.enzymes.translation import open_frames, translate

# A restriction enzyme is at least this long, and only a small control gene may part it from its partner.
_MIN_NEIGHBOUR_CODONS = 120
_MAX_BASES_TO_NEIGHBOUR = 700


class _Span(Protocol):
    @property
    def start(self) -> int: ...

    @property
    def end(self) -> int: ...


class _Place(NamedTuple):
    start: int
    """On the plus strand of the batch."""
    end: int
    strand: str


class PlacedGene(NamedTuple):
    start: int
    """On the plus strand of its record."""
    end: int
    strand: str
    gene: Gene
    neighbours: list[str]
    """The proteins that the open frames beside it would make."""


def bases_apart(first: _Span, second: _Span) -> int:
    """It is negative where they overlap."""
    return max(first.start, second.start) - min(first.end, second.end)


class _Strand:
    def __init__(self, batch: Batch, name: str, code: NDArray[np.uint8]) -> None:
        self.name = name
        self.codes = batch.strands["+-".index(name)]
        self.residues = translate(self.codes, code)
        self._starts, self._ends = open_frames(self.residues, _MIN_NEIGHBOUR_CODONS)

    def place(self, start: int, end: int) -> _Place:
        """It turns this strand's coordinates into the plus strand's, and so also back."""
        length = len(self.codes)
        return _Place(start, end, "+") if self.name == "+" else _Place(length - end, length - start, "-")

    def frames_in(self, start: int, end: int) -> Iterator[tuple[_Place, str]]:
        """The long open frames that reach into this part of the plus strand, and their proteins."""
        own = self.place(start, end)
        for at in np.flatnonzero((self._starts < own.end) & (self._ends > own.start)):
            first, last = int(self._starts[at]), int(self._ends[at])
            yield self.place(first, last), self.residues[first:last:3].tobytes().decode()


def placed_genes(
    model: EnzymeModel, batch: Batch, code: NDArray[np.uint8]
) -> Iterator[tuple[Segment, list[PlacedGene]]]:
    """Each segment that has genes, with those genes."""
    strands = [_Strand(batch, name, code) for name in "+-"]
    of_segment: dict[int, dict[_Place, Gene]] = defaultdict(dict)
    for strand in strands:
        pieces = defaultdict(list)
        for gene in find_genes(model, strand.codes, strand.residues):
            pieces[int(batch.segment_at(np.array(strand.place(gene.start, gene.end).start)))].append(gene)
        for number, own in pieces.items():
            of_segment[number] |= {
                strand.place(gene.start, gene.end): gene for gene in assess_damage(model, own)
            }

    for number, genes in of_segment.items():
        segment, offset = batch.segments[number], int(batch.offsets[number])
        shift, inside = segment.start - offset, range(offset, offset + segment.end - segment.start)
        methylases = [place for place, gene in genes.items() if gene.enzyme_type in METHYLASE_TYPES]
        placed = [
            PlacedGene(
                at.start + shift,
                at.end + shift,
                at.strand,
                gene,
                _neighbours(at, methylases, strands, inside),
            )
            for at, gene in genes.items()
        ]
        yield segment, placed


def _neighbours(gene: _Place, methylases: list[_Place], strands: list[_Strand], inside: range) -> list[str]:
    """A frame nearer to another methyltransferase is that one's, and one over the gene is its shadow."""
    start = max(gene.start - _MAX_BASES_TO_NEIGHBOUR, inside.start)
    end = min(gene.end + _MAX_BASES_TO_NEIGHBOUR, inside.stop)
    return [
        protein
        for strand in strands
        for frame, protein in strand.frames_in(start, end)
        if -bases_apart(gene, frame) < min(frame.end - frame.start, gene.end - gene.start) / 2
        and all(bases_apart(gene, frame) <= bases_apart(other, frame) for other in methylases)
    ]
