"""From a finished scan's plan and counts to its summary."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from scan4mc.core.version import __version__
from scan4mc.genome.genome import Genome
from scan4mc.genome.regions import Regions
from scan4mc.models.info import CALL_PVALUE
from scan4mc.models.model import Model
from scan4mc.models.motifs import MotifEntry
from scan4mc.scanning.motif_plan import MotifPlan
from scan4mc.scanning.plan import ScanCounts, ScanPlan
from scan4mc.scanning.summary import ScanSummary


def summarise(genome: Genome, regions: Regions, plan: ScanPlan, counts: ScanCounts) -> ScanSummary:
    summary = ScanSummary(
        version=__version__,
        genome=Path(genome.source).name,
        records=int(np.count_nonzero(np.diff(regions.record, prepend=-1))),
        bases=counts.bases,
        scored=counts.scored,
        called=counts.called,
        skipped={name: getattr(counts, name) for name in ("near_end", "near_unknown_base", "prefiltered")},
        model=describe_model(plan.model),
        options=plan.options.describe(),
        outputs={},
    )
    if not isinstance(plan, MotifPlan):
        return summary
    by_bin = list(zip(plan.models.organisms.names, plan.scorers, strict=True))
    motifs = [_describe_entry(entry, name) for name, scorer in by_bin for entry in scorer.entries]
    return replace(
        summary,
        motifs=[{**motif, "sites": counts.sites_of_motif[number]} for number, motif in enumerate(motifs)],
        other_motifs=[_describe_entry(entry, name) for name, scorer in by_bin for entry in scorer.others],
        enzymes=plan.models.enzyme_counts,
        notes=list(plan.models.notes),
    )


def describe_model(model: Model) -> dict[str, Any]:
    info = model.info
    described: dict[str, Any] = {
        "method": info.method,
        "species": info.species,
        "modifications": list(model.modifications),
        "checksum": model.checksum,
        "training_data": info.training_data,
        "background": info.background,
        "metrics": info.metrics,
        "measured_on": info.measured_on,
        "cutoff": f"pvalue <= {CALL_PVALUE}",
        # JSON has no infinity, and no score reaches 2.
        "call_score": min(float(model.call_score), 2.0),
    }
    if model.motifs is not None:
        described["cutoff"] = "every site of a motif"
    elif info.cutoff is not None:
        described["cutoff"] = f"score >= {model.call_score!s}, the model's own"
    return described


def _describe_entry(entry: MotifEntry, bin_name: str | None) -> dict[str, Any]:
    return {
        "motif": entry.motif.letters,
        "position": entry.motif.position,
        "modification": entry.motif.modification,
        "score": entry.score,
        "origin": entry.origin,
        "genes": list(entry.genes),
        "nearest": list(entry.nearest),
        "bin": bin_name,
    }
