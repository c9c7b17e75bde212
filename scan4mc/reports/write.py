"""Writing the report that suits a file of sites."""

from contextlib import nullcontext
from pathlib import Path

from scan4mc.core.errors import OutputError
from scan4mc.core.files import StrPath, refuse_overwriting
from scan4mc.genome.open import GenomeSource, open_genome
from scan4mc.reports.methylome import is_site_table, methylome_page
from scan4mc.reports.plots import page_writer
from scan4mc.reports.scan import scan_page


def write_report(
    sites: StrPath,
    output: StrPath | None,
    genome: GenomeSource | None = None,
    *,
    annotation: StrPath | None = None,
    figures: StrPath | None = None,
    progress: bool = False,
) -> None:
    """Write one self-contained page about a scan's Parquet file, or about a table of `scan4mc sites`.

    The genome adds a logo of a scan's calls, and an annotation adds their relation to genes. `figures`
    names a folder in which each figure is also saved as SVG.
    """
    if output is not None:
        refuse_overwriting([output], [sites, genome, annotation])
        if Path(output).suffix.lower() not in (".html", ".htm"):
            raise OutputError(f"a report is an HTML page, so its name ends in .html, unlike {output}")
    with (
        page_writer(output, figures) as write,
        nullcontext() if genome is None else open_genome(genome) as opened,
    ):
        if is_site_table(sites):
            write(methylome_page(sites, opened, annotation))
        else:
            write(scan_page(sites, opened, annotation, progress))
