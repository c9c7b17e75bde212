"""Linking measured motifs to the methyltransferase genes that are predicted to make them."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from scan4mc.core.files import StrPath
from scan4mc.core.motifs import Motif, reverse_complement_letters
from scan4mc.genome.microbes import MAX_MICROBE_BASES
from scan4mc.genome.organisms import NO_ORGANISM, Organisms
from scan4mc.methylome.calls.calls import Calls
from scan4mc.methylome.discovery.report import FoundMotif, MotifReport, describe_enzyme, in_brief, name_enzyme
from scan4mc.methylome.discovery.tallies import MotifTally
from scan4mc.methylome.enzymes import Enzyme, Status, predict_enzymes

# An enzyme is not silent if this share of its predicted sites is modified, whatever motif the search gave.
_ACTIVE = 0.5


def link_enzymes(
    calls: Calls, report: MotifReport, classifier: StrPath | None, threads: int | None
) -> MotifReport:
    """The report with each motif's enzymes, and with the enzymes that explain none."""
    organisms, notes = _microbes(calls), list(report.notes)
    if (organisms.of_record != calls.organisms.of_record).any():
        notes.append(f"Enzymes were not looked for in an organism of over {MAX_MICROBE_BASES:,} bases.")
    if (organisms.of_record == NO_ORGANISM).all():
        return replace(report, notes=notes)
    enzymes_of_bin = defaultdict(list)
    for enzyme in predict_enzymes(calls.genome, organisms, classifier=classifier, threads=threads):
        enzymes_of_bin[enzyme.bin].append(enzyme)

    makers = {}
    for (motif, name), records in report.records.items():
        own = [enzyme for enzyme in enzymes_of_bin[name] if calls.genome.index_of(enzyme.chrom) in records]
        makers[motif, name] = _makers(motif, own)
    active = {enzyme for enzymes in makers.values() for enzyme in enzymes}

    def linked(row: FoundMotif) -> FoundMotif:
        return row._replace(enzyme="; ".join(map(name_enzyme, makers[row.as_motif, row.bin])) or None)

    motifs, others = list(map(linked, report.motifs)), list(map(linked, report.others))
    silent, unmeasured = [], []
    for name, records in zip(organisms.names, organisms.records(), strict=True):
        expected = [each for each in enzymes_of_bin[name] if each.status in (Status.CALLED, Status.BROKEN)]
        if idle := [enzyme for enzyme in expected if enzyme.motifs and enzyme not in active]:
            part = calls.of_records(records)
            for enzyme in idle:
                if (fraction := _fraction_modified(part, enzyme)) is None:
                    unmeasured.append(describe_enzyme(enzyme))
                elif fraction < _ACTIVE:
                    silent.append(enzyme)
    if unmeasured:
        notes.append(
            f"Enzymes whose modification or motif the file does not measure: {in_brief(unmeasured)}."
        )
    return replace(report, motifs=motifs, others=others, silent=silent, notes=notes, makers=makers)


def _microbes(calls: Calls) -> Organisms:
    """The organisms, less any that is too large to be a bacterium or an archaeon."""
    of_record = calls.organisms.of_record.copy()
    for records in calls.organisms.records():
        if calls.genome.lengths[records].sum() > MAX_MICROBE_BASES:
            of_record[records] = NO_ORGANISM
    return Organisms(calls.organisms.names, of_record)


def _makers(motif: Motif, enzymes: list[Enzyme]) -> list[Enzyme]:
    """The genes whose prediction fits best. A classifier can have the letters right and the base wrong."""
    fits = {enzyme: _fit(motif, enzyme) for enzyme in enzymes if enzyme.status is not Status.BROKEN}
    best = max(fits.values(), default=0)
    return [enzyme for enzyme, fit in fits.items() if fit == best > 0]


def _fit(motif: Motif, enzyme: Enzyme) -> int:
    either_strand = (motif.letters, reverse_complement_letters(motif.letters))
    if motif in enzyme.motifs:
        return 2
    return int(any(own.letters in either_strand and own.base == motif.base for own in enzyme.motifs))


def _fraction_modified(calls: Calls, enzyme: Enzyme) -> float | None:
    """The highest share of modified sites among the enzyme's motifs, or None if none was measured."""
    tallies = [MotifTally.of(calls, motif) for motif in enzyme.motifs if motif.modification in calls.tracks]
    fractions = [tally.fraction for tally in tallies if len(tally.assessed)]
    return float(np.max(fractions)) if fractions else None
