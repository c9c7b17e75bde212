"""The figures of the comparison page. Needs the `report` extra."""

import math
import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from scan4mc.analysis.comparison import SetComparison
from scan4mc.analysis.enrichment import enrichment
from scan4mc.core.alphabet import Windows
from scan4mc.reports.plots import COLOURS, GREY, Chart, add_panels, draw_chart, draw_logo, is_narrow
from scan4mc.reports.plots.text import shortened
from scan4mc.training.tally import tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from scan4mc.analysis.feature_study import FeatureStudy

_POINTS_PER_CURVE = 400
_DASHES = ("-", "--", ":")
_LEGEND_ROW_INCHES = 0.22
_LONGEST_LABEL = 36
_LONGEST_SHORT_LABEL = 16
_DOTS_PER_INCH = 160


def _thinned(
    x: NDArray[np.float64], y: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Points evenly spaced along the curve, with both ends of every long step."""
    travelled = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
    after = travelled.searchsorted(np.linspace(0, travelled[-1], _POINTS_PER_CURVE))
    kept = np.unique(np.clip([after - 1, after], 0, len(x) - 1))
    return x[kept], y[kept]


def curves(name: str, comparison: SetComparison, models: list[str]) -> Chart:
    """ROC and precision-recall curves. A model's place in `models` gives it the same look on every set."""
    labels = comparison.data.labels
    tallies = {model: tally(labels, result.scores) for model, result in comparison.results.items()}
    names = [shortened(model, _LONGEST_LABEL) for model in comparison.results]

    def draw(figure: "Figure") -> None:
        columns = 1 if is_narrow(figure) else 2
        if max(map(len, names)) <= _LONGEST_SHORT_LABEL:
            columns *= 2
        roc, precision = add_panels(figure, 2, 3.6, _LEGEND_ROW_INCHES * math.ceil(len(names) / columns))
        roc.plot([0, 1], [0, 1], color=GREY, linewidth=0.8, linestyle=":")
        precision.axhline(labels.mean(), color=GREY, linewidth=0.8, linestyle=":")
        lines = []
        for model, result in comparison.results.items():
            dash, colour = divmod(models.index(model), len(COLOURS))
            look: dict[str, Any] = {
                "color": COLOURS[colour],
                "linestyle": _DASHES[dash % len(_DASHES)],
                "linewidth": 1.4,
            }
            dot: dict[str, Any] = {
                "color": COLOURS[colour],
                "markeredgecolor": "white",
                "clip_on": False,
                "zorder": 3,
            }
            metrics = result.metrics
            lines += roc.plot(*_thinned(*tallies[model].roc_curve()), **look)
            roc.plot(1 - metrics.sp, metrics.sn, "o", **dot)
            recall, share = tallies[model].precision_recall_curve()
            precision.plot(
                *_thinned(np.append(0, recall), np.append(share[0], share)), drawstyle="steps-pre", **look
            )
            if calls := metrics.tp + metrics.fp:
                precision.plot(metrics.sn, metrics.tp / calls, "o", **dot)
        roc.set(title="ROC curve", xlabel="Non-sites called (1 \N{MINUS SIGN} Sp)", ylabel="Sites found (Sn)")
        precision.set(
            title="Precision and recall", xlabel="Sites found (recall)", ylabel="Calls that are sites"
        )
        for axes in (roc, precision):
            axes.set(xlim=(-0.01, 1.01), ylim=(0, 1.02))
            axes.grid()
        figure.legend(lines, names, loc="outside lower center", ncols=columns)

    return draw_chart(name, f"ROC and precision-recall curves on {comparison.data.name}", draw)


def draw_two_sample_logo(axes: "Axes", differences: NDArray[np.float64], first: str, second: str) -> None:
    """Above the axis, the bases that are commoner in the first sample; below, in the second."""
    draw_logo(axes, 100 * differences)
    axes.set_ylabel("Difference in share, % points")
    reach = 1.25 * max(map(abs, axes.get_ylim()))
    axes.set_ylim(-reach, reach)
    axes.text(0.01, 0.98, f"Commoner in {first}", va="top", transform=axes.transAxes)
    axes.text(0.01, 0.02, f"Commoner in {second}", va="bottom", transform=axes.transAxes)


def two_sample_logo(name: str, sites: Windows, others: Windows) -> Chart | None:
    """There is no logo if no base differs significantly."""
    differences = enrichment(sites, others)
    if not differences.any():
        return None

    def draw(figure: "Figure") -> None:
        draw_two_sample_logo(add_panels(figure, 1, 3.2)[0], differences, "sites", "non-sites")

    return draw_chart(name, "Two-sample logo of sites against non-sites", draw)


def embeddings(name: str, study: "FeatureStudy") -> Chart:
    panels, labels = study.embeddings, study.data.labels
    # The dots are shuffled, so that neither class is drawn over the other.
    order = np.random.default_rng(0).permutation(len(labels))
    colours = np.where(labels, COLOURS[1], COLOURS[0])[order]

    def draw(figure: "Figure") -> None:
        figure.set(figheight=6.4, dpi=_DOTS_PER_INCH)
        grid = figure.subplots(3, 2) if is_narrow(figure) else figure.subplots(2, 3)
        for axes, (title, points) in zip(grid.flat, panels.items(), strict=True):
            axes.scatter(*points[order].T, c=colours, s=7, alpha=0.75, linewidths=0, rasterized=True)
            axes.set(title=textwrap.fill(title, 18) if is_narrow(figure) else title, xticks=[], yticks=[])
        keys = [axes.scatter([], [], color=colour) for colour in (COLOURS[1], COLOURS[0])]
        figure.legend(keys, ["Sites", "Non-sites"], loc="outside lower center", ncols=2)

    return draw_chart(name, f"t-SNE of six feature spaces on {study.data.name}", draw)
