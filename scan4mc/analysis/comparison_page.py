"""A comparison as one HTML file that needs no network. Needs the `report` extra."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from scan4mc.analysis import comparison_plots
from scan4mc.analysis.comparison import SetComparison, Transfer
from scan4mc.analysis.metrics import RATES
from scan4mc.core.files import StrPath
from scan4mc.methods.meta_4mcpred import FEATURE_SETS
from scan4mc.reports.plots import page_writer, render_page

if TYPE_CHECKING:
    from scan4mc.analysis.feature_study import FeatureStudy


def write_comparison_page(
    comparisons: Sequence[SetComparison],
    output: StrPath | None,
    *,
    figures: StrPath | None = None,
    transfers: Sequence[Transfer] = (),
    grids: Sequence["FeatureStudy"] = (),
    tsne: Sequence["FeatureStudy"] = (),
) -> None:
    """Write each set's tables, paired tests, curves and logo, and then the analyses that are given.

    `figures` names a folder in which each figure is also saved as SVG.
    """
    models = list(dict.fromkeys(name for comparison in comparisons for name in comparison.results))
    with page_writer(output, figures) as write:
        page = render_page(
            "analysis/comparison_page.html",
            comparisons=comparisons,
            models=models,
            transfers=transfers,
            grids=grids,
            tsne=tsne,
            plots=comparison_plots,
            rates=RATES,
            feature_sets=FEATURE_SETS,
        )
        write(page)
