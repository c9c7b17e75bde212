"""Each motif's sites by state, beside their spread of levels."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from scan4mc.reports.methylome.levels import MotifLevels
from scan4mc.reports.plots import COLOURS, GREY, SHADE, Chart, add_panels, draw_chart, is_narrow
from scan4mc.reports.plots.text import shortened

# More would not fit on a sheet of paper.
_MOTIFS_PER_FIGURE = 20
_PERCENTS_PER_BAR = 5
_STATE_COLOURS = {
    "methylated": COLOURS[0],
    "partial": COLOURS[5],
    "unmethylated": COLOURS[1],
    "not_measured": SHADE,
}


def level_charts(motifs: Sequence[MotifLevels]) -> list[Chart]:
    starts = range(0, len(motifs), _MOTIFS_PER_FIGURE)
    return [
        _level_chart(f"levels-{number}", motifs[start : start + _MOTIFS_PER_FIGURE])
        for number, start in enumerate(starts, 1)
    ]


def _level_chart(name: str, motifs: Sequence[MotifLevels]) -> Chart:
    painters = [_draw_states]
    if any(motif.percents.any() for motif in motifs):
        painters.append(_draw_levels)
    labels = [f"{shortened(motif.letters, 16)}\n{shortened(motif.modification, 16)}" for motif in motifs]

    def draw(figure: Figure) -> None:
        panels = add_panels(figure, len(painters), 0.9 + 0.42 * len(motifs), legend_height=0.5)
        for axes, painter in zip(panels, painters, strict=True):
            painter(axes, motifs)
            axes.set(xlim=(0, 1), ylim=(len(motifs) - 0.5, -0.5))
            axes.set_yticks(range(len(motifs)), labels, fontsize=8.5)
            axes.xaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(loc="outside lower center", ncols=2 if is_narrow(figure) else 4)

    return draw_chart(name, "Each motif's sites by state, and by their share of modified reads", draw)


def _draw_states(axes: Axes, motifs: Sequence[MotifLevels]) -> None:
    left = np.zeros(len(motifs))
    for state, colour in _STATE_COLOURS.items():
        shares = [motif.states[state] / motif.sites for motif in motifs]
        label = state.replace("_", " ").capitalize()
        axes.barh(range(len(motifs)), shares, 0.7, left, color=colour, label=label)
        left += shares
    axes.set(title="Sites by state", xlabel="Share of the motif's sites")


def _draw_levels(axes: Axes, motifs: Sequence[MotifLevels]) -> None:
    """Each motif has a small histogram on its own row, scaled to its highest bar."""
    firsts = np.arange(0, 100, _PERCENTS_PER_BAR)
    for row, motif in enumerate(motifs):
        bars, floor = np.add.reduceat(motif.percents, firsts), row + 0.35
        tops = floor - 0.7 * bars / max(bars.max(), 1)
        axes.stairs(tops, np.r_[firsts, 100] / 100, baseline=floor, fill=True, color=COLOURS[2])
        axes.axhline(floor, color=GREY, linewidth=0.6)
    axes.set(title="Sites by level", xlabel="Share of a site's reads modified")
