"""The report's figures."""

import itertools
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator, StrMethodFormatter

from scan4mc.reports.plots import (
    COLOURS,
    GREY,
    INK,
    draw_logo,
    information_heights,
    log_scale,
    new_figure,
    to_svg,
)
from scan4mc.reports.scan.findings import MINUS_CALL, PLUS_CALL, SCORE_BINS, Findings, Track

_BLUE, _ORANGE = COLOURS[:2]
_UNSCORED = "#dfe3e8"
_DENSITY_BINS = 300
_HISTOGRAM_BINS = 50
_LONGEST_LABEL = 24


class Density(NamedTuple):
    svg: Markup
    bin_width: str


def _length_unit(bases: int) -> tuple[int, str]:
    return (10**6, "Mb") if bases >= 10**6 else (1000, "kb") if bases >= 1000 else (1, "bp")


def density_chart(findings: Findings) -> Density:
    scan, tracks = findings.scan, findings.tracks
    spans = [
        (track.first, track.last + 1)
        if scan.is_of_regions
        else (0, max(scan.record_lengths.get(track.name, 0), track.last + 1))
        for track in tracks
    ]
    left, right = min(start for start, _ in spans), max(end for _, end in spans)
    finest = max(track.width for track in tracks)
    widths = (finest * 10**power * step for power in itertools.count() for step in (1, 2, 5))
    width = next(width for width in widths if width * _DENSITY_BINS >= right - left)
    bin_size, bin_unit = _length_unit(width)
    bin_width = f"{width // bin_size} {bin_unit}"

    with new_figure(max(2.6, 1 + 0.5 * len(tracks))) as figure:
        rows = figure.subplots(len(tracks), sharex=True, squeeze=False)[:, 0]
        drawn = [
            _draw_track(axes, track, span, width, scan.has_every_site)
            for axes, track, span in zip(rows, tracks, spans, strict=True)
        ]
        peak = max(1, *(peak for peak, _ in drawn))
        for axes in rows:
            axes.set_ylim(-1.05 * peak, 1.05 * peak)
            ticks = MaxNLocator(6 if len(rows) < 3 else 3, integer=True).tick_values(-peak, peak)
            axes.set_yticks([tick for tick in ticks if abs(tick) <= peak])
            axes.yaxis.set_major_formatter(FuncFormatter(lambda count, _: f"{abs(count):,.0f}"))
            axes.tick_params(axis="y", labelsize=8)
            axes.tick_params(bottom=axes is rows[-1])
            axes.spines["bottom"].set_visible(axes is rows[-1])
        size, unit = _length_unit(min(right, 10 * (right - left)))
        rows[-1].set(xlim=(left, right), xlabel=f"Position ({unit})")
        rows[-1].xaxis.set_major_formatter(FuncFormatter(lambda position, _: f"{position / size:,.12g}"))
        rows[0].set_title(f"Calls per {bin_width}")
        keys = {"Plus strand": _BLUE, "Minus strand": _ORANGE}
        if any(shaded for _, shaded in drawn):
            keys["No scored cytosine"] = _UNSCORED
        handles = [Patch(color=colour, label=label) for label, colour in keys.items()]
        rows[0].legend(handles=handles, loc="lower right", bbox_to_anchor=(1, 1), ncols=3, borderaxespad=0)
        figure.align_ylabels()
        return Density(to_svg(figure, "Density of calls along each record"), bin_width)


def _draw_track(
    axes: Axes, track: Track, span: tuple[int, int], width: int, shade_gaps: bool
) -> tuple[int, bool]:
    """Returns the height of its highest bar, and whether it has a shaded gap."""
    first, last = span[0] // width, (span[1] - 1) // width
    counts = track.binned(width, first, last - first + 1)
    edges = (np.arange(first, last + 2) * width).clip(*span)
    gaps = shade_gaps & ~counts.any(axis=1)
    if gaps.any():
        axes.stairs(gaps * 1.0, edges, fill=True, color=_UNSCORED, transform=axes.get_xaxis_transform())
    axes.stairs(counts[:, PLUS_CALL], edges, fill=True, color=_BLUE)
    axes.stairs(-counts[:, MINUS_CALL], edges, fill=True, color=_ORANGE)
    axes.plot(span, [0, 0], color=INK, linewidth=0.6)
    # Names often differ only at their ends.
    half = _LONGEST_LABEL // 2
    name = track.name
    label = name if len(name) <= _LONGEST_LABEL else f"{name[:half]}\N{HORIZONTAL ELLIPSIS}{name[-half:]}"
    axes.set_ylabel(label, rotation=0, ha="right", va="center")
    return int(counts[:, [PLUS_CALL, MINUS_CALL]].max()), bool(gaps.any())


def score_chart(findings: Findings) -> Markup:
    """The background is known only through the rows' p-values, so it is drawn over their scores alone."""
    summary, counts = findings.scan.summary, findings.score_counts
    sites = summary.scored + summary.skipped["prefiltered"]
    held = np.flatnonzero(counts)
    scores, background_above = held / SCORE_BINS, findings.score_pvalues[held]
    scan_above = np.cumsum(counts[::-1])[::-1][held] / sites

    edges = np.arange(_HISTOGRAM_BINS + 1) / _HISTOGRAM_BINS
    bars = counts.reshape(_HISTOGRAM_BINS, -1).sum(axis=1)
    expected = -np.diff(np.interp(edges, scores, background_above, right=0)) * sites
    shown = slice(np.flatnonzero(bars)[0], np.flatnonzero(bars)[-1] + 1)

    with new_figure(3.2) as figure:
        histogram, tail = figure.subplots(1, 2)
        histogram.stairs(bars, edges, fill=True, color=_BLUE, alpha=0.75, label="This scan")
        histogram.stairs(
            expected[shown],
            edges[shown.start : shown.stop + 1],
            baseline=None,
            color=_ORANGE,
            linewidth=1.5,
            label="The model's background",
        )
        histogram.set_title("Sites by score")
        histogram.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        histogram.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))

        tail.plot(scores, 100 * scan_above, color=_BLUE, linewidth=2.5, marker="." if len(held) < 50 else "")
        tail.plot(scores, 100 * background_above, color=_ORANGE, linewidth=1.5)
        tail.set_title("Share of sites with at least this score")
        log_scale(tail.yaxis, "{x:.10g}%")
        lowest = 100 * min(scan_above[-1], background_above[-1])
        tail.set_ylim(min(lowest / 2, 0.5), 130)
        tail.grid(axis="y")

        for axes in (histogram, tail):
            axes.set(xlim=(0, 1), xlabel="Score")
            if findings.scan.call_score <= 1:
                axes.axvline(findings.scan.call_score, color=GREY, linestyle="--", label="Cut-off for a call")
        figure.legend(*histogram.get_legend_handles_labels(), loc="outside lower center", ncols=3)
        return to_svg(figure, "Scores of this scan and of the model's background")


def logo_chart(findings: Findings) -> Markup:
    with new_figure(2.5) as figure:
        axes = figure.add_subplot(ylabel="Information (bits)")
        draw_logo(axes, information_heights(findings.base_counts), least_top=0.5)
        return to_svg(figure, "Sequence logo of the calls")
