"""One self-contained HTML page about a scan, from its Parquet file."""

from contextlib import ExitStack
from pathlib import Path

from scan4mc.core.errors import OutputError
from scan4mc.core.files import StrPath, refuse_overwriting
from scan4mc.core.runtime import progress_bar
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.reports.genes import count_by_genes
from scan4mc.reports.plots import page_writer, render_page
from scan4mc.reports.scan.contexts import Contexts
from scan4mc.reports.scan.findings import Findings
from scan4mc.reports.scan.scan_file import open_scan
from scan4mc.reports.scan.view import TEMPLATE, report_values


def write_report(
    sites: StrPath,
    output: StrPath | None,
    genome: GenomeSource | None = None,
    *,
    annotation: StrPath | None = None,
    figures: StrPath | None = None,
    progress: bool = False,
) -> None:
    """Write the report of a scan's Parquet file, of any size.

    The genome that was scanned adds a logo of the calls, and an annotation adds their relation to genes.
    `figures` names a folder in which each figure is also saved as SVG.
    """
    if output is not None:
        refuse_overwriting([output], [sites, genome, annotation])
        if Path(output).suffix.lower() not in (".html", ".htm"):
            raise OutputError(f"a report is an HTML page, so its name ends in .html, unlike {output}")
    with ExitStack() as stack:
        write = stack.enter_context(page_writer(output, figures))
        scan = stack.enter_context(open_scan(sites))
        opened = None if genome is None else stack.enter_context(open_genome(genome))
        findings = Findings(scan, None if opened is None else Contexts(scan, opened))
        genes = None if annotation is None else count_by_genes(sites, annotation, opened).summary
        with progress_bar(scan.row_count, "Reading", show=progress, unit=" sites") as bar:
            for rows in scan.batches():
                findings.add(rows)
                bar.update(len(rows))
        write(render_page(TEMPLATE, **report_values(findings, genes)))
