"""The values that fill the report's templates."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scan4mc.annotation.summary import AnnotationSummary
from scan4mc.core.alphabet import FLANK
from scan4mc.core.modifications import DEFAULT_MODIFICATION
from scan4mc.core.species import BACTERIA, POOLED, SPECIES
from scan4mc.models.info import AT_CHANCE, CALL_PVALUE
from scan4mc.reports.genes import gene_values
from scan4mc.reports.plots.text import counted
from scan4mc.reports.scan.charts import logo_chart, score_chart
from scan4mc.reports.scan.density import density_charts
from scan4mc.reports.scan.findings import SHOWN_RECORDS, Findings
from scan4mc.reports.scan.motifs import motif_values
from scan4mc.reports.scan.tracks import KINDS, MINUS_CALL, PLUS_CALL
from scan4mc.scanning.summary import ScanSummary

TEMPLATE = "reports/scan/templates/report.html"
FEWEST_LOGO_CALLS = 20

_FLAGS = {"all_sites": "--all", "bin_size": "--bin"}
# A model whose test showed this says so in its description.


class RecordLine(NamedTuple):
    name: str
    bases: int | None
    rows: int
    plus: int
    minus: int


def model_values(summary: ScanSummary) -> dict[str, Any]:
    """What a page says about the model and the options, which needs none of the scan's rows."""
    model, species = summary.model, summary.model["species"]
    return {
        "summary": summary,
        "model": model,
        "modifications": ", ".join(model.get("modifications", [DEFAULT_MODIFICATION])),
        "organism": SPECIES[species][0] if species in SPECIES and species != POOLED else None,
        "is_published": species is not None,
        "may_be_bacterium": species in (*BACTERIA, POOLED),
        "is_at_chance": AT_CHANCE in model["measured_on"],
        "cuts_by_pvalue": model["cutoff"].startswith("pvalue"),
        "flags": _as_flags(summary.options),
        "flank": FLANK,
        "call_pvalue": CALL_PVALUE,
    }


def report_values(findings: Findings, genes: AnnotationSummary | None = None) -> dict[str, Any]:
    scan, summary = findings.scan, findings.scan.summary
    values = {
        **model_values(summary),
        "scan": scan,
        "calls": findings.calls,
        "records": _record_lines(findings),
        "shown_records": len(findings.tracks),
        "has_hidden_records": sum(track.totals.sum() for track in findings.tracks) < scan.row_count,
        "total": _line("All", summary.bases, findings.totals),
        "genes": None if genes is None else gene_values(genes, scan.name_of_calls),
        "densities": density_charts(findings) if findings.calls else [],
    }
    if scan.is_by_motif:
        return values | motif_values(summary)
    has_genome = findings.contexts is not None
    return values | {
        "scores": score_chart(findings) if scan.row_count else None,
        "has_genome": has_genome,
        "fewest_logo_calls": FEWEST_LOGO_CALLS,
        "logo": logo_chart(findings) if has_genome and findings.calls >= FEWEST_LOGO_CALLS else None,
    }


def _line(name: str, bases: int | None, totals: NDArray[np.int64]) -> RecordLine:
    return RecordLine(name, bases, int(totals.sum()), int(totals[PLUS_CALL]), int(totals[MINUS_CALL]))


def _record_lines(findings: Findings) -> list[RecordLine]:
    """A line for each record or, if there are many, for those with most rows and one for all the rest."""
    scan = findings.scan
    bases_of = scan.record_lengths
    if scan.is_of_regions:
        listed = scan.listed_regions or {}
        bases_of = {name: sum(end - start for start, end in regions) for name, regions in listed.items()}
    totals_of = {track.name: track.totals for track in findings.tracks}
    if scan.summary.records <= SHOWN_RECORDS:
        # That a plasmid has no site is a finding too.
        totals_of = {name: np.zeros(len(KINDS), np.int64) for name in bases_of if bases_of[name]} | totals_of
    lines = [_line(name, bases_of.get(name), totals) for name, totals in totals_of.items()]
    if others := scan.summary.records - len(lines):
        known = [line.bases for line in lines if line.bases is not None]
        bases = scan.summary.bases - sum(known) if len(known) == len(lines) else None
        name = counted(others, "other record" if lines else "record")
        lines.append(_line(name, bases, findings.totals - sum(totals_of.values())))
    return lines


def _as_flags(options: dict[str, Any]) -> str:
    words = []
    for name, given in options.items():
        flag = _FLAGS.get(name, "--" + name.replace("_", "-"))
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                words.append(flag if value is True else f"{flag} {value}")
    return " ".join(words)
