"""The values that fill the report's template."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.core.alphabet import FLANK
from scan4mc.core.species import POOLED, SPECIES
from scan4mc.models.info import CALL_PVALUE
from scan4mc.reports.scan.charts import density_chart, logo_chart, score_chart
from scan4mc.reports.scan.findings import MINUS_CALL, PLUS_CALL, Findings

FEWEST_LOGO_CALLS = 20

_FLAGS = {"all_sites": "--all", "bin_size": "--bin"}


class RecordLine(NamedTuple):
    name: str
    length: int | None
    rows: int
    plus: int
    minus: int


def _line(name: str, length: int | None, totals: NDArray[np.int64]) -> RecordLine:
    return RecordLine(name, length, int(totals.sum()), int(totals[PLUS_CALL]), int(totals[MINUS_CALL]))


def _record_lines(findings: Findings) -> list[RecordLine]:
    scan, tracks = findings.scan, findings.tracks
    lines = [_line(track.name, scan.record_lengths.get(track.name), track.totals) for track in tracks]
    if others := scan.summary.records - len(tracks):
        lengths = [line.length for line in lines if line.length is not None]
        known = not scan.is_of_regions and len(lengths) == len(lines)
        name = f"{others:,} {'other ' if tracks else ''}record{'s' if others > 1 else ''}"
        rest = findings.totals - sum(track.totals for track in tracks)
        lines.append(_line(name, scan.summary.bases - sum(lengths) if known else None, rest))
    return lines


def _as_flags(options: dict[str, Any]) -> str:
    words = []
    for name, given in options.items():
        flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words.append(flag if value is True else f"{flag} {value}")
    return " ".join(words)


def report_values(findings: Findings) -> dict[str, Any]:
    scan, summary = findings.scan, findings.scan.summary
    species = summary.model["species"]
    has_genome = findings.contexts is not None
    return {
        "scan": scan,
        "summary": summary,
        "organism": SPECIES[species][0] if species in SPECIES and species != POOLED else None,
        "flags": _as_flags(summary.options),
        "flank": FLANK,
        "call_pvalue": CALL_PVALUE,
        "calls": findings.calls,
        "records": _record_lines(findings),
        "shown_records": len(findings.tracks),
        "total": _line("All", None if scan.is_of_regions else summary.bases, findings.totals),
        "density": density_chart(findings) if findings.calls else None,
        "scores": score_chart(findings) if scan.row_count else None,
        "has_genome": has_genome,
        "fewest_logo_calls": FEWEST_LOGO_CALLS,
        "logo": logo_chart(findings) if has_genome and findings.calls >= FEWEST_LOGO_CALLS else None,
    }
