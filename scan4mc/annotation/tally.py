"""Counting sites by gene, by region and by distance from gene starts, in memory that the genes bound."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from scan4mc.annotation.gene_map import REGIONS, GeneMap, Integers, Stretches
from scan4mc.core.alphabet import T
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.genome.genome import Genome
from scan4mc.genome.regions import Interval

CALLS, UNMETHYLATED, BASES = "calls", "unmethylated", "bases"

_BASES_PER_READ = 1 << 20


class RegionCount(NamedTuple):
    modification: str
    region: str
    calls: int
    unmethylated: int
    bases: int | None
    """The cytosines there on both strands, or the adenines for 6mA. None if they cannot be known."""
    enrichment: float | None
    """The region's calls per base, over those of all regions."""


class ProfileBin(NamedTuple):
    """The sites from `start` up to `end` bases after a gene's start, summed over every gene."""

    modification: str
    start: int
    end: int
    calls: int
    bases: int | None


class GeneTally:
    """Keys are counted between sorted edges, so any stretch between two edges is a difference of sums."""

    def __init__(self, gene_map: GeneMap, profile_edges: Iterable[int] = ()) -> None:
        self._map = gene_map
        self._bins = {span: gene_map.around_starts(*span) for span in pairwise(profile_edges)}
        stretches = [gene_map.bodies, gene_map.upstreams, *self._bins.values()]
        ends = [end for each in stretches for end in (each.low, each.high)]
        self._edges = np.unique(np.concatenate([gene_map.edges, *ends]))
        self._counts: dict[tuple[str, str], Integers] = defaultdict(lambda: np.zeros_like(self._edges))

    @property
    def modifications(self) -> list[str]:
        return [name for name in MODIFICATIONS if (CALLS, name) in self._counts]

    def add(self, what: str, modification: str, keys: Integers) -> None:
        """Count keys as CALLS, UNMETHYLATED or BASES. Entry i holds those from edge i - 1 up to edge i."""
        counts = self._counts[what, modification]
        if len(keys):
            keys = np.sort(keys) if (keys[1:] < keys[:-1]).any() else keys
            first, last = np.searchsorted(self._edges, keys[[0, -1]], side="right")
            below = np.searchsorted(keys, self._edges[first:last])
            counts[first : last + 1] += np.diff(below, prepend=0, append=len(keys))

    def add_bases(self, genome: Genome, regions: Iterable[Interval], strand: str | None = None) -> None:
        """Count the bases that could carry each modification that has been seen."""
        for record, start, end in regions:
            for low in range(start, end, _BASES_PER_READ):
                codes = genome.codes(record, low, min(low + _BASES_PER_READ, end))
                first_key = self._map.first_key(genome.names[record]) + low
                for name in self.modifications:
                    base = MODIFICATIONS[name].base_code
                    found = (codes == base) & (strand != "-") | (codes == T - base) & (strand != "+")
                    self.add(BASES, name, np.flatnonzero(found) + first_key)

    def by_region(self) -> list[RegionCount]:
        """From coding to intergenic, for each modification."""
        rows = []
        for name in self.modifications:
            calls, unmethylated, bases = (
                self._in_regions(what, name) for what in (CALLS, UNMETHYLATED, BASES)
            )
            for at in reversed(range(len(REGIONS))):
                expected = sum(calls) * bases[at] / sum(bases) if bases[at] else 0
                known = bases[at] if any(bases) else None
                enrichment = calls[at] / expected if expected else None
                rows.append(RegionCount(name, REGIONS[at], calls[at], unmethylated[at], known, enrichment))
        return rows

    def profile(self) -> list[ProfileBin]:
        rows = []
        for name in self.modifications:
            calls, bases = self._below(CALLS, [name]), self._below(BASES, [name])
            for span, stretches in self._bins.items():
                low, high = np.searchsorted(self._edges, [stretches.low, stretches.high])
                known = int((bases[high] - bases[low]).sum()) if bases[-1] else None
                rows.append(ProfileBin(name, *span, int((calls[high] - calls[low]).sum()), known))
        return rows

    def by_gene(self, with_states: bool = False) -> pa.Table:
        """A site counts for every gene that it lies in or before, whichever strand it is on."""
        genes, bodies, upstreams = self._map.annotation.genes, self._map.bodies, self._map.upstreams
        columns: dict[str, object] = {"gene": [gene.name for gene in genes]}
        for field in ("chrom", "start", "end", "strand"):
            columns[field] = [getattr(gene, field) for gene in genes]
        columns["calls"] = calls = self._in_genes(CALLS, bodies)
        columns["upstream_calls"] = self._in_genes(CALLS, upstreams)
        columns["per_kb"] = np.round(1000 * calls / [gene.end - gene.start for gene in genes], 4)
        if with_states:
            columns["unmethylated"] = self._in_genes(UNMETHYLATED, bodies)
            columns["upstream_unmethylated"] = self._in_genes(UNMETHYLATED, upstreams)
        return pa.table(columns)

    def _below(self, what: str, modifications: Iterable[str]) -> Integers:
        """How many keys are less than each edge."""
        counts = [self._counts[what, name] for name in modifications if (what, name) in self._counts]
        return np.cumsum(sum(counts, np.zeros_like(self._edges)))

    def _in_regions(self, what: str, modification: str) -> list[int]:
        in_segments = np.diff(
            self._below(what, [modification])[np.searchsorted(self._edges, self._map.edges)]
        )
        return [int(in_segments[self._map.region == region].sum()) for region in range(len(REGIONS))]

    def _in_genes(self, what: str, stretches: Stretches) -> Integers:
        low, high = self._below(what, MODIFICATIONS)[
            np.searchsorted(self._edges, [stretches.low, stretches.high])
        ]
        return np.bincount(stretches.gene, high - low, len(self._map.annotation.genes)).astype(np.int64)
