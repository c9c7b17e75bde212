"""From a block of VCF rows to each allele's effects, as table rows or as INFO fields."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from scan4mc.annotation.allele_effects import Changes, Effects, allele_effects, flank_of
from scan4mc.annotation.alleles import (
    Alleles,
    codes_of,
    find_alleles,
    lengths_of,
    read_surroundings,
)
from scan4mc.annotation.ref_check import check_refs
from scan4mc.annotation.vcf import VcfBlock
from scan4mc.genome.genome import Genome
from scan4mc.genome.organisms import NO_ORGANISM
from scan4mc.models.genome_models import GenomeModels

SCHEMA = pa.schema(
    {
        "chrom": pa.string(),
        "pos": pa.int64(),
        "id": pa.string(),
        "ref": pa.string(),
        "alt": pa.string(),
        "gained": pa.int64(),
        "lost": pa.int64(),
        "best_gain": pa.float32(),
        "best_loss": pa.float32(),
    }
)
INFO_FIELDS = {
    "GAINED": ("Integer", "Methylation calls that the allele creates, on both strands"),
    "LOST": ("Integer", "Methylation calls that the allele destroys, on both strands"),
    "BEST_GAIN": ("Float", "Largest rise in the score of a site"),
    "BEST_LOSS": ("Float", "Largest fall in the score of a site"),
}


@dataclass(frozen=True)
class VariantSummary:
    rows: int = 0
    alleles: int = 0
    """The ALT alleles that were scored."""
    gaining: int = 0
    """Those that create at least one call."""
    losing: int = 0
    skipped: Counter[str] = field(default_factory=Counter)
    """The other ALT alleles: symbolic, breakend, spanning_deletion, missing, not_acgt or in_no_bin."""
    motifs: tuple[str, ...] | None = None
    """The motifs whose sites are the calls, or None for a learned model."""

    def plus(self, other: Self) -> Self:
        counts = {
            name: count + getattr(other, name) for name, count in vars(self).items() if name != "motifs"
        }
        return type(self)(**counts, motifs=self.motifs)

    def __str__(self) -> str:
        lines = [
            f"Scored {self.alleles:,} alleles of {self.rows:,} rows: {self.gaining:,} create a call, "
            f"and {self.losing:,} destroy one."
        ]
        if self.skipped:
            kinds = ", ".join(
                f"{count:,} {why.replace('_', ' ')}" for why, count in self.skipped.most_common()
            )
            lines.append(f"Skipped {self.skipped.total():,} alleles: {kinds}.")
        if self.motifs:
            lines.append(f"Motifs: {', '.join(self.motifs[:20])}{', ...' if self.motifs[20:] else ''}")
        elif self.motifs is not None:
            lines.append(
                "There is no motif of this modification, so no allele changes a call. That is not proof that "
                "the genome has none. Try --modification all, or name a --species or a --motif."
            )
        return "\n".join(lines)


class ScoredBlock(NamedTuple):
    block: VcfBlock
    alleles: Alleles
    effects: Effects

    def summary(self) -> VariantSummary:
        gaining, losing = (int(np.count_nonzero(counts)) for counts in self.effects[:2])
        return VariantSummary(len(self.block), len(self.alleles.row), gaining, losing, self.alleles.skipped)

    def batch(self) -> pa.RecordBatch:
        alleles = self.alleles
        chrom, names = (self.block.column(name).take(alleles.row) for name in ("CHROM", "ID"))
        columns = [chrom, alleles.start + 1, names, alleles.ref, alleles.alt, *self.effects]
        return pa.record_batch(columns, schema=SCHEMA)

    def info(self) -> pa.StringArray:
        """For each row, the INFO fields with a value for each ALT allele. It is null if none was scored."""
        offsets = np.r_[0, np.cumsum(self.alleles.alleles_of_row)]
        scored_as = np.full(offsets[-1], -1)
        scored_as[self.alleles.place] = np.arange(len(self.alleles.place))
        indices = pa.array(scored_as, mask=scored_as < 0)
        no_value = pa.array(np.bincount(self.alleles.row, minlength=len(self.block)) == 0)
        fields = []
        for key, values in zip(INFO_FIELDS, self.effects, strict=True):
            texts = pa.array(values).cast(pa.string()).take(indices).fill_null(".")
            of_row = pc.binary_join(pa.ListArray.from_arrays(offsets, texts, mask=no_value), ",")
            fields.append(pc.binary_join_element_wise(key, of_row, "="))
        return pc.binary_join_element_wise(*fields, ";")


class VariantScorer:
    """It does not change, so threads share it."""

    def __init__(self, genome: Genome, models: GenomeModels, call_scores: list[np.float32]) -> None:
        """`call_scores` has the lowest score that is a call for each of the models."""
        self._genome, self._models, self._call_scores = genome, models, call_scores
        self._margin = 2 * max(map(flank_of, models.models))

    def score(self, block: VcfBlock) -> ScoredBlock:
        genome, organism_of_record = self._genome, self._models.organisms.of_record
        alleles = find_alleles(block, genome, has_model=organism_of_record != NO_ORGANISM)
        effects = Effects.none(len(alleles.row))
        if not len(alleles.row):
            return ScoredBlock(block, alleles, effects)
        codes, offsets = read_surroundings(alleles, genome, self._margin)
        check_refs(block, alleles, genome, codes, offsets)
        alts, alt_lengths = codes_of(alleles.alt), lengths_of(alleles.alt)
        circle = np.where(genome.circular[alleles.record], genome.lengths[alleles.record], 0)
        changes = (
            offsets,
            lengths_of(alleles.ref),
            np.cumsum(alt_lengths) - alt_lengths,
            alt_lengths,
            circle,
        )
        organisms = organism_of_record[alleles.record]
        for organism in np.unique(organisms).tolist():
            own = np.flatnonzero(organisms == organism)
            model, call_score = self._models.models[organism], self._call_scores[organism]
            found = allele_effects(
                model, call_score, codes, alts, Changes(*(column[own] for column in changes))
            )
            effects.gained[own], effects.lost[own], effects.best_gain[own], effects.best_loss[own] = found
        return ScoredBlock(block, alleles, effects)
