"""The page about a scan, from its Parquet file."""

from scan4mc.core.files import StrPath
from scan4mc.core.runtime import progress_bar
from scan4mc.genome.genome import Genome
from scan4mc.reports.genes import count_by_genes
from scan4mc.reports.plots import Page, render_page
from scan4mc.reports.scan.contexts import Contexts
from scan4mc.reports.scan.findings import Findings
from scan4mc.reports.scan.scan_file import open_scan
from scan4mc.reports.scan.view import TEMPLATE, report_values


def scan_page(sites: StrPath, genome: Genome | None, annotation: StrPath | None, progress: bool) -> Page:
    with open_scan(sites) as scan:
        findings = Findings(scan, None if genome is None else Contexts(scan, genome))
        genes = None if annotation is None else count_by_genes(sites, annotation, genome).summary
        with progress_bar(scan.row_count, "Reading", show=progress, unit=" sites") as bar:
            for rows in scan.batches():
                findings.add(rows)
                bar.update(len(rows))
        return render_page(TEMPLATE, **report_values(findings, genes))
