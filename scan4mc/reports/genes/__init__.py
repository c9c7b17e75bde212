"""The part of a report about genes: enrichment by region, and the profile around gene starts."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure

from scan4mc.annotation.annotator import open_annotator
from scan4mc.annotation.gene_map import GeneMap
from scan4mc.annotation.summary import AnnotationSummary
from scan4mc.annotation.tally import ProfileBin, RegionCount
from scan4mc.core.files import StrPath
from scan4mc.core.modifications import MODIFICATIONS
from scan4mc.genome.genes import Annotation
from scan4mc.genome.genome import Genome
from scan4mc.reports.plots import COLOURS, GREY, Chart, add_panels, draw_chart

PROFILE_EDGES = range(-1000, 1001, 50)

_COLOUR_OF = dict(zip(MODIFICATIONS, COLOURS, strict=False))
_REGION_NAMES = {
    "coding": "Coding",
    "other_genic": "Other genic",
    "upstream": "Upstream",
    "intergenic": "Intergenic",
}
_BASE_NAMES = {"C": "cytosines", "A": "adenines"}


class GeneCounts(NamedTuple):
    gene_map: GeneMap
    summary: AnnotationSummary


def count_by_genes(sites: StrPath, annotation: StrPath | Annotation, genome: Genome | None) -> GeneCounts:
    with open_annotator(sites, annotation, genome, profile_edges=PROFILE_EDGES) as annotator:
        annotator.count_all()
        return GeneCounts(annotator.gene_map, annotator.summary())


def gene_values(summary: AnnotationSummary, calls: str = "Calls") -> dict[str, Any]:
    """The values of genes.html. `calls` is what the figures call the rows that were counted."""
    has_enrichment = any(count.enrichment is not None for count in summary.regions)
    has_profile = any(each.calls for each in summary.profile)
    return {
        "summary": summary,
        "calls": calls,
        "region_names": _REGION_NAMES,
        "profile_bin": PROFILE_EDGES.step,
        "enrichment": _enrichment_chart(summary.regions, calls) if has_enrichment else None,
        "profile": _profile_chart(summary.profile, calls) if has_profile else None,
    }


def _enrichment_chart(counts: Sequence[RegionCount], calls: str) -> Chart:
    modifications = list(dict.fromkeys(count.modification for count in counts))
    regions = list(_REGION_NAMES)
    thickness = 0.8 / len(modifications)

    def draw(figure: Figure) -> None:
        (axes,) = add_panels(figure, 1, 1.5 + 0.6 * len(modifications))
        for number, name in enumerate(modifications):
            known = [each for each in counts if each.modification == name and each.enrichment is not None]
            places = [regions.index(each.region) - 0.4 + (number + 0.5) * thickness for each in known]
            lengths = [each.enrichment or 0 for each in known]
            bars = axes.barh(places, lengths, thickness, color=_COLOUR_OF[name], label=name)
            axes.bar_label(bars, fmt="{:.2f}", padding=3, fontsize=8)
        axes.axvline(1, color=GREY, linestyle="--", zorder=0)
        axes.margins(x=0.15)
        axes.set_yticks(range(len(regions)), _REGION_NAMES.values())
        axes.set(ylim=(len(regions) - 0.5, -0.5), xlabel="Enrichment (1 is an even spread)")
        axes.set_title(f"{calls} by region")
        if len(modifications) > 1:
            figure.legend(loc="outside lower center", ncols=len(modifications))

    return draw_chart("enrichment", "Enrichment of calls in each kind of region", draw)


def _profile_chart(profile: Sequence[ProfileBin], calls: str) -> Chart:
    """Each modification has a panel, since one may be a hundred times as common as another."""
    modifications = list(dict.fromkeys(each.modification for each in profile if each.calls))

    def draw(figure: Figure) -> None:
        figure.set_figheight(0.9 + 1.6 * len(modifications))
        rows = figure.subplots(len(modifications), sharex=True, squeeze=False)[:, 0]
        for axes, name in zip(rows, modifications, strict=True):
            bins = [each for each in profile if each.modification == name]
            heights, unit = np.array([each.calls for each in bins], float), "Number"
            if bins[0].bases is not None:
                heights *= 1000 / np.maximum([each.bases or 0 for each in bins], 1)
                unit = f"Per 1,000\n{_BASE_NAMES[MODIFICATIONS[name].base]}"
            edges = [bins[0].start, *(each.end for each in bins)]
            axes.stairs(heights, edges, fill=True, color=_COLOUR_OF[name])
            axes.axvline(0, color=GREY, linestyle="--")
            axes.set(xlim=(edges[0], edges[-1]), ylabel=unit, title=f"{name}: {calls.lower()}")
        rows[-1].set_xlabel("Bases after the gene's start")

    return draw_chart("gene-starts", "Calls by distance from the starts of genes", draw)
