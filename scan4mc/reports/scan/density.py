"""The density of calls along the records, or along the regions that were scanned.

Tracks of similar length share a figure, with one axis and one width of bin. A plasmid of 4 kb therefore
gets a figure apart from its chromosome of 4 Mb, on whose axis it would be thinner than a pixel.
"""

import itertools
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from scan4mc.reports.plots import COLOURS, INK, SHADE, Chart, draw_chart, is_narrow
from scan4mc.reports.plots.text import length_unit, shortened
from scan4mc.reports.scan.findings import Findings
from scan4mc.reports.scan.scan_file import ScanFile
from scan4mc.reports.scan.tracks import MINUS_CALL, PLUS_CALL, Track

_BLUE, _ORANGE = COLOURS[:2]
_MOST_BINS = 200
# More would not fit on a sheet of paper.
_TRACKS_PER_FIGURE = 10
_LARGEST_LENGTH_RATIO = 10
_LONGEST_LABEL = 40


class _Lane(NamedTuple):
    """A track, as one row of a figure."""

    track: Track
    label: str
    length: int
    origin: int = 0
    """The place of its first base on the axis."""


def density_charts(findings: Findings) -> list[Chart]:
    scan = findings.scan
    axis_name = "Position"
    if findings.region_tracks:
        groups = [[_region_lane(track)] for track in findings.region_tracks]
    elif scan.is_of_regions and not findings.regions:
        return []
    else:
        groups = list(_of_similar_length([_record_lane(scan, track) for track in findings.tracks]))
        if scan.is_of_regions:
            axis_name = "Scanned regions, end to end"
    return [
        _density_chart(f"density-{number}", lanes, axis_name, scan) for number, lanes in enumerate(groups, 1)
    ]


def _region_lane(track: Track) -> _Lane:
    start, end = track.regions[0].tolist()
    return _Lane(
        track, f"{shortened(track.name, _LONGEST_LABEL // 2)}:{start + 1:,}-{end:,}", end - start, start
    )


def _record_lane(scan: ScanFile, track: Track) -> _Lane:
    if track.is_whole_record:
        length = scan.record_lengths.get(track.name, track.reach)
    else:
        length = int(np.diff(track.regions).sum())
    return _Lane(track, shortened(track.name, _LONGEST_LABEL), length)


def _of_similar_length(lanes: list[_Lane]) -> Iterator[list[_Lane]]:
    """Groups with the longest lanes first, each in the genome's order."""
    while lanes:
        shortest = max(lane.length for lane in lanes) / _LARGEST_LENGTH_RATIO
        group = [lane for lane in lanes if lane.length >= shortest]
        lanes = [lane for lane in lanes if lane.length < shortest]
        size = math.ceil(len(group) / math.ceil(len(group) / _TRACKS_PER_FIGURE))
        for first in range(0, len(group), size):
            yield group[first : first + size]


def _bin_width(lanes: list[_Lane]) -> int:
    """The narrowest round width that gives few enough bins."""
    finest = max(10, *(lane.track.width for lane in lanes))
    widths = (finest * 10**power * step for power in itertools.count() for step in (1, 2, 5))
    return next(width for width in widths if width * _MOST_BINS >= max(lane.length for lane in lanes))


def _density_chart(name: str, lanes: list[_Lane], axis_name: str, scan: ScanFile) -> Chart:
    width = _bin_width(lanes)
    bin_size, bin_unit = length_unit(width)
    title = f"{scan.name_of_calls} per {width // bin_size} {bin_unit}"
    left = lanes[0].origin
    right = left + max(lane.length for lane in lanes)
    size, unit = length_unit(min(right, 10 * (right - left)))
    # Only a row for every cytosine tells an unscored stretch from one that has no calls.
    shades_gaps = scan.has_every_site and not scan.is_by_motif and width >= 100

    def draw(figure: Figure) -> None:
        figure.set_figheight(1.1 + max(1.2, 0.8 * len(lanes)))
        rows = figure.subplots(len(lanes), sharex=True, squeeze=False)[:, 0]
        drawn = [_draw_lane(axes, lane, width, shades_gaps) for axes, lane in zip(rows, lanes, strict=True)]
        peak = max(1, *(peak for peak, _ in drawn))
        tick = max(tick for tick in MaxNLocator(3, integer=True).tick_values(0, peak) if tick <= peak)
        for axes in rows:
            axes.set_ylim(-1.05 * peak, 1.05 * peak)
            axes.set_yticks([-tick, 0, tick], [f"{tick:,.0f}", "0", f"{tick:,.0f}"], fontsize=8)
            axes.tick_params(bottom=axes is rows[-1])
            axes.spines["bottom"].set_visible(axes is rows[-1])
        rows[-1].set(xlim=(left, right), xlabel=f"{axis_name} ({unit})")
        rows[-1].xaxis.set_major_locator(MaxNLocator(3 if is_narrow(figure) else 9, steps=[1, 2, 5, 10]))
        rows[-1].xaxis.set_major_formatter(FuncFormatter(lambda position, _: f"{position / size:,.12g}"))
        figure.suptitle(title, x=0.01, ha="left", fontsize=10, fontweight="bold")
        keys = {"Plus strand": _BLUE, "Minus strand": _ORANGE}
        if any(is_shaded for _, is_shaded in drawn):
            keys["Not scored"] = SHADE
        handles = [Patch(color=colour, label=label) for label, colour in keys.items()]
        place: Any = "outside lower center" if is_narrow(figure) else "upper right"
        figure.legend(handles=handles, loc=place, ncols=3, borderaxespad=0, handlelength=1, columnspacing=1)

    return draw_chart(name, f"Density of calls along {', '.join(lane.label for lane in lanes)}", draw)


def _draw_lane(axes: Axes, lane: _Lane, width: int, shades_gaps: bool) -> tuple[float, bool]:
    """Returns the height of its highest bar, and whether it has a shaded gap."""
    # What is left over joins the last bin, whose bars are then scaled to the width of the others.
    bins = max(lane.length // width, 1)
    edges = lane.origin + np.r_[np.arange(bins) * width, lane.length]
    counts = lane.track.binned(width, bins)
    heights = counts * np.minimum(width / np.diff(edges), 1)[:, None]
    gaps = shades_gaps & ~counts.any(axis=1)
    if gaps.any():
        axes.stairs(gaps.astype(float), edges, fill=True, color=SHADE, transform=axes.get_xaxis_transform())
    axes.stairs(heights[:, PLUS_CALL], edges, fill=True, color=_BLUE)
    axes.stairs(-heights[:, MINUS_CALL], edges, fill=True, color=_ORANGE)
    axes.plot(edges[[0, -1]], [0, 0], color=INK, linewidth=0.6)
    axes.set_title(lane.label, fontsize=9, fontweight="normal", pad=3)
    return heights[:, [PLUS_CALL, MINUS_CALL]].max(), bool(gaps.any())
