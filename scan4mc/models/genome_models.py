"""Which model scores each record of a genome."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from scan4mc.genome.organisms import NO_ORGANISM, Organisms
from scan4mc.models.model import Model
from scan4mc.models.motif_model import motif_model
from scan4mc.models.motifs import MotifEntry


@dataclass(frozen=True)
class GenomeModels:
    """One model for each organism. There are several only where each bin or record has its own motifs."""

    models: list[Model]
    organisms: Organisms
    enzyme_counts: dict[str, int] | None = None
    """Where motifs were predicted from genes, how many of those are `called`, `unassigned` and `broken`."""
    notes: Sequence[str] = ()
    """What the user should be told about them, in whole sentences."""

    @property
    def by_motif(self) -> bool:
        return self.models[0].motifs is not None

    def of_record(self, record: int) -> Model | None:
        """A record that is in no bin has no model."""
        organism = self.organisms.of_record.item(record)
        return None if organism == NO_ORGANISM else self.models[organism]


def models_by_bin(
    entries_of_bin: Mapping[str | None, Sequence[MotifEntry]],
    organisms: Organisms,
    modifications: tuple[str, ...],
    training_data: str,
) -> GenomeModels:
    """Each model calls its bin's motifs of these modifications, and any that the user gave by hand."""

    # Most contigs of a metagenome have no motif, and share one model.
    @cache
    def model_of(entries: tuple[MotifEntry, ...]) -> Model:
        called = [
            entry for entry in entries if entry.origin == "given" or entry.motif.modification in modifications
        ]
        others = [entry for entry in entries if entry not in called]
        return motif_model(called, others=others, modifications=modifications, training_data=training_data)

    models = [model_of(tuple(entries_of_bin.get(name, ()))) for name in organisms.names]
    left_out = np.count_nonzero(organisms.of_record == NO_ORGANISM)
    notes = [f"{left_out:,} record(s) are in no bin, and so have no motifs."] if left_out else []
    return GenomeModels(models, organisms, notes=notes)
