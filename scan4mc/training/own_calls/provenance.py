"""What a model says about the calls that it was made from. It names files, and never their folders."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from scan4mc.methylome.calls.calls import Calls
from scan4mc.training.own_calls.measure import PositiveStates

NO_FIGURE_FROM_A_TABLE = (
    "There is no held-out accuracy: a motif table lists no sites, so a model could only be tested against "
    "the motifs that it was made from. `scan4mc evaluate --calls` measures it on real calls."
)


def describe_calls(calls: Calls, positives: PositiveStates) -> str:
    name = Path(calls.report.source).name
    if calls.table is not None:
        return f"the motif table {name}"
    count = sum(calls.count(states, modification) for modification, states in positives.items())
    return f"{count:,} calls from {name} ({calls.report.format})"


def calls_provenance(calls: Calls) -> dict[str, Any]:
    report = calls.report
    names = {"source": Path(report.source).name, "genome": Path(report.genome).name}
    return {"calls": {**asdict(report), **names, "genome_sha256": calls.genome.checksum()}}
