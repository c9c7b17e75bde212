"""The figures of a scan with a learned model: its scores, and the logo of its calls."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from scan4mc.reports.plots import (
    COLOURS,
    GREY,
    SHADE,
    Chart,
    add_panels,
    draw_chart,
    draw_logo,
    information_heights,
    is_narrow,
    log_scale,
)
from scan4mc.reports.scan.findings import SCORE_BINS, Findings

_BLUE, _ORANGE = COLOURS[:2]
_HISTOGRAM_BINS = 50
_MARGIN_BINS = 10
_FEWEST_POINTS_IN_LINE = 50


def score_chart(findings: Findings) -> Chart:
    """The background is known only through the rows' p-values, so it is drawn over their scores alone."""
    scan, counts = findings.scan, findings.score_counts
    sites = scan.summary.scored + scan.summary.skipped["prefiltered"]
    held = np.flatnonzero(counts)
    scores, background_above = held / SCORE_BINS, findings.score_pvalues[held]
    scan_above = np.cumsum(counts[::-1])[::-1][held] / sites

    # The axis of a selection starts a little below it and the cut-off, on a whole number of bars.
    start = 0
    if not scan.has_every_site:
        lowest_shown = min(held[0], int(scan.call_score * SCORE_BINS)) - _MARGIN_BINS
        start = max(lowest_shown // _HISTOGRAM_BINS * _HISTOGRAM_BINS, 0)
    edges = np.linspace(start / SCORE_BINS, 1, _HISTOGRAM_BINS + 1)
    bars = counts[start:].reshape(_HISTOGRAM_BINS, -1).sum(axis=1)
    expected = -np.diff(np.interp(edges, scores, background_above, right=0)) * sites
    first, last = np.flatnonzero(bars)[[0, -1]]

    def draw(figure: Figure) -> None:
        histogram, tail = add_panels(figure, 2, 2.8, 0.9 if is_narrow(figure) else 0.4)
        histogram.stairs(bars, edges, fill=True, color=_BLUE, alpha=0.75, label="This scan")
        histogram.stairs(
            expected[first : last + 1],
            edges[first : last + 2],
            baseline=None,
            color=_ORANGE,
            linewidth=1.5,
            label="The model's background",
        )
        histogram.set_title("Sites by score")
        histogram.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        histogram.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))

        marker = "." if len(held) < _FEWEST_POINTS_IN_LINE else ""
        tail.plot(scores, 100 * scan_above, color=_BLUE, linewidth=2.5, marker=marker)
        tail.plot(scores, 100 * background_above, color=_ORANGE, linewidth=1.5)
        tail.set_title("Share with at least this score")
        log_scale(tail.yaxis, "{x:.10g}%")
        lowest = 100 * min(scan_above[-1], background_above[-1])
        tail.set_ylim(min(lowest / 2, 0.5), 130)
        tail.grid(axis="y")

        for axes in (histogram, tail):
            axes.set(xlim=(edges[0], 1), xlabel="Score")
            if scan.call_score <= 1:
                axes.axvline(float(scan.call_score), color=GREY, linestyle="--", label="Cut-off for a call")
            if not scan.has_every_site:
                label = f"Not in this file, which has {scan.selection}"
                axes.axvspan(0, scores[0], color=SHADE, linewidth=0, zorder=0, label=label)
        columns = 1 if is_narrow(figure) else 4
        figure.legend(*histogram.get_legend_handles_labels(), loc="outside lower center", ncols=columns)

    return draw_chart("scores", "Scores of this scan and of the model's background", draw)


def logo_chart(findings: Findings) -> Chart:
    title = f"The {findings.calls:,} {findings.scan.name_of_calls.lower()}"

    def draw(figure: Figure) -> None:
        (axes,) = add_panels(figure, 1, 2.6)
        axes.set(title=title, ylabel="Information (bits)")
        draw_logo(axes, information_heights(findings.base_counts), least_top=0.5)

    return draw_chart("logo", "Sequence logo of the calls", draw)
