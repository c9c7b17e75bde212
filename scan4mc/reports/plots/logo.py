"""Sequence logos, which show a stack of letters at each position of a window or a motif.

A stack is as high as its position is constant, in bits, and each letter has its base's share of that
height. A position that is always G has a G of 2 bits. One that is A or T equally often has an A and a T
of half a bit each, and one where all four bases are equally common is empty.
"""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, BboxTransformFrom
from numpy.typing import ArrayLike, NDArray

from scan4mc.core.alphabet import BASES, C
from scan4mc.core.motifs import Motif
from scan4mc.reports.plots.figures import GREY, is_narrow

_BASE_COLOURS = ("#109648", "#255c99", "#f2a71b", "#d62839")
_MODIFIED_COLOUR = "#ffe08a"
_LETTER_WIDTH = 0.92
_SMALLEST_VISIBLE = 0.002


def information_heights(counts: ArrayLike) -> NDArray[np.float64]:
    """Letter heights in bits from counts[position, base], corrected for small samples (Schneider 1986)."""
    counts = np.asarray(counts, np.float64)
    totals = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shares = counts / totals
    entropy = -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1, keepdims=True)
    return shares * np.maximum(2 - entropy - 3 / (2 * np.log(2) * totals), 0)


def draw_logo(axes: Axes, heights: ArrayLike, least_top: float = 0, centre: int = C) -> None:
    """Stack heights[position, base] around a site: positive ones above the axis, negative ones below.

    The middle position is the site's own base, `centre`. It would dwarf the others, so it is grey and not
    to scale. The axis reaches at least `least_top`, which keeps noise from looking like a motif.
    """
    stacks = np.array(heights, np.float64)
    flank = len(stacks) // 2
    stacks[flank] = 0
    top = max(stacks.clip(min=0).sum(axis=1).max(), least_top) or 1.0
    bottom = stacks.clip(max=0).sum(axis=1).min()

    letters, colours = _stacked_letters(stacks, -flank, _SMALLEST_VISIBLE * (top - bottom))
    collection = PathCollection(
        [*letters, _letter(centre, 0, 0, top)], facecolors=[*colours, GREY], linewidths=0
    )
    axes.add_collection(collection, autolim=False)

    axes.set(xlim=(-flank - 0.6, flank + 0.6), ylim=(bottom * 1.03, top * 1.03))
    step = 5 if is_narrow(axes.figure.figure) else 2
    ticks = [position for position in range(-flank, flank + 1) if position % step == 0]
    axes.set_xticks(ticks, [f"{tick:+}".replace("-", "\N{MINUS SIGN}") if tick else "0" for tick in ticks])
    axes.set_xlabel(f"Position, 5\N{PRIME} to 3\N{PRIME}. The grey {BASES[centre]} is not to scale.")
    if bottom:
        axes.axhline(0, color=GREY, linewidth=0.8)


def draw_motif_logo(axes: Axes, motif: Motif) -> None:
    """The bases that each letter allows, with the modified one highlighted and a dot for each N."""
    allowed = np.array([[bases >> code & 1 for code in range(len(BASES))] for bases in motif.base_sets])
    choices = allowed.sum(axis=1, keepdims=True)
    letters, colours = _stacked_letters(allowed / choices * (2 - np.log2(choices)), 1, 0)
    axes.axvspan(motif.position - 0.5, motif.position + 0.5, color=_MODIFIED_COLOUR, linewidth=0)
    axes.add_collection(PathCollection(letters, facecolors=colours, linewidths=0), autolim=False)
    gaps = np.flatnonzero(choices == len(BASES)) + 1
    axes.plot(gaps, np.full(len(gaps), 0.15), ".", color=GREY, markersize=4)
    axes.set(xlim=(0.5, len(allowed) + 0.5), ylim=(-0.2, 2.2))
    axes.set_axis_off()


def _stacked_letters(
    stacks: NDArray[np.float64], first_position: int, smallest: float
) -> tuple[list[Path], list[str]]:
    """The outlines and their colours. Letters are stacked outwards from the axis, the largest last."""
    letters, colours = [], []
    for position, stack in enumerate(stacks, first_position):
        above = below = 0.0
        for base in np.argsort(abs(stack), kind="stable"):
            height = abs(stack[base])
            if stack[base] > 0:
                bottom, above = above, above + height
            else:
                bottom = below = below - height
            if height > smallest:
                letters.append(_letter(base, position, bottom, height))
                colours.append(_BASE_COLOURS[base])
    return letters, colours


def _letter(base: int, position: int, bottom: float, height: float) -> Path:
    place = Affine2D().scale(_LETTER_WIDTH, height).translate(position - _LETTER_WIDTH / 2, bottom)
    return place.transform_path(_unit_letter(BASES[base]))


@cache
def _unit_letter(letter: str) -> Path:
    outline = TextPath((0, 0), letter, prop=FontProperties(family="DejaVu Sans", weight="bold"))
    return BboxTransformFrom(outline.get_extents()).transform_path(outline)
