"""The page about a lab's calls, from the table that `scan4mc sites` writes."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from scan4mc.annotation.annotator import open_annotator
from scan4mc.annotation.site_files import SiteFile, open_sites
from scan4mc.core.errors import InputError
from scan4mc.core.files import StrPath
from scan4mc.core.motifs import Motif
from scan4mc.genome.genome import Genome
from scan4mc.reports.genes import PROFILE_EDGES, gene_values
from scan4mc.reports.methylome.charts import level_charts
from scan4mc.reports.methylome.levels import SHOWN_UNMETHYLATED, MotifLevels, SiteCounter
from scan4mc.reports.plots import Chart, Page, motif_chart, render_page
from scan4mc.reports.plots.chart import MOST_MOTIF_LOGOS

_COLUMNS = {"strand", "motif", "state", "fraction", "coverage"}


class MeasuredMotif(NamedTuple):
    """Only a Parquet file tells a motif's modified base, bins and enzymes."""

    levels: MotifLevels
    motif: Motif | None
    logo: Chart | None
    level: float | None
    bins: list[str]
    enzymes: list[str]


def is_site_table(path: StrPath) -> bool:
    """Whether `sites` wrote this file. What is wrong with any other is for the scan's reader to say."""
    if not Path(path).is_file():
        return False
    try:
        with open_sites(path) as file:
            return set(file.schema.names) >= _COLUMNS
    except InputError:
        return False


def methylome_page(sites: StrPath, genome: Genome | None, annotation: StrPath | None) -> Page:
    genes = None
    with ExitStack() as stack:
        if annotation is None:
            file = stack.enter_context(open_sites(sites))
            counter = SiteCounter(file.source)
            for batch in file.batches:
                counter.add(batch)
        else:
            annotator = stack.enter_context(
                open_annotator(sites, annotation, genome, profile_edges=PROFILE_EDGES)
            )
            file = annotator.file
            counter = SiteCounter(file.source)
            for batch, keys in annotator.counted_batches():
                counter.add(annotator.with_genes(batch, keys))
            genes = gene_values(annotator.summary(), "Methylated sites")
    return render_page("reports/methylome/methylome.html", **_values(file, counter.motifs), genes=genes)


def _values(file: SiteFile, motifs: list[MotifLevels]) -> dict[str, Any]:
    found = file.scan.get("motifs", [])
    shown = motifs[:MOST_MOTIF_LOGOS]
    lines = []
    for levels in shown:
        key = (levels.letters, levels.modification, "called")
        rows = [row for row in found if (row["motif"], row["modification"], row["status"]) == key]
        places = {row["position"] for row in rows}
        motif = Motif(levels.letters, places.pop(), levels.modification) if len(places) == 1 else None
        lines.append(
            MeasuredMotif(
                levels,
                motif,
                None if motif is None else motif_chart(motif),
                rows[0]["level"] if len(rows) == 1 else levels.median,
                [row["bin"] for row in rows if row["bin"] is not None],
                [row["enzyme"] for row in rows if row["enzyme"]],
            )
        )
    return {
        "name": file.scan.get("genome", Path(file.source).name),
        "calls_file": file.scan.get("calls"),
        "motifs": motifs,
        "lines": lines,
        "weak": [row for row in found if row["status"] != "called"][:MOST_MOTIF_LOGOS],
        "charts": level_charts(shown),
        "shown_unmethylated": SHOWN_UNMETHYLATED,
    }
