"""The table of segments against a walk through every gene for every position."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from scan4mc.annotation.gene_map import CODING, INTERGENIC, OTHER_GENIC, UPSTREAM, GeneMap
from scan4mc.annotation.tally import CALLS, GeneTally
from scan4mc.genome.genes import AnnotatedGene, Annotation

LENGTH = 60


@st.composite
def annotations(draw):
    circular = frozenset(draw(st.sets(st.sampled_from("ab"))))
    genes = []
    for number in range(draw(st.integers(1, 6))):
        chrom, start = draw(st.sampled_from("ab")), draw(st.integers(0, LENGTH - 1))
        end = draw(st.integers(start + 1, start + LENGTH if chrom in circular else LENGTH))
        edges = sorted(draw(st.sets(st.integers(start, end), max_size=4)))
        coding = tuple(zip(edges[::2], edges[1::2], strict=False))
        genes.append(AnnotatedGene(f"g{number}", chrom, start, end, draw(st.sampled_from("+-")), coding))
    return Annotation("test", genes, dict.fromkeys("ab", LENGTH), circular, {})


def relations(annotation, chrom, position, upstream):
    """(region, distance, gene) for every way in which the position relates to a gene."""
    is_circle = chrom in annotation.circular
    for number, gene in enumerate(annotation.genes):
        reach = min(upstream, LENGTH - (gene.end - gene.start)) if is_circle else upstream
        for at in range(position - 2 * LENGTH, position + 3 * LENGTH, LENGTH) if is_circle else [position]:
            distance = at - gene.start if gene.strand == "+" else gene.end - 1 - at
            region = UPSTREAM if -reach <= distance < 0 else INTERGENIC
            if gene.start <= at < gene.end:
                region = CODING if any(low <= at < high for low, high in gene.coding) else OTHER_GENIC
            if gene.chrom == chrom:
                yield region, distance, number


@settings(max_examples=80)
@given(annotations(), st.sampled_from([0, 1, 7, 30, 500]))
def test_every_position(annotation, upstream):
    gene_map = GeneMap(annotation, upstream)
    tally = GeneTally(gene_map, [-5, 0, 4])
    calls, upstream_calls, profile = np.zeros(len(annotation.genes)), np.zeros(len(annotation.genes)), [0, 0]
    in_region = [0] * 4
    for chrom in "abc":
        keys = gene_map.first_key(chrom) + np.arange(LENGTH)
        is_call = keys % 3 > 0
        tally.add(CALLS, "4mC", keys[is_call][::-1])
        for position, (gene, region, distance) in enumerate(zip(*gene_map.locate(keys), strict=True)):
            every = list(relations(annotation, chrom, position, upstream))
            if every:
                assert (region, distance, gene) in every
                assert (region, -abs(distance)) == max((each[0], -abs(each[1])) for each in every)
            else:
                assert (gene, region) == (-1, INTERGENIC)
            in_region[region] += is_call[position]
            for kind, offset, number in every if is_call[position] else []:
                calls[number] += kind >= OTHER_GENIC
                upstream_calls[number] += kind == UPSTREAM
                if -5 <= offset < 4:
                    profile[offset >= 0] += 1
    assert tally.by_gene()["calls"].to_pylist() == calls.tolist()
    assert tally.by_gene()["upstream_calls"].to_pylist() == upstream_calls.tolist()
    assert [count.calls for count in tally.by_region()] == in_region[::-1]
    assert [each.calls for each in tally.profile()] == profile
