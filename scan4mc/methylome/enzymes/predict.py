"""Finding a genome's methyltransferase genes and naming their motifs."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.files import StrPath
from scan4mc.core.runtime import usable_cores
from scan4mc.core.threads import ordered_map
from scan4mc.genome.genome import Genome
from scan4mc.genome.organisms import NO_ORGANISM, Organisms
from scan4mc.methylome.enzymes.batches import Batch, Segment, read_batches
from scan4mc.methylome.enzymes.enzyme import Enzyme, Status
from scan4mc.methylome.enzymes.known import TYPE_I_METHYLASE, TYPE_I_SPECIFICITY
from scan4mc.methylome.enzymes.model import EnzymeModel, load_enzyme_model
from scan4mc.methylome.enzymes.placing import PlacedGene, bases_apart, placed_genes
from scan4mc.methylome.enzymes.seeds import Integers
from scan4mc.methylome.enzymes.translation import (
    BACTERIAL_CODE,
    MYCOPLASMA_CODE,
    mycoplasma_log_odds,
    uses_mycoplasma_code,
)
from scan4mc.methylome.enzymes.verdicts import is_listed, judge

# The subunits of one Type I enzyme lie within this many bases of each other.
_MAX_BASES_APART = 4000


def predict_enzymes(
    genome: Genome,
    organisms: Organisms,
    *,
    classifier: EnzymeModel | StrPath | None = None,
    threads: int | None = None,
) -> list[Enzyme]:
    """Every methyltransferase gene, in genome order. Records that belong to no organism are skipped."""
    model = load_enzyme_model(classifier)
    threads = threads or usable_cores()
    records = np.flatnonzero(organisms.of_record != NO_ORGANISM)
    is_mycoplasma = uses_mycoplasma_code(
        _code_evidence(genome, records, threads), organisms.of_record[records]
    )

    def search(code: NDArray[np.uint8], batch: Batch) -> list[Enzyme]:
        return [
            enzyme
            for segment, genes in placed_genes(model, batch, code)
            for enzyme in _segment_enzymes(model, genome, organisms, segment, genes)
        ]

    enzymes = []
    for code, chosen in ((BACTERIAL_CODE, ~is_mycoplasma), (MYCOPLASMA_CODE, is_mycoplasma)):
        for found in ordered_map(partial(search, code), read_batches(genome, records[chosen]), threads):
            enzymes += found
    enzymes.sort(key=lambda enzyme: (genome.index_of(enzyme.chrom), enzyme.start, enzyme.end))
    return _with_type_one_partners(enzymes)


def _code_evidence(genome: Genome, records: Integers, threads: int) -> NDArray[np.float64]:
    """The log-odds of code 4 in each of these records."""

    def weigh(batch: Batch) -> tuple[list[int], NDArray[np.float64]]:
        return [segment.record for segment in batch.segments], mycoplasma_log_odds(batch)

    log_odds = np.zeros(len(genome.names))
    for of_segment, found in ordered_map(weigh, read_batches(genome, records), threads):
        np.add.at(log_odds, of_segment, found)
    return log_odds[records]


def _segment_enzymes(
    model: EnzymeModel, genome: Genome, organisms: Organisms, segment: Segment, genes: list[PlacedGene]
) -> list[Enzyme]:
    enzymes = []
    for placed in genes:
        close = [other.gene for other in genes if bases_apart(placed, other) <= _MAX_BASES_APART]
        if placed.start not in segment.owned or not is_listed(placed.gene, close):
            continue
        verdict = judge(model, placed.gene, placed.neighbours)
        enzymes.append(
            Enzyme(
                chrom=genome.names[segment.record],
                start=placed.start,
                end=placed.end,
                strand=placed.strand,
                bin=organisms.names[organisms.of_record[segment.record]],
                enzyme_type=verdict.nearest.enzyme_type,
                modification=verdict.modification,
                motifs=verdict.motifs,
                confidence=verdict.confidence,
                status=verdict.status,
                nearest=verdict.nearest.name,
                nearest_organism=verdict.nearest.organism,
                note=verdict.note,
            )
        )
    return enzymes


def _with_type_one_partners(enzymes: list[Enzyme]) -> list[Enzyme]:
    """The two subunits of a Type I enzyme need each other."""
    of_record, working = defaultdict(list), set()
    for enzyme in enzymes:
        of_record[enzyme.chrom, enzyme.enzyme_type].append(enzyme)
        if enzyme.enzyme_type == TYPE_I_METHYLASE and enzyme.status is not Status.BROKEN:
            working.add(enzyme.bin)

    def beside(enzyme: Enzyme, enzyme_type: str) -> list[Enzyme]:
        return [
            other
            for other in of_record[enzyme.chrom, enzyme_type]
            if bases_apart(enzyme, other) <= _MAX_BASES_APART
        ]

    def paired(enzyme: Enzyme) -> Enzyme:
        if enzyme.status is Status.SUBUNIT and not beside(enzyme, TYPE_I_SPECIFICITY):
            return replace(enzyme, status=Status.UNKNOWN, note="no specificity subunit was found beside it")
        if enzyme.enzyme_type == TYPE_I_SPECIFICITY and enzyme.status is not Status.BROKEN:
            # One with no M subunit beside it, as on a plasmid or a short contig, may borrow another.
            own = [other.status is not Status.BROKEN for other in beside(enzyme, TYPE_I_METHYLASE)]
            if not (any(own) if own else enzyme.bin in working):
                return replace(enzyme, status=Status.SUBUNIT, note="has no working M subunit")
        return enzyme

    return [paired(enzyme) for enzyme in enzymes]
