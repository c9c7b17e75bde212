"""One self-contained HTML page about a scan, from its Parquet file."""

from contextlib import ExitStack
from pathlib import Path

from scan4mc.core.errors import OutputError
from scan4mc.core.files import StrPath, refuse_overwriting, staged, write_errors
from scan4mc.core.runtime import progress_bar
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.reports.plots import render_page
from scan4mc.reports.scan.contexts import Contexts
from scan4mc.reports.scan.findings import Findings
from scan4mc.reports.scan.scan_file import open_scan
from scan4mc.reports.scan.view import report_values


def write_report(
    sites: StrPath, output: StrPath, genome: GenomeSource | None = None, *, progress: bool = False
) -> None:
    """`sites` is a scan's Parquet file, of any size. The genome that was scanned adds a logo of the calls."""
    refuse_overwriting([output], [sites, genome])
    if Path(output).suffix.lower() not in (".html", ".htm"):
        raise OutputError(f"a report is an HTML page, so its name ends in .html, unlike {output}")
    with ExitStack() as stack:
        draft = stack.enter_context(staged(output))
        scan = stack.enter_context(open_scan(sites))
        contexts = None if genome is None else Contexts(scan, stack.enter_context(open_genome(genome)))
        findings = Findings(scan, contexts)
        with progress_bar(scan.row_count, "Reading", show=progress, unit=" sites") as bar:
            for rows in scan.batches():
                findings.add(rows)
                bar.update(len(rows))
        page = render_page("reports/scan/report.html", **report_values(findings))
        with write_errors(output):
            draft.write_text(page, encoding="utf-8")
