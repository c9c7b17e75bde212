"""Sequence logos: a stack of letters at each position of a window."""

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
from scan4mc.reports.plots.figures import GREY

_BASE_COLOURS = ("#109648", "#255c99", "#f2a71b", "#d62839")
_LETTER_WIDTH = 0.92
_SMALLEST_VISIBLE = 0.002


def information_heights(counts: ArrayLike) -> NDArray[np.float64]:
    """Letter heights in bits from counts[position, base], corrected for small samples (Schneider 1986)."""
    counts = np.asarray(counts, np.float64)
    totals = np.maximum(counts.sum(axis=1, keepdims=True), 1)
    shares = counts / totals
    entropy = -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1, keepdims=True)
    return shares * np.maximum(2 - entropy - 3 / (2 * np.log(2) * totals), 0)


def draw_logo(axes: Axes, heights: ArrayLike, least_top: float = 0) -> None:
    """Stack heights[position, base] around a site: positive ones above the axis, negative ones below.

    The middle position is the site's own C. It would dwarf the others, so it is grey and not to scale.
    The axis reaches at least `least_top`, which keeps noise from looking like a motif.
    """
    stacks = np.array(heights, np.float64)
    flank = len(stacks) // 2
    stacks[flank] = 0
    top = max(stacks.clip(min=0).sum(axis=1).max(), least_top) or 1.0
    bottom = stacks.clip(max=0).sum(axis=1).min()

    letters, colours = [_letter(C, 0, 0, top)], [GREY]
    for position, stack in enumerate(stacks, -flank):
        reached = {True: 0.0, False: 0.0}
        for base in np.argsort(abs(stack), kind="stable"):
            height = stack[base]
            edge, reached[height > 0] = reached[height > 0], reached[height > 0] + height
            if abs(height) > _SMALLEST_VISIBLE * (top - bottom):
                letters.append(_letter(base, position, min(edge, edge + height), abs(height)))
                colours.append(_BASE_COLOURS[base])
    axes.add_collection(PathCollection(letters, facecolors=colours, linewidths=0), autolim=False)

    axes.set(xlim=(-flank - 0.6, flank + 0.6), ylim=(bottom * 1.03, top * 1.03))
    ticks = [position for position in range(-flank, flank + 1) if position % 2 == 0]
    axes.set_xticks(ticks, [f"{tick:+}".replace("-", "\N{MINUS SIGN}") if tick else "0" for tick in ticks])
    axes.set_xlabel("Position relative to the cytosine, 5\N{PRIME} to 3\N{PRIME}")
    if bottom:
        axes.axhline(0, color=GREY, linewidth=0.8)


def _letter(base: int, position: int, bottom: float, height: float) -> Path:
    place = Affine2D().scale(_LETTER_WIDTH, height).translate(position - _LETTER_WIDTH / 2, bottom)
    return place.transform_path(_unit_letter(BASES[base]))


@cache
def _unit_letter(letter: str) -> Path:
    outline = TextPath((0, 0), letter, prop=FontProperties(family="DejaVu Sans", weight="bold"))
    return BboxTransformFrom(outline.get_extents()).transform_path(outline)
