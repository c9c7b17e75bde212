"""From a file's features to genes.

The readers hand over genes, and also the RNAs and coding sequences that name no gene as their parent.
Each of those joins the gene that overlaps it and shares its name. If there is none, as in Prokka's
files, it is a gene itself.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

from scan4mc.core.errors import InputError
from scan4mc.genome.genes.annotation import AnnotatedGene, Annotation, Span


@cache
def is_gene(kind: str) -> bool:
    return kind.lower() in ("gene", "pseudogene") or kind.lower().endswith("_gene")


@cache
def is_gene_product(kind: str) -> bool:
    return kind.upper() == "CDS" or kind.upper().endswith(("RNA", "TRANSCRIPT"))


@dataclass(slots=True)
class Feature:
    chrom: str
    strand: str
    parts: list[Span] = field(default_factory=list)
    coding: list[Span] = field(default_factory=list)
    is_gene: bool = False
    """Whether the file calls it a gene. If so, its transcripts do not move its ends."""
    symbol: str = ""
    tag: str = ""
    """A locus tag or a gene id, which is unique where a symbol may not be."""
    label: str = ""
    """What to call it if it has neither."""

    def absorb(self, other: "Feature") -> None:
        self.coding += other.coding
        if not self.is_gene:
            self.parts += other.parts
        self.symbol, self.tag = self.symbol or other.symbol, self.tag or other.tag

    def overlaps(self, other: "Feature") -> bool:
        pairs = ((mine, theirs) for mine in self.parts for theirs in other.parts)
        return self.chrom == other.chrom and any(a[0] < b[1] and b[0] < a[1] for a, b in pairs)


@dataclass
class FeatureFile:
    """What a reader finds."""

    source: str
    features: list[Feature] = field(default_factory=list)
    lengths: dict[str, int | None] = field(default_factory=dict)
    circular: set[str] = field(default_factory=set)
    sequences: dict[str, bytearray] = field(default_factory=dict)


def assemble(file: FeatureFile, true_lengths: Mapping[str, int]) -> Annotation:
    """`true_lengths` are those of the genome, as far as they are known."""
    for chrom, stated in file.lengths.items():
        length = file.lengths[chrom] = true_lengths.get(chrom, stated)
        if stated not in (None, length):
            raise InputError(
                f"gives {chrom} {stated:,} bases, and the genome has {length:,}. Is it another assembly?",
                file.source,
            )
    features = _join_products(file.features)
    if not features:
        raise InputError("has no genes: none of its features is a gene, an RNA or a CDS", file.source)
    _find_circles(file, features)
    order = {chrom: number for number, chrom in enumerate(file.lengths)}
    genes = [_gene(file, feature) for feature in features]
    genes.sort(key=lambda gene: (order[gene.chrom], gene.start))
    circular = frozenset(chrom for chrom in file.circular if file.lengths.get(chrom))
    return Annotation(file.source, genes, file.lengths, circular, file.sequences)


def _join_products(features: list[Feature]) -> list[Feature]:
    if all(feature.is_gene for feature in features):
        return features
    named: dict[tuple[str, str], list[Feature]] = defaultdict(list)
    kept: list[Feature] = []

    def keep(feature: Feature) -> None:
        kept.append(feature)
        for name in {feature.symbol, feature.tag} - {""}:
            named[feature.chrom, name].append(feature)

    for feature in features:
        if feature.is_gene:
            keep(feature)
    last_gene: list[Feature] = []
    for feature in features:
        if feature.is_gene:
            last_gene = [feature]
            continue
        hosts = [
            *named.get((feature.chrom, feature.tag), ()),
            *named.get((feature.chrom, feature.symbol), ()),
        ]
        # By custom, a feature follows its gene.
        hosts += [gene for gene in last_gene if _encloses(gene, feature)]
        host = next((host for host in hosts if _agree(host, feature) and host.overlaps(feature)), None)
        if host is None:
            keep(feature)
        else:
            host.absorb(feature)
    return kept


def _encloses(gene: Feature, feature: Feature) -> bool:
    inside = min(gene.parts)[0] <= min(feature.parts)[0] and max(feature.parts)[1] <= max(gene.parts)[1]
    return inside and gene.strand == feature.strand


def _agree(host: Feature, feature: Feature) -> bool:
    if host.tag and feature.tag:
        return host.tag == feature.tag
    return host.symbol == feature.symbol or not (host.symbol and feature.symbol)


def _find_circles(file: FeatureFile, features: list[Feature]) -> None:
    """A gene that runs off a record's end, or is split between its two ends, shows that it is a circle."""
    last_base: dict[str, int] = defaultdict(int)
    for feature in features:
        last_base[feature.chrom] = max(last_base[feature.chrom], *(end for _, end in feature.parts))
    for feature in features:
        length = file.lengths[feature.chrom] or last_base[feature.chrom]
        first, last = min(feature.parts), max(feature.parts)
        is_split = feature.is_gene and first[0] == 0 and first[1] < last[0] and last[1] == length
        if is_split or last[1] > length or any(end <= start for start, end in feature.parts):
            file.circular.add(feature.chrom)
        if is_split:
            file.lengths[feature.chrom] = length


def _gene(file: FeatureFile, feature: Feature) -> AnnotatedGene:
    first = min(feature.parts)[0]
    names = [" ".join(name.split()) for name in (feature.symbol, feature.tag, feature.label)]
    name, *other_names = dict.fromkeys(filter(None, names)) or [f"{feature.chrom}:{first + 1}"]
    length = file.lengths[feature.chrom]
    if length is not None and (first >= length or max(end for _, end in feature.parts) > first + 2 * length):
        raise InputError(
            f"gene {name} lies past the end of {feature.chrom}, which has {length:,} bases. "
            "Is it another assembly?",
            file.source,
        )
    if length is None or feature.chrom not in file.circular:
        parts, coding = _merge(feature.parts), _merge(feature.coding)
        start, end = parts[0][0], parts[-1][1]
    else:
        start, end = _shortest_arc(_merge(_around(feature.parts, 0, length)), length)
        coding = _merge(_around(feature.coding, start, length))
    coding = [(max(low, start), min(high, end)) for low, high in coding if low < end and high > start]
    return AnnotatedGene(name, feature.chrom, start, end, feature.strand, tuple(coding), tuple(other_names))


def _around(parts: list[Span], origin: int, length: int) -> Iterable[Span]:
    """The parts of a circle, moved by whole turns so that each starts in the turn after `origin`."""
    for start, end in parts:
        moved = origin + (start - origin) % length
        yield moved, moved + (end - start if start < end else end + length - start)


def _shortest_arc(parts: list[Span], length: int) -> Span:
    """The arc that holds every part is the circle less the widest gap between two parts."""
    arcs = [(parts[0][0], parts[-1][1])]
    arcs += [(after[0], max(before[1] + length, parts[-1][1])) for before, after in pairwise(parts)]
    start, end = min(arcs, key=lambda arc: arc[1] - arc[0])
    return start, min(end, start + length)


def _merge(parts: Iterable[Span]) -> list[Span]:
    merged: list[Span] = []
    for start, end in sorted(parts):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
