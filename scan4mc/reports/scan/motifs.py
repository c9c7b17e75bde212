"""The table of motifs in the report of a scan by motif."""

from functools import cache
from itertools import zip_longest
from typing import Any, NamedTuple

from scan4mc.core.motifs import Motif
from scan4mc.reports.plots import Chart, motif_chart
from scan4mc.reports.plots.chart import MOST_MOTIF_LOGOS
from scan4mc.scanning.summary import ScanSummary


class MotifLine(NamedTuple):
    motif: Motif
    logo: Chart
    bin: str | None
    origin: str
    score: float
    enzymes: list[tuple[str, str | None]]
    """Where each gene is, and the known enzyme that it is most like."""
    sites: int


def motif_values(summary: ScanSummary) -> dict[str, Any]:
    described, logo_of = summary.motifs or [], cache(motif_chart)
    lines = [
        MotifLine(
            _motif_of(entry),
            logo_of(_motif_of(entry)),
            entry["bin"],
            entry["origin"],
            entry["score"],
            list(zip_longest(entry["genes"], entry["nearest"])),
            entry["sites"],
        )
        for entry in described[:MOST_MOTIF_LOGOS]
    ]
    found = {entry["modification"] for entry in described}
    return {
        "motif_lines": lines,
        "origins": {entry["origin"] for entry in described},
        "other_motifs": list(dict.fromkeys(map(_motif_of, summary.other_motifs or [])))[:MOST_MOTIF_LOGOS],
        "absent_modifications": [name for name in summary.model["modifications"] if name not in found],
    }


def _motif_of(entry: dict[str, Any]) -> Motif:
    return Motif(entry["motif"], entry["position"], entry["modification"])
