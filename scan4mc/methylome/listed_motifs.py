"""From the motifs that a user types, or gives in a table, to a model for each organism in a file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scan4mc.core.files import StrPath
from scan4mc.core.motifs import Motif
from scan4mc.genome.genome import Genome
from scan4mc.genome.organisms import Organisms
from scan4mc.models.genome_models import GenomeModels, models_by_bin
from scan4mc.models.motifs import MotifEntry

_MOST_NAMED = 5


def given_models(motifs: Sequence[Motif], organisms: Organisms) -> GenomeModels:
    entries = [MotifEntry(motif) for motif in motifs]
    return models_by_bin(dict.fromkeys(organisms.names, entries), organisms, (), "--motif")


def table_models(
    path: StrPath,
    given: Sequence[Motif],
    modifications: tuple[str, ...],
    genome: Genome,
    organisms: Organisms,
) -> GenomeModels:
    """A row holds for its own bin, and a given motif for every bin."""
    from scan4mc.methylome.calls.motif_table import read_motif_table

    table = read_motif_table(path)
    organisms, rows_of_bin = table.by_organism(genome, organisms)
    entries_of_bin = {
        name: [
            *map(MotifEntry, given),
            *(MotifEntry(row.motif, row.score, "table") for row in rows if row.is_called),
        ]
        for name, rows in rows_of_bin.items()
    }
    notes = [
        *table.notes,
        *(f"Left out {count:,} row(s) {reason}." for reason, count in table.skipped.items()),
    ]
    weak = [
        row.motif for row in table.motifs if not row.is_called and row.motif.modification in modifications
    ]
    if weak:
        names = ", ".join(map(str, list(dict.fromkeys(weak))[:_MOST_NAMED]))
        notes.append(
            f"Left out {len(weak):,} motif(s) that the table gives as rarely modified or uncertain, such as "
            f"{names}. --motif adds one."
        )
    models = models_by_bin(entries_of_bin, organisms, modifications, Path(table.source).name)
    return replace(models, notes=[*models.notes, *notes])
