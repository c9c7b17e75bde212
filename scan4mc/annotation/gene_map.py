"""Which gene and which region each position of a genome belongs to.

A position takes the highest region that any gene gives it: coding, then other genic, then upstream, then
intergenic. Among the genes that give it that region, it takes the one whose start is nearest. The answer
changes only at a few positions for each gene, so it is worked out once, as a sorted table of segments,
and a site then costs one binary search.

    genes       <----a----|        |----b---->      | is a gene's first base
    region      cccccccccccuuuiiuuuccccccccccc      with 3 bases upstream
    gene        aaaaaaaaaaaaaaabbbbbbbbbbbbbbb

All records share one axis, on which a position's key is its record's number times a large stride, plus
the position. A circle's genes are also laid down whole turns earlier and later, and cut to the
record, so nothing else needs to know about the origin.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.annotation import DEFAULT_UPSTREAM
from scan4mc.genome.genes import Annotation

REGIONS = ("intergenic", "upstream", "other_genic", "coding")
INTERGENIC, UPSTREAM, OTHER_GENIC, CODING = range(len(REGIONS))
NO_GENE = -1

MAX_POSITION = 1 << 37
RECORD_STRIDE = 1 << 40

Integers = NDArray[np.int64]


class Stretches(NamedTuple):
    """Stretches of the axis, each of which belongs to a gene."""

    gene: Integers
    low: Integers
    high: Integers
    gene_start: Integers
    """The key of the gene's first base, on the same turn of a circle as the stretch."""


class Places(NamedTuple):
    gene: Integers
    """An index into the annotation's genes, or NO_GENE on a record that has none."""
    region: NDArray[np.int8]
    """An index into REGIONS."""
    distance: Integers
    """Along the gene's strand: 0 at its first base, and negative before it."""


class GeneMap:
    def __init__(self, annotation: Annotation, upstream: int = DEFAULT_UPSTREAM) -> None:
        self.annotation = annotation
        self._record_of_name = {name: record for record, name in enumerate(annotation.lengths)}
        genes = annotation.genes
        self._base = np.array([self.first_key(gene.chrom) for gene in genes])
        self._length = np.array([annotation.lengths[gene.chrom] or MAX_POSITION for gene in genes])
        self._circular = np.array([gene.chrom in annotation.circular for gene in genes])
        self._sign = np.array([-1 if gene.strand == "-" else 1 for gene in genes])
        start, end = np.array([(gene.start, gene.end) for gene in genes]).T
        self._start = np.where(self._sign < 0, end - 1, start)

        every_gene = np.arange(len(genes))
        # On a small circle, the region ends where it comes round to the gene's own end.
        reach = np.minimum(min(upstream, MAX_POSITION), self._length - self._circular * (end - start))
        reach[[gene.strand == "." for gene in genes]] = 0
        self.bodies = self._lay(every_gene, start, end)
        self.upstreams = self.around_starts(-reach, 0)
        parts = [(number, *part) for number, gene in enumerate(genes) for part in gene.coding]
        coding = self._lay(*np.array(parts, np.int64).reshape(-1, 3).T)
        self._divide([self._nearest_starts(), self.upstreams, self.bodies, coding])

    def first_key(self, chrom: str) -> int:
        """The key of a record's first base. Records that the annotation lacks share a last, empty one."""
        return self._record_of_name.get(chrom, len(self._record_of_name)) * RECORD_STRIDE

    def locate(self, keys: Integers) -> Places:
        segment = np.searchsorted(self.edges, keys, side="right") - 1
        gene = self._gene[segment]
        return Places(gene, self.region[segment], (keys - self._gene_start[segment]) * self._sign[gene])

    def around_starts(self, first: Integers | int, end: Integers | int) -> Stretches:
        """For every gene, the positions whose distance is at least `first` and less than `end`."""
        low = np.where(self._sign < 0, self._start - end + 1, self._start + first)
        return self._lay(np.arange(len(low)), low, low + end - first)

    def _lay(self, gene: Integers, low: Integers, high: Integers) -> Stretches:
        """Put stretches on the axis. Their positions may lie before or past their record."""
        source, shift = self._turns(gene)
        gene = gene[source]
        return self._cut(gene, low[source] + shift, high[source] + shift, self._start[gene] + shift)

    def _turns(self, gene: Integers) -> tuple[Integers, Integers]:
        """An index into `gene` for each copy, and what to add to that copy's positions to make keys."""
        on_circle = np.flatnonzero(self._circular[gene])
        turns = np.array([-2, -1, 1])
        source = np.r_[np.arange(len(gene)), np.tile(on_circle, len(turns))]
        turn = np.r_[np.zeros_like(gene), np.repeat(turns, len(on_circle))]
        return source, self._base[gene[source]] + turn * self._length[gene[source]]

    def _cut(self, gene: Integers, low: Integers, high: Integers, gene_start: Integers) -> Stretches:
        low, high = np.maximum(low, self._base[gene]), np.minimum(high, self._base[gene] + self._length[gene])
        return Stretches(*(column[low < high] for column in (gene, low, high, gene_start)))

    def _nearest_starts(self) -> Stretches:
        """Around each gene's start, the positions that are nearer to it than to any other."""
        gene, shift = self._turns(np.arange(len(self._start)))
        starts, first = np.unique(self._start[gene] + shift, return_index=True)
        halfway = (starts[:-1] + starts[1:]) // 2 + 1
        return self._cut(gene[first], np.r_[0, halfway], np.r_[halfway, starts[-1] + MAX_POSITION], starts)

    def _divide(self, by_region: list[Stretches]) -> None:
        gene, low, high, gene_start = (np.concatenate(column) for column in zip(*by_region, strict=True))
        region = np.repeat(np.arange(len(REGIONS)), [len(stretches.gene) for stretches in by_region])
        edges = np.unique(np.r_[0, low, high, (len(self._record_of_name) + 1) * RECORD_STRIDE])
        first, last = np.searchsorted(edges, low), np.searchsorted(edges, high)

        def best_of_segment(side: NDArray[np.bool_], nearness: Integers) -> Integers:
            best = np.full(len(edges) - 1, NO_GENE)
            order = np.lexsort((-gene, nearness, region))
            for stretch in order[side[order]]:
                best[first[stretch] : last[stretch]] = stretch
            return best

        # Two genes can win within a segment: the best that starts to its left, and the best to its right.
        left = best_of_segment(gene_start <= low, gene_start)
        right = best_of_segment(gene_start > low, -gene_start)
        # An added last entry is what the index NO_GENE finds.
        gene, region, gene_start = np.r_[gene, NO_GENE], np.r_[region, NO_GENE], np.r_[gene_start, 0]
        halfway = np.clip((gene_start[left] + gene_start[right]) // 2 + 1, edges[:-1], edges[1:])
        change = np.select(
            [region[left] > region[right], region[left] < region[right]], [edges[1:], edges[:-1]], halfway
        )
        has_bases = np.column_stack([edges[:-1] < change, change < edges[1:]])
        winner = np.column_stack([left, right])[has_bases]
        self.edges: Integers = np.r_[np.column_stack([edges[:-1], change])[has_bases], edges[-1]]
        """Segment i is the keys from edges[i] up to edges[i + 1], and lies in region[i]."""
        self.region = np.maximum(region[winner], INTERGENIC).astype(np.int8)
        self._gene, self._gene_start = gene[winner], gene_start[winner]
