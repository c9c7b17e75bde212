"""From a genome's methyltransferase genes to a model of its motifs, for each organism in the file."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from scan4mc.genome.organisms import Organisms
from scan4mc.methylome.enzymes.enzyme import Enzyme, Status
from scan4mc.models.genome_models import GenomeModels, models_by_bin
from scan4mc.models.motifs import MotifEntry


def predicted_models(
    enzymes: Sequence[Enzyme], organisms: Organisms, modifications: tuple[str, ...], genome_name: str
) -> GenomeModels:
    """Each model calls the motifs of these modifications, and keeps the rest for a later scan to ask for."""
    entries_of_bin: dict[str | None, list[MotifEntry]] = defaultdict(list)
    for enzyme in enzymes:
        if enzyme.is_called:
            entries_of_bin[enzyme.bin] += [
                MotifEntry(motif, enzyme.confidence or 0, "genes", (enzyme.locus,), (enzyme.nearest,))
                for motif in enzyme.motifs
            ]
    counts = {
        "called": sum(enzyme.is_called for enzyme in enzymes),
        "unassigned": sum(enzyme.is_unassigned for enzyme in enzymes),
        "broken": sum(enzyme.status is Status.BROKEN for enzyme in enzymes),
    }
    source = f"the methyltransferase genes of {genome_name}"
    models = models_by_bin(entries_of_bin, organisms, modifications, source)
    return replace(models, enzyme_counts=counts)
