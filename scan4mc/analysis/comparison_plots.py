"""The figures of the comparison page. Needs the `report` extra."""

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from scan4mc.analysis.comparison import SetComparison
from scan4mc.analysis.enrichment import enrichment
from scan4mc.core.alphabet import Windows
from scan4mc.reports.plots import COLOURS, GREY, draw_logo, new_figure, to_svg
from scan4mc.training.tally import tally

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from scan4mc.analysis.feature_study import FeatureStudy

_POINTS_PER_CURVE = 400
_DASHES = ("-", "--", ":")
_LEGEND_COLUMNS = 4
_LONGEST_LABEL = 28
_DOTS_PER_INCH = 160


def _thinned(
    x: NDArray[np.float64], y: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Points evenly spaced along the curve, with both ends of every long step."""
    travelled = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
    after = travelled.searchsorted(np.linspace(0, travelled[-1], _POINTS_PER_CURVE))
    kept = np.unique(np.clip([after - 1, after], 0, len(x) - 1))
    return x[kept], y[kept]


def curves(comparison: SetComparison, models: list[str]) -> str:
    """ROC and precision-recall curves. A model's place in `models` gives it the same look on every set."""
    labels = comparison.data.labels
    with new_figure(4.1 + 0.25 * (len(comparison.results) // _LEGEND_COLUMNS)) as figure:
        roc, precision = figure.subplots(1, 2)
        roc.plot([0, 1], [0, 1], color=GREY, linewidth=0.8, linestyle=":")
        precision.axhline(labels.mean(), color=GREY, linewidth=0.8, linestyle=":")
        lines = []
        for name, result in comparison.results.items():
            dash, colour = divmod(models.index(name), len(COLOURS))
            look = {"color": COLOURS[colour], "linestyle": _DASHES[dash % len(_DASHES)], "linewidth": 1.4}
            counts, metrics = tally(labels, result.scores), result.metrics
            lines += roc.plot(*_thinned(*counts.roc_curve()), **look)
            roc.plot(1 - metrics.sp, metrics.sn, "o", color=look["color"], markeredgecolor="white")
            recall, share = counts.precision_recall_curve()
            precision.plot(
                *_thinned(np.append(0, recall), np.append(share[0], share)), drawstyle="steps-pre", **look
            )
        roc.set(title="ROC curve", xlabel="Non-sites called (1 \N{MINUS SIGN} Sp)", ylabel="Sites found (Sn)")
        precision.set(
            title="Precision and recall", xlabel="Sites found (recall)", ylabel="Calls that are sites"
        )
        for axes in (roc, precision):
            axes.set(xlim=(-0.01, 1.01), ylim=(0, 1.02))
            axes.grid()
        # The end of a long path says most about a model.
        names = [n if len(n) <= _LONGEST_LABEL else f"…{n[-_LONGEST_LABEL:]}" for n in comparison.results]
        figure.legend(lines, names, loc="outside lower center", ncols=_LEGEND_COLUMNS)
        return to_svg(figure, f"ROC and precision-recall curves on {comparison.data.name}")


def draw_two_sample_logo(axes: "Axes", differences: NDArray[np.float64], first: str, second: str) -> None:
    """Above the axis, the bases that are commoner in the first sample; below, in the second."""
    draw_logo(axes, 100 * differences)
    axes.set_ylabel("Difference in share, % points")
    reach = 1.25 * max(map(abs, axes.get_ylim()))
    axes.set_ylim(-reach, reach)
    axes.text(0.01, 0.98, f"Commoner in {first}", va="top", transform=axes.transAxes)
    axes.text(0.01, 0.02, f"Commoner in {second}", va="bottom", transform=axes.transAxes)


def two_sample_logo(sites: Windows, others: Windows) -> str | None:
    """None if no base differs significantly."""
    differences = enrichment(sites, others)
    if not differences.any():
        return None
    with new_figure(3.2) as figure:
        draw_two_sample_logo(figure.subplots(), differences, "sites", "non-sites")
        return to_svg(figure, "Two-sample logo of sites against non-sites")


def embeddings(study: "FeatureStudy") -> str:
    panels, labels = study.embeddings, study.data.labels
    # Shuffled, so that neither class is drawn over the other.
    order = np.random.default_rng(0).permutation(len(labels))
    colours = np.where(labels, COLOURS[1], COLOURS[0])[order]
    with new_figure(6.4) as figure:
        figure.set_dpi(_DOTS_PER_INCH)
        for axes, (title, points) in zip(figure.subplots(2, 3).flat, panels.items(), strict=True):
            axes.scatter(*points[order].T, c=colours, s=7, alpha=0.75, linewidths=0, rasterized=True)
            axes.set(title=title, xticks=[], yticks=[])
        keys = [axes.scatter([], [], color=colour) for colour in (COLOURS[1], COLOURS[0])]
        figure.legend(keys, ["Sites", "Non-sites"], loc="outside lower center", ncols=2)
        return to_svg(figure, f"t-SNE of six feature spaces on {study.data.name}")
